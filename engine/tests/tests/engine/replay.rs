//! A conversation is kept as it is had, and had again from a link.

use std::cell::RefCell;

use blockwise_project::task::Task;
use blockwise_repair::methods::{Method, Reader, Rung, Settings, Topic};
use blockwise_repair::transcript::{Outcome, Transcript};
use blockwise_running::runner::{Entry, Report, Runner};
use blockwise_sharing::bug_report::{BugReport, Moment};
use blockwise_sharing::bundle::Bundle;
use blockwise_sharing::link;
use blockwise_sharing::replay::{ReplyKeeper, Talk, Turn};
use futures::executor::block_on;

use crate::scripted::{FIXED, TOO_LONG, TOTAL, VERDICT, by, fenced, scripted};
use crate::support::{Shared, task, with_engine};

fn total() -> Task {
    task(TOTAL, "assert total([]) == 0\nassert total([2, 3]) == 5\n")
}

fn tape(mut turn: Turn, replies: &[&str]) -> (Turn, Transcript) {
    turn.task = Some(total().into());
    let (replies, transcript) = with_engine(|run| {
        let kept = RefCell::new(Vec::new());
        let transcript = scripted(replies, async |model, journal| {
            turn.take(
                &Shared(run),
                &ReplyKeeper { model, keep: |said| kept.borrow_mut().push(said) },
                journal,
            )
            .await;
        });
        (kept.take(), transcript)
    });
    (Turn { replies, ..turn }, transcript)
}

fn repair(settings: Settings) -> Turn {
    Turn { settings: Settings { skips_search: true, ..settings }, ..Turn::default() }
}

fn replay_from_link(turn: Turn) -> (Transcript, usize) {
    let link = link::pack(&Bundle { conversation: vec![turn], ..total().into() }).unwrap();
    let turn = link::open(&link).unwrap().unwrap().bundle.turns().remove(0);
    with_engine(|run| {
        let journal = RefCell::new(Transcript::default());
        let unused = block_on(turn.replay(&Shared(run), &journal));
        (journal.take(), unused)
    })
}

/// Without what only a live call has.
fn gist(mut transcript: Transcript) -> Transcript {
    for exchange in transcript.rounds.iter_mut().flat_map(|round| &mut round.exchanges) {
        exchange.sent.clear();
        exchange.problem = exchange.problem.take().map(|_| String::new());
    }
    transcript
}

#[test]
fn every_method_and_a_hint_replay_as_they_went() {
    let (wrong, fixed) = (fenced(&TOTAL.replace("t = x", "t -= x")), fenced(FIXED));
    let hint = Talk {
        entry: Entry::Test(1),
        topic: Topic::Hint(Rung::Why),
        question: String::new(),
        reader: Reader::default(),
    };
    let cases: [(Turn, &[&str]); 6] = [
        (repair(by(Method::Grounded, 3)), &["ASK history t", &wrong, &fixed]),
        (repair(by(Method::Ldb, 3)), &[TOO_LONG, VERDICT, "No code here.", &fixed]),
        (repair(by(Method::PyCapsule, 3)), &[&wrong, &fixed]),
        (repair(by(Method::Next, 1)), &[&wrong, &fixed]),
        (repair(by(Method::Plain, 1)), &[&wrong]),
        (Turn { talk: Some(hint), ..Turn::default() }, &["See [step 11: t = 9].", "See [step 11: t = 3]."]),
    ];
    for (turn, replies) in cases {
        let (turn, live) = tape(turn, replies);
        let (replayed, unused) = replay_from_link(turn);
        assert_eq!((gist(replayed), unused), (gist(live), 0));
    }
}

#[test]
fn a_replay_runs_its_candidates_and_takes_nothing_on_trust() {
    let (mut turn, live) = tape(repair(by(Method::Plain, 5)), &[&fenced(FIXED)]);
    assert_eq!(live.outcome, Some(Outcome::Repaired));
    turn.replies.push(turn.replies[0].clone());
    assert_eq!(replay_from_link(turn.clone()).1, 1);
    turn.replies.truncate(1);
    turn.replies[0].text = fenced(&FIXED.replace("+=", "*="));
    let (replayed, _) = replay_from_link(turn);
    assert_eq!((replayed.outcome, replayed.rounds.len()), (Some(Outcome::EndOfReplay), 1));
    assert_eq!(replayed.rounds[0].candidate.as_ref().unwrap().report.as_ref().unwrap().score(false), (1, 2));
}

#[test]
fn a_report_has_the_failure_the_step_and_the_change() {
    let reply = format!("Add it, @team. <b>\n````\n{}", "````\n".to_owned() + &fenced(FIXED));
    let (mut turn, transcript) = tape(repair(by(Method::Plain, 1)), &[&reply]);
    turn.replies[0].author = "scripted".into();
    let task = Task { description: "Sum ```\n# them <img>".into(), ..total() };
    let markdown = with_engine(|run| {
        let report = block_on(Report::of(&Shared(run), &task)).unwrap();
        let recording = &block_on(Shared(run).record(&task, &report.suite, Entry::Test(1))).unwrap();
        let shown =
            Moment { title: &report.suite.tests[1].name, result: &report.results[1], recording, step: 10 };
        BugReport {
            bundle: &Bundle { conversation: vec![turn], ..task.clone().into() },
            link: Some("https://example.org/#v1=abc"),
            tested: Some(&report),
            shown: Some(shown),
            transcripts: &[transcript],
        }
        .markdown()
    });
    insta::assert_snapshot!(markdown);
}
