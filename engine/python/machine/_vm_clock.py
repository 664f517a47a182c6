"""A clock that moves only when it is read or slept on, in UTC."""

from __future__ import annotations

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

NANOSECONDS = 10**9
# 2026-01-01 09:00:00 UTC.
START = 1_767_258_000 * NANOSECONDS
# Each reading takes this long, so that a measured time is never zero and a busy wait ends.
READING = 100_000

elapsed = 0
slept = 0


def reset() -> None:
    global elapsed, slept
    elapsed = slept = 0


def monotonic_ns() -> int:
    global elapsed
    elapsed += READING
    return elapsed


def time_ns() -> int:
    return START + monotonic_ns()


def process_time_ns() -> int:
    return monotonic_ns() - slept


def sleep(seconds: float, /) -> None:
    global elapsed, slept
    if not isinstance(seconds, (int, float)):
        raise TypeError(f"'{type(seconds).__name__}' object cannot be interpreted as an integer")
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    length = -int(-seconds * NANOSECONDS // 1)
    elapsed += length
    slept += length


def mktime(moment: time.struct_time, /) -> float:
    import calendar

    return float(calendar.timegm(moment))


def get_clock_info(name: str, /) -> object:
    from types import SimpleNamespace

    return SimpleNamespace(
        adjustable=False, implementation="virtual", monotonic=name != "time", resolution=1e-9
    )


def in_seconds(clock: Callable[[], int]) -> Callable[[], float]:
    return lambda: clock() / NANOSECONDS


def install() -> None:
    stock_gmtime, stock_strftime = time.gmtime, time.strftime

    def gmtime(seconds: float | None = None, /) -> time.struct_time:
        moment = stock_gmtime(int((time.time() if seconds is None else seconds) // 1))
        return time.struct_time((*moment[:8], 0), {"tm_zone": "UTC", "tm_gmtoff": 0})

    def strftime(pattern: str, moment: time.struct_time | None = None, /) -> str:
        # The C locale's forms, which the interpreter words differently in wasm.
        forms = {"c": "%a %b %e %H:%M:%S %Y", "x": "%m/%d/%y", "X": "%H:%M:%S", "Z": "UTC"}
        parts = pattern.split("%%")
        for letter, form in {**forms, "z": "+0000"}.items():
            parts = [part.replace("%" + letter, form) for part in parts]
        return stock_strftime("%%".join(parts), moment or gmtime())

    def asctime(moment: time.struct_time | None = None, /) -> str:
        return strftime("%c", moment)

    def ctime(seconds: float | None = None, /) -> str:
        return asctime(gmtime(seconds))

    clocks = {
        "time": time_ns,
        "monotonic": monotonic_ns,
        "perf_counter": monotonic_ns,
        "process_time": process_time_ns,
        "thread_time": process_time_ns,
    }
    functions: dict[str, Callable[..., object]] = {"localtime": gmtime}
    for name, clock in clocks.items():
        functions |= {name + "_ns": clock, name: in_seconds(clock)}
    for function in (sleep, mktime, get_clock_info, gmtime, strftime, asctime, ctime):
        functions[function.__name__] = function
    for name in [name for name in time.__dict__ if name.startswith(("clock_", "CLOCK_", "tzset"))]:
        delattr(time, name)
    # Like built-in functions, these must not become methods when a class holds them.
    time.__dict__.update({name: staticmethod(function) for name, function in functions.items()})
    time.__dict__.update(timezone=0, altzone=0, daylight=0, tzname=("UTC", "UTC"))
