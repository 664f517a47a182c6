//! A journal that tells the user how a repair is going.

use std::cell::RefCell;
use std::collections::HashSet;

use blockwise_project::text::count;
use blockwise_repair::transcript::{Journal, Transcript};
use indicatif::ProgressBar;

use crate::terminal;

pub struct Narrator<'a> {
    name: String,
    bar: &'a ProgressBar,
    is_verbose: bool,
    transcript: RefCell<Transcript>,
    /// Each line that has been printed, with the call that it is about.
    told: RefCell<HashSet<(usize, String)>>,
}

impl<'a> Narrator<'a> {
    pub fn new(name: String, bar: &'a ProgressBar, is_verbose: bool) -> Self {
        Self { name, bar, is_verbose, transcript: RefCell::default(), told: RefCell::default() }
    }

    pub fn into_transcript(self) -> Transcript {
        self.transcript.into_inner()
    }
}

impl Journal for Narrator<'_> {
    fn edit(&self, edit: impl FnOnce(&mut Transcript)) {
        self.transcript.edit(edit);
        let transcript = self.transcript.borrow();
        let Some((round, exchange)) =
            transcript.rounds.last().and_then(|round| Some((round, round.exchanges.last()?)))
        else {
            return;
        };
        let written = count(exchange.reasoning.len() + exchange.reply.len(), "character");
        self.bar.set_message(terminal::plain(&format!(
            "{}  {}: {written} from the model",
            self.name, round.stage
        )));
        let call = transcript.exchanges().count();
        let tell = |line: String| {
            if self.told.borrow_mut().insert((call, line.clone())) {
                self.bar.suspend(|| {
                    terminal::tell(&format!("{}  {}: {line}", self.name, round.stage));
                });
            }
        };
        // With no terminal there is no bar, and a log should still show that something is happening.
        if self.bar.is_hidden() && !exchange.sent.is_empty() {
            tell(format!("asking for {}", exchange.purpose.subject()));
        }
        let unusable = exchange.problem.iter().filter(|_| exchange.tokens.is_some());
        exchange.notes.iter().chain(&exchange.waiting).chain(unusable).cloned().for_each(tell);
        if self.is_verbose && exchange.tokens.is_some() {
            tell(format!("request and reply\n{}[Reply]\n{}\n", exchange.request(), exchange.reply));
        }
    }
}
