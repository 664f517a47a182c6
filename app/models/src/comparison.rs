//! The runs that the one on show can be compared with.

use blockwise_project::project::Project;
use blockwise_repair::transcript::Stage;
use blockwise_running::runner::Entry;
use blockwise_running::suite::TestResult;

use crate::conversation::Conversation;
use crate::results::Results;
use crate::run::{Run, RunRequest, runs_alike};

/// Another run of the same task: of other code, or from another entry.
#[derive(Clone, Debug, PartialEq)]
pub struct RivalId {
    pub project: Project,
    pub entry: Entry,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rival {
    pub id: RivalId,
    pub label: String,
    stage: Option<Stage>,
}

impl RivalId {
    pub fn of(run: &Run) -> Self {
        Self { project: run.task.project.clone(), entry: run.entry }
    }
}

impl Rival {
    pub fn request(&self, on_show: &Run) -> RunRequest {
        let task = on_show.task.with_project(self.id.project.clone());
        RunRequest { task, entry: self.id.entry, candidate_of_round: self.stage }
    }
}

/// The likeliest first: other versions of the program, and then other tests.
pub fn rivals(run: &Run, repair: &Conversation, results: &Results) -> Vec<Rival> {
    versions(run, repair).into_iter().chain(other_tests(run, results)).collect()
}

/// The one that the user chose, if it is still on offer, or else the likeliest.
pub fn chosen<'a>(rivals: &'a [Rival], choice: Option<&RivalId>) -> Option<&'a Rival> {
    rivals.iter().find(|rival| Some(&rival.id) == choice).or(rivals.first())
}

/// The user's run that a round of the repair was about, and the same run of its candidate.
pub fn around_round(repair: &Conversation, round: usize) -> Option<(RunRequest, Option<RivalId>)> {
    let (task, round) = (repair.task.as_deref()?, repair.transcript.rounds.get(round)?);
    let rival = round
        .candidate
        .as_ref()
        .map(|candidate| RivalId { project: candidate.project.clone(), entry: round.entry });
    Some((RunRequest::new(task.clone(), round.entry), rival))
}

fn versions(run: &Run, repair: &Conversation) -> Vec<Rival> {
    let repaired = repair.task.as_ref().filter(|task| {
        task.project.with_code_of(&run.task.project) == run.task.project
            && runs_alike(&task.with_project(run.task.project.clone()), &run.task)
    });
    let Some(task) = repaired else { return Vec::new() };
    let candidates = repair.transcript.rounds.iter().rev().filter_map(|round| {
        Some((
            format!("After the repair: {}", round.stage),
            &round.candidate.as_ref()?.project,
            Some(round.stage),
        ))
    });
    std::iter::once(("Before the repair".to_owned(), &task.project, None))
        .chain(candidates)
        .filter(|(_, project, _)| **project != run.task.project && project.has_code())
        .map(|(label, project, stage)| Rival {
            id: RivalId { project: project.clone(), entry: run.entry },
            label,
            stage,
        })
        .collect()
}

/// Those with the opposite result first.
fn other_tests(run: &Run, results: &Results) -> Vec<Rival> {
    let known = if runs_alike(&results.task, &run.task) { &results.report.results[..] } else { &[] };
    let passes = |index: usize| known.get(index).filter(|result| result.is_evidence()).map(TestResult::is_ok);
    let mut tests: Vec<usize> =
        (0..run.suite.tests.len()).filter(|&index| Some(index) != run.entry.test()).collect();
    tests.retain(|&index| !run.suite.tests[index].is_veiled(&run.task));
    // Neighbouring tests tend to be the most alike.
    let here = run.entry.test().unwrap_or(0);
    tests.sort_by_key(|&index| (passes(index) == Some(run.result.is_ok()), index.abs_diff(here)));
    let rival = |index: usize| {
        let result = passes(index).map_or("", |passes| if passes { "Passes: " } else { "Fails: " });
        Rival {
            id: RivalId { entry: Entry::Test(index), ..RivalId::of(run) },
            label: format!("{result}{}", run.suite.tests[index].name),
            stage: run.candidate_of_round,
        }
    };
    tests.into_iter().map(rival).collect()
}
