"""The `_thread` module. One thread runs at a time, until it waits or its turn is over.

Those that are ready then go in the order in which they stopped, so every run has the same schedule.
"""

from __future__ import annotations

import sys

import _vm_clock
import _vm_host
import _vm_project
from _vm_posix import NotAvailable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

TIMEOUT_MAX = 9223372036.0
error = RuntimeError


class Deadlock(BaseException):
    """A real program would hang here for ever."""

    __module__ = "builtins"


class Thread:
    def __init__(self, ident: int, body: Callable[[], None] | None) -> None:
        self.ident, self.body = ident, body
        # The engine's, once it has started.
        self.number: int | None = None
        self.is_ready: Callable[[], bool] = lambda: True
        self.deadline: int | None = None
        self.place = ""

    def can_run(self) -> bool:
        is_due = self.deadline is not None and self.deadline <= _vm_host.elapsed()
        return is_due or self.is_ready()


class State:
    def __init__(self) -> None:
        self.main = self.running = Thread(stock.get_ident(), None)
        self.waiting: list[Thread] = []
        self.started = 0
        self.to_join: list[_ThreadHandle] = []
        self.is_deadlocked = False
        self.lack: NotAvailable | None = None


stock: Any = sys.modules["_thread"]
state = State()


def reset() -> None:
    global state
    state = State()


def wait(is_ready: Callable[[], bool], timeout: float | None = None) -> bool:
    """Lets the others run until it is ready, or the time is up."""
    own = state.running
    own.is_ready = is_ready
    own.deadline = None if timeout is None else _vm_host.elapsed() + _vm_clock.nanoseconds(timeout)
    state.waiting.append(own)
    if own is state.main:
        schedule()
    elif own.number is None:
        # The main thread raises it too, or only this one would end.
        state.waiting.remove(own)
        state.lack = NotAvailable("In this browser, a thread that waits")
        raise state.lack
    else:
        _vm_host.pause_thread()
        while state.is_deadlocked:
            own.place = place()
            _vm_host.pause_thread()
    return is_ready()


def give_way() -> None:
    if state.waiting and (state.running is state.main or state.running.number is not None):
        wait(lambda: True)


def sleep(seconds: float) -> None:
    wait(lambda: False, seconds)


def schedule() -> None:
    """Returns when it is the main thread's turn."""
    while True:
        chosen = next((thread for thread in state.waiting if thread.can_run()), None)
        deadlines = [thread.deadline for thread in state.waiting if thread.deadline is not None]
        if chosen:
            state.waiting.remove(chosen)
            if chosen is state.main:
                return
            run(chosen)
        elif deadlines:
            _vm_host.sleep(min(deadlines) - _vm_host.elapsed())
        else:
            raise deadlock()


def run(thread: Thread) -> None:
    body, thread.body = thread.body, None
    if body:
        thread.number = _vm_host.spawn_thread(body)
    state.running = thread
    try:
        if thread.number is not None:
            _vm_host.resume_thread(thread.number)
        elif body:
            body()
    finally:
        state.running = state.main
    if state.lack:
        lack, state.lack, state.waiting = state.lack, None, []
        raise lack


def place() -> str:
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_filename not in _vm_project.state.paths:
        frame = frame.f_back
    return f" at {frame.f_code.co_filename}, line {frame.f_lineno}" if frame else ""


def deadlock() -> Deadlock:
    state.is_deadlocked, state.main.place = True, place() or " for the others to end"
    stuck, state.waiting = state.waiting, []
    for thread in stuck:
        run(thread)
    state.is_deadlocked = False
    state.to_join.clear()
    known = getattr(sys.modules.get("threading"), "_active", {})
    stuck.sort(key=lambda thread: thread is not state.main)
    names = [getattr(known.get(thread.ident), "name", "A thread") for thread in stuck]
    places = "; ".join(f"{name} waits{each.place}" for name, each in zip(names, stuck, strict=True))
    return Deadlock(f"every thread is waiting, so none can go on. {places}.")


class LockType:
    def __init__(self) -> None:
        self._is_locked = False

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if not blocking and timeout != -1:
            raise ValueError("can't specify a timeout for a non-blocking call")
        if timeout < 0 and timeout != -1:
            raise ValueError("timeout value must be a non-negative number")
        if self._is_locked and not (
            blocking and wait(lambda: not self._is_locked, None if timeout < 0 else timeout)
        ):
            return False
        self._is_locked = True
        return True

    def release(self) -> None:
        if not self._is_locked:
            raise RuntimeError("release unlocked lock")
        self._is_locked = False

    def locked(self) -> bool:
        return self._is_locked

    def __exit__(self, *details: object) -> None:
        self.release()

    def __repr__(self) -> str:
        word = "locked" if self._is_locked else "unlocked"
        return f"<{word} _thread.lock object at {id(self):#x}>"

    __enter__ = acquire


LockType.__name__ = LockType.__qualname__ = "lock"
LockType.__module__ = "_thread"
allocate_lock = LockType


def RLock() -> Any:
    return __import__("threading")._PyRLock()


class _local:
    """Each thread has its own attributes, and runs `__init__` when it first uses one."""

    __slots__ = ("__dict__", "__weakref__", "_local_state")

    def __new__(cls, /, *arguments: Any, **options: Any) -> Any:
        made = object.__new__(cls)
        own = {get_ident(): object.__getattribute__(made, "__dict__")}
        object.__setattr__(made, "_local_state", (own, arguments, options))
        return made

    def __getattribute__(self, name: str) -> Any:
        return object.__getattribute__(with_own_attributes(self), name)

    def __setattr__(self, name: str, value: object) -> None:
        object.__setattr__(with_own_attributes(self), name, value)

    def __delattr__(self, name: str) -> None:
        object.__delattr__(with_own_attributes(self), name)


def with_own_attributes(local: Any) -> Any:
    by_thread, arguments, options = object.__getattribute__(local, "_local_state")
    is_new = get_ident() not in by_thread
    object.__setattr__(local, "__dict__", by_thread.setdefault(get_ident(), {}))
    if is_new:
        type(local).__init__(local, *arguments, **options)
    return local


class _ThreadHandle:
    def __init__(self, ident: int = 0) -> None:
        self.ident, self._is_done = ident, False

    def is_done(self) -> bool:
        return self._is_done

    def _set_done(self) -> None:
        self._is_done = True

    def join(self, timeout: float | None = None) -> None:
        if not self._is_done:
            wait(self.is_done, timeout)


_make_thread_handle = _ThreadHandle


def start_joinable_thread(
    function: Callable[[], object], handle: _ThreadHandle | None = None, daemon: bool = True
) -> _ThreadHandle:
    own = handle or _ThreadHandle()

    def body() -> None:
        try:
            function()
        finally:
            own._set_done()

    state.started += 1
    own.ident = state.main.ident + state.started
    state.waiting.append(Thread(own.ident, body))
    state.to_join += [] if daemon else [own]
    return own


def start_new_thread(
    function: Callable[..., object], args: tuple[Any, ...], kwargs: dict[str, Any] | None = None
) -> int:
    return start_joinable_thread(lambda: function(*args, **kwargs or {})).ident


def _shutdown() -> None:
    while state.to_join:
        state.to_join.pop().join()


def get_ident() -> int:
    return state.running.ident


def _get_main_thread_ident() -> int:
    return state.main.ident


def daemon_threads_allowed() -> bool:
    return True


def stack_size(size: int = 0, /) -> int:
    return 0


get_native_id, _is_main_interpreter = get_ident, daemon_threads_allowed
