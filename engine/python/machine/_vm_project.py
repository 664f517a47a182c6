"""Imports the project's own files, as `python main.py` or a test runner would."""

from __future__ import annotations

import _frozen_importlib as bootstrap
import _frozen_importlib_external as external
import builtins
import sys

import _vm_host
import _vm_imports
import _vm_posix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

HOME = _vm_posix.HOME

# CPython has these built in, frozen or imported before a program starts, so no file can hide them.
UNHIDEABLE = {
    "abc", "builtins", "codecs", "encodings", "genericpath", "importlib", "io", "os", "posixpath",
    "runpy", "site", "stat", "time", "zipimport", *sys.builtin_module_names,
}  # fmt: skip


class State:
    """What one run has set up."""

    def __init__(self, main: str, paths: list[str]) -> None:
        self.main, self.paths = main, set(paths)
        # The names under which the run has put its own modules.
        self.imported: list[str] = []
        # The library's modules that one of the project's may hide.
        self.hidden: set[str] = set()
        # Those were imported ahead of time, so the program has yet to say which it means.
        self.preloaded = tuple(sys.modules)
        self.set_aside: dict[str, ModuleType] = {}
        # The entry point's module, once it has run, and the path of its appended tests.
        self.program: ModuleType | None = None
        self.appended_tests = ""
        # Its names as they were then, since the appended tests may use one of them again.
        self.program_names: dict[str, Any] = {}


state = State("", [])


def compile_file(path: str, name: str = "__main__") -> Any:
    text = _vm_posix._find(path).data.decode().removeprefix("\ufeff")
    return _vm_host.compile_module(text, _vm_posix._from_home(path), name)


def get_code(loader: Any, fullname: str) -> Any:
    state.imported.append(fullname)
    return compile_file(loader.path, fullname)


class FirstFinder:
    """The script's folder comes before the library on the path, which here is frozen."""

    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: object = None) -> Any:
        if name.partition(".")[0] not in state.hidden:
            return None
        spec = external.PathFinder.find_spec(name, path)
        if spec and spec.has_location:
            return spec
        loader: Any = cls
        return bootstrap.ModuleSpec(name, loader) if name in state.set_aside else None

    @staticmethod
    def create_module(spec: object) -> None:
        return None

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        sys.modules[module.__name__] = state.set_aside[module.__name__]


class ProgramFinder:
    """Tests often import the code by a file name that it does not have here, such as `solution`."""

    @classmethod
    def find_spec(cls, name: str, path: object = None, target: object = None) -> Any:
        frame = sys._getframe(1)
        while frame.f_back and "importlib" in frame.f_globals.get("__name__", ""):
            frame = frame.f_back
        importer = frame.f_code.co_filename
        if path or importer == state.main or not may_be_program(name, importer):
            return None
        for module, taken in _vm_host.rivals_of(name, importer):
            if gives_programs_own(module, taken, importer):
                both = f"{name} and {module or 'the program'}"
                advice = "Add the missing module to the project"
                raise ImportError(
                    f"The tests take {taken} from both {both}. "
                    f"{advice}, or {taken} would be compared with itself."
                )
        loader: Any = cls
        return bootstrap.ModuleSpec(name, loader)

    @staticmethod
    def create_module(spec: object) -> None:
        return None

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        state.imported.append(module.__name__)
        sys.modules[module.__name__] = state.program or import_file(state.main)


def install() -> None:
    vars(external)["_bootstrap"] = bootstrap
    vars(bootstrap)["_bootstrap_external"] = external
    # On the library's own class, which graders use to load a file by its path.
    loader: Any = external.SourceFileLoader
    loader.get_code = get_code
    _vm_imports.patches["runpy"] = lambda runpy: setattr(runpy, "_get_code_from_file", compile_file)
    sys.path_hooks.append(external.FileFinder.path_hook((loader, [".py"])))
    sys.meta_path[:] = [FirstFinder, *sys.meta_path, external.PathFinder, ProgramFinder]


def is_unknown(name: str) -> bool:
    from _vm_hints import is_known_package

    return not is_known_package(name)


def may_be_program(module: str, importer: str) -> bool:
    return is_unknown(module) if importer == state.appended_tests else module == "solution"


def gives_programs_own(module: str, name: str, importer: str) -> bool:
    """With no module, the name is read with no import."""
    if not module:
        return importer == state.appended_tests and not hasattr(builtins, name)
    is_missing = not external.PathFinder.find_spec(module.partition(".")[0])
    return module == locate(state.main)[1] or (is_missing and may_be_program(module, importer))


def folder_of(path: str) -> str:
    return f"{HOME}/{path}".rpartition("/")[0]


def locate(path: str) -> tuple[str, str]:
    """The folder above a file's packages, and the file's dotted name from there."""
    folders = path.removesuffix(".py").removesuffix("/__init__").split("/")
    names = [folders.pop()]
    while folders and "/".join([*folders, "__init__.py"]) in state.paths:
        names.insert(0, folders.pop())
    return "/".join([HOME, *folders]), ".".join(names)


def extend_path(*folders: str) -> None:
    sys.path += [folder for folder in dict.fromkeys(folders) if folder not in sys.path]


def reset(main: str, paths: list[str]) -> str | None:
    """Returns the package that the entry point is in."""
    global state
    for name in state.imported:
        sys.modules.pop(name, None)
    sys.modules.update(state.set_aside)
    state = State(main, paths)
    sys.path_importer_cache.clear()
    sys.path[:] = [folder_of(main)]
    for path in paths:
        if path.endswith(".py"):
            hide_library(path)
    if "/" not in main:
        return None
    root, name = locate(main)
    extend_path(root, HOME)
    return name.rpartition(".")[0] or None


def hide_library(path: str) -> None:
    name = locate(path)[1].partition(".")[0]
    if name in sys.stdlib_module_names and name not in UNHIDEABLE:
        state.hidden.add(name)
        if name in state.preloaded and name not in state.set_aside:
            state.set_aside[name] = sys.modules.pop(name)


def import_file(path: str) -> ModuleType:
    root, name = locate(path)
    if root not in sys.path:
        sys.path.insert(0, root)
    if package := name.rpartition(".")[0]:
        __import__(package)
    location = f"{HOME}/{path}"
    if getattr(sys.modules.get(name), "__file__", None) != location:
        # By its path, since two folders may each have a conftest.py.
        spec = external.spec_from_file_location(name, location)
        vars(bootstrap)["_load"](spec)
    return sys.modules[name]


def import_from_home(path: str) -> dict[str, Any]:
    extend_path(HOME)
    return vars(import_file(path))


def keep_program_names() -> None:
    state.program_names = dict(main_globals())


def main_globals() -> dict[str, Any]:
    return vars(sys.modules["__main__"])


def start_test_script(path: str) -> None:
    """It finds the modules beside it, and those at the top of the project."""
    sys.path.insert(0, folder_of(path))
    extend_path(locate(path)[0], HOME)
    sys.argv = [path]
    main_globals().update(__file__=path, __package__=locate(path)[1].rpartition(".")[0] or None)


def start_appended_tests(path: str, modules: list[str], shares_module: bool) -> dict[str, Any]:
    """Returns their globals: the program's or, if they import the program, their own."""
    program = sys.modules["__main__"]
    state.program, state.appended_tests = program, path
    name = locate(state.main)[1]
    if shares_module and name not in sys.stdlib_module_names:
        state.imported.append(name)
        sys.modules[name] = program
        package, _, last = name.rpartition(".")
        if package:
            __import__(package)
            setattr(sys.modules[package], last, program)

    def is_program(module: str) -> bool:
        top = module.partition(".")[0]
        if top == name.partition(".")[0]:
            return shares_module
        return is_unknown(top) and not external.PathFinder.find_spec(top)

    if not any(map(is_program, modules)):
        return vars(program)
    # A helper of theirs must not then replace the program's function of the same name.
    tests = sys.modules["__main__"] = type(sys)("__main__")
    # They may check the program's `sum` against the built-in one.
    rivals = [
        rival
        for module in filter(is_program, modules)
        for rival in _vm_host.rivals_of(module, path)
    ]
    built_in = {taken for module, taken in rivals if not module and hasattr(builtins, taken)}
    own = {name: value for name, value in vars(program).items() if name not in built_in}
    vars(tests).update(own, __file__=path)
    return vars(tests)
