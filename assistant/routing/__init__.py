"""Finds the few reports that a question needs among the many that a conversation covers, without opening the rest."""
