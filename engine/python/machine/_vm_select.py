"""The `select` module. Nothing is ever ready, so waiting only moves the clock."""

import time

import _vm_host

error = OSError


def wait(
    readers: object, writers: object, others: object, timeout: float | None = None, /
) -> tuple[list[int], list[int], list[int]]:
    # An event loop comes here between tasks, when none of the program's frames is running.
    _vm_host.note_suspensions()
    if timeout is None:
        raise RuntimeError("every task is waiting, and nothing is left that could wake one")
    time.sleep(timeout)
    return [], [], []


# The library keeps it in a class, where a built-in function would not become a method.
select = staticmethod(wait)
