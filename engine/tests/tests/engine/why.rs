//! Why names every line that decided a value, or says what it could not follow.

use std::collections::BTreeSet;

use blockwise_analysis::slice::{self, Link, Slice};
use blockwise_analysis::steps;
use blockwise_python::Tracing;
use blockwise_recording::Recording;
use proptest::prelude::*;
use proptest::sample::select;

use crate::properties::check;
use crate::support::*;

fn links(recording: &Recording) -> Vec<Link> {
    Slice::from_step(recording, slice::result_step(recording).unwrap()).collect()
}

fn lines(recording: &Recording) -> BTreeSet<u32> {
    links(recording).iter().map(|link| recording.span(link.step).line).collect()
}

#[test]
fn each_case_names_its_deciding_line() {
    let all = cases(include_str!("../../../../e2e/fixtures/why.jsonl"));
    assert_eq!(all.len(), 11);
    with_engine(|run| {
        for (case, task) in all {
            let named = lines(&finished(decode(&run(&job(task), Tracing::On))));
            assert!(named.contains(&(case["must_name_line"].as_u64().unwrap() as u32)), "{case}: {named:?}");
        }
    });
}

#[test]
fn it_leaves_out_what_played_no_part() {
    let programs = [
        ("a = [1, 2, 3]\nb = [4]\na.append(5)\na[1] = 6\nprint(a[0])", vec![1, 5]),
        ("xs = [0, 0]\nys = xs\nb = 6\nys[0] = 5\nys[1] = b\nprint(xs[0])", vec![1, 2, 4, 6]),
        ("m, n = iter([1]), 0\nother = iter([2])\nnext(other)\nprint(next(m))", vec![1, 4]),
        ("r = 2\ndef f(x, k=r):\n    return x * k\nprint(f(2, 3))", vec![2, 3, 4]),
        ("rate = 3\nf = lambda x: x * rate\nother = 1\nrate = 4\nprint(f(1))", vec![1, 2, 4, 5]),
        (
            "def f(xs):\n    if len(xs) < 2:\n        xs.append(0)\na, b = [1, 2], [3, 4]\nf(a)\nf(b)\nprint(a)",
            vec![1, 2, 4, 5, 7],
        ),
        (
            "class A:\n    def take(s, n):\n        if n > s.left: return\n        s.left -= n\na, b = A(), A()\na.left = b.left = 9\na.take(50)\nb.take(50)\nprint(a.left)",
            vec![2, 3, 5, 6, 7, 9],
        ),
        ("g = 1\ndef f(c):\n    global g\n    if c: g = 2\nf(0)\nprint(g)", vec![1, 2, 4, 5, 6]),
        ("class P: x = 1\np, q = P(), P()\np.x = q.x = 2\ndel p.x\ndel q.x\nprint(p.x)", vec![1, 2, 4, 6]),
        ("from decimal import *\ngetcontext().prec = 3\nx = 1\nprint(Decimal(1) / 3)", vec![2, 4]),
        ("import random\nrandom.seed(1)\nx = 1\nprint(random.random())", vec![2, 4]),
        ("x, c = 1, 0\nd = 0\nif c:\n    x = 2\nif d:\n    c = 2\nprint(x)", vec![1, 3, 7]),
    ];
    with_engine(|run| {
        for (code, expected) in programs {
            assert_eq!(
                Vec::from_iter(lines(&decode(&run(&job(task(code, "")), Tracing::On)))),
                expected,
                "{code}"
            );
        }
    });
}

#[test]
fn it_says_what_it_cannot_follow() {
    let code = "import functools, random\n@functools.lru_cache()\ndef f(n): return n\nf(1)\nprint(f(abs(-1)), random.random(), eval('1'))";
    let gaps = [
        "the names that it looks up as it runs",
        "the random numbers that were drawn before",
        "what f took from its cache",
    ];
    assert_eq!(links(&finished(record(code)))[0].gaps, gaps);
    let often = "def f(xs, n):\n    if n < 0: xs.append(n)\na = []\nfor n in range(99): f(a, n)\nprint(a)";
    assert_eq!(links(&finished(record(often)))[0].gaps, ["the earlier runs of line 2"]);
}

#[test]
fn an_update_that_was_skipped_long_ago_is_found_or_named_as_not_followed() {
    let code = |calls: usize| {
        format!(
            "def f(xs, n):\n    if n < 0: xs.append(n)\na = []\nb = []\nf(a, 1)\nfor n in range({calls}): f(b, n)\nprint(a)"
        )
    };
    assert!(lines(&finished(record(&code(500)))).contains(&2));
    let gaps = ["the earlier runs of line 2", "the earlier runs of line 6"];
    assert_eq!(links(&finished(record(&code(21_000))))[0].gaps, gaps);
}

#[test]
fn a_block_starts_with_the_functions_in_its_variables_and_the_globals_that_it_reads() {
    let recording = finished(record(
        "RATE, OTHER = 2, 3\ndef twice(n): return n\ndef apply(how):\n    return twice(how(RATE))\napply(abs)",
    ));
    let (step, _) = recording.statements().find(|&(_, line)| line == 4).unwrap();
    let shown = steps::variables_before(&recording, step).into_iter();
    let shown = shown.map(|(name, value)| format!("{name}={}", recording.repr(value, step, 40)));
    assert_eq!(Vec::from_iter(shown), ["how=<built-in function abs>", "RATE=2"]);
}

const START: &str = "from functools import cache
a = 1
b = 2
g = 3
xs = [1, 2, 3, 4, 5, 6, 7, 8]
ys = [9, 8, 7, 6, 5, 4, 3, 2]
grid = [xs, ys]
d = {'k': 1}
it = iter(range(99))
f = lambda v: v
class Box:
    shared = [0]
    n = 0
    def set(self, v):
        if v > 0: self.n = v
def grow(items, by):
    if by > 0: items.append(by)
p, q = Box(), Box()
def bump():
    global g
    g += 1
    return 0
@cache
def slow(v): return v + g
def scaled(v, by=1): return v * by
";

/// Each `#` is a number.
const LINES: [&str; 38] = [
    "ys[:#] = []",
    "grow(xs, b - #)",
    "p.set(a - #)",
    "del q.n",
    "a = #",
    "b = a + #",
    "g = #",
    "a = xs[#]",
    "b = xs[-1 - #]",
    "xs.append(#)",
    "xs.pop(#)",
    "xs.insert(#, a)",
    "del ys[#]",
    "xs[#] = b",
    "ys = [xs, ys, ys][#]",
    "ys[#] += 10",
    "grid[# % 2][0] = a",
    "a = grid[# % 2][1]",
    "grid[# % 2] = xs",
    "d['k'] = a + #",
    "b = d['k'] + #",
    "a = next(it) + #",
    "[next(it) for _ in range(#)]",
    "f = lambda v: v + b + #",
    "a = f(#)",
    "p.shared.append(#)",
    "b = q.shared[-1] + #",
    "Box.n = #",
    "a = p.n + #",
    "q = [p, q, p][#]",
    "q.n = # + 20",
    "a = bump() + g + #",
    "b = slow(#)",
    "def scaled(v, by=a + #): return v * by",
    "b = scaled(# + 1)",
    "if b > #: a = 50",
    "if a < #: xs.append(60)",
    "for _ in range(#): b += 1",
];

#[test]
fn changing_a_line_that_it_leaves_out_does_not_change_the_value() {
    let body = prop::collection::vec((select(LINES.to_vec()), 0..3u32), 2..9);
    let asked = select(vec!["a", "b", "a + b", "xs[0]", "ys[-1]", "sum(xs)", "grid[1][0]"]);
    with_engine(|run| {
        let left_out = std::cell::Cell::new(0);
        check(300, (body, asked), |(body, asked)| {
            let record = |body: &[(&str, u32)], tracing| {
                let lines =
                    String::from_iter(body.iter().map(|(line, n)| line.replace('#', &n.to_string()) + "\n"));
                decode(&run(&job(task(&format!("{START}{lines}print({asked})"), "")), tracing))
            };
            let recording = record(&body, Tracing::On);
            if recording.stdout().is_empty() {
                return Ok(());
            }
            let (named, first) = (lines(&recording), START.lines().count() as u32 + 1);
            for at in (0..body.len()).filter(|&at| !named.contains(&(first + at as u32))) {
                let mut without = body.clone();
                without[at].0 = "pass";
                let printed = record(&without, Tracing::Off).stdout();
                prop_assert!(
                    printed.is_empty() || printed == recording.stdout(),
                    "{:?} is not named",
                    body[at]
                );
                left_out.set(left_out.get() + 1);
            }
            Ok(())
        });
        assert!(left_out.get() > 500, "only {left_out:?} lines were left out");
    });
}
