//! Taking one change to a project back, and keeping whatever has been done since.

use blockwise_project::project::Project;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Undo {
    pub before: Project,
    pub after: Project,
}

impl Undo {
    /// A file that the change touched, and that has been written in since, stays under another name.
    pub fn take_back(&self, now: &mut Project) {
        let Self { before, after } = self;
        let paths = before.files().chain(after.files().filter(|file| before.text(file.path).is_none()));
        let changed =
            Vec::from_iter(paths.map(|file| file.path).filter(|path| before.text(path) != after.text(path)));
        for &path in &changed {
            if let Some(newer) =
                now.text(path).filter(|text| Some(*text) != after.text(path)).map(str::to_owned)
            {
                now.write(&now.free_path(path), &newer);
            }
            match before.text(path) {
                Some(text) if before.tests_path() == Some(path) => now.append_tests(path, text),
                Some(text) => now.write(path, text),
                None => {}
            }
        }
        if now.main_path() == after.main_path() {
            _ = now.set_main(before.main_path());
        }
        changed.into_iter().filter(|path| before.text(path).is_none()).for_each(|path| now.remove(path));
        if (&before.stdin, before.ends_input) != (&after.stdin, after.ends_input) {
            (now.stdin, now.ends_input) = (before.stdin.clone(), before.ends_input);
        }
        if before.seed != after.seed {
            now.seed = before.seed;
        }
    }
}

#[cfg(test)]
mod tests {
    use blockwise_project::task::Task;

    use super::*;

    fn undone(change: impl Fn(&mut Project), since: impl Fn(&mut Project)) -> (Project, Project) {
        let before = Task::new("main", "tests").with_file("a.py", "a").project;
        let mut now = before.clone();
        change(&mut now);
        let undo = Undo { before: before.clone(), after: now.clone() };
        since(&mut now);
        undo.take_back(&mut now);
        (now, before)
    }

    #[test]
    fn a_change_is_taken_back_and_later_work_stays() {
        let changes: [fn(&mut Project); 5] = [
            |project| project.remove("a.py"),
            |project| project.remove("main.py"),
            |project| project.write("b.py", "added"),
            |project| project.stdin.push('\n'),
            |project| {
                project.set_tests("");
                project.append_tests("test_other.py", "other");
            },
        ];
        for change in changes {
            let (now, before) = undone(change, |project| project.write("new.py", "work"));
            assert_eq!(now, before.with_file("new.py", "work"));
        }
    }

    #[test]
    fn work_under_the_deleted_files_name_is_kept_beside_it() {
        let (now, before) = undone(|project| project.remove("a.py"), |project| project.write("a.py", "work"));
        assert_eq!(now, before.with_file("a_2.py", "work"));
    }
}
