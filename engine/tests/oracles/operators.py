"""Prints a checksum of what each everyday operation gives on pairs of awkward values.

Each has first run hot on other values, since the interpreter then swaps its instructions for
faster ones that suit what it has seen.
"""

from copy import deepcopy
from zlib import crc32


class Number(int):
    def __add__(self, other):
        return "added"

    def __lt__(self, other):
        return "compared"

    def __bool__(self):
        return False


class Items(list):
    def __getitem__(self, index):
        return "got"

    def __setitem__(self, index, value):
        self.append(value)

    def __iter__(self):
        return iter("ab")


class Text(str):
    def __eq__(self, other):
        return "equal"


EDGES = [0, 1, -1, 2, -3, 7, 257, 2**31 - 1, -(2**31), 2**32, 2**63 - 1, -(2**63), 2**63, -(2**70)]
OTHERS = [
    True,
    False,
    None,
    2.5,
    "",
    "abc",
    "aB1",
    "12",
    "é\U0001f600\uffff",
    "\uffff",
    "\U0001f600",
]
HOLDERS = [[], [4, 5, 6], (4, 5), (), {1, 2}, {2}, {1: 2}, Number(3), Items([1, 2]), Text("abc")]
VALUES = EDGES + OTHERS + HOLDERS
WARM_UPS = [(5, 2), (2.5, 1.5), ("ab", "c"), ([1, 2], 1), ((1, 2), 1), ("ab", 1), ({1: 2}, 1)]

ARITHMETIC = ["+", "-", "*", "//", "%", "&", "|", "^"]
BODIES = [
    *(f"return a {operator} b" for operator in [*ARITHMETIC, "and", "or"]),
    *(f"a {operator}= b; return a" for operator in ARITHMETIC),
    *(f"return a {operator} b" for operator in ["<", "<=", "==", "!=", ">", ">="]),
    *(f"return 1 if a {operator} b else 0" for operator in ["<", "=="]),
    *(
        f"return a {operator} 2, b {operator} 0"
        for operator in [*ARITHMETIC, "<", ">=", "==", "!="]
    ),
    "return a[b]",
    "return a[1]",
    "a[b] = 9",
    *(f"return {name}(a)" for name in ["len", "abs", "ord"]),
    *(f"return a.{name}()" for name in ["isalpha", "isdigit", "lower", "upper"]),
    "return {a: 1, 'abc': 2}.get(b, 3)",
    "return a.get(b, 3)",
    "return chr(b % 300)",
    "return min(a, b), max(a, b) is a",
    "x, y = a; return y, x",
    "return [item for item in a]",
    "return not a, b is None, 1 if b is not None else 0",
    "a, b = b, a; return 0 < a < b",
]


def outcome(function, a, b):
    a, b = deepcopy((a, b))
    try:
        result = function(a, b)
    except Exception as error:
        result = type(error).__name__
    return ascii((result, a))


def is_fair(body, a, b):
    """Not a sequence times a huge number, nor where CPython's error is an accident of its slots."""
    numbers = [value for value in (a, b) if type(value) is int]
    has_huge = len(numbers) == 1 and abs(numbers[0]) > 300
    if "*" in body:
        return not has_huge and not isinstance(a, Number)
    return not (body.startswith("a[b]") and type(a) not in (list, dict) and has_huge)


for body in BODIES:
    for warm_up in WARM_UPS:
        exec(f"def function(a, b):\n    {body}")
        for _ in range(20):
            outcome(globals()["function"], *warm_up)
        some = VALUES if warm_up is WARM_UPS[0] else VALUES[len(EDGES) - 9 :: 4]
        pairs = [(a, b) for a in some for b in some if is_fair(body, a, b)]
        outcomes = [outcome(globals()["function"], a, b) for a, b in pairs]
        print(body, warm_up, crc32(str(outcomes).encode()))
