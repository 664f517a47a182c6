//! Examples in docstrings. Each that shows a result is a test; those before it are its set-up.

use blockwise_recording::program::FileId;
use blockwise_running::suite::is_marked_hidden;
use ruff_python_ast::{ExprStringLiteral, Stmt};
use ruff_text_size::{TextRange, TextSize};

use super::{Found, Plan};
use crate::{Unit, docstring};

pub const PROMPT: &str = ">>>";

#[derive(Clone)]
pub struct Example {
    /// The file whose docstring it is in.
    pub file: FileId,
    /// The docstring's examples up to this one, without prompts.
    pub script: String,
    /// Where this one starts in `script`.
    pub start: TextSize,
    /// Where the earlier ones that are tests themselves start.
    pub replayed: Vec<TextSize>,
    pub expected: String,
}

struct Written {
    source: String,
    expected: String,
    lines: usize,
}

pub fn find(unit: &Unit<'_>) -> Vec<Found> {
    let mut found = Vec::new();
    in_body(unit, &unit.module.body, &mut found);
    found
}

fn in_body(unit: &Unit<'_>, body: &[Stmt], found: &mut Vec<Found>) {
    found.extend(docstring(body).map(|literal| in_docstring(unit, literal)).unwrap_or_default());
    for stmt in body {
        match stmt {
            Stmt::FunctionDef(function) => in_body(unit, &function.body[..1], found),
            Stmt::ClassDef(class) => in_body(unit, &class.body, found),
            _ => {}
        }
    }
}

fn in_docstring(unit: &Unit<'_>, literal: &ExprStringLiteral) -> Vec<Found> {
    let raw = unit.slice(literal);
    let opens_line = |&(at, _): &(usize, &str)| {
        raw[..at]
            .rsplit('\n')
            .next()
            .is_some_and(|before| before.trim_matches([' ', '\t', '"', '\'', 'r']).is_empty())
    };
    let prompts = raw.match_indices(PROMPT).filter(opens_line).map(|(at, _)| at);
    let (mut script, mut shown, mut replayed, mut found) =
        (String::new(), String::new(), Vec::new(), Vec::new());
    for (written, prompt) in parse(literal.value.to_str()).into_iter().zip(prompts) {
        // Prose that merely starts with a prompt is no example.
        if !ruff_python_parser::parse_module(&written.source).is_ok_and(|parsed| !parsed.suite().is_empty())
            || written.source.contains("+SKIP")
        {
            continue;
        }
        let start = TextSize::of(&script);
        script += &format!("{}\n", written.source);
        let prompted = format!("{PROMPT} {}\n", written.source.replace('\n', "\n... "));
        if !written.expected.is_empty() {
            let length: usize = raw[prompt..].split_inclusive('\n').take(written.lines).map(str::len).sum();
            let length = raw[prompt..prompt + length]
                .trim_end()
                .trim_end_matches("\"\"\"")
                .trim_end_matches("'''")
                .len();
            let range = TextRange::at(
                literal.range.start() + TextSize::new(prompt as u32),
                TextSize::new(length as u32),
            );
            let example = Example {
                file: unit.file,
                script: script.clone(),
                start,
                replayed: replayed.clone(),
                expected: written.expected.clone(),
            };
            let name = prompted.trim_end().trim_end_matches(blockwise_running::suite::HIDDEN_MARK);
            found.push(Found::written(
                unit,
                range,
                name,
                format!("{shown}{prompted}{}", written.expected),
                Plan::Doctest(example),
            ));
        } else if !written.source.lines().any(is_marked_hidden) {
            shown += &prompted;
        }
        // A failure in an earlier example is that example's own.
        replayed.push(start);
    }
    found
}

fn parse(docstring: &str) -> Vec<Written> {
    let mut lines = docstring.lines().peekable();
    let mut examples = Vec::new();
    while let Some(line) = lines.next() {
        let Some(first) = line.trim_start().strip_prefix(PROMPT) else { continue };
        let margin = blockwise_project::text::indentation(line);
        let mut source = vec![first.trim_start()];
        while let Some(more) =
            lines.next_if(|line| line.trim() == "..." || line.trim_start().starts_with("... "))
        {
            source.push(more.trim_start().get("... ".len()..).unwrap_or_default());
        }
        let is_output = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with(PROMPT);
        let expected: Vec<&str> = std::iter::from_fn(|| lines.next_if(is_output))
            .map(|line| line.strip_prefix(margin).filter(|_| !margin.is_empty()).unwrap_or(line.trim_start()))
            .collect();
        examples.push(Written {
            lines: source.len() + expected.len(),
            source: source.join("\n"),
            expected: expected.join("\n"),
        });
    }
    examples
}
