//! The signals of the form for the next race or batch.

use std::sync::Arc;

use blockwise_lab::batch::{Batch, MethodChoice};
use blockwise_lab::dataset::{Dataset, Problem};
use blockwise_lab::setup::{self, Choices, Defaults, Endpoints, Numbers};
use leptos::prelude::*;

use super::Lab;
use crate::state::workspace::Workspace;

#[derive(Clone, Copy)]
pub struct Form {
    pub is_race: RwSignal<bool>,
    /// With its name.
    pub dataset: RwSignal<Option<Arc<(String, Dataset)>>>,
    /// Ids or bug types, with commas between them.
    pub only: RwSignal<String>,
    pub methods: RwSignal<Vec<MethodChoice>>,
    pub endpoints: RwSignal<Endpoints>,
    pub numbers: RwSignal<Numbers>,
    pub searches: RwSignal<bool>,
    pub shows_examples: RwSignal<bool>,
}

impl Form {
    pub fn new() -> Self {
        let Choices { methods, endpoints, numbers, searches, shows_examples } = Choices::default();
        Self {
            is_race: RwSignal::new(true),
            dataset: RwSignal::new(None),
            only: RwSignal::default(),
            methods: RwSignal::new(methods),
            endpoints: RwSignal::new(endpoints),
            numbers: RwSignal::new(numbers),
            searches: RwSignal::new(searches),
            shows_examples: RwSignal::new(shows_examples),
        }
    }

    pub fn use_dataset(self, name: String, dataset: Dataset) {
        self.methods.update(|methods| setup::fit_methods(methods, &dataset));
        self.only.set(String::new());
        self.is_race.set(false);
        self.dataset.set(Some(Arc::new((name, dataset))));
    }

    fn choices(self) -> Choices {
        Choices {
            methods: self.methods.get(),
            endpoints: self.endpoints.get(),
            numbers: self.numbers.get(),
            searches: self.searches.get(),
            shows_examples: self.shows_examples.get(),
        }
    }
}

impl Lab {
    /// The batch that the form describes, or what is still wanted.
    pub fn next_batch(self, workspace: Workspace) -> Result<(Batch, Vec<Problem>), String> {
        let (form, saved, second) = (self.form, self.settings.preferences.get(), self.settings.second.get());
        let defaults = Defaults {
            first_model: (!saved.is_paste() && !saved.url.is_empty()).then(|| saved.model.clone()),
            second_model: (!saved.is_paste() && !second.url.is_empty()).then_some(second.model),
            replies_are_pasted: saved.is_paste(),
            settings: saved.repair,
            limits: saved.limits,
        };
        let batch = if form.is_race.get() {
            if !workspace.help.get().allows(None) {
                return Err("Whoever shared this task does not allow repairs.".to_owned());
            }
            form.choices().race(&workspace.task.read(), &defaults)
        } else {
            let (name, dataset) =
                &*form.dataset.get().ok_or("Choose a data set, or drop one on the page.")?;
            form.choices().batch(name, dataset, &form.only.read(), &defaults)
        };
        batch.map_err(|error| error.to_string())
    }
}
