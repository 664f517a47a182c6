"""Grades a function against a reference solution, on inputs that come with no expected results."""

import copy as _copy
import json as _json
import math as _math
from collections.abc import Callable as _Callable


def _agree(actual: object, expected: object, tolerance: float) -> bool:
    if isinstance(expected, float) and isinstance(actual, int | float):
        return _math.isclose(actual, expected, rel_tol=1e-7, abs_tol=tolerance or 1e-6)
    if isinstance(expected, list | tuple) and isinstance(actual, list | tuple):
        alike = type(actual) is type(expected) and len(actual) == len(expected)
        return alike and all(_agree(a, e, tolerance) for a, e in zip(actual, expected, strict=True))
    return actual == expected


def _compare(
    candidate: _Callable[..., object], name: str, source: str, inputs: str, tolerance: float
) -> None:
    reference: dict[str, _Callable[..., object]] = {}
    exec(source, reference)
    compared = 0
    for arguments in _json.loads(inputs):
        try:
            expected = reference[name](*_copy.deepcopy(arguments))
        except TypeError:
            # JSON has no tuples or sets, and some inputs were meant as those.
            continue
        compared += 1
        actual = candidate(*_copy.deepcopy(arguments))
        if not _agree(actual, expected, tolerance):
            raise AssertionError(f"{name}(*{arguments!r}) gave {actual!r}, expected {expected!r}")
    if not compared:
        raise TypeError("the reference solution takes none of the inputs")
