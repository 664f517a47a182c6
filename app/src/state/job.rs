//! Work in the background, of which there is one piece at a time.

use futures::future::{AbortHandle, abortable};
use leptos::prelude::*;

#[derive(Clone, Copy, Default)]
pub struct Job(RwSignal<Option<AbortHandle>>);

impl Job {
    /// Takes the place of the work under way. What it returns does the work, and gives None if that is stopped.
    pub fn start<Work: Future>(self, work: Work) -> impl Future<Output = Option<Work::Output>> {
        let (work, handle) = abortable(work);
        self.0.write().replace(handle.clone()).inspect(AbortHandle::abort);
        async move {
            let result = work.await.ok();
            // Otherwise the place is already empty, or another's.
            if !handle.is_aborted() {
                self.0.set(None);
            }
            result
        }
    }

    /// Returns whether there was any work.
    pub fn stop(self) -> bool {
        self.0.try_update(Option::take).flatten().inspect(AbortHandle::abort).is_some()
    }

    pub fn is_busy(self) -> bool {
        self.0.read().is_some()
    }
}
