//! Growth for the lists that get an item at nearly every step.

/// Below this, doubling wastes nothing that matters.
const LONG: usize = 1 << 12;

/// As `push`, but a long list grows by a quarter. Wasm memory never shrinks, and a list that doubles
/// leaves holes behind that it can never use again, as large together as itself.
#[inline]
pub fn push<T>(list: &mut Vec<T>, item: T) {
    if list.len() == list.capacity() && list.len() >= LONG {
        list.reserve_exact(list.len() / 4);
    }
    list.push(item);
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_list_has_at_most_a_quarter_to_spare() {
        let mut list = Vec::new();
        for item in 0..100_000 {
            super::push(&mut list, item);
            assert!(list.capacity() <= super::LONG.max(list.len() * 5 / 4), "at {item}");
        }
        assert!(list.into_iter().eq(0..100_000));
    }
}
