//! PyCapsule's example-call detector, which every method uses: it takes out of a reply whatever only
//! tries the program out, and leaves its imports, definitions, constants and set-up.

use std::collections::HashSet;

use blockwise_project::text::indentation;
use blockwise_running::parser::StatementKind as Kind;

use super::chunks::Chunk;

/// `old` is the program before. If that `acts` at its top level, such statements are part of the program.
pub fn without_examples(new: Vec<Chunk>, old: &[Chunk], entry: Option<&str>, acts: bool) -> Vec<Chunk> {
    let belongs = |chunk: &Chunk| match chunk.kind {
        Kind::Other => acts,
        _ => !chunk.is_use() && old.iter().any(|before| before.kind == chunk.kind),
    };
    let (new, mut dropped): (Vec<Chunk>, Vec<Chunk>) =
        new.into_iter().partition(|chunk| belongs(chunk) || !is_test(chunk, entry));
    let definitions: Vec<Chunk> =
        new.iter().chain(old).filter(|chunk| chunk.is_definition()).cloned().collect();
    let mut tried = under_test(&definitions, entry);
    let mut kept = Vec::new();
    for chunk in new {
        let is_needed = match &chunk.kind {
            Kind::Assignment(name) => {
                let makes_constant = is_constant(name)
                    && !entry.is_some_and(|entry| chunk.reads(entry) && is_function(entry, &definitions));
                makes_constant
                    || Some(name.as_str()) == entry
                    || definitions
                        .iter()
                        .any(|definition| definition.defined_name() == Some(name) || definition.reads(name))
            }
            _ => !chunk.acts(),
        };
        if is_needed || belongs(&chunk) || !mentioned_by(&chunk).any(|name| tried.contains(name)) {
            kept.push(chunk);
        } else {
            tried.extend(chunk.facts.writes.iter().cloned());
            dropped.push(chunk);
        }
    }
    // The inputs that only the examples read go with them, and one input may be made from another.
    for at in (0..kept.len()).rev() {
        let Kind::Assignment(name) = &kept[at].kind else { continue };
        let reads_it = |chunk: &Chunk| chunk.kind != kept[at].kind && chunk.reads(name);
        let is_input = dropped.iter().any(reads_it) && !kept.iter().chain(&definitions).any(reads_it);
        if is_input && !is_constant(name) && !belongs(&kept[at]) && Some(name.as_str()) != entry {
            dropped.push(kept.remove(at));
        }
    }
    kept
}

fn mentioned_by(chunk: &Chunk) -> impl Iterator<Item = &String> {
    chunk.facts.reads.iter().chain(&chunk.facts.writes)
}

/// An assertion, a print, a `__main__` guard, or a test function or class.
fn is_test(chunk: &Chunk, entry: Option<&str>) -> bool {
    match &chunk.kind {
        Kind::Assertion | Kind::MainGuard => true,
        Kind::Call(name) => ["print", "unittest", "pytest", "doctest"].contains(&name.as_str()),
        Kind::Function(name) => {
            (name.starts_with("test") || name == "check")
                && Some(name.as_str()) != entry
                && chunk.facts.asserts
        }
        Kind::Class(name) => {
            chunk.facts.signature.iter().any(|base| base.ends_with("TestCase"))
                || (name.starts_with("Test") && chunk.facts.asserts)
        }
        Kind::Import | Kind::Assignment(_) | Kind::Docstring | Kind::Other => false,
    }
}

/// The entry and whatever calls it, such as a `main`. With no entry known, every definition.
fn under_test(definitions: &[Chunk], entry: Option<&str>) -> HashSet<String> {
    let callers = definitions.iter().filter(|definition| entry.is_none_or(|entry| definition.reads(entry)));
    callers.filter_map(Chunk::defined_name).chain(entry).map(str::to_owned).collect()
}

fn is_function(name: &str, definitions: &[Chunk]) -> bool {
    definitions
        .iter()
        .any(|definition| matches!(&definition.kind, Kind::Function(defined) if defined == name))
}

fn is_constant(name: &str) -> bool {
    !name.contains(char::is_lowercase)
}

/// An example that a model puts in a docstring would count as a test, with an answer of its own making.
/// `chunks` are those of `written`.
pub fn without_new_doctests(written: &str, chunks: &[Chunk], program: &str) -> String {
    let (mut cleaned, mut done) = (String::new(), 0);
    for docstring in chunks.iter().flat_map(|chunk| &chunk.facts.docstrings) {
        let Some(code) = written.get(done..docstring.start) else { continue };
        cleaned += code;
        cleaned += &without_new_examples(&written[docstring.clone()], program);
        done = docstring.end;
    }
    cleaned + &written[done..]
}

fn without_new_examples(docstring: &str, program: &str) -> String {
    let quotes = docstring.trim_start_matches(char::is_alphabetic).get(..3);
    let (mut kept, mut is_new_example) = (String::new(), false);
    for line in docstring.split_inclusive('\n') {
        if line.trim().is_empty() || line.trim_start().starts_with(">>>") {
            is_new_example = !program.contains(line.trim());
        }
        if !is_new_example {
            kept += line;
        } else if !line.ends_with('\n') {
            kept += indentation(line);
            kept += quotes.filter(|quotes| line.ends_with(quotes)).unwrap_or_default();
        }
    }
    kept
}
