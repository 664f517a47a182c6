//! The engine's side of a pytest session. `machine/_vm_pytest.py` is the plug-in on the other side.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use blockwise_project::limits::Limits;
use blockwise_project::project::Project;
use blockwise_recording::ending::{Ending, Phase};
use blockwise_running::runner::{Job, SessionRun, TestEvent, Work};
use blockwise_running::suite::{Session, Suite, TestCase, TestId, TestResult};
use blockwise_syntax::Unit;
use blockwise_syntax::discovery::doctests::{Example, Prompts};
use blockwise_syntax::discovery::functions::{self, Written};
use blockwise_syntax::discovery::{self, Imports};
use rustpython_vm::builtins::{PyBaseExceptionRef, PyStrRef};
use rustpython_vm::convert::ToPyObject;
use rustpython_vm::{PyObjectRef, PyResult, VirtualMachine};

use super::examples;
use super::plan::plan;
use crate::run::{self, Loader};
use crate::{machine, recorder};

const WARM_UP: &str = include_str!("../../machine/warm_up_tests.txt");

thread_local! {
    /// The tests in each file that this session has looked into.
    static WRITTEN: RefCell<BTreeMap<String, Option<Written>>> = RefCell::default();
    /// With the test files whose imports have been noted.
    static IMPORTS: RefCell<Option<(Imports, BTreeSet<String>)>> = RefCell::default();
}

pub fn warm_up_job() -> Job {
    let work = Work::Tests(SessionRun::new(&Suite::default(), Session::Files));
    Job::new(&Project::new("test_warm_up.py", WARM_UP).into(), work, Limits::default())
}

pub fn run(loader: &Loader, run: &SessionRun, vm: &VirtualMachine) -> PyResult<()> {
    WRITTEN.take();
    IMPORTS
        .set((run.session == Session::Files).then(|| (Imports::of(&loader.task.project), BTreeSet::new())));
    loader.writer.set_muted(true);
    let plan = plan(&loader.task, run).to_string();
    machine::function("_vm_pytest", "run", vm)?.call((plan,), vm).map(drop)
}

fn text(text: &PyStrRef) -> String {
    text.to_string_lossy().into_owned()
}

/// `machine/_vm_tests.pyi` declares it.
pub fn host_module(vm: &VirtualMachine) -> PyResult {
    let functions = [
        ("loading", vm.new_function("loading", loading)),
        ("list_file", vm.new_function("list_file", list_file)),
        ("list_function", vm.new_function("list_function", list_function)),
        ("list_examples", vm.new_function("list_examples", list_examples)),
        ("start", vm.new_function("start", start)),
        ("end", vm.new_function("end", end)),
        ("end_with_output", vm.new_function("end_with_output", end_with_output)),
        ("finish", vm.new_function("finish", finish)),
        ("record", vm.new_function("record", record)),
        ("load_pasted", vm.new_function("load_pasted", load_pasted)),
        ("compile_example", vm.new_function("compile_example", compile_example)),
        ("compile_recorded", vm.new_function("compile_recorded", compile_recorded)),
    ];
    let dict = vm.ctx.new_dict();
    for (name, function) in functions {
        dict.set_item(name, function.into(), vm)?;
    }
    Ok(vm.new_module("_vm_tests", dict, None).into())
}

fn session_of(loader: &Loader) -> Session {
    loader.session().map_or(Session::Files, |run| run.session)
}

/// A file that is not the project's is put down to the entry point.
fn file_case(loader: &Loader, path: &str) -> TestCase {
    let project = &loader.task.project;
    discovery::file_case(project.file(path).unwrap_or(project.main_file()), session_of(loader))
}

/// Returns whether it is hidden.
fn list(loader: &Loader, test: TestCase) -> bool {
    let is_hidden = test.hidden;
    if loader.traced_test().is_none() {
        let path = test.id.path().to_owned();
        let imported = IMPORTS.with_borrow_mut(|imports| {
            let (imports, noted) = imports.as_mut()?;
            noted.insert(path.clone()).then(|| imports.brought_in_by(&path))
        });
        imported.into_iter().for_each(|files| loader.writer.note(&TestEvent::Imports(path.clone(), files)));
        loader.writer.note(&TestEvent::Listed(test));
    }
    is_hidden
}

fn loading(path: PyStrRef, vm: &VirtualMachine) -> PyResult<()> {
    let loader = Loader::current(vm)?;
    super::tally::flush();
    if loader.traced_test().is_none() {
        loader.writer.note(&TestEvent::Loading(file_case(&loader, &text(&path))));
    }
    loader.writer.restart_limits();
    Ok(())
}

/// Returns its id.
fn list_file(path: PyStrRef, vm: &VirtualMachine) -> PyResult<String> {
    let loader = Loader::current(vm)?;
    let case = file_case(&loader, &text(&path));
    let node = case.id.node.clone();
    list(&loader, case);
    Ok(node)
}

fn list_function(node: PyStrRef, path: PyStrRef, line: u32, vm: &VirtualMachine) -> PyResult<bool> {
    let loader = Loader::current(vm)?;
    let (id, path, session) = (TestId::new(text(&node)), text(&path), session_of(&loader));
    let look = |path: &str, find: &dyn Fn(&Written) -> Option<TestCase>| {
        let read = || Some(Written::of(&Unit::parse(&loader.task.project.file(path)?.into())?));
        WRITTEN.with_borrow_mut(|files| find(files.entry(path.to_owned()).or_insert_with(read).as_ref()?))
    };
    let found = look(&path, &|file| file.at_line(&id, session, line))
        .or_else(|| look(id.path(), &|file| file.by_name(&id, session)))
        .or_else(|| look(&path, &|file| file.made_at(&id, session, line)));
    Ok(list(&loader, found.unwrap_or_else(|| unwritten(&loader, id))))
}

/// A test that has no text of its own.
fn unwritten(loader: &Loader, id: TestId) -> TestCase {
    let name = functions::display_name(&id, session_of(loader));
    TestCase { text: format!("# {name}"), name, id: id.clone(), ..file_case(loader, id.path()) }
}

fn list_examples(
    node: PyStrRef,
    sources: Vec<PyStrRef>,
    outputs: Vec<PyStrRef>,
    lines: Vec<u32>,
    numbers: Vec<u32>,
    vm: &VirtualMachine,
) -> PyResult<Vec<PyObjectRef>> {
    let loader = Loader::current(vm)?;
    let (project, docstring) = (&loader.task.project, TestId::new(text(&node)));
    let example =
        |((source, expected), line)| Example { source: text(source), expected: text(expected), line };
    let examples = Vec::from_iter(sources.iter().zip(&outputs).zip(lines).map(example));
    let (prompts, is_in_main) =
        (project.file(docstring.path()).map(Prompts::of), docstring.path() == project.main_path());
    let is_hidden = |example: u32| {
        let id = TestId { example, ..docstring.clone() };
        let found = prompts
            .as_ref()
            .and_then(|prompts| prompts.case(id.clone(), examples.get(..example as usize)?, is_in_main));
        list(&loader, found.unwrap_or_else(|| unwritten(&loader, id))).to_pyobject(vm)
    };
    Ok(numbers.into_iter().map(is_hidden).collect())
}

fn start(node: PyStrRef, example: u32, vm: &VirtualMachine) -> PyResult<()> {
    super::start(&*Loader::current(vm)?, TestId { node: text(&node), example });
    recorder::check_running(vm)
}

fn end(
    node: PyStrRef,
    example: u32,
    outcome: PyStrRef,
    reason: PyStrRef,
    error: Option<PyBaseExceptionRef>,
    vm: &VirtualMachine,
) -> PyResult<()> {
    recorder::check_running(vm)?;
    let (loader, id) = (Loader::current(vm)?, TestId { node: text(&node), example });
    match loader.traced_test() {
        Some(traced) if *traced == id => return run::conclude(&loader, error.map_or(Ok(()), Err), vm),
        Some(_) => return Ok(()),
        None => {}
    }
    let failure = |error: PyBaseExceptionRef, phase| super::failure(&loader, &error, phase, vm);
    let result = match (&*text(&outcome), error) {
        ("passed", _) => TestResult::Passed,
        ("skipped", _) => TestResult::Skipped(text(&reason)),
        ("xfailed", _) => TestResult::ExpectedFailure(text(&reason)),
        ("xpassed", _) => TestResult::UnexpectedPass,
        ("collect", Some(error)) => failure(error, Phase::Collection),
        ("setup", Some(error)) => failure(error, Phase::SetUp),
        ("call", Some(error)) => failure(error, Phase::Call),
        ("teardown", Some(error)) => failure(error, Phase::TearDown),
        _ => TestResult::NotRun(text(&reason)),
    };
    super::end(&loader, id, result, vm)
}

fn end_with_output(
    node: PyStrRef,
    example: u32,
    source: PyStrRef,
    actual: PyStrRef,
    expected: PyStrRef,
    vm: &VirtualMachine,
) -> PyResult<()> {
    let (loader, id) = (Loader::current(vm)?, TestId { node: text(&node), example });
    let (actual, expected) = (text(&actual), text(&expected));
    match loader.traced_test() {
        Some(traced) if *traced == id => {
            recorder::with(|recorder| recorder.unwind(None, vm));
            loader.writer.end(Ending::WrongOutput { actual, expected });
            recorder::check_running(vm)
        }
        Some(_) => Ok(()),
        None => {
            let source = blockwise_project::text::one_line(text(&source).trim_end());
            super::end(&loader, id, TestResult::wrong_output(&source, &actual, &expected), vm)
        }
    }
}

/// What pytest would do after its last test takes time, and decides nothing.
fn finish(vm: &VirtualMachine) -> PyResult<()> {
    run::conclude(&*Loader::current(vm)?, Ok(()), vm)
}

/// Turns the recording on or off. Returns whether it was on.
fn record(is_on: bool, vm: &VirtualMachine) -> PyResult<bool> {
    let loader = Loader::current(vm)?;
    let was_on = !loader.writer.is_muted();
    match (was_on, is_on) {
        (false, true) => match loader.site_of_earlier_tests(vm) {
            Some(site) => recorder::unmute(site, vm),
            None => loader.writer.set_muted(false),
        },
        (true, false) => recorder::mute(vm),
        _ => {}
    }
    Ok(was_on)
}

fn load_pasted(vm: &VirtualMachine) -> PyResult<()> {
    run::scripts::run_program(&*Loader::current(vm)?, true, vm).map(drop)
}

fn compile_example(source: PyStrRef, name: PyStrRef, vm: &VirtualMachine) -> PyObjectRef {
    examples::plain(&text(&source), &text(&name), vm).to_pyobject(vm)
}

fn compile_recorded(sources: Vec<PyStrRef>, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
    let codes = examples::recorded(&*Loader::current(vm)?, &Vec::from_iter(sources.iter().map(text)), vm);
    Ok(codes.into_iter().map(|code| code.to_pyobject(vm)).collect())
}
