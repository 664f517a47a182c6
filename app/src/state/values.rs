//! What takes another run to know: the values inside a line, and that of an expression that the user types.

use std::sync::Arc;

use blockwise_analysis::reduction::{self, Stage};
use blockwise_models::run::Run;
use blockwise_project::text::{byte_offset, clip_middle, one_line};
use blockwise_recording::Recording;
use blockwise_recording::program::SourceFile;
use blockwise_recording::question::{self, Question};
use blockwise_running::runner::{EngineError, Runner, Tracing};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::cursor::Cursor;
use crate::engine::Python;

const MOST_PARTS: usize = 8;
const LONGEST_PART: usize = 48;

#[derive(Clone, Copy)]
pub struct Values {
    pub(super) python: Python,
    pub(super) cursor: Cursor,
}

impl Values {
    async fn answer(self, run: &Run, question: Question) -> Result<Recording, EngineError> {
        let job = run.job(self.python.limits()).asking(question, &run.recording);
        self.python.execute(job, Tracing::On).await
    }

    async fn evaluate(self, run: &Run, step: usize, expression: &str) -> Result<String, String> {
        let answered = self.answer(run, Question::value_at(&run.recording, step, expression)).await;
        question::value_in(&answered.map_err(|error| error.0)?)
    }

    /// An expression's value at whatever step the cursor is on, and whether that is being worked out.
    pub fn watch(self, expression: String) -> (ReadSignal<Result<String, String>>, ReadSignal<bool>) {
        let ((result, set_result), (is_busy, set_busy)) = (signal(Ok(String::new())), signal(false));
        let position = move || untrack(|| self.cursor.position());
        // One run at a time, since giving one up would cost a new worker. It goes again if the cursor has moved on.
        let catch_up = move |expression: String| async move {
            while let Some((run, step)) = position() {
                let answer = self.evaluate(&run, step, &expression).await;
                let is_current = position().is_some_and(|(now, at)| Arc::ptr_eq(&now, &run) && at == step);
                if set_result.try_set(answer).is_some() || is_current {
                    break;
                }
            }
            set_busy.try_set(false);
        };
        Effect::new(move || {
            if self.cursor.position().is_some() && !is_busy.get_untracked() {
                set_busy.set(true);
                spawn_local(catch_up(expression.clone()));
            }
        });
        (result, is_busy)
    }

    pub async fn stages(self, run: &Run, statement: usize) -> Result<Vec<Stage>, EngineError> {
        let Some(question) = Question::parts_at(&run.recording, statement) else { return Ok(Vec::new()) };
        Ok(reduction::stages(&run.recording, statement, &self.answer(run, question).await?))
    }

    /// Expressions and their values, for the pointer at an offset in an editor: in the current statement
    /// those that it worked out, and elsewhere a variable.
    pub async fn values_under(self, path: String, utf16_offset: usize) -> Vec<(String, String)> {
        let Some((run, step)) = untrack(|| self.cursor.current_position()) else {
            return Vec::new();
        };
        let recording = &run.recording;
        let Some(SourceFile { id: file, text, .. }) = recording.program().file_at(&path) else {
            return Vec::new();
        };
        let (offset, span) = (byte_offset(text, utf16_offset), recording.span(step));
        let mut parts = Vec::new();
        if let Some(question) = Question::parts_at(recording, step).filter(|_| {
            !self.cursor.is_predicting.get_untracked() && span.file == *file && span.range().contains(&offset)
        }) {
            parts = self.answer(&run, question).await.as_ref().map(question::parts_in).unwrap_or_default();
        }
        let row = |part: &question::Part| {
            let code = one_line(&text[part.range.start as usize..part.range.end as usize]);
            (clip_middle(&code, LONGEST_PART), part.value.clone().unwrap_or_default())
        };
        // A `for` works out its iterable on its first pass only.
        let rows: Vec<_> =
            question::parts_around(&parts, offset as u32).into_iter().take(MOST_PARTS).map(row).collect();
        let variable = question::variable_under(recording, step, *file, offset);
        let is_idle = parts.iter().all(|part| part.value.is_none());
        if rows.is_empty() || (is_idle && variable.is_some()) { variable.into_iter().collect() } else { rows }
    }
}
