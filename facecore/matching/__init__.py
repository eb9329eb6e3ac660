"""From scores to a label: distances and classifiers."""
