//! What is wrong with a file before it runs: its syntax error, or else its undefined names.

use std::collections::HashSet;
use std::ops::Range;

use blockwise_project::limits::Limits;
use blockwise_project::task::Task;
use blockwise_project::text::utf16_offset;
use blockwise_recording::ending::Ending;
use blockwise_running::parser::NameRead;
use blockwise_running::runner::{EngineError, Job, Runner, Tracing, Work};
use serde::Serialize;

use super::Editing;

/// A file that uses one of these can make names that its text does not show.
const NAME_MAKERS: [&str; 4] = ["exec", "globals", "locals", "vars"];
const MOST_FLAWS: usize = 100;

/// Offsets are in UTF-16 units.
#[derive(Debug, PartialEq, Serialize)]
pub struct Flaw {
    pub from: usize,
    pub to: usize,
    pub message: String,
}

impl<R: Runner> Editing<'_, R> {
    pub async fn flaws(&self) -> Result<Vec<Flaw>, EngineError> {
        let job = Job::new(&Task::new(self.text(), ""), Work::Compile, Limits::default());
        match self.runner.execute(job, Tracing::Off).await?.ending() {
            Ending::Finished => self.undefined_names().await,
            Ending::Raised(error) if error.is_syntax_error() => {
                let place = error.frames.last().map(|frame| self.place(frame.line, frame.columns));
                Ok(vec![self.flaw(place.unwrap_or_default(), format!("{}: {}", error.class, error.message))])
            }
            _ => Ok(Vec::new()),
        }
    }

    async fn undefined_names(&self) -> Result<Vec<Flaw>, EngineError> {
        let outline = self.outline_of(self.text()).await?;
        let (outside, are_all) = self.names_from_outside(&outline).await?;
        if !are_all || outline.reads.iter().any(|read| NAME_MAKERS.contains(&&*read.name)) {
            return Ok(Vec::new());
        }
        let outside: HashSet<&str> = outside.iter().map(String::as_str).collect();
        let scopes = outline.scopes.iter().enumerate();
        let bound: HashSet<(usize, &str)> = scopes
            .flat_map(|(index, scope)| scope.bindings.iter().map(move |binding| (index, &*binding.name)))
            .collect();
        let is_undefined = |NameRead { name, scope, .. }: &&NameRead| {
            // Python gives these to modules and classes itself.
            let is_special = name.starts_with("__") && name.ends_with("__");
            !is_special
                && !outside.contains(&**name)
                && !outline.seen_from(*scope).any(|(scope, _)| bound.contains(&(scope, &**name)))
        };
        let undefined = outline.reads.iter().filter(is_undefined).take(MOST_FLAWS);
        Ok(undefined
            .map(|read| self.flaw(read.range.clone(), format!("The name '{}' is not defined.", read.name)))
            .collect())
    }

    /// The bytes of some characters of a line. What is missing at its end is marked on the character before.
    fn place(&self, line: u32, (from, to): (u32, u32)) -> Range<usize> {
        let text = self.text();
        let start: usize =
            text.split_inclusive('\n').take(line.saturating_sub(1) as usize).map(str::len).sum();
        let line = text[start..].lines().next().unwrap_or_default();
        let [from, to] = [from, to]
            .map(|column| start + line.char_indices().nth(column as usize).map_or(line.len(), |(at, _)| at));
        if from < to {
            return from..to;
        }
        let end = text[..to].trim_end().len();
        text.floor_char_boundary(end.saturating_sub(1))..end
    }

    fn flaw(&self, bytes: Range<usize>, message: String) -> Flaw {
        Flaw {
            from: utf16_offset(self.text(), bytes.start),
            to: utf16_offset(self.text(), bytes.end),
            message,
        }
    }
}
