//! From a reply to a whole program. Whatever the reply leaves out is kept from the program before,
//! and the tests that stand in that program are never the reply's to change.

use blockwise_project::chunks::{self, Chunk, Kind, looks_like_code};
use blockwise_project::scan;
use blockwise_running::suite::{Suite, TestKind};

use super::example_calls::{without_examples, without_new_doctests};
use super::fences::{self, Fence};
use super::leftovers::without_leftovers;

/// Models use these without importing them, so LDB imports them all. We add those that are used.
const ASSUMED_MODULES: [&str; 4] = ["math", "heapq", "itertools", "re"];
const ASSUMED_TYPES: [&str; 7] = ["List", "Dict", "Tuple", "Set", "Optional", "Union", "Callable"];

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

pub fn candidate(reply: &str, is_truncated: bool, subject: &Subject<'_>) -> Result<String, Unusable> {
    let (old, trailing) = chunks::split(subject.code);
    let written = scan::dedent(&code_in(
        &blockwise_project::text::plain_lines(super::without_reasoning(reply)),
        is_truncated,
        subject,
        &old,
    )?);
    let is_test = |chunk: &Chunk| {
        subject
            .suite
            .test_code
            .iter()
            .any(|span| (chunk.start..chunk.start + chunk.text.len()).contains(&span.range().start))
    };
    let mut new = chunks::split(&without_new_doctests(&written, subject.code)).0;
    if let Some(function) = as_body(&new, &old, subject.entry) {
        new = vec![function];
    }
    new.retain(|chunk| !old.iter().any(|own| is_test(own) && own.is_definition() && own.kind == chunk.kind));
    let has_written_tests = subject.suite.tests.iter().any(|test| matches!(test.kind, TestKind::Written(_)));
    let is_idle = |chunk: &Chunk| is_test(chunk) || (has_written_tests && chunk.kind == Kind::Use);
    let old_acts = old.iter().any(|chunk| chunk.acts() && !is_idle(chunk));
    let is_script = !has_written_tests && (old_acts || old.is_empty() || !subject.suite.tests.is_empty());
    if !is_script {
        new = without_examples(new, &old, subject.entry, old_acts);
    }
    let is_wanted = |chunk: &Chunk| {
        let is_assigned =
            matches!(&chunk.kind, Kind::Assignment(name) if Some(name.as_str()) == subject.entry);
        chunk.is_definition()
            || is_assigned
            || (!chunk.acts() && old.iter().any(|own| own.kind == chunk.kind))
    };
    let reply = new.clone();
    let merged = if (is_script || old_acts) && new.iter().any(Chunk::acts) {
        let is_left_out = |own: &&Chunk| is_idle(own) && !new.iter().any(|chunk| chunk.text == own.text);
        let kept_uses: Vec<&Chunk> = old.iter().filter(is_left_out).collect();
        chunks::join(replace_script(&old, new, is_test).iter().chain(kept_uses))
    } else if !new.iter().filter(|chunk| !chunk.is_docstring()).any(is_wanted) {
        return Err(Unusable::NoCode);
    } else if old.is_empty() {
        trailing.trim_start().to_owned() + chunks::join(&new).trim_start_matches('\n')
    } else {
        chunks::join(&replace_parts(old, new)) + &trailing
    };
    Ok(with_assumed_imports(without_leftovers(&merged, &reply, subject)))
}

/// The last fence that defines the function in question, or failing that the next best thing.
fn code_in(
    reply: &str,
    is_truncated: bool,
    subject: &Subject<'_>,
    old: &[Chunk],
) -> Result<String, Unusable> {
    let mut fences = fences::find(reply);
    fences.retain(|fence| !fence.code.lines().filter(|line| !line.is_empty()).all(super::queries::is_query));
    if fences.is_empty() {
        fences.push(Fence { language: String::new(), code: unfenced(reply), is_closed: false });
    }
    let rank = |fence: &&Fence| {
        let own = chunks::split(&fence.code).0;
        let defines = |name| {
            own.iter()
                .any(|chunk| matches!(&chunk.kind, Kind::Function(own) | Kind::Class(own) if own == name))
        };
        let redefines =
            own.iter().any(|chunk| chunk.is_definition() && old.iter().any(|other| other.kind == chunk.kind));
        let only_uses = own.iter().all(|chunk| chunk.kind == Kind::Use);
        (
            subject.entry.is_some_and(defines),
            redefines,
            own.iter().any(Chunk::is_definition),
            !only_uses && fence.code.lines().any(looks_like_code),
        )
    };
    let best = fences
        .iter()
        .filter(|fence| fence.may_be_python() && fence.code.lines().any(looks_like_code))
        .max_by_key(rank);
    match best.ok_or(Unusable::NoCode)? {
        Fence { is_closed: false, .. } if is_truncated => Err(Unusable::CutOff),
        fence => Ok(fence.code.clone()),
    }
}

/// From the first line of code up to the first line of prose after it.
fn unfenced(reply: &str) -> String {
    let start: usize =
        reply.split_inclusive('\n').take_while(|line| !looks_like_code(line)).map(str::len).sum();
    let is_prose = |line: &&str| {
        let words: Vec<&str> = line.split_whitespace().take(3).collect();
        let is_word = |word: &&str| word.chars().all(|c| c.is_alphabetic() || ":,.'*`".contains(c));
        line.starts_with(|c: char| c.is_uppercase() || c == '*')
            && words.iter().all(is_word)
            && !looks_like_code(line)
    };
    scan::logical_lines(&reply[start..]).into_iter().take_while(|line| !is_prose(line)).collect()
}

/// A reply that is only a function's body, under that function's header.
fn as_body(new: &[Chunk], old: &[Chunk], entry: Option<&str>) -> Option<Chunk> {
    let returns = |chunk: &Chunk| {
        !chunk.is_definition()
            && chunk.text.lines().any(|line| scan::leading_name(line.trim_start()) == "return")
    };
    let mut functions = old.iter().filter(
        |chunk| matches!(&chunk.kind, Kind::Function(name) if entry.is_none_or(|entry| entry == name)),
    );
    let function = functions.next_back().filter(|_| new.iter().any(returns))?;
    let (header, body) = function.header_and_body();
    let margin = chunks::split(body)
        .0
        .first()
        .map_or("    ".to_owned(), |first| blockwise_project::text::indentation(&first.text).to_owned());
    Some(Chunk { text: header.to_owned() + &scan::indent(&chunks::join(new), &margin), ..function.clone() })
}

/// The reply is the program, with whatever imports and definitions it forgot.
fn replace_script(old: &[Chunk], new: Vec<Chunk>, is_test: impl Fn(&Chunk) -> bool) -> Vec<Chunk> {
    let is_missing = |own: &&Chunk| match own.kind {
        Kind::Import => !new.iter().any(|chunk| chunk.text.trim() == own.text.trim()),
        _ => {
            (own.is_definition() && !is_test(own) && !new.iter().any(|chunk| chunk.kind == own.kind))
                || (own.is_docstring() && !new.iter().any(Chunk::is_docstring))
        }
    };
    let mut merged: Vec<Chunk> = old.iter().filter(is_missing).cloned().collect();
    let leading = new.iter().take_while(|chunk| chunk.kind == Kind::Import || chunk.is_docstring()).count();
    let revised = |chunk: Chunk| match old.iter().find(|own| own.is_definition() && own.kind == chunk.kind) {
        Some(own) => Chunk { above: chunk.above.clone(), ..revise(own, &chunk) },
        None => chunk,
    };
    let mut new: Vec<Chunk> = new.into_iter().map(revised).collect();
    let rest = new.split_off(leading);
    let at = merged.iter().take_while(|chunk| chunk.is_docstring()).count();
    merged.splice(at..at, new);
    merged.into_iter().chain(rest).collect()
}

/// The old statements stay, and each that the reply has another version of is replaced in its place.
fn replace_parts(mut old: Vec<Chunk>, new: Vec<Chunk>) -> Vec<Chunk> {
    let is_named = |chunk: &Chunk| chunk.is_definition() || matches!(chunk.kind, Kind::Assignment(_));
    let mut taken = Vec::new();
    let mut added: Vec<Chunk> = Vec::new();
    let mut last_replaced = None;
    let is_set_up = |chunk: &Chunk| chunk.acts() && chunk.text.lines().next().is_some_and(looks_like_code);
    for chunk in
        new.into_iter().filter(|chunk| is_named(chunk) || is_set_up(chunk) || chunk.kind == Kind::Import)
    {
        // A name may be defined twice, as a property and its setter are.
        let same =
            |at: &usize| is_named(&chunk) && old[*at].kind == chunk.kind && !taken.contains(&old[*at].start);
        if let Some(at) = (0..old.len()).find(same) {
            taken.push(old[at].start);
            old[at] = revise(&old[at], &chunk);
            last_replaced = Some(at + added.len());
            insert_before(&mut old, at, std::mem::take(&mut added));
        } else if let Some(class) = old.iter_mut().find(|own| has_method(own, &chunk)) {
            *class = revise(
                class,
                &Chunk {
                    text: class.header_and_body().0.to_owned() + &scan::indent(&chunk.text, "    "),
                    ..class.clone()
                },
            );
        } else if old.iter().any(|own| own.text.trim() == chunk.text.trim()) {
            continue;
        } else if chunk.kind != Kind::Import {
            added.push(Chunk { start: usize::MAX, ..chunk });
        } else {
            add_import(&mut old, chunk);
            last_replaced = last_replaced.map(|at| at + 1);
        }
    }
    let at = last_replaced.or(old.iter().rposition(Chunk::is_definition)).map_or(old.len(), |at| at + 1);
    let spaced = added
        .into_iter()
        .map(|chunk| Chunk { above: format!("\n{}", chunk.above.trim_start_matches('\n')), ..chunk });
    let spaced: Vec<Chunk> =
        spaced.map(|chunk| old.last().map_or(chunk.clone(), |own| chunk.indented_as(own))).collect();
    old.splice(at..at, spaced);
    old
}

fn insert_before(chunks: &mut Vec<Chunk>, at: usize, mut added: Vec<Chunk>) {
    let Some(first) = added.first_mut() else { return };
    let blank_lines = chunks[at].above.len() - chunks[at].above.trim_start_matches('\n').len();
    first.above = "\n".repeat(blank_lines) + first.above.trim_start_matches('\n');
    if blank_lines == 0 {
        chunks[at].above.insert(0, '\n');
    }
    let added: Vec<Chunk> = added.iter().map(|chunk| chunk.indented_as(&chunks[at])).collect();
    chunks.splice(at..at, added);
}

fn add_import(chunks: &mut Vec<Chunk>, import: Chunk) {
    let at = chunks.iter().take_while(|chunk| chunk.kind == Kind::Import || chunk.is_docstring()).count();
    if let Some(next) = chunks.get_mut(at).filter(|next| !next.above.starts_with('\n')) {
        next.above.insert(0, '\n');
    }
    chunks.insert(at, Chunk { above: String::new(), start: usize::MAX, ..import });
}

fn has_method(class: &Chunk, method: &Chunk) -> bool {
    matches!((&class.kind, &method.kind), (Kind::Class(_), Kind::Function(_)))
        && method.header_and_body().0.contains("(self")
        && chunks::split(class.header_and_body().1).0.iter().any(|own| own.kind == method.kind)
}

/// The new version of a statement, with the old one's docstring if it has none or if that holds
/// doctests, and for a class the members that it leaves out.
fn revise(old: &Chunk, new: &Chunk) -> Chunk {
    let new = new.indented_as(old);
    let (header, body) = new.header_and_body();
    let ((old_body, _), (mut new_body, trailing)) =
        (chunks::split(old.header_and_body().1), chunks::split(body));
    if let (Kind::Class(_), false) = (&old.kind, old_body.is_empty()) {
        return Chunk {
            text: header.to_owned() + &chunks::join(&replace_parts(old_body, new_body)),
            ..old.clone()
        };
    }
    if let (Some(docstring), Some(first)) =
        (old_body.first().filter(|first| first.is_docstring()), new_body.first().cloned())
    {
        if !first.is_docstring() {
            new_body.insert(0, docstring.indented_as(&first));
        } else if docstring.text.contains(">>>") {
            new_body[0] = docstring.indented_as(&first);
        }
    }
    Chunk { text: header.to_owned() + &chunks::join(&new_body) + &trailing, ..old.clone() }
}

pub fn with_assumed_imports(program: String) -> String {
    let code = scan::code_only(&program);
    let is_only_used_as = |name: &str, next: char| {
        let is_whole = |&(at, _): &(usize, &str)| {
            !code[..at].ends_with(|c| scan::is_name_character(c) || c == '.')
                && !code[at + name.len()..].starts_with(scan::is_name_character)
        };
        let mut uses = code.match_indices(name).filter(is_whole).peekable();
        uses.peek().is_some() && uses.all(|(at, _)| code[at + name.len()..].starts_with(next))
    };
    let mut imports: Vec<String> = ASSUMED_MODULES
        .iter()
        .filter(|name| is_only_used_as(name, '.'))
        .map(|name| format!("import {name}\n"))
        .collect();
    let types: Vec<&str> = ASSUMED_TYPES
        .into_iter()
        .filter(|name| is_only_used_as(name, '[') && !code.contains("typing import *"))
        .collect();
    imports.extend((!types.is_empty()).then(|| format!("from typing import {}\n", types.join(", "))));
    if imports.is_empty() {
        return program;
    }
    let (mut own, trailing) = chunks::split(&program);
    for text in imports {
        add_import(&mut own, Chunk { above: String::new(), text, kind: Kind::Import, start: 0 });
    }
    chunks::join(&own) + &trailing
}

/// The first of the program's top-level functions or classes that a test's text names.
pub fn entry_of(code: &str, test: &str) -> Option<String> {
    let defined: Vec<Kind> = chunks::split(code).0.into_iter().map(|chunk| chunk.kind).collect();
    let test = scan::code_only(test);
    let is_defined = |word: &&str| {
        defined.iter().any(|kind| matches!(kind, Kind::Function(name) | Kind::Class(name) if name == word))
    };
    let mut words = test
        .lines()
        .filter(|line| !matches!(chunks::kind_of(line), Kind::Function(_) | Kind::Class(_)))
        .flat_map(|line| line.split(|c| !scan::is_name_character(c)));
    words.find(is_defined).map(str::to_owned)
}

/// The functions before the program's last that `tests` call.
pub fn helpers_in(code: &str, tests: &str) -> String {
    let mut own = chunks::split(code).0;
    own.truncate(own.iter().rposition(Chunk::is_definition).unwrap_or(0));
    own.retain(
        |chunk| matches!(&chunk.kind, Kind::Function(name) if scan::names(tests).any(|word| word == name)),
    );
    with_assumed_imports(chunks::join(&own).trim_start().to_owned())
}
