"""One method a file. Each is a scikit-learn transformer over rows of numbers."""
