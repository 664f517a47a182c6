"""Builds the machine once, and resets it for each run."""

from __future__ import annotations

import atexit
import builtins
import sys

import _vm_clock
import _vm_console
import _vm_imports
import _vm_patches
import _vm_posix

HOME = "/home/student"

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
    sys.path[:] = [HOME]
    _vm_posix.reset(HOME, [], 0)
    _vm_clock.install()
    _vm_patches.install()
    _vm_imports.install_path_importer()
    builtins.__dict__.update(exit=leave, quit=leave, help=show_help)


def leave(code: str | int | None = None) -> None:
    raise SystemExit(code)


def show_help(thing: object) -> None:
    import pydoc

    print(pydoc.plain(pydoc.render_doc(thing, "Help on %s:")))


def warm_up() -> None:
    for name in (*COMMON, "_vm_testing", "_vm_hints"):
        __import__(name)


def start(
    sources: list[tuple[str, str]],
    files: list[tuple[str, str]],
    stdin: str,
    interactive: bool,
    seed: int,
) -> dict[str, object]:
    """Returns the globals of a new `__main__`."""
    _vm_posix.reset(HOME, [source for source in sources if source[1]] + files, seed)
    _vm_clock.reset()
    _vm_console.reset(stdin, interactive)
    _vm_patches.reset(seed)
    sys.path_importer_cache.clear()
    sys.argv = ["main.py"]
    main = type(sys)("__main__")
    main.__dict__.update(__file__="main.py", __builtins__=builtins)
    sys.modules["__main__"] = main
    return main.__dict__


def finish(error: BaseException | None) -> None:
    """What the interpreter does on its way out."""
    if isinstance(error, SystemExit) and isinstance(error.code, str):
        print(error.code, file=sys.__stderr__)
    atexit._run_exitfuncs()
