//! Where an import goes, and the imports that models take for granted.

use blockwise_running::parser::{Parser, StatementKind as Kind};
use blockwise_running::runner::EngineError;

use super::chunks::{self, Chunk, Chunks};

/// Models use these without importing them, so LDB imports them all. We add those that are used.
const ASSUMED_MODULES: [&str; 4] = ["math", "heapq", "itertools", "re"];
const ASSUMED_TYPES: [&str; 7] = ["List", "Dict", "Tuple", "Set", "Optional", "Union", "Callable"];

/// Each program with the imports that it assumes.
pub async fn with_assumed(parser: &impl Parser, programs: &[&str]) -> Result<Vec<String>, EngineError> {
    let completed = |(&program, statements): (&&str, _)| {
        let mut chunks = Chunks::new(program, statements);
        if add_assumed(&mut chunks.all) { chunks.text() } else { program.to_owned() }
    };
    Ok(programs.iter().zip(parser.parse_each(programs).await?).map(completed).collect())
}

/// The functions before the program's last definition that `tests` call, with the imports that they assume.
pub async fn helpers_in(parser: &impl Parser, code: &str, tests: &str) -> Result<String, EngineError> {
    let mut helpers = Chunks::parse(parser, code).await?.all;
    helpers.truncate(helpers.iter().rposition(Chunk::is_definition).unwrap_or(0));
    helpers.retain(|chunk| matches!(chunk.kind, Kind::Function(_)));
    if !helpers.is_empty() {
        let tests = Chunks::parse(parser, tests).await?.all;
        helpers.retain(|helper| {
            helper.defined_name().is_some_and(|name| tests.iter().any(|test| test.reads(name)))
        });
    }
    if let Some(first) = helpers.first_mut() {
        first.above = first.above.trim_start().to_owned();
    }
    add_assumed(&mut helpers);
    Ok(chunks::join(&helpers))
}

/// Gives whether there were any.
pub(super) fn add_assumed(program: &mut Vec<Chunk>) -> bool {
    let is_written =
        |name: &str| program.iter().flat_map(|chunk| &chunk.facts.writes).any(|other| other == name);
    let is_missing = |name: &&str| {
        program.iter().flat_map(|chunk| &chunk.facts.reaches_into).any(|other| other == name)
            && !is_written(name)
    };
    let modules = ASSUMED_MODULES.into_iter().filter(is_missing).map(|name| format!("import {name}\n"));
    let types: Vec<&str> = ASSUMED_TYPES.into_iter().filter(is_missing).collect();
    let typing = (!types.is_empty() && !is_written("typing.*"))
        .then(|| format!("from typing import {}\n", types.join(", ")));
    let lines: Vec<String> = modules.chain(typing).collect();
    let is_changed = !lines.is_empty();
    lines.into_iter().for_each(|line| add(program, Chunk::import(line)));
    is_changed
}

/// How many imports and docstrings open the program.
pub(super) fn preamble_length(program: &[Chunk]) -> usize {
    program.iter().take_while(|chunk| chunk.kind == Kind::Import || chunk.is_docstring()).count()
}

pub(super) fn add(program: &mut Vec<Chunk>, mut import: Chunk) {
    // Imports run code, so one that takes more names from a module keeps the old one's turn.
    let source =
        |chunk: &Chunk| Some(chunk.text.strip_prefix("from ")?.split_whitespace().next()?.to_owned());
    let (end, own) = (preamble_length(program), source(&import));
    if let Some(at) = program[..end].iter().position(|old| own.is_some() && source(old) == own) {
        import.above.clear();
        if program[at].facts.writes.iter().all(|name| import.facts.writes.contains(name)) {
            (import.above, import.range) = (program[at].above.clone(), program[at].range.clone());
            program[at] = import;
        } else {
            program.insert(at + 1, import);
        }
        return;
    }
    if let Some(next) = program.get_mut(end).filter(|next| !next.above.starts_with('\n')) {
        next.above.insert(0, '\n');
    }
    import.above.clear();
    program.insert(end, import);
}
