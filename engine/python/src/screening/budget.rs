//! Keeps a variant from running away: it counts turns, and watches for values that grow without bound.

use std::cell::Cell;

use ruff_python_ast::visitor::transformer::{self, Transformer};
use ruff_python_ast::{self as ast, Expr, Operator, Stmt};
use ruff_text_size::Ranged;
use rustpython_vm::builtins::{PyInt, PyList, PyStr, PyTuple};
use rustpython_vm::{PyObject, PyObjectRef, PyResult, VirtualMachine};

use crate::instrument::nodes;
use crate::recorder;
use crate::recorder::live_frame::{FrameOffset, LiveFrame};

/// They are built-ins and not probes, since linking those would double the time to compile.
const TURN: &str = "__turn__";
const EXPONENT: &str = "__exponent__";
const MOST_BITS: u64 = 4096;
const MOST_ITEMS: usize = 100_000;
const LARGEST_EXPONENT: i32 = 2000;

thread_local! {
    static LEFT: Cell<u32> = const { Cell::new(0) };
    static IS_SPENT: Cell<bool> = const { Cell::new(false) };
    static OFFSET: Cell<Option<FrameOffset>> = const { Cell::new(None) };
}

pub fn install(vm: &VirtualMachine) -> PyResult<()> {
    vm.builtins.set_attr(TURN, vm.new_function(TURN, turn), vm)?;
    vm.builtins.set_attr(EXPONENT, vm.new_function(EXPONENT, exponent), vm)
}

pub fn allow(turns: u32) {
    LEFT.set(turns);
    IS_SPENT.set(false);
}

/// None if it ran away, even if it went on to catch the exception that said so.
pub fn left() -> Option<u32> {
    (!IS_SPENT.get()).then(|| LEFT.get())
}

fn stop<T>(vm: &VirtualMachine) -> PyResult<T> {
    LEFT.set(0);
    IS_SPENT.set(true);
    Err(vm.new_exception_empty(vm.ctx.exceptions.keyboard_interrupt.to_owned()))
}

fn turn(vm: &VirtualMachine) -> PyResult<()> {
    let Some(left) = LEFT.get().checked_sub(1).filter(|left| left % 2 == 0 || !holds_huge_value(vm)) else {
        return stop(vm);
    };
    LEFT.set(left);
    recorder::check_stack(vm)
}

fn exponent(value: PyObjectRef, vm: &VirtualMachine) -> PyResult {
    let is_huge =
        value.downcast_ref::<PyInt>().is_some_and(|number| *number.as_bigint() > LARGEST_EXPONENT.into());
    if is_huge { stop(vm) } else { Ok(value) }
}

fn holds_huge_value(vm: &VirtualMachine) -> bool {
    OFFSET.set(OFFSET.get().or_else(|| FrameOffset::measure(vm)));
    let Some((frame, offset)) = LiveFrame::current(vm).zip(OFFSET.get()) else { return false };
    match frame.code().varnames.len() {
        0 => frame.globals().into_iter().any(|(_, value)| is_huge(&value)),
        count => frame.slots(offset).iter().take(count).flatten().any(|value| is_huge(value)),
    }
}

fn is_huge(value: &PyObject) -> bool {
    let length = || {
        let of_list = || value.downcast_ref::<PyList>().map(|list| list.borrow_vec().len());
        let of_tuple = || value.downcast_ref::<PyTuple>().map(|tuple| tuple.as_slice().len());
        value.downcast_ref::<PyStr>().map(|text| text.byte_len()).or_else(of_list).or_else(of_tuple)
    };
    value
        .downcast_ref::<PyInt>()
        .map_or_else(|| length() > Some(MOST_ITEMS), |number| number.as_bigint().bits() > MOST_BITS)
}

/// Puts the calls of both into a tree.
pub struct Guards;

impl Guards {
    fn limit(op: Operator, right: &mut Expr) {
        if matches!(op, Operator::Pow | Operator::LShift) && !right.is_number_literal_expr() {
            *right = nodes::call(nodes::name(EXPONENT, right.range()), vec![nodes::take(right)]);
        }
    }
}

impl Transformer for Guards {
    fn visit_stmt(&self, stmt: &mut Stmt) {
        transformer::walk_stmt(self, stmt);
        let range = stmt.range();
        let turn = || nodes::statement(nodes::call(nodes::name(TURN, range), Vec::new()));
        match stmt {
            Stmt::For(ast::StmtFor { body, .. }) | Stmt::While(ast::StmtWhile { body, .. }) => {
                body.insert(0, turn());
            }
            Stmt::FunctionDef(function) => {
                function.body.insert(0, turn());
                // Each signature with annotations is a function more to compile. Only a decorator would read them.
                if function.decorator_list.is_empty() {
                    function.returns = None;
                    function.parameters.args.iter_mut().for_each(|each| each.parameter.annotation = None);
                }
            }
            Stmt::AugAssign(update) => Self::limit(update.op, &mut update.value),
            _ => {}
        }
    }

    fn visit_expr(&self, expr: &mut Expr) {
        transformer::walk_expr(self, expr);
        if let Expr::BinOp(binary) = expr {
            Self::limit(binary.op, &mut binary.right);
        }
    }

    fn visit_annotation(&self, _: &mut Expr) {}
    fn visit_pattern(&self, _: &mut ast::Pattern) {}
}
