//! One turn of a model that may question the recording, and whose claims the recording checks.

use blockwise_project::prose;
use blockwise_running::parser::spellings;
use blockwise_running::runner::Runner;

use super::prompts::{self, fill, paragraphs};
use super::session::Session;
use super::study::Study;
use crate::checking::{Citation, Judgement};
use crate::distrust;
use crate::model::{Message, Model, Reply};
use crate::reply::without_reasoning;
use crate::transcript::{Journal, Outcome, Purpose};

/// How often one round may go back to the model with answers.
pub const MOST_FOLLOW_UPS: usize = 2;

pub struct Examined {
    pub reply: Reply,
    pub remark: String,
    /// For the model, and empty if there are none.
    pub answers: String,
    pub corrections: String,
}

/// Makes one call, and writes what the recording says of the reply to its exchange. A model that has
/// not been shown the run is not speaking of it.
pub async fn ask(
    session: &Session<'_, impl Runner, impl Model, impl Journal>,
    study: &Study,
    purpose: Purpose,
    messages: Vec<Message>,
    has_seen_run: bool,
) -> Result<Examined, Outcome> {
    let attempt = &study.attempt;
    let code = attempt.visible_code();
    let texts = [&*code].into_iter().chain(attempt.visible_tests().map(|test| &*test.text));
    // Only a hint is held to the code that is known.
    let texts = Vec::from_iter(texts.filter(|_| purpose == Purpose::Hint));
    let mut known = spellings(&session.runner.parse_each(&texts).await?.concat());
    let messages = if purpose == Purpose::Fix { attempt.asking_for_files(messages) } else { messages };
    let reply = session.ask(purpose, messages, |round| round.show_remark(&known)).await?;
    let witness = study.failure.witness(session.runner).await?;
    let answer = without_reasoning(&reply.text);
    if purpose == Purpose::Hint {
        // What is true of this run gives no fix away, though it may look like code.
        for citation in witness
            .check(session.runner, answer)
            .await
            .iter()
            .filter(|citation| citation.judgement == Judgement::Confirmed)
        {
            known.extend(prose::spellings(&format!("; {} ;", citation.claim)));
        }
    }
    let remark = purpose.remark(&reply.text, &known);
    let citations = match purpose {
        _ if !has_seen_run => witness.uncheckable(answer),
        Purpose::Hint => witness.check(session.runner, &remark).await,
        _ => witness.check(session.runner, answer).await,
    };
    let answered = witness.answer(session.runner, &reply.text).await;
    let answers = paragraphs(answered.iter().map(|query| format!("{}\n{}", query.question, query.answer)));
    let corrections: Vec<String> = citations.iter().filter_map(Citation::correction).collect();
    let suggested = distrust::suggested_tests(session.runner, &reply.text, attempt).await?;
    session.journal.edit_exchange(|exchange| {
        (exchange.citations, exchange.answered, exchange.suggested_tests) = (citations, answered, suggested);
        exchange.remark.clone_from(&remark);
    });
    let told = |template, text: &str| {
        if text.is_empty() { String::new() } else { fill(template, &[("lines", text)]) }
    };
    Ok(Examined {
        reply,
        remark,
        answers: told(prompts::GROUNDED_ANSWERS, &answers),
        corrections: told(prompts::GROUNDED_CORRECTIONS, &corrections.join("\n")),
    })
}
