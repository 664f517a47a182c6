//! Turns with a model, as a transcript that grows. The page has two conversations: the repair, and the one
//! with the tutor, who explains, hints and answers.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use blockwise_project::patch::Patch;
use blockwise_project::project::Project;
use blockwise_project::task::Task;
use blockwise_project::text::count;
use blockwise_repair::methods::Rung;
use blockwise_repair::reply::verdicts::Verdict;
use blockwise_repair::transcript::{Outcome, Round, Stage, Transcript};
use blockwise_running::runner::Entry;
use blockwise_sharing::replay::{self, StoredReply, Turn};

use crate::run::{Run, RunRequest, runs_alike};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Partner {
    #[default]
    Repair,
    Tutor,
}

impl Partner {
    pub fn of(turn: &Turn) -> Self {
        if turn.talk.is_some() { Self::Tutor } else { Self::Repair }
    }

    /// Both, with this one last.
    pub fn last_of_both(self) -> [Self; 2] {
        if self == Self::Tutor { [Self::Repair, Self::Tutor] } else { [Self::Tutor, Self::Repair] }
    }
}

/// Where a turn's replies come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Replies {
    Live,
    /// With `keeps_place`, it came with a link, whose step stays on show.
    Replayed {
        keeps_place: bool,
    },
}

#[derive(Default)]
pub struct Conversation {
    pub partner: Partner,
    /// Its id among the saved work.
    pub id: String,
    /// The task that the transcript is about; None before anything is asked.
    pub task: Option<Arc<Task>>,
    pub transcript: Transcript,
    /// What it takes to have all of it again.
    turns: Vec<Turn>,
    /// Those of them that were replayed.
    replayed: Vec<Turn>,
    /// How many rounds those made, from the first.
    replayed_rounds: usize,
    keeps_place: bool,
    turns_ever_begun: u32,
}

impl Conversation {
    pub fn new(partner: Partner) -> Self {
        Self { partner, ..Self::default() }
    }

    pub fn is_running(&self) -> bool {
        self.task.is_some() && self.transcript.outcome.is_none()
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.transcript.outcome.as_ref().filter(|_| self.task.is_some())
    }

    /// It rises with every turn, even one that starts the conversation afresh.
    pub fn turns_ever_begun(&self) -> u32 {
        self.turns_ever_begun
    }

    pub fn replayed_rounds(&self) -> usize {
        self.replayed_rounds
    }

    pub fn is_replay(&self) -> bool {
        !self.replayed.is_empty()
    }

    /// What wrote the replayed replies, in words. None if no model took part.
    pub fn replay_authors(&self) -> Option<String> {
        replay::authors(&self.replayed)
    }

    /// A repair always starts afresh. So does the tutor for another program, since what was said of the old
    /// one would mislead the model, and its steps lead nowhere.
    pub fn begin(&mut self, turn: Turn, replies: Replies, new_id: impl FnOnce() -> String) {
        let is_other_program =
            self.task.as_ref().zip(turn.task.as_ref()).is_some_and(|(old, new)| !runs_alike(old, new));
        if self.partner == Partner::Repair || is_other_program {
            self.clear();
        }
        if self.turns.is_empty() {
            self.id = new_id();
        }
        match replies {
            Replies::Live => self.replayed_rounds = self.replayed_rounds.min(self.transcript.rounds.len()),
            Replies::Replayed { keeps_place } => {
                (self.replayed_rounds, self.keeps_place) = (usize::MAX, keeps_place);
                self.replayed.push(turn.clone());
            }
        }
        self.transcript.outcome = None;
        self.task.clone_from(&turn.task);
        self.turns.push(turn);
        self.turns_ever_begun += 1;
    }

    pub fn keep_reply(&mut self, reply: StoredReply) {
        if let Some(turn) = self.turns.last_mut() {
            turn.replies.push(reply);
        }
    }

    pub fn stop(&mut self) {
        self.transcript.outcome.get_or_insert(Outcome::Stopped);
    }

    pub fn clear(&mut self) {
        *self = Self { turns_ever_begun: self.turns_ever_begun, ..Self::new(self.partner) };
    }

    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// Those that a replay would show something of.
    pub fn turns_to_share(&self) -> Vec<Turn> {
        self.turns
            .iter()
            .filter(|turn| !turn.replies.is_empty() || turn.is_search() || turn.is_keyless_talk())
            .cloned()
            .collect()
    }

    /// For the list of past runs.
    pub fn summary(&self) -> String {
        let what = match self.partner {
            Partner::Tutor => "Questions and hints".to_owned(),
            Partner::Repair => format!("Repair by {}", self.transcript.method.title()),
        };
        let calls = count(self.turns.iter().map(|turn| turn.replies.len()).sum(), "call");
        format!("{what}, {calls} to {}", replay::authors(&self.turns).unwrap_or_default())
    }

    /// The round whose run the views go to, so that the model's verdicts land in sight.
    pub fn round_to_follow(&self) -> Option<usize> {
        let is_about_a_run = |round: &Round| !matches!(round.stage, Stage::Draft(_));
        self.transcript.rounds.iter().position(is_about_a_run).filter(|_| !self.keeps_place)
    }

    /// None once all three have been given for the program on show.
    pub fn next_hint(&self, on_show: Option<&Task>) -> Option<Rung> {
        let is_same =
            on_show.zip(self.task.as_ref()).is_some_and(|(on_show, task)| runs_alike(on_show, task));
        if is_same { Rung::after(&self.transcript.rounds) } else { Some(Rung::Where) }
    }

    /// The run that a round is about, or that of another `entry` in the same program. It counts as a
    /// candidate's if `repair` proposed that program, and the user has not made it theirs.
    pub fn run_of_round(
        &self,
        round: usize,
        entry: Option<Entry>,
        repair: &Self,
        edited: &Task,
    ) -> Option<RunRequest> {
        let (task, round) = (self.task.as_ref()?, self.transcript.rounds.get(round)?);
        let has_its_code = |project: &Project| Patch::between(project, &round.project).is_empty();
        let is_users = has_its_code(&edited.project)
            || repair.task.as_ref().is_none_or(|task| has_its_code(&task.project));
        let proposed_it = |earlier: &&Round| {
            earlier.candidate.as_ref().is_some_and(|candidate| has_its_code(&candidate.project))
        };
        let proposer = repair.transcript.rounds.iter().find(proposed_it).filter(|_| !is_users);
        Some(RunRequest {
            task: task.with_project(round.project.clone()),
            entry: entry.unwrap_or(round.entry),
            candidate_of_round: proposer.map(|round| round.stage),
        })
    }

    /// The model's latest verdicts on this run, each with its row of blocks.
    pub fn verdicts_on(&self, run: &Run) -> Vec<(usize, Verdict)> {
        let is_about_run = |round: &&Round| {
            (round.entry == run.entry || (round.entry, run.entry) == (Entry::Script, Entry::Interactive))
                && round.blocks.iter().any(|block| block.verdict.is_some())
                && self
                    .task
                    .as_ref()
                    .is_some_and(|task| runs_alike(&task.with_project(round.project.clone()), &run.task))
        };
        let blocks = self.transcript.rounds.iter().rfind(is_about_run).map_or(&[][..], |round| &round.blocks);
        let recorded = blocks.iter().filter(|block| block.step < run.recording.steps().len());
        let mut verdicts: Vec<(usize, Verdict)> = recorded
            .filter_map(|block| Some((run.recording.row_of(block.step), block.verdict.clone()?)))
            .collect();
        // A row shows its first verdict, and judged line by line it has several.
        verdicts.sort_by_key(|(_, verdict)| verdict.correct != Some(false));
        verdicts
    }
}
