//! Puts a reply's statements together with those of the program before.

use blockwise_project::diff;
use blockwise_project::prose::{Word, WordKind, holds, looks_like_code, spellings, words};
use blockwise_project::text::indentation;
use blockwise_running::parser::StatementKind as Kind;
use similar::Algorithm;

use super::chunks::{self, Chunk};
use super::imports;

const LEAST_LIKENESS: f32 = 0.8;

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
    let is_set_up = |chunk: &Chunk| chunk.acts() && chunk.text.lines().next().is_some_and(looks_like_code);
    let (mut taken, mut added, mut last_replaced) = (Vec::new(), Vec::new(), None);
    for mut chunk in
        new.into_iter().filter(|chunk| chunk.is_named() || is_set_up(chunk) || chunk.kind == Kind::Import)
    {
        chunk.range = None;
        // A name may be defined twice, as a property and its setter are.
        let is_version = |before: &Chunk| before.kind == chunk.kind && !taken.contains(&before.range);
        if let Some(at) = old.iter().position(is_version).filter(|_| chunk.is_named()) {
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
            let count = old.len();
            imports::add(&mut old, chunk);
            last_replaced = last_replaced.map(|at| at + old.len() - count);
        }
    }
    let needs_them = |chunk: &Chunk| {
        added
            .iter()
            .filter_map(Chunk::defined_name)
            .any(|name| spellings(&chunk.text).iter().any(|word| word == name))
    };
    if let Some(at) = old.iter().position(needs_them).filter(|_| last_replaced.is_none()) {
        insert_before(&mut old, at, std::mem::take(&mut added));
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
    let is_constant = |chunk: &Chunk| matches!(chunk.kind, Kind::Assignment(_));
    if !(is_constant(first) && chunks[..at].last().is_some_and(is_constant)) {
        first.above = "\n".repeat(blank_lines) + first.above.trim_start_matches('\n');
    }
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
        (Some(_), _) if matches!(old.kind, Kind::Class(_)) => {
            let kept = old.body().iter().filter(|member| !is_moved_to_instance(member, old, &new));
            body = replace_parts(kept.cloned().collect(), body);
        }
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

/// Whether a class's new version has left one of its variables out, and gives each instance its own.
fn is_moved_to_instance(member: &Chunk, old: &Chunk, new: &Chunk) -> bool {
    let (Kind::Assignment(name), Kind::Class(class)) = (&member.kind, &old.kind) else { return false };
    let has = |chunk: &Chunk, code: String| holds(&spellings(&chunk.text), &spellings(&code));
    let sets = |class: &Chunk| {
        let is_start = |method: &&Chunk| method.defined_name() == Some("__init__");
        class.body().iter().filter(is_start).any(|method| has(method, format!("self.{name} =")))
    };
    let is_still_shared = [class.as_str(), "cls"].iter().any(|owner| has(new, format!("{owner}.{name}")));
    sets(new) && !sets(old) && !is_still_shared && new.body().iter().all(|own| own.kind != member.kind)
}

/// The statements of several blocks. A later definition replaces an earlier one, and a later script an earlier script.
pub fn versions(mut blocks: Vec<Vec<Chunk>>, old: &[Chunk]) -> Vec<Chunk> {
    let known = spellings(&chunks::join(old));
    let is_quotation = |block: &Vec<Chunk>| block.iter().all(|chunk| is_old(chunk, old, &known));
    if !blocks.iter().all(is_quotation) {
        blocks.retain(|block| !is_quotation(block));
    }
    let has_definition = |block: &Vec<Chunk>| block.iter().any(Chunk::is_definition);
    let has_definitions = blocks.iter().any(has_definition);
    let mut all: Vec<Chunk> = Vec::new();
    for block in blocks {
        let is_script = block.iter().any(Chunk::acts);
        // Beside definitions, a block of bare statements tries them out.
        if is_script && has_definitions && !has_definition(&block) && !old.iter().any(Chunk::acts) {
            continue;
        }
        all.retain(|earlier| {
            !is_script
                || earlier.is_definition()
                || earlier.kind == Kind::Import
                || !earlier.acts() && block.iter().all(|chunk| chunk.kind != earlier.kind)
        });
        let earlier = all.len();
        for chunk in block {
            let is_version = |before: &Chunk| {
                if chunk.is_named() { before.kind == chunk.kind } else { before.text == chunk.text }
            };
            match all[..earlier].iter().position(is_version) {
                Some(at) => all[at] = revise(&all[at], &chunk),
                None => match all[..earlier].iter_mut().find(|class| has_method(class, &chunk)) {
                    Some(class) => {
                        *class = class.with_body(replace_parts(class.body().to_vec(), vec![chunk]));
                    }
                    None => all.push(chunk),
                },
            }
        }
    }
    all
}

/// `known` is the spellings of `old`.
fn is_old(chunk: &Chunk, old: &[Chunk], known: &[String]) -> bool {
    let members = old.iter().flat_map(Chunk::body);
    match old.iter().chain(members).find(|before| before.is_definition() && before.kind == chunk.kind) {
        Some(before) => outline(&revise(before, chunk)) == outline(before),
        None => holds(known, &spellings(&chunk.text)),
    }
}

/// Each line's depth and words.
fn outline(chunk: &Chunk) -> Vec<(usize, Vec<String>)> {
    let lines = chunk.text.lines().map(|line| (indentation(line).len(), spellings(line)));
    lines.filter(|(_, words)| !words.is_empty()).collect()
}

/// Whether a reply has its own version of an old statement, or need not have.
pub fn is_restated(before: &Chunk, new: &[Chunk], is_script: bool) -> bool {
    match &before.kind {
        Kind::Class(_) => new.iter().any(|class| {
            class.kind == before.kind
                && before.body().iter().all(|member| is_restated(member, class.body(), false))
        }),
        Kind::Function(_) | Kind::Assignment(_) => new.iter().any(|chunk| chunk.kind == before.kind),
        _ => !(is_script && before.acts()) || new.iter().any(Chunk::acts),
    }
}

/// The old statements, with the reply's version of each call or `__main__` guard that it has mended.
/// One that only has other values in it is an example of the model's own.
pub fn with_revised_uses(old: &[Chunk], new: &[Chunk], is_test: impl Fn(&Chunk) -> bool) -> Vec<Chunk> {
    let is_use = |chunk: &Chunk| chunk.is_use() && !chunk.facts.asserts;
    let is_value = |word: &Word<'_>| {
        matches!(word.kind, WordKind::Number | WordKind::Quoted) || ",[]".contains(word.text)
    };
    let shape = |chunk: &Chunk| {
        Vec::from_iter(
            chunk
                .text
                .lines()
                .flat_map(words)
                .filter(|word| !is_value(word))
                .map(|word| word.text.to_owned()),
        )
    };
    let mends = |before: &Chunk, after: &Chunk| {
        let (one, other) = (spellings(&before.text), spellings(&after.text));
        let likeness =
            similar::diff_ratio(&diff::operations(Algorithm::Myers, &one, &other), one.len(), other.len());
        let is_long = before.text.lines().count() > 2;
        likeness >= LEAST_LIKENESS
            && outline(before) != outline(after)
            && (is_long || shape(before) != shape(after))
    };
    let (mut revised, uses) = (old.to_vec(), Vec::from_iter(new.iter().filter(|chunk| is_use(chunk))));
    let own = Vec::from_iter(revised.iter_mut().filter(|chunk| is_use(chunk) && !is_test(chunk)));
    if own.len() == uses.len() {
        for (before, after) in own.into_iter().zip(uses).filter(|(before, after)| mends(before, after)) {
            *before = revise(before, after);
        }
    }
    revised
}
