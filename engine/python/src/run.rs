//! One run, from a job to the end of its log.

use std::rc::Rc;

use blockwise_project::limits::Limit;
use blockwise_recording::ending::Ending;
use blockwise_recording::log::Event;
use blockwise_recording::program::{Source, Sources};
use blockwise_recording::question::Question;
use blockwise_running::runner::{Entry, Job};
use blockwise_syntax::Unit;
use blockwise_syntax::discovery::{self, Plan};
use blockwise_syntax::graph::Graph;
use blockwise_syntax::names::Names;
use rustpython_vm::builtins::{PyBaseExceptionRef, PyCode, PyDictRef};
use rustpython_vm::scope::Scope;
use rustpython_vm::{AsObject, PyObjectRef, PyRef, PyResult, VirtualMachine};

use crate::errors::Describer;
use crate::instrument::{self, Extras, compile};
use crate::recorder::{self, Recorder, Writer};
use crate::{Tracing, errand, machine};

pub fn run(job: &Job, tracing: Tracing, writer: &Rc<Writer>, vm: &VirtualMachine) -> Ending {
    let task = &job.task;
    if crate::is_too_long(task) {
        return Ending::Limit(Limit::SourceSize);
    }
    let plan = match job.entry {
        _ if job.errand.is_some() => Some(Plan::Load),
        Entry::Test(index) => match discovery::find(task).0.into_iter().nth(index) {
            Some(found) => Some(found.plan),
            None => return Ending::Crashed(format!("the task has no test number {}", index + 1)),
        },
        Entry::Script | Entry::Interactive => None,
    };
    let doctest =
        if let Some(Plan::Doctest(example)) = &plan { example.script.clone() } else { String::new() };
    let sources = Sources { code: task.code.clone(), tests: task.tests.clone(), doctest };
    let run = Run { job, plan, sources: &sources, vm };
    let result = run.execute(tracing, writer);
    // Describing an error may run the user's `__str__`, which is no part of the run.
    let _held_until_described = recorder::stop();
    let Err(error) = result else { return Ending::Finished };
    let is_a = |class| error.fast_isinstance(class);
    if writer.has_ended() || is_a(vm.ctx.exceptions.system_exit) {
        return Ending::Finished;
    }
    let described = Describer { sources: &sources, files: &task.files, vm }.describe(&error);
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
    sources: &'a Sources,
    vm: &'a VirtualMachine,
}

impl<'a> Run<'a> {
    fn execute(&self, tracing: Tracing, writer: &Rc<Writer>) -> PyResult<()> {
        let vm = self.vm;
        recorder::start(Rc::clone(writer), None);
        let globals = self.start_machine()?;
        let (mut units, syntax_error) = self.parse(writer.host.knows_it_compiles());
        let mut names = Names::default();
        units
            .iter()
            .for_each(|unit| ruff_python_ast::visitor::Visitor::visit_body(&mut names, &unit.module.body));
        let (mut graph, mut assertions, mut modules) =
            (Graph::default(), Vec::new(), Vec::<PyRef<PyCode>>::new());
        for mut unit in units.drain(..) {
            let scope = graph.add(&unit, &names);
            let extras = self.extras(unit.source);
            let probes = match tracing {
                Tracing::On => {
                    instrument::instrument(&mut unit, scope, &graph, &names, &extras, &mut assertions)
                }
                Tracing::Off => instrument::order_sets(&mut unit.module),
            };
            if let Some(Question::Parts { span, .. }) =
                self.job.question.as_ref().filter(|own| own.is_about(unit.source))
            {
                instrument::watch_parts(&mut unit.module, *span, &probes)
                    .into_iter()
                    .for_each(|part| writer.write(&Event::Answer(part)));
            }
            // It compiled as written, so only the depth that probes add can be at fault.
            let module = compile::with_probes(
                unit.module,
                &probes,
                unit.text,
                blockwise_syntax::file_name(unit.source),
                vm,
            );
            modules.push(module.map_err(|_| vm.new_recursion_error("nested too deeply"))?);
        }
        let files = self.job.task.files.iter().filter_map(|file| file.name.strip_suffix(".py"));
        let user_modules =
            files.map(|module| module.replace('/', ".")).chain(["__main__".to_owned()]).collect();
        let mut recorder =
            Recorder::new(Rc::clone(writer), &graph, globals.clone(), user_modules, names.has_finalizers, vm);
        recorder.question.clone_from(&self.job.question);
        if let Some(Plan::Statement { check: Some((parameter, argument)), .. }) = &self.plan {
            for assertion in &mut assertions {
                assertion.subject =
                    assertion.subject.replace(&format!("{parameter}("), &format!("{argument}("));
            }
        }
        graph.program.sources = self.sources.clone();
        writer.write(&Event::Program(Box::new(graph.program), assertions));
        recorder::start(Rc::clone(writer), Some(recorder));
        let result = modules.into_iter().try_for_each(|module| {
            vm.run_code_obj(module, Scope::with_builtins(None, globals.clone(), vm)).map(drop)
        });
        let is_failure = |error: &&PyBaseExceptionRef| !error.fast_isinstance(vm.ctx.exceptions.system_exit);
        recorder::with(|recorder| {
            recorder.unwind(result.as_ref().err().filter(is_failure).map(|error| &**error), vm);
        });
        recorder::question::answer_if_due(vm)?;
        let result = self.drive_test(result.and(syntax_error.map_or(Ok(()), Err)), globals);
        if !writer.has_ended() {
            machine::function("_vm_boot", "finish", vm)?.call((result.clone().err(),), vm)?;
        }
        result
    }

    fn start_machine(&self) -> PyResult<PyDictRef> {
        let (vm, task) = (self.vm, &self.job.task);
        let stdin =
            if let Some(Plan::Output(case)) = self.plan { &task.cases[case].stdin } else { &task.stdin };
        let own = [(Source::Code, &task.code), (Source::Tests, &task.tests)]
            .map(|(source, text)| (blockwise_syntax::file_name(source), text));
        let pairs = |files: &mut dyn Iterator<Item = (&str, &String)>| -> PyObjectRef {
            vm.ctx
                .new_list(files.map(|(name, text)| vm.new_tuple((name, text.as_str())).into()).collect())
                .into()
        };
        let files = pairs(&mut task.files.iter().map(|file| (file.name.as_str(), &file.text)));
        let arguments = (
            pairs(&mut own.into_iter()),
            files,
            stdin.as_str(),
            self.job.entry == Entry::Interactive,
            task.seed,
        );
        machine::function("_vm_boot", "start", vm)?.call(arguments, vm)?.try_downcast(vm)
    }

    /// The sources to run in turn, and the syntax error that comes after them, if one does.
    fn parse(&self, task_compiles: bool) -> (Vec<Unit<'a>>, Option<PyBaseExceptionRef>) {
        let mut units = Vec::new();
        for source in [Source::Code, Source::Tests, Source::Doctest] {
            let text = self.sources.get(source);
            let is_wanted = match (source, &self.plan) {
                (Source::Code, _) => true,
                (Source::Tests, Some(Plan::Doctest(_) | Plan::Output(_))) => false,
                _ => !text.trim().is_empty(),
            };
            if !is_wanted {
                continue;
            }
            let is_checked = task_compiles && source != Source::Doctest;
            if !is_checked
                && let Err(error) = compile::check(text, blockwise_syntax::file_name(source), self.vm)
            {
                return (units, Some(error));
            }
            let Some(mut unit) = Unit::parse(source, text) else { continue };
            let has_test = source != Source::Doctest
                && self.plan.as_ref().is_some_and(|plan| discovery::prune(&mut unit, plan));
            units.push(unit);
            if has_test {
                break;
            }
        }
        (units, None)
    }

    fn extras(&self, source: Source) -> Extras {
        match &self.plan {
            Some(Plan::Statement { source: own, replayed, .. }) if *own == source => {
                Extras { replayed: replayed.clone(), example: None }
            }
            Some(Plan::Doctest(example)) if source == Source::Doctest => {
                Extras { replayed: example.replayed.clone(), example: Some(example.start) }
            }
            _ => Extras::default(),
        }
    }

    /// The part of a test that comes after its sources have run.
    fn drive_test(&self, so_far: PyResult<()>, globals: PyDictRef) -> PyResult<()> {
        let vm = self.vm;
        let driver = |name| machine::function("_vm_testing", name, vm);
        let result = match &self.plan {
            Some(Plan::Doctest(example)) => {
                let source = &example.script[usize::from(example.start)..];
                return driver("judge_example")?
                    .call((source, example.expected.as_str(), so_far.err()), vm)
                    .map(drop);
            }
            _ if so_far.is_err() => so_far,
            Some(Plan::Statement { check: Some((_, argument)), .. }) => {
                errand::call_check(argument, globals, vm)
            }
            Some(Plan::Load) => {
                self.job.errand.iter().try_for_each(|errand| errand::run(errand, &globals, vm))
            }
            Some(Plan::Function { class, name, parameters }) => driver("run_function")?
                .call((globals, class.clone(), name.as_str(), *parameters), vm)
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
}
