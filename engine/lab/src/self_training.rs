//! The files of NExT's self-training loop, each gathered from a batch's runs one at a time.

use std::collections::BTreeMap;

use blockwise_project::project::Project;
use blockwise_project::task::{Task, TaskKind};
use blockwise_project::text::fence_for;
use blockwise_repair::methods::Method;
use blockwise_repair::model::{Message, Role};
use blockwise_repair::reply;
use serde_json::{Value, json};

use super::batch_run::{BatchRun, ModelCall};
use crate::dataset::{Problem, holds_a_solution};

/// A task is hard if less than this share of its samples pass.
pub const HARD_BELOW: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum ExportKind {
    /// First attempts that failed, as tasks to repair with every test visible.
    RepairSet,
    HardTasks,
    /// Rationales with their fixes, as chats. Only the fix is checked.
    Training,
    /// The tasks with NExT's rationales, whether or not their fixes passed.
    Rationales,
}

impl ExportKind {
    /// For one task, as in the paper.
    pub fn usual_cap(self) -> usize {
        match self {
            Self::RepairSet => 20,
            Self::Training => 3,
            Self::HardTasks | Self::Rationales => usize::MAX,
        }
    }

    /// Why there was none.
    pub fn lack(self) -> &'static str {
        match self {
            Self::RepairSet => "No first attempt failed, so there is nothing to repair.",
            Self::HardTasks => "No task passes so seldom.",
            Self::Training => "No run of NExT gave both a rationale and a fix that passes every test.",
            Self::Rationales => "No run of NExT gave a rationale for a program that the task came with.",
        }
    }
}

pub struct Exporter {
    kind: ExportKind,
    cap: usize,
    hard_below: f64,
    tasks: BTreeMap<String, Gathered>,
}

struct Gathered {
    problem: Problem,
    place: usize,
    /// By arm: how many tries passed, and of how many.
    tries: BTreeMap<String, (usize, usize)>,
    /// Each with the text that tells it from the others.
    kept: Vec<(String, Value)>,
}

impl Exporter {
    pub fn new(kind: ExportKind, cap: usize, hard_below: f64) -> Self {
        Self { kind, cap, hard_below, tasks: BTreeMap::new() }
    }

    pub fn add(&mut self, run: &BatchRun) {
        let score = &run.score;
        if !score.is_counted() {
            return;
        }
        let blank = || Gathered {
            problem: run.problem(),
            place: score.position.task,
            tries: BTreeMap::new(),
            kept: Vec::new(),
        };
        let gathered = self.tasks.entry(score.task_id.clone()).or_insert_with(blank);
        let (passed, tries) = gathered.tries.entry(score.arm.clone()).or_default();
        // One run of NExT may be the best of many tries.
        (*passed, *tries) = (*passed + usize::from(score.passed), *tries + tries_of(run).count().max(1));
        let is_given = !gathered.problem.is_unwritten();
        let has_no_draft = !is_given && run.first_program() == gathered.problem.task.project;
        let found = match self.kind {
            ExportKind::RepairSet if !score.first_passed && !has_no_draft => {
                let id = format!("{}/{}", score.task_id, gathered.kept.len() + 1);
                let text = json!((&run.first_code, &run.first_files)).to_string();
                Some((text, to_repair(&gathered.problem, id, run.first_program()).to_row()))
            }
            ExportKind::Training if score.passed && run.last_program() != run.first_program() => {
                chat(run).map(|chat| (chat.to_string(), chat))
            }
            // The first, since the last is more often one that worked. A draft is not in the task to be spoken of.
            ExportKind::Rationales if is_given => {
                tries_of(run).next().and_then(rationale).map(|why| (why, Value::Null))
            }
            _ => None,
        };
        let is_new = |(text, _): &(String, Value)| {
            gathered.kept.len() < self.cap && gathered.kept.iter().all(|other| other.0 != *text)
        };
        let found = found.filter(is_new);
        gathered.kept.extend(found);
    }

    /// JSON Lines.
    pub fn lines(self) -> Vec<String> {
        let rows = |Gathered { problem, tries, kept, .. }| match self.kind {
            ExportKind::HardTasks
                if tries.values().all(|&(passed, all)| (passed as f64) < self.hard_below * all as f64) =>
            {
                vec![problem.to_row()]
            }
            ExportKind::Rationales if !kept.is_empty() => {
                vec![
                    Problem { rationales: kept.into_iter().map(|(why, _)| why).collect(), ..problem }
                        .to_row(),
                ]
            }
            _ => kept.into_iter().map(|(_, row)| row).collect(),
        };
        let mut tasks: Vec<Gathered> = self.tasks.into_values().collect();
        tasks.sort_by_key(|task| task.place);
        tasks.into_iter().flat_map(rows).map(|row| format!("{row}\n")).collect()
    }
}

fn to_repair(problem: &Problem, id: String, mut program: Project) -> Problem {
    let (hidden, shown) = match &problem.suite {
        Some(suite) if holds_a_solution(suite) || problem.suite_data.is_some() => (Some(suite.clone()), None),
        suite => (None, suite.as_ref()),
    };
    let tests = shown.map_or(problem.task.tests(), String::as_str);
    let shown = tests.lines().map(blockwise_running::suite::without_hidden_mark);
    program.set_tests(&shown.collect::<Vec<_>>().join("\n"));
    let mut task = Task { kind: TaskKind::Repair, ..problem.task.with_project(program) };
    task.cases.iter_mut().for_each(|case| case.hidden = false);
    Problem {
        suite: hidden,
        suite_data: problem.suite_data.clone(),
        bug_type: problem.bug_type.clone(),
        ..Problem::new(id.into(), task)
    }
}

/// The calls that ask NExT's question, and not those that ask again for code.
fn tries_of(run: &BatchRun) -> impl DoubleEndedIterator<Item = &ModelCall> {
    let is_next = run.setup.settings.method == Method::Next;
    let is_question = |text: &str| {
        run.setup.prompts.is_wording_of("next/request", text).unwrap_or(text.starts_with("Task:"))
    };
    let asks = move |call: &ModelCall| {
        !call.reply.was_refused && call.messages.last().is_some_and(|message| is_question(&message.content))
    };
    run.conversation.iter().filter(move |call| is_next && asks(call))
}

/// With no code in it.
fn rationale(call: &ModelCall) -> Option<String> {
    Some(reply::diagnosis(&call.reply.text)).filter(|why| !why.trim().is_empty())
}

/// Without the worked examples, which a tuned model is not given, and without any asking again for code.
fn chat(run: &BatchRun) -> Option<Value> {
    let (messages, why) = (&tries_of(run).next_back()?.messages, rationale(run.conversation.last()?)?);
    let fenced = |code: &str| format!("{0}python\n{1}\n{0}", fence_for(code), code.trim_end());
    let fix = match run.problem().task.project.has_modules() {
        true => Vec::from_iter(run.files.iter().map(|(path, text)| format!("{path}\n\n{}", fenced(text))))
            .join("\n\n"),
        false => fenced(&run.code),
    };
    let answer = Message::new(Role::Assistant, format!("{why}\n\n{fix}"));
    Some(json!({ "messages": [messages.first()?, messages.last()?, &answer] }))
}
