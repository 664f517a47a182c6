//! From a reply to a whole program. Whatever the reply leaves out is kept from the program before,
//! and the tests that stand in that program are never the reply's to change.

use blockwise_project::fences::{self, Fence};
use blockwise_project::project::{File, FileKind, Project};
use blockwise_project::prose::looks_like_code;
use blockwise_project::text::{plain_lines, shared_margin, with_margin};
use blockwise_recording::program::Span;
use blockwise_running::parser::{LogicalLine, Parser, StatementKind as Kind};
use blockwise_running::runner::EngineError;
use blockwise_running::suite::{Suite, TestKind};

use super::chunks::{self, Chunk, Chunks};
use super::example_calls::{without_examples, without_new_doctests};
use super::{imports, leftovers, merge, routing};

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Unusable {
    #[error("The reply has no Python code in it.")]
    NoCode,
    #[error("The reply was cut off in the middle of the code.")]
    CutOff,
    #[error("The reply changes only the tests, and those must stay as they are.")]
    OnlyTests,
}

/// The program that a reply is about.
pub struct Context<'a> {
    pub project: &'a Project,
    /// The files that the model was shown, the likeliest to be meant first. There is at least one.
    pub shown: Vec<File<'a>>,
    pub suite: &'a Suite,
    /// The function that the failing test calls, if that is known.
    pub entry: Option<&'a str>,
    /// Where a file's top level itself failed, before any test could run.
    pub broke_at: Option<Span>,
}

/// One file of a [`Context`], as it was before the reply.
pub(super) struct OldFile<'a> {
    pub context: &'a Context<'a>,
    file: File<'a>,
    pub chunks: Chunks,
}

impl OldFile<'_> {
    /// Whether a statement is one of the tests that stand in the file.
    pub fn is_test(&self, chunk: &Chunk) -> bool {
        self.context.suite.fixed_code().any(|span| self.holds(chunk, span))
    }

    pub fn holds(&self, chunk: &Chunk, span: Span) -> bool {
        span.file == self.file.id && chunk.held(span.range().start)
    }
}

pub async fn candidate(
    parser: &impl Parser,
    reply: &str,
    is_truncated: bool,
    context: &Context<'_>,
) -> Result<Result<Project, Unusable>, EngineError> {
    let fences = code_fences(parser, &plain_lines(super::without_reasoning(reply))).await?;
    let (mut project, mut why_not) = (None, Unusable::NoCode);
    for (file, fences) in routing::by_file(parser, fences, context).await? {
        if file.kind != FileKind::Code {
            why_not = Unusable::OnlyTests;
            continue;
        }
        let old = OldFile { context, file, chunks: Chunks::parse(parser, file.text).await? };
        let written = match best_fence(parser, fences, context.entry, &old.chunks.all).await? {
            None => continue,
            Some(Fence { is_closed: false, .. }) if is_truncated => return Ok(Err(Unusable::CutOff)),
            Some(fence) => dedented(parser, &fence.code).await?,
        };
        if let Some(text) = revised(parser, &old, &written).await? {
            project.get_or_insert_with(|| context.project.clone()).write(file.path, &text);
        }
    }
    Ok(project.ok_or(why_not))
}

/// The whole file. None if nothing that was written would change it.
async fn revised(
    parser: &impl Parser,
    old: &OldFile<'_>,
    written: &str,
) -> Result<Option<String>, EngineError> {
    let mut new = Chunks::parse(parser, written).await?.all;
    let cleaned = without_new_doctests(written, &new, old.file.text);
    if cleaned != written {
        new = Chunks::parse(parser, &cleaned).await?.all;
    }
    if let Some(function) = as_body(&new, &old.chunks.all, old.context.entry) {
        new = Chunks::parse(parser, &function).await?.all;
    }
    let Some((merged, taken)) = merged(old, new) else { return Ok(None) };
    let mut program = Chunks::parse(parser, &merged).await?;
    leftovers::remove(parser, &mut program.all, old, &taken).await?;
    imports::add_assumed(&mut program.all);
    Ok(Some(program.text()))
}

/// The whole file, and the statements of the reply that count. None if no statement would change it.
fn merged(old_file: &OldFile<'_>, mut new: Vec<Chunk>) -> Option<(String, Vec<Chunk>)> {
    let OldFile { context, file, chunks: Chunks { all: old, trailing } } = old_file;
    let is_test = |chunk: &Chunk| old_file.is_test(chunk);
    let is_named = |chunk: &Chunk| chunk.is_definition() || matches!(chunk.kind, Kind::Assignment(_));
    new.retain(|chunk| !old.iter().any(|test| is_named(test) && test.kind == chunk.kind && is_test(test)));
    // Tests that the reply lacks go back at the end, so those that stood below them must go there too.
    let is_repeated = |test: &Chunk| new.iter().any(|chunk| chunk.text == test.text);
    let below =
        Vec::from_iter(old.iter().filter(|chunk| is_test(chunk)).skip_while(|test| is_repeated(test)));
    new.retain(|chunk| !below.iter().any(|test| test.text == chunk.text));
    let has_written_tests = context.suite.tests.iter().any(|test| !matches!(test.kind, TestKind::Output(_)));
    let is_idle = |chunk: &Chunk| is_test(chunk) || (has_written_tests && chunk.is_use());
    let old_acts = old.iter().any(|chunk| chunk.acts() && !is_idle(chunk));
    let is_run =
        file.path == context.project.main_path() && (old.is_empty() || !context.suite.tests.is_empty());
    let is_script = !has_written_tests && (old_acts || is_run);
    if !is_script {
        new = without_examples(new, old, context.entry, old_acts);
    }
    let is_wanted = |chunk: &Chunk| {
        let is_assigned =
            matches!(&chunk.kind, Kind::Assignment(name) if Some(name.as_str()) == context.entry);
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

/// Those that hold Python. A reply with no fence at all may still have code in it.
async fn code_fences(parser: &impl Parser, reply: &str) -> Result<Vec<Fence>, EngineError> {
    let mut fences = fences::find(reply);
    fences.retain(|fence| !fence.code.lines().filter(|line| !line.is_empty()).all(super::queries::is_query));
    if fences.is_empty() {
        fences.push(Fence { code: unfenced(parser, reply).await?, ..Fence::default() });
    }
    fences.retain(|fence| fence.may_be_python() && fence.code.lines().any(looks_like_code));
    Ok(fences)
}

/// The last fence that defines the function in question, or failing that the next best thing.
async fn best_fence(
    parser: &impl Parser,
    mut fences: Vec<Fence>,
    entry: Option<&str>,
    old: &[Chunk],
) -> Result<Option<Fence>, EngineError> {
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
    let (code, lines) = (&reply[start..], parser.parse::<LogicalLine>(&reply[start..]).await?);
    Ok(lines.into_iter().map(|line| &code[line.range]).take_while(|line| !is_prose(line)).collect())
}

/// Without the indentation that every statement shares.
async fn dedented(parser: &impl Parser, code: &str) -> Result<String, EngineError> {
    let statements =
        parser.parse::<LogicalLine>(code).await?.into_iter().filter(|line| !line.tokens.is_empty());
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
