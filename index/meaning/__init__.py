"""What printed numbers mean: sign, scale, unit, period and whether they tie out. Knows nothing of PDFs."""
