"""What the sets, terms and maps that are written in Python have in common."""

from typing import Any

import numpy as np

from ._arrays import Floats, real_array


def name_of(given: Any) -> str:
    return str(getattr(given, "name", type(given).__name__))


def methods_among(names: tuple[str, ...], given: Any) -> list[str]:
    return [name for name in names if callable(getattr(given, name, None))]


def require_instance(given: Any) -> None:
    if isinstance(given, type):
        raise ValueError(f"{given.__name__} is a class; write {given.__name__}()")


class OwnPart:
    """Calls a user's methods for the core, which trusts the shapes that it gets."""

    def __init__(self, given: Any) -> None:
        self.given = given
        self.interrupted = False

    def what(self, method: str) -> str:
        return f"the result of {name_of(self.given)}.{method}"

    def call(self, method: str, *arguments: Any) -> Any:
        # The law suite takes any exception for a broken law, and would go on after Ctrl-C.
        if self.interrupted:
            raise KeyboardInterrupt
        try:
            return getattr(self.given, method)(*arguments)
        except KeyboardInterrupt:
            self.interrupted = True
            raise

    def array(self, method: str, shape: tuple[int, ...] | None, *arguments: Any) -> Floats:
        """The method's result, which must be finite and of the `shape`, if there is one."""
        returned = self.call(method, *arguments)
        if returned is None:
            raise ValueError(f"{self.what(method)} is None; return the new array")
        array = real_array(returned, self.what(method))
        if shape is not None and array.shape != shape:
            raise ValueError(f"{self.what(method)} has the shape {array.shape}, not {shape}")
        if not np.isfinite(array).all():
            raise ValueError(f"{self.what(method)} is not finite")
        return np.ascontiguousarray(array) if array.ndim == 1 else array

    def spread(self, method: str, values: Any, shape: tuple[int, ...]) -> Floats:
        array = real_array(values, self.what(method))
        try:
            return np.broadcast_to(array, shape)
        except ValueError:
            what = self.what(method)
            raise ValueError(f"{what} has the shape {array.shape}, not {shape}") from None
