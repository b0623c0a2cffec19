"""The masked autoencoder of Li, Xu, Gong, Lu, Dong and Shi, and its CNN-GRU rival."""
