//! The choices for the next race or batch, and the batch that they make.

use std::sync::Arc;

use blockwise_lab::batch::{self, Arm, Batch, Entrant};
use blockwise_lab::dataset::{Dataset, Problem};
use blockwise_repair::methods::Settings;
use leptos::prelude::*;

use crate::state::State;

/// In a race every method has the same, where each would otherwise have its own.
pub const RACE_ROUNDS: u32 = 3;
pub const RACE_TRIES: u32 = 1;

#[derive(Clone, Copy, PartialEq)]
pub enum Endpoints {
    First,
    Second,
    Both,
}

#[derive(Clone, Default, PartialEq)]
pub struct Numbers {
    pub tasks: Option<u32>,
    pub samples: Option<u32>,
    pub rounds: Option<u32>,
    pub tries: Option<u32>,
    pub jobs: Option<u32>,
    pub tokens: Option<u32>,
    pub temperature: Option<f64>,
}

#[derive(Clone, Copy)]
pub struct Form {
    pub is_race: RwSignal<bool>,
    /// With its name.
    pub dataset: RwSignal<Option<Arc<(String, Dataset)>>>,
    /// Ids or bug types, with commas between them.
    pub only: RwSignal<String>,
    pub entrants: RwSignal<Vec<Entrant>>,
    pub endpoints: RwSignal<Endpoints>,
    pub numbers: RwSignal<Numbers>,
    pub searches: RwSignal<bool>,
    pub shows_examples: RwSignal<bool>,
}

impl Form {
    pub fn new() -> Self {
        Self {
            is_race: RwSignal::new(true),
            dataset: RwSignal::new(None),
            only: RwSignal::default(),
            entrants: RwSignal::new(vec![Entrant::Grounded, Entrant::Ldb]),
            endpoints: RwSignal::new(Endpoints::First),
            numbers: RwSignal::default(),
            searches: RwSignal::new(true),
            shows_examples: RwSignal::new(true),
        }
    }

    pub fn use_dataset(self, name: String, dataset: Dataset) {
        let has_rationales = dataset.problems.first().is_some_and(|own| !own.rationales.is_empty());
        self.entrants.update(|own| own.retain(|&entrant| !has_rationales && entrant != Entrant::Proxy));
        self.entrants.write().extend(has_rationales.then_some(Entrant::Proxy));
        self.only.set(String::new());
        self.is_race.set(false);
        self.dataset.set(Some(Arc::new((name, dataset))));
    }

    fn chosen(self) -> Result<(String, Vec<Problem>), String> {
        let (name, dataset) = &*self.dataset.get().ok_or("Choose a data set, or drop one on the page.")?;
        let only = self.only.get();
        let words: Vec<&str> = only.split(',').map(str::trim).filter(|word| !word.is_empty()).collect();
        let is_named = |problem: &Problem, word: &str| problem.name() == word || problem.bug_type == word;
        if let Some(unknown) =
            words.iter().find(|word| !dataset.problems.iter().any(|own| is_named(own, word)))
        {
            return Err(format!("No task has the id or the bug type {unknown}."));
        }
        let chosen = dataset
            .problems
            .iter()
            .filter(|own| words.is_empty() || words.iter().any(|word| is_named(own, word)));
        Ok((
            name.clone(),
            chosen
                .take(self.numbers.read().tasks.map_or(usize::MAX, |most| most as usize))
                .cloned()
                .collect(),
        ))
    }
}

impl State {
    /// Or what is still wanted.
    pub fn planned_batch(self) -> Result<(Batch, Vec<Problem>), String> {
        let (form, saved) = (self.lab.form, self.settings.saved.get());
        let (is_race, numbers) = (form.is_race.get(), form.numbers.get());
        let (name, problems) = if is_race { self.race_task()? } else { form.chosen()? };
        let second = self.settings.second.get();
        let first = (!saved.is_paste() && !saved.url.is_empty()).then(|| (false, saved.model.clone()));
        let second = || {
            (!second.url.is_empty())
                .then(|| (true, second.model.clone()))
                .ok_or("Set the second model first.")
        };
        let models = match form.endpoints.get() {
            Endpoints::First => Vec::from_iter(first),
            Endpoints::Second => vec![second()?],
            Endpoints::Both => vec![first.ok_or("Choose the first model, under Model.")?, second()?],
        };
        let settings = Settings {
            rounds: numbers.rounds.or(is_race.then_some(RACE_ROUNDS)),
            samples: numbers.tries.or(is_race.then_some(RACE_TRIES)),
            temperature: numbers.temperature,
            token_budget: numbers.tokens.filter(|_| is_race).or(saved.repair.token_budget),
            skips_search: !form.searches.get(),
            skips_examples: !form.shows_examples.get(),
            ..saved.repair
        };
        let samples = numbers.samples.filter(|_| !is_race).unwrap_or(1);
        let is_chosen = |own: &Entrant| {
            form.entrants.read().contains(own) && !(is_race && matches!(own, Entrant::First | Entrant::Proxy))
        };
        let arms =
            Arm::all(&Vec::from_iter(Entrant::ALL.into_iter().filter(is_chosen)), &models, settings, samples);
        let batch = Batch {
            name,
            tasks: batch::distinct_names(&problems),
            samples,
            jobs: if is_race { arms.len() as u32 } else { numbers.jobs.unwrap_or(1) },
            arms,
            token_budget: numbers.tokens.filter(|_| !is_race).map(|tokens| tokens as usize),
            limits: saved.limits,
        };
        let paste = if saved.is_paste() { " The Lab cannot wait for pasted replies." } else { "" };
        batch.check(&problems).map_err(|error| format!("{error}{paste}"))?;
        Ok((batch, problems))
    }

    fn race_task(self) -> Result<(String, Vec<Problem>), String> {
        if !self.workspace.help.get().allows(None) {
            return Err("Whoever shared this task does not allow repairs.".to_owned());
        }
        let task = self.workspace.task.get().tidied();
        Ok((format!("Race: {}", task.title()), vec![Problem::new(task.title().into(), task)]))
    }
}
