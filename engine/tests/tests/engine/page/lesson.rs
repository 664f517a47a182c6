use blockwise_analysis::moves::Move;
use blockwise_models::cursor::Cursor;
use blockwise_models::pins::Pins;
use blockwise_models::quiz::{Phase, Score};
use blockwise_models::results::Results;
use blockwise_models::run::RunRequest;
use blockwise_models::sharing::place_at;
use blockwise_recording::program::Line;
use blockwise_repair::transcript::Stage;
use blockwise_running::runner::Entry;
use blockwise_sharing::bundle::Bookmark;
use futures::executor::block_on;

use super::{PROGRAM, line, run_of, script, showing};
use crate::scripted::TOTAL;
use crate::support::{Native, task};

fn quiz() -> Cursor {
    let code =
        "def half(n):\n    m = n // 2\n    if m > 100:\n        m = 0\n    print(m + 1)\n    return m + 2\n";
    let mut cursor = showing(&run_of(task(code, "assert half(84) == 0"), Entry::Test(0)), None);
    cursor.set_predicting(true);
    cursor
}

#[track_caller]
fn next_question(cursor: &mut Cursor) -> String {
    cursor.take_step(&Move::Block, true);
    match &cursor.quiz().phase {
        Some(Phase::Asked(asked)) => asked.question.clone(),
        other => panic!("nothing is asked: {other:?}"),
    }
}

#[test]
fn a_quiz_asks_before_it_shows_and_scores_only_guesses() {
    let mut cursor = quiz();
    assert_eq!(next_question(&mut cursor), "What will m be?");
    assert_eq!(cursor.marks_in(PROGRAM, true).note, "?");
    assert!(cursor.horizon().hides(cursor.quiz().asked_step().unwrap()));
    cursor.type_guess("42".into());
    cursor.advance_quiz();
    assert_eq!((line(&cursor), &*cursor.marks_in(PROGRAM, true).note), (2, "m: 42"));
    assert_eq!(next_question(&mut cursor), "Is the condition true?");
    cursor.reveal("True".into());
    assert_eq!(next_question(&mut cursor), "What does it print?");
    cursor.advance_quiz();
    assert!(matches!(&cursor.quiz().phase, Some(Phase::Revealed(asked, None)) if asked.answer == "43"));
    assert_eq!(cursor.quiz().score, Score { right: 1, guesses: 2 });
    cursor.show(script("a = 1"), None);
    assert_eq!((&cursor.quiz().phase, cursor.quiz().score, cursor.step()), (&None, Score::default(), 0));
}

#[test]
fn a_question_is_dropped_by_going_back_or_away() {
    let mut cursor = quiz();
    let start = cursor.step();
    next_question(&mut cursor);
    cursor.take_step(&Move::Into, false);
    assert_eq!((&cursor.quiz().phase, cursor.step()), (&None, start));
    next_question(&mut cursor);
    cursor.go_to(start);
    assert!(cursor.quiz().phase.is_some());
    cursor.go_to(0);
    assert_eq!(cursor.quiz().phase, None);
}

#[test]
fn a_quiz_starts_at_a_links_step_and_hides_what_a_call_will_give_and_the_error() {
    let run = script("def f(n):\n    return n * 7\nx = f(6)\nmissing\n");
    let mut placed = showing(&run, Some(0));
    placed.go_to_line(&Line::new(PROGRAM, 2));
    let mut cursor = Cursor::default();
    cursor.set_predicting(true);
    cursor.show(run.clone(), Some(placed.step()));
    assert_eq!(cursor.step(), placed.step());
    cursor.go_to_line(&Line::new(PROGRAM, 3));
    assert_eq!(cursor.horizon().narration(&run.recording, cursor.step()), "Line 3: x = f(6)");
    assert_eq!(cursor.marks_in(PROGRAM, true).error, None);
    cursor.set_predicting(false);
    assert!(cursor.horizon().narration(&run.recording, cursor.step()).contains("42"));
    assert!(cursor.marks_in(PROGRAM, true).error.is_some());
}

#[test]
fn a_quiz_opens_at_any_step_that_was_shared_but_the_last() {
    let run = run_of(task(TOTAL, "assert total([2, 3]) == 5"), Entry::Test(0));
    let opens_at = |step| {
        let place = place_at(Bookmark::default(), &run, step, &Results::default(), true);
        let mut cursor = Cursor::default();
        cursor.set_predicting(true);
        cursor.show(run.clone(), place.at.and_then(|anchor| anchor.step_in(&run.recording)));
        cursor.step()
    };
    (0..run.final_step()).for_each(|step| assert_eq!(opens_at(step), step));
    assert_eq!(opens_at(run.final_step()), run.first_work() - 1);
}

#[test]
fn a_step_has_one_note_and_a_candidate_none() {
    let request = RunRequest::new(task(TOTAL, "assert total([2, 3]) == 5"), Entry::Test(0));
    let (run, mut notes) = (run_of(request.task.clone(), request.entry), Vec::new());
    for (step, text) in [(7, "replaced"), (3, "first"), (5, "removed"), (7, " second "), (5, " ")] {
        Pins::of(&run, &notes).pin(&mut notes, &run, step, text);
    }
    let pins = Pins::of(&run, &notes);
    let pinned: Vec<_> = pins.steps().map(|step| (step, &*notes[pins.note_at(step).unwrap()].text)).collect();
    assert_eq!(pinned, [(3, "first"), (7, "second")]);
    assert_eq!([0, 3, 7].map(|step| pins.after(step)), [Some(3), Some(7), Some(3)]);
    assert_eq!(Pins::of(&run, &notes[..1]).after(3), None);
    let candidate = RunRequest { candidate_of_round: Some(Stage::Search), ..request };
    assert!(Pins::of(&block_on(candidate.record(&Native, &Default::default())).unwrap(), &notes).is_empty());
}
