use blockwise_project::task::{Task, TaskKind};
use blockwise_repair::methods::Method;
use blockwise_repair::transcript::{Evidence, Outcome};

use crate::scripted::*;
use crate::support::*;

fn reply(requirements: &str, code: &str) -> String {
    format!(
        "### Reasoning\nI thought hard.\n\n### Requirements\n{requirements}\n\n### Code\n```python\n{code}```"
    )
}

fn to_write() -> Task {
    Task { kind: TaskKind::Write, description: "Sum a list.".into(), ..task("", "assert total([2, 3]) == 5") }
}

fn feedback_on(code: &str, tests: &str) -> String {
    let transcript = repair_with(by(Method::PyCapsule, 1), &task(code, tests), &[FIXED]);
    let Some(Evidence::Feedback(feedback)) = &transcript.rounds[0].evidence else { panic!("{transcript:?}") };
    assert!(as_text(requests(&transcript)[0]).contains(feedback));
    feedback.clone()
}

#[test]
fn generation_describes_the_call_and_a_fix_remembers_one_exchange() {
    let attempts = ["return nothing", "return 1 / 0", "return 7"]
        .map(|body| reply("None", &format!("def total(xs):\n    {body}\n")));
    let fixed = reply("None", &format!("{FIXED}\nprint(total([1]))\n"));
    let transcript = repair_with(
        by(Method::PyCapsule, 5),
        &to_write(),
        &[&attempts[0], &attempts[1], &attempts[2], &fixed],
    );
    let requests = requests(&transcript);
    insta::assert_snapshot!("generation", as_text(requests[0]));
    insta::assert_snapshot!("third_fix", as_text(requests[3]));
    assert!(requests.iter().all(|request| request.len() == 2 && !as_text(request).contains("thought hard")));
    assert!(as_text(requests[2]).contains("NameError") && !as_text(requests[3]).contains("NameError"));
    assert_eq!(
        (transcript.rounds[3].exchanges[0].remark.as_str(), program_of(&transcript)),
        ("I thought hard.", Some(FIXED))
    );
}

#[test]
fn the_paper_makes_six_calls_at_most() {
    let settings = blockwise_repair::methods::Settings { rounds: None, ..by(Method::PyCapsule, 0) };
    assert_eq!(repair_with(settings, &to_write(), &[TOTAL; 6]).outcome, Some(Outcome::OutOfRounds));
}

#[test]
fn each_kind_of_failure_has_its_own_feedback() {
    let check = "def check(candidate):\n    assert candidate([]) == 0\n    assert candidate([2, 3]) == 5\n    assert candidate([1, 1]) == 2\ncheck(total)";
    let unit = "import unittest\nclass T(unittest.TestCase):\n    def test_sum(self):\n        self.assertEqual(total([2, 3]), 5)";
    let cases = [
        (TOTAL, check),
        (TOTAL, unit),
        ("def total(xs):\n    return summ(xs)\n", check),
        ("def total(xs):\n    return total(xs)\n", unit),
        ("def total(xs):\n    while True:\n        pass\n", unit),
        ("def last(xs):\n    return xs[len(xs)]\ndef total(xs):\n    return last(xs)\n", check),
        ("def total(xs)\n    return 0\n", check),
    ];
    insta::assert_snapshot!(cases.map(|(code, tests)| feedback_on(code, tests)).join("\n\n==========\n\n"));
}

#[test]
fn modules_that_we_lack_go_back_to_the_model() {
    let needy = reply(
        "math, numpy, `pandas` (for tables)",
        "import numpy\ndef total(xs):\n    return numpy.sum(xs)\n",
    );
    let transcript = repair_with(by(Method::PyCapsule, 1), &to_write(), &[&needy, &reply("None", FIXED)]);
    assert!(
        as_text(requests(&transcript)[1]).contains("not installed, and cannot be: numpy, pandas. Do without")
    );
    assert_eq!((program_of(&transcript), transcript.outcome.clone()), (Some(FIXED), Some(Outcome::Repaired)));
}
