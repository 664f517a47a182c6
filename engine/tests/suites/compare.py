"""Compares Blockwise's verdicts on generated projects with those of this Python and its pytest.

usage: compare.py BLOCKWISE COUNT [FIRST_SEED]
"""

import json
import os
import runpy
import subprocess
import sys
import tempfile
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import pytest
from generator import Generator

RANKS = ["passed", "xpassed", "skipped", "xfailed", "failed", "error"]
Verdict = tuple[bool, dict[str, str]]


class Statuses:
    def __init__(self) -> None:
        self.by_id: dict[str, str] = {}

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.by_id[report.nodeid] = "error" if report.failed else "skipped"

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        status: str = report.outcome
        if report.failed:
            status = "failed" if report.when == "call" else "error"
        elif isinstance(report, pytest.SubtestReport):
            return
        elif hasattr(report, "wasxfail"):
            status = "xfailed" if report.skipped else "xpassed"
        known = self.by_id.get(report.nodeid, status)
        self.by_id[report.nodeid] = max(known, status, key=RANKS.index)


def real_verdict(seed: int) -> Verdict:
    """It has a process to itself."""
    files, is_for_pytest = Generator(seed).project()
    with tempfile.TemporaryDirectory() as folder, open(os.devnull, "w") as silence:
        os.chdir(folder)
        sys.path.insert(0, folder)
        sys.stdout = sys.stderr = silence
        for name, text in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text)
        if is_for_pytest:
            statuses = Statuses()
            status = pytest.main(["--doctest-modules"], plugins=[statuses])
            has_tests = status != pytest.ExitCode.NO_TESTS_COLLECTED
            return status == pytest.ExitCode.OK, statuses.by_id if has_tests else {}
        try:
            runpy.run_path("main.py", run_name="__main__")
        except Exception:
            return False, {}
        return True, {}


def our_verdicts(command: str, seeds: range) -> list[Verdict]:
    def row(seed: int) -> dict[str, Any]:
        files, _ = Generator(seed).project()
        code, others = files.pop("main.py"), [{"name": n, "text": t} for n, t in files.items()]
        return {"task_id": seed, "code": code, "files": others}

    def verdict(line: str) -> Verdict:
        result = json.loads(line)
        ran = [test for test in result["tests"] if test["status"] != "not_run"]
        is_for_pytest = Generator(result["task_id"]).project()[1]
        return result["passed"], {test["id"]: test["status"] for test in ran if is_for_pytest}

    with tempfile.TemporaryDirectory() as folder:
        tasks, results = Path(folder, "tasks.jsonl"), Path(folder, "results.jsonl")
        tasks.write_text("".join(json.dumps(row(seed)) + "\n" for seed in seeds))
        subprocess.run([command, "test", tasks, "--out", results], stdout=subprocess.DEVNULL)
        return [verdict(line) for line in results.read_text().splitlines()]


def main(command: str, count: str, first: str = "0") -> int:
    seeds = range(int(first), int(first) + int(count))
    with get_context("fork").Pool(maxtasksperchild=1) as pool:
        real = pool.map(real_verdict, seeds, chunksize=1)
    ours = our_verdicts(command, seeds)
    differing = [(s, a, b) for s, a, b in zip(seeds, real, ours, strict=True) if a != b]
    for seed, (passes, tests), (passed_here, tests_here) in differing:
        print(f"seed {seed}: passed is {passes} there, and {passed_here} here")
        for test in sorted(tests | tests_here):
            if tests.get(test) != tests_here.get(test):
                print(f"  {test}: {tests.get(test)} there, {tests_here.get(test)} here")
    tests_in_all, passing = sum(len(tests) for _, tests in real), sum(ok for ok, _ in real)
    print(f"{len(seeds) - len(differing)} of {len(seeds)} projects agree.", end=" ")
    print(f"{passing} of them pass, and pytest ran {tests_in_all} tests.")
    return int(bool(differing))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
