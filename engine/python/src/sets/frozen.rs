//! Frozensets in CPython's order. One never changes, so it is enough to build the interpreter's own
//! with its members already in that order.

use std::cell::{Cell, RefCell};

use rustpython_vm::builtins::{PyFrozenSet, PyTypeRef};
use rustpython_vm::function::{FuncArgs, PosArgs};
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyPayload, PyResult, VirtualMachine};

use super::ordered::{self, OrderedSet, operator};
use super::table::Table;
use super::{hash, own_hashes};

/// A frozenset's table matters again only when it is copied or merged, so only the latest few are kept.
const KEPT_TABLES: usize = 32;

type Constructor = fn(PyTypeRef, FuncArgs, &VirtualMachine) -> PyResult;

thread_local! {
    static STOCK_CONSTRUCTOR: Cell<Option<Constructor>> = const { Cell::new(None) };
    /// By the frozensets' addresses, and without members: a program can tell if its objects are kept alive.
    static TABLES: RefCell<Vec<(usize, Table<()>)>> = const { RefCell::new(Vec::new()) };
}

pub fn freeze(set: &Py<OrderedSet>, vm: &VirtualMachine) -> PyResult {
    let members = super::elements(set.as_object());
    let frozen = own_hashes::reusing(&members, vm, || PyFrozenSet::from_iter(vm, members.iter().cloned()))?;
    let frozen = frozen.into_pyobject(vm);
    if let Some(layout) = set.table.take().and_then(|table| table.with_members(|_| Some(()))) {
        TABLES.with_borrow_mut(|tables| {
            tables.truncate(KEPT_TABLES);
            tables.insert(0, (frozen.get_id(), layout));
        });
    }
    Ok(frozen)
}

pub fn table_of(frozen: &PyObject, vm: &VirtualMachine) -> Option<Table> {
    let is_its = |(address, _): &&(usize, _)| *address == frozen.get_id();
    let layout = TABLES.with_borrow(|tables| tables.iter().find(is_its).map(|(_, layout)| layout.clone()))?;
    // Another frozenset may have had this address, so the members must fit.
    let mut members = super::elements(frozen).into_iter();
    let table =
        layout.with_members(|own| members.next().filter(|member| hash::fixed(member, vm) == Some(own)));
    table.filter(|_| members.next().is_none())
}

fn construct(class: PyTypeRef, args: FuncArgs, vm: &VirtualMachine) -> PyResult {
    let exact = vm.ctx.types.frozenset_type;
    match (&*args.args, STOCK_CONSTRUCTOR.get()) {
        ([items], _) if class.is(exact) && args.kwargs.is_empty() && !items.class().is(exact) => {
            freeze(&*ordered::collect(items, vm)?, vm)
        }
        (_, Some(stock)) => stock(class, args, vm),
        (_, None) => Err(vm.new_type_error("frozenset has no constructor")),
    }
}

pub fn install(vm: &VirtualMachine) {
    let class = vm.ctx.types.frozenset_type;
    STOCK_CONSTRUCTOR.set(class.slots.new.swap(Some(construct)));
    class.slots.vectorcall.store(None);
    let operators = &class.slots.as_number;
    operators.or.store(Some(|a, b, vm| operator(a, b, ordered::union, vm)));
    operators.and.store(Some(|a, b, vm| operator(a, b, ordered::intersection, vm)));
    operators.subtract.store(Some(|a, b, vm| operator(a, b, ordered::difference, vm)));
    operators.xor.store(Some(|a, b, vm| operator(a, b, ordered::symmetric_difference, vm)));
    let methods = [
        ("union", ordered::UNION),
        ("intersection", ordered::INTERSECTION),
        ("difference", ordered::DIFFERENCE),
        ("symmetric_difference", (ordered::symmetric_difference, ordered::toggle)),
    ];
    for (name, (operation, update)) in methods {
        let method = move |set: PyObjectRef, others: PosArgs, vm: &VirtualMachine| {
            freeze(&*ordered::fold(&set, others, operation, update, vm)?, vm)
        };
        class.set_attr(vm.ctx.intern_str(name), vm.new_method(name, class, method).into());
    }
}
