"""The studies that are too long for a build. Each module's ``jobs()`` lists its runs; ``turnout record`` stores them."""
