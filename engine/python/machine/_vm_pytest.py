"""The parts of pytest that tests of small programs use."""

from __future__ import annotations

import io
import sys

import _vm_host
import _vm_project
from _vm_posix import NotAvailable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn


def __getattr__(name: str) -> NoReturn:
    if name.startswith("__"):
        raise AttributeError(name)
    raise NotAvailable(f"pytest.{name}")


def fail(reason: str = "") -> NoReturn:
    raise AssertionError(reason)


def skip(reason: str = "") -> NoReturn:
    _vm_host.skip(reason)


def main(*arguments: object) -> int:
    """The page runs each test itself."""
    return 0


class raises:
    def __init__(self, expected: Any, match: str | None = None) -> None:
        self.expected, self.pattern = expected, match

    def __enter__(self) -> raises:
        return self

    def __exit__(self, kind: Any, error: BaseException | None, traceback: object) -> bool:
        if error is None:
            fail(f"DID NOT RAISE {self.expected}")
        if not isinstance(error, self.expected):
            return False
        self.type, self.value = kind, error
        return self.pattern is None or self.match(self.pattern)

    def match(self, pattern: str) -> bool:
        import re

        return bool(re.search(pattern, str(self.value))) or fail(
            f"the message {str(self.value)!r} does not match {pattern!r}"
        )


class approx:
    def __init__(self, expected: Any, rel: float | None = None, abs: float | None = None) -> None:
        self.expected, self.relative, self.absolute = expected, rel, abs

    def __repr__(self) -> str:
        return f"about {self.expected!r}"

    def __eq__(self, actual: object) -> bool:
        return self._is_close(actual, self.expected)

    def _is_close(self, actual: Any, expected: Any) -> bool:
        if isinstance(expected, dict):
            same_keys = isinstance(actual, dict) and actual.keys() == expected.keys()
            return same_keys and all(self._is_close(actual[k], expected[k]) for k in expected)
        if isinstance(expected, (list, tuple)):
            same_length = isinstance(actual, (list, tuple)) and len(actual) == len(expected)
            return same_length and all(self._is_close(actual[i], e) for i, e in enumerate(expected))
        if actual == expected:
            return True
        # An absolute tolerance given alone turns the relative one off.
        default = 1e-6 if self.absolute is None else 0
        relative = default if self.relative is None else self.relative
        try:
            tolerance = max(
                relative * abs(expected), 1e-12 if self.absolute is None else self.absolute
            )
            return bool(abs(actual - expected) <= tolerance < float("inf"))
        except TypeError:
            return False


class _Mark:
    def __init__(self, name: str, arguments: tuple[Any, ...] = (), **options: Any) -> None:
        self.name, self.arguments, self.options = name, arguments, options

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if len(arguments) != 1 or options or not callable(arguments[0]):
            return _Mark(self.name, arguments, **options)
        marked = arguments[0]
        marked.pytestmark = [self, *getattr(marked, "pytestmark", ())]
        return marked


class _Marks:
    def __getattr__(self, name: str) -> _Mark:
        return _Mark(name)


mark = _Marks()


class param:
    def __init__(self, *values: object, marks: Any = (), id: str | None = None) -> None:
        self.values, self.marks = values, [marks] if isinstance(marks, _Mark) else list(marks)


def fixture(function: Any = None, *, autouse: bool = False, scope: str = "function") -> Any:
    if function is None:
        return lambda function: fixture(function, autouse=autouse)
    function._fixture_is_automatic = autouse
    return function


class _CapturedOutput:
    def __init__(self) -> None:
        sys.stdout, sys.stderr = self.streams = io.StringIO(), io.StringIO()

    def readouterr(self) -> Any:
        from collections import namedtuple

        texts = [stream.getvalue() for stream in self.streams]
        sys.stdout, sys.stderr = self.streams = io.StringIO(), io.StringIO()
        return namedtuple("CaptureResult", "out err")(*texts)


class _MonkeyPatch:
    """Nothing is undone, since the interpreter is thrown away after the test."""

    def setattr(self, target: Any, *name_and_value: Any, raising: bool = True) -> None:
        if isinstance(target, str):
            from pkgutil import resolve_name

            owner, _, name = target.rpartition(".")
            target, name_and_value = resolve_name(owner), (name, *name_and_value)
        setattr(target, *name_and_value)

    def setitem(self, mapping: Any, key: object, value: object) -> None:
        mapping[key] = value

    def setenv(self, name: str, value: str) -> None:
        __import__("os").environ[name] = value


_BUILT_IN_FIXTURES: dict[str, Callable[[], object]] = {
    "capsys": _CapturedOutput,
    "monkeypatch": _MonkeyPatch,
    "tmp_path": lambda: __import__("pathlib").Path("/tmp"),
}


class _Call:
    """One call of a test, with the fixtures that it asks for."""

    def __init__(self, scope: dict[str, Any], instance: object, values: dict[str, Any]) -> None:
        self.scope, self.instance, self.values = scope, instance, values
        self.teardowns: list[Any] = []

    def with_fixtures(self, function: Any) -> Any:
        inner = function
        while hasattr(inner, "__wrapped__"):
            inner = inner.__wrapped__
        code = inner.__code__
        # `self` and the arguments of `mock.patch` are given already.
        given = hasattr(function, "__self__") + sum(
            type(patch.new).__name__ == "_SentinelObject"
            for patch in getattr(function, "patchings", ())
        )
        required = code.co_varnames[given : code.co_argcount - len(inner.__defaults__ or ())]
        return function(**{name: self.fixture(name) for name in required})

    def fixture(self, name: str) -> Any:
        if name not in self.values:
            maker = getattr(self.instance, name, None) or self.scope.get(name)
            if hasattr(maker, "_fixture_is_automatic"):
                value = self.with_fixtures(maker)
                if type(value).__name__ == "generator":
                    self.teardowns.append(value)
                    value = next(value)
            elif name in _BUILT_IN_FIXTURES:
                value = _BUILT_IN_FIXTURES[name]()
            else:
                raise NotAvailable(f"The pytest fixture {name}")
            self.values[name] = value
        return self.values[name]

    def hook(self, name: str, test: object) -> None:
        if hook := getattr(self.instance, name, None):
            hook(*[test][: hook.__code__.co_argcount - 1])

    def run(self, test: Any) -> None:
        for name, maker in list(self.scope.items()):
            if type(maker) is type(fail) and getattr(maker, "_fixture_is_automatic", False):
                self.fixture(name)
        self.hook("setup_class", None)
        self.hook("setup_method", test)
        result = self.with_fixtures(test)
        if type(result).__name__ == "coroutine":
            __import__("asyncio").run(result)
        self.hook("teardown_method", test)
        for teardown in reversed(self.teardowns):
            next(teardown, None)


def _parameter_sets(marks: list[_Mark]) -> list[tuple[dict[str, Any], list[_Mark]]]:
    """In the order in which the engine lists them: the top decorator's values change slowest."""
    sets: list[tuple[dict[str, Any], list[_Mark]]] = [({}, marks)]
    for names, rows in (mark.arguments[:2] for mark in marks if mark.name == "parametrize"):
        names = names.replace(",", " ").split() if isinstance(names, str) else names
        rows = [
            row if isinstance(row, param) else param(*(row if len(names) > 1 else [row]))
            for row in rows
        ]
        sets = [
            (values | dict(zip(names, row.values, strict=True)), own_marks + row.marks)
            for values, own_marks in sets
            for row in rows
        ]
    return sets


def _run(scope: dict[str, Any], owner: Any, name: str, which: int | None) -> None:
    for conftest in reversed(_vm_project.state.conftests):
        scope = conftest | scope
    instance = owner() if owner else None
    test = getattr(instance, name) if owner else scope[name]
    sets = _parameter_sets([*getattr(test, "pytestmark", ()), *getattr(owner, "pytestmark", ())])
    count = len(_parameter_sets(getattr(test, "pytestmark", [])))
    # The engine counts only the function's own sets; a class's multiply each of them.
    each = len(sets) // max(count, 1)
    for values, marks in sets if which is None else sets[which * each : (which + 1) * each]:
        active = {m.name: m for m in marks if m.name == "skip" or all(m.arguments[:1])}
        if skipped := active.get("skip") or active.get("skipif"):
            reasons = [text for text in skipped.arguments if isinstance(text, str)]
            skip(skipped.options.get("reason", "".join(reasons)))
        try:
            _Call(scope, instance, values).run(test)
        except Exception:
            if "xfail" not in active:
                raise
            skip("it is expected to fail")
