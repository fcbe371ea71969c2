"""Generates worked problems, and trains the model that reads them."""
