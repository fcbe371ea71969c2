"""The model that turns a situation into plans."""
