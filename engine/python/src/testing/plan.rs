//! What pytest's plug-in is told before a session: which files and names to take, and which tests to run.

use std::collections::BTreeSet;

use blockwise_project::paths;
use blockwise_project::project::{File, Project};
use blockwise_project::task::Task;
use blockwise_recording::program::SourceFile;
use blockwise_running::runner::SessionRun;
use blockwise_running::suite::{Session, TestId};
use blockwise_syntax::Unit;
use blockwise_syntax::discovery::{self, Imports, functions};
use blockwise_syntax::names::Names;
use serde_json::json;

/// Mirrored by `Plan` in the plug-in.
pub fn plan(task: &Task, run: &SessionRun) -> serde_json::Value {
    let project = &task.project;
    let id = |id: &TestId| json!([id.node, id.example]);
    let is_for_pytest =
        |file: &File<'_>| Unit::parse(&(*file).into()).is_none_or(|unit| discovery::is_for_pytest(&unit));
    let named_as_tests = project.files().filter(|file| paths::is_test_module(file.path));
    let (test_files, scripts): (Vec<_>, Vec<_>) = named_as_tests.partition(is_for_pytest);
    let scripts = scripts.into_iter().filter(|file| file.path != project.main_path()).map(|file| file.path);
    let pasted = if run.session == Session::Pasted { pasted_files(project) } else { Vec::new() };
    let traced_files = run.traced.as_ref().map(|test| Imports::of(project).brought_in_by(test.path()));
    json!({
        "pasted": pasted,
        "is_pasted": run.session == Session::Pasted,
        "only_file": project.untraced_imports.then(|| project.main_path()),
        "test_files": Vec::from_iter(test_files.iter().map(|file| file.path)),
        "ignored": Vec::from_iter(scripts.chain(project.tests_path())),
        "settings": paths::TEST_SETTINGS.into_iter().find(|path| project.file(path).is_some()),
        "has_doctests": !task.skip_doctests,
        "left_out": Vec::from_iter(run.left_out.iter().map(id)),
        "without_hidden": run.without_hidden,
        "goes_past_examples": run.goes_past_examples,
        "only": run.only.as_ref().map(|test| &test.node),
        "traced": run.traced.as_ref().map(id),
        "traced_files": traced_files.unwrap_or_default(),
    })
}

/// The appended tests and the entry point share their names. For each that has tests: its path, whether the
/// names are those to take or those to leave, and the names.
fn pasted_files(project: &Project) -> Vec<(String, bool, BTreeSet<String>)> {
    let (main, appended) = (project.main_file().into(), project.tests_file().map(SourceFile::from));
    let (code, tests) = (Unit::parse(&main), appended.as_ref().and_then(Unit::parse));
    let mut files = Vec::new();
    if let Some(unit) = &tests {
        let own = functions::names_for_pytest(unit);
        let of_code =
            code.iter().flat_map(|unit| Vec::from_iter(Names::of_body(&unit.module.body).bound().cloned()));
        let others = of_code.chain(discovery::definitions(unit)).filter(|name| !own.contains(name));
        files.push((unit.path.to_owned(), false, others.collect()));
    }
    let in_code = code.iter().filter(|unit| !discovery::is_for_pytest(unit));
    let in_code = in_code.map(|unit| (unit.path.to_owned(), true, functions::names_for_pytest(unit)));
    files.extend(in_code.filter(|(.., names)| !names.is_empty()));
    files
}
