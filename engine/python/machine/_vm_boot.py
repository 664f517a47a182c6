"""Builds the machine once, and resets it for each run."""

from __future__ import annotations

import atexit
import builtins
import sys

import _vm_clock
import _vm_console
import _vm_patches
import _vm_posix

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
    for name in (*COMMON, "_vm_hints"):
        __import__(name)


def start(
    files: list[tuple[str, str]], argv: list[str], stdin: str, interactive: bool, seed: int
) -> None:
    """Makes a new `__main__`, for the file that `argv` starts with."""
    import _vm_project

    _vm_posix.reset(files, seed)
    _vm_clock.reset()
    _vm_console.reset(stdin, interactive)
    package = _vm_project.reset(argv[0], [path for path, _ in files])
    _vm_patches.reset(seed)
    sys.argv = argv
    main = type(sys)("__main__")
    main.__dict__.update(__file__=argv[0], __package__=package, __builtins__=builtins)
    sys.modules["__main__"] = main


def finish(error: BaseException | None) -> dict[str, bytes]:
    """What the interpreter does on its way out. Returns the files that the run wrote."""
    if isinstance(error, SystemExit) and isinstance(error.code, str):
        print(error.code, file=sys.__stderr__)
    atexit._run_exitfuncs()
    _vm_patches.flush_open_files()
    return _vm_posix._written_files()
