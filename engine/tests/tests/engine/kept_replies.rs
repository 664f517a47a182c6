//! Model-written replies to bugs, in 13 languages and each form of fix. Their writers had not seen our parsers.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use blockwise_project::task::Task;
use blockwise_repair::checking::{Citation, Judgement};
use blockwise_repair::methods::{self, Method, Settings};
use blockwise_repair::model::{Model, ModelError, Progress, Prompt, Reply};
use blockwise_repair::transcript::Transcript;
use serde_json::Value;

use crate::scripted::by;
use crate::support::{Shared, task, with_engine};

/// Says its one reply, and has nothing to add if it is asked again.
struct Once<'a>(Cell<&'a str>);

impl Model for Once<'_> {
    async fn complete(&self, _: &Prompt, _: &dyn Fn(Progress)) -> Result<Reply, ModelError> {
        Ok(Reply { text: self.0.replace("?").to_owned(), ..Reply::default() })
    }
}

fn rows(name: &str) -> Vec<Value> {
    let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join("replies");
    let folder = std::env::var_os("BLOCKWISE_REPLIES").map_or(kept, Into::into);
    let lines = std::fs::read_to_string(folder.join(name)).unwrap();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn task_of(bug: &Value) -> Task {
    let files = bug["files"].as_array().into_iter().flatten();
    files.fold(task(text(&bug["code"]), text(&bug["tests"])), |task, file| {
        task.with_file(text(&file["name"]), text(&file["text"]))
    })
}

/// What went wrong with one reply.
fn faults(bug: &Value, reply: &Value, transcript: &Transcript) -> Vec<String> {
    let (mut faults, start) = (Vec::new(), task_of(bug));
    let mut meant = start.clone();
    for (path, code) in reply.get("fixed").unwrap_or(&bug["fixed"]).as_object().unwrap() {
        meant.project.write(path, text(code));
    }
    let (round, tree) = (&transcript.rounds[0], |task: &Task| blockwise_python::discover(task).syntax_tree);
    match (&round.candidate, reply["is_ambiguous"] == true) {
        (None, true) if round.exchanges[0].problem.is_some() => {}
        (None, _) => faults.push(format!("not read: {:?}", round.exchanges[0].problem)),
        (Some(candidate), _) if tree(&start.with_project(candidate.project.clone())) == tree(&meant) => {}
        (Some(candidate), _) => {
            faults.push(format!(
                "damaged:\n{}",
                blockwise_project::patch::Patch::between(&meant.project, &candidate.project).unified()
            ));
        }
    }
    let lies = Vec::from_iter(
        reply["false"]
            .as_array()
            .unwrap()
            .iter()
            .map(|lie| (lie[0].as_u64().unwrap() as usize, text(&lie[1]))),
    );
    let is_about = |citation: &Citation, (step, name): (usize, &str)| {
        citation.step.is_none_or(|own| own + 1 == step) && citation.claim.starts_with(name)
    };
    for &lie in &lies {
        if !transcript
            .citations()
            .any(|citation| is_about(citation, lie) && citation.judgement != Judgement::Confirmed)
        {
            faults.push(format!("unmarked: {lie:?}"));
        }
    }
    let contradicted =
        transcript.citations().filter(|citation| matches!(citation.judgement, Judgement::Contradicted(_)));
    let wronged = contradicted.filter(|citation| lies.iter().all(|&lie| !is_about(citation, lie)));
    faults.extend(wronged.map(|citation| format!("contradicted: {citation:?}")));
    faults
}

#[test]
fn no_truth_is_contradicted_no_false_citation_is_unmarked_and_no_fix_is_damaged() {
    let (bugs, replies) = (rows("bugs.jsonl"), rows("replies.jsonl"));
    let settings = Settings { skips_search: true, ..by(Method::Grounded, 1) };
    let (mut wrong, mut findings) = (Vec::new(), BTreeMap::new());
    with_engine(|run| {
        for (line, reply) in (1..).zip(&replies) {
            let bug = bugs.iter().find(|bug| bug["task_id"] == reply["task_id"]).unwrap();
            let (model, journal) = (Once(Cell::new(text(&reply["text"]))), RefCell::default());
            futures::executor::block_on(methods::repair(
                &Shared(run),
                &model,
                &journal,
                &task_of(bug),
                &settings,
            ));
            let transcript: Transcript = journal.take();
            wrong.extend(
                faults(bug, reply, &transcript).into_iter().map(|fault| format!("line {line}: {fault}")),
            );
            for citation in transcript.citations() {
                *findings
                    .entry(match &citation.judgement {
                        Judgement::Confirmed => "confirmed",
                        Judgement::Contradicted(_) => "contradicted",
                        Judgement::Unchecked(_) => "unchecked",
                    })
                    .or_insert(0) += 1;
            }
        }
    });
    assert!(wrong.is_empty(), "{findings:?}\n{}", wrong.join("\n"));
    let kinds = |field: &str| BTreeSet::from_iter(replies.iter().map(|reply| text(&reply[field]))).len();
    assert!(replies.len() >= 150 && kinds("language") >= 5 && kinds("form") >= 8);
    // Leaving all unchecked would pass the above.
    insta::assert_debug_snapshot!(findings);
}
