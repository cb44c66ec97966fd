"""The name model: the bigram LSTM of Ankit Gupta's thesis, and what is combined with it."""
