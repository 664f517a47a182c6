//! What a reply leaves out is kept, except where leaving it out was the fix.

use blockwise_running::parser::{Parser, Statement, StatementKind as Kind};
use blockwise_running::runner::EngineError;

use super::chunks::Chunk;
use super::program::OldFile;

/// Takes out of `merged` the imports and constants that the reply made needless, and the top-level statement at
/// which the program broke, if the reply has done without it.
pub async fn remove(
    parser: &impl Parser,
    merged: &mut Vec<Chunk>,
    old_file: &OldFile<'_>,
    reply: &[Chunk],
) -> Result<(), EngineError> {
    let (context, old) = (old_file.context, &old_file.chunks.all);
    let may_go = |before: &&Chunk| {
        let broke =
            context.broke_at.is_some_and(|span| old_file.holds(before, span)) && !old_file.is_test(before);
        let was_used = (before.kind == Kind::Import || is_dropped_constant(before, old_file, reply))
            && bound_by(before).iter().any(|name| is_read(name, old, before));
        (broke || was_used) && reply.iter().all(|chunk| chunk.text.trim() != before.text.trim())
    };
    let left_out: Vec<&Chunk> = old.iter().filter(may_go).collect();
    if left_out.is_empty() {
        return Ok(());
    }
    let tests = Vec::from_iter(context.suite.tests.iter().map(|test| &*test.text));
    let tests = parser.parse_each::<Statement>(&tests).await?;
    for before in left_out {
        let is_needless = |name: &String| {
            let is_tested = tests.iter().flatten().any(|statement| statement.facts.reads.contains(name));
            let is_rebound = reply.iter().any(|chunk| bound_by(chunk).contains(name));
            !name.ends_with('*') && (is_rebound || !(is_tested || is_read(name, merged, before)))
        };
        let is_gone = bound_by(before).iter().all(is_needless);
        if let Some(at) = merged.iter().position(|chunk| is_gone && chunk.text == before.text) {
            let above = merged.remove(at).above;
            if let Some(next) = merged.get_mut(at) {
                next.above = above + if at == 0 { next.above.trim_start_matches('\n') } else { &next.above };
            }
        }
    }
    Ok(())
}

/// Whether the reply has all the file's definitions and not this value, which no other file names.
fn is_dropped_constant(before: &Chunk, old_file: &OldFile<'_>, reply: &[Chunk]) -> bool {
    let Kind::Assignment(name) = &before.kind else { return false };
    let is_given = |old: &Chunk| reply.iter().any(|chunk| chunk.kind == old.kind);
    let mut others = old_file.context.project.files().filter(|file| file.id != old_file.file.id);
    !name.contains(char::is_lowercase)
        && !is_given(before)
        && old_file.chunks.all.iter().filter(|old| old.is_definition()).all(is_given)
        && !others.any(|file| file.text.contains(name))
}

fn is_read(name: &str, program: &[Chunk], except: &Chunk) -> bool {
    program.iter().any(|chunk| chunk.kind != Kind::Import && chunk.text != except.text && chunk.reads(name))
}

fn bound_by(chunk: &Chunk) -> &[String] {
    match &chunk.kind {
        Kind::Function(name) | Kind::Class(name) | Kind::Assignment(name) => std::slice::from_ref(name),
        Kind::Import => &chunk.facts.writes,
        _ => &[],
    }
}
