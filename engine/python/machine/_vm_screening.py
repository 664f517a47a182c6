"""Loads one variant of a project after another, and makes quick checks of each."""

from __future__ import annotations

import _frozen_importlib_external as external
import _io
import builtins
import sys

import _vm_patches
import _vm_posix
import _vm_project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, ModuleType
    from typing import Any

    Names = dict[str, Any]
    Outcome = tuple[int, str]

RAISED, WRONG_TYPE, WRONG, PASSED = range(4)
LONGEST = 200
DEEPEST, MOST_ITEMS = 4, 20


class Rig:
    def __init__(self, paths: list[str], tests: str | None, has_outer_state: bool) -> None:
        # The file of each piece, and the variant's code for it.
        self.paths = paths
        self.codes: list[CodeType] = []
        self.tests, self.has_outer_state = tests, has_outer_state
        self.homes: dict[str | None, Names] = {}
        # Those of the project's modules, since finding one again takes longer than a check.
        self.specs: dict[str, Any] = {}
        self.examples: dict[str, list[tuple[Any, CodeType]]] = {}

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        return self.specs.get(name)


rig = Rig([], None, False)
loader: Any = external.SourceFileLoader
stock_exec_module = loader.exec_module


def start(paths: list[str], tests: str | None, has_outer_state: bool) -> None:
    global rig
    rig = Rig(paths, tests, has_outer_state)
    sys.meta_path.insert(0, rig)
    loader.exec_module = exec_module
    _vm_project.extend_path(_vm_posix.HOME)


def stop() -> None:
    load([])
    sys.meta_path.remove(rig)
    loader.exec_module = stock_exec_module
    sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__


def exec_module(self: Any, module: ModuleType) -> None:
    path = _vm_posix._from_home(self.path)
    if path not in rig.paths:
        return stock_exec_module(self, module)  # type: ignore[no-any-return]
    rig.specs[module.__name__] = module.__spec__
    run_file(path, vars(module))


def run_file(path: str | None, names: Names) -> None:
    for own, code in zip(rig.paths, rig.codes):  # noqa: B905
        if own == path:
            exec(code, names)


def load(codes: list[CodeType]) -> None:
    rig.codes, rig.homes = codes, {}
    for name in (*rig.specs, *_vm_project.state.imported):
        sys.modules.pop(name, None)
    _vm_project.state.imported.clear()
    sys.stdin = sys.stdout = sys.stderr = _io.StringIO()
    if rig.has_outer_state:
        _vm_posix.reset(_vm_posix._state.given, _vm_patches.run_seed)
        _vm_patches.reset(_vm_patches.run_seed)


def run_entry_point(name: str) -> ModuleType:
    main = _vm_project.state.main
    module = sys.modules[name] = type(sys)(name)
    vars(module).update(__file__=main, __builtins__=builtins)
    run_file(main, vars(module))
    return module


def home(path: str | None) -> Names:
    if path not in rig.homes:
        if path:
            names = vars(_vm_project.import_file(path))
        else:
            # Under its own name, so that `if __name__ == "__main__"` is skipped.
            name = _vm_project.state.main.removesuffix(".py").replace("/", ".")
            name = "__program__" if name in sys.stdlib_module_names else name
            _vm_project.state.imported.append(name)
            program = _vm_project.state.program = run_entry_point(name)
            _vm_project.state.appended_tests = rig.tests or ""
            run_file(rig.tests, names := vars(program))
        rig.homes[path] = names
    return rig.homes[path]


def try_check(check: tuple[str | None, CodeType | None, str, tuple[Any, ...]]) -> Outcome:
    path, set_up, kind, arguments = check
    try:
        if kind == "output":
            return output(*arguments)
        names = home(path)
        if set_up:
            exec(set_up, names)
        return CHECKS[kind](names, *arguments)
    except AssertionError:
        return WRONG, ""
    except BaseException as error:
        return RAISED, f"{type(error).__name__}: {error}"[:LONGEST]


def statement(names: Names, code: CodeType) -> Outcome:
    exec(code, names)
    return PASSED, ""


def evaluate(names: Names, code: CodeType) -> Any:
    exec(code, names)
    return names["__value__"]


def equal(names: Names, actual: CodeType, expected: CodeType) -> Outcome:
    got, wanted = evaluate(names, actual), evaluate(names, expected)
    if got == wanted:
        return PASSED, ""
    return WRONG if type(got) is type(wanted) else WRONG_TYPE, repr(got)[:LONGEST]


def value(names: Names, code: CodeType) -> Outcome:
    return PASSED, by_content(evaluate(names, code), DEEPEST)[:LONGEST]


def by_content(value: Any, depth: int) -> str:
    """With fields in place of addresses, which differ between two variants that agree."""
    text = repr(value)
    if not depth or " at 0x" not in text:
        return text
    if isinstance(value, list | tuple | set):
        items = [by_content(item, depth - 1) for item in list(value)[:MOST_ITEMS]]
        return text[0] + ", ".join(sorted(items) if isinstance(value, set) else items) + text[-1]
    if isinstance(value, dict):
        pairs = list(value.items())[:MOST_ITEMS]
        parts = [": ".join(by_content(part, depth - 1) for part in pair) for pair in pairs]
        return "{" + ", ".join(parts) + "}"
    fields = getattr(value, "__dict__", {})
    parts = [f"{name}={by_content(field, depth - 1)}" for name, field in fields.items()]
    return f"<{type(value).__name__} {', '.join(parts)}>" if parts else text


def output(stdin: str, expected: str) -> Outcome:
    load(rig.codes)
    sys.stdin, sys.stdout = _io.StringIO(stdin), (screen := _io.StringIO())
    try:
        run_entry_point("__main__")
    except SystemExit:
        pass
    got, wanted = (
        [line.rstrip() for line in text.rstrip().split("\n")]
        for text in (screen.getvalue(), expected)
    )
    return (PASSED, "") if got == wanted else (WRONG, screen.getvalue()[-LONGEST:])


def examples(names: Names, text: str) -> Outcome:
    import doctest

    if text not in rig.examples:
        parsed = doctest.DocTestParser().get_examples(text)
        rig.examples[text] = [
            (each, compile(each.source, "<doctest>", "single")) for each in parsed
        ]
    *set_up, (last, code) = rig.examples[text]
    names = dict(names)
    for _, earlier in set_up:
        exec(earlier, names)
    sys.stdout = screen = _io.StringIO()
    try:
        exec(code, names)
        got = screen.getvalue()
    except Exception as error:
        if not last.exc_msg:
            raise
        got = f"{type(error).__name__}: {error}\n"
    flags = doctest.ELLIPSIS | sum(flag for flag, is_on in last.options.items() if is_on)
    is_right = doctest.OutputChecker().check_output(last.exc_msg or last.want, got, flags)
    return (PASSED, "") if is_right else (WRONG, got[:LONGEST])


def function(names: Names, case: int, *path: str) -> Outcome:
    import unittest

    test = names[path[0]]
    if isinstance(test, type) and issubclass(test, unittest.TestCase):
        unittest.TestSuite([test(path[1])]).debug()
        return PASSED, ""
    if path[1:]:
        owner = test()
        getattr(owner, "setup_method", lambda: None)()
        test = getattr(owner, path[1])
    call_with_fixtures(test, names, parameters(test)[case])
    return PASSED, ""


def parameters(test: Any) -> list[Names]:
    cases: list[Names] = [{}]
    for mark in getattr(test, "pytestmark", ()):
        if mark.name == "parametrize":
            keys, rows = mark.args[:2]
            keys = keys.replace(",", " ").split() if isinstance(keys, str) else keys
            rows = [
                row.values if hasattr(row, "marks") else row if keys[1:] else [row] for row in rows
            ]
            cases = [old | dict(zip(keys, row, strict=True)) for old in cases for row in rows]
    return cases


def call_with_fixtures(test: Any, names: Names, given: Names) -> Any:
    code = test.__code__
    wanted = [name for name in code.co_varnames[: code.co_argcount] if name != "self"]
    for name in wanted:
        if name not in given:
            made = call_with_fixtures(names[name].__wrapped__, names, given)
            given[name] = next(made) if hasattr(made, "gi_frame") else made
    return test(*(given[name] for name in wanted))


CHECKS: dict[str, Callable[..., Outcome]] = {
    check.__name__: check for check in (statement, equal, value, examples, function)
}
