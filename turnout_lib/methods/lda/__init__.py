"""The Labeled-LDA log diagnosis of Shangguan, Yuan, Wang and Hu, and its rivals."""
