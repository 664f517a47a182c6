//! The hash that 64-bit CPython gives numbers and tuples of numbers. RustPython's tuple hash
//! follows the pointer width, so in wasm it differs.

use rustpython_vm::builtins::{PyFrozenSet, PyTuple};
use rustpython_vm::{AsObject, PyObject, VirtualMachine};

const NONE: i64 = 0xFCA8_6420;
const XX_PRIME_1: u64 = 11_400_714_785_074_694_791;
const XX_PRIME_2: u64 = 14_029_467_366_897_019_727;
const XX_PRIME_5: u64 = 2_870_177_450_012_600_261;

/// None for anything whose hash CPython does not fix, such as a string, or that the user defines.
pub fn fixed(object: &PyObject, vm: &VirtualMachine) -> Option<i64> {
    let (class, types) = (object.class(), &vm.ctx.types);
    let is_builtin_number = [types.int_type, types.float_type, types.bool_type, types.complex_type]
        .iter()
        .any(|number| class.is(*number));
    if is_builtin_number {
        return object.hash(vm).ok();
    }
    if vm.is_none(object) {
        return Some(NONE);
    }
    if let Some(tuple) = object.downcast_ref::<PyTuple>() {
        let hash_of = |class: &rustpython_vm::Py<rustpython_vm::builtins::PyType>| {
            class.get_attr(vm.ctx.names.__hash__)
        };
        let inherits = class.is(types.tuple_type) || hash_of(class)?.is(&hash_of(types.tuple_type)?);
        let hashes = || tuple.as_slice().iter().map(|item| fixed(item, vm)).collect::<Option<Vec<_>>>();
        return inherits.then(hashes)?.map(|hashes| of_tuple(&hashes));
    }
    if let Some(set) = object.downcast_ref_if_exact::<PyFrozenSet>(vm) {
        return set
            .elements()
            .iter()
            .map(|item| fixed(item, vm))
            .collect::<Option<Vec<_>>>()
            .map(|hashes| of_frozenset(&hashes));
    }
    let is_library_number = matches!(&*class.name(), "Fraction" | "Decimal")
        && matches!(crate::recorder::inspect::module_of(class, vm).as_str(), "fractions" | "decimal");
    is_library_number.then(|| object.hash(vm).ok())?
}

fn of_tuple(hashes: &[i64]) -> i64 {
    let mixed = hashes.iter().fold(XX_PRIME_5, |sum, &hash| {
        sum.wrapping_add((hash as u64).wrapping_mul(XX_PRIME_2)).rotate_left(31).wrapping_mul(XX_PRIME_1)
    });
    match mixed.wrapping_add(hashes.len() as u64 ^ XX_PRIME_5 ^ 3_527_539) as i64 {
        -1 => 1_546_275_796,
        hash => hash,
    }
}

fn of_frozenset(hashes: &[i64]) -> i64 {
    let shuffled = |hash: u64| (hash ^ 89_869_747 ^ (hash << 16)).wrapping_mul(3_644_798_167);
    let mut hash = hashes.iter().fold(0, |sum, &hash| sum ^ shuffled(hash as u64));
    hash ^= (hashes.len() as u64 + 1).wrapping_mul(1_927_868_237);
    hash ^= (hash >> 11) ^ (hash >> 25);
    match hash.wrapping_mul(69_069).wrapping_add(907_133_923) as i64 {
        -1 => 590_923_713,
        hash => hash,
    }
}
