//! Where in a task the files go that the user opens or drops.

use blockwise_project::paste;
use blockwise_project::task::{File, Task};

#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    /// A program goes to the editor and a test file to the tests; the rest go beside them. A file that Share saved opens whole.
    ByName,
    BesideProgram,
}

/// Returns whether one of them is a program, which makes it another task.
pub fn place(task: &mut Task, mut files: Vec<File>, destination: Destination) -> bool {
    let mut has_program = false;
    if destination == Destination::ByName {
        if let Some(program) = program_among(&files) {
            has_program = true;
            // What was written for the program before would only mislead.
            *task = Task {
                code: paste::tidy(&files.remove(program).text),
                files: std::mem::take(&mut task.files),
                seed: task.seed,
                ..Task::default()
            };
        }
        if let Some(tests) = files.iter().position(is_tests) {
            task.tests = paste::tidy(&files.remove(tests).text);
        }
    }
    for file in files {
        task.files.retain(|other| other.name != file.name);
        task.files.push(file);
    }
    has_program
}

/// The program is the one that no other file imports.
fn program_among(files: &[File]) -> Option<usize> {
    let is_imported = |file: &File| {
        let module = &file.name[..file.name.len() - ".py".len()];
        let imports = |other: &File| {
            ["import ", "from "].iter().any(|word| other.text.contains(&format!("{word}{module}")))
        };
        files.iter().any(|other| !is_tests(other) && other.name != file.name && imports(other))
    };
    let programs = files.iter().enumerate().filter(|(_, file)| is_python(file) && !is_tests(file));
    programs.min_by_key(|(_, file)| is_imported(file)).map(|(index, _)| index)
}

fn is_python(file: &File) -> bool {
    file.name.to_lowercase().ends_with(".py")
}

fn is_tests(file: &File) -> bool {
    let name = file.name.to_lowercase();
    is_python(file) && (name.starts_with("test") || name.ends_with("_test.py") || name.ends_with("_tests.py"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files(all: &[(&str, &str)]) -> Vec<File> {
        all.iter().map(|&(name, text)| File { name: name.into(), text: text.into() }).collect()
    }

    #[test]
    fn the_program_is_the_file_that_only_tests_import() {
        let mut task = Task { description: "The one before.".into(), seed: 7, ..Task::default() };
        let opened =
            [("cart.py", "a = 1\n"), ("shop.py", "import cart\n"), ("test_shop.py", "import shop\n")];
        assert!(place(&mut task, files(&opened), Destination::ByName));
        let (code, tests) = ("import cart\n".into(), "import shop\n".into());
        assert_eq!(task, Task { code, tests, files: files(&opened[..1]), seed: 7, ..Task::default() });
    }

    #[test]
    fn other_files_join_the_task_and_replace_their_namesakes() {
        let mut task = Task { code: "a = 1".into(), files: files(&[("data.txt", "old")]), ..Task::default() };
        assert!(!place(
            &mut task,
            files(&[("data.txt", "new"), ("a_test.py", "assert a\n")]),
            Destination::ByName
        ));
        assert!(!place(&mut task, files(&[("b.py", "b = 2")]), Destination::BesideProgram));
        assert_eq!((&*task.code, &*task.tests), ("a = 1", "assert a\n"));
        assert_eq!(task.files, files(&[("data.txt", "new"), ("b.py", "b = 2")]));
    }
}
