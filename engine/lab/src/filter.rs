//! Finding the tasks of a batch by how their runs went.

use std::collections::BTreeMap;

use crate::batch::RunPosition;
use crate::batch_run::Score;

pub fn runs_of(scores: &BTreeMap<RunPosition, Score>, task: usize) -> impl Iterator<Item = &Score> {
    let first_of = |task| RunPosition { task, ..RunPosition::default() };
    scores.range(first_of(task)..first_of(task + 1)).map(|(_, score)| score)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Filter {
    All,
    Failed,
    Repaired,
    Mixed,
    Hidden,
    Contradicted,
    Endpoint,
}

impl Filter {
    /// The places of the tasks that it admits, and that have `query` in their id or their bug type.
    pub fn tasks(self, scores: &BTreeMap<RunPosition, Score>, query: &str) -> Vec<usize> {
        let (scores, query) = (Vec::from_iter(scores.values()), query.trim().to_lowercase());
        let is_found = |run: &Score| {
            [&run.task_id, &run.bug_type].iter().any(|text| text.to_lowercase().contains(&query))
        };
        scores
            .chunk_by(|one, next| one.position.task == next.position.task)
            .filter(|runs| is_found(runs[0]) && self.admits(runs))
            .map(|runs| runs[0].position.task)
            .collect()
    }

    fn admits(self, runs: &[&Score]) -> bool {
        let any = |is_it: fn(&Score) -> bool| runs.iter().any(|run| run.is_finished() && is_it(run));
        match self {
            Self::All => true,
            Self::Failed => any(|run| !run.passed),
            Self::Repaired => any(|run| run.passed && !run.first_passed),
            Self::Mixed => any(|run| run.passed) && any(|run| !run.passed),
            Self::Hidden => any(|run| run.failed_only_hidden),
            Self::Contradicted => any(|run| run.claims_contradicted > 0),
            Self::Endpoint => runs.iter().any(|run| run.endpoint_failure.is_some()),
        }
    }
}
