"""A recipe and a task become a model, a threshold and a verdict."""
