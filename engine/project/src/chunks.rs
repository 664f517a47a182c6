//! A source as a list of its outermost statements, each with the comments and blank lines above it.

use crate::scan::{self, leading_name};
use crate::text::indentation;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Import,
    Function(String),
    Class(String),
    Assignment(String),
    /// An expression, an assertion or a `__main__` guard: it uses the program, and is no part of it.
    Use,
    Other,
}

#[derive(Clone, Debug)]
pub struct Chunk {
    pub above: String,
    /// Ends with a line end.
    pub text: String,
    pub kind: Kind,
    /// Where `text` starts in the source.
    pub start: usize,
}

/// The chunks, and the comments after the last.
pub fn split(source: &str) -> (Vec<Chunk>, String) {
    let (mut chunks, mut between, mut offset) = (Vec::<Chunk>::new(), String::new(), 0);
    let lines = scan::logical_lines(source);
    let margin = lines.iter().find(|line| scan::is_statement(line)).map_or(0, |line| indentation(line).len());
    let mut after_decorator = false;
    for line in lines {
        let ended = format!("{}\n", line.strip_suffix('\n').unwrap_or(line));
        let is_outermost = indentation(line).len() <= margin;
        let goes_on = !is_outermost
            || after_decorator
            || matches!(leading_name(line.trim_start()), "else" | "elif" | "except" | "finally");
        match chunks.last_mut() {
            _ if !scan::is_statement(line) => between += &ended,
            Some(last) if goes_on => {
                last.text += &(std::mem::take(&mut between) + &ended);
                if after_decorator {
                    last.kind = kind_of(line);
                }
            }
            _ => chunks.push(Chunk {
                above: std::mem::take(&mut between),
                text: ended,
                kind: kind_of(line),
                start: offset,
            }),
        }
        if scan::is_statement(line) {
            after_decorator = is_outermost && line.trim_start().starts_with('@');
        }
        offset += line.len();
    }
    (chunks, between)
}

pub fn join<'a>(chunks: impl IntoIterator<Item = &'a Chunk>) -> String {
    chunks.into_iter().flat_map(|chunk| [chunk.above.as_str(), &chunk.text]).collect()
}

pub fn kind_of(line: &str) -> Kind {
    let line = line.trim_start();
    let line = line.strip_prefix("async ").unwrap_or(line);
    let word = leading_name(line);
    let rest = line[word.len()..].trim_start();
    let code = scan::code_only(rest);
    match word {
        "import" | "from" => Kind::Import,
        "def" => Kind::Function(leading_name(rest).to_owned()),
        "class" => Kind::Class(leading_name(rest).to_owned()),
        "assert" => Kind::Use,
        "if" if rest.starts_with("__name__") => Kind::Use,
        "if" | "for" | "while" | "try" | "with" | "return" => Kind::Other,
        _ if (rest.starts_with('=') && !rest.starts_with("=="))
            || (rest.starts_with(':') && code.contains('=')) =>
        {
            Kind::Assignment(word.to_owned())
        }
        _ if !word.is_empty()
            && code.trim_end().ends_with(')')
            && !code.split('(').next().unwrap_or_default().contains(['=', ' ']) =>
        {
            Kind::Use
        }
        _ => Kind::Other,
    }
}

/// As against prose.
pub fn looks_like_code(line: &str) -> bool {
    let code = scan::code_only(line);
    let code = code.trim();
    let word = leading_name(code);
    match kind_of(line) {
        Kind::Function(_) => code.contains('('),
        Kind::Class(_) => code.ends_with(':'),
        Kind::Import => code.starts_with("import ") || code.contains(" import "),
        Kind::Assignment(_) | Kind::Use => true,
        Kind::Other => {
            word == "return"
                || code.starts_with('@')
                || code.split_once(" = ").is_some_and(|(target, _)| !target.replace(", ", ",").contains(' '))
                || (code.ends_with(':') && word.starts_with(char::is_lowercase))
        }
    }
}

impl Chunk {
    pub fn is_definition(&self) -> bool {
        matches!(self.kind, Kind::Function(_) | Kind::Class(_))
    }

    /// Whether it does something, as against binding a name.
    pub fn acts(&self) -> bool {
        matches!(self.kind, Kind::Use | Kind::Other) && !self.is_docstring()
    }

    /// A definition's decorators and header, and its body.
    pub fn header_and_body(&self) -> (&str, &str) {
        let lines = scan::logical_lines(&self.text);
        let above = lines
            .iter()
            .take_while(|line| !matches!(kind_of(line), Kind::Function(_) | Kind::Class(_)))
            .count();
        self.text.split_at(lines.iter().take(above + 1).map(|line| line.len()).sum())
    }

    pub fn is_docstring(&self) -> bool {
        self.text.trim_start().trim_start_matches(['r', 'u']).starts_with(['"', '\''])
    }

    /// The same statement at another's indentation.
    pub fn indented_as(&self, other: &Self) -> Self {
        let moved = |text: &str| scan::indent(&scan::dedent(text), indentation(&other.text));
        if indentation(&self.text) == indentation(&other.text) {
            return self.clone();
        }
        Self { text: moved(&self.text), ..self.clone() }
    }
}
