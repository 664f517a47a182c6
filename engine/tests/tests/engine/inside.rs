//! Comprehensions, generator expressions and lambdas, with steps of their own.

use blockwise_analysis::anchor::Anchor;
use blockwise_analysis::calls::CallTree;
use blockwise_analysis::notes::Note;
use blockwise_analysis::slice::{self, Slice};
use blockwise_analysis::steps;
use blockwise_analysis::table::{self, Table};
use blockwise_python::Tracing;
use blockwise_recording::Recording;
use blockwise_recording::question::{self, Question};
use blockwise_running::runner::Job;

use crate::properties::follows_the_graph;
use crate::support::*;

fn inside_job(code: &str) -> Job {
    Job { steps_inside: true, ..job(task(code, "")) }
}

fn inside(code: &str) -> Recording {
    run_job(inside_job(code), Tracing::On)
}

fn inner_steps(recording: &Recording) -> Vec<usize> {
    (0..recording.steps().len()).filter(|&step| recording.is_inner(step)).collect()
}

/// Each keeps its ordinary steps, with their values, and its anchors.
fn agrees(run: &dyn Fn(&Job, Tracing) -> Vec<u8>, code: &str) -> Recording {
    let [plain, deep] = [job(task(code, "")), inside_job(code)].map(|job| decode(&run(&job, Tracing::On)));
    assert_eq!((deep.stdout(), deep.ending()), (plain.stdout(), plain.ending()), "{code}");
    assert_eq!(deep.steps().len() - inner_steps(&deep).len(), plain.steps().len(), "{code}");
    assert_eq!(follows_the_graph(&deep), Ok(()), "{code}");
    for step in (0..plain.steps().len()).take(300) {
        let same = deep.step_numbered(step);
        assert_eq!((deep.span(same), deep.outcome(same)), (plain.span(step), plain.outcome(step)), "{code}");
        assert_eq!(steps::changes(&deep, same), steps::changes(&plain, step), "{code}");
        assert_eq!(Anchor::at(&deep, same), Anchor::at(&plain, step), "{code}");
    }
    for step in (0..deep.steps().len()).take(300) {
        let anchor = Anchor::at(&deep, step);
        assert_eq!(
            [&deep, &plain].map(|run| anchor.step_in(run)),
            [Some(step), Some(deep.ordinary_number(step))],
            "{code}"
        );
    }
    deep
}

#[test]
fn the_program_cannot_tell_and_its_other_steps_stay_put() {
    let programs = [
        "def f(n): return n + 1\nprint([f(x) for x in range(3) if f(x) % 2], {x % 2 for x in (3, 2, 1)}, {k: f(k) for k in (1, 2)})",
        "print([(x, y) for x in range(3) if x for y in range(x) if (y + 1) if x > y], [[c for c in w] for w in ('ab', '')])",
        "x = 9\ndef f():\n    x = 1\n    ys = [x for x in range(2)]\n    return x, ys, sorted(locals())\nprint(f(), [x for x in 'a'], x)",
        "class A:\n    n = 2\n    xs = [i for i in range(n)]\n    def f(self): return [self.n * __p for __p in self.xs]\nprint(A().f())",
        "g = (x * x for x in range(9) for _ in 'ab')\nprint(next(g))\nprint(any(x > 3 for x in g), next(g))\ndel g\nprint(sum(x for x in []))",
        "def f(xs):\n    try:\n        return [[1 / x for x in row] for row in xs]\n    except ZeroDivisionError:\n        return 0\nprint(f([[1], [0]]))\n[1 / x for x in (1, 0)]",
        "try:\n    sum(1 / x for x in (1, 0))\nexcept ZeroDivisionError:\n    print('caught')\n[x for x in 5]",
        "fs = [lambda y, k=k: k + y for k in range(2)]\nprint([f(1) for f in fs], sorted('ba', key=lambda c: c))\n(lambda: 1 / 0)()",
        "fact = lambda n: 1 if n < 2 else n * fact(n - 1)\nprint(fact(4), [y for x in (1, 2) if (y := x * 2) > 2], y)",
        "def g():\n    yield from (x for x in (1, 2))\n    yield [x for x in (3,)]\nprint(list(x for x in g()))",
        "def walk(n):\n    if n:\n        yield from walk(n - 1)\n        yield n\n        yield from [0]\nprint([a + b for a, b in zip(walk(3), walk(2))], sorted(walk(2), key=lambda v: v))",
        "import asyncio\nasync def one(n): return n\nasync def f(): return [await one(x) for x in [y for y in (1, 2)]]\nprint(asyncio.run(f()))",
        "import unittest\nunittest.TestCase().assertRaises(ValueError, lambda: int('x'))\nprint([x for x in {8, 1, 16}])",
        "class D:\n    def __del__(self): print('freed')\ndef f():\n    any(d for d in [D()])\n    print('after')\nf()",
        "import threading, time\ndef f(n): print([time.sleep(x) or x for x in (n, 1)])\nts = [threading.Thread(target=f, args=(n,)) for n in (2, 1)]\nfor t in ts: t.start()\nfor t in ts: t.join()",
        "import time\nt = time.perf_counter()\nsum(x for x in [y * 2 for y in map(lambda z: z, range(5))])\nprint(time.perf_counter() - t)",
        "s = [\n    (a + 1)  # why\n    for a, *b in [(1, 2)]\n    if (a or\n        b)\n]\nprint(s, f'{[c for c in s]}')",
    ];
    with_engine(|run| {
        for code in programs {
            assert!(!inner_steps(&agrees(run, code)).is_empty(), "{code}");
        }
    });
}

#[test]
#[ignore = "needs BLOCKWISE_CORPUS"]
fn so_it_is_with_other_peoples_programs() {
    let path = std::env::var("BLOCKWISE_CORPUS").unwrap() + "/humanevalfix.jsonl";
    let program = |line: &str| {
        let row: serde_json::Value = serde_json::from_str(line).unwrap();
        ["declaration", "canonical_solution", "example_test"]
            .map(|field| row[field].as_str().unwrap())
            .join("\n")
    };
    let programs = Vec::from_iter(std::fs::read_to_string(path).unwrap().lines().map(program));
    let has_inner =
        |code: &&String| code.contains("lambda") || code.lines().any(|line| line.trim().contains(" for "));
    let stepped = with_engine(|run| {
        programs.iter().filter(has_inner).filter(|code| !inner_steps(&agrees(run, code)).is_empty()).count()
    });
    assert!(stepped > 30, "{stepped}");
}

#[test]
fn a_comprehension_is_a_loop_with_its_own_variables() {
    let code = "n = 'outer'\nk = 10\nunused = 1\nxs = [1, 2, 3]\nprint([n * k for n in xs if n != 2])";
    let recording = inside(code);
    let inner = inner_steps(&recording);
    let told = Vec::from_iter(inner.iter().map(|&step| steps::narration(&recording, step)));
    assert_eq!(
        told[..6],
        [
            "Starts a list comprehension",
            "Line 5: for n in xs  (n: 1)",
            "Line 5: if n != 2  (True)",
            "Line 5: n * k  (so far: [] → [10])",
            "Line 5: for n in xs  (n: 1 → 2)",
            "Line 5: if n != 2  (False)"
        ]
    );
    assert!(told.last().unwrap().ends_with("(returns [10, 30])"), "{told:?}");

    let frame = recording.step(inner[0]).frame;
    let table = Table::new(&recording, frame, table::loops_of(&recording, frame).first().copied());
    let rows = Vec::from_iter((0..table.row_count()).map(|row| {
        Vec::from_iter(table.cells(&recording, row, 30).into_iter().map(|cell| cell.text)).join(" ")
    }));
    assert!(
        ["[10] 1", "[10] 2", "[10, 30] 3"].iter().all(|row| rows.contains(&(*row).to_owned())),
        "{rows:?}"
    );

    let why = Vec::from_iter(
        Slice::from_step(&recording, slice::result_step(&recording).unwrap())
            .map(|link| steps::code(&recording, link.step)),
    );
    assert_eq!(why.iter().filter(|code| *code == "n * k").count(), 2, "{why:?}");
    assert!(
        why.contains(&"if n != 2".to_owned())
            && why.contains(&"k = 10".to_owned())
            && !why.contains(&"unused = 1".to_owned()),
        "{why:?}"
    );

    let asked = inside_job(code).asking(Question::value_at(&recording, inner[2], "n + k"), &recording);
    assert_eq!(question::value_in(&run_job(asked, Tracing::On)), Ok("11".into()));
    let note = Note::at(&recording, "", inner[2], "here");
    assert_eq!([&recording, &record(code)].map(|run| note.step_in(run, "")), [Some(inner[2]), None]);
}

#[test]
fn each_is_a_call_and_only_a_lambda_repeats() {
    let recording = inside(
        "import unittest\nfor n in (1, 2):\n    {k: n for k in 'a'}\n    (lambda v: v + 1)(5)\nnext(c for c in 'ab')\nunittest.TestCase().assertRaises(Exception, lambda: 1 / 0)",
    );
    let tree = CallTree::of(&recording);
    let call = |step: u32| {
        let last = recording.activation(step as usize).last.unwrap() as usize;
        format!("{} {}", steps::call(&recording, step as usize), steps::exit(&recording, last).unwrap())
    };
    assert_eq!(
        Vec::from_iter(tree.calls.iter().map(|node| call(node.step))),
        [
            "dict comprehension returns {'a': 1}",
            "lambda(v=5) returns 6",
            "dict comprehension returns {'a': 2}",
            "lambda(v=5) returns 6",
            "generator expression yields 'a'",
            "lambda() raises an exception, which a library caught"
        ]
    );
    assert_eq!(tree.repeats(), 1);
}

fn so_far_at_each_end(recording: &Recording) -> Vec<String> {
    let so_far = |step: usize| {
        let frame = recording.step(step).frame;
        let (_, items) = recording.variables(frame, step).find(|(name, _)| *name == "so far")?;
        recording.step(step).kind.leaves().then(|| recording.repr(items, step, 99))
    };
    inner_steps(recording).into_iter().filter_map(so_far).collect()
}

#[test]
fn a_set_or_a_dict_so_far_has_each_key_once() {
    let recording = inside(
        "class P: pass\np = P()\n{k % 2 for k in (1, 2, 3)}\n{k % 2: k for k in (1, 2, 3)}\n{k: 0 for k in (1, 1.0)}\n\
         {((0, 1), frozenset([2])) for k in 'ab'}\n{p: k for k in 'ab'}",
    );
    assert_eq!(
        so_far_at_each_end(&recording),
        ["{1, 0}", "{1: 3, 0: 2}", "{1: 0}", "{((0, 1), frozenset({2}))}", "{P(): 'b'}"]
    );
}

const PARITY: &str = "class P:\n    def __init__(self, n):\n        self.n = n\n    def __hash__(self):\n        \
    print('hash', self.n)\n        return self.n % 2\n    def __eq__(self, other):\n        print('eq')\n        \
    return self.n % 2 == other.n % 2\n";

#[test]
fn keys_that_the_program_calls_equal_are_there_once_so_far() {
    let recording = inside(&format!(
        "{PARITY}{{P(k) for k in (1, 2, 3)}}\n{{P(k): k for k in (1, 2, 3)}}\n\
         def f():\n    return [0, {{P(j): k for k in range(50) for j in range(2)}}]\nf()\nclass C:\n    s = {{P(k) for k in (0, 2)}}"
    ));
    assert_eq!(
        so_far_at_each_end(&recording),
        ["{P(n=1), P(n=2)}", "{P(n=1): 3, P(n=2): 2}", "{P(n=0): 49, P(n=1): 49}", "{P(n=0)}"]
    );
}

#[test]
fn a_set_comprehension_hashes_each_item_once_and_before_it_makes_the_next() {
    let recording = inside(&format!(
        "{PARITY}s = {{print('make', k) or P(k) for k in (1, 3)}}\nprint(len(s), type(s) is set)"
    ));
    assert_eq!(recording.stdout(), "make 1\nhash 1\nmake 3\nhash 3\neq\n1 True\n");
}
