"""The Labeled-LDA paper."""
