"""Builds the machine once, and resets it for each run."""

from __future__ import annotations

import atexit
import builtins
import gc
import sys

import _vm_clock
import _vm_console
import _vm_patches
import _vm_posix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Imported ahead of time, so that a run that wants them does not pay for it.
COMMON = ("typing", "collections", "math", "re", "itertools", "heapq", "functools", "string")


def install() -> None:
    system = sys.__dict__
    # As desktop CPython has it, whatever this was compiled for.
    system.update(maxsize=2**63 - 1, executable="python", prefix="/usr", exec_prefix="/usr")
    system.update(base_prefix="/usr", base_exec_prefix="/usr", _base_executable="python")
    # The library takes this platform to have no processes.
    system.update(platform="wasi", dont_write_bytecode=True)
    system["builtin_module_names"] += ("posix",)
    sys.modules["posix"] = _vm_posix
    sys.path[:] = [_vm_posix.HOME]
    _vm_posix.reset([], 0)
    _vm_clock.install()
    _vm_patches.install()
    # The library's importer needs `posix`.
    import _vm_project

    _vm_project.install()
    builtins.__dict__.update(exit=leave, quit=leave, help=show_help)


def leave(code: str | int | None = None) -> None:
    raise SystemExit(code)


def show_help(thing: object) -> None:
    import pydoc

    print(pydoc.plain(pydoc.render_doc(thing, "Help on %s:")))


def warm_up() -> None:
    for name in (*COMMON, "_vm_hints", "_vm_screening"):
        __import__(name)
    _vm_console.unused.append(_vm_console.new_streams())


def start(
    files: list[tuple[str, str]], argv: list[str], stdin: str, interactive: bool, seed: int
) -> None:
    """Makes a new `__main__`, for the file that `argv` starts with."""
    import _vm_project

    _vm_posix.reset(files, seed)
    if threads := sys.modules.get("_vm_thread"):
        threads.reset()
    _vm_console.reset(stdin, interactive)
    package = _vm_project.reset(argv[0], [path for path, _ in files])
    _vm_patches.reset(seed)
    sys.argv = argv
    main = type(sys)("__main__")
    main.__dict__.update(__file__=argv[0], __package__=package, __builtins__=builtins)
    sys.modules["__main__"] = main


def finish(error: BaseException | None, is_script: bool) -> dict[str, bytes]:
    """What the interpreter does on its way out. Returns the files that the run wrote."""
    if isinstance(error, SystemExit) and not isinstance(error.code, int | None):
        print(error.code, file=sys.__stderr__)
    if is_script and (threading := sys.modules.get("threading")):
        join_threads(threading, error)
    atexit._run_exitfuncs()
    if is_script:
        finalize()
    _vm_patches.flush_open_files()
    return _vm_posix._written_files()


def join_threads(threading: Any, error: BaseException | None) -> None:
    if not isinstance(error, sys.modules["_vm_thread"].Deadlock):
        for call in reversed(threading._threading_atexits):
            call()
        threading._thread_shutdown()


def finalize() -> None:
    """Calls `__del__` of the program's objects that are still alive, the oldest first."""
    if not any("__del__" in text for _, text in _vm_posix._state.given):
        return
    paths = {path for path, _ in _vm_posix._state.given}
    for item in reversed(gc.get_objects()):
        method = getattr(type(item), "__del__", None)
        path = getattr(getattr(method, "__code__", None), "co_filename", None)
        if method and path in paths and not gc.is_finalized(item):
            try:
                method(item)
            except Exception as error:
                print(f"Exception ignored in {method.__qualname__}: {error!r}", file=sys.stderr)
