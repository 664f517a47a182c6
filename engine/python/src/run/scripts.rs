//! The files that run as `__main__`.

use blockwise_project::project::File;
use blockwise_recording::program::{Source, SourceFile};
use blockwise_running::suite::Session;
use blockwise_syntax::Unit;
use blockwise_syntax::names::Names;
use ruff_python_ast::visitor::Visitor;
use rustpython_vm::builtins::PyDictRef;
use rustpython_vm::scope::Scope;
use rustpython_vm::{PyResult, VirtualMachine};

use super::Loader;
use crate::instrument::compile;
use crate::{errand, machine, recorder};

/// Runs the entry point, and perhaps the appended tests after it. Returns the globals of the last.
pub fn run_program(loader: &Loader, with_tests: bool, vm: &VirtualMachine) -> PyResult<PyDictRef> {
    let project = &loader.task.project;
    let tests = project.tests_file().filter(|file| with_tests && !file.text.trim().is_empty());
    let files = Vec::from_iter([project.main_file()].into_iter().chain(tests).map(SourceFile::from));
    run(loader, &files, loader.writer.host.knows_it_compiles(), vm)
}

/// As `python test_x.py` would.
pub fn run_test_file(loader: &Loader, file: File<'_>, vm: &VirtualMachine) -> PyResult<PyDictRef> {
    machine::function("_vm_project", "start_test_script", vm)?.call((file.path,), vm)?;
    run(loader, &[file.into()], false, vm)
}

/// A file's syntax error comes after those before it have run.
fn run(loader: &Loader, files: &[SourceFile], is_checked: bool, vm: &VirtualMachine) -> PyResult<PyDictRef> {
    let (mut units, mut syntax_error, mut names) = (Vec::new(), None, Names::default());
    for file in files {
        loader.announce(file);
        syntax_error = (!is_checked).then(|| compile::check(&file.text, &file.path, vm).err()).flatten();
        if syntax_error.is_some() {
            break;
        }
        let Some(mut unit) = Unit::parse(file) else { continue };
        let arrangement = loader.arrange(&mut unit, true);
        names.visit_body(&unit.module.body);
        units.push((unit, arrangement));
    }
    let mut scripts = Vec::new();
    for (unit, arrangement) in units {
        let is_appended = unit.source == Source::Tests && files.len() > 1;
        let modules = if is_appended { Names::of_body(&unit.module.body).modules } else { Vec::new() };
        scripts.push((unit.path, modules, loader.compile(unit, &names, &arrangement, vm)?, arrangement));
    }
    let mut globals: PyDictRef =
        machine::function("_vm_project", "main_globals", vm)?.call((), vm)?.try_downcast(vm)?;
    for (path, modules, code, arrangement) in scripts {
        if !modules.is_empty() {
            let modules =
                vm.ctx.new_list(modules.into_iter().map(|name| vm.ctx.new_str(name).into()).collect());
            let arguments = (path, modules, !loader.task.project.untraced_imports);
            let start = machine::function("_vm_project", "start_appended_tests", vm)?;
            globals = start.call(arguments, vm)?.try_downcast(vm)?;
        }
        vm.run_code_obj(code, Scope::with_builtins(None, globals.clone(), vm))?;
        if path == loader.task.project.main_path()
            && loader.session().is_some_and(|run| run.session == Session::Pasted)
        {
            machine::function("_vm_project", "keep_program_names", vm)?.call((), vm)?;
        }
        if let Some((_, argument)) = arrangement.candidate.filter(|_| arrangement.calls_check) {
            recorder::with(|recorder| recorder.unwind(None, vm));
            errand::call_check(&argument, globals.clone(), vm)?;
        }
    }
    syntax_error.map_or(Ok(globals), Err)
}
