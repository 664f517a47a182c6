//! A change shows on the step that made it, by whatever route it is made.

use blockwise_python::Tracing;
use blockwise_recording::Recording;

use crate::support::*;

/// The entry point's variables when a line of it first starts.
fn at_line(recording: &Recording, line: u32) -> String {
    let is_it = |&(step, own): &(usize, u32)| own == line && recording.step(step).frame == 0;
    let (step, _) = recording.statements().find(is_it).unwrap();
    let shown = |(name, value)| format!("{name}={}", recording.repr(value, step, 200));
    Vec::from_iter(recording.variables(0, step).map(shown)).join(" ")
}

#[test]
fn no_case_shows_its_change_late() {
    let expected: [(&str, &[(u32, &str)]); 12] = [
        ("stale-dict-update", &[(5, "c=C(a=1)")]),
        ("stale-cached-property", &[(7, "c=C()"), (8, "c=C(a=6)")]),
        ("stale-super-init-big-heap", &[(6, "s=S([1, 2])")]),
        ("stale-eval-big-heap", &[(4, "xs=[1, 5]")]),
        ("stale-imported-ctor", &[(4, "xs=[1]")]),
        ("stale-imported-global", &[(4, "items=[1]")]),
        ("stale-imported-setitem", &[(4, "b=Bag(d={'a': 1})")]),
        ("stale-imported-node", &[(4, "root=Node(kids=[Node(kids=[])])")]),
        ("stale-imported-method-count", &[(4, "t=T(n=1)")]),
        ("stale-imported-generator", &[(4, "xs=[1] v=2")]),
        (
            "bytearray",
            &[(3, "[65, 98, 99]"), (4, "99, 66]"), (5, "66, 120]"), (6, "[65, 122, 122, 99"), (8, "[70, ")],
        ),
        ("setattr", &[(4, "O(a=1)"), (5, "b=2)"), (6, "c=3)"), (7, "d=4)"), (8, "O(b=2"), (9, "e=5)")]),
    ];
    let all = cases(include_str!("../../../../e2e/fixtures/stale.jsonl"));
    assert_eq!(all.len(), expected.len());
    with_engine(|run| {
        for ((case, task), (id, states)) in all.into_iter().zip(expected) {
            assert_eq!(case["id"], id);
            let recording = finished(decode(&run(&job(task), Tracing::On)));
            for &(line, state) in states {
                assert!(
                    at_line(&recording, line).contains(state),
                    "{id}, line {line}: {}",
                    at_line(&recording, line)
                );
            }
        }
    });
}

#[test]
fn shared_fields_views_and_namespaces_change_beside_a_large_heap() {
    let routes = [
        (
            "a, b = C(), C(); a.__dict__ = b.__dict__ = shared = {}",
            "a.x = 1",
            "a=C(x=1) b=C(x=1) shared={'x': 1}",
        ),
        (
            "d = {1: 2}; k, v, i = d.keys(), d.values(), d.items()",
            "d[3] = 4",
            "k=dict_keys([1, 3]) v=dict_values([2, 4]) i=dict_items([(1, 2), (3, 4)])",
        ),
        ("space = {'n': 1, '__builtins__': None}", "exec('n = 2', space)", "space={'n': 2,"),
        ("pass", "exec('fresh = [1]')", "fresh=[1]"),
        ("pass", "globals().update(fresh=1); globals()['other'] = 2", "other=2"),
        (
            "import argparse; p = argparse.ArgumentParser(); p.add_argument('-n'); o = C()",
            "p.parse_args(['-n', '1'], o)",
            "o=C(n='1')",
        ),
        (
            "import collections; d = {1: 2}; chain = collections.ChainMap(d)",
            "chain.pop(1); d[2] = 3; del chain[2]",
            "d={}",
        ),
        (
            "import contextlib; xs = []",
            "with contextlib.ExitStack() as s: s.callback(xs.append, 1)",
            "xs=[1]",
        ),
        (
            "import operator; d = {1: 2, 3: 4}",
            "operator.delitem(d, 1); operator.setitem(d, 3, 5)",
            "d={3: 5}",
        ),
        ("import collections; d = {1: 2}; u = collections.UserDict(); u.data = d", "del u[1]", "d={}"),
        ("import shelve; d = {b'a': b''}; s = shelve.Shelf(d)", "del s['a']", "d={}"),
        (
            "import linecache; d = linecache.cache; d['gone'] = (1, 2, [], 'gone')",
            "linecache.checkcache('gone')",
            "d={}",
        ),
        ("import struct; b = bytearray(1)", "struct.pack_into('B', b, 0, 7)", "b=bytearray([7])"),
        (
            "import unittest.mock; d = {1: 2}; p = unittest.mock.patch.dict(d, {1: 3})",
            "p.start()",
            "d={1: 3}",
        ),
    ];
    with_engine(|run| {
        for (set_up, change, state) in routes {
            let code = format!("ballast = list(range(9000))\nclass C: pass\n{set_up}\n{change}\npass\npass");
            let shown = at_line(&finished(decode(&run(&job(task(&code, "")), Tracing::On))), 5);
            assert!(shown.contains(state), "{change}: {shown}");
        }
    });
}

#[test]
fn watching_leaves_the_classes_as_they_were() {
    let code = "
import abc, enum
class Meta(type):
    def __setattr__(cls, name, value): super().__setattr__(name, value + 1)
class A(metaclass=Meta): n = 0
class B(abc.ABC): n = 0
class Colour(enum.Enum): RED = 1
A.n = B.n = 1
type.__setattr__(B, 'm', 3)
print(A.n, B.n, B.m, Colour(1), list.append, [].append.__name__, type(dict.pop), eval('[{3, 1, 2}]'))
for fault in ['[][0] = 1', '()[0] = 1', 'del {}[1]', 'del ()[0]', 'slice(1).a = 1', 'del slice(1).a', '[].append()', '{}[[]] = 1']:
    try: exec(fault)
    except Exception as error: print(repr(error))";
    let untraced = finished(run_job(job(task(code, "")), Tracing::Off)).stdout();
    assert_eq!(stdout(code), untraced);
    assert!(untraced.starts_with("2 1 3 Colour.RED <method 'append' of 'list' objects> append <class 'method_descriptor'> [{1, 2, 3}]"), "{untraced}");
}

#[test]
fn making_room_for_a_deletion_keeps_every_jump_handler_and_line() {
    let function = |length: usize| {
        let (before, after) = ("        n += 1\n".repeat(length / 3), "        n = -n\n".repeat(length % 3));
        format!(
            "def f(d, n=0):\n    for key in 'abc':\n{before}{after}        try:\n            del d[key if n else 0], d[key * 2]\n        except KeyError as error:\n            n += error.__traceback__.tb_lineno\n    return n, d, [line for _, _, line in f.__code__.co_lines()][-1]\nprint(f(dict(a=1, aa=2, b=3, z=4)))\n"
        )
    };
    // In some of these, a jump comes to need another byte.
    let code = String::from_iter((0..100).map(function));
    let wrapped = format!("exec({code:?})");
    assert_eq!(stdout(&wrapped), finished(run_job(job(task(&wrapped, "")), Tracing::Off)).stdout());
}

#[test]
fn a_store_finds_its_own_entry_among_keys_that_look_alike() {
    let recording = record(
        "a, b = float('nan'), float('nan')\nd = {a: 1, b: 2, 1: 3}\nd[b] = 5\nd[True] = 6\nd[1] = 7\npass",
    );
    let values = ["{nan: 1, nan: 5, 1: 3}", "{nan: 1, nan: 5, 1: 6}", "{nan: 1, nan: 5, 1: 7}"];
    for (line, value) in (4..).zip(values) {
        let shown = at_line(&recording, line);
        assert!(shown.contains(value), "{shown}");
    }
}
