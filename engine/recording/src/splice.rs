//! `Vec::splice` for a queue, which the standard library lacks.

use std::collections::VecDeque;

/// Replaces `removed` items at `at`, handing each old one to `discard`. It costs only the items
/// concerned at either end of the queue or when the length stays, which are the common edits.
pub fn splice<T>(
    items: &mut VecDeque<T>,
    at: usize,
    removed: usize,
    mut inserted: impl ExactSizeIterator<Item = T>,
    mut discard: impl FnMut(T),
) {
    let replaced = removed.min(inserted.len());
    for (old, new) in items.range_mut(at..at + replaced).zip(&mut inserted) {
        discard(std::mem::replace(old, new));
    }
    let at = at + replaced;
    if removed > replaced {
        items.drain(at..at + removed - replaced).for_each(discard);
    } else if inserted.len() <= 2 {
        inserted.enumerate().for_each(|(offset, item)| items.insert(at + offset, item));
    } else {
        let tail = items.split_off(at);
        items.extend(inserted);
        items.extend(tail);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_vec_splice() {
        for (at, removed, inserted) in
            (0..6).flat_map(|at| (0..=5 - at).flat_map(move |n| (0..5).map(move |k| (at, n, k))))
        {
            let mut expected: Vec<i32> = (0..5).collect();
            let mut queue = expected.iter().copied().collect();
            let mut discarded = Vec::new();
            super::splice(&mut queue, at, removed, 10..10 + inserted, |old| discarded.push(old));
            assert_eq!(discarded, expected.splice(at..at + removed, 10..10 + inserted).collect::<Vec<_>>());
            assert_eq!(queue, expected);
        }
    }
}
