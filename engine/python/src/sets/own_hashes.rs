//! What each `__hash__` that is written in Python last gave. A set needs it to place the object, and may not ask twice.

use std::cell::{Cell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};
use rustpython_vm::builtins::{PyFunction, PyTuple};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

/// How far into nested tuples is looked.
const DEEPEST: usize = 32;

type HashSlot = fn(&PyObject, &VirtualMachine) -> PyResult<i64>;

#[derive(Clone, Copy)]
struct Note {
    /// Its address, since the object's own may have been reused.
    class: usize,
    hash: i64,
    is_fixed: bool,
}

thread_local! {
    /// The interpreter's, which calls `__hash__`.
    static STOCK: Cell<Option<HashSlot>> = const { Cell::new(None) };
    /// By the objects' addresses.
    static NOTES: RefCell<FxHashMap<usize, Note>> = RefCell::default();
    /// The objects that are on their way from one set to another.
    static MOVING: RefCell<FxHashSet<usize>> = RefCell::default();
    /// Whether the `__hash__` under way has used an address, or a hash that CPython does not fix.
    static IS_LOOSE: Cell<bool> = const { Cell::new(false) };
}

/// To be called before a key is hashed. Returns whether it is or holds an object with such a `__hash__`.
pub fn watch(key: &PyObject, vm: &VirtualMachine) -> bool {
    let mut has_any = false;
    watch_within(key, DEEPEST, &mut |_| has_any = true, vm);
    has_any
}

fn watch_within(key: &PyObject, depth: usize, found: &mut impl FnMut(usize), vm: &VirtualMachine) {
    let class = key.class();
    let is_written_in_python = class.heaptype_ext.is_some()
        && class.get_attr(vm.ctx.names.__hash__).is_some_and(|method| method.downcastable::<PyFunction>());
    if is_written_in_python {
        let old = class.slots.hash.swap(Some(hash_and_note));
        if old.is_some_and(|old| !std::ptr::fn_addr_eq(old, hash_and_note as HashSlot)) {
            STOCK.set(old);
            // They are of an earlier class at this address.
            NOTES.with_borrow_mut(|notes| notes.retain(|_, note| note.class != class.get_id()));
        }
        found(key.get_id());
    } else if let Some(tuple) = key.downcast_ref::<PyTuple>().filter(|_| depth > 0) {
        tuple.as_slice().iter().for_each(|item| watch_within(item, depth - 1, found, vm));
    }
}

/// Runs `act` with no call of these members' `__hash__`, since a set of CPython's keeps their hashes.
pub fn reusing<R>(members: &[PyObjectRef], vm: &VirtualMachine, act: impl FnOnce() -> R) -> R {
    let mut moving = FxHashSet::default();
    for member in members {
        watch_within(member, DEEPEST, &mut |address| _ = moving.insert(address), vm);
    }
    if moving.is_empty() {
        return act();
    }
    let outer = MOVING.replace(moving);
    let result = act();
    MOVING.set(outer);
    result
}

/// None if it has not been noted, or if CPython's would change from run to run.
pub fn fixed(object: &PyObject) -> Option<i64> {
    // A class whose `__hash__` has been replaced is no longer watched.
    let is_watched = || {
        object
            .class()
            .slots
            .hash
            .load()
            .is_some_and(|slot| std::ptr::fn_addr_eq(slot, hash_and_note as HashSlot))
    };
    note_of(object).filter(|note| note.is_fixed && is_watched()).map(|note| note.hash)
}

/// A member that has changed since it was added goes to another set under its old hash.
pub fn restore(member: &PyObject, hash: i64) {
    NOTES.with_borrow_mut(|notes| notes.get_mut(&member.get_id()).map(|note| note.hash = hash));
}

pub fn note_loose() {
    IS_LOOSE.set(true);
}

fn note_of(object: &PyObject) -> Option<Note> {
    let note = NOTES.with_borrow(|notes| notes.get(&object.get_id()).copied());
    note.filter(|note| note.class == object.class().get_id())
}

fn hash_and_note(object: &PyObject, vm: &VirtualMachine) -> PyResult<i64> {
    let address = object.get_id();
    if MOVING.with_borrow(|moving| moving.contains(&address))
        && let Some(note) = note_of(object)
    {
        return Ok(note.hash);
    }
    let outer = IS_LOOSE.replace(false);
    let hashed = STOCK.get().expect("it is set where this slot is")(object, vm);
    let is_loose = IS_LOOSE.replace(outer);
    let hash = hashed?;
    // `object.__hash__` gives the address.
    let note = Note { class: object.class().get_id(), hash, is_fixed: !is_loose && hash != address as i64 };
    NOTES.with_borrow_mut(|notes| notes.insert(address, note));
    Ok(hash)
}
