"""A short list of features, its honest score, a verdict on it, and a model to use on new samples."""
