//! Compiles a syntax tree and links its probes.

use blockwise_syntax::reading::fault;
use ruff_python_ast as ast;
use ruff_source_file::SourceFileBuilder;
use rustpython_vm::builtins::{PyBaseExceptionRef, PyCode, PyStr, PyTuple};
use rustpython_vm::compiler::{CompileError, Mode};
use rustpython_vm::function::{FuncArgs, KwArgs};
use rustpython_vm::{AsObject, PyObjectRef, PyRef, PyResult, VirtualMachine};

pub use super::nodes::Probes;
use crate::machine::in_place;
use crate::recorder;
use crate::recorder::watch::stores;

/// The stock compiler's verdict on the text as written, so that syntax errors owe nothing to probes.
pub fn check(text: &str, file: &str, vm: &VirtualMachine) -> PyResult<PyRef<PyCode>> {
    vm.compile(text, Mode::Exec, file).map_err(|error| {
        syntax_error(text, file, vm).unwrap_or_else(|| error.into_pyexception(vm, Some(text)))
    })
}

/// None if the text parses, or if the stock compiler words its error as well.
pub fn syntax_error(text: &str, file: &str, vm: &VirtualMachine) -> Option<PyBaseExceptionRef> {
    let (first, alone) = fault::isolated(text)?;
    let source_file = SourceFileBuilder::new(file, alone).finish();
    Some(
        vm.new_syntax_error(
            &CompileError::from_ruff_parse_error(first, &source_file, Mode::Exec),
            Some(text),
        ),
    )
}

/// Whether [`check`] would have nothing to say: no error, and no warning to print.
pub fn is_faultless(text: &str, vm: &VirtualMachine) -> bool {
    let (filters, none) = (vm.state.warnings.filters.to_owned(), || vm.ctx.none());
    let raise_all = vm.new_tuple(("error", none(), vm.ctx.exceptions.warning.to_owned(), none(), 0));
    filters.borrow_vec_mut().insert(0, raise_all.into());
    let compiles = check(text, "<check>", vm).is_ok();
    filters.borrow_vec_mut().remove(0);
    compiles
}

pub fn with_probes(
    module: ast::ModModule,
    probes: &Probes,
    text: &str,
    file: &str,
    mode: Mode,
    vm: &VirtualMachine,
) -> PyResult<PyRef<PyCode>> {
    ready_to_run(linked(ast::Mod::Module(module), probes, text, file, mode, vm)?, vm)
}

/// It has yet to be made [`ready_to_run`].
pub fn linked(
    tree: ast::Mod,
    probes: &Probes,
    text: &str,
    file: &str,
    mode: Mode,
    vm: &VirtualMachine,
) -> PyResult<PyRef<PyCode>> {
    let source_file = SourceFileBuilder::new(file, text).finish();
    let code = rustpython_codegen::compile::compile_top(tree, source_file, mode, vm.compile_opts())
        .map_err(|error| vm.new_syntax_error(&CompileError::from(error), Some(text)))?;
    let code = PyCode::new_ref_from_bytecode(vm, code);
    if probes.is_empty() { Ok(code) } else { link(code.into(), probes, vm)?.try_downcast(vm) }
}

pub fn ready_to_run(code: PyRef<PyCode>, vm: &VirtualMachine) -> PyResult<PyRef<PyCode>> {
    if recorder::is_on() {
        return watched(code, vm);
    }
    in_place::keep(&code);
    Ok(code)
}

/// The same code, in which the recorder sees stores.
pub fn watched(code: PyRef<PyCode>, vm: &VirtualMachine) -> PyResult<PyRef<PyCode>> {
    stores::watch(code, vm).inspect(|code| in_place::keep(code))
}

/// An expression that stood between a call's parentheses, where it may take several lines.
pub fn argument(text: &str, vm: &VirtualMachine) -> PyResult<PyRef<PyCode>> {
    let source_file = SourceFileBuilder::new("<string>", text).finish();
    let parsed = ruff_python_parser::parse(text, ruff_python_parser::Mode::ParenthesizedExpression.into())
        .map_err(|error| CompileError::from_ruff_parse_error(error, &source_file, Mode::Eval))
        .map_err(|error| vm.new_syntax_error(&error, Some(text)))?;
    ready_to_run(linked(parsed.into_syntax(), &Probes::default(), text, "<string>", Mode::Eval, vm)?, vm)
}

fn link(constant: PyObjectRef, probes: &Probes, vm: &VirtualMachine) -> PyResult {
    if let Some(probe) = constant.downcast_ref::<PyStr>().and_then(|text| probes.marked_by(text.to_str()?)) {
        return Ok(probe.into_callable(vm));
    }
    if !constant.class().is(vm.ctx.types.code_type) {
        return Ok(constant);
    }
    let constants: PyRef<PyTuple> = constant.get_attr("co_consts", vm)?.try_downcast(vm)?;
    let linked =
        constants.as_slice().iter().map(|inner| link(inner.clone(), probes, vm)).collect::<PyResult<_>>()?;
    let replacement =
        KwArgs::from_iter([("co_consts".to_owned(), PyObjectRef::from(vm.ctx.new_tuple(linked)))]);
    vm.call_method(&constant, "replace", FuncArgs::new(Vec::<PyObjectRef>::new(), replacement))
}
