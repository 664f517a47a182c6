"""Finds the machine's modules, and mends library modules as they are first imported."""

from __future__ import annotations

import sys
from _frozen_importlib import FrozenImporter, ModuleSpec

import _vm_host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

# Modules that an operating system or pip would provide.
STAND_INS = {
    "pytest": "_vm_pytest",
    "select": "_vm_select",
    "_signal": "_vm_signal",
    "_socket": "_vm_socket",
}

patches: dict[str, Callable[[Any], None]] = {}


class Importer:
    @classmethod
    def find_spec(cls, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        own: Any = cls
        if name in patches:
            spec = FrozenImporter.find_spec(name)
            if spec:
                spec.loader = own
            return spec
        if name.startswith("_vm_") or name in STAND_INS:
            return ModuleSpec(name, own, origin="built-in")
        return None

    @staticmethod
    def create_module(spec: ModuleSpec) -> ModuleType | None:
        return FrozenImporter.create_module(spec) if spec.name in patches else None

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        name = module.__name__
        if name in patches:
            FrozenImporter.exec_module(module)
            patches[name](module)
        elif code := _vm_host.own_code(STAND_INS.get(name, name)):
            exec(code, module.__dict__)


class ProgramImporter:
    """Tests often import the code by a file name that it does not have here, such as `solution`."""

    @classmethod
    def find_spec(cls, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        from _vm_hints import is_known_package

        frame = sys._getframe(1)
        while frame.f_back and "importlib" in frame.f_globals.get("__name__", ""):
            frame = frame.f_back
        if frame.f_code.co_filename != "tests.py" or path or is_known_package(name):
            return None
        own: Any = cls
        return ModuleSpec(name, own)

    @staticmethod
    def create_module(spec: ModuleSpec) -> None:
        return None

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        # A copy, so that `import add` cannot hide the function `add` from the module `add`.
        program = sys.modules["__main__"].__dict__
        module.__dict__.update({k: v for k, v in program.items() if not k.startswith("__")})


def install_path_importer() -> None:
    """Lets programs import the task's own files."""
    import _frozen_importlib
    import _frozen_importlib_external as external

    class SourceLoader(external.SourceFileLoader):
        def get_code(self, fullname: str) -> Any:
            import os

            with open(self.path) as file:
                return _vm_host.compile_module(file.read(), os.path.relpath(self.path, sys.path[0]))

    vars(external)["_bootstrap"] = _frozen_importlib
    vars(_frozen_importlib)["_bootstrap_external"] = external
    sys.path_hooks.append(external.FileFinder.path_hook((SourceLoader, [".py"])))
    sys.meta_path += [external.PathFinder, ProgramImporter]


sys.meta_path.insert(0, Importer)
