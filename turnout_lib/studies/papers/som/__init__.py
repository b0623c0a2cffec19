"""The SOM-LSTM paper."""
