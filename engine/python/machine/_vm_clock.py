"""Sleep and the calendar, in UTC. The clock itself is src/machine/clock.rs."""

from __future__ import annotations

import sys
import time

import _vm_host


def now() -> float:
    """Unlike the program's reading, this takes no time."""
    return _vm_host.date() / 1e9


def nanoseconds(seconds: float) -> int:
    return -int(-min(seconds, 10**9) * 10**9 // 1)


def sleep(seconds: float, /) -> None:
    if not isinstance(seconds, (int, float)):
        kind = type(seconds).__name__
        raise TypeError(f"'{kind}' object cannot be interpreted as an integer or float")
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    if threads := sys.modules.get("_vm_thread"):
        threads.sleep(seconds)
    else:
        _vm_host.sleep(nanoseconds(seconds))


def mktime(moment: time.struct_time, /) -> float:
    import calendar

    return float(calendar.timegm(moment))


def get_clock_info(name: str, /) -> object:
    from types import SimpleNamespace

    return SimpleNamespace(
        adjustable=False, implementation="virtual", monotonic=name != "time", resolution=1e-9
    )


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

    for function in (sleep, mktime, get_clock_info, gmtime, strftime, asctime, ctime):
        setattr(time, function.__name__, _vm_host.as_builtin("time", function.__name__, function))
    vars(time)["localtime"] = _vm_host.as_builtin("time", "localtime", gmtime)
    for name in [name for name in time.__dict__ if name.startswith(("clock_", "CLOCK_", "tzset"))]:
        delattr(time, name)
    time.__dict__.update(timezone=0, altzone=0, daylight=0, tzname=("UTC", "UTC"))
