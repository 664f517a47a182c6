# One program for each module of the standard library that the playground promises, split at the
# `##` lines. Each ends without error in CPython 3.14, natively and in wasm.

## math
import math

assert (math.isqrt(99), math.gcd(12, 18), math.comb(5, 2), math.floor(-1.5)) == (9, 6, 10, -2)
assert math.isclose(math.sin(math.pi / 6), 0.5) and math.fsum([0.1] * 10) == 1.0

## cmath
import cmath

assert cmath.sqrt(-4) == 2j and cmath.isclose(cmath.rect(1, cmath.pi), -1)

## random
import random

random.seed(42)
assert (random.random(), random.randint(1, 100)) == (0.6394267984578837, 4)
deck = list(range(6))
random.Random(1).shuffle(deck)
assert deck == [2, 3, 5, 0, 4, 1] and 0 <= random.SystemRandom().random() < 1

## re
import re

assert re.findall(r"(\w+)@(\w+)", "a@b cd@ef") == [("a", "b"), ("cd", "ef")]
assert re.sub(r"\d+", lambda m: str(int(m[0]) * 2), "1 and 21") == "2 and 42"

## string
import string

assert string.Template("$a!").substitute(a=string.capwords("a b")) == "A B!"

## collections
import collections

assert collections.Counter("banana").most_common(1) == [("a", 3)]
assert list(collections.deque([1, 2, 3], maxlen=2)) == [2, 3]
groups = collections.defaultdict(list)
groups["k"].append(collections.namedtuple("P", "x y")(1, 2))
assert repr(groups) == "defaultdict(<class 'list'>, {'k': [P(x=1, y=2)]})"
assert collections.OrderedDict(a=1, b=2).popitem(last=False) == ("a", 1)

## itertools
import itertools

assert list(itertools.accumulate([1, 2, 3])) == [1, 3, 6]
assert [k for k, _ in itertools.groupby("aab")] == ["a", "b"]
assert list(itertools.islice(itertools.permutations("abc", 2), 1)) == [("a", "b")]

## functools
import functools

fib = functools.lru_cache(None)(lambda n: n if n < 2 else fib(n - 1) + fib(n - 2))
assert fib(40) == 102334155 and functools.reduce(max, [1, 3, 2]) == functools.partial(abs, -3)()

## operator
import operator

assert sorted([(1, "b"), (2, "a")], key=operator.itemgetter(1)) == [(2, "a"), (1, "b")]

## heapq
import heapq

heap = [5, 1, 4]
heapq.heapify(heap)
assert heapq.heappushpop(heap, 2) == 1 and heapq.nlargest(2, heap) == [5, 4]

## bisect
import bisect

marks = [1, 3, 3]
bisect.insort(marks, 2)
assert marks == [1, 2, 3, 3] and bisect.bisect_left(marks, 3) == 2

## copy
import copy

rows = [[1], {2}]
twin = copy.deepcopy(rows)
twin[0].append(0)
assert rows == [[1], {2}] and type(twin[1]) is set and copy.copy(rows)[0] is rows[0]

## typing
import typing


class Pair(typing.NamedTuple):
    left: int
    right: typing.Optional[str] = None


assert Pair(1) == (1, None) and typing.get_type_hints(Pair)["left"] is int

## dataclasses
import dataclasses


@dataclasses.dataclass(frozen=True, order=True, slots=True)
class Point:
    x: int
    y: int = 0


assert repr(dataclasses.replace(Point(1), y=2)) == "Point(x=1, y=2)" and Point(1) < Point(2)

## enum
import enum

Colour = enum.Enum("Colour", "RED GREEN")
assert Colour(2).name == "GREEN" and repr(Colour.RED) == "<Colour.RED: 1>"

## abc
import abc


class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self): ...


assert Shape.__abstractmethods__ == {"area"}

## contextlib
import contextlib
import io

with contextlib.redirect_stdout(io.StringIO()) as caught, contextlib.suppress(KeyError):
    print("in")
    raise KeyError
assert caught.getvalue() == "in\n"

## fractions
import fractions

assert str(fractions.Fraction(1, 3) + fractions.Fraction("0.25")) == "7/12"

## decimal
import decimal

price = decimal.Decimal("2.675").quantize(decimal.Decimal("0.01"), decimal.ROUND_HALF_UP)
assert str(price) == "2.68"

## statistics
import statistics

assert (statistics.mean([1, 2, 6]), statistics.stdev([2, 4, 6])) == (3, 2.0)

## datetime
import datetime

day = datetime.datetime.strptime("2024-02-28 13:05", "%Y-%m-%d %H:%M") + datetime.timedelta(days=2)
assert day.strftime("%A %d %B %I:%M %p") == "Friday 01 March 01:05 PM"
assert repr(day.date()) == "datetime.date(2024, 3, 1)" and datetime.date.today().year >= 2026
assert datetime.datetime.fromtimestamp(0, datetime.UTC).isoformat() == "1970-01-01T00:00:00+00:00"

## calendar
import calendar

assert calendar.monthrange(2024, 2) == (3, 29) and "February 2024" in calendar.month(2024, 2)

## time
import time

start = time.perf_counter()
time.sleep(0.05)
assert 0.05 <= time.perf_counter() - start < 1
assert time.strftime("%c", time.gmtime(0)) == "Thu Jan  1 00:00:00 1970"
assert time.strptime("2020-03-01", "%Y-%m-%d").tm_yday == 61

## json
import json

assert json.loads(json.dumps({"é": [1, None, 2.5]}, indent=2)) == {"é": [1, None, 2.5]}

## csv
import csv

with open("marks.csv", "w", newline="") as file:
    csv.writer(file).writerows([["name", "mark"], ["Li, Wei", 7]])
with open("marks.csv", newline="") as file:
    assert list(csv.DictReader(file)) == [{"name": "Li, Wei", "mark": "7"}]

## io
import io

with open("data.bin", "w+b") as file:
    file.write(b"abcdef")
    file.seek(-2, io.SEEK_END)
    assert file.read() == b"ef" and isinstance(file, io.BufferedIOBase)
with open("data.bin", "a") as file:
    print("é", file=file)
with io.FileIO("data.bin") as file:
    assert file.read() == "abcdefé\n".encode()

## os.path
import os
import os.path
import shutil
import tempfile

os.makedirs("a/b")
open("a/b/c.txt", "w").close()
assert os.path.isfile("a/b/c.txt") and os.path.splitext("c.txt") == ("c", ".txt")
assert [files for _, _, files in os.walk("a")] == [[], ["c.txt"]]
with tempfile.TemporaryDirectory() as folder:
    assert os.path.getsize(shutil.copy("a/b/c.txt", folder)) == 0
shutil.rmtree("a")
assert not os.path.exists("a")

## pathlib
import pathlib

folder = pathlib.Path("notes")
folder.mkdir()
(folder / "a.txt").write_text("hello")
assert [path.read_text() for path in folder.glob("*.txt")] == ["hello"]
assert folder.resolve().parent == pathlib.Path.cwd()

## textwrap
import textwrap

assert textwrap.wrap("one two three", 7) == ["one two", "three"]

## pprint
import pprint

assert pprint.pformat({"b": {3, 1}, "a": [1, 2]}, width=14) == "{'a': [1, 2],\n 'b': {1, 3}}"

## hashlib
import hashlib

assert hashlib.md5(b"abc").hexdigest() == "900150983cd24fb0d6963f7d28e17f72"
assert hashlib.sha256(b"abc").hexdigest().startswith("ba7816bf8f01cfea")

## struct
import struct

assert struct.unpack("<hq", struct.pack("<hq", -2, 2**40)) == (-2, 2**40)

## array
import array

numbers = array.array("i", [1, 2])
numbers.append(3)
assert repr(numbers) == "array('i', [1, 2, 3])"

## queue
import queue

waiting = queue.PriorityQueue()
for item in (3, 1, 2):
    waiting.put(item)
assert [waiting.get(), waiting.get_nowait(), waiting.qsize()] == [1, 2, 1]

## logging
import io
import logging

stream = io.StringIO()
logging.basicConfig(stream=stream, format="%(asctime)s %(levelname)s %(funcName)s %(message)s")
logging.warning("low %s", "fuel")
assert stream.getvalue().endswith(" WARNING <module> low fuel\n")

## traceback
import traceback

try:
    open("missing.txt")
except OSError:
    text = traceback.format_exc()
assert text.count("File ") == 1 and 'open("missing.txt")' in text, text
assert text.endswith("FileNotFoundError: [Errno 2] No such file or directory: 'missing.txt'\n")

## unittest
import io
import unittest
from unittest import mock


class Case(unittest.TestCase):
    def test_input(self):
        with mock.patch("builtins.input", return_value="7"):
            self.assertEqual(input(), "7")

    def test_sets(self):
        self.assertEqual({1}, {2})


runner = unittest.TextTestRunner(stream=io.StringIO())
result = unittest.main(argv=["main"], testRunner=runner, exit=False).result
assert (result.testsRun, len(result.failures), result.errors) == (2, 1, [])

## doctest
import doctest


def double(n):
    """
    >>> double(2)
    4
    """
    return 2 * n


assert tuple(doctest.testmod()) == (0, 1)

## asyncio
import asyncio


async def later(value, seconds, done):
    await asyncio.sleep(seconds)
    await done.put(value)


async def main():
    done = asyncio.Queue()
    async with asyncio.TaskGroup() as group:
        group.create_task(later("slow", 0.2, done))
        group.create_task(later("quick", 0.1, done))
    return [await done.get(), await asyncio.wait_for(done.get(), 1)]


assert asyncio.run(main()) == ["quick", "slow"]
