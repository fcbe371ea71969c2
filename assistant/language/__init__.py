"""What code can tell for certain about the words of a question."""
