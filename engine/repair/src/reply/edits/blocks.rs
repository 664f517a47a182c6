//! Tells a code block's whole definitions, which replace their namesakes, from the stray lines that need a place.

use std::ops::Range;

use super::aligning;
use super::elisions::{self, has_dots, is_elision};
use super::lines::{self, Line};
use super::placing::Source;
use crate::reply::mentions;

/// Some lines of a file.
pub type Region<'a> = (&'a Source<'a>, Range<usize>);

#[derive(Default)]
pub struct Parts<'a, 'b> {
    /// Whole definitions and imports.
    pub whole: Vec<&'b Line<'b>>,
    /// Functions that are only given in part, each with its old lines.
    pub partial: Vec<(&'b [Line<'b>], &'a Source<'a>, Range<usize>)>,
    /// Whole functions that belong inside what the block does not have, each with the old lines that it may replace.
    pub nested: Vec<(&'b [Line<'b>], Vec<Region<'a>>)>,
    /// Methods that a class does without, so that it inherits them.
    pub dropped: Vec<Region<'a>>,
    /// Stretches of other statements.
    pub outer: Vec<&'b [Line<'b>]>,
}

/// `old` is the text of all the `sources`.
pub fn parts<'a, 'b>(new: &'b [Line<'b>], sources: &[&'a Source<'a>], old: &str) -> Parts<'a, 'b> {
    let (mut parts, mut outer) = (Parts::default(), 0..0);
    for unit in units(new) {
        let own = &new[unit.clone()];
        let Some(header) = own.iter().position(is_statement) else {
            continue;
        };
        if is_elision(&own[header], old) {
            continue;
        }
        if own[header].defined().is_none() && !["import", "from"].contains(&own[header].first()) {
            outer = if outer.is_empty() { unit } else { outer.start..unit.end };
            continue;
        }
        parts.outer.extend(elisions::runs(&new[std::mem::take(&mut outer)], old));
        let regions = inner_namesakes(own, header, new, sources);
        let is_whole = |(source, lines): &Region<'a>| {
            !is_hollow(&own[header + 1..], old) && !is_partial(&own[header..], source, lines, old)
        };
        match regions.first().is_some_and(is_whole) {
            true => parts.nested.push((own, regions)),
            false => add_definition(own, header, &mut parts, sources, old, None),
        }
    }
    parts.outer.extend(elisions::runs(&new[outer], old));
    parts
}

/// Code, but no decorator.
fn is_statement(line: &Line<'_>) -> bool {
    line.is_code() && line.first() != "@"
}

/// Each outermost statement, with its decorators and the comments above it.
fn units(lines: &[Line<'_>]) -> Vec<Range<usize>> {
    let (mut all, mut start) = (Vec::new(), 0);
    while let Some(header) =
        (start..lines.len()).find(|&at| !lines[at].words.is_empty() && lines[at].first() != "@")
    {
        let end = lines::block(lines, header).end;
        all.push(start..end);
        start = end;
    }
    all
}

/// A lone `pass` holds a place too, in whatever language its comment says so.
fn is_hollow(body: &[Line<'_>], old: &str) -> bool {
    body.iter().all(|line| is_elision(line, old) || !line.is_code() || line.words == ["pass"])
}

fn add_definition<'a, 'b>(
    own: &'b [Line<'b>],
    header: usize,
    parts: &mut Parts<'a, 'b>,
    sources: &[&'a Source<'a>],
    old: &str,
    class: Option<&str>,
) {
    let is_kept = |line: &&Line<'_>| !is_elision(line, old);
    let (name, body) = (own[header].defined(), &own[header + 1..]);
    let Some((source, region)) = name.and_then(|name| namesake(name, class, own, sources)) else {
        return parts.whole.extend(own.iter().filter(|line| is_kept(line) || !line.words.is_empty()));
    };
    let is_hollow = is_hollow(body, old);
    if own[header].first() == "class" {
        parts.dropped.extend(dropped_override(&own[header..], (source, region.clone()), sources, old));
        let before = parts.whole.len();
        parts.whole.extend(own[..=header].iter().filter(is_kept));
        for member in units(body).into_iter().map(|member| &body[member]) {
            match member.iter().position(is_statement).filter(|&at| member[at].defined().is_some()) {
                Some(header) => add_definition(member, header, parts, sources, old, name),
                None => parts.whole.extend(member.iter().filter(is_kept)),
            }
        }
        if parts.whole[before..].iter().filter(|line| is_statement(line)).count() == 1
            && own[header].opens_block()
        {
            parts.whole.truncate(before);
            parts.partial.extend((!has_dots(own[header].text)).then_some((
                &own[header..=header],
                source,
                region,
            )));
        }
    } else if is_hollow && has_dots(own[header].text) {
        // Not even its parameters are given.
    } else if is_hollow && own[header].opens_block() {
        parts.partial.push((&own[header..=header], source, region));
    } else if is_partial(&own[header..], source, &region, old) {
        parts.partial.push((&own[header..], source, region));
    } else {
        parts.whole.extend(own[..header].iter().filter(is_kept).chain(&own[header..]));
    }
}

/// The one method that a subclass lacks, where it is written out in full and another class has that method.
fn dropped_override<'a>(
    new: &[Line<'_>],
    (source, region): Region<'a>,
    sources: &[&'a Source<'a>],
    old: &str,
) -> Option<Region<'a>> {
    let is_method = |at: &usize| lines::holders(&source.lines, *at).get(..2) == Some(&[*at, region.start]);
    let is_given = |at: &usize| new.iter().any(|line| line.defined() == source.lines[*at].defined());
    let (given, lacking): (Vec<_>, Vec<_>) = region.clone().filter(is_method).partition(is_given);
    let [method] = lacking[..] else { return None };
    // One that repeats a method as it was is not giving only what changes.
    let is_repeated = |&at: &usize| {
        let lines = lines::block(&source.lines, at);
        lines_in_common(&(source, lines.clone()), new)
            == source.lines[lines].iter().filter(|line| line.is_code()).count()
    };
    let is_base = |(other, lines): &Region<'a>| {
        let class =
            lines::holders(&other.lines, lines.start).get(1).and_then(|&at| other.lines[at].defined());
        new[0].words.iter().skip(2).any(|base| Some(&**base) == class)
    };
    let is_inherited = namesakes(source.lines[method].defined()?, None, sources).iter().any(is_base);
    let above = source.lines[..method]
        .iter()
        .rev()
        .take_while(|line| line.first() == "@" || line.text.trim().is_empty())
        .count();
    (is_inherited && given.iter().any(is_repeated) && !new.iter().any(|line| is_elision(line, old)))
        .then(|| (source, method - above..lines::block(&source.lines, method).end))
}

/// The old versions that a function may be of, if its name alone does not place it: it is inside a function
/// that `block` does not give anew, or several classes have it.
fn inner_namesakes<'a>(
    new: &[Line<'_>],
    header: usize,
    block: &[Line<'_>],
    sources: &[&'a Source<'a>],
) -> Vec<Region<'a>> {
    let mut all = new[header].defined().map(|name| namesakes(name, None, sources)).unwrap_or_default();
    let holders = |(source, lines): &Region<'a>| {
        Vec::from_iter(
            lines::holders(&source.lines, lines.start).into_iter().skip(1).map(|at| &source.lines[at]),
        )
    };
    let owner = |region: &Region<'a>| holders(region).first().map(|holder| holder.text);
    let is_shared = all.iter().any(|region| owner(region) != owner(&all[0]));
    let most = all.iter().map(|region| lines_in_common(region, new)).max().unwrap_or(0);
    all.retain(|region| lines_in_common(region, new) + 1 >= most);
    let is_given = |holder: &&Line<'_>| block.iter().any(|line| line.defined() == holder.defined());
    let is_inner = |region: &Region<'a>| {
        let holders = holders(region);
        holders.iter().any(|holder| is_shared || holder.first() != "class") && !holders.iter().any(is_given)
    };
    if all.iter().all(is_inner) { all } else { Vec::new() }
}

fn namesakes<'a>(name: &str, class: Option<&str>, sources: &[&'a Source<'a>]) -> Vec<Region<'a>> {
    let all = sources.iter().flat_map(|&source| {
        let is_in_class = move |at: usize| {
            class.is_none_or(|class| {
                lines::holders(&source.lines, at)
                    .iter()
                    .any(|&holder| source.lines[holder].defined() == Some(class))
            })
        };
        let headers = (0..source.lines.len())
            .filter(move |&at| source.lines[at].defined() == Some(name) && is_in_class(at));
        headers.map(move |at| (source, lines::block(&source.lines, at)))
    });
    all.collect()
}

fn lines_in_common((source, lines): &Region<'_>, new: &[Line<'_>]) -> usize {
    let is_repeated = |old: &&Line<'_>| new.iter().any(|line| line.is_code() && line.words == old.words);
    source.lines[lines.clone()].iter().filter(is_repeated).count()
}

/// The old definition of that name. Of several, the one with most of the same lines.
fn namesake<'a>(
    name: &str,
    class: Option<&str>,
    new: &[Line<'_>],
    sources: &[&'a Source<'a>],
) -> Option<Region<'a>> {
    namesakes(name, class, sources).into_iter().rev().max_by_key(|region| lines_in_common(region, new))
}

/// It says that it leaves lines out, or it stops well short of the old function's end.
fn is_partial<'a>(new: &[Line<'_>], source: &'a Source<'a>, region: &Range<usize>, old: &str) -> bool {
    let (markers, last) =
        (Vec::from_iter(new.iter().filter(|line| is_elision(line, old) && !line.is_docstring)), new.last());
    if markers.iter().any(|line| has_dots(line.text)) || last.is_some_and(|last| is_elision(last, old)) {
        return true;
    }
    let regions = [(source, region.clone())];
    if !markers.is_empty() {
        // The words may be an ordinary comment's, unless old lines are missing just there.
        let ends = elisions::runs(new, old)
            .into_iter()
            .map(|run| Some(aligning::best(run, &regions).first()?.placement.lines.clone()));
        let ends = Vec::from_iter(ends);
        let skips = |pair: &[Option<Range<usize>>]| match pair {
            [Some(above), Some(below)] => {
                source.lines.get(above.end..below.start).is_some_and(|gap| gap.iter().any(Line::is_code))
            }
            _ => false,
        };
        let count = |lines: &[Line<'_>]| lines.iter().filter(|line| line.is_code()).count();
        if ends.windows(2).any(skips) || 3 * count(new) <= 2 * count(&source.lines[region.clone()]) {
            return true;
        }
    }
    let leaves = |line: &Line<'_>| line.words.iter().any(|word| word == "return" || word == "raise");
    let alignments = aligning::best(new, &regions);
    let Some(alignment) = alignments.first().filter(|alignment| alignment.is_anchored[1]) else {
        return false;
    };
    let rest = Vec::from_iter(
        source.lines[alignment.placement.lines.end.min(region.end)..region.end]
            .iter()
            .filter(|line| line.is_code()),
    );
    let body = new.iter().skip(1).find(|line| line.is_code()).map(Line::margin);
    let last_statement = new.iter().rfind(|line| line.is_code() && Some(line.margin()) == body);
    let is_finished = last_statement.is_none_or(|line| {
        leaves(line)
            || [")", "]", "}", "else", "except", "finally", "with"].contains(&line.first())
            || line.words == ["while", "True", ":"]
    });
    !is_finished && (rest.last().is_some_and(|line| leaves(line)) || rest.len() >= new.len().max(3))
}

/// A block cut at each comment of the reply's own that says where its lines go, or that parts the old from the new.
pub fn sections<'b>(new: &'b [Line<'b>], sources: &[&Source<'_>], old: &str) -> Vec<&'b [Line<'b>]> {
    let all_old = || sources.iter().flat_map(|source| &source.lines);
    let is_old = |line: &Line<'_>| all_old().any(|other| other.words == line.words);
    let is_label = |line: &Line<'_>| {
        line.text.trim_start().starts_with('#') && !is_elision(line, old) && !old.contains(line.text.trim())
    };
    let (mut all, mut start) = (Vec::new(), 0);
    for at in (1..new.len()).filter(|&at| is_label(&new[at])) {
        let above = Vec::from_iter(new[start..at].iter().filter(|line| line.is_code()));
        let Some((first, below)) = above.first().zip(new[at..].iter().find(|line| line.is_code())) else {
            continue;
        };
        let is_labelled = new[start..at].iter().take_while(|line| !line.is_code()).any(is_label);
        let is_restated =
            |line: &Line<'_>| above.iter().all(|line| is_old(line)) && line.likeness(first) >= 0.4;
        let starts_anew =
            new[at..].iter().filter(|line| line.is_code()).take(above.len() + 2).any(is_restated);
        let names_place = !mentions::lines(new[at].text).is_empty()
            || all_old().filter_map(Line::defined).any(|name| new[at].text.contains(name));
        let follows_gap = new[at - 1].text.trim().is_empty()
            && (names_place || is_old(below))
            && above.iter().all(|line| line.defined().is_none());
        if is_labelled && (starts_anew || follows_gap) {
            all.push(&new[std::mem::replace(&mut start, at)..at]);
        }
    }
    all.push(&new[start..]);
    all
}
