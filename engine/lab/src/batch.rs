//! What a batch is made of: each task, by each arm, so many times.

use blockwise_project::limits::Limits;
use blockwise_project::task::{Task, TaskKind};
use blockwise_project::text::count;
use blockwise_repair::methods::{Method, Settings};
use serde::{Deserialize, Serialize};

use crate::dataset::Problem;

/// NExT's. At a temperature of 0, every sample would be the same.
const SAMPLING_TEMPERATURE: f64 = 0.8;

/// What can be chosen to take part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Entrant {
    /// Grades the program as it is given, or as it is first written.
    First,
    Grounded,
    Ldb,
    PyCapsule,
    Next,
    Plain,
    /// NExT's proxy evaluation: one try with a rationale, and a control with none.
    Proxy,
}

impl Entrant {
    pub const ALL: [Self; 7] =
        [Self::First, Self::Grounded, Self::Ldb, Self::PyCapsule, Self::Next, Self::Plain, Self::Proxy];

    fn method(self) -> Method {
        match self {
            Self::Grounded => Method::Grounded,
            Self::Ldb => Method::Ldb,
            Self::PyCapsule => Method::PyCapsule,
            Self::Next => Method::Next,
            Self::First | Self::Plain | Self::Proxy => Method::Plain,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::First => "No repair",
            Self::Proxy => "With rationale",
            _ => self.method().title(),
        }
    }
}

/// One method with its settings, on one model. Exports hold it, so a field is never renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Arm {
    pub name: String,
    /// None if it has no endpoint, and so can only grade and search.
    pub model: Option<String>,
    pub is_on_second_endpoint: bool,
    pub settings: Settings,
    pub reads_rationale: bool,
}

impl Arm {
    /// `models` says of each endpoint whether it is the second, and names its model.
    pub fn all(
        entrants: &[Entrant],
        models: &[(bool, String)],
        settings: Settings,
        samples: u32,
    ) -> Vec<Self> {
        let endpoints: Vec<Option<&(bool, String)>> =
            if models.is_empty() { vec![None] } else { models.iter().map(Some).collect() };
        let mut arms: Vec<Self> = Vec::new();
        for (&entrant, endpoint) in
            entrants.iter().flat_map(|own| endpoints.iter().map(move |endpoint| (own, *endpoint)))
        {
            let mut settings = Settings { method: entrant.method(), ..settings };
            settings.rounds = match entrant {
                Entrant::First => Some(0),
                Entrant::Proxy => Some(1),
                _ => settings.rounds,
            };
            if samples > 1 && settings.defaults().temperature == 0.0 {
                settings.temperature.get_or_insert(SAMPLING_TEMPERATURE);
            }
            let (is_second, model) = (endpoint.is_some_and(|own| own.0), endpoint.map(|own| own.1.clone()));
            let is_twin = is_second && models.len() > 1 && models[0].1 == models[1].1;
            let arm = |title: &str, reads_rationale| {
                let parts =
                    [title, model.as_deref().unwrap_or_default(), if is_twin { "second" } else { "" }];
                let name = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ");
                Self {
                    name,
                    model: model.clone(),
                    is_on_second_endpoint: is_second,
                    settings,
                    reads_rationale,
                }
            };
            let own = [arm(entrant.title(), entrant == Entrant::Proxy)]
                .into_iter()
                .chain((entrant == Entrant::Proxy).then(|| arm("Control", false)));
            let new: Vec<Self> = own.filter(|arm| !arms.contains(arm)).collect();
            arms.extend(new);
        }
        arms
    }

    /// The task as this arm is given it, in one sample.
    pub fn task_of(&self, problem: &Problem, sample: u32) -> Task {
        let mut task = problem.task.clone();
        if self.reads_rationale && !problem.rationales.is_empty() {
            let rationale = &problem.rationales[sample as usize % problem.rationales.len()];
            task.description =
                format!("{}\n\nWhy the program is wrong: {rationale}", task.description).trim().to_owned();
        }
        task
    }
}

/// The browser's store holds it, so a field is never renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Batch {
    pub name: String,
    pub tasks: Vec<String>,
    pub arms: Vec<Arm>,
    pub samples: u32,
    pub jobs: u32,
    /// No call starts once so many tokens are spent.
    pub token_budget: Option<usize>,
    pub limits: Limits,
}

/// One run of a batch: places in its tasks and its arms, and which sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key {
    pub task: usize,
    pub arm: usize,
    pub sample: u32,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BatchError {
    #[error("There is no task to run.")]
    NoTasks,
    #[error("Choose at least one method.")]
    NoArms,
    #[error(
        "{0} needs a model. With none, a batch can only grade given programs, and try Grounded's search."
    )]
    NoModel(String),
    #[error("The proxy evaluation needs tasks with rationales, such as those that a NExT batch exports.")]
    NoRationales,
    #[error("{0} has no test in Python, so nothing could grade it.")]
    NoTests(String),
}

impl Batch {
    /// Whether it can run on these, which are its tasks.
    pub fn check(&self, problems: &[Problem]) -> Result<(), BatchError> {
        let needs_model = |arm: &&Arm| {
            let plan = arm.settings.plan();
            arm.model.is_none() && ((plan.rounds > 0 && !plan.searches) || problems.iter().any(is_unwritten))
        };
        let error = match (self.arms.iter().find(needs_model), problems.iter().find(|own| is_untested(own))) {
            _ if problems.is_empty() => BatchError::NoTasks,
            _ if self.arms.is_empty() => BatchError::NoArms,
            (_, Some(problem)) => BatchError::NoTests(problem.name()),
            (Some(arm), _) if arm.settings.rounds == Some(0) => {
                BatchError::NoModel("Writing a program".to_owned())
            }
            (Some(arm), _) => BatchError::NoModel(arm.name.clone()),
            _ if self.arms.iter().any(|arm| arm.reads_rationale)
                && problems.iter().any(|own| own.rationales.is_empty()) =>
            {
                BatchError::NoRationales
            }
            _ => return Ok(()),
        };
        Err(error)
    }

    /// Not counting a call that fails and is made again.
    pub fn most_calls(&self, problems: &[Problem]) -> u64 {
        let of_arm = |arm: &Arm| {
            let (plan, repairable) = (arm.settings.plan(), problems.iter().filter(|own| own.is_repairable()));
            repairable.map(|own| plan.call_ceiling(is_unwritten(own))).fold(0, u64::saturating_add)
        };
        let once =
            self.arms.iter().filter(|arm| arm.model.is_some()).map(of_arm).fold(0, u64::saturating_add);
        once.saturating_mul(self.samples.into())
    }

    /// What running these of its tasks comes to, in a sentence.
    pub fn outlook(&self, problems: &[Problem]) -> String {
        let runs = problems.len().saturating_mul(self.arms.len()).saturating_mul(self.samples as usize);
        format!(
            "{}, which can take at most {}.",
            count(runs, "run"),
            count(self.most_calls(problems) as usize, "call")
        )
    }

    pub fn size(&self) -> usize {
        self.tasks.len().saturating_mul(self.arms.len()).saturating_mul(self.samples as usize)
    }

    /// Task by task, so that a batch that stops early still compares its arms on the same tasks.
    pub fn keys(&self) -> impl Iterator<Item = Key> + use<> {
        let (arms, samples) = (self.arms.len(), self.samples);
        (0..self.tasks.len()).flat_map(move |task| {
            (0..arms).flat_map(move |arm| (0..samples).map(move |sample| Key { task, arm, sample }))
        })
    }
}

fn is_untested(problem: &Problem) -> bool {
    let Task { code, tests, cases, .. } = &problem.task;
    let has_own =
        !tests.trim().is_empty() || !cases.is_empty() || code.contains("assert") || code.contains(">>>");
    problem.lacks_tests() || (problem.suite.is_none() && !has_own)
}

fn is_unwritten(problem: &Problem) -> bool {
    problem.task.first_job() != TaskKind::Repair
}

/// The problems' names, made distinct, since results are told apart by them.
pub fn distinct_names(problems: &[Problem]) -> Vec<String> {
    let mut seen = std::collections::HashMap::<String, usize>::new();
    let name =
        |problem: &Problem| match seen.entry(problem.name()).and_modify(|times| *times += 1).or_insert(1) {
            1 => problem.name(),
            times => format!("{} ({times})", problem.name()),
        };
    problems.iter().map(name).collect()
}
