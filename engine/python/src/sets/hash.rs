//! The hash that 64-bit CPython gives numbers and tuples of numbers. RustPython's tuple hash
//! follows the pointer width, so in wasm it differs.

use rustpython_vm::builtins::{PyFrozenSet, PyTuple, PyType};
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyResult, VirtualMachine};

use super::own_hashes;
use crate::machine;

const NONE: i64 = 0xFCA8_6420;
const XX_PRIME_1: u64 = 11_400_714_785_074_694_791;
const XX_PRIME_2: u64 = 14_029_467_366_897_019_727;
const XX_PRIME_5: u64 = 2_870_177_450_012_600_261;

/// For an object that has just been hashed. None if CPython does not fix its hash, as it does not a string's.
pub fn fixed(object: &PyObject, vm: &VirtualMachine) -> Option<i64> {
    let (class, types) = (object.class(), &vm.ctx.types);
    let method = |class: &Py<PyType>| class.get_attr(vm.ctx.names.__hash__).map(|method| method.get_id());
    let hashes_as =
        |base: &Py<PyType>| class.is(base) || (class.heaptype_ext.is_some() && method(class) == method(base));
    let of_each =
        |items: &[PyObjectRef]| items.iter().map(|item| fixed(item, vm)).collect::<Option<Vec<_>>>();
    if [types.int_type, types.float_type, types.bool_type, types.complex_type].into_iter().any(hashes_as) {
        object.hash(vm).ok()
    } else if vm.is_none(object) {
        Some(NONE)
    } else if hashes_as(types.tuple_type) {
        Some(of_tuple(&of_each(object.downcast_ref::<PyTuple>()?.as_slice())?))
    } else if hashes_as(types.frozenset_type) {
        let members = object.downcast_ref::<PyFrozenSet>()?.elements();
        // It keeps its hash though such a member changes, so only the interpreter knows it.
        let has_objects = members.iter().any(|member| own_hashes::watch(member, vm));
        of_each(&members).filter(|_| !has_objects).map(|hashes| of_frozenset(&hashes))
    } else {
        own_hashes::fixed(object)
    }
}

pub fn install(vm: &VirtualMachine) -> PyResult<()> {
    let [stock_hash, stock_id] = [vm.builtins.get_attr("hash", vm)?, vm.builtins.get_attr("id", vm)?];
    let hash = machine::builtin("builtins", "hash", vm, move |arguments, vm| {
        let object = arguments.args.first().cloned().inspect(|object| _ = own_hashes::watch(object, vm));
        let stock = stock_hash.call(arguments, vm)?;
        let Some(hash) = object.and_then(|object| fixed(&object, vm)) else {
            own_hashes::note_loose();
            return Ok(stock);
        };
        Ok(vm.ctx.new_int(hash).into())
    });
    let id = machine::builtin("builtins", "id", vm, move |arguments, vm| {
        own_hashes::note_loose();
        stock_id.call(arguments, vm)
    });
    vm.builtins.set_attr("hash", hash?, vm)?;
    vm.builtins.set_attr("id", id?, vm)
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
