"""pytest takes a docstring for one test. This follows doctest through it, example by example."""

from __future__ import annotations

import doctest
import sys
from collections.abc import Callable
from types import CodeType
from typing import Any

import _vm_tests
from _pytest.doctest import DoctestItem
from _pytest.outcomes import OutcomeException

HOOKS = ("report_start", "report_success", "report_failure", "report_unexpected_exception")


class Tee:
    """What an example prints goes to doctest, and to the recording."""

    def __init__(self, captured: Any, screen: Any) -> None:
        self.captured, self.screen = captured, screen

    def write(self, text: str) -> Any:
        length = self.captured.write(text)
        self.screen.write(text)
        return length

    def __getattr__(self, name: str) -> Any:
        return getattr(self.captured, name)


class Docstring:
    """An example that shows a result is a test, and so is the last. Others are only set-up."""

    def __init__(self, item: DoctestItem, is_wanted: Callable[[int, bool], bool]) -> None:
        self.item, self.node = item, item.nodeid
        examples = item.dtest.examples
        self.numbers = {id(example): number for number, example in enumerate(examples, 1)}
        running = [example for example in examples if not is_skipped(example)] or examples[-1:]
        tests = [self.numbers[id(each)] for each in running if each.want or each is running[-1]]
        hidden = _vm_tests.list_examples(
            self.node,
            [example.source for example in examples],
            [example.want for example in examples],
            [(item.dtest.lineno or 0) + example.lineno + 1 for example in examples],
            tests,
        )
        self.waiting = [
            test for test, hide in zip(tests, hidden, strict=True) if is_wanted(test, hide)
        ]
        left_out = set(tests) - set(self.waiting)
        examples[:] = [each for each in examples if self.numbers[id(each)] not in left_out]
        self.last = self.waiting[-1] if self.waiting else 0
        self.has_failure = False
        self.recorded: list[CodeType | None] = []

    def start(self, traced: int | None) -> None:
        if traced:
            shown = [each for each in self.item.dtest.examples if self.numbers[id(each)] <= traced]
            sources = ["" if is_skipped(example) else example.source for example in shown]
            self.recorded = _vm_tests.compile_recorded(sources)
        vars(doctest)["compile"] = self.compile
        for name in HOOKS:
            setattr(self.item.runner, name, getattr(self, name))
        _vm_tests.start(self.node, self.waiting[0])

    def compile(self, source: str, name: str, *options: Any) -> Any:
        index = int(name.rpartition("[")[2].removesuffix("]>"))
        is_ours = name.startswith(f"<doctest {self.item.dtest.name}[")
        recorded = self.recorded[index] if is_ours and index < len(self.recorded) else None
        return (
            recorded or _vm_tests.compile_example(source, name) or compile(source, name, *options)
        )

    def stock(self, hook: str, *arguments: Any) -> None:
        getattr(type(self.item.runner), hook)(self.item.runner, *arguments)

    def report_start(self, *arguments: Any) -> None:
        if self.recorded and not isinstance(sys.stdout, Tee):
            sys.stdout = Tee(sys.stdout, sys.__stdout__)

    def report_success(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        # The last one waits for pytest's verdict, since a tear-down may yet fail.
        if (self.waiting[1:] or self.recorded) and self.numbers[id(example)] == self.current:
            _vm_tests.end(self.node, self.current, "passed", "", None)
        self.move_past(example)

    def report_failure(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        self.has_failure = True
        # As in doctest's own comparison, only the end of a traceback counts.
        raised = doctest.DocTestParser._EXCEPTION_RE.search(got)  # type: ignore[attr-defined]
        actual = raised["msg"] if raised and example.exc_msg else got
        expected = example.exc_msg or example.want
        _vm_tests.end_with_output(self.node, self.current, example.source, actual, expected)
        self.move_past(example)
        self.stock("report_failure", out, test, example, got)

    def report_unexpected_exception(
        self, out: Any, test: Any, example: doctest.Example, info: Any
    ) -> None:
        # pytest takes a skip for the whole docstring's outcome.
        if not isinstance(info[1], OutcomeException):
            self.has_failure = True
            _vm_tests.end(self.node, self.current, "call", "", info[1])
            self.move_past(example)
        self.stock("report_unexpected_exception", out, test, example, info)

    @property
    def current(self) -> int:
        return self.waiting[0] if self.waiting else self.last

    def move_past(self, example: doctest.Example) -> None:
        if self.waiting and self.numbers[id(example)] == self.waiting[0]:
            del self.waiting[0]
        _vm_tests.start(self.node, self.current)

    def end(self, outcome: str, reason: str, error: BaseException | None) -> None:
        """Takes pytest's verdict on the whole docstring."""
        del vars(doctest)["compile"]
        if outcome == "call" and self.has_failure:
            # The examples have their own results, but for those that doctest did not come to.
            outcome, reason = (
                ("not run", "an earlier example failed.") if self.waiting else ("passed", "")
            )
            error = None
        for number in self.waiting or [self.last]:
            _vm_tests.end(self.node, number, outcome, reason, error)


def is_skipped(example: doctest.Example) -> bool:
    return example.options.get(doctest.SKIP, False)
