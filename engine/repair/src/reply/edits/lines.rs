//! Lines of code as they are compared. A part of a program seldom parses, so they are read one by one.

use std::collections::HashSet;
use std::ops::Range;

use blockwise_project::prose::{self, WordKind, looks_like_code};
use blockwise_project::text::indentation;

/// Lines that are less alike are not versions of each other.
pub const LEAST_LIKENESS: f64 = 0.5;

#[derive(Clone)]
pub struct Line<'a> {
    /// Without its end.
    pub text: &'a str,
    /// None for a blank line, a comment or a test.
    pub words: Vec<String>,
    pub is_docstring: bool,
    /// The words in order of spelling, each with how much it tells.
    sorted: Vec<(String, usize)>,
}

pub fn of(text: &str) -> Vec<Line<'_>> {
    let (mut open, mut may_open) = (None, true);
    let line = |text| {
        let mut line = Line::new(text);
        let start = text.trim_start().trim_start_matches('r');
        let opened = ["\"\"\"", "'''"]
            .into_iter()
            .find(|quotes| may_open && open.is_none() && start.starts_with(quotes));
        line.is_docstring = open.or(opened).is_some();
        open = match opened {
            Some(quotes) => Some(quotes).filter(|quotes| text.matches(quotes).count() == 1),
            None => open.filter(|quotes| !text.contains(quotes)),
        };
        may_open = line.words.last().map_or(may_open, |last| last == ":" && !line.is_docstring);
        line
    };
    text.lines().map(line).collect()
}

impl<'a> Line<'a> {
    pub fn new(text: &'a str) -> Self {
        let all = Vec::from_iter(prose::words(text).filter(|_| !text.starts_with("assert ")));
        let weighed = all.iter().enumerate().map(|(at, word)| {
            let weight = match word.kind {
                WordKind::Name if at == 0 => 3,
                WordKind::Name | WordKind::Quoted => 2,
                _ => 1,
            };
            (prose::spelling(word.text), weight)
        });
        let mut sorted = Vec::from_iter(weighed);
        let words = sorted.iter().map(|(word, _)| word.clone()).collect();
        sorted.sort();
        Self { text, words, is_docstring: false, sorted }
    }

    pub fn is_code(&self) -> bool {
        !self.words.is_empty() && !self.is_docstring
    }

    /// Whether it is surely no sentence, and no output.
    pub fn looks_like_code(&self) -> bool {
        let is_update = |word: &String| {
            word.len() > 1 && word.ends_with('=') && !["==", "!=", "<=", ">="].contains(&&**word)
        };
        looks_like_code(self.text)
            || self.words.iter().any(is_update)
            || ["break", "continue", "pass", "raise", "global", "nonlocal", "del", "yield"]
                .contains(&self.first())
    }

    pub fn first(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    pub fn margin(&self) -> &'a str {
        indentation(self.text)
    }

    pub fn weight(&self) -> usize {
        self.sorted.iter().map(|(_, weight)| weight).sum()
    }

    pub fn opens_block(&self) -> bool {
        self.words.last().is_some_and(|last| last == ":")
    }

    /// The name that its `def` or `class` defines.
    pub fn defined(&self) -> Option<&str> {
        let words = &self.words[usize::from(self.first() == "async")..];
        words
            .get(1)
            .filter(|_| !self.is_docstring && ["def", "class"].contains(&&*words[0]))
            .map(String::as_str)
    }

    /// From 0 to 1, by the words that they share.
    pub fn likeness(&self, other: &Self) -> f64 {
        if self.words == other.words {
            return 1.0;
        }
        let (mut own, mut others, mut shared) =
            (self.sorted.iter().peekable(), other.sorted.iter().peekable(), [0, 0]);
        while let (Some(one), Some(another)) = (own.peek(), others.peek()) {
            let order = one.0.cmp(&another.0);
            if order.is_eq() {
                shared = [shared[0] + one.1, shared[1] + another.1];
            }
            own.next_if(|_| order.is_le());
            others.next_if(|_| order.is_ge());
        }
        let share = (shared[0] + shared[1]) as f64 / (self.weight() + other.weight()) as f64;
        let is_part = shared[0] == self.weight() || shared[1] == other.weight();
        let sets_same =
            self.words.get(..2) == other.words.get(..2) && self.words.get(1).is_some_and(|sign| sign == "=");
        match (self.opens_block() == other.opens_block(), self.first() == other.first()) {
            (false, _) => share / 2.0,
            _ if self.defined() != other.defined() => 0.0,
            (_, true) if (is_part && shared[0] > 2) || sets_same => (0.4 + share / 2.0).max(share).min(0.98),
            _ => share.min(0.98),
        }
    }
}

/// The lines of the statement that starts here, with all that is indented under it.
pub fn block(lines: &[Line<'_>], start: usize) -> Range<usize> {
    let is_inside = |line: &Line<'_>| {
        line.margin().len() > lines[start].margin().len()
            || line.is_docstring
            || [")", "]", "}"].contains(&line.first())
    };
    let later = lines.iter().enumerate().skip(start + 1).filter(|(_, line)| !line.text.trim().is_empty());
    let own = later.take_while(|(_, line)| is_inside(line) || line.text.trim_start().starts_with('#'));
    start..own.filter(|(_, line)| is_inside(line)).last().map_or(start, |(at, _)| at) + 1
}

/// Where the definitions that hold a line start, innermost first. A header holds itself.
pub fn holders(lines: &[Line<'_>], at: usize) -> Vec<usize> {
    let mut margin = usize::MAX;
    let above =
        lines.iter().enumerate().take(at + 1).rev().filter(|(_, line)| line.is_code() && line.first() != ")");
    let outer = above.filter(|(_, line)| {
        let own = line.margin().len();
        let is_outer = own < margin;
        margin = margin.min(own);
        is_outer
    });
    outer.filter(|(_, line)| line.defined().is_some()).map(|(at, _)| at).collect()
}

/// Whether `new` uses no variable that only `old` gives a value to.
pub fn stands_alone<'a>(new: &[Line<'_>], old: impl Iterator<Item = &'a Line<'a>>) -> bool {
    fn bound<'a>(line: &'a Line<'_>) -> impl Iterator<Item = &'a String> {
        let end = line.words.iter().position(|word| word == if line.first() == "for" { "in" } else { "=" });
        let targets = &line.words[..end.unwrap_or(0)];
        let is_plain = targets.iter().all(|word| !["(", "[", "."].contains(&&**word));
        targets.iter().filter(move |word| is_plain && *word != "for" && *word != ",")
    }
    let mut lacking = HashSet::<&String>::from_iter(old.flat_map(bound));
    new.iter().filter(|line| line.is_code()).all(|line| {
        let reads_first = |name: &&String| line.words.iter().filter(|word| word == name).count() > 1;
        bound(line).filter(|name| !reads_first(name)).for_each(|name| _ = lacking.remove(name));
        line.words.iter().all(|word| !lacking.contains(word))
    })
}

/// How far a reply's lines are to be moved: the margin of one of them, and the margin that it has in the file.
#[derive(Clone, Copy, Default)]
pub struct Shift<'a>(pub &'a str, pub &'a str);

impl Shift<'_> {
    pub fn apply(self, line: &str) -> String {
        let Self(from, to) = self;
        let lacking = from.len().saturating_sub(indentation(line).len());
        match line.trim().is_empty() {
            true => String::new(),
            false => format!("{}{}", &to[..to.len().saturating_sub(lacking)], &line[from.len() - lacking..]),
        }
    }
}
