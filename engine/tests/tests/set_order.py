# Prints the order of sets after seeded random operations.
# set_order.txt is its output in CPython 3.14.
import dataclasses
import enum
import fractions
import hashlib
import random


@dataclasses.dataclass(frozen=True)
class Point:
    x: int
    y: int


class Colliding:
    def __init__(self, x):
        self.x = x

    def __hash__(self):
        return self.x // 3

    def __eq__(self, other):
        return self.x == other.x

    def __repr__(self):
        return f"<{self.x}>"


Level = enum.IntEnum("Level", [f"L{n}" for n in range(40)])
dice = random.Random(5)
KINDS = {
    "small": lambda: dice.randrange(40),
    "wide": lambda: dice.randrange(-(10**12), 10**12),
    "floats": lambda: dice.randrange(400) / 8,
    "pairs": lambda: (dice.randrange(-3, 9), dice.randrange(9)),
    "mixed": lambda: dice.choice(
        [None, True, 2**70, (1, (2.5, -1)), frozenset([dice.randrange(9)])]
    ),
    "points": lambda: Point(dice.randrange(-3, 9), dice.randrange(9)),
    "colliding": lambda: Colliding(dice.randrange(90)),
    "nested": lambda: (Level(dice.randrange(1, 9)), Point(dice.randrange(4), 0)),
    "library": lambda: dice.choice(
        [Level(dice.randrange(1, 41)), fractions.Fraction(dice.randrange(30), 7)]
    ),
}
OPERATIONS = """
    s.add(x); s.discard(x); s and s.pop(); s.update(xs); s.update(t); s.update(dict.fromkeys(xs))
    s = s | t; s = s & t | {x}; s = s - t; s = s ^ t; s |= t; s -= t; s ^= t; s &= s | t
    s = s.copy(); s = set(s); s = set(xs); s = {y for y in s}; s = s.union(xs, t)
    s = s.difference(xs); s = s.intersection(list(s)[::2]); s = s.symmetric_difference(xs)
    s.difference_update(list(s)[::2]); s = set(frozenset(xs)); s = set(frozenset(xs) | t)
    s = set(list(frozenset(s) - t)); s = dict.fromkeys(xs).keys() - t
    s = dict.fromkeys(xs).keys() | t; s = dict.fromkeys(s).keys() & t
""".replace("\n", ";").split(";")
OPERATIONS = [operation.strip() for operation in OPERATIONS if operation.strip()]

for kind, draw in KINDS.items():
    seen = {operation: hashlib.md5() for operation in OPERATIONS}
    for _ in range(150):
        scope = {"s": set([draw() for _ in range(dice.randrange(30))])}
        for operation in dice.choices(OPERATIONS, k=4):
            xs = [draw() for _ in range(dice.randrange(12))]
            scope.update(x=draw(), xs=xs, t=set([draw() for _ in range(dice.randrange(25))]))
            if "{" in operation:
                s, t, x = scope["s"], scope["t"], scope["x"]
                scope["s"] = s & t | {x} if "&" in operation else {y for y in s}
            else:
                exec(operation, scope)
            seen[operation].update(repr(list(scope["s"])).encode())
    print(kind, *(digest.hexdigest()[:3] for digest in seen.values()))

print({3, 1, 2}, {8, 0}, {8, 16, 0}, {100, 200, 300, 400, 500, 600}, {-1, -2, 7 * 8, (1, 2)})
print([x for x in {50, 18, 34, 2, 66}], [*{40, 8, 72}], tuple({9, 1}), frozenset([17, 1, 9]))
print(hash((1, 2)), type({1}) is set, isinstance(eval("{1}"), set), list(eval("{9, 1, 5}")))
