//! A project's files as the page lists them, and where those go that the user opens or drops.

use std::collections::BTreeMap;

use blockwise_folder::looks_like_tests;
use blockwise_project::project::{File, FileKind, Project};
use blockwise_project::{paste, paths};

#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    /// A program starts another task, and tests or data alone join this one. A file that Share saved opens whole.
    ByName,
    ThisProject,
}

/// The entry point, the other code, the tests and then the data. What only marks a package comes last.
pub fn in_order(project: &Project) -> Vec<File<'_>> {
    let is_bare_package =
        |file: &File<'_>| paths::file_name(file.path) == "__init__.py" && file.text.trim().is_empty();
    let mut files = Vec::from_iter(project.files());
    files.sort_by_key(|file| (file.path != project.main_path(), is_bare_package(file), file.kind as u8));
    files
}

/// The appended tests have an editor of their own.
pub fn tabs(project: &Project) -> Vec<String> {
    let files = in_order(project).into_iter().filter(|file| Some(file.path) != project.tests_path());
    files.map(|file| file.path.to_owned()).collect()
}

/// Without its folders, unless it needs them to be told apart.
pub fn short_name<'a>(path: &'a str, all: &[String]) -> &'a str {
    let name = paths::file_name(path);
    if name.starts_with("__") || all.iter().any(|other| other != path && paths::file_name(other) == name) {
        path
    } else {
        name
    }
}

pub fn has_program(files: &BTreeMap<String, String>) -> bool {
    files.keys().any(|path| paths::is_python(path) && !looks_like_tests(path))
}

/// Each replaces its namesake. Tests that are opened for a lone program replace those that it had.
pub fn add(project: &mut Project, files: &BTreeMap<String, String>, destination: Destination) {
    let is_lone = project.other_files().all(|file| file.kind == FileKind::Data);
    let is_tests =
        |path: &&String| looks_like_tests(path) && **path != project.main_path() && *path != "conftest.py";
    let tests = files.keys().find(is_tests).filter(|_| is_lone && destination == Destination::ByName);
    if let Some(path) = tests {
        project.set_tests("");
        project.append_tests(path, &paste::tidy(&files[path]));
    }
    files.iter().filter(|(path, _)| Some(*path) != tests).for_each(|(path, text)| project.write(path, text));
}

#[cfg(test)]
mod tests {
    use blockwise_project::task::Task;

    use super::*;

    fn files(all: &[(&str, &str)]) -> BTreeMap<String, String> {
        all.iter().map(|&(path, text)| (path.into(), text.into())).collect()
    }

    #[test]
    fn tests_and_data_join_a_lone_program_and_replace_what_it_had() {
        let mut project = Task::new("a = 1", "assert 0").with_file("data.txt", "old").project;
        let opened = files(&[("data.txt", "new"), ("a_test.py", "assert a\n")]);
        assert!(!has_program(&opened));
        add(&mut project, &opened, Destination::ByName);
        assert_eq!((project.tests(), project.text("data.txt")), ("assert a\n", Some("new")));
        assert_eq!(tabs(&project), ["main.py", "data.txt"]);
    }

    #[test]
    fn among_modules_a_test_file_is_one_more_file() {
        let mut project = Task::new("import b", "assert b").with_file("a.txt", "").project;
        add(&mut project, &files(&[("b.py", "b = 2")]), Destination::ThisProject);
        add(&mut project, &files(&[("a_test.py", "import b")]), Destination::ByName);
        assert_eq!(project.tests(), "assert b");
        assert_eq!(tabs(&project), ["main.py", "b.py", "a_test.py", "a.txt"]);
    }
}
