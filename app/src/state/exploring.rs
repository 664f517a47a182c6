//! How the user is looking at the recording: the view, the marks beside the code, and moving about.

use std::collections::{BTreeMap, BTreeSet};

use blockwise_analysis::moves::Move;
use blockwise_analysis::slice::Input;
use blockwise_analysis::suspects;
use blockwise_project::diff;
use blockwise_project::task::Task;
use blockwise_recording::Place;
use blockwise_recording::log::Value;
use blockwise_recording::program::Source;
use blockwise_running::runner::Entry;
use blockwise_running::suite::TestResult;
use blockwise_sharing::bundle::View;
use gloo::timers::callback::Interval;
use leptos::prelude::*;

use super::State;
use super::predicting::Predicting;
use super::runs::{Runs, runs_alike};

#[derive(Clone, Copy)]
pub struct Exploring {
    pub view: RwSignal<View>,
    pub shows_inline_trace: RwSignal<bool>,
    pub shows_suspects: RwSignal<bool>,
    pub shows_graph_as_text: RwSignal<bool>,
    pub shows_variables_as_text: RwSignal<bool>,
    /// Each line's Ochiai score, if the run on show is of code that both passes and fails tests.
    pub suspects: Memo<BTreeMap<u32, f64>>,
    pub breakpoints: RwSignal<BTreeSet<u32>>,
    /// Expressions to work out at every step.
    pub watches: RwSignal<Vec<String>>,
    pub steps_by_block: RwSignal<bool>,
    pub is_playing: RwSignal<bool>,
    pub steps_a_second: RwSignal<u32>,
    /// The value that the Why view explains. With none, it explains the run's result.
    pub asked: RwSignal<Option<Input>>,
    /// The code and entry of the run to compare with, if the user has chosen one.
    pub rival: RwSignal<Option<(String, Entry)>>,
    /// As last measured, so that opening Blocks again lays its rows out only once.
    pub blocks_width: RwSignal<f64>,
    pub predicting: Predicting,
    runs: Runs,
}

impl Exploring {
    pub fn new(runs: Runs, task: RwSignal<Task>) -> Self {
        let own = Self {
            view: RwSignal::new(View::Blocks),
            shows_inline_trace: RwSignal::new(false),
            shows_suspects: RwSignal::new(true),
            shows_graph_as_text: RwSignal::new(false),
            shows_variables_as_text: RwSignal::new(false),
            suspects: Memo::new(move |_| scores(runs)),
            breakpoints: RwSignal::default(),
            watches: RwSignal::default(),
            steps_by_block: RwSignal::new(false),
            is_playing: RwSignal::new(false),
            steps_a_second: RwSignal::new(2),
            asked: RwSignal::new(None),
            rival: RwSignal::new(None),
            blocks_width: RwSignal::new(500.0),
            predicting: Predicting::new(runs),
            runs,
        };
        Effect::new(move || {
            runs.shown.track();
            own.asked.set(None);
            own.is_playing.set(false);
        });
        let follow_edit = move |new: &String, old: Option<&String>, _| {
            let lines = own.breakpoints.get_untracked();
            if let Some(old) = old.filter(|old| !lines.is_empty() && *old != new) {
                own.breakpoints
                    .set(lines.into_iter().filter_map(|line| diff::follow_line(old, new, line)).collect());
            }
        };
        Effect::watch(move || task.read().code.clone(), follow_edit, false);
        // The effect holds the timer, and so ends it when it runs again.
        Effect::new(move |_: Option<Option<Interval>>| {
            own.is_playing
                .get()
                .then(|| Interval::new(1000 / own.steps_a_second.get(), move || own.play_one()))
        });
        own
    }

    /// The scores to draw.
    pub fn heat(self) -> BTreeMap<u32, f64> {
        if self.shows_suspects.get() && !self.predicting.is_on.get() {
            self.suspects.get()
        } else {
            BTreeMap::new()
        }
    }

    pub fn target(self, way: &Move, is_forward: bool) -> Option<usize> {
        let (shown, step) = self.runs.at_cursor()?;
        way.from(&shown.recording, step, is_forward)
    }

    pub fn go(self, way: &Move, is_forward: bool) {
        untrack(|| self.target(way, is_forward)).into_iter().for_each(|step| self.runs.go_to(step));
    }

    fn stride(self) -> Move {
        if self.steps_by_block.get_untracked() { Move::Block } else { Move::Into }
    }

    pub fn step(self, is_forward: bool) {
        match self.predicting.is_on.get_untracked() {
            true if is_forward => self.predicting.advance(),
            true if untrack(|| self.predicting.asked_step()).is_some() => self.predicting.phase.set(None),
            true => self.go(&Move::Into, false),
            false => self.go(&self.stride(), is_forward),
        }
    }

    /// At the end, playing starts again from the beginning.
    pub fn toggle_playing(self) {
        if !self.is_playing.get_untracked() && untrack(|| self.target(&self.stride(), true)).is_none() {
            self.runs.go_to(0);
        }
        self.is_playing.update(|is_playing| *is_playing = !*is_playing);
    }

    fn play_one(self) {
        let lines = Some(self.breakpoints.get_untracked()).filter(|lines| !lines.is_empty());
        let (next, stop) = untrack(|| {
            (
                self.target(&self.stride(), true),
                lines.and_then(|lines| self.target(&Move::Lines(lines), true)),
            )
        });
        let reached = next.map(|next| stop.map_or(next, |stop| next.min(stop)));
        reached.into_iter().for_each(|step| self.runs.go_to(step));
        if reached.is_none() || reached == stop {
            self.is_playing.set(false);
        }
    }

    pub fn toggle_breakpoint(self, line: u32) {
        self.breakpoints.update(|lines| _ = lines.remove(&line) || lines.insert(line));
    }

    pub fn toggle_breakpoint_here(self) {
        let span = untrack(|| self.runs.at_cursor()).map(|(shown, step)| shown.recording.span(step));
        span.into_iter()
            .filter(|span| span.source == Source::Code)
            .for_each(|span| self.toggle_breakpoint(span.line));
    }
}

fn scores(runs: Runs) -> BTreeMap<u32, f64> {
    let tested = runs.tested.read();
    let counts = |(result, _): &(&TestResult, _)| {
        !matches!(result, TestResult::Skipped(_) | TestResult::Unavailable(_))
    };
    let all = tested
        .results
        .iter()
        .zip(&tested.coverage)
        .filter(counts)
        .map(|(result, lines)| (result.is_ok(), lines));
    let is_shown = runs.shown.read().as_ref().is_some_and(|shown| runs_alike(&shown.task, &tested.task));
    // With no passing test, every line that ran is as suspect as the next.
    if is_shown && all.clone().any(|(passed, _)| passed) { suspects::ochiai(all) } else { BTreeMap::new() }
}

impl State {
    /// Goes to the step that wrote a value that is on show, and explains it.
    pub fn ask_why(self, label: &str, place: &Place, value: Value) {
        if let Some((shown, step)) =
            untrack(|| self.runs.at_cursor().filter(|_| !self.exploring.predicting.is_on.get()))
        {
            self.explain(Input::of(&shown.recording, label, place, value, step + 1));
        }
    }

    pub fn explain(self, value: Input) {
        value.origin.into_iter().for_each(|step| self.runs.go_to(step));
        self.exploring.asked.set(Some(value));
        self.bring_up(View::Why);
    }

    /// Puts the user's failing run beside the same run of a round's candidate.
    pub fn compare_with_candidate(self, round: usize) {
        let transcript = self.repair.transcript.read_untracked();
        let (Some(task), Some(own)) = (self.repair.task.get_untracked(), transcript.rounds.get(round)) else {
            return;
        };
        self.exploring.rival.set(own.candidate.as_ref().map(|candidate| (candidate.code.clone(), own.entry)));
        self.inspect(task, own.entry, None, None);
        self.bring_up(View::Compare);
    }
}
