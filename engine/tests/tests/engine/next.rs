use blockwise_repair::methods::{Method, Settings};
use blockwise_repair::model::Role;
use blockwise_repair::trace::InlineTrace;
use blockwise_repair::transcript::{Outcome, Stage};
use blockwise_running::runner::Entry;

use crate::scripted::*;
use crate::support::*;

fn inline(code: &str, tests: &str) -> String {
    let task = task(code, tests);
    let (suite, recording) = (report(&task).suite, trace(&task, Entry::Test(0)));
    InlineTrace::new(&recording, suite.tests.first(), 10_000).render(&task.project, &suite)
}

/// `annotated` is the expected trace, and without its comments the program.
#[track_caller]
fn assert_traces_as(annotated: &str) {
    let annotated = annotated.trim();
    let plain: Vec<&str> = annotated.lines().map(|line| line.split(" # (").next().unwrap()).collect();
    assert_eq!(inline(&(plain.join("\n") + "\n"), ""), annotated);
}

#[test]
fn states_are_numbered_and_a_busy_line_keeps_its_first_two_and_last() {
    assert_traces_as(
        "
def pos_sum(xs): # (0) xs=[2, -1, 2, 3];
    t = 0 # (1) t=0;
    for x in xs: # (2) x=2; (4) x=-1; ...; (7) x=3;
        if x > 0:
            t = x # (3) t=2; (6) NO_CHANGE; (8) t=3;
    return t # (9) __return__=3;

assert pos_sum([2, -1, 2, 3]) == 7 # (10) __exception__ = AssertionError()",
    );
}

#[test]
fn calls_share_one_counter() {
    assert_traces_as(
        "
def fact(n): # (0) n=3; (1) n=2; ...; (3) n=0;
    '''A docstring.'''
    if n == 0:
        return 1 # (4) __return__=1;
    return n * fact(n - 1) # (5) __return__=1; (6) __return__=2; (7) __return__=6;

assert fact(3) == 6",
    );
}

#[test]
fn changes_in_place_count_and_an_equal_copy_does_not() {
    assert_traces_as(
        "
calls = 0
def mix(xs, d): # (0) xs=[1, 1], d={};
    global calls
    calls += 1 # (1) calls=1;
    ys = xs # (2) ys=[1, 1];
    for x in xs: # (3) x=1; (5) x=1;
        d[x] = 'a' # (4) d={1: 'a'}; (6) NO_CHANGE;
    ys.append(
        2) # (7) xs=[1, 1, 2], ys=[1, 1, 2];
    ys = sorted(ys) # (8) NO_CHANGE;
    while ys.pop() > 1: # (9) ys=[1, 1]; (11) ys=[1];
        del x # (10) del x;
    if not xs: # (12) __return__=None;
        return 1

assert mix([1, 1], {}) is None",
    );
}

#[test]
fn an_exception_stands_on_the_line_that_raised_it() {
    assert_traces_as(
        "
def at(d, k): # (1) d={}, k='a'; (4) d=[], k=0;
    return d[k] # (2) __exception__ = KeyError('a'); (5) __exception__ = IndexError('list index out of range')
def first(xs): # (0) xs=[];
    try:
        return at({}, 'a')
    except KeyError:
        k = 0 # (3) k=0;
    return at(xs, k)

assert first([]) == 0",
    );
}

#[test]
fn a_script_and_a_generator_are_traced() {
    assert_traces_as(
        "
def twice(n): # (0) n=4;
    yield n # (1) __yield__=4;
    yield n # (2) __yield__=4;
pair = list(twice(4)) # (3) pair=[4, 4];
print(pair) # (4) NO_CHANGE;",
    );
}

#[test]
fn collections_are_whole_and_a_run_that_is_cut_short_says_so() {
    let trace = inline("def spin(xs):\n    while xs:\n        n = 1\n", "assert spin(list(range(99)))");
    assert!(trace.contains(&format!("xs={:?};", Vec::from_iter(0..99))), "{trace}");
    assert!(
        trace.contains("(1) n=1; (2) NO_CHANGE; ...; (4999") && trace.ends_with("A loop may never end."),
        "{trace}"
    );
}

#[test]
fn one_request_has_three_examples_and_a_trace_of_each_visible_test() {
    let tests = "assert total([]) == 0\nassert total([771]) == 771  # hidden\nassert total([2, 3]) == 5";
    let transcript = repair_with(
        by(Method::Next, 1),
        &task(TOTAL, tests),
        &[&format!("It overwrites.\n```python\n{FIXED}```")],
    );
    insta::assert_snapshot!(as_text(requests(&transcript)[0]));
    assert_eq!(transcript.rounds[0].exchanges[0].remark, "It overwrites.");
}

#[test]
fn the_worked_examples_are_right() {
    let transcript = repair_with(by(Method::Next, 1), &task(TOTAL, "assert total([2, 3]) == 5"), &[FIXED]);
    let code = |text: &str, fence: usize| blockwise_project::fences::find(text).remove(fence).code;
    let examples = requests(&transcript)[0][1..].chunks_exact(2);
    assert_eq!(examples.len(), 3);
    for pair in examples {
        let failures =
            |program: &str| report(&task(program, &code(&pair[0].content, 1))).visible_failures().len();
        assert_eq!((failures(&code(&pair[0].content, 0)), failures(&code(&pair[1].content, 0))), (1, 0));
    }
}

#[test]
fn samples_share_a_request_and_the_tests_filter_them() {
    let task = task(TOTAL, "assert total([]) == 0\nassert total([2, 3]) == 5\nassert total([1, 1]) == 2");
    let (worse, better) = (TOTAL.replace("t = 0", "t = 9"), TOTAL.replace("t = x", "t = 2"));
    let sampling = |rounds, samples| Settings { samples: Some(samples), ..by(Method::Next, rounds) };
    let passes = repair_with(sampling(1, 9), &task, &[&worse, &better, FIXED]);
    assert!(requests(&passes).windows(2).all(|pair| pair[0] == pair[1]));
    assert_eq!(
        (passes.rounds[2].stage, passes.outcome),
        (Stage::Sample { round: 1, number: 3 }, Some(Outcome::Repaired))
    );
    assert_eq!(repair_with(sampling(1, 1), &task, &[&worse]).program, None);
    let two_rounds = repair_with(sampling(2, 2), &task, &[&better, &worse, &worse, &worse]);
    assert_eq!((two_rounds.rounds[2].project.code(), program_of(&two_rounds)), (&*better, Some(&*better)));
}

#[test]
fn a_request_that_is_too_long_loses_its_examples_and_keeps_the_failing_trace() {
    let task = task(TOTAL, "assert total([]) == 0\nassert total([2, 3]) == 5");
    let transcript = repair_with(by(Method::Next, 1), &task, &[TOO_LONG, TOO_LONG, FIXED]);
    let last = requests(&transcript)[2];
    assert!(last.iter().all(|message| message.role != Role::Assistant));
    assert!(as_text(last).contains("(0) xs=[2, 3];") && as_text(last).contains(TOTAL));
}
