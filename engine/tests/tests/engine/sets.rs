use crate::support::*;

#[test]
fn order_is_cpythons_after_any_operations() {
    assert_eq!(stdout(include_str!("../set_order.py")), include_str!("../set_order.txt"));
}

#[test]
fn the_ordered_set_is_a_set_in_every_other_way() {
    let code = "
import collections.abc, copy, pickle
class Bag(set): pass
s = {2, 1}
print(Bag([2, 1]), set(), s == frozenset(s), s <= {1, 2}, isinstance(s, collections.abc.MutableSet), set[int])
print(pickle.loads(pickle.dumps(s)), copy.copy(Bag(s)), s | {'a'} == {1, 2, 'a'}, type(frozenset(s) | s).__name__)
for attempt in (lambda: {[1]}, lambda: hash(s), lambda: s.remove(5), set().pop, lambda: s | [1], lambda: [s.add(x + 9) for x in s]):
    try: attempt()
    except Exception as error: print(type(error).__name__, error)";
    let cpython = "Bag({1, 2}) set() True True True set[int]
{1, 2} Bag({1, 2}) True frozenset
TypeError cannot use 'list' as a set element (unhashable type: 'list')
TypeError unhashable type: 'set'
KeyError 5
KeyError 'pop from an empty set'
TypeError unsupported operand type(s) for |: 'set' and 'list'
RuntimeError Set changed size during iteration
";
    assert_eq!(stdout(code), cpython);
}

#[test]
fn an_object_is_hashed_as_often_as_in_cpython_and_freed_as_soon() {
    let code = "
import gc
calls = 0
class K:
    def __init__(self, n): self.n = n
    def __hash__(self):
        global calls
        calls += 1
        return self.n
    def __eq__(self, other): return self.n == other.n
    def __del__(self):
        if self.n == 9: print('freed')
s = {K(3), K(1), K(2)}
for act in (lambda: s.add(K(0)), lambda: s | s.copy(), lambda: frozenset(s) - s, lambda: s.intersection([K(1)]),
            lambda: s.discard(K(2)), s.pop, lambda: {k for k in s}):
    calls = 0
    act()
    print(calls, end=' ')
print([k.n for k in s])
frozenset([K(9)])
k = K(9)
k.own = {k}
del k
gc.collect()
print('end')";
    assert_eq!(stdout(code), "1 0 0 1 1 0 2 [1, 3]\nfreed\nfreed\nend\n");
}

/// Addresses differ between a recorded run and one that is not, and the two must agree.
#[test]
fn a_hash_that_is_made_of_an_address_does_not_decide_the_order() {
    for hash in ["id(self) // 16", "hash((self.n, self.part))", "super().__hash__()"] {
        let code = format!(
            "class K:\n    def __init__(self, n): self.n, self.part = n, object()\n    def __hash__(self): return {hash}
print([k.n for k in {{K(n) for n in range(50)}}] == list(range(50)))"
        );
        assert_eq!(stdout(&code), "True\n", "{hash}");
    }
}

/// The differences that docs/python.md lists.
#[test]
fn known_differences() {
    // CPython's order for strings changes from run to run; ours is the order of insertion.
    assert_eq!(stdout("print({'b', 'a', 1})"), "{'b', 'a', 1}\n");
    // CPython gives `object`.
    assert_eq!(stdout("print(set.__base__.__name__)"), "set\n");
}

#[test]
fn a_set_that_a_library_wrote_out_is_a_set() {
    let code = "import copy\nclass A(set): pass\nclass B(set): pass\na = A()\na.__class__ = B\nprint(isinstance(copy._atomic_types, set), a.__class__.__name__, {1}.__class__ is set)";
    assert_eq!(stdout(code), "True B True\n");
}

#[test]
fn a_member_that_changes_keeps_the_hash_that_it_was_added_with() {
    let code = "from unittest.mock import patch
class G:
    def __init__(self, x): self.x = x
    def __hash__(self): return self.x
    def __eq__(self, other): return self.x == other.x
a = G(1); s = {a}; a.x = 2; a in s
print(a in s.copy())
s.add(a); c = s.copy()
print(len(c), len(list(c)))
g = G(1); f = frozenset([g]); h = hash(f); g.x = 2; g in f
print(hash(f) == h)
with patch.object(G, '__hash__', return_value=7): print(hash(g))
";
    assert_eq!(stdout(code), "False\n2 2\nTrue\n7\n");
}
