"""What can be said about an error beyond its own message."""

from __future__ import annotations

import builtins
import sys
from _suggestions import _generate_suggestions  # type: ignore[import-not-found]

from _vm_posix import NotAvailable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Without this list a short package name could pass for a misspelt library module.
PACKAGES = """
    PIL attr attrs bs4 cv2 django dotenv fastapi flask gym httpx jax keras lxml matplotlib mpmath
    networkx nltk numba numpy openpyxl pandas plotly polars psutil pydantic pygame pytz regex
    requests rich scipy seaborn sklearn sortedcontainers sympy tensorflow toml torch tqdm yaml
""".split()


def is_known_package(name: str) -> bool:
    return name in PACKAGES or name in sys.stdlib_module_names


def docstring(thing: Any) -> str | None:
    """Of a built-in function, method or class."""
    known: dict[str, bytes] = __import__("_docstrings").DOCSTRINGS
    owner = getattr(thing, "__objclass__", None) or getattr(thing, "__self__", None)
    if isinstance(thing, type) or owner is None or isinstance(owner, type(sys)):
        places = [thing.__module__ or "builtins"]
    else:
        classes = (owner if isinstance(owner, type) else type(owner)).__mro__
        places = [f"{each.__module__}.{each.__name__}" for each in classes]
    names = [f"{prefix}{place}.{thing.__name__}" for place in places for prefix in ("", "_")]
    return next((known[name].decode() for name in names if name in known), None)


def closest(name: str, candidates: list[str]) -> str | None:
    found: str | None = _generate_suggestions([c for c in candidates if c != name], name)
    return found


def misspelt_module(name: str) -> str | None:
    public = sorted(module for module in sys.stdlib_module_names if not module.startswith("_"))
    return None if is_known_package(name) or len(name) < 3 else closest(name, public)


def unavailable(error: BaseException) -> str:
    """What the playground lacks, if that is why the program failed."""
    reason = getattr(error, "reason", None) if isinstance(error, OSError) else None
    for candidate in (error, error.__cause__, error.__context__, reason):
        if isinstance(candidate, NotAvailable):
            return str(candidate.args[0])
    if type(error) is RecursionError and str(error).endswith("the playground's stack"):
        return "Recursion this deep"
    if type(error) is OverflowError and " to Rust i" in str(error):
        return "A length or count of 2**31 or more"
    if not isinstance(error, ModuleNotFoundError) or not error.name:
        return ""
    package, _, submodule = error.name.partition(".")
    # A module that is here and has no such submodule, or a slip of the pen, is the user's to mend.
    if (submodule and package in sys.modules) or misspelt_module(package):
        return ""
    return f"The module {package.lstrip('_')}"


def suggestion(error: BaseException) -> str:
    """The ending that CPython adds to the message when it prints the error."""
    name = getattr(error, "name", None) if type(error).__module__ == "builtins" else None
    if not isinstance(name, str):
        return ""
    match = None
    if isinstance(error, ModuleNotFoundError):
        match = misspelt_module(name)
    elif isinstance(error, ImportError) and name in sys.modules:
        match = closest(str(error).partition("'")[2].partition("'")[0], dir(sys.modules[name]))
    elif isinstance(error, AttributeError):
        names = [
            known for known in dir(error.obj) if name.startswith("_") or not known.startswith("_")
        ]
        match = closest(name, names)
    elif isinstance(error, NameError) and not isinstance(error, UnboundLocalError):
        entry = error.__traceback__
        while entry and entry.tb_next:
            entry = entry.tb_next
        if entry:
            frame = entry.tb_frame
            match = closest(name, [*frame.f_locals, *frame.f_globals, *vars(builtins)])
            if name in getattr(frame.f_locals.get("self"), "__dict__", ()):
                match = f"self.{name}"
        if name in sys.stdlib_module_names:
            lead = f". Did you mean: '{match}'? Or did" if match else ". Did"
            return f"{lead} you forget to import '{name}'?"
    return f". Did you mean: '{match}'?" if match else ""
