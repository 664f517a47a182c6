use blockwise_folder::{FolderError, Grouping};
use blockwise_project::project::Project;
use blockwise_syntax::reading::InProcess;

use crate::support::collect;

const GUARD: &str = "if __name__ == '__main__':\n    print(1)\n";

fn project(files: &[(&str, &str)], grouping: Grouping) -> Result<Project, FolderError> {
    futures::executor::block_on(collect(files)?.to_project(&InProcess, grouping))
}

#[test]
fn the_likeliest_file_is_run() {
    let cases: [&[(&str, &str)]; 7] = [
        &[("main.py", ""), ("app.py", &format!("import main\n{GUARD}"))],
        &[("shop.py", "from cart import Cart"), ("cart.py", GUARD), ("test_shop.py", "import shop")],
        &[("run.py", GUARD), ("a.py", "print(1)"), ("setup.py", GUARD)],
        &[("script.py", "print(1)"), ("a.py", "def f(): pass")],
        &[("pkg/__main__.py", ""), ("pkg/__init__.py", ""), ("tool.py", GUARD)],
        &[
            ("bank/account.py", "from .rates import r"),
            ("bank/rates.py", ""),
            ("bank/__init__.py", "from .account import A"),
            ("a.txt", ""),
        ],
        &[("test_alone.py", "def test_a(): pass"), ("conftest.py", "")],
    ];
    for files in cases {
        let project = project(files, Grouping::Folder).unwrap();
        assert_eq!((project.main_path(), project.files().count()), (files[0].0, files.len()));
    }
    assert_eq!(project(&[("a.txt", "")], Grouping::Folder), Err(FolderError::NoPython));
}

#[test]
fn tests_see_the_programs_names_only_where_no_test_runner_would_say_otherwise() {
    let is_appended = |path, tests, grouping| {
        project(&[("main.py", "def f(): pass\ndef g(): pass"), (path, tests)], grouping)
            .unwrap()
            .tests_path()
            .is_some()
    };
    assert!(is_appended("tests.py", "assert f()", Grouping::Folder));
    assert!(is_appended("test_f.py", "def test_f():\n    assert f()", Grouping::Loose));
    assert!(!is_appended("test_f.py", "def test_f():\n    assert f()", Grouping::Folder));
    assert!(!is_appended("tests.py", "from main import f\nassert f() == g()", Grouping::Loose));
}
