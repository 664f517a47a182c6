//! What is kept of a test's run, once its recording is gone.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use blockwise_recording::Recording;
use blockwise_recording::ending::Ending;
use blockwise_recording::program::{Line, ScopeKind, Source};

#[derive(Clone, Debug, PartialEq)]
pub struct Footprint {
    pub steps: usize,
    pub lines: BTreeSet<Line>,
    /// The files of code that took part, by their paths.
    pub files: BTreeMap<Arc<str>, Involvement>,
}

/// The most that a file did in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Involvement {
    /// Only its top level ran.
    Loaded,
    Called,
    /// The exception that ended the run came through it.
    Raised,
}

impl Footprint {
    pub(crate) fn of(recording: &Recording) -> Self {
        let program = recording.program();
        let ran = recording.activations().iter().map(|activation| {
            let scope = recording.scope_of(activation.frame);
            (
                scope.span,
                if scope.kind == ScopeKind::Function { Involvement::Called } else { Involvement::Loaded },
            )
        });
        let frames = if let Ending::Raised(error) = recording.ending() { &error.frames[..] } else { &[] };
        let raised = frames.iter().filter_map(|frame| Some((frame.span?, Involvement::Raised)));
        let mut by_id = BTreeMap::new();
        for (span, involvement) in ran.chain(raised).filter(|(span, _)| span.source == Source::Code) {
            let most = by_id.entry(span.file).or_insert(involvement);
            *most = involvement.max(*most);
        }
        let files =
            by_id.into_iter().map(|(file, involvement)| (program.path(file).into(), involvement)).collect();
        Self { steps: recording.steps().len(), lines: recording.coverage(), files }
    }
}
