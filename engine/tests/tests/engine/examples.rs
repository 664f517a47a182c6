//! Every example fails as its entry says, and its replay repairs it.

use std::cell::RefCell;

use blockwise_project::task::{Task, TaskKind};
use blockwise_repair::checking::Judgement;
use blockwise_repair::methods::Method;
use blockwise_repair::transcript::{Outcome, Transcript};
use blockwise_running::runner::Report;
use blockwise_running::suite::TestResult;
use blockwise_sharing::examples::{EXAMPLES, Example};
use blockwise_sharing::replay::authors;
use futures::executor::block_on;

use crate::support::{Shared, with_engine};

/// Not by `Report::verdict`, which would run the endless loop with no clock to stop it.
async fn symptom_of(runner: &Shared<'_>, task: &Task) -> String {
    let results = Report::of(runner, task).await.unwrap().results;
    results.iter().find(|result| !result.is_ok()).map(TestResult::summary).unwrap_or_default()
}

async fn check(runner: &Shared<'_>, example: &Example) -> Transcript {
    let (bundle, id, journal) = (example.bundle(), example.id, RefCell::new(Transcript::default()));
    let [turn] = &bundle.turns()[..] else { panic!("{id} has no single conversation") };
    assert!(authors(&bundle.turns()).unwrap().starts_with("Claude"), "{id} does not say what wrote it");
    assert_eq!(turn.replay(runner, &journal).await, 0, "{id} has replies left over");
    let transcript = journal.take();
    assert_eq!(transcript.outcome, Some(Outcome::Repaired), "{id}");
    let first = match bundle.task.kind {
        TaskKind::Repair => bundle.task.clone(),
        _ => bundle.task.with_project(transcript.rounds[0].candidate.clone().unwrap().project),
    };
    let symptom = symptom_of(runner, &first).await;
    assert!(symptom.starts_with(example.symptom), "{id}: {symptom}");
    assert_eq!(symptom.is_empty(), example.symptom.is_empty(), "{id}: {symptom}");
    let repaired = bundle.task.with_project(transcript.program.clone().unwrap());
    assert_eq!(symptom_of(runner, &repaired).await, "", "{id}");
    transcript
}

#[test]
fn each_fails_as_described_and_its_replay_repairs_it() {
    let all = with_engine(|run| {
        EXAMPLES.each_ref().map(|example| (example.id, block_on(check(&Shared(run), example))))
    });
    for method in [Method::Grounded, Method::Ldb, Method::PyCapsule, Method::Next] {
        assert!(all.iter().any(|(_, transcript)| transcript.method == method), "{method:?}");
    }
    let is_false = |transcript: &Transcript| {
        transcript.citations().any(|citation| matches!(citation.judgement, Judgement::Contradicted(_)))
    };
    assert_eq!(
        all.iter().filter(|checked| is_false(&checked.1)).map(|checked| checked.0).collect::<Vec<_>>(),
        ["false-claim"]
    );
}

#[test]
fn a_search_takes_words_of_any_case_in_any_order() {
    let found = |query| {
        EXAMPLES.iter().filter(|example| example.matches(query)).map(|example| example.id).collect::<Vec<_>>()
    };
    assert_eq!(found("SEARCH binary"), ["binary-search"]);
    assert_eq!(found("yield"), ["spent-generator"]);
    assert_eq!(found("next harder"), ["coin-change", "linked-list"]);
    assert_eq!(found("  ").len(), EXAMPLES.len());
}
