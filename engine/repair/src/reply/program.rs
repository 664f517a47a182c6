//! From a reply to a whole program. Whatever the reply leaves out is kept from the program before,
//! and the tests that stand in that program are never the reply's to change.

use std::collections::BTreeSet;

use blockwise_project::fences::{self, Fence};
use blockwise_project::project::{File, FileKind, Project};
use blockwise_project::prose::looks_like_code;
use blockwise_project::text::{indentation, plain_lines, shared_margin, with_margin};
use blockwise_recording::program::{Line, Span};
use blockwise_running::parser::{LogicalLine, Parser, StatementKind as Kind};
use blockwise_running::runner::EngineError;
use blockwise_running::suite::{Suite, TestKind};

use super::chunks::{self, Chunk, Chunks};
use super::edits::{self, Edits, hunks};
use super::example_calls::{without_examples, without_new_doctests};
use super::routing::Router;
use super::{imports, leftovers, merge};

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Unusable {
    #[error("The reply has no Python code in it.")]
    NoCode,
    #[error("The reply was cut off in the middle of the code.")]
    CutOff,
    #[error("The reply changes only the tests, and those must stay as they are.")]
    OnlyTests,
    #[error("A change in the reply fits more than one place in the program.")]
    Ambiguous,
    #[error("A change in the reply does not show where in the program it goes.")]
    Unplaced,
}

impl Unusable {
    /// Whether the reply may well have the right fix in it.
    pub fn is_unclear(self) -> bool {
        matches!(self, Self::Ambiguous | Self::Unplaced)
    }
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
    /// The lines that the failing tests ran.
    pub ran: BTreeSet<Line>,
}

impl<'a> Context<'a> {
    /// Those that a reply may change, with the shown ones first.
    pub(super) fn code_files(&self) -> Vec<File<'a>> {
        let unseen = self.project.repairable_files().filter(|file| !self.shown.contains(file));
        self.shown.iter().copied().chain(unseen).collect()
    }

    /// If not, a file's top level is the program, and no example of its use.
    pub(super) fn has_written_tests(&self) -> bool {
        self.suite.tests.iter().any(|test| !matches!(test.kind, TestKind::Output(_)))
    }
}

/// One file of a [`Context`], as it was before the reply.
pub(super) struct OldFile<'a> {
    pub context: &'a Context<'a>,
    pub file: File<'a>,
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
    let (reply, router) = (plain_lines(super::without_reasoning(reply)), Router::new(parser, context).await?);
    let replacements = hunks::replacements(&reply);
    let (diffs, fences): (Vec<_>, Vec<_>) =
        code_fences(parser, &replacements.rest, replacements.hunks.is_empty())
            .await?
            .into_iter()
            .partition(hunks::is_diff);
    let is_open = |fence: &Fence| !fence.is_closed && (hunks::is_diff(fence) || !is_only_use(fence));
    if is_truncated && (replacements.is_open || diffs.iter().chain(&fences).any(is_open)) {
        return Ok(Err(Unusable::CutOff));
    }
    let (sources, prose) = (edits::sources(context), super::prose(&reply));
    let mut edits = Edits::new(context, &sources, &prose);
    let all_hunks =
        Vec::from_iter(replacements.hunks.into_iter().chain(diffs.iter().flat_map(hunks::of_diff)));
    edits.add_hunks(&all_hunks, &|words| router.only_file_in(words));
    edits.add_blocks(&Vec::from_iter(fences.iter().flat_map(|fence| router.sections(fence))));
    edits.add_sentences();
    let (mut project, mut entire, mut is_usable) = (context.project.clone(), Vec::new(), false);
    for (file, fences) in router.by_file(parser, std::mem::take(&mut edits.whole)).await? {
        if file.kind != FileKind::Code {
            edits.touches_tests = true;
            continue;
        }
        let old = OldFile { context, file, chunks: Chunks::parse(parser, file.text).await? };
        let written = combined(parser, fences, &old).await?;
        if let Some((text, is_entire)) = revised(parser, &old, &written).await? {
            entire.extend((is_entire && text != **file.text).then_some(file.id));
            project.write(file.path, &text);
            is_usable = true;
        }
    }
    let edited = match edits.apply(&project, &entire) {
        Ok(edited) => edited,
        Err(problem) => return Ok(Err(problem)),
    };
    for (path, text) in &edited {
        project.write(path, &imports::with_assumed(parser, &[text]).await?.concat());
    }
    let why_not = if edits.touches_tests { Unusable::OnlyTests } else { Unusable::NoCode };
    Ok((is_usable || !edited.is_empty()).then_some(project).ok_or(why_not))
}

/// Whether a block only tries the program out, so that nothing is lost with its end.
fn is_only_use(fence: &Fence) -> bool {
    let mut lines =
        fence.code.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#')).peekable();
    lines.peek().is_some()
        && lines.all(|line| ["print(", "assert ", ">>>"].iter().any(|start| line.starts_with(start)))
}

/// The whole file, and whether all its definitions were written out. None if nothing that was written would change it.
async fn revised(
    parser: &impl Parser,
    old: &OldFile<'_>,
    written: &str,
) -> Result<Option<(String, bool)>, EngineError> {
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
    let is_entire = old.chunks.all.iter().all(|before| {
        old.is_test(before) || merge::is_restated(before, &taken, !old.context.has_written_tests())
    });
    Ok(Some((program.text(), is_entire)))
}

/// The whole file, and the statements of the reply that count. None if no statement would change it.
fn merged(old_file: &OldFile<'_>, mut new: Vec<Chunk>) -> Option<(String, Vec<Chunk>)> {
    let OldFile { context, file, chunks: Chunks { all: old, trailing } } = old_file;
    let is_test = |chunk: &Chunk| old_file.is_test(chunk);
    new.retain(|chunk| !old.iter().any(|test| test.is_named() && test.kind == chunk.kind && is_test(test)));
    // Tests that the reply lacks go back at the end, so those that stood below them must go there too.
    let is_repeated = |test: &Chunk| new.iter().any(|chunk| chunk.text == test.text);
    let below =
        Vec::from_iter(old.iter().filter(|chunk| is_test(chunk)).skip_while(|test| is_repeated(test)));
    new.retain(|chunk| !below.iter().any(|test| test.text == chunk.text));
    let has_written_tests = context.has_written_tests();
    let is_idle = |chunk: &Chunk| is_test(chunk) || (has_written_tests && chunk.is_use());
    let old_acts = old.iter().any(|chunk| chunk.acts() && !is_idle(chunk));
    let is_run =
        file.path == context.project.main_path() && (old.is_empty() || !context.suite.tests.is_empty());
    let is_script = !has_written_tests && (old_acts || is_run);
    let old = &if is_script { old.clone() } else { merge::with_revised_uses(old, &new, is_test) };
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

/// Those that may hold Python or a diff. A reply with no fence at all may still have code in it.
async fn code_fences(
    parser: &impl Parser,
    reply: &str,
    may_be_bare: bool,
) -> Result<Vec<Fence>, EngineError> {
    let mut fences = fences::find(reply);
    fences.retain(|fence| !fence.code.lines().filter(|line| !line.is_empty()).all(super::queries::is_query));
    if fences.is_empty() && may_be_bare {
        let code = unfenced(parser, reply).await?;
        let bare = Some(Fence { code, ..Fence::default() }).filter(|fence| !fence.code.is_empty());
        fences = match (hunks::unfenced_diff(reply), fences::indented(reply)) {
            (None, indented) if !indented.is_empty() => indented,
            (diff, _) => Vec::from_iter(diff.or(bare)),
        };
    }
    fences.retain(|fence| fence.may_be_python() || hunks::is_diff(fence));
    for fence in &mut fences {
        // A fence in a list is indented with its item.
        let margin = indentation(&fence.heading[1]);
        if fence.code.lines().all(|line| line.trim().is_empty() || line.starts_with(margin)) {
            fence.code = with_margin(&fence.code, margin, "");
        }
    }
    Ok(fences)
}

/// One file's blocks as one text. Of two versions of a definition the later counts, unless it only quotes the old one.
async fn combined(
    parser: &impl Parser,
    fences: Vec<Fence>,
    old: &OldFile<'_>,
) -> Result<String, EngineError> {
    let mut blocks = Vec::new();
    for fence in &fences {
        blocks.push(dedented(parser, &fence.code).await?);
    }
    if blocks.len() < 2 {
        return Ok(blocks.concat());
    }
    let parsed = parser.parse_each(&Vec::from_iter(blocks.iter().map(String::as_str))).await?;
    let blocks = blocks.iter().zip(parsed).map(|(code, statements)| Chunks::new(code, statements).all);
    Ok(chunks::join(&merge::versions(blocks.collect(), &old.chunks.all)))
}

/// From the first line of code up to the first line of prose after it.
async fn unfenced(parser: &impl Parser, reply: &str) -> Result<String, EngineError> {
    let start: usize =
        reply.split_inclusive('\n').take_while(|line| !looks_like_code(line)).map(str::len).sum();
    let is_prose = |line: &&str| {
        let is_word = |word: &str| word.chars().all(|c| c.is_alphabetic() || ":,.'*`".contains(c));
        let is_sentence = line.starts_with(|c: char| c.is_uppercase() || c == '*')
            && line.split_whitespace().take(3).all(is_word);
        let has_no_case =
            line.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase() && !c.is_lowercase());
        (is_sentence || has_no_case) && !looks_like_code(line)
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
