//! `eval`, `exec` and `compile`. Their code has no steps, but its sets keep CPython's order and what it changes is seen.

use ruff_python_ast::Mod;
use ruff_python_ast::visitor::transformer::Transformer;
use rustpython_vm::builtins::{PyBytes, PyCode, PyStr};
use rustpython_vm::compiler::Mode;
use rustpython_vm::function::FuncArgs;
use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyRef, PyResult, VirtualMachine};

use crate::instrument::{Metering, Rewriter, compile};
use crate::recorder;
use crate::recorder::inspect::{builtin_text, text_of};
use crate::run::Loader;

const FILE: &str = "<string>";

/// None for a text that is as well left to the stock function, a faulty one among them.
fn with_probes(text: &str, mode: Mode, vm: &VirtualMachine) -> Option<PyRef<PyCode>> {
    let parse_mode = if matches!(mode, Mode::Eval) {
        ruff_python_parser::Mode::Expression
    } else {
        ruff_python_parser::Mode::Module
    };
    let metering = Loader::current(vm).map_or(Metering::None, |loader| loader.metering);
    let text = Some(text).filter(|text| metering != Metering::None || text.contains(['{', '/']))?;
    let mut tree = ruff_python_parser::parse(text, parse_mode.into()).ok()?.into_syntax();
    let probes = compile::Probes::default();
    let rewriter = Rewriter { probes: &probes, is_recorded: false };
    match &mut tree {
        Mod::Module(module) => {
            rewriter.visit_body(&mut module.body);
            metering.apply(module, &probes);
        }
        Mod::Expression(expression) => {
            rewriter.visit_expr(&mut expression.body);
            metering.apply_to_expression(&mut expression.body, &probes);
        }
    }
    (!probes.is_empty()).then(|| compile::linked(tree, &probes, text, FILE, mode, vm).ok())?
}

fn code_of(source: &PyObject, mode: Mode, compile: &PyObject, vm: &VirtualMachine) -> Option<PyRef<PyCode>> {
    let mode_name = if matches!(mode, Mode::Eval) { "eval" } else { "exec" };
    let plain = |source: PyObjectRef| compile.call((source, FILE, mode_name), vm).ok()?.downcast().ok();
    if source.downcastable::<PyBytes>() {
        return plain(source.to_owned());
    }
    let Some(text) = source.downcast_ref::<PyStr>() else {
        return source.downcast_ref::<PyCode>().map(ToOwned::to_owned);
    };
    let text = if matches!(mode, Mode::Eval) {
        text.to_str()?.trim_start_matches([' ', '\t'])
    } else {
        text.to_str()?
    };
    with_probes(text, mode, vm).or_else(|| plain(vm.ctx.new_str(text).into()))
}

/// Calls `exec` or `compile` on a module's text, with its syntax errors worded as a file's are.
fn with_plain_errors(stock: &PyObject, arguments: FuncArgs, vm: &VirtualMachine) -> PyResult {
    let source = arguments.args.first().cloned();
    stock.call(arguments, vm).map_err(|error| {
        let errors = &vm.ctx.exceptions;
        let is_syntax =
            [errors.syntax_error, errors.indentation_error].iter().any(|&class| error.class().is(class));
        let text =
            source.as_ref().filter(|_| is_syntax).and_then(|source| source.downcast_ref::<PyStr>()?.to_str());
        let file = builtin_text(error.as_object(), "filename", vm);
        text.and_then(|text| compile::syntax_error(text, &file, vm)).unwrap_or(error)
    })
}

pub fn install(vm: &VirtualMachine) -> PyResult<()> {
    let stock = vm.builtins.get_attr("compile", vm)?;
    let compile = super::builtin("builtins", "compile", vm, move |arguments, vm| {
        match arguments.args.get(2).is_some_and(|mode| text_of(mode) == "exec") {
            true => with_plain_errors(&stock, arguments, vm),
            false => stock.call(arguments, vm),
        }
    });
    vm.builtins.set_attr("compile", compile?, vm)?;
    for (name, mode) in [("eval", Mode::Eval), ("exec", Mode::Exec)] {
        let (stock, compile) = (vm.builtins.get_attr(name, vm)?, vm.builtins.get_attr("compile", vm)?);
        let twin = super::builtin("builtins", name, vm, move |mut arguments, vm| {
            let Some(code) = arguments.args.first().and_then(|source| code_of(source, mode, &compile, vm))
            else {
                let is_module = matches!(mode, Mode::Exec);
                return if is_module {
                    with_plain_errors(&stock, arguments, vm)
                } else {
                    stock.call(arguments, vm)
                };
            };
            arguments.args[0] = compile::ready_to_run(code.clone(), vm)?.into();
            if !recorder::is_on() {
                return stock.call(arguments, vm);
            }
            let named = ["globals", "locals"].into_iter().filter_map(|name| arguments.kwargs.get(name));
            let mut namespaces = Vec::from_iter(arguments.args[1..].iter().chain(named).cloned());
            namespaces.retain(|namespace| !vm.is_none(namespace));
            if namespaces.is_empty() {
                namespaces.extend(recorder::current_globals(vm));
            }
            let result = stock.call(arguments, vm);
            recorder::with(|recorder| recorder.ran_in(&namespaces, &code, vm));
            result
        });
        vm.builtins.set_attr(name, twin?, vm)?;
    }
    Ok(())
}
