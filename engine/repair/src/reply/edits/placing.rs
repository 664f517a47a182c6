//! Where in the program a change belongs. Two places that fit equally well are never chosen between by chance.

use std::ops::Range;

use blockwise_project::diff::Mark;
use blockwise_project::paths::file_name;
use blockwise_project::project::File;
use blockwise_project::text::is_name_character;

use super::hunks::Hunk;
use super::lines::{self, Line, Shift};
use crate::reply::mentions;

pub struct Source<'a> {
    pub file: File<'a>,
    pub lines: Vec<Line<'a>>,
}

/// Some lines of a file, from 0, and those that take their place.
#[derive(Clone, PartialEq)]
pub struct Splice {
    pub lines: Range<usize>,
    pub text: Vec<String>,
}

/// One way to make a change.
#[derive(Clone)]
pub struct Placement<'a> {
    pub source: &'a Source<'a>,
    /// All that the change was seen to be about.
    pub lines: Range<usize>,
    pub splices: Vec<Splice>,
}

impl Placement<'_> {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.source.file == other.source.file
            && self.lines.start < other.lines.end
            && other.lines.start < self.lines.end
    }

    /// Whether the two change the same lines, or add at the same place.
    pub fn clashes(&self, other: &Self) -> bool {
        let meet = |a: &Splice, b: &Splice| {
            a.lines == b.lines || (a.lines.start < b.lines.end && b.lines.start < a.lines.end)
        };
        self.overlaps(other) && self.splices.iter().any(|a| other.splices.iter().any(|b| meet(a, b)))
    }

    /// The first line that it changes, or the one that it adds below.
    pub fn line(&self) -> usize {
        let changed = |splice: &Splice| {
            splice.lines.start - usize::from(splice.lines.is_empty() && splice.lines.start > self.lines.start)
        };
        self.splices.first().map_or(self.lines.start, changed)
    }
}

/// Keeps the places that the first of `hints` to tell them apart names, by file, line or function.
pub fn narrow(places: &mut Vec<Placement<'_>>, hints: &[&str]) {
    for hint in hints {
        let is_word = |name: &str| {
            hint.split(|sign: char| !is_name_character(sign) || sign >= '\u{3040}').any(|word| word == name)
        };
        let numbers = mentions::lines(hint);
        let scores: [&dyn Fn(&Placement<'_>) -> usize; 3] = [
            &|place| hint.contains(file_name(place.source.file.path)).into(),
            &|place| {
                let holders = lines::holders(&place.source.lines, place.line());
                holders
                    .into_iter()
                    .filter_map(|at| place.source.lines[at].defined())
                    .filter(|name| is_word(name))
                    .count()
            },
            &|place| numbers.iter().any(|(_, number)| place.lines.contains(&(number - 1))).into(),
        ];
        // A name and a line's number that point at different places settle nothing.
        let is_best =
            |score: usize, place| places.iter().all(|other| scores[score](other) <= scores[score](place));
        if !places.iter().any(|place| is_best(1, place) && is_best(2, place)) {
            continue;
        }
        for score in scores {
            let most = places.iter().map(score).max();
            places.retain(|place| Some(score(place)) == most);
        }
    }
}

/// Each place at which a hunk's old lines stand.
pub fn of_hunk<'a>(hunk: &Hunk<'_>, sources: &[&'a Source<'a>]) -> Vec<Placement<'a>> {
    let all = Vec::from_iter(hunk.lines.iter().map(|(mark, text)| (*mark, Line::new(text))));
    let is_change = |(mark, _): &(Mark, Line<'_>)| *mark != Mark::Kept;
    let (first, last) = (
        all.iter().position(is_change).unwrap_or(0),
        all.iter().rposition(is_change).map_or(all.len(), |at| at + 1),
    );
    // Context that was copied wrongly is given up from the outside in, as `patch` does.
    let widest = first.max(all.len() - last);
    let narrower =
        (0..widest.min(3)).rev().flat_map(|width| [(width + 1, width), (width, width + 1), (width, width)]);
    let extents = [(widest, widest)].into_iter().chain(narrower);
    let places = |(above, below): (usize, usize)| {
        let part = &all[first.saturating_sub(above)..(last + below).min(all.len())];
        Vec::from_iter(sources.iter().flat_map(|source| exactly(part, source)))
    };
    let Some(mut found) = extents.map(places).find(|places| !places.is_empty()) else {
        return sources.iter().flat_map(|source| within_a_line(hunk, source)).collect();
    };
    // Comments need not match, but they do tell like places apart.
    let comments = all.iter().filter(|(mark, line)| *mark != Mark::Added && line.text.contains('#'));
    let repeated = |place: &Placement<'_>| {
        let around =
            place.source.lines.iter().take(place.lines.end + 1).skip(place.lines.start.saturating_sub(1));
        comments
            .clone()
            .filter(|(_, line)| around.clone().any(|old| old.text.trim() == line.text.trim()))
            .count()
    };
    let most = found.iter().map(repeated).max();
    found.retain(|place| Some(repeated(place)) == most);
    found
}

fn exactly<'a>(hunk: &[(Mark, Line<'_>)], source: &'a Source<'a>) -> Vec<Placement<'a>> {
    let is_sought = |(mark, line): &&(Mark, Line<'_>)| *mark != Mark::Added && !line.words.is_empty();
    let sought = Vec::from_iter(hunk.iter().filter(is_sought));
    let written = Vec::from_iter((0..source.lines.len()).filter(|&at| !source.lines[at].words.is_empty()));
    let fits = |window: &&[usize]| {
        !sought.is_empty()
            && window.iter().zip(&sought).all(|(&at, (_, line))| source.lines[at].words == line.words)
    };
    let place = |window: &[usize]| {
        let model = sought.iter().position(|(mark, _)| *mark == Mark::Removed).unwrap_or(0);
        let (from, to) = (sought[model].1.margin(), source.lines[window[model]].margin());
        // A line of context may lack the space that a diff starts it with.
        let shift = if sought[model].0 == Mark::Kept && from.len() + 1 == to.len() {
            Shift::default()
        } else {
            Shift(from, to)
        };
        let (mut splices, mut places, mut next) =
            (Vec::<Splice>::new(), window.iter().copied().peekable(), window[0]);
        for (mark, line) in hunk {
            match mark {
                Mark::Added if line.text.starts_with("assert ") => {}
                Mark::Added => splices.push(Splice { lines: next..next, text: vec![shift.apply(line.text)] }),
                _ => {
                    let is_there =
                        source.lines.get(next).is_some_and(|old| old.text.trim() == line.text.trim());
                    let own = if line.words.is_empty() { is_there.then_some(next) } else { places.next() };
                    let Some(at) = own else { continue };
                    let is_removed = *mark == Mark::Removed && !line.text.starts_with("assert ");
                    splices.extend(is_removed.then(|| Splice { lines: at..at + 1, text: Vec::new() }));
                    next = at + 1;
                }
            }
        }
        Placement { source, lines: window[0]..window[window.len() - 1] + 1, splices }
    };
    written.windows(sought.len().max(1)).filter(fits).map(place).collect()
}

/// For a block that looks for a part of a line.
fn within_a_line<'a>(hunk: &Hunk<'_>, source: &'a Source<'a>) -> Vec<Placement<'a>> {
    let [(Mark::Removed, old), (Mark::Added, new)] = hunk.lines[..] else { return Vec::new() };
    let (old, sought) = (old.trim(), Line::new(old).words);
    let has_it = |(_, line): &(usize, &Line<'_>)| {
        line.is_code()
            && line.text.matches(old).count() == 1
            && blockwise_project::prose::holds(&line.words, &sought)
    };
    let place = |(at, line): (usize, &Line<'_>)| {
        let splices = vec![Splice { lines: at..at + 1, text: vec![line.text.replace(old, new.trim())] }];
        Placement { source, lines: at..at + 1, splices }
    };
    source.lines.iter().enumerate().filter(has_it).map(place).collect()
}

/// A whole function in place of its old lines. It keeps their decorators and docstring, unless it has its own.
pub fn of_function<'a>(new: &[Line<'_>], source: &'a Source<'a>, mut lines: Range<usize>) -> Placement<'a> {
    let (old, new) = (&source.lines, &new[new.iter().take_while(|line| !line.is_code()).count()..]);
    let shift = Shift(new[0].margin(), old[lines.start].margin());
    let mut text = Vec::from_iter(new.iter().map(|line| shift.apply(line.text)));
    if let Some(body) =
        new.iter().position(Line::opens_block).filter(|_| !new.iter().any(|line| line.is_docstring))
    {
        let below = old[lines.clone()].iter().skip_while(|line| !line.opens_block()).skip(1);
        text.splice(
            body + 1..body + 1,
            below.take_while(|line| line.is_docstring).map(|line| line.text.to_owned()),
        );
    }
    if new[0].first() == "@" {
        lines.start -= old[..lines.start].iter().rev().take_while(|line| line.first() == "@").count();
    }
    let is_same = text.iter().eq(old[lines.clone()].iter().map(|line| line.text));
    let splices = Vec::from_iter((!is_same).then(|| Splice { lines: lines.clone(), text }));
    Placement { source, lines, splices }
}
