"""The masked autoencoder paper."""
