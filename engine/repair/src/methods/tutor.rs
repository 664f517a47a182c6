//! Explanations, hints and answers about one run, from the same evidence and under the same checks as a repair.

use blockwise_analysis::steps;
use blockwise_project::task::Task;
use blockwise_project::text::clip_middle;
use blockwise_running::runner::{Entry, Runner};
use serde::{Deserialize, Serialize};

use super::attempt::Attempt;
use super::inquiry::{self, MOST_FOLLOW_UPS};
use super::prompts::{self, fill, paragraphs};
use super::session::{Session, quote};
use super::study::Study;
use super::{Method, Settings, keyless};
use crate::model::{Message, Model, Reply, Role, newest_within, tokens_in};
use crate::trace::line_in_words;
use crate::transcript::{Journal, Outcome, Purpose, Round, Stage};

const LONGEST_QUOTE: usize = 2000;
const MOST_VARIABLES: usize = 12;

/// Steps count from 0. Links hold it, so a variant is never renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Run,
    Block(usize),
    Error,
    Hint(Rung),
    Question(usize),
    Tests,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rung {
    Where,
    Why,
    What,
}

/// Browser storage holds this, so a field is never renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reader {
    pub is_expert: bool,
    /// By its name. Empty for the browser's own.
    pub language: String,
}

impl Reader {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

pub struct Lesson<'a> {
    pub task: &'a Task,
    pub entry: Entry,
    pub topic: Topic,
    /// The user's words, for [`Topic::Question`].
    pub question: &'a str,
    pub reader: &'a Reader,
}

impl std::fmt::Display for Topic {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Run => write!(out, "The run"),
            Self::Block(step) => write!(out, "The block at step {}", step + 1),
            Self::Error => write!(out, "What went wrong"),
            Self::Hint(Rung::Where) => write!(out, "Hint 1 of 3: where"),
            Self::Hint(Rung::Why) => write!(out, "Hint 2 of 3: why"),
            Self::Hint(Rung::What) => write!(out, "Hint 3 of 3: what to change"),
            Self::Question(step) => write!(out, "Your question at step {}", step + 1),
            Self::Tests => write!(out, "Suggested tests"),
        }
    }
}

impl Topic {
    pub fn needs_model(self) -> bool {
        matches!(self, Self::Question(_) | Self::Tests)
    }
}

impl Rung {
    /// The rung after those that the rounds have answered.
    pub fn after(rounds: &[Round]) -> Option<Self> {
        let is_given = |rung| {
            rounds.iter().any(|round| {
                round.stage == Stage::Talk(Topic::Hint(rung))
                    && (turns_of(round).is_some() || !round.remarks.is_empty())
            })
        };
        [Self::Where, Self::Why, Self::What].into_iter().find(|&rung| !is_given(rung))
    }
}

/// Adds one round to the journal, whose earlier rounds are the conversation so far.
pub async fn explain(
    runner: &impl Runner,
    model: &impl Model,
    journal: &impl Journal,
    lesson: &Lesson<'_>,
    settings: &Settings,
) {
    let mut earlier = Vec::new();
    journal.edit(|transcript| {
        (transcript.method, transcript.outcome) = (Method::Grounded, None);
        earlier =
            transcript.rounds.iter().filter_map(|round| Some((round.entry, turns_of(round)?))).collect();
    });
    let session =
        Session::new(runner, model, journal, Settings { method: Method::Grounded, ..*settings }.resolved());
    let (Ok(outcome) | Err(outcome)) = answer(&session, lesson, earlier).await;
    journal.edit(|transcript| transcript.outcome = Some(outcome));
}

fn turns_of(round: &Round) -> Option<[Message; 2]> {
    let said =
        round.exchanges.last().filter(|exchange| exchange.tokens.is_some() && !exchange.remark.is_empty())?;
    let asked = format!("{}. {}", round.stage, round.question);
    Some([
        Message::new(Role::User, asked.trim_end()),
        Message::new(Role::Assistant, clip_middle(&said.remark, LONGEST_QUOTE)),
    ])
}

async fn answer(
    session: &Session<'_, impl Runner, impl Model, impl Journal>,
    lesson: &Lesson<'_>,
    earlier: Vec<(Entry, [Message; 2])>,
) -> Result<Outcome, Outcome> {
    if session.require_model().is_err() && !lesson.topic.needs_model() {
        return keyless::answer(session, lesson).await;
    }
    let study = study(session.runner, lesson).await?;
    // The steps of another test's run have other values.
    let earlier = Vec::from_iter(
        earlier.into_iter().filter(|(entry, _)| *entry == study.failure.entry).map(|(_, turns)| turns),
    );
    session.open_round(Stage::Talk(lesson.topic), &study.attempt, &study.failure);
    session.journal.edit_round(|round| lesson.question.clone_into(&mut round.question));
    let purpose = match lesson.topic {
        Topic::Hint(_) => Purpose::Hint,
        Topic::Tests => Purpose::Tests,
        _ => Purpose::Explanation,
    };
    let converse = async |budget| {
        let (mut talk, mut is_corrected) = (request(session, lesson, &study, &earlier, budget), false);
        for _ in 0..=MOST_FOLLOW_UPS {
            let examined = inquiry::ask(session, &study, purpose, talk.clone(), true).await?;
            let is_wrong = !examined.corrections.is_empty() && !is_corrected;
            // A replay has as many calls as it had when it was stored, whatever is made of each reply now.
            let goes_on = session.is_replaying() || is_wrong || !examined.answers.is_empty();
            if !goes_on || session.require_model().is_err() {
                break;
            }
            is_corrected |= is_wrong;
            let told = paragraphs([examined.answers, examined.corrections, fill(prompts::TUTOR_AGAIN, &[])]);
            // The user can read the request, so it must not hold what a hint left out.
            let text = if purpose == Purpose::Hint { examined.remark } else { examined.reply.text };
            talk.extend([
                Message::new(Role::Assistant, quote(&Reply { text, ..Reply::default() }, LONGEST_QUOTE)),
                Message::new(Role::User, told),
            ]);
        }
        session.journal.edit_exchange(|exchange| {
            let is_blank = exchange.remark.is_empty() && exchange.suggested_tests.is_empty();
            exchange.problem =
                is_blank.then(|| "The reply has nothing that can be shown here. Ask again.".to_owned());
        });
        Ok(Outcome::Answered)
    };
    session.fitting(converse).await
}

async fn study(runner: &impl Runner, lesson: &Lesson<'_>) -> Result<Study, Outcome> {
    let refuse = |reason: &str| Err(Outcome::NothingToRepair(reason.to_owned()));
    let attempt = Attempt::of(runner, lesson.task.clone()).await?;
    let (report, test) =
        (&attempt.report, lesson.entry.test().filter(|&test| test < attempt.report.suite.tests.len()));
    if !lesson.task.project.has_code() {
        return refuse("There is no program to explain yet.");
    }
    // The whole program's run goes through every test.
    let runs_hidden =
        test.map_or(report.suite.tests.iter().any(|test| test.hidden), |test| report.is_hidden(test));
    if runs_hidden || attempt.shows_hidden_test() {
        return refuse(
            "This would show the model a hidden test. Choose a visible test, or mend the syntax error.",
        );
    }
    let failure = attempt.record_entry(runner, test.map_or(lesson.entry, |test| report.entry(test))).await?;
    let recording = &failure.recording;
    let is_hint = matches!(lesson.topic, Topic::Hint(_));
    if is_hint && failure.is_ok {
        return match attempt.nothing_to_repair() {
            Some(reason) => refuse(&reason),
            None => Ok(Study::of_failure(runner, &attempt).await?),
        };
    }
    let target = match lesson.topic {
        Topic::Block(step) | Topic::Question(step) if step < recording.steps().len() => {
            recording.statement_of(step).or(Some(step))
        }
        _ => None,
    };
    Ok(Study::of(runner, &attempt, failure, target).await?)
}

fn request(
    session: &Session<'_, impl Runner, impl Model, impl Journal>,
    lesson: &Lesson<'_>,
    study: &Study,
    earlier: &[[Message; 2]],
    budget: usize,
) -> Vec<Message> {
    let audience =
        fill(if lesson.reader.is_expert { prompts::TUTOR_EXPERT } else { prompts::TUTOR_BEGINNER }, &[]);
    let language =
        Some(lesson.reader.language.trim()).filter(|language| !language.is_empty()).unwrap_or("English");
    let system = Message::new(
        Role::System,
        fill(prompts::TUTOR_SYSTEM, &[("audience", &audience), ("language", language)]),
    );
    let (place, first) = place(lesson.topic, study, session.settings.value_length);
    let template = match lesson.topic {
        Topic::Run => prompts::TUTOR_RUN,
        Topic::Block(_) => prompts::TUTOR_BLOCK,
        Topic::Error => prompts::TUTOR_ERROR,
        Topic::Hint(Rung::Where) => prompts::TUTOR_WHERE,
        Topic::Hint(Rung::Why) => prompts::TUTOR_WHY,
        Topic::Hint(Rung::What) => prompts::TUTOR_WHAT,
        Topic::Question(_) => prompts::TUTOR_QUESTION,
        Topic::Tests => prompts::TUTOR_TESTS,
    };
    let (about, ask) = (study.about(), fill(template, &[("question", lesson.question)]));
    let recent = newest_within(earlier, budget / 4, |turns| tokens_in(turns));
    let build = |evidence: &str| {
        let last = Message::new(
            Role::User,
            paragraphs([about.clone(), evidence.to_owned(), place.clone(), ask.clone()]),
        );
        [vec![system.clone()], recent.concat(), vec![last]].concat()
    };
    let evidence = study.evidence(&first, session.evidence_budget(budget).left_by(tokens_in(&build(""))));
    session.show_excerpt(&evidence);
    build(&evidence)
}

/// Where the reader is, in words, and the steps of the block there.
fn place(topic: Topic, study: &Study, longest: usize) -> (String, Vec<usize>) {
    let recording = &study.failure.recording;
    let (Topic::Block(step) | Topic::Question(step)) = topic else { return Default::default() };
    if step >= recording.steps().len() {
        return Default::default();
    }
    if !study.failure.focus().includes(step) {
        return (fill(prompts::TUTOR_OUTSIDE, &[("step", &(step + 1).to_string())]), Vec::new());
    }
    let time = if recording.step(step).kind.leaves() { step } else { step + 1 };
    let held = recording
        .variables(recording.step(step).frame, time)
        .filter(|(_, value)| !recording.is_definition(*value, time));
    let held: Vec<String> = held
        .take(MOST_VARIABLES)
        .map(|(name, value)| format!("{name} = {}", recording.repr(value, time, longest)))
        .collect();
    let values = [
        ("step", &*(step + 1).to_string()),
        ("line", &line_in_words(recording.program(), recording.span(step))),
        ("code", &steps::code(recording, step)),
        ("variables", &if held.is_empty() { "none".to_owned() } else { held.join(", ") }),
    ];
    (
        fill(prompts::TUTOR_PLACE, &values),
        recording.row_steps(recording.row(recording.row_of(step))).collect(),
    )
}
