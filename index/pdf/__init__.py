"""A PDF page to blocks, in pure stages: words, lines, regions, tables, paragraphs."""
