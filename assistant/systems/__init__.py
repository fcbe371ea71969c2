"""The systems that `--model` chooses between: the shipped model, fine-tuned baselines and endpoints."""
