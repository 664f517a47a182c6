//! A repair as the lines that it changes.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, ChangeTag, DiffOp, DiffTag, group_diff_ops};

const CONTEXT_LINES: usize = 2;
const PATCH_CONTEXT_LINES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Kept,
    Removed,
    Added,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DiffLine {
    pub mark: Mark,
    /// From 1: in the new text, or in the old one for a removed line.
    pub number: usize,
    pub text: String,
}

/// Every diff goes through here as numbers: each other type of item would add all of `similar` to the page again.
pub fn operations<T: Hash + Eq>(algorithm: Algorithm, old: &[T], new: &[T]) -> Vec<DiffOp> {
    let mut numbers = HashMap::new();
    let [old, new] = [old, new].map(|items| {
        let number = |item| {
            let next = numbers.len();
            *numbers.entry(item).or_insert(next)
        };
        items.iter().map(number).collect::<Vec<_>>()
    });
    similar::capture_diff_slices(algorithm, &old, &new)
}

/// Each text's lines with their ends, and what turns the first into the second.
fn by_lines<'a>(old: &'a str, new: &'a str) -> ([Vec<&'a str>; 2], Vec<DiffOp>) {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let operations = operations(Algorithm::Myers, &old, &new);
    ([old, new], operations)
}

/// As `patch` reads it. Empty if nothing differs.
pub fn unified(old: &str, new: &str, name: &str) -> String {
    let (([old, new], operations), mut text) = (by_lines(old, new), String::new());
    for hunk in group_diff_ops(operations, PATCH_CONTEXT_LINES) {
        text += &format!("{}\n", UnifiedHunkHeader::new(&hunk));
        for change in hunk.iter().flat_map(|op| op.iter_changes(&old[..], &new[..])) {
            let ending = if change.value().ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            text += &format!("{}{}{ending}", change.tag(), change.value());
        }
    }
    if text.is_empty() { text } else { format!("--- {name}\n+++ {name}\n{text}") }
}

/// The changed stretches, each with a little context. Empty if only the last line end differs.
pub fn hunks(old: &str, new: &str) -> Vec<Vec<DiffLine>> {
    let [old, new] = [old, new]
        .map(|text| if text.trim().is_empty() { String::new() } else { format!("{}\n", text.trim_end()) });
    let ([old, new], operations) = by_lines(&old, &new);
    let line = |change: similar::Change<&str>| DiffLine {
        mark: match change.tag() {
            ChangeTag::Equal => Mark::Kept,
            ChangeTag::Delete => Mark::Removed,
            ChangeTag::Insert => Mark::Added,
        },
        number: change.new_index().or(change.old_index()).unwrap_or_default() + 1,
        text: change.value().trim_end_matches('\n').to_owned(),
    };
    let groups = group_diff_ops(operations, CONTEXT_LINES);
    groups
        .iter()
        .map(|group| group.iter().flat_map(|op| op.iter_changes(&old[..], &new[..])).map(line).collect())
        .collect()
}

/// Where a line of `old`, from 1, is in `new`. None if it was taken out.
pub fn follow_line(old: &str, new: &str, line: u32) -> Option<u32> {
    let at = (line as usize).checked_sub(1)?;
    let op = by_lines(old, new).1.into_iter().find(|op| op.old_range().contains(&at))?;
    op.new_range().nth(at - op.old_range().start).map(|at| at as u32 + 1)
}

/// A change as hunks that can be taken or left one by one. Lines that are replaced one for one are a hunk each.
pub(crate) struct Hunks {
    /// Each stretch before and after. They are equal in one that is no hunk.
    stretches: Vec<[String; 2]>,
}

impl Hunks {
    pub fn new(old: &str, new: &str) -> Self {
        let (lines, operations) = by_lines(old, new);
        let mut stretches = Vec::new();
        for op in operations {
            let (before, after) = (&lines[0][op.old_range()], &lines[1][op.new_range()]);
            match before.len() == after.len() {
                true => {
                    stretches.extend(before.iter().zip(after).map(|(&a, &b)| [a.to_owned(), b.to_owned()]));
                }
                false => stretches.push([before.concat(), after.concat()]),
            }
        }
        Self { stretches }
    }

    pub fn count(&self) -> usize {
        self.stretches.iter().filter(|[before, after]| before != after).count()
    }

    /// The old text with only the wanted hunks applied. They count from 0.
    pub fn with(&self, is_wanted: impl Fn(usize) -> bool) -> String {
        let (mut text, mut numbers) = (String::new(), 0..);
        for [before, after] in &self.stretches {
            let is_taken = before != after && numbers.next().is_some_and(&is_wanted);
            let stretch = if is_taken { after } else { before };
            // Either text's last line may have no end.
            text += if stretch.is_empty() || text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            text += stretch;
        }
        text
    }
}

/// The places in `old` that the change touches, blank lines aside: each changed line, from 1, and for
/// lines that are only added, the lines on either side.
pub fn changed_places(old: &str, new: &str) -> Vec<BTreeSet<u32>> {
    let written = |text| {
        (1..)
            .zip(str::lines(text))
            .filter(|(_, line)| !line.trim().is_empty())
            .map(|(number, line)| (number, line.trim_end()))
            .unzip()
    };
    let [(numbers, old), (_, new)]: [(Vec<u32>, Vec<&str>); 2] = [old, new].map(written);
    let mut places = Vec::new();
    for (tag, lines, _) in operations(Algorithm::Myers, &old, &new).iter().map(DiffOp::as_tag_tuple) {
        match tag {
            DiffTag::Equal => {}
            DiffTag::Insert => places.push(
                (lines.start.saturating_sub(1)..=lines.start)
                    .filter_map(|at| numbers.get(at).copied())
                    .collect(),
            ),
            DiffTag::Delete | DiffTag::Replace => {
                places.extend(lines.map(|at| BTreeSet::from([numbers[at]])));
            }
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(9), ..ProptestConfig::default() })]

        #[test]
        fn a_patch_is_written_as_the_library_writes_it(old in "[ab\n]{0,60}", new in "[ab\n]{0,60}") {
            let expected = similar::TextDiff::from_lines(&old, &new).unified_diff().header("a.py", "a.py").to_string();
            prop_assert_eq!(super::unified(&old, &new, "a.py"), expected);
        }
    }
}
