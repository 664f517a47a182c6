//! Builds a long recording's indexes just after its run, a piece at a time, so that no view has to on opening.

use std::sync::Arc;

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::runs::{Runs, Shown};

/// A shorter recording is indexed too quickly for anyone to notice.
const LONG_RECORDING: usize = 50_000;
/// Long enough for a frame to be drawn, and input to be handled.
const PAUSE_MILLISECONDS: u32 = 20;

const PIECES: [fn(&Shown); 4] = [
    |own| _ = own.indexes.track(&own.recording, own.test()),
    |own| own.recording.prepare(),
    |own| _ = own.indexes.flow(&own.recording, 0),
    |own| _ = own.calls(),
];

pub fn keep_ahead(runs: Runs) {
    Effect::new(move || {
        let is_long = |own: &Arc<Shown>| own.recording.steps().len() >= LONG_RECORDING;
        let Some(shown) = runs.shown.get().filter(|own| !runs.is_running.get() && is_long(own)) else {
            return;
        };
        // The other runs are only ever compared with.
        let others = runs
            .tested
            .read_untracked()
            .kept
            .iter()
            .filter(|own| is_long(own))
            .map(|own| (Arc::downgrade(own), PIECES[0]))
            .collect::<Vec<_>>();
        let work = PIECES.map(|piece| (Arc::downgrade(&shown), piece)).into_iter().chain(others);
        spawn_local(async move {
            for (run, piece) in work {
                TimeoutFuture::new(PAUSE_MILLISECONDS).await;
                run.upgrade().as_deref().map(piece);
            }
        });
    });
}
