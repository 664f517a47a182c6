//! Tells the browser which way the engine's branches go, as counted in the rehearsal. It then keeps the rare ways,
//! and the registers that their calls would spill, out of the loops.

use std::collections::HashMap;

use anyhow::Result;
use walrus::ir::{self, BinaryOp, Instr, InstrSeqId, LoadKind, MemArg, StoreKind, UnaryOp, Value};
use walrus::{FunctionBuilder, FunctionId, LocalFunction, Module, ValType};
use wasm_encoder::{BranchHint, BranchHints, RawSection};
use wasmparser::{Operator, Parser, Payload};

/// How often a branch must have been reached, and how many times as often it must have gone one way as the other.
const FEWEST_PASSES: u32 = 300;
const LEAST_ODDS: u32 = 9;
/// Two counts: taken, and not taken.
const BYTES_A_BRANCH: usize = 8;

/// For each function by its name, whether each of its branches is usually taken, in their order.
pub type Habits = HashMap<String, Vec<Option<bool>>>;

/// Where in memory the branches are counted.
pub struct Counters {
    /// Each function's name, and how many branches it has.
    functions: Vec<(String, usize)>,
    pub end: usize,
}

impl Counters {
    pub fn install(module: &mut Module, start: usize) -> Result<Self> {
        let count = counting_function(module)?;
        let mut counters = Self { functions: Vec::new(), end: start };
        for function in module.funcs.iter_mut() {
            let (Some(name), walrus::FunctionKind::Local(body)) = (&function.name, &mut function.kind) else {
                continue;
            };
            let first = counters.end;
            counters.count_in(body, body.entry_block(), count);
            counters.functions.push((name.clone(), (counters.end - first) / BYTES_A_BRANCH));
        }
        Ok(counters)
    }

    fn count_in(&mut self, function: &mut LocalFunction, block: InstrSeqId, count: FunctionId) {
        let mut counted = Vec::new();
        for (instruction, place) in std::mem::take(&mut function.block_mut(block).instrs) {
            if let Instr::BrIf(_) | Instr::IfElse(_) = instruction {
                counted.push((ir::Const { value: Value::I32(self.end as i32) }.into(), place));
                counted.push((ir::Call { func: count }.into(), place));
                self.end += BYTES_A_BRANCH;
            }
            let inner = match &instruction {
                Instr::Block(ir::Block { seq }) | Instr::Loop(ir::Loop { seq }) => vec![*seq],
                Instr::IfElse(choice) => vec![choice.consequent, choice.alternative],
                _ => Vec::new(),
            };
            inner.into_iter().for_each(|inner| self.count_in(function, inner, count));
            counted.push((instruction, place));
        }
        function.block_mut(block).instrs = counted;
    }

    /// `counts` is that stretch of the memory.
    pub fn habits(self, counts: &[u8]) -> Habits {
        let mut pairs =
            counts.as_chunks::<4>().0.chunks(2).map(|pair| [pair[0], pair[1]].map(u32::from_le_bytes));
        let habit = |[taken, passed]: [u32; 2]| {
            let (more, fewer) = (taken.max(passed), taken.min(passed));
            (more >= FEWEST_PASSES && more / LEAST_ODDS >= fewer).then_some(taken > passed)
        };
        let of_function = |(name, branches)| (name, pairs.by_ref().take(branches).map(habit).collect());
        self.functions.into_iter().map(of_function).collect()
    }
}

/// Takes a condition and the address of its counts, and gives the condition back.
fn counting_function(module: &mut Module) -> Result<FunctionId> {
    let (memory, word) = (module.get_memory_id()?, MemArg { align: 4, offset: 0 });
    let [condition, address] = [(); 2].map(|()| module.locals.add(ValType::I32));
    let mut builder = FunctionBuilder::new(&mut module.types, &[ValType::I32; 2], &[ValType::I32]);
    let mut code = builder.func_body();
    code.local_get(condition).unop(UnaryOp::I32Eqz).i32_const(4).binop(BinaryOp::I32Mul);
    code.local_get(address).binop(BinaryOp::I32Add).local_tee(address);
    code.local_get(address).load(memory, LoadKind::I32 { atomic: false }, word);
    code.i32_const(1).binop(BinaryOp::I32Add).store(memory, StoreKind::I32 { atomic: false }, word);
    code.local_get(condition);
    Ok(builder.finish(vec![condition, address], &mut module.funcs))
}

/// The module with a section of hints, which a browser is free to ignore. `names` has one for each of its functions.
pub fn with_hints(wasm: &[u8], names: &[Option<String>], habits: &Habits) -> Result<Vec<u8>> {
    let payloads = Parser::new(0).parse_all(wasm).collect::<Result<Vec<_>, _>>()?;
    let bodies = payloads.iter().filter_map(|payload| match payload {
        Payload::CodeSectionEntry(body) => Some(body),
        _ => None,
    });
    let imported = names.len() - bodies.clone().count();
    let mut section = BranchHints::new();
    for (index, body) in (imported..).zip(bodies) {
        let Some(habits) = names[index].as_ref().and_then(|name| habits.get(name)) else { continue };
        let operators = body.get_operators_reader()?.into_iter_with_offsets().flatten();
        let branches =
            operators.filter(|(operator, _)| matches!(operator, Operator::BrIf { .. } | Operator::If { .. }));
        let hints = Vec::from_iter(branches.zip(habits).filter_map(|((_, offset), habit)| {
            let branch_func_offset = (offset - body.range().start) as u32;
            Some(BranchHint { branch_func_offset, branch_hint_value: u32::from((*habit)?) })
        }));
        if !hints.is_empty() {
            section.function_hints(index as u32, hints);
        }
    }
    let mut hinted = wasm_encoder::Module::new();
    for payload in &payloads {
        if let Payload::CodeSectionStart { .. } = payload {
            hinted.section(&section);
        }
        if let Some((id, range)) = payload.as_section() {
            hinted.section(&RawSection { id, data: &wasm[range] });
        }
    }
    Ok(hinted.finish())
}
