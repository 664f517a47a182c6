"""Runs pytest on the project. Its plug-in tells the engine what is collected, and in what order."""

from __future__ import annotations

import _frozen_importlib_external as external
import json
import os
import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import _vm_hints
import _vm_project
import _vm_tests
import pytest
from _pytest.doctest import DoctestItem, DoctestModule
from _pytest.pathlib import ImportPathMismatchError
from _vm_posix import HOME, _from_home
from _vm_pytest_doctests import Docstring
from _vm_pytest_verdicts import Verdicts, cause_of

# _vm_patches.py has those that the machine itself calls for.
OPTIONS = [
    f"--rootdir={HOME}",
    # What a test prints belongs in its recording.
    "--capture=tee-sys",
    # The engine's probes have both sides of an assertion, and it writes its own tracebacks.
    "--assert=plain",
    "--tb=no",
]


class Plan(SimpleNamespace):
    """Made by src/testing/plan.rs. A test is a node id, and an example's number or else 0."""

    is_pasted: bool
    # Each file's path, whether its names are those to take or those to leave, and the names.
    pasted: list[tuple[str, bool, list[str]]]
    only_file: str | None
    test_files: list[str]
    ignored: list[str]
    settings: str | None
    has_doctests: bool
    left_out: list[list[Any]]
    without_hidden: bool
    goes_past_examples: bool
    only: str | None
    traced: list[Any] | None
    traced_files: list[str]


def run(text: str) -> None:
    plan = Plan(**json.loads(text))
    arguments = [*OPTIONS, *(path for path, _, _ in plan.pasted)]
    arguments += ["--doctest-continue-on-failure"] * plan.goes_past_examples
    if not plan.is_pasted:
        sys.path[:] = [HOME]
        arguments += ["--doctest-modules"] * plan.has_doctests
        arguments += ["--noconftest", plan.only_file] if plan.only_file else []
    verdicts = Verdicts(plan.traced, plan.settings)
    with recording_imports(plan.traced_files):
        status = pytest.main(arguments, plugins=[Collection(plan, verdicts), verdicts])
    # The session's end would have ended the run.
    verdicts.fail_file(RuntimeError(f"pytest stopped with exit code {int(status)}"))


@contextmanager
def recording(is_on: bool) -> Iterator[None]:
    if not is_on:
        yield
        return
    was_on = _vm_tests.record(True)
    # After an error it stays on, for the engine to close the frames that the error left.
    yield
    _vm_tests.record(was_on)


@contextmanager
def recording_imports(paths: list[str]) -> Iterator[None]:
    """Of all that pytest imports, the recording has what the traced test's file brings in."""
    loader: Any = external.SourceFileLoader
    stock = loader.exec_module

    def exec_module(self: Any, module: ModuleType) -> None:
        with recording(_from_home(self.path) in paths):
            stock(self, module)

    loader.exec_module = exec_module if paths else stock
    try:
        yield
    finally:
        loader.exec_module = stock


class PastedModule(pytest.Module):
    """The entry point or its appended tests, which have run as one script."""

    collection: Collection

    def _getobj(self) -> ModuleType:
        if self.collection.has_loaded:
            # pytest reads a module's fixtures only once, and the two may be one.
            copy = ModuleType("__main__")
            vars(copy).update(_vm_project.state.program_names)
            return copy
        self.collection.has_loaded = True
        with recording(self.collection.plan.traced is not None):
            _vm_tests.load_pasted()
        return sys.modules["__main__"]


class Collection:
    def __init__(self, plan: Plan, verdicts: Verdicts) -> None:
        self.plan, self.verdicts = plan, verdicts
        self.pasted = {path: (takes, set(names)) for path, takes, names in plan.pasted}
        self.has_loaded = False

    @pytest.hookimpl(trylast=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        config.pluginmanager.unregister(name="terminalreporter")

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return _from_home(collection_path) in self.plan.ignored or None

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, list[Any], list[Any]]:
        found = yield
        path = _from_home(file_path)
        if path in self.pasted:
            module = PastedModule.from_parent(parent, path=file_path)
            module.collection = self
            return [module]
        if self.plan.only_file or not self.plan.has_doctests:
            is_wanted = bool(self.plan.only_file)
            found = [each for each in found if is_doctests(each) == is_wanted]
        # Such as tests.py, which pytest would pass over in silence.
        if path in self.plan.test_files and all(map(is_doctests, found)):
            is_default = file_path.match("test_*.py") or file_path.match("*_test.py")
            found += [] if is_default else [pytest.Module.from_parent(parent, path=file_path)]
        return found

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: pytest.Collector, name: str) -> list[Any] | None:
        if not isinstance(collector, PastedModule):
            return None
        takes, names = self.pasted[_from_home(collector.path)]
        return None if (name in names) == takes else []

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        if isinstance(collector, pytest.File):
            self.verdicts.load(_from_home(collector.path))
        report = yield
        if report.passed:
            return report
        call: Any = vars(report)["call"]
        if report.failed and self.is_excused(collector, cause_of(call.excinfo.value)):
            _vm_tests.record(False)
            return pytest.CollectReport(collector.nodeid, "passed", None, [])
        self.verdicts.end_file(collector, report, call.excinfo.value)
        return report

    def is_excused(self, collector: pytest.Collector, error: BaseException) -> bool:
        """It has no tests to lose, and failed for want of input, a package or a name of its own."""
        is_for_examples = isinstance(collector, DoctestModule)
        is_program = (
            _from_home(collector.path) == _vm_project.state.main and not self.plan.is_pasted
        )
        lacks = isinstance(error, EOFError | ImportPathMismatchError) or _vm_hints.unavailable(
            error
        )
        if not (lacks and (is_for_examples or is_program)):
            return False
        text = collector.path.read_text()
        return ">>>" not in text and (is_for_examples or "def test" not in text)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None]:
        yield
        kept = [item for item in items if self.enlist(item)]
        items[:] = [item for item in kept if self.plan.only in (None, item.nodeid)]

    def enlist(self, item: pytest.Item) -> bool:
        """Returns whether it is to run."""

        def is_wanted(example: int, is_hidden: bool) -> bool:
            is_withheld = is_hidden and self.plan.without_hidden
            return not is_withheld and [item.nodeid, example] not in self.plan.left_out

        if isinstance(item, DoctestItem):
            docstring = self.verdicts.docstrings[item.nodeid] = Docstring(item, is_wanted)
            return bool(docstring.waiting)
        path, line, _ = item.location
        is_hidden = _vm_tests.list_function(item.nodeid, os.path.normpath(path), (line or 0) + 1)
        return is_wanted(0, is_hidden)


def is_doctests(collector: pytest.Collector) -> bool:
    return type(collector).__module__ == DoctestModule.__module__
