//! One run, from a job to the end of its log.

mod loader;

use std::rc::Rc;

use blockwise_project::limits::{Limit, MAX_WRITTEN_BYTES};
use blockwise_project::project::File;
use blockwise_recording::ending::Ending;
use blockwise_recording::log::{Event, WrittenFile};
use blockwise_recording::program::{Source, SourceFile};
use blockwise_running::errand::Errand;
use blockwise_running::runner::{Entry, Job};
use blockwise_syntax::Unit;
use blockwise_syntax::discovery::{self, Plan};
use blockwise_syntax::names::Names;
use loader::Loader;
pub use loader::compile_module;
use ruff_python_ast::visitor::Visitor;
use rustpython_vm::builtins::{PyBaseExceptionRef, PyBytesRef, PyCode, PyDictRef, PyStrRef};
use rustpython_vm::function::IntoFuncArgs;
use rustpython_vm::scope::Scope;
use rustpython_vm::{AsObject, PyObjectRef, PyRef, PyResult, VirtualMachine};

use crate::errors::Describer;
use crate::instrument::compile;
use crate::recorder::{self, Recorder, Writer};
use crate::{Tracing, errand, machine};

pub fn run(job: &Job, tracing: Tracing, writer: &Rc<Writer>, vm: &VirtualMachine) -> Ending {
    let task = &job.task;
    if crate::is_too_long(task) {
        return Ending::Limit(Limit::SourceSize);
    }
    let plan = match (&job.errand, job.entry) {
        (Some(Errand::Evaluate(call)), _) => {
            let module = task.project.other_files().find(|file| file.path == call.path);
            Some(module.map_or(Plan::Load, |file| Plan::Import(file.id)))
        }
        (Some(Errand::Import(_)), _) => Some(Plan::Load),
        (None, Entry::Test(index)) => match discovery::tests(task).nth(index) {
            Some(found) => Some(found.plan),
            None => return Ending::Crashed(format!("the task has no test number {}", index + 1)),
        },
        (None, Entry::Script | Entry::Interactive) => None,
    };
    let loader =
        Loader::start(task.project.clone(), plan.clone(), job.question.clone(), tracing, Rc::clone(writer));
    let result = Run { job, plan, loader: &loader, writer, vm }.execute();
    // Describing an error may run the user's `__str__`, which is no part of the run.
    let _held_until_described = recorder::stop();
    let Err(error) = result else { return Ending::Finished };
    let is_a = |class| error.fast_isinstance(class);
    if writer.has_ended() || is_a(vm.ctx.exceptions.system_exit) {
        return Ending::Finished;
    }
    let described = Describer { loaded: &loader.files(), project: &task.project, vm }.describe(&error);
    let while_compiling = described.frames.iter().all(|frame| frame.function.is_none());
    let is_nesting = is_a(vm.ctx.exceptions.recursion_error) || is_a(vm.ctx.exceptions.memory_error);
    if while_compiling && is_nesting {
        Ending::Limit(Limit::Nesting)
    } else if is_a(vm.ctx.exceptions.memory_error) && described.message.is_empty() {
        Ending::Limit(Limit::Memory)
    } else {
        Ending::Raised(described)
    }
}

struct Run<'a> {
    job: &'a Job,
    plan: Option<Plan>,
    loader: &'a Loader,
    writer: &'a Rc<Writer>,
    vm: &'a VirtualMachine,
}

/// A compiled file that runs at the top of the stack.
struct Script {
    code: PyRef<PyCode>,
    /// For the appended tests: their path, and the modules that they import.
    tests: Option<(String, Vec<String>)>,
}

impl Run<'_> {
    fn execute(&self) -> PyResult<()> {
        let (vm, project) = (self.vm, &self.job.task.project);
        recorder::start(Rc::clone(self.writer), None);
        let mut globals = self.start_machine()?;
        recorder::start(
            Rc::clone(self.writer),
            Some(Recorder::new(Rc::clone(self.writer), self.job.question.clone())),
        );
        let mut files = Vec::from_iter(
            [project.main_file()].into_iter().chain(project.tests_file()).map(SourceFile::from),
        );
        files.iter().for_each(|file| self.loader.announce(file));
        let imported = self.imported_test_file();
        match &self.plan {
            _ if imported.is_some() => files.clear(),
            Some(Plan::Doctest(_) | Plan::Output(_)) => files.truncate(1),
            _ => files.retain(|file| file.source == Source::Code || !file.text.trim().is_empty()),
        }
        if let Some(Plan::Doctest(example)) = &self.plan {
            files.push(SourceFile::doctest(&example.script));
        }
        let (scripts, syntax_error) = self.compile(&files)?;
        let result = self.run_scripts(imported, scripts, &mut globals);
        let is_failure = |error: &&PyBaseExceptionRef| !error.fast_isinstance(vm.ctx.exceptions.system_exit);
        recorder::with(|recorder| {
            recorder.unwind(result.as_ref().err().filter(is_failure).map(|error| &**error), vm);
        });
        recorder::question::answer_if_due(vm)?;
        let result = self.drive_test(result.and(syntax_error.map_or(Ok(()), Err)), globals);
        if !self.writer.has_ended() {
            let written = self.call("_vm_boot", "finish", (result.clone().err(),))?;
            self.log_written_files(written)?;
        }
        result
    }

    fn call(&self, module: &'static str, function: &'static str, arguments: impl IntoFuncArgs) -> PyResult {
        machine::function(module, function, self.vm)?.call(arguments, self.vm)
    }

    fn list(&self, texts: &[String]) -> PyObjectRef {
        let context = &self.vm.ctx;
        context.new_list(texts.iter().map(|text| context.new_str(text.as_str()).into()).collect()).into()
    }

    /// Returns the globals of `__main__`.
    fn start_machine(&self) -> PyResult<PyDictRef> {
        let (vm, task, project) = (self.vm, &self.job.task, &self.job.task.project);
        let stdin =
            if let Some(Plan::Output(case)) = self.plan { &task.cases[case].stdin } else { &project.stdin };
        let files = project.files().map(|file| vm.new_tuple((file.path, &**file.text)).into());
        let argv = [&[project.main_path().to_owned()], &project.argv[..]].concat();
        let is_interactive = self.job.entry == Entry::Interactive;
        let arguments = (
            vm.ctx.new_list(files.collect()),
            self.list(&argv),
            stdin.as_str(),
            is_interactive,
            project.seed,
        );
        self.call("_vm_boot", "start", arguments)?.try_downcast(vm)
    }

    /// The test's file, if that is imported as a test runner would, and the entry point is not run first.
    fn imported_test_file(&self) -> Option<File<'_>> {
        let file = self.plan.as_ref()?.file()?;
        self.job.task.project.other_files().find(|other| other.id == file)
    }

    /// The scripts to run in turn, and the syntax error that comes after them, if one does.
    fn compile(&self, files: &[SourceFile]) -> PyResult<(Vec<Script>, Option<PyBaseExceptionRef>)> {
        let (mut units, mut syntax_error) = (Vec::new(), None);
        for file in files {
            self.loader.announce(file);
            if file.source == Source::Doctest || !self.writer.host.knows_it_compiles() {
                syntax_error = compile::check(&file.text, &file.path, self.vm).err();
            }
            if syntax_error.is_some() {
                break;
            }
            let Some(mut unit) = discovery::parse(&self.job.task.project, file) else { continue };
            let has_test = self.loader.prune(&mut unit);
            units.push(unit);
            if has_test {
                break;
            }
        }
        let mut names = Names::default();
        units.iter().for_each(|unit| names.visit_body(&unit.module.body));
        let script = |unit: Unit<'_>| {
            let imports = || (unit.path.to_owned(), Names::of_body(&unit.module.body).modules);
            let tests = (unit.source == Source::Tests).then(imports);
            Ok(Script { code: self.loader.compile(unit, &names, self.vm)?, tests })
        };
        Ok((units.into_iter().map(script).collect::<PyResult<_>>()?, syntax_error))
    }

    /// Leaves in `globals` those that the test is in.
    fn run_scripts(
        &self,
        imported: Option<File<'_>>,
        scripts: Vec<Script>,
        globals: &mut PyDictRef,
    ) -> PyResult<()> {
        let vm = self.vm;
        if let Some(file) = imported {
            *globals = self.call("_vm_project", "import_tests", (file.path,))?.try_downcast(vm)?;
        }
        for Script { code, tests } in scripts {
            if let Some((path, modules)) = tests.filter(|(_, modules)| !modules.is_empty()) {
                let shares_module = !self.job.task.project.untraced_imports;
                let arguments = (path, self.list(&modules), shares_module);
                *globals = self.call("_vm_project", "start_appended_tests", arguments)?.try_downcast(vm)?;
            }
            vm.run_code_obj(code, Scope::with_builtins(None, globals.clone(), vm))?;
        }
        Ok(())
    }

    /// The part of a test that comes after its sources have run.
    fn drive_test(&self, so_far: PyResult<()>, globals: PyDictRef) -> PyResult<()> {
        let vm = self.vm;
        let result = match &self.plan {
            Some(Plan::Doctest(example)) => {
                let source = &example.script[usize::from(example.start)..];
                let arguments = (source, example.expected.as_str(), so_far.err());
                return self.call("_vm_testing", "judge_example", arguments).map(drop);
            }
            _ if so_far.is_err() => so_far,
            Some(Plan::Statement { check: Some((_, argument)), .. }) => {
                errand::call_check(argument, globals, vm)
            }
            Some(Plan::Load | Plan::Import(_)) => {
                self.job.errand.iter().try_for_each(|errand| errand::run(errand, &globals, vm))
            }
            Some(Plan::Function { class, name, parameters, .. }) => self
                .call("_vm_testing", "run_function", (globals, class.clone(), name.as_str(), *parameters))
                .map(drop),
            _ => return so_far,
        };
        match result {
            // A test that never reached its verdict has not passed.
            Err(error)
                if error.fast_isinstance(vm.ctx.exceptions.system_exit)
                    && !matches!(self.plan, None | Some(Plan::Output(_))) =>
            {
                let failure = vm.new_runtime_error("the program exited before the test was over");
                failure.set_traceback(error.traceback());
                Err(failure)
            }
            other => other,
        }
    }

    /// `written` is a dict of each file's bytes by its path.
    fn log_written_files(&self, written: PyObjectRef) -> PyResult<()> {
        let mut room = MAX_WRITTEN_BYTES;
        let written: PyDictRef = written.try_downcast(self.vm)?;
        for (path, bytes) in written.items_vec() {
            let (path, bytes): (PyStrRef, PyBytesRef) =
                (path.try_downcast(self.vm)?, bytes.try_downcast(self.vm)?);
            let length = bytes.as_bytes().len();
            let bytes = (length <= room).then(|| bytes.as_bytes().to_vec());
            room -= bytes.as_ref().map_or(0, Vec::len);
            let path = path.to_string_lossy().into_owned();
            self.writer.write(&Event::File(Box::new(WrittenFile { path, length, bytes })));
        }
        Ok(())
    }
}
