//! A student's files as tasks with the exercise's tests.

use std::collections::BTreeSet;

use blockwise_folder::class::Submission;
use blockwise_project::paths;
use blockwise_project::project::FileKind;
use blockwise_project::task::Task;
use blockwise_project::text::{leading_name, words};

const MOST_NAMED: usize = 3;

/// Which file was taken, unless it is the only one, and its task or why there is nothing to run.
pub type Answer = (String, Result<Task, String>);

/// Where several files answer the exercise, as a draft and its successor do, none is chosen in silence.
pub fn answers(exercise: &Task, handed_in: &Submission) -> Vec<Answer> {
    if let Some(fault) = &handed_in.fault {
        return vec![(String::new(), Err(format!("It could not be opened: {fault}.")))];
    }
    let mut programs =
        Vec::from_iter(handed_in.files.keys().map(String::as_str).filter(|path| paths::is_python(path)));
    if programs.iter().any(|path| !paths::is_test_code(path)) {
        programs.retain(|path| !paths::is_test_code(path));
    }
    let claim_of = |path: &str| claim(exercise, path, &handed_in.files[path]);
    let Some(best) = programs.iter().map(|path| claim_of(path)).max() else {
        let names = handed_in.files.keys().chain(&handed_in.left_out).take(MOST_NAMED).map(String::as_str);
        return vec![(
            String::new(),
            Err(format!("It has no Python file, only {}.", Vec::from_iter(names).join(", "))),
        )];
    };
    let mut answering = Vec::from_iter(programs.iter().copied().filter(|path| claim_of(path) == best));
    let helpers = BTreeSet::from_iter(
        answering.iter().flat_map(|path| needed_by(handed_in, path, &tests_of(exercise))),
    );
    programs.retain(|path| !helpers.contains(path));
    if let [only] = answering[..] {
        // They may be other people's, so they are never passed over in silence.
        let others = Vec::from_iter(programs.into_iter().filter(|path| *path != only)).join(", ");
        let label = if others.is_empty() { others } else { format!("{only} (not marked: {others})") };
        return vec![(label, task_of(exercise, handed_in, only))];
    }
    // Likewise one that answers badly gets its row too.
    answering = if programs.is_empty() { answering } else { programs };
    let label = |path: &str| if answering.len() > 1 { path } else { "" }.to_owned();
    answering.iter().map(|path| (label(path), task_of(exercise, handed_in, path))).collect()
}

fn tests_of(exercise: &Task) -> String {
    exercise.project.files_of_kind(FileKind::Tests).map(|file| format!("{}\n", file.text)).collect()
}

/// How much of the exercise a file answers. In an exercise of several files, each has its own part.
fn claim(exercise: &Task, path: &str, text: &str) -> (bool, usize) {
    let tests = exercise.project.files_of_kind(FileKind::Tests);
    let is_called = |name: &&str| tests.clone().any(|file| file.text.contains(&format!("{name}(")));
    let defined = text.lines().filter_map(|line| line.strip_prefix("def ").or(line.strip_prefix("class ")));
    let reads_input = !exercise.cases.is_empty() && (text.contains("input(") || text.contains("stdin"));
    let is_entry_point =
        exercise.project.has_modules() && paths::file_name(path) == exercise.project.main_path();
    (
        is_entry_point,
        BTreeSet::from_iter(defined.map(leading_name).filter(is_called)).len() + usize::from(reads_input),
    )
}

/// The files beside a program that it imports or names, or that these do, or the tests.
fn needed_by<'a>(handed_in: &'a Submission, program: &str, tests: &str) -> Vec<&'a str> {
    let (home, mut needed) = (home_of(program), Vec::new());
    let mut unread = vec![&*handed_in.files[program], tests];
    while let Some(text) = unread.pop() {
        let imports = text.lines().filter(|line| line.contains("import "));
        let imported = BTreeSet::from_iter(imports.flat_map(words));
        for (path, contents) in
            handed_in.files.iter().filter(|(path, _)| *path != program && !paths::is_test_code(path))
        {
            let Some(inside) = path.strip_prefix(home) else { continue };
            let is_needed = match paths::is_python(path) {
                true => inside.split(['/', '.']).next().is_some_and(|module| imported.contains(module)),
                false => text.contains(paths::file_name(path)) && !paths::is_test_settings(path),
            };
            if is_needed && !needed.contains(&&**path) {
                needed.push(&**path);
                unread.extend(paths::is_python(path).then_some(&**contents));
            }
        }
    }
    needed
}

fn home_of(path: &str) -> &str {
    &path[..path.len() - paths::file_name(path).len()]
}

/// It has only what the program needs, since it goes into a link. The exercise's own tests and data have the last word.
fn task_of(exercise: &Task, handed_in: &Submission, program: &str) -> Result<Task, String> {
    if handed_in.files[program].trim().is_empty() {
        return Err("It is empty.".to_owned());
    }
    let (mut task, home) =
        (Task { skip_doctests: true, ..exercise.with_code(&handed_in.files[program]) }, home_of(program));
    for path in needed_by(handed_in, program, &tests_of(exercise)) {
        let inside = &path[home.len()..];
        let is_theirs =
            exercise.project.kind_of(inside) == FileKind::Code && inside != exercise.project.main_path();
        if is_theirs || exercise.project.text(inside).is_none() {
            task.project.write(inside, &handed_in.files[path]);
        }
    }
    let is_named = |path: &&str| task.code().contains(paths::file_name(path));
    task.project.left_out = handed_in
        .left_out
        .iter()
        .filter_map(|path| path.strip_prefix(home))
        .filter(is_named)
        .map(str::to_owned)
        .collect();
    Ok(task.tidied())
}
