//! Edits the engine's wasm so that the worker's script can always get control back.
//!
//! `10**10**9` or a catastrophic regular expression runs in native code, where no probe fires, and
//! a page with no special headers cannot interrupt a worker or read its memory. So every loop counts
//! down, and calls the script's `tick` at zero: the trace so far is saved, and the worker survives.

use anyhow::Result;
use walrus::ir::{self, Instr, InstrSeqId, Value, Visitor};
use walrus::{ConstExpr, Module, ValType};

use super::code;

/// About a millisecond's worth.
const TURNS_BETWEEN_TICKS: i32 = 200_000;

#[derive(Default)]
struct Loops(Vec<InstrSeqId>);

impl Visitor<'_> for Loops {
    fn visit_instr(&mut self, instruction: &Instr, _: &ir::InstrLocId) {
        if let Instr::Loop(found) = instruction {
            self.0.push(found.seq);
        }
    }
}

pub fn install(module: &mut Module) -> Result<()> {
    // A run that is cut short leaves the stack pointer where it was, so the script must reset it.
    let stack_pointer = code::stack_pointer(module)?;
    module.exports.add("stack_pointer", stack_pointer);

    let tick = code::host_function(module, "tick")?;
    let turns = module.globals.add_local(
        ValType::I32,
        true,
        false,
        ConstExpr::Value(Value::I32(TURNS_BETWEEN_TICKS)),
    );
    for (_, function) in module.funcs.iter_local_mut() {
        let mut loops = Loops::default();
        ir::dfs_in_order(&mut loops, function, function.entry_block());
        for body in loops.0 {
            let mut body = function.builder_mut().instr_seq(body);
            let original = std::mem::take(body.instrs_mut());
            body.global_get(turns).i32_const(1).binop(ir::BinaryOp::I32Sub).global_set(turns);
            body.global_get(turns).unop(ir::UnaryOp::I32Eqz).if_else(
                None,
                |due| _ = due.i32_const(TURNS_BETWEEN_TICKS).global_set(turns).call(tick),
                |_| {},
            );
            body.instrs_mut().extend(original);
        }
    }
    Ok(())
}
