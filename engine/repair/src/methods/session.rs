//! What every method does: run the tests, call the model within the budgets, and try what it wrote.

use std::cell::{Cell, RefCell};

use blockwise_project::project::Project;
use blockwise_project::task::{Task, TaskKind};
use blockwise_project::text::clip_middle;
use blockwise_running::runner::{Report, Runner};

use super::attempt::{Attempt, Failure};
use super::prompts::{self, fill};
use super::settings::ResolvedSettings;
use super::study::{EvidenceBudget, Study};
use crate::model::{Message, Model, ModelError, ModelErrorKind, Progress, Prompt, Reply, Role, tokens_in};
use crate::reply::{program, without_reasoning};
use crate::search::{self, Searched};
use crate::transcript::{Candidate, Evidence, Exchange, Journal, Outcome, Purpose, Round, Stage, Tokens};

/// How often the model is asked for code before the round is given up.
pub const ASKS_FOR_CODE: usize = 2;
const LONGEST_QUOTE: usize = 600;
/// With less than this left of the token budget, the reply is capped at what is left.
const UNCAPPED_REPLY: usize = 16_000;
/// No request can be fitted into fewer tokens than this.
const SMALLEST_PROMPT: usize = 100;

pub struct Session<'a, R, M, J> {
    pub runner: &'a R,
    pub journal: &'a J,
    pub settings: ResolvedSettings,
    /// A right program, for the search to run. It is in no request.
    pub solution: Option<&'a str>,
    model: &'a M,
    /// Of those that the model answers.
    pub calls_left: Cell<u64>,
    spent: Cell<usize>,
    /// The temperature and the seed.
    sampling: Cell<(f64, Option<u32>)>,
    prompt_tokens: Cell<usize>,
    /// The shortest request that the model found too long, in tokens, and what it said.
    refused: RefCell<Option<(usize, ModelError)>>,
}

impl<'a, R: Runner, M: Model, J: Journal> Session<'a, R, M, J> {
    pub fn new(runner: &'a R, model: &'a M, journal: &'a J, settings: ResolvedSettings) -> Self {
        let (prompt_tokens, sampling) =
            (Cell::new(settings.prompt_tokens), Cell::new((settings.temperature, settings.seed)));
        Self {
            runner,
            journal,
            settings,
            solution: None,
            model,
            calls_left: Cell::new(u64::MAX),
            spent: Cell::new(0),
            sampling,
            prompt_tokens,
            refused: RefCell::new(None),
        }
    }

    pub async fn begin(&self, task: &Task) -> Result<Attempt, Outcome> {
        let attempt = Attempt::of(self.runner, task.clone()).await?;
        let is_unjudged =
            attempt.success() == Some(Outcome::Unchecked) && task.first_job() == TaskKind::Repair;
        if is_unjudged && !(prompts::has_brief(task) && self.model.is_chosen()) {
            return Err(Outcome::NeedsExpectation);
        }
        attempt.nothing_to_repair().map_or(Ok(attempt), |reason| Err(Outcome::NothingToRepair(reason)))
    }

    pub async fn record(&self, attempt: &Attempt, test: usize) -> Result<Failure, Outcome> {
        Ok(attempt.record(self.runner, test).await?)
    }

    /// The current round shows how far it has come.
    pub async fn search(&self, study: &Study) -> Result<Searched, Outcome> {
        let tell = |tried| self.journal.edit_round(|round| round.evidence = Some(Evidence::Searching(tried)));
        tell(0);
        Ok(search::search(self.runner, study, self.solution, tell).await?)
    }

    /// A model was asked only because the search of that time found nothing.
    pub fn is_replaying(&self) -> bool {
        self.model.has_recorded_replies()
    }

    pub fn require_model(&self) -> Result<(), Outcome> {
        if self.model.is_chosen() { Ok(()) } else { Err(Outcome::NoModel) }
    }

    /// From now on, samples with this seed, and at this temperature unless the user has set one.
    pub fn vary(&self, temperature: f64, seed: u32) {
        let temperature =
            if self.settings.is_temperature_set { self.settings.temperature } else { temperature };
        self.sampling.set((temperature, Some(seed)));
    }

    pub fn evidence_budget(&self, tokens: usize) -> EvidenceBudget {
        EvidenceBudget {
            tokens,
            is_strict: self.has_refused_a_prompt(),
            ..EvidenceBudget::of(&self.settings)
        }
    }

    pub fn open_round(&self, stage: Stage, attempt: &Attempt, failure: &Failure) {
        let round = Round::new(stage, &attempt.task.project, failure.entry, &failure.summary);
        self.journal.edit(|transcript| transcript.rounds.push(round));
    }

    pub fn show_excerpt(&self, text: &str) {
        self.journal.edit_round(|round| {
            round.evidence = (!text.is_empty()).then(|| Evidence::Excerpt(text.to_owned()));
        });
    }

    /// Makes this the program that the repair has arrived at. Gives the outcome if there is no more to do.
    pub fn adopt(&self, attempt: &Attempt) -> Option<Outcome> {
        self.journal.edit(|transcript| transcript.program = Some(attempt.task.project.clone()));
        attempt.success()
    }

    pub fn has_refused_a_prompt(&self) -> bool {
        self.refused.borrow().is_some()
    }

    /// Gives `act` the tokens that its requests may take, and a third fewer each time the model finds
    /// one too long. The lower figure stays for the rest of the repair.
    pub async fn fitting<T>(
        &self,
        mut act: impl AsyncFnMut(usize) -> Result<T, Outcome>,
    ) -> Result<T, Outcome> {
        loop {
            let result = act(self.prompt_tokens.get()).await;
            let refused = self.refused.borrow().as_ref().map_or(0, |(tokens, _)| *tokens);
            let smaller = self.prompt_tokens.get().min(refused) * 2 / 3;
            match result {
                Err(Outcome::ModelFailed(error))
                    if error.kind == ModelErrorKind::PromptTooLong && smaller >= SMALLEST_PROMPT =>
                {
                    self.prompt_tokens.set(smaller);
                }
                result => return result,
            }
        }
    }

    /// One call, written to the current round as it arrives. `on_text` sees the reply so far.
    pub async fn ask(
        &self,
        purpose: Purpose,
        messages: Vec<Message>,
        on_text: impl Fn(&mut Round),
    ) -> Result<Reply, Outcome> {
        self.require_model()?;
        // A round that starts again with a shorter request would otherwise pass the ceiling.
        if self.calls_left.get() == 0 && !self.is_replaying() {
            return Err(Outcome::OutOfRounds);
        }
        let (size, prompt) = (tokens_in(&messages), self.prompt(purpose, messages)?);
        let blank = Exchange::new(purpose, prompt.messages.clone());
        self.journal.edit_round(|round| round.exchanges.push(blank.clone()));
        let progress = |progress| {
            self.journal.edit_round(|round| {
                note_progress(&mut round.exchanges, progress, &blank);
                on_text(round);
            });
        };
        let result = self.model.complete(&prompt, &progress).await;
        self.journal.edit_exchange(|exchange| match &result {
            Ok(reply) => {
                let estimate = size + (reply.text.len() + exchange.reasoning.len()).div_ceil(3);
                let tokens =
                    Tokens { count: reply.tokens.unwrap_or(estimate), is_estimate: reply.tokens.is_none() };
                self.spent.set(self.spent.get().saturating_add(tokens.count));
                self.calls_left.set(self.calls_left.get().saturating_sub(1));
                exchange.tokens = Some(tokens);
                exchange.reply.clone_from(&reply.text);
            }
            Err(error) => exchange.problem = Some(error.message.clone()),
        });
        self.journal.edit_round(on_text);
        if let Err(error @ ModelError { kind: ModelErrorKind::PromptTooLong, .. }) = &result {
            self.refused.replace(Some((size, error.clone())));
        }
        Ok(result?)
    }

    /// Refuses here what the budget does not allow, and what the model is sure to refuse.
    fn prompt(&self, purpose: Purpose, messages: Vec<Message>) -> Result<Prompt, Outcome> {
        let size = tokens_in(&messages);
        if let Some((_, error)) = self.refused.borrow().as_ref().filter(|(refused, _)| size >= *refused) {
            return Err(error.clone().into());
        }
        let left = self.settings.token_budget.saturating_sub(self.spent.get().saturating_add(size));
        if left == 0 {
            return Err(Outcome::OutOfTokens(self.settings.token_budget));
        }
        let reply_tokens =
            self.settings.reply_tokens.or((left < UNCAPPED_REPLY).then_some(left)).map(|cap| cap.min(left));
        let (temperature, seed) = self.sampling.get();
        Ok(Prompt {
            messages,
            temperature,
            seed,
            reply_tokens,
            effort: self.settings.effort,
            purpose: Some(purpose),
        })
    }

    /// Asks for a program to follow `before`, and tests it. None if no reply held a usable one.
    pub async fn ask_for_program(
        &self,
        purpose: Purpose,
        mut messages: Vec<Message>,
        before: &Attempt,
        entry: Option<&str>,
    ) -> Result<Option<Attempt>, Outcome> {
        let context = before.context(entry);
        for _ in 0..ASKS_FOR_CODE {
            let reply = self
                .ask(purpose, before.asking_for_files(messages.clone()), |round| round.show_remark(&[]))
                .await?;
            let problem =
                match program::candidate(self.runner, &reply.text, reply.is_truncated, &context).await? {
                    Ok(project) => match self.try_candidate(before, project).await? {
                        Some(next) => return Ok(Some(Attempt { reply: reply.text, ..next })),
                        None => "The reply's code changes, skips or removes tests.".to_owned(),
                    },
                    Err(unusable) => unusable.to_string(),
                };
            messages.push(Message::new(Role::Assistant, quote(&reply, LONGEST_QUOTE)));
            messages.push(Message::new(Role::User, fill(prompts::NO_CODE, &[("problem", &problem)])));
            self.journal.edit_exchange(|exchange| exchange.problem = Some(problem));
        }
        Ok(None)
    }

    /// Runs a candidate against the tests. None if it no longer has the same tests to run.
    async fn try_candidate(&self, before: &Attempt, project: Project) -> Result<Option<Attempt>, Outcome> {
        let task = before.task.with_project(project.clone());
        self.journal.edit_round(|round| round.candidate = Some(Candidate::new(&project, None)));
        let report = if project == before.task.project {
            before.report.clone()
        } else {
            Report::of(self.runner, &task).await?
        };
        let next = Some(Attempt::new(task, report)).filter(|next| before.keeps_tests_in(next));
        self.journal.edit_round(|round| {
            round.candidate = next.as_ref().map(|next| Candidate::new(&project, Some(next.report.clone())));
        });
        Ok(next)
    }
}

/// A reply as a turn of the conversation. Some endpoints refuse an empty one.
pub fn quote(reply: &Reply, longest: usize) -> String {
    match without_reasoning(&reply.text).trim() {
        "" => "(no answer)".to_owned(),
        answer => clip_middle(answer, longest),
    }
}

fn note_progress(exchanges: &mut Vec<Exchange>, progress: Progress, blank: &Exchange) {
    let Some(exchange) = exchanges.last_mut() else { return };
    match progress {
        // A second try keeps what the first one got.
        Progress::Sent(sent)
            if exchange.problem.is_some() || !exchange.reply.is_empty() || !exchange.reasoning.is_empty() =>
        {
            exchange.problem = exchange.problem.take().or(exchange.waiting.take());
            exchanges.push(Exchange { sent, ..blank.clone() });
        }
        Progress::Sent(sent) => {
            exchange.sent = sent;
            exchange.notes.extend(exchange.waiting.take());
        }
        Progress::Reasoning(more) => exchange.reasoning += &more,
        Progress::Text(more) => exchange.reply += &more,
        Progress::Note(note) => exchange.notes.push(note),
        Progress::Retrying(reason, seconds) => {
            exchange.waiting = Some(format!("{reason} Next try after {seconds} s."));
        }
    }
}
