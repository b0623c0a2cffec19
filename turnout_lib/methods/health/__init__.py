"""The SOM health index and LSTM forecast of Wu and Wen."""
