//! The trace table that a teacher draws: one call, a column for each variable, and a row for each
//! pass of a loop or for each statement.

use std::ops::Range;

use blockwise_project::text::one_line;
use blockwise_recording::log::{FrameId, Value};
use blockwise_recording::program::{SiteId, SiteKind};
use blockwise_recording::{Change, Recording, VariableState};

use crate::steps;

/// More rows than this are of no use on a clipboard.
pub const MOST_ROWS_COPIED: usize = 10_000;
/// No variable can be called this.
pub const LAST_TITLE: &str = "what happened";
const LONGEST_COPIED_VALUE: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
enum RowKind {
    Start,
    Statement,
    Pass(u32),
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Row {
    kind: RowKind,
    step: u32,
    /// The time whose values it shows.
    end: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub text: String,
    /// Since the row above.
    pub changed: bool,
}

#[derive(PartialEq)]
pub struct Table {
    pub frame: FrameId,
    pub columns: Vec<String>,
    is_by_pass: bool,
    rows: Vec<Row>,
}

/// The loops of a frame that it reached, in source order.
pub fn loops_of(recording: &Recording, frame: FrameId) -> Vec<SiteId> {
    let (program, end) =
        (recording.program(), recording.frame_steps(frame).last().map_or(0, |&last| last as usize + 1));
    let loops =
        program.sites_in(recording.scope_of(frame)).filter(|&site| program.site(site).loop_end.is_some());
    loops.filter(|&site| recording.runs_before(site, frame, end).next().is_some()).collect()
}

/// A value that is too long to show whole, and changed in a few places, is shown by those.
fn value_text(recording: &Recording, state: &VariableState, during: &Range<usize>, longest: usize) -> String {
    let whole = recording.repr(state.after, during.end, longest);
    let changes = if state.changed && whole.contains("...") {
        recording.describe(state, during, longest)
    } else {
        Vec::new()
    };
    let part = |change: &Change| {
        Some(format!(
            "{}={}",
            change.place.strip_prefix(&state.name).filter(|rest| !rest.is_empty())?,
            change.after.as_ref()?
        ))
    };
    let parts: Option<Vec<String>> = changes.iter().map(part).collect();
    parts.filter(|parts| !parts.is_empty()).map_or(whole, |parts| parts.join(", "))
}

impl Table {
    /// With a row for each pass of the loop with this header, or with none, for each statement.
    pub fn new(recording: &Recording, frame: FrameId, header: Option<SiteId>) -> Self {
        let (program, steps) = (recording.program(), recording.frame_steps(frame));
        let end_of = |step: u32| {
            if recording.step(step as usize).kind.leaves() {
                step
            } else {
                recording.completion(step as usize) as u32
            }
        };
        let mut rows = vec![Row { kind: RowKind::Start, step: steps[0], end: steps[0] }];
        let (mut is_open, mut passes) = (header.is_some(), 0);
        for (step, id) in steps.iter().filter_map(|&step| Some((step, recording.site_at(step as usize)?))) {
            let site = program.site(id);
            let Some(header) = header else {
                rows.extend((site.kind != SiteKind::Declaration).then(|| Row {
                    kind: RowKind::Statement,
                    step,
                    end: end_of(step),
                }));
                continue;
            };
            let is_inside = program.site(header).loops_over(site);
            let last = rows.len() - 1;
            if is_open && (id == header || (!is_inside && last > 0)) {
                (rows[last].end, is_open) = (step, false);
            }
            passes = if is_inside { passes } else { 0 };
            if id == header && recording.outcome(step as usize) == Some(true) {
                (passes, is_open) = (passes + 1, true);
                rows.push(Row { kind: RowKind::Pass(passes), step, end: step });
            }
        }
        let (last_step, last_row) = (steps[steps.len() - 1], rows.len() - 1);
        if is_open {
            rows[last_row].end = end_of(last_step);
        }
        if recording.step(last_step as usize).kind.leaves() {
            rows.push(Row { kind: RowKind::End, step: last_step, end: last_step });
        }
        let columns = recording.variable_names(frame).into_iter().map(str::to_owned).collect();
        Self { frame, columns, is_by_pass: header.is_some(), rows }
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// Where a click on a row leads: for a pass, to its last step, whose values the row shows.
    pub fn step_of(&self, row: usize) -> usize {
        let found = self.rows[row];
        (if matches!(found.kind, RowKind::Pass(_)) {
            found.end.saturating_sub(1).max(found.step)
        } else {
            found.step
        }) as usize
    }

    pub fn row_at(&self, step: usize) -> usize {
        self.rows.partition_point(|row| row.step as usize <= step).saturating_sub(1)
    }

    /// What stands before the values: a pass's number, or a statement's line and text.
    pub fn heading(&self, recording: &Recording, row: usize) -> String {
        let step = self.rows[row].step as usize;
        match self.rows[row].kind {
            RowKind::Start => "start".to_owned(),
            RowKind::End => "end".to_owned(),
            RowKind::Pass(number) => number.to_string(),
            RowKind::Statement => format!(
                "{}: {}",
                recording.span(step).line,
                one_line(recording.program().text(recording.span(step)))
            ),
        }
    }

    /// What stands after them: which way a condition went, what was printed, or how the call ended.
    pub fn remark(&self, recording: &Recording, row: usize) -> String {
        let Row { kind, step, end } = self.rows[row];
        let printed = || {
            steps::printed_during(recording, step as usize..end as usize).map(|text| format!("prints {text}"))
        };
        let remark = match kind {
            RowKind::End => steps::exit(recording, step as usize),
            RowKind::Statement => {
                let follows = recording
                    .steps()
                    .get(end as usize)
                    .filter(|_| end != self.rows[self.rows.len() - 1].step);
                steps::outcome(recording, step as usize)
                    .map(|(_, word)| word.to_owned())
                    .or_else(printed)
                    .or_else(|| follows.and_then(|_| steps::exit(recording, end as usize)))
            }
            RowKind::Pass(_) | RowKind::Start => printed(),
        };
        remark.unwrap_or_default()
    }

    fn during(&self, row: usize) -> Range<usize> {
        self.rows[row.saturating_sub(1)].end as usize..self.rows[row].end as usize
    }

    pub fn cells(&self, recording: &Recording, row: usize, longest: usize) -> Vec<Cell> {
        let during = self.during(row);
        let states = recording.states(self.frame, during.clone());
        let cell = |name: &String| match states.iter().find(|state| state.name == *name) {
            Some(state) => {
                Cell { text: value_text(recording, state, &during, longest), changed: state.changed }
            }
            None => Cell { text: String::new(), changed: false },
        };
        self.columns.iter().map(cell).collect()
    }

    /// A column's numbers, each with its row: all of them, or `most` that are evenly spread.
    pub fn numbers(&self, recording: &Recording, column: usize, most: usize) -> Vec<(usize, f64)> {
        let number = |row: usize| match recording.value_of(
            self.frame,
            &self.columns[column],
            self.rows[row].end as usize,
        ) {
            Value::Int(number) => Some((row, number as f64)),
            Value::Float(number) if number.is_finite() => Some((row, number)),
            _ => None,
        };
        self.sample(most).filter_map(number).collect()
    }

    /// Every row, or `most` from the first to the last.
    pub fn sample(&self, most: usize) -> impl Iterator<Item = usize> + use<> {
        let (rows, taken) = (self.rows.len() as u64, self.rows.len().min(most) as u64);
        (0..taken).map(move |index| (index * (rows - 1) / (taken - 1).max(1)) as usize)
    }

    pub fn first_title(&self) -> &'static str {
        if self.is_by_pass { "pass" } else { "line" }
    }

    /// The titles, and then the rows. `write` gets each text, and whether it is a value that changed.
    fn records(&self, recording: &Recording, write: impl Fn(&str, bool) -> String) -> Vec<Vec<String>> {
        let titles = [self.first_title()]
            .into_iter()
            .chain(self.columns.iter().map(String::as_str))
            .chain([LAST_TITLE]);
        let record = |row: usize| {
            let values = self
                .cells(recording, row, LONGEST_COPIED_VALUE)
                .into_iter()
                .map(|cell| write(&cell.text, cell.changed));
            [write(&self.heading(recording, row), false)]
                .into_iter()
                .chain(values)
                .chain([write(&self.remark(recording, row), false)])
                .collect()
        };
        [titles.map(|title| write(title, false)).collect()]
            .into_iter()
            .chain((0..self.rows.len().min(MOST_ROWS_COPIED)).map(record))
            .collect()
    }

    /// With the changed values in bold.
    pub fn markdown(&self, recording: &Recording) -> String {
        let write = |text: &str, changed: bool| {
            let escape = |letter: char| {
                if "\\|*_`<>&[]~!".contains(letter) { format!("\\{letter}") } else { letter.to_string() }
            };
            let escaped: String = text.chars().map(escape).collect();
            if changed && !text.is_empty() { format!("**{escaped}**") } else { escaped }
        };
        let mut records = self.records(recording, write);
        records.insert(1, vec!["---".to_owned(); self.columns.len() + 2]);
        records.iter().map(|record| format!("| {} |\n", record.join(" | "))).collect()
    }

    pub fn csv(&self, recording: &Recording) -> String {
        crate::spreadsheet::csv(&self.records(recording, |text, _| text.to_owned()))
    }
}
