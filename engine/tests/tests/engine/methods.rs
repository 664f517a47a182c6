//! What holds for every method, and the plain one.

use blockwise_project::limits::Limits;
use blockwise_project::task::{OutputCase, Task, TaskKind};
use blockwise_repair::methods::{Method, Settings};
use blockwise_repair::transcript::{Outcome, Stage};
use blockwise_running::runner::Report;

use crate::scripted::*;
use crate::support::*;

const METHODS: [Method; 4] = [Method::Plain, Method::Ldb, Method::PyCapsule, Method::Next];
const TESTS: &str =
    "assert total([771, 1]) == 772  # hidden\nassert total([2, 3]) == 5\nassert total([]) == 0";
const CPP: &str = "int total(vector<int> xs) {\n    return accumulate(xs.begin(), xs.end(), 0);\n}";

fn to_write() -> Task {
    Task { kind: TaskKind::Write, description: "Sum a list.".into(), ..task("", TESTS) }
}

fn to_translate() -> Task {
    Task { kind: TaskKind::Translate, cpp: CPP.into(), ..task("", TESTS) }
}

#[test]
fn plain_shows_the_failure_and_no_trace() {
    let wrong = TOTAL.replace("t = x", "t -= x");
    let transcript = repair_with(by(Method::Plain, 2), &task(TOTAL, TESTS), &[&wrong, FIXED]);
    insta::assert_snapshot!(as_text(requests(&transcript)[1]));
    assert_eq!((transcript.calls(), program_of(&transcript)), (2, Some(FIXED)));
}

#[test]
fn every_method_drafts_and_then_repairs_with_no_hidden_test_in_sight() {
    for (method, task) in
        METHODS.into_iter().flat_map(|method| [(method, to_write()), (method, to_translate())])
    {
        let replies: &[&str] = if method == Method::Ldb { &[TOTAL, VERDICT, FIXED] } else { &[TOTAL, FIXED] };
        let transcript = repair_with(by(method, 1), &task, replies);
        assert_eq!(transcript.rounds[0].stage, Stage::Draft(task.kind));
        for request in requests(&transcript).into_iter().map(as_text) {
            assert!(
                !request.contains("771")
                    && request.contains(&task.description)
                    && request.contains(&task.cpp),
                "{request}"
            );
        }
        assert_eq!(
            (program_of(&transcript), transcript.outcome.clone()),
            (Some(FIXED), Some(Outcome::Repaired))
        );
    }
}

#[test]
fn a_draft_is_asked_for_with_its_first_test_and_a_translation_with_all() {
    let first_request = |task: &Task| as_text(requests(&repair_with(by(Method::Ldb, 1), task, &[FIXED]))[0]);
    insta::assert_snapshot!(
        "write",
        first_request(&to_write().with_code("def total(xs):\n    \"\"\"Sum.\"\"\"\n"))
    );
    insta::assert_snapshot!("translate", first_request(&to_translate()));
    let many: String = (0..8).map(|n| format!("assert total([{n}] + {:?}) == {n}\n", [0; 150])).collect();
    assert_eq!(first_request(&to_translate().with_tests(many)).matches("assert total").count(), 5);
}

#[test]
fn a_task_with_no_code_is_written_whatever_its_kind() {
    let transcript =
        repair_with(by(Method::Plain, 0), &Task { kind: TaskKind::Repair, ..to_write() }, &[TOTAL]);
    assert_eq!(
        (program_of(&transcript), transcript.outcome.clone()),
        (Some(TOTAL), Some(Outcome::OutOfRounds))
    );
    for empty in [Task::default(), Task { cpp: String::new(), ..to_translate() }] {
        assert!(matches!(
            repair_with(by(Method::Plain, 1), &empty, &[]).outcome,
            Some(Outcome::NothingToRepair(_))
        ));
    }
    let refused = repair_with(by(Method::Ldb, 1), &to_write(), &["No.", "Still no."]);
    assert_eq!((refused.program, refused.outcome), (None, Some(Outcome::NoDraft)));
}

#[test]
fn a_script_is_written_whole() {
    let script = "def double(n):\n    return 2 * n\n\nprint(double(int(input())))\n";
    let cases = vec![OutputCase { stdin: "4".into(), expected: "8".into(), ..OutputCase::default() }];
    let transcript =
        repair_with(by(Method::PyCapsule, 1), &Task { cases, ..to_write().with_tests("") }, &[script]);
    assert_eq!(
        (program_of(&transcript), transcript.outcome.clone()),
        (Some(script), Some(Outcome::Repaired))
    );
}

#[test]
fn a_draft_is_tested_by_a_check_function_and_not_by_examples_of_its_own() {
    let tests = "def check(candidate):\n    assert candidate([2, 3]) == 5\n";
    let reply = FIXED.replace("(xs):\n", "(xs):\n    '''Sum.\n\n    >>> total([1])\n    99\n    '''\n");
    let transcript = repair_with(by(Method::Plain, 1), &to_write().with_tests(tests), &[&reply]);
    assert_eq!(transcript.outcome, Some(Outcome::Repaired));
}

#[test]
fn no_call_is_made_that_would_pass_the_token_budget() {
    let settings = Settings { token_budget: Some(500), ..by(Method::Plain, 10) };
    let transcript = repair_with(settings, &task(TOTAL, TESTS), &[TOTAL]);
    assert!((200..=500).contains(&transcript.tokens().count));
    assert_eq!(transcript.outcome, Some(Outcome::OutOfTokens(500)));
}

#[test]
fn a_grade_does_not_depend_on_the_step_limit() {
    let laps = Limits::default().steps / 2 + 1;
    let slow = task(FIXED, &format!("assert total([1] * {laps}) == {laps}"));
    assert_eq!(futures::executor::block_on(Report::verdict(&Native, &slow, true)).unwrap().failure(), None);
}
