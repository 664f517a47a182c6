//! Edits to the engine's functions. They go by name, which lasts from the linker's output to ours.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use walrus::ir::{self, Visitor, VisitorMut};
use walrus::{
    ElementItems, FunctionBuilder, FunctionId, FunctionKind, GlobalId, ImportKind, Module, RefType, ValType,
};

/// One of the `host` functions that engine/worker declares.
pub fn host_function(module: &Module, name: &str) -> Result<FunctionId> {
    let prefix = format!("__wbg_{name}_");
    let found = module.imports.iter().find_map(|import| match import.kind {
        ImportKind::Function(function) if import.name.starts_with(&prefix) => Some(function),
        _ => None,
    });
    found.with_context(|| format!("the engine does not import `{name}`"))
}

pub fn stack_pointer(module: &Module) -> Result<GlobalId> {
    let found = module.globals.iter().find(|global| global.mutable && global.ty == ValType::I32);
    Ok(found.context("the engine has no stack pointer")?.id())
}

struct Callees<'a>(&'a mut Vec<FunctionId>);

impl Visitor<'_> for Callees<'_> {
    fn visit_function_id(&mut self, &callee: &FunctionId) {
        self.0.push(callee);
    }
}

/// These functions and all that they reach by direct calls, however many, so that a branch which was not rehearsed is there too.
pub fn with_callees(module: &Module, names: &HashSet<String>) -> HashSet<String> {
    let is_named =
        |function: &&walrus::Function| function.name.as_ref().is_some_and(|name| names.contains(name));
    let mut waiting: Vec<_> = module.funcs.iter().filter(is_named).map(walrus::Function::id).collect();
    let mut seen = HashSet::new();
    while let Some(id) = waiting.pop() {
        if let (true, FunctionKind::Local(function)) = (seen.insert(id), &module.funcs.get(id).kind) {
            ir::dfs_in_order(&mut Callees(&mut waiting), function, function.entry_block());
        }
    }
    seen.into_iter().filter_map(|id| module.funcs.get(id).name.clone()).collect()
}

/// Has each of these functions start by asking for the data at these addresses.
pub fn guard(module: &mut Module, addresses: &HashMap<&str, Vec<u32>>) -> Result<()> {
    let need = host_function(module, "need")?;
    for function in module.funcs.iter_mut() {
        let needed = function.name.as_deref().and_then(|name| addresses.get(name));
        let (Some(needed), FunctionKind::Local(function)) = (needed, &mut function.kind) else { continue };
        for &address in needed {
            function.builder_mut().func_body().call_at(0, need).const_at(0, ir::Value::I32(address as i32));
        }
    }
    Ok(())
}

struct Redirect<'a>(&'a HashMap<FunctionId, FunctionId>);

impl VisitorMut for Redirect<'_> {
    fn visit_function_id_mut(&mut self, callee: &mut FunctionId) {
        *callee = *self.0.get(callee).unwrap_or(callee);
    }
}

/// Replaces every other function by one that asks for `address`. Function pointers keep their values.
pub fn stub_all_but(module: &mut Module, kept: &HashSet<String>, address: u32) -> Result<()> {
    let need = host_function(module, "need")?;
    let is_dropped = |id| module.funcs.get(id).name.as_ref().is_some_and(|name| !kept.contains(name));
    let dropped: Vec<_> = module
        .funcs
        .iter_local()
        .filter(|&(id, _)| is_dropped(id))
        .map(|(id, function)| (id, function.ty()))
        .collect();
    let (mut stub_of_type, mut stubs) = (HashMap::new(), HashMap::new());
    for (id, signature) in dropped {
        let stub = *stub_of_type.entry(signature).or_insert_with(|| {
            let signature = module.types.get(signature).clone();
            let mut stub = FunctionBuilder::new(&mut module.types, signature.params(), signature.results());
            stub.func_body().i32_const(address as i32).call(need).unreachable();
            stub.finish(
                signature.params().iter().map(|&kind| module.locals.add(kind)).collect(),
                &mut module.funcs,
            )
        });
        stubs.insert(id, stub);
    }
    let mut redirect = Redirect(&stubs);
    for (_, function) in module.funcs.iter_local_mut() {
        let entry = function.entry_block();
        ir::dfs_pre_order_mut(&mut redirect, function, entry);
    }
    for element in module.elements.iter_mut() {
        if let ElementItems::Functions(functions) = &mut element.items {
            functions.iter_mut().for_each(|function| redirect.visit_function_id_mut(function));
        }
    }
    walrus::passes::gc::run(module);
    Ok(())
}

/// The shipped memory may hold places in wasm-bindgen's table of JavaScript objects, which grew as it was made.
pub fn size_object_table(module: &mut Module, length: u64) {
    module
        .tables
        .iter_mut()
        .filter(|table| table.element_ty == RefType::EXTERNREF)
        .for_each(|table| table.initial = length);
}
