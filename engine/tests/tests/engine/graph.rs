//! Each graph is written a block to an entry: its lines, then its edges as kind and first line.

use blockwise_recording::program::{EdgeKind, Target};

use crate::support::record;

#[track_caller]
fn assert_graph(code: &str, scope: &str, expected: &[&str]) {
    let recording = record(code);
    let program = recording.program();
    let line = |site| program.site(site).span.line.to_string();
    let blocks = &program.scopes.iter().find(|found| found.name == scope).unwrap().blocks;
    let written = blocks.iter().map(|&block| {
        let block = program.block(block);
        let mut edges: Vec<String> = block
            .edges
            .iter()
            .map(|edge| {
                let kind = match edge.kind {
                    EdgeKind::Next => ">",
                    EdgeKind::True => "T",
                    EdgeKind::False => "F",
                    EdgeKind::Loop => "L",
                    EdgeKind::Resume => "R",
                    EdgeKind::Exception => "X",
                };
                match edge.to {
                    Target::Block(to) => format!("{kind}{}", line(program.block(to).sites[0])),
                    Target::Exit => format!("{kind}."),
                }
            })
            .collect();
        edges.sort();
        format!(
            "{}: {}",
            block.sites.iter().map(|&site| line(site)).collect::<Vec<_>>().join(","),
            edges.join(" ")
        )
    });
    assert_eq!(written.collect::<Vec<_>>(), expected);
}

#[test]
fn a_block_ends_at_each_condition() {
    let code = "
def f(x):
    y = 0
    if x < 0:
        y = 1
    elif x:
        return 2
    else:
        y = 3
    return y";
    assert_graph(code, "f", &["2,3: F5 T4", "4: >9", "5: F8 T6", "6: >.", "8: >9", "9: >."]);
}

#[test]
fn break_skips_else_and_continue_goes_to_the_header() {
    let code = "
def f(xs):
    t = 0
    for x in xs:
        if x: continue
        if t: break
        t = 1
    else:
        t = 2
    return t";
    assert_graph(
        code,
        "f",
        &["2: >3", "3: F8 T4", "4: F5 T4", "4: L3", "5: F6 T5", "5: >9", "6: L3", "8: >9", "9: >."],
    );
}

#[test]
fn an_endless_loop_has_no_false_edge() {
    assert_graph(
        "def f():\n\twhile True:\n\t\ta = 1; b = 2\n\treturn a",
        "f",
        &["2: T3", "3,3: L2", "4: >."],
    );
}

#[test]
fn handlers_are_tried_in_turn() {
    let code = "
def f():
    a = 1
    try:
        b = 2
        c = 3
    except KeyError:
        d = 4
    except ValueError:
        raise
    else:
        e = 5
    return 6";
    assert_graph(
        code,
        "f",
        &["2: >4", "4,5: >11 X6", "11: >12", "6: F8 T7", "7: >12", "8: F. T9", "9: X.", "12: >."],
    );
}

#[test]
fn finally_sends_on_every_jump_that_it_held_up() {
    let code = "
def f(xs):
    for x in xs:
        try:
            if x: break
            if xs: continue
            return 1
        finally:
            done = True
    return 2";
    assert_graph(
        code,
        "f",
        &[
            "2: F9 T4",
            "4: F5 T4 X8",
            "4: >8 X8",
            "5: F6 T5 X8",
            "5: >8 X8",
            "6: >8 X8",
            "8: >. >9 L2 X.",
            "9: >.",
        ],
    );
}

#[test]
fn a_context_manager_may_swallow_an_exception() {
    assert_graph("def f(m):\n  with m as x:\n    raise x\n  return 1", "f", &["2,3: X. X4", "4: >."]);
}

#[test]
fn a_wildcard_case_cannot_fail() {
    let code = "
def f(v):
    match v:
        case [x] if x:
            r = 1
        case _:
            r = 2
    return r";
    assert_graph(code, "f", &["2,3: F5 T4", "4: >7", "5: T6", "6: >7", "7: >."]);
}

#[test]
fn a_block_ends_where_the_frame_may_suspend() {
    assert_graph("def f():\n    a = 1\n    yield a\n    b = 2", "f", &["2,3: R4", "4: >."]);
    assert_graph(
        "async def f(g):\n    await g\n    async for x in g:\n        pass",
        "f",
        &["2: R3", "3: F. T4", "4: L3"],
    );
}

#[test]
fn modules_and_class_bodies_have_graphs() {
    let code = "'''Doc.'''\nclass A:\n    x = 1\n    if x:\n        def m(self): pass\nprint(A)";
    assert_graph(code, "main.py", &["2,6: >."]);
    assert_graph(code, "A", &["3,4: F. T5", "5: >."]);
    assert_graph(code, "A.m", &["5: >."]);
}
