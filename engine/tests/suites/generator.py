"""Makes small projects with tests of every kind, the same ones for the same seed."""

from random import Random
from textwrap import indent
from typing import TypeVar

T = TypeVar("T")

CODE = """\
count = 0
LIMIT = 3


def double(n):
    return n * 2 if n < {bug} else n


def next_id():
    global count
    count += 1
    return count


def add(item, basket=[]):
    basket.append(item)
    return basket


def ratio(a, b):
    return a / b


def shout(text):
    print(text.upper())


def leave():
    raise SystemExit({status})


class Box:
    items = []

    def put(self, item):
        self.items.append(item)
        return len(self.items)
"""
NAMES = "double, next_id, add, ratio, shout, leave, Box"

CONFTEST = """\
import pytest


@pytest.fixture
def two():
    return 2


@pytest.fixture(scope="session")
def shared():
    return []


@pytest.fixture(params=[1, 7])
def either(request):
    return request.param


@pytest.fixture
def broken():
    raise KeyError("set-up")


@pytest.fixture
def messy():
    yield 1
    raise KeyError("tear-down")


@pytest.fixture
def absent():
    pytest.skip("not here")
"""

MARKS = [
    "skip(reason='later')",
    "skipif(True, reason='r')",
    "skipif(False, reason='r')",
    "skipif('1 > 2')",
    "xfail",
    "xfail(strict=True)",
    "xfail(raises=ZeroDivisionError)",
    "xfail(run=False)",
    "usefixtures('messy')",
    "filterwarnings('error')",
]
SETTINGS = [
    "addopts = -x",
    "addopts = -q -ra",
    "xfail_strict = true",
    "python_functions = test_* check_*",
    "doctest_optionflags = NORMALIZE_WHITESPACE",
]


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        # Without this, hardly a project would pass as a whole.
        self.is_mostly_right = self.pick(True, False)

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def now_and_then(self, text: str, chance: float = 0.2) -> str:
        return text if self.random.random() < chance else ""

    def several(self, most: int) -> range:
        return range(self.random.randint(1, most))

    def claim(self) -> tuple[str, str]:
        """An expression, and a value that it may well have."""
        n = self.random.randint(0, 6)
        if self.is_mostly_right and self.now_and_then("right", 0.9):
            return self.pick((f"double({n % 3})", str(n % 3 * 2)), ("next_id() > 0", "True"))
        return self.pick(
            (f"double({n})", str(2 * n)),
            (f"double({n})", str(2 * n)),
            ("next_id()", str(self.pick(1, 1, 2, 3))),
            (f"len(add({n}))", str(self.pick(1, 1, 2))),
            (f"add({n}, [])", f"[{n}]"),
            (f"ratio({n}, {self.pick(1, 1, 1, 0)})", f"{n}.0"),
            (f"Box().put({n})", str(self.pick(1, 2))),
        )

    def assertion(self) -> str:
        return "assert ({}) == {}".format(*self.claim())

    def script(self) -> str:
        """Bare assertions, with statements between and after them."""
        lines = [self.script_part() for _ in self.several(5)]
        lines.insert(self.random.randint(0, len(lines)), self.assertion())
        body = "\n".join(lines)
        return self.pick(
            body,
            body,
            f"if __name__ == '__main__':\n{indent(body, '    ')}",
            f"def check(candidate):\n{indent(body, '    ')}\n"
            + "check(double)\n" * self.pick(1, 2),
            f"def check(candidate):\n{indent(body, '    ')}\ncheck(double)\n{self.script_part()}",
        )

    def script_part(self) -> str:
        expression, value = self.claim()
        return self.pick(
            self.assertion(),
            self.assertion(),
            expression,
            f"got = {expression}\nassert got == {value}",
            f"for i in range(2):\n    {self.assertion()}",
            f"if ({expression}) != {value}:\n    raise AssertionError",
            "try:\n    ratio(1, 0)\n    assert False\nexcept ZeroDivisionError:\n    pass",
        )

    def pytest_function(self, name: str, parameters: list[str]) -> str:
        n, error = self.random.randint(1, 6), self.pick("ZeroDivisionError", "KeyError")
        fixture, body = self.pick(
            ("", self.assertion()),
            ("", f"{self.assertion()}\n{self.assertion()}"),
            ("two", f"assert double(two * {n}) == {4 * n}"),
            ("either", "assert double(either) == 2 * either"),
            ("shared", f"shared.append(1)\nassert len(shared) == {self.pick(1, 2)}"),
            (self.pick("broken", "messy", "absent", "tow"), self.assertion()),
            ("capsys", f"shout('a')\nassert capsys.readouterr().out == '{self.pick('A', 'a')}\\n'"),
            ("monkeypatch", f"monkeypatch.setattr(main, 'count', {n})\nassert next_id() == 4"),
            ("tmp_path", f"(tmp_path / 'a').touch()\nassert {n} > len(os.listdir(tmp_path))"),
            ("caplog", f"logging.warning('w')\nassert len(caplog.records) == {self.pick(1, 2)}"),
            ("subtests", f"with subtests.test('s'):\n    {self.assertion()}\n{self.assertion()}"),
            ("", f"with pytest.raises({error}):\n    ratio(1, {n % 2})"),
            ("", f"assert ratio({n}, 3) == pytest.approx({n / 3:.{self.pick(2, 9)}f})"),
            ("", f"with mock.patch('main.count', {n}):\n    assert next_id() > 3"),
            ("", f"warnings.warn('w')\n{self.assertion()}"),
            ("", self.pick("leave()", "pytest.skip('s')", "pytest.xfail('x')", "pytest.fail('f')")),
        )  # fmt: skip
        marks = self.now_and_then(f"@pytest.mark.{self.pick(*MARKS)}\n", 0.3)
        if self.now_and_then("rows"):
            rows = self.pick(
                "[1, 5]", "range(3)", "[]", "[pytest.param(6, marks=pytest.mark.xfail), 2]"
            )
            marks += f"@pytest.mark.parametrize('row', {rows})\n"
            parameters, body = [*parameters, "row"], f"assert double(row) == 2 * row\n{body}"
        listed = ", ".join(filter(None, [*parameters, fixture]))
        return f"{marks}def {name}({listed}):\n{indent(body, '    ')}\n"

    def pytest_class(self, name: str) -> str:
        set_up = self.pick("", "def setup_method(self):\n", "@classmethod\ndef setup_class(cls):\n")
        parts = [set_up and f"{set_up}    {self.claim()[0]}\n"]
        parts += [self.pytest_function(f"test_{n}", ["self"]) for n in self.several(2)]
        return f"class Test{name}:\n{indent(''.join(parts), '    ')}"

    def unittest_class(self, name: str) -> str:
        hooks = ["def setUp(self):", "def tearDown(self):", "@classmethod\ndef setUpClass(cls):"]
        parts = [self.now_and_then(f"{hook}\n    {self.claim()[0]}\n") for hook in hooks]
        for letter in self.random.sample("abc", self.pick(1, 2, 3)):
            equal = "self.assertEqual({}, {})".format(*self.claim())
            body = self.pick(
                equal,
                equal,
                f"for i in range(2):\n    with self.subTest(i=i):\n        {equal}",
                f"with self.assertRaises(ZeroDivisionError):\n    ratio(1, {self.pick(0, 1)})",
                "self.skipTest('s')",
                f"self.addCleanup(ratio, 1, {self.pick(0, 1)})",
            )
            mark = self.now_and_then(
                self.pick("@unittest.skip('s')\n", "@unittest.expectedFailure\n")
            )
            parts.append(f"{mark}def test_{letter}(self):\n{indent(body, '    ')}\n")
        derived = self.now_and_then(f"class Derived{name}({name}Case):\n    pass\n")
        return f"class {name}Case(unittest.TestCase):\n{indent(''.join(parts), '    ')}{derived}"

    def test_file(self) -> str:
        head = "import logging, os, unittest, warnings\nfrom unittest import mock\nimport pytest\n"
        parts = [f"{head}import main\nfrom main import {NAMES}\n"]
        trouble = self.pick("ratio(1, 0)", "def (", "pytest.skip('all', allow_module_level=True)")
        parts.append(self.now_and_then(f"{trouble}\n", 0.06))
        parts.append(self.now_and_then(f"def setup_module():\n    {self.claim()[0]}\n", 0.1))
        for n in self.several(4):
            parts.append(
                self.pick(
                    self.pytest_function(f"test_{n}", []),
                    self.pytest_function(f"{self.pick('test', 'check')}_{self.pick(0, n)}", []),
                    self.pytest_class(f"Group{n}"),
                    self.unittest_class(f"Unit{n}"),
                )
            )
        return "\n".join([*parts, self.pytest_function("test_last", [])])

    def example(self) -> str:
        expression, value = self.claim()
        raises = "Traceback (most recent call last):\n"
        error = self.pick("ZeroDivisionError: division by zero", "KeyError")
        return self.pick(
            f">>> {expression}\n{value}",
            f">>> {expression}\n{value}",
            f">>> got = {expression}\n>>> got\n{value}",
            f">>> _ = {expression}",
            f">>> {expression}  # doctest: +SKIP\n0",
            f">>> shout('a  b'){self.now_and_then('  # doctest: +NORMALIZE_WHITESPACE', 0.5)}\nA B",
            f">>> list(range(9))\n[0, ..., {self.pick(8, 9)}]",
            f">>> for i in (1, 5):\n...     double(i)\n2\n{self.pick(10, 5)}",
            f">>> ratio(1, 0)\n{raises}{error}",
            f">>> str({expression})\n" + self.pick(f"'{value}'", f"'{value}'", f'"{value}"'),
            self.pick(">>> leave()", ">>> a b"),
            self.pick(">>> {3, 1, 2}\n{1, 2, 3}", ">>> print()\n<BLANKLINE>"),
        )  # fmt: skip

    def documented(self, name: str) -> str:
        examples = "\n".join(self.example() for _ in self.several(3))
        docstring = indent(f'"""\n{examples}\n"""', "    ")
        return f"\n{self.pick(f'def {name}():', f'class {name}:')}\n{docstring}\n"

    def project(self) -> tuple[dict[str, str], bool]:
        """The files, and whether they are for pytest and not for `python main.py`."""
        files = {"main.py": CODE.format(bug=self.pick(3, 5, 99), status=self.pick(0, 1))}
        kind = self.pick("asserts", "doctests", "files", "files", "both")
        if kind == "asserts":
            files["main.py"] += f"\n{self.script()}\n"
            return files, False
        if kind != "files":
            names = self.random.sample("xyz", self.pick(1, 2, 3))
            files["main.py"] += "".join(map(self.documented, names))
        if kind != "doctests":
            folder = self.pick("", "tests/")
            files[f"{folder}conftest.py"] = CONFTEST
            for n in self.several(2):
                files[folder + self.pick(f"test_{n}.py", f"part{n}_test.py")] = self.test_file()
        if self.now_and_then("settings"):
            files["pytest.ini"] = f"[pytest]\n{self.pick(*SETTINGS)}\n"
        return files, True
