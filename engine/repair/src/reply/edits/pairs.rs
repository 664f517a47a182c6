//! Old code and then its new version, as two blocks or as two spans of a sentence.

use blockwise_project::diff::Mark;
use blockwise_project::fences::Fence;
use blockwise_project::project::File;

use super::hunks::Hunk;
use super::lines::{self, LEAST_LIKENESS, Line};
use super::{Edits, Stray, placing};

/// A code block, with the file that its title names.
type Titled<'a> = (Option<File<'a>>, Fence);

impl<'a> Edits<'a> {
    pub fn add_blocks(&mut self, mut blocks: &[Titled<'a>]) {
        while let [(title, fence), rest @ ..] = blocks {
            blocks = rest;
            if rest.first().is_some_and(|(_, next)| self.add_stretch(*title, &fence.code, &next.code)) {
                blocks = &rest[1..];
            } else {
                self.add_block(*title, fence, rest.is_empty());
            }
        }
    }

    /// For a stretch with definitions in it that is quoted, and then given with the same ones. It starts between a
    /// class's methods or stops in the middle of a function, so its definitions alone would not make the change.
    fn add_stretch(&mut self, title: Option<File<'a>>, before: &str, after: &str) -> bool {
        let (old, new) = (lines::of(before), lines::of(after));
        let names = Vec::from_iter(old.iter().filter_map(Line::defined));
        if names.is_empty() || !new.iter().filter_map(Line::defined).eq(names) {
            return false;
        }
        let hunk = Hunk::between(&Vec::from_iter(before.lines()), &Vec::from_iter(after.lines()));
        let mut places = placing::of_hunk(&hunk, &self.sources_for(title));
        let Some(place) = places.pop().filter(|place| places.is_empty() && !place.splices.is_empty()) else {
            return false;
        };
        let is_member =
            |line: &Line<'_>| !line.margin().is_empty() && line.defined().is_none() && line.first() != "@";
        let all = &place.source.lines;
        let end = lines::holders(all, place.lines.end - 1).first().map_or(0, |&at| lines::block(all, at).end);
        let rest = all.get(place.lines.end..end).unwrap_or_default();
        let is_given = |line: &Line<'_>| line.is_code() && new.iter().any(|own| own.words == line.words);
        let stops_short = !rest.is_empty()
            && !rest.iter().any(is_given)
            && new.iter().rfind(|line| line.is_code()).is_some_and(|last| last.first() != "return");
        let is_stretch = stops_short || old.iter().find(|line| line.is_code()).is_some_and(is_member);
        self.placed.extend(is_stretch.then_some(place));
        is_stretch
    }

    /// A sentence that quotes a line and then another like it may order a change, or warn against one.
    /// Unless the reply's code settles that, the model is asked.
    pub fn add_sentences(&mut self) {
        for sentence in self.prose.lines() {
            let spans = Vec::from_iter(sentence.split('`').skip(1).step_by(2).map(Line::new));
            for [old, new] in spans.array_windows() {
                let is_known = |line: &Line<'_>| {
                    self.sources.iter().flat_map(|source| &source.lines).any(|own| own.words == line.words)
                };
                if old.looks_like_code()
                    && is_known(old)
                    && !is_known(new)
                    && new.likeness(old) >= LEAST_LIKENESS
                {
                    let hunk = Hunk {
                        lines: vec![(Mark::Removed, old.text), (Mark::Added, new.text)],
                        ..Hunk::default()
                    };
                    self.told.push(Stray {
                        places: placing::of_hunk(&hunk, &self.sources_for(None)),
                        lines: vec![new.words.clone()],
                    });
                }
            }
        }
    }
}
