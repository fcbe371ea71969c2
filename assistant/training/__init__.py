"""Datasets, the conversation simulator and the training loop."""
