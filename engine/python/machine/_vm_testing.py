"""Runs the one test that the engine has picked, once its sources have run."""

from __future__ import annotations

import sys

import _vm_host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TRACEBACK = "Traceback (most recent call last)"


def run_function(scope: dict[str, Any], owner: str | None, name: str, which: int | None) -> None:
    unittest = sys.modules.get("unittest")
    if owner and unittest and issubclass(scope[owner], unittest.TestCase):
        return run_test_case(scope[owner](name), scope)
    pytest: Any = __import__("pytest")
    pytest._run(scope, scope[owner] if owner else None, name, which)


def run_test_case(case: Any, scope: dict[str, Any]) -> None:
    import unittest

    errors: list[BaseException] = []

    class Result(unittest.TestResult):
        def addError(self, test: object, err: Any) -> None:
            errors.append(err[1])

        def addFailure(self, test: object, err: Any) -> None:
            errors.append(err[1])

        def addSubTest(self, test: object, subtest: object, err: Any) -> None:
            errors.extend(err[1:2] if err else ())

        def addUnexpectedSuccess(self, test: object) -> None:
            errors.append(AssertionError("the test was expected to fail, and passed"))

    result = Result()
    # A suite, so that class and module set-up run too.
    unittest.TestSuite([case]).run(result)
    if errors:
        raise errors[0]
    if result.skipped:
        _vm_host.skip(result.skipped[0][1])


class Capture:
    """Stands in for stdout during a doctest example."""

    def __init__(self) -> None:
        self.screen, self.text = sys.stdout, ""
        self.values: list[object] = []

    def write(self, text: str) -> int:
        self.text += text
        return self.screen.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.screen, name)


captures: list[Capture] = []


def start_example() -> None:
    captures[:] = [Capture()]
    sys.stdout = captures[0]


def echo(value: object) -> None:
    captures[0].values.append(value)
    if value is not None:
        print(repr(value))


def judge_example(source: str, expected: str, error: BaseException | None) -> None:
    if error is not None and not (captures and expected.startswith(TRACEBACK)):
        raise error
    capture = captures.pop()
    actual = capture.text
    if expected.startswith(TRACEBACK):
        # Only the last line counts, as in doctest itself.
        expected = "\n".join(line for line in expected.split("\n")[1:] if line[:1].isalpha())
    if error is not None:
        actual = f"{type(error).__name__}: {error}".removesuffix(": ")
        if "+IGNORE_EXCEPTION_DETAIL" in source:
            actual, expected = actual.split(":")[0], expected.split(":")[0]
    if not matches(actual, expected, source) and not is_same_value(capture.values, expected):
        _vm_host.wrong_output(actual, expected)


def matches(actual: str, expected: str, source: str) -> bool:
    if actual.rstrip("\n") == expected.replace("<BLANKLINE>", "").rstrip():
        return True
    if "doctest:" not in source:
        return False
    import doctest

    flags = sum(flag for name, flag in doctest.OPTIONFLAGS_BY_NAME.items() if "+" + name in source)
    return doctest.OutputChecker().check_output(expected + "\n", actual.rstrip("\n") + "\n", flags)


def is_same_value(values: list[object], expected: str) -> bool:
    """People write `"a"` or `None` where Python would echo `'a'` or nothing."""
    from ast import literal_eval

    try:
        return len(values) == 1 and repr(literal_eval(expected.strip())) == repr(values[0])
    except SyntaxError, ValueError, TypeError:
        return False
