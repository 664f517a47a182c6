"""Runs one module of CPython's own tests, and prints how each ends.

`suite.json` has the module's name, the tests to leave out, and the files of `Lib/test` by path.
"""

import contextlib
import importlib
import io
import json
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path


def each_test(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from each_test(test)
        else:
            yield test


def main() -> None:
    given = json.loads(Path("suite.json").read_text())
    for name, text in given["files"].items():
        path = Path("/tmp/lib/test", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    sys.path.insert(0, "/tmp/lib")
    importlib.invalidate_caches()
    # Those that are marked as about CPython's insides are skipped on both sides.
    vars(importlib.import_module("test.support"))["check_impl_detail"] = lambda **guards: False
    module = importlib.import_module("test." + given["module"])
    for test in each_test(unittest.defaultTestLoader.loadTestsFromModule(module)):
        if test.id() in given["done"]:
            continue
        # So that one that ends the run is known.
        print("started", test.id())
        result = unittest.TestResult()
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            unittest.TestSuite([test]).run(result)
        faults = [
            text.strip().splitlines()[-1][:160] for _, text in result.errors + result.failures
        ]
        if result.wasSuccessful():
            print("skipped" if result.skipped else "passed", test.id())
        else:
            print("failed", test.id(), *faults[:1])


main()
