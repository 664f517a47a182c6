//! LDB's loop, on the real engine, with a scripted model.

use blockwise_project::task::Task;
use blockwise_repair::methods::{Method, Settings};
use blockwise_repair::model::{Message, Role};
use blockwise_repair::trace::Granularity;
use blockwise_repair::transcript::{Outcome, Transcript};

use crate::scripted::*;
use crate::support::*;

fn repair(task: &Task, rounds: u32, replies: &[&str]) -> Transcript {
    repair_with(by(Method::Ldb, rounds), task, replies)
}

#[test]
fn one_round_judges_the_blocks_and_then_fixes() {
    let task = Task { description: "Sum a list.".into(), ..task(TOTAL, "assert total([2, 3]) == 5") };
    let transcript = repair(&task, 10, &[VERDICT, FIXED]);
    insta::assert_snapshot!(as_text(requests(&transcript)[1]));
    let round = &transcript.rounds[0];
    let judged: Vec<_> = round
        .blocks
        .iter()
        .filter(|block| block.verdict.is_some())
        .map(|block| (block.place.as_str(), block.code.as_str()))
        .collect();
    assert_eq!(judged, [("Line 4", "t = x")]);
    assert_eq!(
        (round.candidate.as_ref().unwrap().project.code(), transcript.outcome),
        (FIXED, Some(Outcome::Repaired))
    );
}

#[test]
fn a_long_trace_keeps_five_blocks_from_each_end() {
    let code = "def half(n):\n    return n // 2\ndef total(xs):\n    t = 0\n    for x in xs:\n        t += half(x)\n    return t / 0";
    let transcript = repair(&task(code, "assert total(list(range(200))) == 1"), 1, &["", code]);
    insta::assert_snapshot!(requests(&transcript)[0].last().unwrap().content);
    assert_eq!((transcript.rounds[0].blocks.len(), transcript.outcome), (10, Some(Outcome::OutOfRounds)));
}

#[test]
fn a_block_may_be_a_line_or_a_call() {
    let judged = |granularity, blocks, tests: &str| {
        let settings = Settings { granularity, blocks, prompt_tokens: Some(9000), ..by(Method::Ldb, 1) };
        repair_with(settings, &task(TOTAL, tests), &[r#"{"block": 0, "correct": false}"#, FIXED])
    };
    let request = |transcript: &Transcript| requests(transcript)[0].last().unwrap().content.clone();
    insta::assert_snapshot!("lines", request(&judged(Granularity::Line, None, "assert total([2, 3]) == 5")));
    let call = judged(Granularity::Function, Some(4), "assert total([2, 3]) == 5");
    insta::assert_snapshot!("call", request(&call));
    assert_eq!(
        (&*call.rounds[0].blocks[0].place, &*call.rounds[0].blocks[0].code),
        ("Line 1", "def total(xs):")
    );
    // 203 lines run, of which the paper keeps 25 and 25.
    let long = "assert total([1] * 100) == 100";
    assert!(
        request(&judged(Granularity::Line, None, long)).contains("... 153 lines left out ...\n[BLOCK-25]")
    );
    assert!(request(&judged(Granularity::Function, None, long)).contains("# ... 153 lines left out ..."));
}

#[test]
fn a_prompt_is_never_shrunk_by_its_task_or_its_program() {
    let task =
        Task { description: "Sum a list.".into(), ..task(TOTAL, "assert total(list(range(99))) == 4851") };
    let transcript = repair(&task, 1, &[TOO_LONG; 3]);
    let requests: Vec<String> = requests(&transcript).into_iter().map(as_text).collect();
    assert!(requests.windows(2).all(|pair| pair[1].len() < pair[0].len()));
    assert!(requests.iter().all(|request| request.contains("Sum a list.") && request.contains(TOTAL)));
    assert!(!requests[2].contains("BLOCK") && matches!(transcript.outcome, Some(Outcome::ModelFailed(_))));
}

#[test]
fn the_conversation_grows_within_its_budget_and_keeps_the_task_and_program() {
    let attempts: Vec<String> = (1..=8).map(|n| TOTAL.replace("t = x", &format!("t = x + {n}00"))).collect();
    let replies: Vec<&str> = attempts.iter().flat_map(|attempt| [VERDICT, attempt]).collect();
    let transcript = repair(
        &Task { description: "Sum a list.".into(), ..task(TOTAL, "assert total([2, 3]) == 5") },
        8,
        &replies,
    );
    let requests = requests(&transcript);
    assert!(as_text(requests[2]).contains("t = x\n"), "round two remembers round one");
    assert!(!as_text(requests[15]).contains("t = x + 100"), "round eight does not");
    for (number, request) in requests.iter().enumerate().skip(2) {
        assert!(request.iter().map(Message::tokens).sum::<usize>() <= 3097);
        assert!(
            request[1].content.contains("Sum a list.")
                && as_text(request).contains(attempts[number / 2 - 1].trim_end())
        );
        assert!(
            request[0].role == Role::System && request.windows(2).all(|pair| pair[0].role != pair[1].role)
        );
    }
}

#[test]
fn a_prompt_that_is_too_long_is_sent_again_with_fewer_blocks() {
    let wide = format!("def total(xs):\n    a = b = c = d = xs\n{}", &TOTAL[15..]);
    let transcript =
        repair(&task(&wide, "assert total(list(range(99))) == 4851"), 1, &[TOO_LONG, VERDICT, FIXED]);
    let blocks = |request: &[Message]| as_text(request).matches("[BLOCK-").count();
    assert!(blocks(requests(&transcript)[1]) < blocks(requests(&transcript)[0]));
    assert_eq!(transcript.outcome, Some(Outcome::Repaired));
}

#[test]
fn with_no_trace_only_the_fix_is_asked_for() {
    let transcript = repair(&task(&TOTAL.replace("xs:", "xs"), "assert total([2, 3]) == 5"), 1, &[FIXED]);
    assert!(as_text(requests(&transcript)[0]).contains("SyntaxError: expected ':' (at `for x in xs`)"));
    assert_eq!(transcript.outcome, Some(Outcome::Repaired));
}

#[test]
fn a_reply_with_no_code_is_asked_for_again_and_replaces_nothing() {
    let transcript = repair(
        &task(TOTAL, "assert total([2, 3]) == 5"),
        2,
        &[VERDICT, "I am not sure.", "Sorry.", VERDICT, "No.", FIXED],
    );
    assert_eq!(
        transcript.rounds[0].exchanges[1].problem.as_deref(),
        Some("The reply has no Python code in it.")
    );
    assert_eq!((&transcript.rounds[0].candidate, transcript.rounds[1].project.code()), (&None, TOTAL));
    assert_eq!(transcript.outcome, Some(Outcome::Repaired));
}

#[test]
fn hidden_tests_grade_the_repair_and_reach_no_request() {
    let docstring = "(xs):\n    '''\n    >>> total([771])  # hidden\n    771\n    '''\n";
    let code = format!("{}assert total([772, 1]) == 773  # hidden\n", TOTAL.replace("(xs):\n", docstring));
    let tests = "kept = [2, 3]\nassert total(kept + [774]) == 0  # hidden\nassert total(kept) == 5\ndef test_secret():  # hidden\n    assert total([775]) == 775";
    let broken = TOTAL.replace("xs:", "xs");
    let transcript = repair(&task(&code, tests), 3, &[VERDICT, TOTAL, VERDICT, &broken, FIXED]);
    for request in requests(&transcript) {
        assert!(!as_text(request).contains("77"), "{}", as_text(request));
    }
    let report = transcript.rounds[1].candidate.as_ref().unwrap().report.as_ref().unwrap();
    assert_eq!((report.score(false), report.score(true)), ((1, 1), (3, 4)));
}

#[test]
fn a_reply_cannot_pass_by_changing_the_tests_in_the_code() {
    let code = format!("{TOTAL}assert total([2, 3]) == 5\n");
    let transcript = repair(&task(&code, ""), 1, &[VERDICT, &code.replace("== 5", "== 3")]);
    assert_eq!(
        (transcript.rounds[0].candidate.as_ref().unwrap().project.code(), transcript.outcome),
        (code.as_str(), Some(Outcome::OutOfRounds))
    );
}

#[test]
fn a_script_is_repaired_from_its_exception_or_the_users_words() {
    let crashes =
        repair(&task("xs = [1]\nprint(xs[1])", ""), 1, &["", "```python\nxs = [1]\nprint(xs[0])\n```"]);
    assert!(as_text(requests(&crashes)[0]).contains("_exception=IndexError: list index out of range"));
    assert_eq!(crashes.outcome, Some(Outcome::Unchecked));
    let wrong = repair(
        &Task { description: "It should print 2.".into(), ..task("print(1)", "") },
        5,
        &["", "print(2)"],
    );
    assert!(as_text(requests(&wrong)[0]).contains("It printed \"1\""));
    assert_eq!(wrong.rounds[0].candidate.as_ref().unwrap().project.code(), "print(2)\n");
}

#[test]
fn what_is_no_bug_is_never_sent() {
    let cases = [
        (task(&format!("import numpy\n{TOTAL}"), "assert total([2, 3]) == 5"), "numpy is not available"),
        (task(FIXED, "assert total([2, 3]) == 5"), "Every test passes"),
        (task(TOTAL, "assert total([2, 3]) == 5  # hidden"), "Only hidden tests fail"),
        (task(TOTAL, "assert total([2, 3] == 5"), "The tests have a syntax error"),
        (task("def f(:\nassert f() == 7  # hidden", ""), "cannot be kept from the model"),
        (task("print(input())", ""), "ran out of input"),
    ];
    assert_eq!(repair(&task("print(1)", ""), 1, &[]).outcome, Some(Outcome::NeedsExpectation));
    for (task, reason) in cases {
        assert!(
            matches!(repair(&task, 1, &[]).outcome, Some(Outcome::NothingToRepair(why)) if why.contains(reason)),
            "{reason}"
        );
    }
}
