//! Edits the engine's wasm so that deep recursion can go on from one of the browser's stacks to another.
//!
//! Every route by which Python recurses passes through the function that runs a frame. When that finds itself
//! deep enough, it has `static/engine/stacks.ts` call it again on a fresh stack.

use anyhow::{Context, Result, ensure};
use walrus::ir::{BinaryOp, Value};
use walrus::{ConstExpr, Module, ValType};

const RUN_FRAME: &str = "ExecutingFrame::run";
const MANGLED: &str = "14ExecutingFrame3run";

pub fn install(module: &mut Module) -> Result<()> {
    let found = module
        .funcs
        .iter()
        .find(|function| function.name.as_deref().is_some_and(|name| name.contains(MANGLED)));
    let (run, signature) =
        found.map(|run| (run.id(), run.ty())).with_context(|| format!("the engine has no {RUN_FRAME}"))?;
    ensure!(
        module.types.get(signature).results().is_empty(),
        "{RUN_FRAME} must give its result through memory"
    );
    let stack_pointer = super::code::stack_pointer(module)?;
    let fresh_below = module.globals.add_local(ValType::I32, true, false, ConstExpr::Value(Value::I32(0)));
    let (go_deeper, _) = module.add_import_func("stacks", "go_deeper", signature);
    module.exports.add("run_frame", run);
    module.exports.add("fresh_stack_below", fresh_below);

    let function = module.funcs.get_mut(run).kind.unwrap_local_mut();
    let arguments = function.args.clone();
    let mut body = function.builder_mut().func_body();
    let original = std::mem::take(body.instrs_mut());
    body.global_get(stack_pointer).global_get(fresh_below).binop(BinaryOp::I32LtU).if_else(
        None,
        |deep| {
            arguments.iter().for_each(|&argument| _ = deep.local_get(argument));
            deep.call(go_deeper).return_();
        },
        |_| {},
    );
    body.instrs_mut().extend(original);
    Ok(())
}
