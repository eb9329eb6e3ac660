"""Splits, scores and the published studies."""
