"""The built-ins that a range of over 2**31 items is too long for. See src/machine/integers.rs."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def len(numbers: range, /) -> int:
    length = max(0, -((numbers.start - numbers.stop) // numbers.step))
    if length > sys.maxsize:
        raise OverflowError("Python int too large to convert to C ssize_t")
    return length


def first_where(is_past: Callable[[int], bool], numbers: range, low: int, high: int | None) -> int:
    high = len(numbers) if high is None else high
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if is_past(numbers[middle]) else (middle + 1, high)
    return low


def bisect_left(a: range, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return first_where(lambda item: not (key(item) if key else item) < x, a, lo, hi)


def bisect_right(a: range, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return first_where(lambda item: bool(x < (key(item) if key else item)), a, lo, hi)
