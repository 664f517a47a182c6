//! A program that the search has come to, with the edits that it may try from there.

use blockwise_analysis::findings::{self, Run};
use blockwise_analysis::tree::{Kind, Node, Tree};
use blockwise_recording::program::{Line, Span};
use blockwise_running::runner::{EngineError, Runner};
use blockwise_running::screening::Check;

use super::checks::holds;
use super::edits::{self, Move};
use super::screen::Screen;
use crate::findings::Case;
use crate::methods::study::{self, Study};

/// For a statement that the studied run did not come to, since it may be in the wrong place.
const SCORE_UNSEEN: f64 = 0.25;
/// A longer run is not recorded only for its variables' types.
const LONGEST_SAMPLE: usize = 20_000;

pub struct Position {
    /// None where the tests have no quick checks, so that each edit takes a run of its own.
    pub screen: Option<Screen>,
    /// Cheapest first.
    pub moves: Vec<Move>,
}

impl Position {
    pub async fn of(runner: &impl Runner, study: &Study, further: &[Check]) -> Result<Self, EngineError> {
        let (attempt, case) = (&study.attempt, study.case());
        let (trees, result, report) = (case.trees(runner).await?, case.result(), case.report);
        // The shortest failure may leave most variables without a value.
        let lines = |&test: &usize| report.footprints[test].lines.len();
        let widest = report
            .visible()
            .filter(|&test| report.footprints[test].steps <= LONGEST_SAMPLE)
            .max_by_key(lines);
        let sample = match widest.filter(|test| case.test.is_none_or(|own| lines(test) > lines(&own))) {
            Some(test) => Some((test, attempt.record_entry(runner, report.entry(test)).await?)),
            None => None,
        };
        let mut runs = vec![Run::new(case.recording, &result, &trees, report)];
        runs.extend(
            sample.iter().map(|(test, run)| Run::new(&run.recording, &report.results[*test], &trees, report)),
        );
        let found = Vec::from_iter(runs.iter().filter(|run| run.fails()).flat_map(findings::find));
        let moves = edits::all(&runs, &suspects(study, case, &trees), &found);
        Ok(Self { screen: Screen::of(runner, (case.task, report), &trees, false, further).await?, moves })
    }
}

/// The study's own, and then the other statements of their functions and of those that other failures run.
fn suspects<'a>(study: &Study, case: Case<'_>, trees: &'a [Tree]) -> Vec<(Node<'a>, f64)> {
    let (program, ochiai) = (case.recording.program(), study::ochiai(&study.attempt));
    let statement =
        |span: Span| trees.iter().find(|tree| tree.file == span.file)?.statement_at(span.range().start);
    let top = study.suspects.first().map_or(1.0, |suspect| suspect.score);
    let scored = study
        .suspects
        .iter()
        .filter_map(|suspect| Some((statement(program.site(suspect.site).span)?, suspect.score / top)));
    let mut all = Vec::from_iter(scored.map(|(node, score)| (node, score.max(SCORE_UNSEEN))));
    let scopes = Vec::from_iter(all.iter().map(|(node, _)| node.scope()));
    let is_editable = |tree: &&Tree| case.task.project.repairable_files().any(|file| file.id == tree.file);
    for node in trees.iter().filter(is_editable).flat_map(|tree| tree.root().all()) {
        let is_test = |span| holds(span, node);
        let is_work = node.kind().is_statement()
            && !matches!(node.kind(), Kind::Function | Kind::Class | Kind::Import | Kind::Global);
        if !is_work
            || all.iter().any(|(known, _)| *known == node)
            || case.report.suite.fixed_code().any(is_test)
        {
            continue;
        }
        let score = ochiai
            .get(&Line::new(&node.tree.path, node.line() as u32))
            .map(|score| (score / top).min(1.0) * 0.7);
        // A function with no parameters that the study has cleared only makes a test's data.
        let is_in_play = scopes.contains(&node.scope())
            || (score.is_some()
                && (node.scope().parameters().next().is_some() || !node.scope().is(Kind::Function)));
        all.extend(is_in_play.then(|| (node, score.unwrap_or(0.0).max(SCORE_UNSEEN))));
    }
    all.sort_by(|one, other| other.1.total_cmp(&one.1));
    all
}
