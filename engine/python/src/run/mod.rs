//! One run, from a job to the end of its log.

mod loader;
pub mod scripts;

use std::rc::Rc;

use blockwise_project::limits::{Limit, MAX_WRITTEN_BYTES};
use blockwise_recording::ending::{Ending, PythonError};
use blockwise_recording::log::{Event, WrittenFile};
use blockwise_recording::program::SourceFile;
use blockwise_running::errand::{Call, Errand, Subject};
use blockwise_running::runner::{Job, SessionRun, TestEvent, Work};
use blockwise_running::suite::Session;
use blockwise_syntax::discovery;
pub use loader::{Loader, compile_module};
use rustpython_vm::builtins::{PyBaseException, PyBaseExceptionRef, PyBytesRef, PyDictRef, PyStrRef};
use rustpython_vm::{AsObject, Py, PyObjectRef, PyResult, TryFromObject, VirtualMachine};

use crate::instrument::compile;
use crate::recorder::{self, Recorder, Writer};
use crate::testing::{pytest, tally};
use crate::{Tracing, errand, machine, screening};

pub fn run(job: &Job, tracing: Tracing, writer: &Rc<Writer>, vm: &VirtualMachine) {
    if crate::is_too_long(&job.task) {
        return writer.end(Ending::Limit(Limit::SourceSize));
    }
    let loader = Loader::start(job, tracing, Rc::clone(writer));
    recorder::start(Rc::clone(writer), None);
    tally::start(writer, (tracing == Tracing::Tally).then_some(job.limits.steps));
    let result = start_machine(job, vm).and_then(|()| {
        if tracing == Tracing::On {
            recorder::watch::start(vm)?;
            recorder::start(Rc::clone(writer), Some(Recorder::new(Rc::clone(writer), job.question.clone())));
        }
        let project = &job.task.project;
        let files = [project.main_file()].into_iter().chain(project.tests_file());
        files.for_each(|file| loader.announce(&SourceFile::from(file)));
        work(job, &loader, vm)
    });
    _ = conclude(&loader, result, vm);
}

fn start_machine(job: &Job, vm: &VirtualMachine) -> PyResult<()> {
    let (task, project) = (&job.task, &job.task.project);
    let stdin = if let Work::Case(case) = job.work { &task.cases[case].stdin } else { &project.stdin };
    let files = project.files().map(|file| vm.new_tuple((file.path, &**file.text)).into());
    let argv = [project.main_path()].into_iter().chain(project.argv.iter().map(String::as_str));
    let argv = vm.ctx.new_list(argv.map(|text| vm.ctx.new_str(text).into()).collect());
    let arguments = (
        vm.ctx.new_list(files.collect()),
        argv,
        stdin.as_str(),
        job.work == Work::Interactive && !project.ends_input,
        project.seed,
    );
    machine::reset();
    machine::clock::set_day(project.today);
    machine::left_out::reset(&project.left_out);
    machine::canvas::reset(&project.events, job.work == Work::Interactive);
    machine::function("_vm_boot", "start", vm)?.call(arguments, vm).map(drop)
}

fn work(job: &Job, loader: &Loader, vm: &VirtualMachine) -> PyResult<()> {
    let project = &job.task.project;
    match &job.work {
        Work::Script | Work::Interactive => scripts::run_program(loader, true, vm).map(drop),
        Work::Case(_) => scripts::run_program(loader, false, vm).map(drop),
        Work::Compile => compile::check(project.code(), project.main_path(), vm).map(drop),
        Work::Errand(errand) => {
            let globals = match errand {
                Errand::Evaluate(Call { path, .. })
                | Errand::Measure { subject: Subject { file: path, .. }, .. }
                    if project.other_files().any(|file| file.path == path) =>
                {
                    let import = machine::function("_vm_project", "import_from_home", vm)?;
                    import.call((path.as_str(),), vm)?.try_downcast(vm)?
                }
                _ => scripts::run_program(loader, false, vm)?,
            };
            errand::run(errand, &globals, &loader.writer, vm)
        }
        Work::Tests(SessionRun { session: session @ Session::Statements(id), traced, .. }) => {
            let Some(file) = project.files().nth((*id).into()) else { return Ok(()) };
            if traced.is_none() {
                loader.writer.set_muted(true);
                loader.writer.note(&TestEvent::Loading(discovery::file_case(file, *session)));
            }
            match file.path {
                path if path == project.main_path() => scripts::run_program(loader, false, vm),
                path if Some(path) == project.tests_path() => scripts::run_program(loader, true, vm),
                _ => scripts::run_test_file(loader, file, vm),
            }
            .map(drop)
        }
        Work::Tests(run) => pytest::run(loader, run, vm),
        Work::Screening(rig, variants) => screening::run(loader, rig, variants, vm),
    }
}

/// Ends the log. Like every probe from then on, it raises, so that what is still running comes to an end.
pub fn conclude(loader: &Loader, result: PyResult<()>, vm: &VirtualMachine) -> PyResult<()> {
    recorder::check_running(vm)?;
    let is_exit = |error: &PyBaseExceptionRef| error.fast_isinstance(vm.ctx.exceptions.system_exit);
    let (exit, mut failure) =
        (result.clone().err().filter(is_exit), result.clone().err().filter(|error| !is_exit(error)));
    recorder::with(|recorder| recorder.unwind(failure.as_deref(), vm));
    recorder::question::answer_if_due(vm)?;
    if !loader.writer.is_muted() {
        let finish = machine::function("_vm_boot", "finish", vm)?;
        let finished = finish
            .call((result.err(), loader.session().is_none()), vm)
            .and_then(|written| log_written_files(written, &loader.writer, vm));
        failure = failure.or(finished.err());
    }
    exit.inspect(|exit| loader.writer.write(&Event::Exit(exit_status(exit, vm))));
    let missed = machine::left_out::missed();
    if let Some(sides) = failure.as_deref().and_then(tally::mismatch_of).filter(|_| missed.is_none()) {
        loader.writer.note(&TestEvent::Mismatch(sides));
    }
    tally::flush();
    // Describing an error may run the user's `__str__`, which is no part of the run.
    let _held_until_described = recorder::stop();
    loader.writer.end(match (failure, missed) {
        (Some(error), _) => loader.ending_by(&error, vm),
        (None, Some(file)) if loader.is_judged_by_output() => Ending::Raised(PythonError::lacking(file)),
        (None, _) => Ending::Finished,
    });
    recorder::check_running(vm)
}

fn exit_status(exit: &Py<PyBaseException>, vm: &VirtualMachine) -> i32 {
    let code =
        exit.as_object().get_attr("code", vm).and_then(|code| Option::<i32>::try_from_object(vm, code));
    code.map_or(1, Option::unwrap_or_default)
}

/// `written` is a dict of each file's bytes by its path.
fn log_written_files(written: PyObjectRef, writer: &Writer, vm: &VirtualMachine) -> PyResult<()> {
    let mut room = MAX_WRITTEN_BYTES;
    let written: PyDictRef = written.try_downcast(vm)?;
    for (path, bytes) in written.items_vec() {
        let (path, bytes): (PyStrRef, PyBytesRef) = (path.try_downcast(vm)?, bytes.try_downcast(vm)?);
        let length = bytes.as_bytes().len();
        let bytes = (length <= room).then(|| bytes.as_bytes().to_vec());
        room -= bytes.as_ref().map_or(0, Vec::len);
        let path = path.to_string_lossy().into_owned();
        writer.write(&Event::File(Box::new(WrittenFile { path, length, bytes })));
    }
    Ok(())
}
