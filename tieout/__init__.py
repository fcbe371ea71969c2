"""A conversational assistant for financial reports."""
