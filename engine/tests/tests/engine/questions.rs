//! Running again to a step, to learn what the recording does not hold.

use blockwise_python::Tracing;
use blockwise_recording::Recording;
use blockwise_recording::question::{self, Question};
use blockwise_running::runner::Job;

use crate::support::*;

/// Asks about the given run, from 0, of a line.
fn ask(code: &str, (line, run): (u32, usize), question: impl Fn(&Recording, usize) -> Question) -> Recording {
    let recording = record(code);
    let mut steps = (0..recording.steps().len())
        .filter(|&step| recording.site_at(step).is_some() && recording.span(step).line == line);
    run_job(
        Job { question: Some(question(&recording, steps.nth(run).unwrap())), ..job(task(code, "")) },
        Tracing::On,
    )
}

fn parts(code: &str, at: (u32, usize)) -> Vec<String> {
    let answered = ask(code, at, |recording, step| Question::parts_at(recording, step).unwrap());
    let text = |part: question::Part| {
        format!(
            "{}: {}",
            &code[part.range.start as usize..part.range.end as usize],
            part.value.as_deref().unwrap_or("-")
        )
    };
    question::parts_in(&answered).into_iter().map(text).collect()
}

fn value(code: &str, at: (u32, usize), expression: &str) -> Result<String, String> {
    question::value_in(&ask(code, at, |recording, step| Question::value_at(recording, step, expression)))
}

#[test]
fn each_part_has_the_value_that_it_had_at_that_instant() {
    let code = "xs = [1, 0]\nwhile xs and (xs.pop() or len(xs) > 0):\n    pass";
    let first = [
        "xs: [1, 0]",
        "xs: [1, 0]",
        "xs.pop(): 0",
        "xs: [1]",
        "len(xs): 1",
        "len(xs) > 0: True",
        "xs.pop() or len(xs) > 0: True",
    ];
    assert_eq!(parts(code, (2, 0))[..7], first);
    assert_eq!(
        parts(code, (2, 1))[2..],
        [
            "xs.pop(): 1",
            "xs: -",
            "len(xs): -",
            "len(xs) > 0: -",
            "xs.pop() or len(xs) > 0: 1",
            "xs and (xs.pop() or len(xs) > 0): 1"
        ]
    );
}

#[test]
fn a_recursive_call_of_the_same_line_is_another_step() {
    let code = "def f(n):\n    return n * f(n - 1) if n else 1\nf(3)";
    assert_eq!(
        parts(code, (2, 1))[..6],
        ["n: 2", "n: 2", "n: 2", "n - 1: 1", "f(n - 1): 1", "n * f(n - 1): 2"]
    );
}

#[test]
fn comprehensions_sets_methods_and_errors_have_parts() {
    assert_eq!(
        parts("r = [n * n for n in range(9)]", (1, 0))[3],
        "n * n: 0, then 1, then 4, then 9, then 16, then 25, then ..."
    );
    assert_eq!(parts("a = 1\ns = {3, a}", (2, 0)), ["a: 1", "{3, a}: {1, 3}"]);
    assert_eq!(
        parts("class A:\n    def __init__(self):\n        super().__init__()\nA()", (3, 0))[1],
        "super().__init__(): None"
    );
    assert_eq!(parts("xs = []\nxs[0] + 1", (2, 0)), ["xs: []", "xs[0]: -", "xs[0] + 1: -"]);
}

#[test]
fn asking_tests_no_condition_a_second_time() {
    let code = "class Empty:\n    def __len__(self):\n        return 0\nfor n in range(3):\n    if Empty() and n:\n        pass\n    if n > 1 or Empty():\n        pass";
    assert_eq!(parts(code, (7, 2))[..2], ["n: 2", "n > 1: True"]);
    assert_eq!(parts(code, (5, 2))[..2], ["Empty(): Empty()", "n: -"]);
}

#[test]
fn an_expression_sees_its_frame_just_after_the_step() {
    let code = "K = 10\ndef twice(n):\n    return 2 * n\ndef f(n):\n    m = n + 1\n    g = lambda: m\n    r = twice(m)\n    return r\nf(1)\nf(5)";
    assert_eq!(value(code, (5, 1), "[twice(m) + K + i for i in range(2)]"), Ok("[22, 23]".into()));
    assert_eq!(value(code, (7, 0), " n "), Ok("1".into()));
    assert_eq!(value(code, (10, 0), "K"), Ok("10".into()));
    assert_eq!(value(code, (5, 0), "r"), Err("NameError: name 'r' is not defined".into()));
    assert_eq!(value("x = 1\nx / 0", (2, 0), "x"), Ok("1".into()));
}
