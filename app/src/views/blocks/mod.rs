//! The Blocks view: every block that ran, with the values before it and what it changed.

mod layout;
mod row;

use std::sync::Arc;

use blockwise_repair::reply::verdicts::Verdict;
use blockwise_repair::transcript::Round;
use blockwise_running::runner::Entry;
use leptos::prelude::*;

use crate::state::State;
use crate::state::runs::Shown;
use crate::widgets::VirtualList;

#[component]
pub fn Blocks(shown: Arc<Shown>) -> impl IntoView {
    let state = State::get();
    let (runs, shown, width) = (state.runs, StoredValue::new(shown), state.exploring.blocks_width);
    let columns = Memo::new(move |_| layout::columns(width.get()));
    let verdicts = Memo::new(move |_| {
        let (task, transcript) = (state.repair.task.read(), state.repair.transcript.read());
        let shown = shown.read_value();
        let is_about_this = |round: &&Round| {
            let is_same_entry = round.entry == shown.entry
                || (round.entry, shown.entry) == (Entry::Script, Entry::Interactive);
            let is_same_task = || {
                task.as_ref().is_some_and(|task| {
                    crate::state::runs::runs_alike(&task.with_code(round.code.clone()), &shown.task)
                })
            };
            is_same_entry && round.blocks.iter().any(|block| block.verdict.is_some()) && is_same_task()
        };
        let blocks = transcript.rounds.iter().rfind(is_about_this).map_or(&[][..], |round| &round.blocks);
        let recorded = blocks.iter().filter(|block| block.step < shown.recording.steps().len());
        let mut verdicts: Vec<(usize, Verdict)> = recorded
            .filter_map(|block| Some((shown.recording.row_of(block.step), block.verdict.clone()?)))
            .collect();
        // A row shows its first verdict, and judged line by line it has several.
        verdicts.sort_by_key(|(_, verdict)| verdict.correct != Some(false));
        verdicts
    });
    let judged = Memo::new(move |_| verdicts.read().iter().map(|(row, _)| *row).collect::<Vec<_>>());
    let tops = Memo::new_with_compare(
        move |_| Arc::new(layout::tops(&shown.read_value().recording, columns.get(), &judged.read())),
        |_, _| true,
    );
    let cursor = move || runs.step_in(&shown.read_value());
    let current = Memo::new(move |_| shown.read_value().recording.row_of(cursor()));
    // A block may be taller than the pane, so it is the cursor's line in it that is kept in sight.
    let focus = Signal::derive(move || {
        let (shown, tops, row) = (shown.read_value(), tops.read(), current.get());
        let own = &shown.recording.rows()[row];
        let earlier = shown.recording.row_steps(own).take_while(|&step| step < cursor()).count() as u32;
        let top = tops[row] + (tops[row + 1] - tops[row]) * earlier / (own.statements + 1);
        (top, tops[row + 1].min(top + 5 * layout::LINE))
    });
    let row = move |index: usize| {
        let verdict = Memo::new(move |_| {
            verdicts.read().iter().find(|(row, _)| *row == index).map(|(_, verdict)| verdict.clone())
        });
        let height = Memo::new(move |_| tops.with(|tops| tops[index + 1] - tops[index]));
        move || {
            let shown = shown.get_value();
            let view = row::RowView {
                recording: &shown.recording,
                row: &shown.recording.rows()[index],
                columns: columns.get(),
                runs,
                predicting: state.exploring.predicting,
            };
            view.render(Signal::derive(move || current.get() == index), height.get(), verdict.read().as_ref())
        }
    };
    view! { <VirtualList label="Executed blocks" tops focus width row /> }
}
