//! What a batch is made of: each task, by each arm, so many times.

use blockwise_project::limits::Limits;
use blockwise_project::task::Task;
use blockwise_project::text::count;
use blockwise_repair::methods::{EditedPrompts, Method, Settings};
use blockwise_repair::model::{ModelError, ModelErrorKind};
use serde::{Deserialize, Serialize};

use crate::dataset::Problem;

/// NExT's. At a temperature of 0, every sample would be the same.
const SAMPLING_TEMPERATURE: f64 = 0.8;

/// What can be chosen to take part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum MethodChoice {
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

impl MethodChoice {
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

    /// A race is of repairs, on a task that has no rationales.
    pub fn can_race(self) -> bool {
        !matches!(self, Self::First | Self::Proxy)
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
    /// Empty for the method as it is.
    #[serde(skip_serializing_if = "EditedPrompts::is_empty")]
    pub prompts: EditedPrompts,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prices: Option<Prices>,
}

/// For a million tokens, in any currency.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prices {
    pub input: f64,
    pub output: f64,
}

impl Prices {
    pub fn cost(self, tokens: usize, reply_tokens: usize) -> f64 {
        (tokens.saturating_sub(reply_tokens) as f64 * self.input + reply_tokens as f64 * self.output) / 1e6
    }
}

impl Arm {
    /// `models` says of each endpoint whether it is the second, and names its model.
    pub fn all(
        methods: &[MethodChoice],
        models: &[(bool, String)],
        settings: Settings,
        samples: u32,
    ) -> Vec<Self> {
        let endpoints: Vec<Option<&(bool, String)>> =
            if models.is_empty() { vec![None] } else { models.iter().map(Some).collect() };
        let mut arms: Vec<Self> = Vec::new();
        for (&method, endpoint) in
            methods.iter().flat_map(|method| endpoints.iter().map(move |endpoint| (method, *endpoint)))
        {
            let mut settings = Settings { method: method.method(), ..settings };
            settings.rounds = match method {
                MethodChoice::First => Some(0),
                MethodChoice::Proxy => Some(1),
                _ => settings.rounds,
            };
            if samples > 1 && settings.defaults().temperature == 0.0 {
                settings.temperature.get_or_insert(SAMPLING_TEMPERATURE);
            }
            let (is_second, model) =
                (endpoint.is_some_and(|(is_second, _)| *is_second), endpoint.map(|(_, model)| model.clone()));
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
                    ..Self::default()
                }
            };
            let offered = [arm(method.title(), method == MethodChoice::Proxy)]
                .into_iter()
                .chain((method == MethodChoice::Proxy).then(|| arm("Control", false)));
            let new: Vec<Self> = offered.filter(|arm| !arms.contains(arm)).collect();
            arms.extend(new);
        }
        arms
    }

    /// Each with its endpoint's prices, and followed by its variant if any of the edited prompts is its own.
    pub fn priced_and_varied(
        arms: Vec<Self>,
        prices: [Option<Prices>; 2],
        edited: &EditedPrompts,
    ) -> Vec<Self> {
        let both = |arm: Self| {
            let prices = prices[usize::from(arm.is_on_second_endpoint)].filter(|_| arm.model.is_some());
            let (arm, mut prompts) = (Self { prices, ..arm }, edited.clone());
            prompts.keep_those_of(arm.settings.method);
            let is_varied = !prompts.is_empty() && arm.model.is_some() && arm.settings.rounds != Some(0);
            let variant =
                is_varied.then(|| Self { name: format!("{} · edited", arm.name), prompts, ..arm.clone() });
            [arm].into_iter().chain(variant)
        };
        arms.into_iter().flat_map(both).collect()
    }

    /// Whether the runs of the two may be counted together.
    pub fn is_like(&self, other: &Self) -> bool {
        *self == Self { is_on_second_endpoint: self.is_on_second_endpoint, ..other.clone() }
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

/// Where a run stands in its batch: places in its tasks and its arms, and which sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RunPosition {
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
    #[error("{0}")]
    BadPrompt(String),
}

impl Batch {
    /// Whether it can run on these, which are its tasks.
    pub fn check(&self, problems: &[Problem]) -> Result<(), BatchError> {
        if let Some(flaw) = self.arms.iter().find_map(|arm| arm.prompts.flaw()) {
            return Err(BatchError::BadPrompt(flaw));
        }
        let Some(first) = problems.first() else { return Err(BatchError::NoTasks) };
        if self.arms.is_empty() {
            return Err(BatchError::NoArms);
        }
        let untested = problems.iter().find(|problem| problem.lacks_tests());
        if let Some(problem) = untested.or(problems.iter().all(Problem::is_untested).then_some(first)) {
            return Err(BatchError::NoTests(problem.name()));
        }
        let calls_to_repair = |arm: &Arm| {
            let settings = arm.settings.resolved();
            settings.rounds > 0 && !settings.searches
        };
        let lacks_model = |arm: &&Arm| {
            arm.model.is_none() && (calls_to_repair(arm) || problems.iter().any(Problem::is_unwritten))
        };
        if let Some(arm) = self.arms.iter().find(lacks_model) {
            let work = if calls_to_repair(arm) { &arm.name } else { "Writing a program" };
            return Err(BatchError::NoModel(work.to_owned()));
        }
        if self.arms.iter().any(|arm| arm.reads_rationale)
            && problems.iter().any(|problem| problem.rationales.is_empty())
        {
            return Err(BatchError::NoRationales);
        }
        Ok(())
    }

    /// Runs of another model must not go into the batch under its name. `models` are those of the first
    /// endpoint and the second, where they are set.
    pub fn check_models(&self, models: [Option<&str>; 2]) -> Result<(), ModelError> {
        for arm in &self.arms {
            let (current, setting) =
                if arm.is_on_second_endpoint { (models[1], "second model") } else { (models[0], "model") };
            if let Some(model) = arm.model.as_deref().filter(|&model| current != Some(model)) {
                let message = format!(
                    "This batch began with the model \"{model}\". Set the {setting} to that, and resume."
                );
                return Err(ModelError::new(ModelErrorKind::UnknownModel, message));
            }
        }
        Ok(())
    }

    /// Not counting a call that fails and is made again.
    pub fn most_calls(&self, problems: &[Problem]) -> u64 {
        let of_arm = |arm: &Arm| {
            let settings = arm.settings.resolved();
            let repairable = problems.iter().filter(|problem| problem.is_repairable());
            repairable
                .map(|problem| settings.call_ceiling(problem.is_unwritten()))
                .fold(0, u64::saturating_add)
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
    pub fn positions(&self) -> impl Iterator<Item = RunPosition> + use<> {
        let (arms, samples) = (self.arms.len(), self.samples);
        (0..self.tasks.len()).flat_map(move |task| {
            (0..arms).flat_map(move |arm| (0..samples).map(move |sample| RunPosition { task, arm, sample }))
        })
    }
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
