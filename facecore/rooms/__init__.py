"""A gallery that a class fills together. It is held in memory only."""
