//! Makes the edits, in files that a reply's whole definitions may have changed already.

use std::ops::Range;

use blockwise_project::diff;
use blockwise_project::project::{FileId, Project};
use similar::{Algorithm, DiffTag};

use super::lines::{self, Line};
use super::placing::{Placement, Source, Splice};
use super::{Edits, Stray};
use crate::reply::program::Unusable;

/// A file after the whole definitions.
struct Revision<'a> {
    source: &'a Source<'a>,
    lines: Vec<String>,
    /// For each old line and for the file's end, where it now is.
    places: Vec<Option<usize>>,
    is_given_whole: bool,
}

impl<'a> Revision<'a> {
    fn new(source: &'a Source<'a>, text: &str, is_given_whole: bool) -> Self {
        let (old, new) =
            (Vec::from_iter(source.lines.iter().map(|line| line.text)), Vec::from_iter(text.lines()));
        let mut places = vec![None; old.len()];
        for (_, before, after) in diff::operations(Algorithm::Patience, &old, &new)
            .iter()
            .map(similar::DiffOp::as_tag_tuple)
            .filter(|(tag, ..)| *tag == DiffTag::Equal)
        {
            before.zip(after).for_each(|(before, after)| places[before] = Some(after));
        }
        places.push(Some(new.len()));
        Self { source, lines: new.into_iter().map(str::to_owned).collect(), places, is_given_whole }
    }

    /// None if any of them has changed.
    fn moved(&self, lines: &Range<usize>) -> Option<Range<usize>> {
        let below = || Some(self.places[lines.start.checked_sub(1)?]? + 1);
        let start =
            if lines.is_empty() { below().or(self.places[lines.start]) } else { self.places[lines.start] }?;
        lines
            .clone()
            .zip(start..)
            .all(|(old, new)| self.places[old] == Some(new))
            .then(|| start..start + lines.len())
    }

    /// Whether the reply has given the function or the lines that this is about anew.
    fn supersedes(&self, place: &Placement<'_>) -> bool {
        let old = &self.source.lines;
        let function = lines::holders(old, place.line()).into_iter().rfind(|&at| old[at].first() != "class");
        self.is_given_whole
            || self.moved(&function.map_or(place.lines.clone(), |at| lines::block(old, at))).is_none()
    }
}

impl<'a> Edits<'a> {
    /// `revised` has the whole definitions in it, and `entire` are the files that the reply gave all of.
    /// Gives the files that the edits change, with their texts.
    pub fn apply(&self, revised: &Project, entire: &[FileId]) -> Result<Vec<(&str, String)>, Unusable> {
        let revision = |source: &'a Source<'a>| {
            let file = source.file;
            Revision::new(
                source,
                revised.file(file.path).map_or("", |now| now.text),
                entire.contains(&file.id),
            )
        };
        let mut revisions = Vec::from_iter(self.sources.iter().map(revision));
        let is_superseded = |place: &Placement<'_>| {
            revisions.iter().any(|each| each.source.file == place.source.file && each.supersedes(place))
        };
        let has_other_change =
            revised != self.context.project || self.placed.iter().any(|place| !place.splices.is_empty());
        let wanted = self.placed.iter().chain(self.examples.iter().filter(|_| !has_other_change));
        // Of two versions of one change the later stands, since models correct themselves.
        let mut kept: Vec<&Placement<'_>> = Vec::new();
        for place in wanted.filter(|place| !place.splices.is_empty() && !is_superseded(place)) {
            kept.retain(|earlier| !earlier.clashes(place));
            kept.push(place);
        }
        let is_answered = |stray: &&Stray<'_>| {
            // It may only repeat a change that is made, unless one of its places is left as it was.
            let is_made = |place: &Placement<'_>| kept.iter().any(|made| made.clashes(place));
            match &stray.places[..] {
                [] => !entire.is_empty(),
                places => places.iter().any(is_superseded) || places.iter().all(is_made),
            }
        };
        let open = Vec::from_iter(self.strays.iter().filter(|stray| !is_answered(stray)));
        let is_untouched =
            |place: &Placement<'_>| !is_superseded(place) && !kept.iter().any(|made| made.overlaps(place));
        let undone = Vec::from_iter(
            self.told.iter().filter(|told| !told.places.is_empty() && told.places.iter().all(is_untouched)),
        );
        let mut changed = Vec::new();
        for revision in &mut revisions {
            let own = kept
                .iter()
                .filter(|place| place.source.file == revision.source.file)
                .flat_map(|place| &place.splices);
            let mut splices =
                Vec::from_iter(own.filter_map(|Splice { lines, text }| Some((revision.moved(lines)?, text))));
            splices.sort_by_key(|(lines, _)| (lines.start, lines.end));
            let (mut all, mut done) = (Vec::new(), 0);
            for (lines, text) in &splices {
                all.extend(revision.lines[done..lines.start.max(done)].iter().chain(*text).cloned());
                done = lines.end.max(done);
            }
            all.extend_from_slice(&revision.lines[done..]);
            changed.extend((!splices.is_empty()).then(|| (revision.source.file.path, all.join("\n") + "\n")));
            revision.lines = all;
        }
        let written = Vec::from_iter(
            revisions.iter().flat_map(|revision| &revision.lines).map(|line| Line::new(line).words),
        );
        let is_in_result = |stray: &&&Stray<'_>| {
            has_other_change
                && stray.places.is_empty()
                && !stray.lines.is_empty()
                && stray.lines.iter().all(|line| written.contains(line))
        };
        match open.iter().find(|stray| !is_in_result(stray)) {
            Some(stray) => Err(stray.problem()),
            None if has_other_change && undone.iter().any(|told| !written.contains(&told.lines[0])) => {
                Err(Unusable::Unplaced)
            }
            None => Ok(changed),
        }
    }
}
