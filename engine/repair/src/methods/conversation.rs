//! A conversation that grows across rounds, of which each request sends as much as fits.

use super::attempt::Attempt;
use super::prompts::{self, fill};
use crate::model::{Message, Role, newest_within};

pub struct Conversation {
    /// The system message and the task, which are always sent.
    opening: Vec<Message>,
    turns: Vec<Message>,
    /// The turn that holds the current program. It and all after it are always sent too.
    program: usize,
}

impl Conversation {
    /// It opens with the task, and the program as the model's own answer to it.
    pub fn about(attempt: &Attempt) -> Self {
        let task = fill(prompts::TASK, &[("description", &prompts::brief(&attempt.task))]);
        let mut talk = Self { opening: prompts::opening(task), turns: Vec::new(), program: 0 };
        talk.show_program(attempt);
        talk
    }

    pub fn say(&mut self, role: Role, text: impl Into<String>) {
        self.turns.push(Message::new(role, text));
    }

    /// As the model's own turn.
    pub fn show_program(&mut self, attempt: &Attempt) {
        self.program = self.turns.len();
        self.say(Role::Assistant, attempt.listing());
    }

    /// Forgets what has been said since the current program was shown.
    pub fn rewind(&mut self) {
        self.turns.truncate(self.program + 1);
    }

    /// The tokens of what is always sent.
    pub fn required_tokens(&self) -> usize {
        self.opening.iter().chain(&self.turns[self.program..]).map(Message::tokens).sum()
    }

    /// What is always sent, and the newest whole messages before that which fit in `budget`.
    pub fn within(&self, budget: usize) -> Vec<Message> {
        let room = budget.saturating_sub(self.required_tokens());
        let first = self.program - newest_within(&self.turns[..self.program], room, Message::tokens).len();
        let mut messages: Vec<Message> = Vec::new();
        // Some chat templates refuse two turns in a row from one side.
        for turn in self.opening.iter().chain(&self.turns[first..]) {
            match messages.last_mut() {
                Some(last) if last.role == turn.role => last.content += &format!("\n\n{}", turn.content),
                _ => messages.push(turn.clone()),
            }
        }
        messages
    }
}
