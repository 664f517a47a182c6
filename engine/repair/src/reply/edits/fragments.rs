//! What a code block is meant as: a quotation, an example, a whole program, or lines to put in place of others.

use std::ops::Range;

use blockwise_project::diff::Mark;
use blockwise_project::fences::Fence;
use blockwise_project::project::{File, FileKind};

use super::aligning::{self, Alignment};
use super::hunks::Hunk;
use super::lines::{self, Line, Shift};
use super::placing::{self, Placement, Source, Splice};
use super::{Edits, blocks, elisions, phrases};

fn code<'a, 'b>(lines: &'b [Line<'a>]) -> Vec<&'b Line<'a>> {
    lines.iter().filter(|line| line.is_code()).collect()
}

fn everywhere<'a>(sources: &[&'a Source<'a>]) -> Vec<(&'a Source<'a>, Range<usize>)> {
    sources.iter().map(|&source| (source, 0..source.lines.len())).collect()
}

fn placements(alignments: Vec<Alignment<'_>>) -> Vec<Placement<'_>> {
    alignments.into_iter().map(|alignment| alignment.placement).collect()
}

impl<'a> Edits<'a> {
    pub(super) fn add_block(&mut self, title: Option<File<'a>>, fence: &Fence, is_last: bool) {
        let (new, sources) = (lines::of(&fence.code), self.sources_for(title));
        let has_code = sources.iter().any(|source| source.lines.iter().any(Line::is_code));
        let is_code = new.iter().any(Line::looks_like_code);
        if title.is_some_and(|file| file.kind != FileKind::Code) || !has_code {
            return self.whole.extend(is_code.then(|| (title, fence.clone())));
        }
        for section in blocks::sections(&new, &sources, &self.old) {
            let label =
                section.iter().take_while(|line| !line.is_code()).map(|line| line.text).collect::<String>();
            let hints = [&*label, &fence.heading[0], self.prose];
            let parts = blocks::parts(section, &sources, &self.old);
            let is_part = !parts.partial.is_empty() || !parts.nested.is_empty();
            let is_elided = is_part
                || section.iter().any(|line| {
                    elisions::is_elision(line, &self.old)
                        && (elisions::has_dots(line.text) || line.margin().is_empty())
                });
            for (source, lines) in parts.dropped {
                let splices = vec![Splice { lines: lines.clone(), text: Vec::new() }];
                self.placed.push(Placement { source, lines, splices });
            }
            let mut whole = parts.whole;
            let is_all_whole = if whole.iter().any(|line| line.defined().is_some()) || is_part {
                self.quoted.clear();
                !is_elided && !self.has_stray_statements(&whole, &parts.outer, &sources)
            } else {
                self.quoted.is_empty()
                    && !is_elided
                    && (parts.outer.is_empty()
                        || self.is_script(&parts.outer, &sources, is_last)
                        || self.is_body(section, &sources))
            };
            if is_all_whole {
                whole = section.iter().collect();
            } else {
                for (function, source, region) in parts.partial {
                    self.add_partial(function, source, region);
                }
                for (function, regions) in parts.nested {
                    let place = |(source, lines)| placing::of_function(function, source, lines);
                    let mut places = Vec::from_iter(regions.into_iter().map(place));
                    self.narrow(&mut places, &hints);
                    self.settle(places, function);
                }
                // An import that is quoted or changed is a line like any other.
                let is_paired = !self.quoted.is_empty() && !is_elided;
                let runs = if is_paired { vec![section] } else { parts.outer };
                whole.retain(|_| !is_paired);
                let is_program = |run: &&[Line<'_>]| {
                    fence.language.starts_with("py")
                        || code(run).first().is_some_and(|line| line.looks_like_code())
                };
                for run in runs.into_iter().filter(is_program) {
                    if !self.add_fragment(run, &sources, &hints) {
                        whole.extend(run);
                    }
                }
            }
            let code = String::from_iter(whole.iter().flat_map(|line| [line.text, "\n"]));
            self.whole.extend(
                whole
                    .iter()
                    .any(|line| line.looks_like_code())
                    .then(|| (title, Fence { code, ..fence.clone() })),
            );
        }
    }

    /// The lines of a file that are in no definition, and are no import.
    fn outer_lines(&self, source: &'a Source<'a>) -> Vec<Line<'a>> {
        blocks::parts(&source.lines, &[], &self.old)
            .outer
            .concat()
            .into_iter()
            .filter(Line::is_code)
            .collect()
    }

    /// Whether a block has some of a script's statements beside its definitions, and not all of them.
    fn has_stray_statements(
        &self,
        whole: &[&Line<'_>],
        outer: &[&[Line<'_>]],
        sources: &[&'a Source<'a>],
    ) -> bool {
        let is_given = |name: &str| whole.iter().any(|line| line.defined() == Some(name));
        let owners = Vec::from_iter(
            sources
                .iter()
                .copied()
                .filter(|source| source.lines.iter().filter_map(Line::defined).any(is_given)),
        );
        let acts =
            |line: &Line<'_>| line.margin().is_empty() && line.words.get(1).is_none_or(|sign| sign != "=");
        let is_script = !self.context.has_written_tests()
            && owners.iter().any(|source| self.outer_lines(source).iter().any(acts));
        is_script && !outer.is_empty() && !self.is_script(outer, &owners, true)
    }

    /// Whether these statements are all that a script is now to have.
    fn is_script(&self, outer: &[&[Line<'_>]], sources: &[&'a Source<'a>], is_last: bool) -> bool {
        let new = Vec::from_iter(outer.concat().into_iter().filter(Line::is_code));
        sources.iter().any(|source| {
            let old = Source { file: source.file, lines: self.outer_lines(source) };
            let count = old.lines.len();
            let is_enough =
                new.first().is_some_and(|line| line.margin().is_empty()) && 2 * new.len() >= count;
            let is_run = count > 0 && !self.context.has_written_tests();
            is_run
                && is_enough
                && lines::stands_alone(&new, old.lines.iter())
                && match aligning::best(&new, &[(&old, 0..count)]).first() {
                    None => aligning::best(&new, &everywhere(sources)).is_empty(),
                    Some(Alignment { placement, .. }) if placement.splices.is_empty() => {
                        is_last && 3 * new.len() >= 2 * count
                    }
                    Some(Alignment { placement, is_anchored: [first, last], .. }) => {
                        let (is_from_start, is_to_end) =
                            (placement.lines.start == 0, placement.lines.end == count);
                        (is_from_start || !first) && (is_to_end || (!last && new.len() + 1 >= count))
                    }
                }
        })
    }

    /// Whether these lines are all that the function under test is now to have.
    fn is_body(&self, new: &[Line<'_>], sources: &[&'a Source<'a>]) -> bool {
        let is_entry = |line: &Line<'_>| {
            line.first() == "def" && self.context.entry.is_none_or(|entry| line.defined() == Some(entry))
        };
        let Some((source, header)) =
            sources.iter().find_map(|&source| Some((source, source.lines.iter().rposition(is_entry)?)))
        else {
            return false;
        };
        let (body, lines) = (&source.lines[lines::block(&source.lines, header)][1..], code(new));
        let has = |line: &Line<'_>, word: &str| line.words.iter().any(|own| own == word);
        let last = lines.iter().rfind(|line| line.margin() == lines[0].margin());
        let ends = last.is_some_and(|last| {
            last.first() == "else" || (has(last, "return") && (lines.len() > 1 || last.first() == "return"))
        });
        let parameters =
            source.lines[header].words.iter().skip(2).filter(|word| word.starts_with(char::is_alphabetic));
        let reads_input = parameters.into_iter().any(|name| lines.iter().any(|line| has(line, name)));
        let fits_a_place = aligning::best(new, &everywhere(sources))
            .first()
            .is_some_and(|alignment| alignment.is_anchored[0] || 3 * lines.len() < 2 * code(body).len());
        let returns = lines.iter().any(|line| has(line, "return"));
        returns
            && (code(body).iter().all(|line| ["pass", "..."].contains(&line.first()))
                || (ends && reads_input && !fits_a_place && lines::stands_alone(new, body.iter())))
    }

    /// Each stretch between a function's elisions goes below the one before.
    fn add_partial(&mut self, new: &[Line<'_>], source: &'a Source<'a>, mut region: Range<usize>) {
        let header = &source.lines[region.start];
        let mut new = new.to_vec();
        let own_header = Shift(header.margin(), new[0].margin()).apply(header.text);
        if elisions::has_dots(new[0].text) {
            new[0] = Line::new(&own_header);
        }
        let shift = Shift(new[0].margin(), header.margin());
        let text = String::from_iter(new.iter().map(|line| shift.apply(line.text) + "\n"));
        let new = lines::of(&text);
        let runs = elisions::runs(&new, &self.old);
        for (at, run) in runs.iter().enumerate() {
            let mut places = placements(aligning::best(run, &[(source, region.clone())]));
            let is_final = at + 1 == runs.len() && new.last().is_some_and(Line::is_code);
            let last = region.clone().rfind(|&at| source.lines[at].is_code());
            let is_return = |line: &Line<'_>| {
                line.first() == "return" && Some(line.margin()) == code(run).last().map(|last| last.margin())
            };
            let old_return = last.filter(|&last| {
                is_final
                    && is_return(&source.lines[last])
                    && code(run).last().is_some_and(|line| is_return(line))
            });
            if let Some(last) = old_return {
                let is_all_new = places.is_empty() || code(run).len() == 1;
                places.retain(|place| place.lines.contains(&last));
                let text = code(run).iter().map(|line| line.text.to_owned()).collect();
                let splices = vec![Splice { lines: last..last + 1, text }];
                places.extend((places.is_empty() && is_all_new).then_some(Placement {
                    source,
                    lines: last..last + 1,
                    splices,
                }));
            }
            // Lines that are only repeated need no place.
            if places.len() > 1 && places.iter().any(|place| place.splices.is_empty()) {
                continue;
            }
            self.narrow(&mut places, &[self.prose]);
            region.start =
                places.iter().map(|place| place.lines.end.min(region.end)).min().unwrap_or(region.start);
            self.settle(places, run);
        }
    }

    /// Returns false for a new constant, which is left to go beside the definitions.
    fn add_fragment(&mut self, new: &[Line<'_>], sources: &[&'a Source<'a>], hints: &[&str]) -> bool {
        let lines = code(new);
        let Some(first) = lines.first().filter(|first| !first.text.trim_start().starts_with(">>>")) else {
            return true;
        };
        let mut places = placements(aligning::best(new, &everywhere(sources)));
        let quoted = std::mem::take(&mut self.quoted);
        if let Some(paired) = self.in_place_of(&quoted, new, &places, hints) {
            self.settle(paired, new);
            return true;
        }
        // A sentence that leads up to it may quote the line that it replaces.
        let spans = hints[1].split('`').skip(1).step_by(2).filter(|span| Line::new(span).looks_like_code());
        let mut named = Vec::from_iter(spans.flat_map(|span| {
            placing::of_hunk(&Hunk { lines: vec![(Mark::Kept, span)], ..Hunk::default() }, sources)
        }));
        // Lines that are to be added beside that one may stand elsewhere too.
        let is_repeated_elsewhere = |place: &Placement<'_>| {
            let old = code(&place.source.lines[place.lines.clone()]).into_iter().map(|line| &line.words);
            old.eq(lines.iter().map(|line| &line.words)) && !named.iter().any(|quote| place.overlaps(quote))
        };
        if !named.is_empty() && places.iter().any(is_repeated_elsewhere) && phrases::says_to_add(hints[1]) {
            // With no lines, since finding them in the result would prove nothing.
            self.settle(Vec::new(), &[]);
            return true;
        }
        if places.iter().any(|place| place.splices.is_empty()) {
            places.retain(|place| place.splices.is_empty());
            placing::narrow(&mut places, hints);
            self.quoted = places;
            return true;
        }
        named.retain(|quote| places.is_empty() || places.iter().any(|place| place.overlaps(quote)));
        let is_replaced = |quote: &Placement<'_>| {
            places.iter().flat_map(|place| &place.splices).any(|splice| splice.lines == quote.lines)
        };
        if named.iter().any(is_replaced) && phrases::says_to_add(hints[1]) {
            self.settle(Vec::new(), new);
            return true;
        }
        if places.len() != 1
            && let Some(paired) = self.in_place_of(&named, new, &places, hints)
        {
            places = paired;
        }
        self.narrow(&mut places, hints);
        let is_defined = |word: &String| {
            self.sources.iter().flat_map(|source| &source.lines).any(|line| line.defined() == Some(word))
        };
        let is_outer = |place: &Placement<'_>| lines::holders(&place.source.lines, place.line()).is_empty();
        let is_use = first.margin().is_empty()
            && lines.iter().all(|line| line.first() != "return")
            && lines.iter().flat_map(|line| &line.words).any(is_defined);
        match &places[..] {
            [] if !lines.iter().any(|line| line.looks_like_code()) || is_use || first.first() == "print" => {}
            [] if lines.len() == 1
                && first.margin().is_empty()
                && !first.first().contains(char::is_lowercase) =>
            {
                return false;
            }
            [place] if is_use && is_outer(place) && self.context.has_written_tests() => {
                self.examples.append(&mut places);
            }
            _ => self.settle(places, new),
        }
        true
    }

    /// Where lines go that follow a quotation of the program. None if they are not its new version.
    fn in_place_of(
        &self,
        quoted: &[Placement<'a>],
        new: &[Line<'_>],
        places: &[Placement<'a>],
        hints: &[&str],
    ) -> Option<Vec<Placement<'a>>> {
        let lines = code(new);
        let replacement = |quote: &Placement<'a>| {
            let source = quote.source;
            let old = Some(code(&source.lines[quote.lines.clone()])).filter(|old| !old.is_empty())?;
            let near = aligning::best(new, &[(source, quote.lines.clone())])
                .into_iter()
                .next()
                .map(|near| near.placement);
            let wider = places.iter().find(|place| {
                let is_loss =
                    |splice: &Splice| splice.text.is_empty() && !quote.lines.contains(&splice.lines.start);
                place.overlaps(quote)
                    && !place.splices.iter().any(is_loss)
                    && (place.lines.start < quote.lines.start || place.lines.end > quote.lines.end)
            });
            // The quotation may have had context that the fix does not repeat.
            let is_narrower = |near: &&Placement<'_>| {
                lines.len() < old.len()
                    && !near.splices.is_empty()
                    && (old[0].opens_block() && !lines[0].opens_block()
                        || old.len() > 2 * lines.len()
                            && lines.len() == code(&source.lines[near.lines.clone()]).len()
                            && !old[0].opens_block())
            };
            if let Some(place) = wider
                .filter(|place| !place.splices.is_empty() && lines.len() > old.len())
                .or(near.as_ref().filter(is_narrower))
            {
                return Some(place.clone());
            }
            let answers = |line: &Line<'_>| ["return", "print"].contains(&line.first());
            let is_kin =
                old[0].first() == lines[0].first() || (answers(old[0]) && answers(lines[0])) || old.len() > 2;
            (near.is_some() || (is_kin && places.is_empty())).then_some(())?;
            let has_own_margin = lines.iter().all(|line| !line.margin().is_empty());
            let shift =
                if has_own_margin { Shift::default() } else { Shift(lines[0].margin(), old[0].margin()) };
            let text = Vec::from_iter(lines.iter().map(|line| shift.apply(line.text)));
            let is_same = text.len() == old.len()
                && text
                    .iter()
                    .map(|line| Line::new(line))
                    .zip(&old)
                    .all(|(new, old)| new.words == old.words && new.margin() == old.margin());
            (!is_same).then(|| Placement {
                source,
                lines: quote.lines.clone(),
                splices: vec![Splice { lines: quote.lines.clone(), text }],
            })
        };
        let mut all = Vec::from_iter(quoted.iter().filter_map(replacement));
        self.narrow(&mut all, hints);
        Some(all).filter(|all| !all.is_empty())
    }
}
