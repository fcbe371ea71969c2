"""Questions that carry their own numbers. docs/problems.md describes the method."""
