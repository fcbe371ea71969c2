"""PDFs to searchable facts. Knows nothing of conversations."""
