//! From a reply to a whole program. Whatever the reply leaves out is kept from the program before,
//! and the tests that stand in that program are never the reply's to change.

use blockwise_project::fences::{self, Fence};
use blockwise_project::prose::looks_like_code;
use blockwise_project::text::{plain_lines, shared_margin, with_margin};
use blockwise_running::parser::{Line, Parser, StatementKind as Kind};
use blockwise_running::runner::EngineError;
use blockwise_running::suite::{Suite, TestKind};

use super::chunks::{self, Chunk, Chunks};
use super::example_calls::{without_examples, without_new_doctests};
use super::{imports, leftovers, merge};

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Unusable {
    #[error("The reply has no Python code in it.")]
    NoCode,
    #[error("The reply was cut off in the middle of the code.")]
    CutOff,
}

/// The program that a reply is about.
pub struct Subject<'a> {
    pub code: &'a str,
    pub suite: &'a Suite,
    /// The function that the failing test calls, if that is known.
    pub entry: Option<&'a str>,
    /// Where in the code, in bytes, the top level itself failed before any test could run.
    pub broke_at: Option<usize>,
}

impl Subject<'_> {
    /// Whether a statement of the code is one of the tests that stand in it.
    pub(super) fn is_test(&self, chunk: &Chunk) -> bool {
        self.suite.test_code.iter().any(|span| chunk.held(span.range().start))
    }
}

pub async fn candidate(
    parser: &impl Parser,
    reply: &str,
    is_truncated: bool,
    subject: &Subject<'_>,
) -> Result<Result<String, Unusable>, EngineError> {
    let old = Chunks::parse(parser, subject.code).await?;
    let reply = plain_lines(super::without_reasoning(reply));
    let written = match best_fence(parser, &reply, subject.entry, &old.all).await? {
        None => return Ok(Err(Unusable::NoCode)),
        Some(Fence { is_closed: false, .. }) if is_truncated => return Ok(Err(Unusable::CutOff)),
        Some(fence) => dedented(parser, &fence.code).await?,
    };
    let mut new = Chunks::parse(parser, &written).await?.all;
    let cleaned = without_new_doctests(&written, &new, subject.code);
    if cleaned != written {
        new = Chunks::parse(parser, &cleaned).await?.all;
    }
    if let Some(function) = as_body(&new, &old.all, subject.entry) {
        new = Chunks::parse(parser, &function).await?.all;
    }
    let Some((merged, taken)) = merged(&old, new, subject) else { return Ok(Err(Unusable::NoCode)) };
    let mut program = Chunks::parse(parser, &merged).await?;
    leftovers::remove(parser, &mut program.all, &old.all, &taken, subject).await?;
    imports::add_assumed(&mut program.all);
    Ok(Ok(program.text()))
}

/// The whole program, and the statements of the reply that count. None if no statement would change it.
fn merged(old: &Chunks, mut new: Vec<Chunk>, subject: &Subject<'_>) -> Option<(String, Vec<Chunk>)> {
    let (old, trailing) = (&old.all, &old.trailing);
    let is_test = |chunk: &Chunk| subject.is_test(chunk);
    new.retain(|chunk| {
        !old.iter().any(|test| test.is_definition() && test.kind == chunk.kind && is_test(test))
    });
    let has_written_tests = subject.suite.tests.iter().any(|test| matches!(test.kind, TestKind::Written(_)));
    let is_idle = |chunk: &Chunk| is_test(chunk) || (has_written_tests && chunk.is_use());
    let old_acts = old.iter().any(|chunk| chunk.acts() && !is_idle(chunk));
    let is_script = !has_written_tests && (old_acts || old.is_empty() || !subject.suite.tests.is_empty());
    if !is_script {
        new = without_examples(new, old, subject.entry, old_acts);
    }
    let is_wanted = |chunk: &Chunk| {
        let is_assigned =
            matches!(&chunk.kind, Kind::Assignment(name) if Some(name.as_str()) == subject.entry);
        chunk.is_definition()
            || is_assigned
            || (!chunk.acts() && old.iter().any(|before| before.kind == chunk.kind))
    };
    let merged = if (is_script || old_acts) && new.iter().any(Chunk::acts) {
        let is_left_out =
            |before: &&Chunk| is_idle(before) && !new.iter().any(|chunk| chunk.text == before.text);
        chunks::join(
            merge::replace_script(old, new.clone(), is_test).iter().chain(old.iter().filter(is_left_out)),
        )
    } else if !new.iter().filter(|chunk| !chunk.is_docstring()).any(is_wanted) {
        return None;
    } else if old.is_empty() {
        trailing.trim_start().to_owned() + chunks::join(&new).trim_start_matches('\n')
    } else {
        chunks::join(&merge::replace_parts(old.clone(), new.clone())) + trailing
    };
    Some((merged, new))
}

/// The last fence that defines the function in question, or failing that the next best thing.
async fn best_fence(
    parser: &impl Parser,
    reply: &str,
    entry: Option<&str>,
    old: &[Chunk],
) -> Result<Option<Fence>, EngineError> {
    let mut fences = fences::find(reply);
    fences.retain(|fence| !fence.code.lines().filter(|line| !line.is_empty()).all(super::queries::is_query));
    if fences.is_empty() {
        fences.push(Fence {
            language: String::new(),
            code: unfenced(parser, reply).await?,
            is_closed: false,
        });
    }
    fences.retain(|fence| fence.may_be_python() && fence.code.lines().any(looks_like_code));
    if fences.len() < 2 {
        return Ok(fences.pop());
    }
    let parsed = parser.parse_each(&Vec::from_iter(fences.iter().map(|fence| &*fence.code))).await?;
    let ranked = fences.into_iter().zip(parsed).map(|(fence, statements)| {
        let chunks = Chunks::new(&fence.code, statements).all;
        let definitions = || chunks.iter().filter(|chunk| chunk.is_definition());
        let rank = (
            definitions().any(|chunk| chunk.defined_name() == entry),
            definitions().any(|chunk| old.iter().any(|before| before.kind == chunk.kind)),
            definitions().next().is_some(),
            !chunks.iter().all(Chunk::is_use),
        );
        (rank, fence)
    });
    Ok(ranked.max_by_key(|(rank, _)| *rank).map(|(_, fence)| fence))
}

/// From the first line of code up to the first line of prose after it.
async fn unfenced(parser: &impl Parser, reply: &str) -> Result<String, EngineError> {
    let start: usize =
        reply.split_inclusive('\n').take_while(|line| !looks_like_code(line)).map(str::len).sum();
    let is_prose = |line: &&str| {
        let is_word = |word: &str| word.chars().all(|c| c.is_alphabetic() || ":,.'*`".contains(c));
        line.starts_with(|c: char| c.is_uppercase() || c == '*')
            && line.split_whitespace().take(3).all(is_word)
            && !looks_like_code(line)
    };
    let (code, lines) = (&reply[start..], parser.parse::<Line>(&reply[start..]).await?);
    Ok(lines.into_iter().map(|line| &code[line.range]).take_while(|line| !is_prose(line)).collect())
}

/// Without the indentation that every statement shares.
async fn dedented(parser: &impl Parser, code: &str) -> Result<String, EngineError> {
    let statements = parser.parse::<Line>(code).await?.into_iter().filter(|line| !line.tokens.is_empty());
    Ok(with_margin(code, shared_margin(statements.map(|line| &code[line.range])), ""))
}

/// A reply that is only a function's body, under that function's header.
fn as_body(new: &[Chunk], old: &[Chunk], entry: Option<&str>) -> Option<String> {
    let is_entry = |chunk: &&Chunk| matches!(&chunk.kind, Kind::Function(name) if entry.is_none_or(|entry| entry == name));
    let returns = |chunk: &Chunk| !chunk.is_definition() && chunk.facts.returns;
    let function = old.iter().rfind(is_entry).filter(|_| new.iter().any(returns))?;
    let margin = function.body().first().map_or("    ", Chunk::margin);
    Some([&function.above, function.header(), &with_margin(&chunks::join(new), "", margin)].concat())
}
