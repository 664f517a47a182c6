//! PyCapsule's example-call detector, which every method uses: it takes out of a reply whatever only
//! tries the program out, and leaves its imports, definitions, constants and set-up.

use std::collections::HashSet;

use blockwise_project::chunks::{self, Chunk, Kind};
use blockwise_project::scan::{self, Region};

/// `old` is the program before. If that `acts` at its top level, such statements are part of the program.
pub fn without_examples(new: Vec<Chunk>, old: &[Chunk], entry: Option<&str>, acts: bool) -> Vec<Chunk> {
    let is_own = |chunk: &Chunk| match chunk.kind {
        Kind::Other => acts,
        Kind::Use => false,
        _ => old.iter().any(|own| own.kind == chunk.kind),
    };
    let (new, mut dropped): (Vec<Chunk>, Vec<Chunk>) =
        new.into_iter().partition(|chunk| is_own(chunk) || !is_test(chunk, entry));
    let definitions: Vec<Chunk> =
        new.iter().chain(old).filter(|chunk| chunk.is_definition()).cloned().collect();
    let mut tried = under_test(&definitions, entry);
    let mut kept = Vec::new();
    for chunk in new {
        let is_needed = match &chunk.kind {
            Kind::Assignment(name) => {
                let makes_constant = is_constant(name)
                    && !entry.is_some_and(|entry| calls_function(&chunk, entry, &definitions));
                makes_constant
                    || Some(name.as_str()) == entry
                    || definitions
                        .iter()
                        .any(|definition| name_of(definition) == name || reads_global(definition, name))
            }
            Kind::Use | Kind::Other => false,
            Kind::Import | Kind::Function(_) | Kind::Class(_) => true,
        };
        if is_needed || is_own(&chunk) || !scan::names(&chunk.text).any(|name| tried.contains(name)) {
            kept.push(chunk);
        } else {
            let targets = chunk.text.split_once('=').map_or("", |(targets, _)| targets);
            tried.extend(scan::names(targets).filter(|_| !targets.contains('(')).map(str::to_owned));
            dropped.push(chunk);
        }
    }
    // The inputs that only the examples read go with them, and one input may be made from another.
    for at in (0..kept.len()).rev() {
        let Kind::Assignment(name) = &kept[at].kind else { continue };
        let is_read = |chunk: &Chunk| match chunk.is_definition() {
            true => reads_global(chunk, name),
            false => chunk.kind != kept[at].kind && scan::names(&chunk.text).any(|word| word == name),
        };
        let is_input = dropped.iter().any(is_read) && !kept.iter().chain(&definitions).any(is_read);
        if is_input && !is_constant(name) && !is_own(&kept[at]) && Some(name.as_str()) != entry {
            dropped.push(kept.remove(at));
        }
    }
    kept
}

/// An assertion, a print, a `__main__` guard, or a test function or class.
fn is_test(chunk: &Chunk, entry: Option<&str>) -> bool {
    let says = |word: &str| scan::names(&chunk.text).any(|name| name == word);
    match &chunk.kind {
        Kind::Use => ["assert", "print", "if", "unittest", "pytest", "doctest"]
            .contains(&scan::leading_name(chunk.text.trim_start())),
        Kind::Function(name) => {
            (name.starts_with("test") || name == "check") && Some(name.as_str()) != entry && says("assert")
        }
        Kind::Class(name) => {
            chunk.header_and_body().0.contains("TestCase") || (name.starts_with("Test") && says("assert"))
        }
        Kind::Import | Kind::Assignment(_) | Kind::Other => false,
    }
}

/// The entry and whatever calls it, such as a `main`. With no entry known, every definition.
fn under_test(definitions: &[Chunk], entry: Option<&str>) -> HashSet<String> {
    let leads_to_entry = |definition: &&Chunk| {
        entry.is_none_or(|entry| scan::names(&definition.text).any(|name| name == entry))
    };
    definitions.iter().filter(leads_to_entry).map(name_of).chain(entry).map(str::to_owned).collect()
}

fn calls_function(chunk: &Chunk, name: &str, definitions: &[Chunk]) -> bool {
    definitions.iter().any(|definition| matches!(&definition.kind, Kind::Function(own) if own == name))
        && scan::names(&chunk.text).any(|word| word == name)
}

fn name_of(definition: &Chunk) -> &str {
    match &definition.kind {
        Kind::Function(name) | Kind::Class(name) => name,
        _ => "",
    }
}

fn is_constant(name: &str) -> bool {
    !name.contains(char::is_lowercase)
}

fn reads_global(definition: &Chunk, name: &str) -> bool {
    let (header, body) = definition.header_and_body();
    let parameters = header.find('(').and_then(|at| scan::bracketed(&header[at..]));
    let is_parameter = matches!(definition.kind, Kind::Function(_))
        && parameters.is_some_and(|(all, _)| {
            all.iter().any(|own| scan::leading_name(own.trim_start_matches('*')) == name)
        });
    let assigns = body.lines().any(|line| chunks::kind_of(line) == Kind::Assignment(name.to_owned()));
    scan::names(&definition.text).any(|word| word == name)
        && !is_parameter
        && (!assigns || body.contains("global "))
}

/// An example that a model puts in a docstring would count as a test, with an answer of its own making.
pub fn without_new_doctests(reply: &str, program: &str) -> String {
    let clean = |string: &str| -> String {
        let mut is_new_example = false;
        let lines: Vec<&str> = string.split_inclusive('\n').collect();
        let mut kept = String::new();
        for (index, line) in lines.iter().enumerate() {
            if line.trim().is_empty() || line.trim_start().starts_with(">>>") {
                is_new_example = !program.contains(line.trim());
            }
            if !is_new_example {
                kept += line;
            } else if index + 1 == lines.len() {
                kept += blockwise_project::text::indentation(line);
                kept += string.get(..3).filter(|quotes| line.ends_with(quotes)).unwrap_or_default();
            }
        }
        kept
    };
    let region = |(region, range): (Region, std::ops::Range<usize>)| {
        let is_docstring =
            region == Region::String && reply[..range.start].trim_end_matches('r').trim_end().ends_with(':');
        if is_docstring { clean(&reply[range]) } else { reply[range].to_owned() }
    };
    scan::regions(reply).into_iter().map(region).collect()
}
