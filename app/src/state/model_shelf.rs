//! The models that this browser has or can get.

use std::cell::RefCell;

use blockwise_llm::local::faults::Fault;
use blockwise_llm::local::files::{self, Offer};
use blockwise_models::endpoint_form::FormStatus;
use blockwise_repair::model::{Progress, Prompt};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::endpoint_form::EndpointForm;
use super::job::Job;
use super::settings::Settings;
use crate::local_model::store;

const TRIAL_TOKENS: usize = 8;

/// A download goes on when the dialog is closed, so this outlives it.
#[derive(Clone, Copy)]
pub struct ModelShelf {
    /// Each name, with its size.
    pub stored: RwSignal<Vec<(String, u64)>>,
    pub offers: RwSignal<Vec<Offer>>,
    /// One whose address was typed, which waits for the user to agree to its size.
    pub proposed: RwSignal<Option<Offer>>,
    /// The bytes that have been stored, and of how many.
    pub progress: RwSignal<Option<(u64, Option<u64>)>>,
    pub job: Job,
    pub status: RwSignal<Option<FormStatus>>,
    /// The name of the one that was added last.
    pub added: RwSignal<Option<String>>,
    settings: Settings,
}

impl ModelShelf {
    pub fn new(settings: Settings) -> Self {
        let (stored, offers, proposed, progress, job, status, added) = Default::default();
        Self { stored, offers, proposed, progress, job, status, added, settings }
    }

    /// Has the form follow what is stored: it takes a model that is added, and drops one that is deleted.
    pub fn show_in(self, form: EndpointForm) {
        self.offers.set(files::listed().into());
        spawn_local(async move {
            self.list().await;
            match store::hosted().await {
                Ok(hosted) => self.offers.set([hosted, files::listed().into()].concat()),
                Err(why) => self.status.set(Some(FormStatus::Bad(why))),
            }
        });
        let choose = move |stored: &Vec<(String, u64)>, _: Option<&_>, _| {
            let wanted =
                [self.added.try_update(Option::take).flatten(), Some(form.endpoint.get_untracked().model)];
            let names = stored.iter().map(|(name, _)| name.clone());
            let chosen = wanted
                .into_iter()
                .flatten()
                .chain(names.clone())
                .find(|wanted| names.clone().any(|name| name == *wanted));
            form.edit(|endpoint| endpoint.model = chosen.unwrap_or_default());
        };
        Effect::watch(move || self.stored.get(), choose, false);
    }

    async fn list(self) {
        match store::list().await {
            Ok(stored) => self.stored.set(stored),
            Err(fault) => self.status.set(Some(FormStatus::Bad(fault.message()))),
        }
    }

    pub fn stop(self) {
        self.job.stop();
        self.progress.set(None);
        spawn_local(self.list());
    }

    /// What the work returns is told to the user.
    fn attend(self, work: impl Future<Output = Result<Option<String>, String>> + 'static) {
        let work = self.job.start(work);
        self.status.set(None);
        spawn_local(async move {
            if let Some(result) = work.await {
                self.stop();
                self.status.set(
                    result.map_or_else(|why| Some(FormStatus::Bad(why)), |news| news.map(FormStatus::Good)),
                );
            }
        });
    }

    pub fn measure(self, typed: String) {
        self.proposed.set(None);
        self.attend(async move {
            let measured = async {
                store::measured(Offer::at(&typed, &window().location().href().unwrap_or_default())?).await
            };
            self.proposed.set(Some(measured.await.map_err(|fault| fault.message())?));
            Ok(None)
        });
    }

    pub fn download(self, offer: Offer) {
        self.proposed.set(None);
        self.add(offer.name.clone(), offer.bytes, async move |name, progress| {
            store::download(name, &offer, progress).await
        });
    }

    pub fn copy(self, file: web_sys::File) {
        self.add(files::name_of(&file.name()), Some(file.size() as u64), async move |name, progress| {
            store::copy(name, &file, progress).await
        });
    }

    fn add(
        self,
        wanted: String,
        bytes: Option<u64>,
        keep: impl AsyncFnOnce(&str, Box<dyn Fn(u64)>) -> Result<(), Fault> + 'static,
    ) {
        let name = files::free_name(
            &wanted,
            &Vec::from_iter(self.stored.read_untracked().iter().map(|(name, _)| &**name)),
        );
        self.progress.set(Some((0, bytes)));
        self.attend(async move {
            let progress =
                move |done| self.progress.write().iter_mut().for_each(|progress| progress.0 = done);
            keep(&name, Box::new(progress)).await.map_err(|fault| fault.message())?;
            self.progress.set(None);
            let loaded = self.settings.local_model.load(&name).await;
            // One that only lacks memory now may run later.
            match loaded {
                Err(Fault::Damaged(_)) => _ = store::delete(&name).await,
                _ => self.added.set(Some(name.clone())),
            }
            loaded
                .map(|()| Some(format!("{name} is stored in this browser, and works with no network.")))
                .map_err(|fault| fault.message())
        });
    }

    pub fn delete(self, name: String) {
        self.settings.local_model.unload_if(|loaded| loaded == name);
        self.settings.forget_local_model(&name);
        self.attend(
            async move { store::delete(&name).await.map(|()| None).map_err(|fault| fault.message()) },
        );
    }

    pub fn measure_speed(self, name: String) {
        self.attend(async move {
            let prompt = Prompt::trial("Count from 1 to 20.", TRIAL_TOKENS);
            let speed = RefCell::new(None);
            let note = |progress| {
                if let Progress::Note(note) = progress {
                    speed.replace(Some(note));
                }
            };
            self.settings.local_model.complete(&name, &prompt, &note).await.map_err(|error| error.message)?;
            Ok(speed.take())
        });
    }
}
