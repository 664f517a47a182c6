//! Where a failing run first goes another way than a passing one.

use blockwise_analysis::alignment::{Alignment, Parting, Track};
use blockwise_analysis::steps;
use blockwise_project::text::{clip_middle, one_line};
use blockwise_recording::Recording;
use blockwise_running::runner::{EngineError, Runner};
use blockwise_running::suite::TestResult;

use super::attempt::{Attempt, Failure};
use super::prompts::{self, fill};

const LONGEST_TEST: usize = 200;

/// The last step that the two share, and how they part, in words.
/// Against the passing test that runs the most similar lines.
pub async fn parting(
    runner: &impl Runner,
    attempt: &Attempt,
    failure: &Failure,
) -> Result<Option<(usize, String)>, EngineError> {
    let (report, failing) = (&attempt.report, &failure.recording);
    let lines = failing.coverage();
    let passing = report.visible().filter(|&test| {
        report.results[test] == TestResult::Passed && !report.footprints[test].lines.is_empty()
    });
    let distance = |&test: &usize| {
        (report.footprints[test].lines.symmetric_difference(&lines).count(), report.footprints[test].steps)
    };
    let Some(nearest) = passing.min_by_key(distance).filter(|_| !failure.is_ok && failure.test.is_some())
    else {
        return Ok(None);
    };
    let other = attempt.record(runner, nearest).await?;
    let tracks = [failure, &other].map(|run| Track::of(&run.recording, run.test.as_ref()));
    let alignment = Alignment::new([failing, &other.recording], [&tracks[0], &tracks[1]], false);
    let Some(Parting::Path(row)) = alignment.parting else { return Ok(None) };
    let shared =
        [Some(row), row.checked_sub(1)].into_iter().flatten().find_map(|row| match alignment.pair(row) {
            [Some(here), Some(there)] if failing.site_at(here).is_some() => Some((here, there)),
            _ => None,
        });
    let way =
        |recording: &Recording, step: usize| match (recording.outcome(step), steps::outcome(recording, step))
        {
            (Some(true), None) => "goes round".to_owned(),
            (_, Some((_, "done"))) => "ends".to_owned(),
            (_, Some((_, word))) => format!("is {word}"),
            _ => "goes on".to_owned(),
        };
    Ok(shared
        .map(|(here, there)| (here, way(failing, here), way(&other.recording, there)))
        .filter(|(_, a, b)| a != b)
        .map(|(step, here, there)| {
            let test = clip_middle(&one_line(&report.suite.tests[nearest].name), LONGEST_TEST);
            let values = [
                ("test", &*test),
                ("step", &(step + 1).to_string()),
                ("code", &steps::code(failing, step)),
                ("here", &here),
                ("there", &there),
            ];
            (step, fill(prompts::GROUNDED_PARTING, &values))
        }))
}
