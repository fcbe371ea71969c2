"""Everything that the model may point at in one turn."""
