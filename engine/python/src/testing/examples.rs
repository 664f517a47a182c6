//! Compiles a doctest's examples for doctest to run, so that they are recorded and their sets keep CPython's order.

use blockwise_recording::program::SourceFile;
use blockwise_syntax::Unit;
use blockwise_syntax::discovery::arrangement::Arrangement;
use blockwise_syntax::names::Names;
use ruff_python_ast::{ModModule, Suite};
use ruff_text_size::{Ranged, TextRange, TextSize};
use rustpython_vm::PyRef;
use rustpython_vm::VirtualMachine;
use rustpython_vm::builtins::PyCode;
use rustpython_vm::compiler::Mode;

use crate::instrument::{self, compile};
use crate::run::Loader;

/// None for one that doctest may as well compile itself.
pub fn plain(source: &str, name: &str, vm: &VirtualMachine) -> Option<PyRef<PyCode>> {
    let mut module = ruff_python_parser::parse_module(Some(source).filter(|source| source.contains('{'))?)
        .ok()?
        .into_syntax();
    let probes = instrument::order_sets(&mut module);
    compile::with_probes(module, &probes, source, name, Mode::Single, vm).ok()
}

/// In the recording they are one script, of those that compile.
pub fn recorded(loader: &Loader, sources: &[String], vm: &VirtualMachine) -> Vec<Option<PyRef<PyCode>>> {
    let mut script = String::new();
    let mut append = |source: &String| {
        compile::check(source, "<doctest>", vm).ok()?;
        let range = TextRange::at(TextSize::of(&script), TextSize::of(source));
        script += source;
        Some(range)
    };
    let ranges = Vec::from_iter(sources.iter().map(&mut append));
    let file = SourceFile::doctest(&script);
    loader.announce(&file);
    let Some(mut unit) = Unit::parse(&file) else { return Vec::new() };
    let names = Names::of_body(&unit.module.body);
    let (scope, probes) = loader.instrument(&mut unit, &names, &Arrangement::default(), false, vm);
    let mut statements = std::mem::take(&mut unit.module.body).into_iter().peekable();
    let compile = |range: Option<TextRange>| {
        let range = range?;
        let body =
            Suite::from_iter(std::iter::from_fn(|| statements.next_if(|stmt| stmt.start() < range.end())));
        let body = instrument::example(Some(body).filter(|body| !body.is_empty())?, scope, &probes, range);
        let module = ModModule { body, ..unit.module.clone() };
        compile::with_probes(module, &probes, &script, &file.path, Mode::Single, vm).ok()
    };
    ranges.into_iter().map(compile).collect()
}
