//! A fix that is given in parts: as a diff, as search-and-replace blocks, or as a few lines.
//! What a reply gives whole is handed on, and wins where the two differ.

mod aligning;
mod applying;
mod blocks;
mod elisions;
mod fragments;
pub mod hunks;
mod lines;
mod pairs;
mod phrases;
mod placing;

use blockwise_project::diff::Mark;
use blockwise_project::fences::Fence;
use blockwise_project::project::{File, FileKind};
use blockwise_recording::program;
use hunks::Hunk;
use lines::Line;
use placing::Placement;
pub use placing::Source;

use super::mentions;
use super::program::{Context, Unusable};

/// A change that could not be given one place.
struct Stray<'a> {
    places: Vec<Placement<'a>>,
    /// The words of each of its new lines.
    lines: Vec<Vec<String>>,
}

pub struct Edits<'a> {
    context: &'a Context<'a>,
    sources: &'a [Source<'a>],
    /// The texts of the sources, together.
    old: String,
    /// The reply's sentences, which may say where a change goes.
    prose: &'a str,
    placed: Vec<Placement<'a>>,
    /// Those that may only be examples of how to call the program.
    examples: Vec<Placement<'a>>,
    strays: Vec<Stray<'a>>,
    /// Changes that are only told in words.
    told: Vec<Stray<'a>>,
    /// Where the last block stands, if it only quoted the program.
    quoted: Vec<Placement<'a>>,
    /// Blocks of whole definitions or whole scripts, each with the file that its title names.
    pub whole: Vec<(Option<File<'a>>, Fence)>,
    pub touches_tests: bool,
}

pub fn sources<'a>(context: &Context<'a>) -> Vec<Source<'a>> {
    context.code_files().into_iter().map(|file| Source { file, lines: lines::of(file.text) }).collect()
}

impl<'a> Edits<'a> {
    pub fn new(context: &'a Context<'a>, sources: &'a [Source<'a>], prose: &'a str) -> Self {
        let old = Vec::from_iter(sources.iter().map(|source| &**source.file.text)).join("\n");
        let (placed, examples, strays, told, quoted, whole) = Default::default();
        Self {
            context,
            sources,
            old,
            prose,
            placed,
            examples,
            strays,
            told,
            quoted,
            whole,
            touches_tests: false,
        }
    }

    /// The file that a title names, or else those that the model was shown.
    fn sources_for(&self, title: Option<File<'_>>) -> Vec<&'a Source<'a>> {
        let is_meant = |source: &&Source<'_>| {
            title.map_or(self.context.shown.contains(&source.file), |file| file == source.file)
        };
        self.sources.iter().filter(is_meant).collect()
    }

    /// `file_in` gives the file that some words name.
    pub fn add_hunks(&mut self, hunks: &[Hunk<'_>], file_in: &impl Fn(&str) -> Option<File<'a>>) {
        for (at, hunk) in hunks.iter().enumerate() {
            let title = file_in(hunk.title);
            let added = Vec::from_iter(hunk.marked(Mark::Added).map(Line::new));
            let mut places =
                placing::of_hunk(hunk, &self.sources_for(title.filter(|file| file.kind == FileKind::Code)));
            if places.is_empty() && title.is_some_and(|file| file.kind != FileKind::Code) {
                self.touches_tests = true;
                continue;
            }
            if places.is_empty() {
                places = placing::of_hunk(hunk, &self.sources_for(None));
            }
            if places.is_empty() && hunk.marked(Mark::Removed).all(|line| Line::new(line).words.is_empty()) {
                let shown = hunk.lines.iter().filter(|(mark, _)| *mark != Mark::Removed);
                let code = shown.flat_map(|(_, text)| [*text, "\n"]).collect();
                self.add_block(
                    title,
                    &Fence { code, language: "python".to_owned(), is_closed: true, ..Fence::default() },
                    false,
                );
                continue;
            }
            // A model may leave lines out between two changes, and not say so.
            if let Some(halves) = hunk.halves().filter(|_| places.is_empty()) {
                self.add_hunks(&halves, file_in);
                continue;
            }
            // As many like hunks as there are places go to them in order.
            let is_twin = |other: &&Hunk<'_>| other.lines == hunk.lines;
            if hunks.iter().filter(is_twin).count() == places.len() {
                places = vec![places.swap_remove(hunks[..at].iter().filter(is_twin).count())];
            }
            let header = format!(
                "line {}",
                hunk.number.unwrap_or(0)
                    + hunk.lines.iter().take_while(|(mark, _)| *mark == Mark::Kept).count()
            );
            self.narrow(
                &mut places,
                &[if hunk.number.is_some() { &header } else { "" }, hunk.heading, self.prose],
            );
            self.settle(places, &added);
        }
    }

    /// Words that have led one change to a place cannot say that a second is for the same.
    fn narrow(&self, places: &mut Vec<Placement<'a>>, hints: &[&str]) {
        let mut named = places.clone();
        placing::narrow(&mut named, hints);
        if !named.iter().all(|place| self.is_taken(place)) && !self.is_only_mentioned(&named, places, hints) {
            *places = named;
        }
    }

    fn is_taken(&self, place: &Placement<'a>) -> bool {
        self.placed.iter().any(|earlier| earlier.clashes(place))
    }

    /// As `Stack` is in "unlike `Stack`, it must": no failing test ran it, and one did run a place that goes unnamed.
    fn is_only_mentioned(&self, named: &[Placement<'a>], all: &[Placement<'a>], hints: &[&str]) -> bool {
        let has_run = |place: &Placement<'a>| {
            let mut lines =
                place.lines.clone().map(|at| program::Line::new(place.source.file.path, at as u32 + 1));
            lines.any(|line| self.context.ran.contains(&line))
        };
        let is_left_by = |hints: &[&str]| {
            let mut left = all.to_vec();
            placing::narrow(&mut left, hints);
            left.iter().any(has_run)
        };
        let mut numbers = mentions::lines(self.prose).into_iter();
        // Of three hints, the first stands in the code itself.
        let in_code = &hints[..hints.len().saturating_sub(2)];
        !named.iter().any(has_run)
            && all.iter().any(|place| has_run(place) && !self.is_taken(place))
            && is_left_by(in_code)
            && !is_left_by(&[self.prose])
            && !numbers.any(|(_, number)| named.iter().any(|place| place.lines.contains(&(number - 1))))
    }

    fn settle(&mut self, mut places: Vec<Placement<'a>>, new: &[Line<'_>]) {
        let lines = new.iter().filter(|line| line.is_code()).map(|line| line.words.clone()).collect();
        match places.len() {
            1 => self.placed.append(&mut places),
            _ => self.strays.push(Stray { places, lines }),
        }
    }
}

impl Stray<'_> {
    fn problem(&self) -> Unusable {
        if self.places.is_empty() { Unusable::Unplaced } else { Unusable::Ambiguous }
    }
}
