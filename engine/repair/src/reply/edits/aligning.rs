//! Where a few new lines go, by the old lines that they repeat or resemble.

use std::ops::Range;

use super::lines::{self, LEAST_LIKENESS, Line, Shift};
use super::placing::{Placement, Source, Splice};

const COST_OF_A_NEW_LINE: f64 = 0.1;
const COST_OF_A_LOST_LINE: f64 = 0.35;
/// A place that scores within this of the best is its rival.
const RIVALRY: f64 = 0.25;
const MOST_RIVALS: usize = 6;
/// In lines of code.
const CLOSE: usize = 4;
/// Of new lines times old ones. More is no "few lines".
const MOST_PAIRS: usize = 200_000;

/// Which new line is a version of which old one.
type Pairs = Vec<(usize, usize)>;

pub struct Alignment<'a> {
    pub placement: Placement<'a>,
    score: f64,
    /// Whether the first and the last new line are versions of old ones.
    pub is_anchored: [bool; 2],
}

/// The best place among these lines of each file, and its rivals.
pub fn best<'a>(new: &[Line<'_>], regions: &[(&'a Source<'a>, Range<usize>)]) -> Vec<Alignment<'a>> {
    let code = Vec::from_iter((0..new.len()).filter(|&at| new[at].is_code()));
    let is_indented = code.iter().all(|&at| !new[at].margin().is_empty());
    let mut all = Vec::new();
    for (source, region) in regions {
        let old = Vec::from_iter(region.clone().filter(|&at| source.lines[at].is_code()));
        if old.len() * code.len() > MOST_PAIRS {
            continue;
        }
        let row = |&at: &usize| {
            let line = &new[at];
            let is_twin = |&other: &usize| {
                let twin = &source.lines[other];
                twin.words == line.words && twin.margin() == line.margin() && is_indented
            };
            // Of two like lines that stand close, it is the one at its own depth.
            let is_outdone = |index: usize| {
                !is_twin(&old[index])
                    && source.lines[old[index]].words == line.words
                    && old.iter().take(index + CLOSE + 1).skip(index.saturating_sub(CLOSE)).any(is_twin)
            };
            Vec::from_iter(
                (0..old.len())
                    .map(|index| gain(line, &source.lines[old[index]]).filter(|_| !is_outdone(index))),
            )
        };
        let mut gains = Vec::from_iter(code.iter().map(row));
        for _ in 0..MOST_RIVALS {
            let Some((score, pairs)) = align(&gains) else { break };
            for row in &mut gains {
                pairs.iter().for_each(|&(_, at)| row[at] = None);
            }
            let pairs = Vec::from_iter(pairs.into_iter().map(|(one, other)| (code[one], old[other])));
            let is_anchored = [pairs[0].0 == code[0], Some(&pairs[pairs.len() - 1].0) == code.last()];
            let placement = is_convincing(new, source, &pairs).then(|| place(new, source, &pairs)).flatten();
            all.extend(placement.map(|placement| Alignment { placement, score, is_anchored }));
        }
    }
    let most = all.iter().map(|alignment| alignment.score).fold(f64::MIN, f64::max);
    all.retain(|alignment| alignment.score > most - RIVALRY);
    all
}

fn gain(new: &Line<'_>, old: &Line<'_>) -> Option<f64> {
    let likeness = Some(new.likeness(old)).filter(|likeness| *likeness >= LEAST_LIKENESS)?;
    // A long line that is repeated says more than an `else:` does.
    Some(if likeness == 1.0 { 1.2 + new.weight().min(8) as f64 / 10.0 } else { 2.0 * likeness - 0.4 })
}

/// All the new lines against any stretch of the old ones.
fn align(gains: &[Vec<Option<f64>>]) -> Option<(f64, Pairs)> {
    let width = gains.first()?.len();
    let mut scores = vec![vec![0.0; width + 1]];
    for row in gains {
        let above = &scores[scores.len() - 1];
        let mut next = vec![above[0] - COST_OF_A_NEW_LINE];
        for at in 0..width {
            let paired = row[at].map_or(f64::MIN, |gain| above[at] + gain);
            next.push(paired.max(above[at + 1] - COST_OF_A_NEW_LINE).max(next[at] - COST_OF_A_LOST_LINE));
        }
        scores.push(next);
    }
    let mut new = gains.len();
    let (mut old, &score) =
        scores[new].iter().enumerate().rev().max_by(|one, other| one.1.total_cmp(other.1))?;
    let mut pairs = Vec::new();
    while new > 0 && old > 0 {
        if gains[new - 1][old - 1].is_some_and(|gain| scores[new][old] == scores[new - 1][old - 1] + gain) {
            (new, old) = (new - 1, old - 1);
            pairs.push((new, old));
        } else if scores[new][old] == scores[new - 1][old] - COST_OF_A_NEW_LINE {
            new -= 1;
        } else {
            old -= 1;
        }
    }
    pairs.reverse();
    (!pairs.is_empty()).then_some((score, pairs))
}

/// By a telling line that is repeated, or by a likeness throughout.
fn is_convincing(new: &[Line<'_>], source: &Source<'_>, pairs: &Pairs) -> bool {
    let likeness = |&(at, old): &(usize, usize)| new[at].likeness(&source.lines[old]);
    let is_telling = |pair: &(usize, usize)| likeness(pair) > 0.75 && new[pair.0].weight() >= 3;
    let count = new.iter().filter(|line| line.is_code()).count();
    pairs.iter().any(is_telling) || pairs.iter().map(likeness).sum::<f64>() >= LEAST_LIKENESS * count as f64
}

/// None if the new lines cannot be indented to fit there.
fn place<'a>(new: &[Line<'_>], source: &'a Source<'a>, pairs: &Pairs) -> Option<Placement<'a>> {
    let (old, shift) = (&source.lines, shift(new, source, pairs));
    let outermost = new.iter().filter(|line| line.is_code()).map(|line| line.margin().len()).min()?;
    (outermost + shift.1.len() >= shift.0.len()).then_some(())?;
    // Two lines that stand at other depths than their likes are no reason to drop what is between those.
    let depth = |(at, own): (usize, usize)| new[at].margin().len().wrapping_sub(old[own].margin().len());
    let is_torn = |two: &[(usize, usize)]| {
        let is_gap = two[1].0 == two[0].0 + 1 && old[two[0].1 + 1..two[1].1].iter().any(Line::is_code);
        is_gap && depth(two[0]) != depth(two[1])
    };
    (!pairs.windows(2).any(is_torn)).then_some(())?;
    let written = |range: Range<usize>| {
        let lines = &new[range];
        let (first, last) =
            lines.iter().position(Line::is_code).zip(lines.iter().rposition(Line::is_code))?;
        Some(Vec::from_iter(lines[first..=last].iter().map(|line| shift.apply(line.text))))
    };
    let removal = |at: usize| old[at].is_code().then(|| Splice { lines: at..at + 1, text: Vec::new() });
    let (mut splices, mut next) = (Vec::new(), (0, pairs[0].1));
    for &(at, own) in pairs {
        splices.extend(written(next.0..at).map(|text| Splice { lines: next.1..next.1, text }));
        splices.extend((next.1..own).filter_map(removal));
        let line = shift.apply(new[at].text);
        let is_same = new[at].words == old[own].words && Line::new(&line).margin() == old[own].margin();
        splices.extend((!is_same).then(|| Splice { lines: own..own + 1, text: vec![line] }));
        next = (at + 1, own + 1 + old[own + 1..].iter().take_while(|line| line.is_docstring).count());
    }
    let mut end = pairs[pairs.len() - 1].1 + 1;
    if let Some(text) = written(next.0..new.len()) {
        let last = Line::new(&text[text.len() - 1]);
        // What a new `return` would leave unreachable is what it replaces.
        let rest = (next.1..old.len()).filter(|&at| old[at].is_code() && last.first() == "return");
        let dead = Vec::from_iter(rest.take_while(|&at| old[at].margin().len() >= last.margin().len()));
        end = dead.last().map_or(end, |last| last + 1);
        splices.push(Splice { lines: next.1..next.1, text });
        splices.extend(dead.into_iter().filter_map(removal));
    }
    // A line that is added as it stands just beside these has moved.
    let mut lines = pairs[0].1..end;
    let added = Vec::from_iter(
        splices.iter().filter(|splice| splice.lines.is_empty()).flat_map(|splice| splice.text.clone()),
    );
    let has_moved = |at: &usize| {
        old.get(*at).is_some_and(|own| {
            let is_it = |line: Line<'_>| line.words == own.words && line.margin() == own.margin();
            own.is_code() && !own.opens_block() && added.iter().map(|text| Line::new(text)).any(is_it)
        })
    };
    let (is_first_old, is_last_old) =
        (new[..pairs[0].0].iter().all(|line| !line.is_code()), written(next.0..new.len()).is_none());
    if let Some(above) = lines.start.checked_sub(1).filter(|at| is_first_old && has_moved(at)) {
        lines.start = above;
        splices.splice(..0, removal(above));
    }
    if is_last_old && has_moved(&lines.end) {
        splices.extend(removal(lines.end));
        lines.end += 1;
    }
    Some(Placement { source, lines, splices })
}

/// Lines that start at the edge have lost their margin. Others are likely to have the file's own.
fn shift<'a>(new: &[Line<'a>], source: &Source<'a>, pairs: &Pairs) -> Shift<'a> {
    let each = || pairs.iter().map(|&(at, old)| Shift(new[at].margin(), source.lines[old].margin()));
    let agreeing = |shift: &Shift<'_>| {
        each().filter(|other| other.0.len() + shift.1.len() == other.1.len() + shift.0.len()).count()
    };
    let likeliest = each().rev().max_by_key(agreeing).unwrap_or_default();
    let is_indented = new.iter().filter(|line| line.is_code()).all(|line| !line.margin().is_empty());
    let is_only_moved = pairs.len() == new.iter().filter(|line| line.is_code()).count()
        && pairs.iter().all(|&(at, old)| new[at].words == source.lines[old].words)
        && !lines::holders(&source.lines, pairs[0].1).is_empty()
        && pairs.len() == 1;
    let first = each().next().unwrap_or_default();
    match each().any(|shift| shift.0 == shift.1) || is_only_moved {
        true if is_indented => Shift::default(),
        _ if new[pairs[0].0].opens_block() && new[..pairs[0].0].iter().all(|line| !line.is_code()) => first,
        _ => likeliest,
    }
}
