"""Public benchmarks: loading, replay and metrics."""
