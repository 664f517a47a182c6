//! Three hints: where to look, what to notice there, and what kind of change is needed.

use blockwise_analysis::steps;
use blockwise_project::diff;
use blockwise_project::patch::Patch;
use blockwise_recording::Recording;
use blockwise_recording::program::{Line, Source};
use blockwise_running::suite::TestResult;

use super::account::ending;
use super::remark;
use crate::findings::Finding;
use crate::methods::Rung;
use crate::methods::study::Study;
use crate::search::{Choice, Fix};
use crate::transcript::Remark;

const MOST_VALUES: usize = 4;

/// What the three hints are about.
struct Lead<'a> {
    line: Line,
    step: Option<usize>,
    finding: Option<&'a Finding>,
    /// None if nothing is known but that the line is suspect.
    advice: Option<&'static str>,
}

fn lead<'a>(study: &'a Study, fix: Option<&Fix>) -> Option<Lead<'a>> {
    let (recording, program) = (&study.failure.recording, study.failure.recording.program());
    let of_finding = |finding: &'a Finding| Lead {
        line: finding.line.clone(),
        step: Some(finding.step),
        finding: Some(finding),
        advice: Some(finding.advice),
    };
    let last_run = |line: &Line| {
        let sites =
            (0..program.sites.len() as u32).filter(|&site| program.line(program.site(site).span) == *line);
        sites.filter_map(|site| recording.site_steps(site).last()).max().map(|&step| step as usize)
    };
    if let Some(fix) = fix {
        let patch = Patch::between(&study.attempt.task.project, &fix.attempt.task.project);
        let file = patch.files().first()?;
        let lines = Vec::from_iter(
            diff::changed_places(&file.old, &file.new)
                .into_iter()
                .flatten()
                .map(|number| Line::new(&file.path, number)),
        );
        let is_behind_it = |finding: &&Finding| finding.advice == fix.advice || lines.contains(&finding.line);
        let line = lines.iter().find(|line| last_run(line).is_some()).or(lines.first())?;
        let own = Lead { line: line.clone(), step: last_run(line), finding: None, advice: Some(fix.advice) };
        return Some(study.findings.iter().find(is_behind_it).map_or(own, of_finding));
    }
    let suspected = || {
        let crashed = study.case().result();
        let span = if let TestResult::Raised(error) = &crashed {
            error.span().filter(|span| span.source == Source::Code)
        } else {
            None
        };
        let line =
            program.line(span.or(study.suspects.first().map(|suspect| program.site(suspect.site).span))?);
        Some(Lead { step: last_run(&line), line, finding: None, advice: None })
    };
    study.findings.first().map(of_finding).or_else(suspected)
}

pub fn hint(rung: Rung, study: &Study, choice: &Choice) -> Vec<Remark> {
    let fix = if let Choice::Fix(fix) = choice { Some(&**fix) } else { None };
    let (recording, result) = (&study.failure.recording, study.case().result());
    let Some(Lead { line, step, finding, advice }) = lead(study, fix) else { return ending(study, &result) };
    let file = if recording.program().has_modules() { format!(" of {}", line.path) } else { String::new() };
    let place = format!("line {}{file}", line.number);
    match (rung, finding, advice) {
        (Rung::Where, _, Some(_)) => {
            vec![remark(format!("Look at {place}, and watch what happens there in this run."), step)]
        }
        (Rung::Where, _, None) => vec![remark(
            format!(
                "Start at {place}. The wrong result comes through it, though the mistake may lie before it."
            ),
            step,
        )],
        (Rung::Why, Some(finding), _) => vec![remark(&finding.text, step)],
        (Rung::Why, None, _) => {
            let seen = remark(
                step.map_or(format!("This run never comes to {place}."), |step| values_at(recording, step)),
                step,
            );
            [vec![seen], ending(study, &result)].concat()
        }
        (Rung::What, _, Some(advice)) => vec![remark(advice, step)],
        (Rung::What, _, None) => {
            let unknown = match choice {
                Choice::Undecided(_) => {
                    "A small change may be enough, but the tests are too few to say which."
                }
                _ => {
                    "No small change was found that mends this, so it may need a step more, or another plan."
                }
            };
            vec![remark(
                format!(
                    "{unknown} Work this test out on paper, then step through the run and find the first value that differs from yours."
                ),
                None,
            )]
        }
    }
}

fn values_at(recording: &Recording, step: usize) -> String {
    let is_named =
        |name: &str| recording.site_at(step).is_some_and(|site| recording.program().mentions(site, name));
    let named = steps::variables_before(recording, step)
        .into_iter()
        .filter(|(name, _)| is_named(name))
        .take(MOST_VALUES);
    let values =
        Vec::from_iter(named.map(|(name, value)| {
            format!("`{name}` is `{}`", recording.repr(value, step, steps::LONGEST_VALUE))
        }));
    let given = if values.is_empty() { String::new() } else { format!(", where {}", values.join(" and ")) };
    let came = Some(steps::summary(recording, step))
        .filter(|summary| !summary.is_empty())
        .map(|summary| format!(" The result is `{summary}`."));
    let is_repeated = recording.site_at(step).is_some_and(|site| recording.site_steps(site).len() > 1);
    let when = if is_repeated { "for the last time here" } else { "here" };
    format!(
        "Line {} runs {when}{}.{} Is that what you meant?",
        recording.span(step).line,
        given,
        came.unwrap_or_default()
    )
}
