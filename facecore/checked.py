"""scikit-learn's check of the rows that a fitted estimator is given."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted, validate_data

from facecore.arrays import Floats


def checked_rows(estimator: Any, X: Any, dtypes: Sequence[Any]) -> Floats:
    """An array that would pass unchanged skips the check, which takes longer than most steps."""
    if (
        type(X) is np.ndarray
        and X.size
        and X.dtype in dtypes
        and X.shape[1:] == (getattr(estimator, "n_features_in_", None),)
        and not hasattr(estimator, "feature_names_in_")
        and np.isfinite(X).all()
    ):
        return X
    check_is_fitted(estimator)
    return np.asarray(validate_data(estimator, X, dtype=list(dtypes), reset=False))
