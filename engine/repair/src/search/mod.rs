//! Repair with no model: tries one small edit after another, at the most suspect places first.

mod edits;

use blockwise_analysis::ranking::Suspect;
use blockwise_recording::Recording;
use blockwise_running::runner::{EngineError, Runner};
use blockwise_running::variants::Variants;
pub use edits::Edit;

/// In runs of one short test. The budget is work and not time, so that a search always ends alike.
const BUDGET: usize = 160;
/// Edits after the first that passes are its rivals, which show where the tests leave room for doubt.
const MOST_FINDS: usize = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Search {
    pub tried: usize,
    /// Each passes every visible test.
    pub finds: Vec<Edit>,
}

/// `recording` is the failing run that the suspects are of.
pub(crate) async fn run(
    variants: &Variants<'_, impl Runner>,
    recording: &Recording,
    suspects: &[Suspect],
) -> Result<Search, EngineError> {
    let (code, mut search) = (&recording.program().sources.code, Search::default());
    let (start, mut budget) = (variants.work(), BUDGET);
    for edit in edits::at(recording, suspects, variants.runner.parse(code).await?) {
        if variants.work() - start >= budget || search.finds.len() == MOST_FINDS {
            break;
        }
        search.tried += 1;
        if variants.passes(&edit.apply(code)).await? {
            search.finds.push(edit);
            budget = budget.min(variants.work() - start + BUDGET / 4);
        }
    }
    Ok(search)
}
