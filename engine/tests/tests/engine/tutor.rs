use blockwise_project::task::Task;
use blockwise_repair::methods::{self, Lesson, Reader, Rung, Settings, Topic};
use blockwise_repair::transcript::{Outcome, Transcript};
use blockwise_running::runner::Entry;

use crate::scripted::{FIXED, TOTAL, as_text, fenced, requests, scripted};
use crate::support::{Shared, task, with_engine};

const TESTS: &str =
    "assert total([2, 3]) == 5\nassert total([]) == 0\nassert total([777, 1]) == 778  # hidden\n";

fn talk(task: &Task, entry: Entry, turns: &[(Topic, &str)], replies: &[&str]) -> Transcript {
    let reader = Reader { is_expert: false, language: "Spanish".to_owned() };
    with_engine(|run| {
        scripted(replies, async |model, journal| {
            for &(topic, question) in turns {
                let lesson = Lesson { task, entry, topic, question, reader: &reader };
                methods::explain(&Shared(run), model, journal, &lesson, &Settings::default()).await;
            }
        })
    })
}

#[test]
fn a_question_knows_the_step_and_the_talk_before_it() {
    let turns = [(Topic::Run, ""), (Topic::Question(10), "Why is t not 5 here?")];
    let transcript = talk(
        &task(TOTAL, TESTS),
        Entry::Test(0),
        &turns,
        &["It keeps the last number.", "It is overwritten."],
    );
    insta::assert_snapshot!(as_text(requests(&transcript)[1]));
}

#[test]
fn a_false_explanation_goes_back_once() {
    let transcript = talk(
        &task(TOTAL, TESTS),
        Entry::Test(0),
        &[(Topic::Block(10), "")],
        &["[step 11: t = 5]", "[step 11: t = 6]"],
    );
    assert!(
        as_text(requests(&transcript)[1]).contains("You wrote `t = 5` at step 11, but the recording has 3.")
    );
    assert_eq!((transcript.citations().count(), transcript.outcome), (2, Some(Outcome::Answered)));
}

#[test]
fn hints_climb_three_rungs_about_a_failure_and_show_no_fix() {
    let turns = [Rung::Where, Rung::Why, Rung::What].map(|rung| (Topic::Hint(rung), ""));
    let last = format!("Replace `t = x` with `t += x`.\n{}", fenced(FIXED));
    let transcript = talk(&task(TOTAL, TESTS), Entry::Test(1), &turns, &["Line 4.", "It forgets.", &last]);
    assert_eq!(transcript.rounds[0].entry, Entry::Test(0));
    assert_eq!(transcript.rounds[2].exchanges[0].remark, "Replace `t = x` with ….");
    assert_eq!(
        [0, 2, 3].map(|given| Rung::after(&transcript.rounds[..given])),
        [Some(Rung::Where), Some(Rung::What), None]
    );
}

#[test]
fn a_hidden_test_is_not_explained() {
    let transcript = talk(&task(TOTAL, TESTS), Entry::Test(2), &[(Topic::Run, "")], &[]);
    assert!(matches!(transcript.outcome, Some(Outcome::NothingToRepair(why)) if why.contains("hidden")));
}

#[test]
fn a_run_of_the_whole_program_shows_no_hidden_test() {
    let passing = task(FIXED, TESTS);
    let transcript = talk(&passing, Entry::Interactive, &[(Topic::Run, "")], &[]);
    assert!(matches!(transcript.outcome, Some(Outcome::NothingToRepair(why)) if why.contains("hidden")));
}

#[test]
fn a_script_that_works_and_one_that_does_not_parse_are_explained() {
    let said = |code, topic| {
        as_text(requests(&talk(&task(code, ""), Entry::Interactive, &[(topic, "")], &["So."]))[0])
    };
    let works = said("n = 2\nprint(n * 3)\n", Topic::Run);
    assert!(works.contains("ran to its end") && works.contains("print(n * 3)  # prints 6"), "{works}");
    assert!(said("if x\n", Topic::Error).contains("SyntaxError"));
}

#[test]
fn a_hint_that_is_only_code_is_no_rung_and_its_code_is_in_no_request() {
    let replies = [&*format!("[step 11: t = 9]\n{}", fenced(FIXED)), &fenced(FIXED)];
    let transcript = talk(&task(TOTAL, TESTS), Entry::Test(0), &[(Topic::Hint(Rung::Where), "")], &replies);
    assert!(!as_text(requests(&transcript)[1]).contains("+="));
    assert!(transcript.rounds[0].exchanges[1].problem.is_some());
    assert_eq!(Rung::after(&transcript.rounds), Some(Rung::Where));
}
