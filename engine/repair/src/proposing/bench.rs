//! Runs a solution, and small edits of it, on many inputs.

use blockwise_analysis::tree::{Edit, Tree};
use blockwise_project::literal::Literal;
use blockwise_project::task::Task;
use blockwise_project::text::leading_name;
use blockwise_running::errand::Call;
use blockwise_running::runner::{EngineError, Runner};
use blockwise_running::screening::{Check, CheckKind, Mark, Outcome, Piece, Rig, Variant};

use super::signature::Signature;
use super::wrong_versions::WrongVersions;
use super::{inputs, steps};

/// An input that takes the solution longer would make a slow test.
const TURNS: u32 = 2000;
/// A quick check cuts an answer off at this length.
const LONGEST_ANSWER: usize = 200;
/// No program prints this, so the check tells what it does print.
const NO_OUTPUT: &str = "\0";

pub struct Bench<'a, R> {
    runner: &'a R,
    task: Task,
    tree: Tree,
    pub watches: Watch,
    /// That of the function which is being tested.
    pub signature: Signature,
}

/// What counts as the solution's answer.
#[derive(Clone, Copy, PartialEq)]
pub enum Watch {
    Result,
    /// A list whose order is only that of a set.
    ResultInAnyOrder,
    /// What a function that returns nothing makes of it.
    FirstArgument,
    /// What a script prints.
    Output,
    /// What the last step of an object's history gives.
    LastStep,
}

/// Or the class of the error that the solution raises on purpose.
pub type Answer = Result<String, String>;

/// One input that the solution answers.
pub struct Trial {
    pub call: Call,
    pub answer: Answer,
    /// For each edit, whether this input shows it to be wrong.
    pub catches: Vec<bool>,
    /// So many of the first edits each send a branch one way only.
    pub branches: usize,
}

impl<'a, R: Runner> Bench<'a, R> {
    pub async fn new(runner: &'a R, task: &Task, watches: Watch) -> Result<Self, EngineError> {
        let task = task.with_tests("");
        let tree = Tree::of_each(runner, &[task.project.main_file()]).await?.pop();
        let tree = tree.ok_or_else(|| EngineError("The solution could not be read.".to_owned()))?;
        Ok(Self { runner, task, tree, watches, signature: Signature::default() })
    }

    pub fn is_script(&self) -> bool {
        self.watches == Watch::Output
    }

    pub fn path(&self) -> &str {
        self.task.project.main_path()
    }

    pub fn description(&self) -> &str {
        &self.task.description
    }

    pub fn call(&self, function: &str, arguments: Vec<Literal>) -> Call {
        Call { path: self.path().to_owned(), function: function.to_owned(), arguments }
    }

    /// None for a call that it gives no usable answer to.
    pub async fn answers(&self, calls: &[Call]) -> Result<Vec<Option<Answer>>, EngineError> {
        let mut all = Vec::new();
        // One call that is stuck in a built-in costs only its own portion.
        for portion in calls.chunks(30) {
            let outcomes = self.outcomes(portion, &[Variant::new()]).await?.remove(0);
            all.extend((0..portion.len()).map(|at| self.answer_in(outcomes.get(at)?)));
        }
        Ok(all)
    }

    /// Those that it gives a usable answer to.
    pub async fn answered(&self, calls: Vec<Call>) -> Result<Vec<(Call, Answer)>, EngineError> {
        let answers = self.answers(&calls).await?;
        Ok(calls.into_iter().zip(answers).filter_map(|(call, answer)| Some((call, answer?))).collect())
    }

    fn answer_in(&self, Outcome { mark, text }: &Outcome) -> Option<Answer> {
        let is_whole = text.chars().count() < LONGEST_ANSWER;
        let is_meant = self.task.code().contains(&format!("raise {}", leading_name(text)));
        match mark {
            Mark::Wrong if self.is_script() => {
                (is_whole && !text.trim().is_empty()).then(|| Ok(text.clone()))
            }
            Mark::Passed if is_whole && Literal::parse(text).is_some() => Some(Ok(text.clone())),
            Mark::Raised if is_meant && !self.is_script() => Some(Err(leading_name(text).to_owned())),
            _ => None,
        }
    }

    /// There are none if the function returns nothing on any of them.
    pub async fn try_edits(&self, function: &str, calls: Vec<Call>) -> Result<Vec<Trial>, EngineError> {
        let (calls, answers): (Vec<_>, Vec<_>) = self.answered(calls).await?.into_iter().unzip();
        let says_nothing = |(call, answer): (&Call, &Answer)| match self.watches {
            Watch::FirstArgument => {
                answer.as_ref().ok().and_then(|text| Literal::parse(text)).as_ref() == call.arguments.first()
            }
            _ => answer.as_deref() == Ok("None"),
        };
        if calls.iter().zip(&answers).all(says_nothing) {
            return Ok(Vec::new());
        }
        let versions = WrongVersions::of(function, self.tree.root());
        let (branches, others) = (versions.branches(), versions.slips());
        let variant = |edit: &Edit| vec![(0, edit.apply(&self.task.project).code().to_owned())];
        let edited =
            self.outcomes(&calls, &Vec::from_iter(branches.iter().chain(&others).map(variant))).await?;
        let trial = |(at, (call, answer)): (usize, (Call, Answer))| {
            let differs = |outcome: &Outcome| self.answer_in(outcome).as_ref() != Some(&answer);
            let catches = edited.iter().map(|outcomes| outcomes.get(at).is_some_and(differs)).collect();
            Trial { call, answer, catches, branches: branches.len() }
        };
        Ok(calls.into_iter().zip(answers).enumerate().map(trial).collect())
    }

    /// The lines of the conditions that these trials would not show to be always true, or always false.
    pub fn idle_conditions(&self, function: &str, trials: &[Trial]) -> Vec<usize> {
        let is_caught = |edit: usize| trials.iter().any(|trial| trial.catches[edit]);
        let versions = WrongVersions::of(function, self.tree.root());
        let idle =
            versions.conditions().enumerate().filter(|(at, _)| !is_caught(2 * at) || !is_caught(2 * at + 1));
        idle.map(|(_, condition)| condition.line()).collect()
    }

    /// As it is written in a test.
    pub fn text_of(&self, call: &Call) -> String {
        format!("{}({})", call.function, self.signature.written(&call.arguments))
    }

    async fn outcomes(&self, calls: &[Call], variants: &[Variant]) -> Result<Vec<Vec<Outcome>>, EngineError> {
        let check = |call: &Call| {
            let kind = match self.watches {
                Watch::Output => CheckKind::Output(inputs::typed(call), NO_OUTPUT.to_owned()),
                Watch::Result => CheckKind::Value(self.text_of(call)),
                Watch::ResultInAnyOrder => CheckKind::Value(format!("sorted({})", self.text_of(call))),
                Watch::LastStep => CheckKind::Value(steps::expression(call)),
                Watch::FirstArgument => CheckKind::Value(format!(
                    "(lambda given: [{}({}), given][1])({})",
                    call.function,
                    self.signature.written_with("given", &call.arguments),
                    call.arguments.first().unwrap_or(&Literal::None)
                )),
            };
            let set_up = if self.watches == Watch::LastStep { steps::set_up(call) } else { "" };
            Check { home: None, set_up: set_up.to_owned(), kind, turns: TURNS }
        };
        let pieces = self
            .task
            .project
            .repairable_files()
            .map(|file| Piece { path: file.path.to_owned(), text: file.text.to_string() });
        let mut rig =
            Rig { pieces: pieces.collect(), checks: calls.iter().map(check).collect(), to_beat: Vec::new() };
        rig.pieces.sort_by_key(|piece| piece.path != self.path());
        let (screened, _) = rig.screen(self.runner, &self.task, variants).await?;
        Ok(screened.into_iter().map(|each| each.outcomes).collect())
    }
}
