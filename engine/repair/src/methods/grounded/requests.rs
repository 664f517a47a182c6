//! The two requests that open a conversation: a diagnosis, and a fresh start.

use blockwise_recording::program::{ScopeKind, Site, SiteKind};

use super::ledger::Ledger;
use crate::methods::conversation::Conversation;
use crate::methods::prompts::{self, fill, must_pass, opening, paragraphs};
use crate::methods::study::{EvidenceBudget, Study};
use crate::model::{Message, Role, estimate_tokens, newest_within, tokens_in};

const MOST_RULED_OUT: usize = 4;
const MOST_TESTS: usize = 5;

/// The request, and the evidence in it. `budget` is for the whole request.
pub fn diagnosis(
    study: &Study,
    ledger: &Ledger,
    notes: &str,
    budget: EvidenceBudget,
    is_lean: bool,
) -> (Vec<Message>, String) {
    let history = history(ledger, notes, budget.tokens / 4);
    let request = |evidence: &str| {
        let ask = if evidence.is_empty() { prompts::FIX } else { prompts::GROUNDED_ASK };
        let (attempt, mut talk) = (&study.attempt, Conversation::about(&study.attempt));
        let parts =
            [study.failure.describe(&attempt.task), evidence.to_owned(), history.clone(), fill(ask, &[])];
        talk.say(Role::User, paragraphs(parts));
        talk.within(usize::MAX)
    };
    let left = budget.left_by(tokens_in(&request(".")));
    let evidence = if is_lean { study.lean_evidence(left) } else { study.evidence(&[], left) };
    (request(&evidence), evidence)
}

/// Every other fresh start hides the most suspect function's body, which a model would only copy again.
pub fn restart(study: &Study, ledger: &Ledger, notes: &str, number: u32, budget: usize) -> Vec<Message> {
    let attempt = &study.attempt;
    let blanked = without_suspect_body(study).filter(|_| number % 2 == 1);
    let tests = must_pass(
        study
            .failure
            .test
            .iter()
            .chain(attempt.visible_tests().filter(|test| Some(*test) != study.failure.test.as_ref()))
            .take(MOST_TESTS),
    );
    let history = history(ledger, notes, budget / 4);
    opening(paragraphs(match blanked {
        Some((name, listing)) => {
            let values = [("task", &*prompts::brief(&attempt.task)), ("program", &listing), ("name", &name)];
            [fill(prompts::GROUNDED_BLANKED, &values), tests, history, fill(prompts::GROUNDED_RESTART, &[])]
        }
        None => [study.about(), tests, history, fill(prompts::GROUNDED_RESTART, &[])],
    }))
}

/// The latest changes that were ruled out, as many as fit, and the notes on the last reply.
fn history(ledger: &Ledger, notes: &str, tokens: usize) -> String {
    let latest = &ledger.ruled_out[ledger.ruled_out.len().saturating_sub(MOST_RULED_OUT)..];
    let changes = newest_within(latest, tokens, |change| estimate_tokens(change)).to_vec();
    let changes = (!changes.is_empty())
        .then(|| fill(prompts::GROUNDED_RULED_OUT, &[("changes", &paragraphs(changes))]));
    paragraphs(changes.into_iter().chain([notes.to_owned()]))
}

/// The name of the function that holds the top suspect, and the program with `...` for that function's
/// body. None unless a description or a docstring says what the body should do.
fn without_suspect_body(study: &Study) -> Option<(String, String)> {
    let (attempt, program) = (&study.attempt, study.failure.recording.program());
    let scope = program.scope(program.block(program.site(study.suspects.first()?.site).block).scope);
    let file = attempt.shown_files().into_iter().find(|file| file.id == scope.span.file)?;
    let code = file.text;
    let is_docstring =
        |site: &&Site| site.kind == SiteKind::Declaration && program.text(site.span).ends_with(['"', '\'']);
    let mut body: Vec<_> = program.sites_in(scope).map(|site| program.site(site)).collect();
    body.sort_by_key(|site| site.span.start);
    let has_docstring = body.first().is_some_and(is_docstring);
    let is_described = has_docstring || prompts::has_brief(&attempt.task);
    let (first, last) = (body.get(usize::from(has_docstring))?.span, body.last()?.span);
    let lines = first.line..last.lines(code).end;
    if scope.kind != ScopeKind::Function || !is_described || lines.start < scope.span.lines(code).end {
        return None;
    }
    let blank = format!("{}...", program.indentation(first));
    let visible = attempt.report.suite.visible_lines(file);
    let kept = visible.filter_map(|(line, text)| {
        if line == lines.start { Some(&*blank) } else { (!lines.contains(&line)).then_some(text) }
    });
    let kept = kept.collect::<Vec<_>>().join("\n");
    let listing =
        attempt.listing_with(|other| if other == file { kept.clone() } else { attempt.visible_text(other) });
    Some((scope.name.clone(), listing))
}
