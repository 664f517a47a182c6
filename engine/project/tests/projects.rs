use blockwise_project::paths::{self, PathError};
use blockwise_project::project::{FileKind, Project};
use blockwise_project::task::Task;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

fn listing(project: &Project) -> Vec<(&str, &str)> {
    project.files().map(|file| (file.path, &**file.text)).collect()
}

fn read(fields: serde_json::Value) -> Project {
    serde_json::from_value::<Task>(fields).unwrap().project
}

#[test]
fn a_typed_path_is_tidied_or_refused_with_its_reason() {
    let check = |typed: &str| paths::check(typed, ["main.py", "kit/a.py"]);
    assert_eq!(check(" .\\kit\\b.py "), Ok("kit/b.py".into()));
    assert_eq!(check("données/é.txt"), Ok("données/é.txt".into()));
    assert_eq!([check(""), check("kit/")], [Err(PathError::Empty), Err(PathError::Empty)]);
    assert_eq!([check("/etc/x"), check("a/../../x")], [Err(PathError::Outside), Err(PathError::Outside)]);
    assert_eq!(check("C:\\x.py"), Err(PathError::Character(':')));
    assert_eq!(check(&"x".repeat(241)), Err(PathError::TooLong));
    assert_eq!(check("Main.py"), Err(PathError::Taken("main.py".into())));
    assert_eq!(check("main.py/x"), Err(PathError::Taken("main.py".into())));
    assert_eq!(check("kit"), Err(PathError::Taken("kit".into())));
}

#[test]
fn a_file_is_code_tests_or_data_by_its_path() {
    let project = Project::new("test_entry.py", "");
    let kinds = |paths: &[&str], kind| {
        paths.iter().for_each(|path| assert_eq!(project.kind_of(path), kind, "{path}"));
    };
    kinds(&["test_entry.py", "contest.py", "testing.py", "a/latest.py"], FileKind::Code);
    kinds(&["test_a.py", "a/b_test.py", "tests.py", "conftest.py", "tests/helpers.py"], FileKind::Tests);
    kinds(&["tests/input.txt", "py", "é"], FileKind::Data);
}

#[test]
fn the_entry_point_and_the_tests_follow_a_rename() {
    let mut project = Task::new("code", "checks").project;
    assert_eq!(project.rename("main.py", "game.txt"), Err(PathError::NotPython));
    assert_eq!(project.rename("main.py", "tests.py"), Err(PathError::Taken("tests.py".into())));
    project.rename("main.py", "Main.py").unwrap();
    project.rename("tests.py", "checks.py").unwrap();
    assert_eq!((project.main_path(), project.code()), ("Main.py", "code"));
    assert_eq!((project.tests_path(), project.tests()), (Some("checks.py"), "checks"));
}

#[test]
fn a_project_always_has_an_entry_point() {
    let mut project = Task::new("code", "checks").with_file("other.py", "more").project;
    project.remove("main.py");
    assert_eq!(project.main_path(), "other.py");
    project.remove("other.py");
    assert_eq!(listing(&project), [("main.py", ""), ("tests.py", "checks")]);
}

#[test]
fn appended_tests_never_replace_a_file() {
    let mut project = Project::default().with_file("tests.py", "theirs");
    project.set_tests("ours");
    assert_eq!(listing(&project), [("main.py", ""), ("tests.py", "theirs"), ("tests_2.py", "ours")]);
    project.set_tests("");
    assert_eq!(listing(&project), [("main.py", ""), ("tests.py", "theirs")]);
}

#[test]
fn no_text_is_lost_to_a_name_that_is_missing_or_taken() {
    let files = json!([{"name": "main.py", "text": "a"}, {"text": "b"}, {"name": "d", "text": "c"}, {"name": "d", "text": "d"}]);
    assert_eq!(
        listing(&read(json!({"code": "code", "files": files}))),
        [("d", "d"), ("d_2", "c"), ("main.py", "code"), ("main_2.py", "a"), ("unnamed", "b")]
    );
}

#[test]
fn the_entry_point_may_be_given_among_the_files() {
    let project = read(json!({"main": "app/run.py", "files": [{"name": "./app/run.py", "text": "go"}]}));
    assert_eq!(listing(&project), [("app/run.py", "go")]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(16), ..ProptestConfig::default() })]

    #[test]
    fn any_edits_leave_a_project_that_reads_back_the_same(
        edits in prop::collection::vec((0..6, "(main|tests|a|k/a)\\.(py|txt)", "(main|tests|b)\\.py", "[xy]?"), 0..12)
    ) {
        let mut task = Task::default();
        task.project.argv = vec![String::new(), "-v".into()];
        for (action, path, other, text) in edits {
            match action {
                0 => drop(task.project.add(&path, &text)),
                1 => drop(task.project.rename(&path, &other)),
                2 => task.project.remove(&path),
                3 => drop(task.project.set_main(&path)),
                4 => task.project.set_tests(&text),
                _ => task.project.write(&path, &text),
            }
            prop_assert_eq!(&serde_json::from_value::<Task>(json!(task)).unwrap(), &task);
        }
    }
}
