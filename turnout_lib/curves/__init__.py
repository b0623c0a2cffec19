"""The curve container, and what can be measured on a curve without any model."""
