//! Repair with no model: tries one small edit after another, at the most suspect places first.

mod edits;

use blockwise_analysis::ranking::Suspect;
use blockwise_recording::Recording;
use blockwise_recording::program::SourceFile;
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
    let (project, mut search) = (variants.original(), Search::default());
    let is_suspected = |file: &&SourceFile| {
        suspects.iter().any(|suspect| recording.program().site(suspect.site).span.file == file.id)
    };
    let files = Vec::from_iter(recording.program().code_files().filter(is_suspected));
    let lines = variants.runner.parse_each(&Vec::from_iter(files.iter().map(|file| &*file.text))).await?;
    let (start, mut budget) = (variants.work(), BUDGET);
    for edit in edits::at(recording, suspects, files.iter().map(|file| file.id).zip(lines)) {
        if variants.work() - start >= budget || search.finds.len() == MOST_FINDS {
            break;
        }
        search.tried += 1;
        if variants.passes(&edit.apply(project)).await? {
            search.finds.push(edit);
            budget = budget.min(variants.work() - start + BUDGET / 4);
        }
    }
    Ok(search)
}
