//! The run that the Compare view puts beside the one on show. It lasts as long as that view.

use std::sync::Arc;

use blockwise_models::comparison::{self, Rival, RivalId};
use blockwise_models::run::{Run, RunRequest};
use blockwise_running::runner::EngineError;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::conversation::Conversation;
use super::runs::Runs;

#[derive(Clone)]
pub enum OtherRun {
    Awaited,
    Stopped,
    Failed(EngineError),
    Recorded(Arc<Run>),
}

#[derive(Clone, Copy)]
pub struct Comparison {
    pub rivals: Memo<Vec<Rival>>,
    pub rival: Memo<Option<Rival>>,
    pub other: RwSignal<OtherRun>,
    run: StoredValue<Arc<Run>>,
    choice: RwSignal<Option<RivalId>>,
    runs: Runs,
}

impl Comparison {
    pub fn new(run: Arc<Run>, choice: RwSignal<Option<RivalId>>, runs: Runs, repair: Conversation) -> Self {
        let run = StoredValue::new(run);
        let rivals = Memo::new(move |_| {
            repair.with(|repair| comparison::rivals(&run.read_value(), repair, &runs.results.read()))
        });
        let rival = Memo::new(move |_| comparison::chosen(&rivals.read(), choice.read().as_ref()).cloned());
        let comparison = Self { rivals, rival, other: RwSignal::new(OtherRun::Awaited), run, choice, runs };
        Effect::new(move || comparison.record());
        comparison
    }

    pub fn choose(self, at: usize) {
        let chosen = self.rivals.read_untracked().get(at).map(|rival| rival.id.clone());
        self.choice.set(chosen);
    }

    pub fn swap_sides(self) {
        let (Some(rival), run) = (self.rival.get_untracked(), self.run.get_value()) else { return };
        self.choice.set(Some(RivalId::of(&run)));
        self.runs.inspect(rival.request(&run), None);
    }

    pub fn stop(self) {
        self.runs.comparing.stop();
    }

    /// Records the rival's run, unless that was kept.
    pub fn record(self) {
        let Self { rival, other, runs, .. } = self;
        other.set(OtherRun::Awaited);
        let Some(wanted) = rival.get() else { return };
        // Whose code it is matters only once it is on show.
        let request = RunRequest { candidate_of_round: None, ..wanted.request(&self.run.read_value()) };
        if let Some(kept) = runs.results.read_untracked().kept_run(&request) {
            return other.set(OtherRun::Recorded(kept));
        }
        let work = async move { request.record(&runs.python, &runs.results.get_untracked()).await };
        let job = runs.comparing.start(work);
        spawn_local(async move {
            match job.await {
                _ if rival.try_get_untracked().flatten() != Some(wanted) => {}
                Some(Ok(run)) => {
                    let run = Arc::new(run);
                    runs.keep(&run);
                    other.set(OtherRun::Recorded(run));
                }
                Some(Err(error)) => other.set(OtherRun::Failed(error)),
                // A later job has taken its place.
                None if untrack(|| runs.comparing.is_busy()) => {}
                None => other.set(OtherRun::Stopped),
            }
        });
    }
}
