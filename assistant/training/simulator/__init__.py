"""Conversations simulated on real parsed reports."""
