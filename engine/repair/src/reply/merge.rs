//! Puts a reply's statements together with those of the program before.

use blockwise_project::prose::looks_like_code;
use blockwise_running::parser::StatementKind as Kind;

use super::chunks::Chunk;
use super::imports;

/// The reply is the program, with whatever imports and definitions it forgot.
pub fn replace_script(old: &[Chunk], new: Vec<Chunk>, is_test: impl Fn(&Chunk) -> bool) -> Vec<Chunk> {
    let is_missing = |before: &&Chunk| match before.kind {
        Kind::Import => !new.iter().any(|chunk| chunk.text.trim() == before.text.trim()),
        _ => {
            ((before.is_definition() && !is_test(before)) || before.is_docstring())
                && !new.iter().any(|chunk| chunk.kind == before.kind)
        }
    };
    let mut merged: Vec<Chunk> = old.iter().filter(is_missing).cloned().collect();
    let leading = imports::preamble_length(&new);
    let revised = |chunk: Chunk| {
        let Some(before) = old.iter().find(|before| before.is_definition() && before.kind == chunk.kind)
        else {
            return chunk;
        };
        let mut revised = revise(before, &chunk);
        revised.above = chunk.above;
        revised
    };
    let mut new: Vec<Chunk> = new.into_iter().map(revised).collect();
    let rest = new.split_off(leading);
    let at = merged.iter().take_while(|chunk| chunk.is_docstring()).count();
    merged.splice(at..at, new);
    merged.into_iter().chain(rest).collect()
}

/// The old statements stay, and each that the reply has another version of is replaced in its place.
pub fn replace_parts(mut old: Vec<Chunk>, new: Vec<Chunk>) -> Vec<Chunk> {
    let is_named = |chunk: &Chunk| chunk.is_definition() || matches!(chunk.kind, Kind::Assignment(_));
    let is_set_up = |chunk: &Chunk| chunk.acts() && chunk.text.lines().next().is_some_and(looks_like_code);
    let (mut taken, mut added, mut last_replaced) = (Vec::new(), Vec::new(), None);
    for mut chunk in
        new.into_iter().filter(|chunk| is_named(chunk) || is_set_up(chunk) || chunk.kind == Kind::Import)
    {
        chunk.range = None;
        // A name may be defined twice, as a property and its setter are.
        let is_version = |before: &Chunk| before.kind == chunk.kind && !taken.contains(&before.range);
        if let Some(at) = old.iter().position(is_version).filter(|_| is_named(&chunk)) {
            taken.push(old[at].range.clone());
            old[at] = revise(&old[at], &chunk);
            last_replaced = Some(at + added.len());
            insert_before(&mut old, at, std::mem::take(&mut added));
        } else if let Some(class) = old.iter_mut().find(|class| has_method(class, &chunk)) {
            *class = class.with_body(replace_parts(class.body().to_vec(), vec![chunk]));
        } else if old.iter().any(|before| before.text.trim() == chunk.text.trim()) {
            continue;
        } else if chunk.kind != Kind::Import {
            added.push(chunk);
        } else {
            imports::add(&mut old, chunk);
            last_replaced = last_replaced.map(|at| at + 1);
        }
    }
    let at = last_replaced.or(old.iter().rposition(Chunk::is_definition)).map_or(old.len(), |at| at + 1);
    for chunk in &mut added {
        *chunk = chunk.with_margin(old.last().unwrap_or(chunk).margin());
        chunk.above = format!("\n{}", chunk.above.trim_start_matches('\n'));
    }
    old.splice(at..at, added);
    old
}

fn insert_before(chunks: &mut Vec<Chunk>, at: usize, mut added: Vec<Chunk>) {
    let Some(first) = added.first_mut() else { return };
    let blank_lines = chunks[at].above.len() - chunks[at].above.trim_start_matches('\n').len();
    first.above = "\n".repeat(blank_lines) + first.above.trim_start_matches('\n');
    if blank_lines == 0 {
        chunks[at].above.insert(0, '\n');
    }
    let added: Vec<Chunk> = added.iter().map(|chunk| chunk.with_margin(chunks[at].margin())).collect();
    chunks.splice(at..at, added);
}

pub fn has_method(class: &Chunk, method: &Chunk) -> bool {
    matches!((&class.kind, &method.kind), (Kind::Class(_), Kind::Function(_)))
        && method.facts.signature.first().is_some_and(|first| first == "self")
        && class.body().iter().any(|member| member.kind == method.kind)
}

/// The new version of a statement, with the old one's docstring if it has none or if that holds
/// doctests, and for a class the members that it leaves out.
fn revise(old: &Chunk, new: &Chunk) -> Chunk {
    let new = new.with_margin(old.margin());
    let mut body = new.body().to_vec();
    match (old.body().first(), new.body().first()) {
        (Some(_), _) if matches!(old.kind, Kind::Class(_)) => body = replace_parts(old.body().to_vec(), body),
        (Some(docstring), Some(first)) if docstring.is_docstring() => {
            if !first.is_docstring() {
                body.insert(0, docstring.with_margin(first.margin()));
            } else if docstring.text.contains(">>>") {
                body[0] = docstring.with_margin(first.margin());
            }
        }
        _ => {}
    }
    let mut revised = new.with_body(body);
    (revised.above, revised.range) = (old.above.clone(), old.range.clone());
    revised
}
