"""The `select` module. No file is ever ready, so only the clock or a thread ends a wait."""

import _vm_host
import _vm_thread

error = OSError
is_woken = False


def wake() -> None:
    global is_woken
    is_woken = True


def wait(
    readers: object, writers: object, others: object, timeout: float | None = None, /
) -> tuple[list[int], list[int], list[int]]:
    global is_woken
    # An event loop comes here between tasks, when none of the program's frames is running.
    _vm_host.note_suspensions()
    if timeout is None and not is_woken and not _vm_thread.state.waiting:
        raise RuntimeError("every task is waiting, and nothing is left that could wake one")
    _vm_thread.wait(lambda: is_woken, timeout)
    is_woken = False
    return [], [], []


# The library keeps it in a class, where a built-in function would not become a method.
select = staticmethod(wait)
