"""Passes pytest's reports on to the engine."""

from __future__ import annotations

import re
from collections.abc import Generator
from typing import Any

import _vm_hints
import _vm_project
import _vm_tests
import pytest
from _pytest.config import ConftestImportFailure
from _vm_posix import NotAvailable, _from_home
from _vm_pytest_doctests import Docstring

# Fixtures that well-known plug-ins bring.
PLUG_INS = {
    "anyio": "anyio_backend",
    "faker": "faker",
    "pytest-asyncio": "event_loop unused_tcp_port",
    "pytest-benchmark": "benchmark",
    "pytest-check": "check",
    "pytest-datadir": "datadir shared_datadir",
    "pytest-django": "admin_client django_user_model rf transactional_db",
    "pytest-freezer": "freezer",
    "pytest-httpserver": "httpserver",
    "pytest-httpx": "httpx_mock",
    "pytest-mock": "mocker class_mocker module_mocker package_mocker session_mocker",
    "pytest-qt": "qapp qtbot",
    "pyfakefs": "fs",
    "requests-mock": "requests_mock",
    "syrupy": "snapshot",
}
# Of a test's reports, the first with the highest rank counts. A failure's outcome is its phase.
RANKS = {
    "passed": 0,
    "xpassed": 1,
    "skipped": 2,
    "xfailed": 3,
    "call": 4,
    "setup": 5,
    "teardown": 5,
}


def cause_of(error: BaseException) -> BaseException:
    """The error that the user should read, where pytest has wrapped it or has none."""
    text = str(error) if isinstance(error, pytest.UsageError | pytest.fail.Exception) else ""
    if isinstance(error, ConftestImportFailure):
        return cause_of(error.cause)
    is_about_plug_in = type(error) is ImportError and "Error importing plugin" in str(error)
    if isinstance(error, pytest.Collector.CollectError) or is_about_plug_in:
        return error.__cause__ or error
    if isinstance(error, pytest.FixtureLookupError):
        return missing_fixture(error)
    if text.startswith("async def functions are not natively supported"):
        return NotAvailable("A pytest plug-in for async tests")
    if asked := re.search(r"(?:unrecognized arguments|required plugins|config option): (.*)", text):
        return NotAvailable(f"A pytest plug-in for {asked[1]}")
    return error


def missing_fixture(error: pytest.FixtureLookupError) -> BaseException:
    name = str(error.argname)
    if error.msg:
        return LookupError(error.msg)
    for plug_in, fixtures in PLUG_INS.items():
        if name in fixtures.split():
            return NotAvailable(f"The pytest plug-in {plug_in}")
    match = _vm_hints.closest(name, list(error.request._fixturemanager._arg2fixturedefs))
    return LookupError(f"fixture {name!r} not found" + f". Did you mean: {match!r}?" * bool(match))


def reason_of(report: pytest.TestReport | pytest.CollectReport) -> str:
    reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else ""
    return str(getattr(report, "wasxfail", reason.removeprefix("Skipped").removeprefix(": ")))


class Verdicts:
    def __init__(self, traced: list[Any] | None, settings: str | None) -> None:
        self.traced, self.settings = traced, settings
        self.docstrings: dict[str, Docstring] = {}
        self.loading = _vm_project.state.main
        self.has_failure = self.is_in_test = False
        # The exception of the latest report, and the test's outcome with its reason and error.
        self.error: BaseException | None = None
        self.verdict: tuple[str, str, BaseException | None] = ("passed", "", None)

    def load(self, path: str) -> None:
        self.loading = path
        _vm_tests.loading(path)

    def fail_file(self, error: BaseException) -> None:
        wrapped = isinstance(error, ConftestImportFailure)
        path = _from_home(vars(error)["path"]) if wrapped else self.loading
        self.has_failure = True
        _vm_tests.end(_vm_tests.list_file(path), 0, "collect", "", cause_of(error))

    def end_file(self, collector: pytest.Collector, report: Any, error: BaseException) -> None:
        if report.failed:
            self.fail_file(error)
        else:
            node = _vm_tests.list_file(_from_home(collector.path))
            _vm_tests.end(node, 0, "skipped", reason_of(report), None)
        _vm_tests.record(False)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_cmdline_parse(self) -> Generator[None, Any, Any]:
        try:
            return (yield)
        except BaseException as error:
            self.loading = self.settings or self.loading
            self.fail_file(error)
            _vm_tests.finish()
            raise

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection(self) -> Generator[None, Any, Any]:
        try:
            return (yield)
        except (pytest.UsageError, SystemExit) as error:
            self.fail_file(error)
            raise

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        self.fail_file(excinfo.value)
        return True

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, Any]:
        self.verdict, self.is_in_test = ("passed", "", None), True
        docstring = self.docstrings.get(item.nodeid)
        traced = self.traced[1] if self.traced and self.traced[0] == item.nodeid else None
        _vm_tests.record(traced is not None)
        if docstring:
            docstring.start(traced)
        else:
            _vm_tests.start(item.nodeid, 0)
        result = yield
        self.is_in_test = False
        if docstring:
            docstring.end(*self.verdict)
        else:
            _vm_tests.end(item.nodeid, 0, *self.verdict)
        return result

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
        report = yield
        self.error = call.excinfo.value if call.excinfo else None
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        error, self.error = self.error, None
        if report.failed:
            self.has_failure = True
            error = cause_of(error or pytest.fail.Exception(str(report.longrepr)))
            outcome = str(report.when)
        elif isinstance(report, pytest.SubtestReport):
            return
        elif hasattr(report, "wasxfail"):
            outcome = "xfailed" if report.skipped else "xpassed"
        else:
            outcome, error = report.outcome, None
        if RANKS[outcome] > RANKS[self.verdict[0]]:
            self.verdict = (outcome, reason_of(report), error)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        # A conftest.py's hook comes before this one, and may have changed it.
        exitstatus = session.exitstatus
        is_fine = exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
        if not is_fine and not self.has_failure and not self.is_in_test:
            self.fail_file(RuntimeError(f"pytest stopped with exit code {int(exitstatus)}"))
        _vm_tests.finish()
