"""Centres that are features already, and the rule that keeps features from being applied to them again."""

from typing import Any

import numpy as np

from ._native import UsageError


class FeatureArray(np.ndarray[Any, np.dtype[np.float64]]):
    """An array that names the features which its values already are. `np.array` gives a plain one, of points."""

    features: str

    @classmethod
    def of(cls, values: Any, features: str) -> "FeatureArray":
        array = np.asarray(values).view(cls)
        array.features = features
        return array

    def __array_finalize__(self, source: Any) -> None:
        self.features = features_of(source)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if array.ndim == 0 else FeatureArray.of(array, self.features)

    def __array_function__(self, function: Any, types: Any, arguments: Any, keywords: Any) -> Any:
        """Joined arrays keep the name too."""
        result = super().__array_function__(function, types, arguments, keywords)
        is_joined = function in (np.stack, np.vstack, np.concatenate)
        return FeatureArray.of(result, common_features(arguments[0])) if is_joined else result

    def __reduce_ex__(self, protocol: Any) -> Any:
        return FeatureArray.of, (np.asarray(self), self.features)


def features_of(series: Any) -> str:
    return series.features if type(series) is FeatureArray else "raw"


def common_features(items: Any) -> str:
    names = sorted(set(map(features_of, items)))
    if len(names) > 1:
        raise UsageError(f"some of the series are the features {names[0]}, and others {names[1]}")
    return names[0] if names else "raw"


def settled_features(asked: str, *held: str) -> str:
    """The features to compare: those that any of the data already are, and otherwise those asked for."""
    asked = "".join(asked.split()) if isinstance(asked, str) else asked
    for features in held:
        if features != "raw" and asked not in ("raw", features):
            raise UsageError(f"series that are the features {features} cannot be compared under the features {asked}")
        asked = asked if features == "raw" else features
    return asked
