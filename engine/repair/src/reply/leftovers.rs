//! What a reply leaves out is kept, except where leaving it out was the fix.

use blockwise_project::chunks::{self, Chunk, Kind};
use blockwise_project::scan;

use super::program::Subject;

/// Takes out of `merged` the imports that the reply made needless, and the top-level statement at
/// which the program broke, if the reply has done without it.
pub fn without_leftovers(merged: &str, reply: &[Chunk], subject: &Subject<'_>) -> String {
    let (old, (mut own, trailing)) = (chunks::split(subject.code).0, chunks::split(merged));
    let uses = |chunks: &[Chunk], except: &Chunk, name: &str| {
        let others = chunks.iter().filter(|chunk| chunk.kind != Kind::Import && chunk.text != except.text);
        others.flat_map(|chunk| scan::names(&chunk.text)).any(|word| word == name)
    };
    for before in
        old.iter().filter(|before| reply.iter().all(|chunk| chunk.text.trim() != before.text.trim()))
    {
        let names = bound_by(before);
        let is_needless = |name: &&str| {
            let is_tested =
                subject.suite.tests.iter().any(|test| scan::names(&test.text).any(|word| word == *name));
            let is_rebound = reply.iter().any(|chunk| bound_by(chunk).contains(name));
            *name != "*" && (is_rebound || !(is_tested || uses(&own, before, name)))
        };
        let broke =
            subject.broke_at.is_some_and(|at| (before.start..before.start + before.text.len()).contains(&at));
        let was_used = before.kind == Kind::Import && names.iter().any(|name| uses(&old, before, name));
        let is_test = subject.suite.test_code.iter().any(|span| span.range().start == before.start);
        let is_gone = ((broke && !is_test) || was_used) && names.iter().all(is_needless);
        if let Some(at) = own.iter().position(|chunk| is_gone && chunk.text == before.text) {
            let above = own.remove(at).above;
            if let Some(next) = own.get_mut(at) {
                next.above =
                    if at == 0 { above + next.above.trim_start_matches('\n') } else { above + &next.above };
            }
        }
    }
    chunks::join(&own) + &trailing
}

fn bound_by(chunk: &Chunk) -> Vec<&str> {
    match &chunk.kind {
        Kind::Function(name) | Kind::Class(name) | Kind::Assignment(name) => vec![name],
        Kind::Import => {
            let listed = chunk.text.rsplit_once("import ").map_or("", |(_, listed)| listed);
            let bound = listed.split(',').map(|item| item.rsplit(" as ").next().unwrap_or(item));
            bound
                .map(
                    |item| {
                        if item.contains('*') { "*" } else { scan::names(item).next().unwrap_or_default() }
                    },
                )
                .collect()
        }
        Kind::Use | Kind::Other => Vec::new(),
    }
}
