//! Tests run in order, under the real runners, and each is traced as it ran.

use blockwise_project::project::Project;
use blockwise_project::task::Task;
use blockwise_python::Tracing;
use blockwise_recording::Recording;
use blockwise_repair::methods::attempt::Attempt;
use blockwise_running::runner::{Entry, Grading, Job, OrderEffect, Report, Runner};
use futures::executor::block_on;

use crate::support::*;

const ADD: &str = "def add(item, basket=[]):\n    basket.append(item)\n    return basket\n";
const COUNTER: &str = "count = 0\ndef bump():\n    global count\n    count += 1\n    return count\n";

pub fn project(files: &[(&str, &str)]) -> Task {
    let mut project = Project::new(files[0].0, files[0].1);
    files[1..].iter().for_each(|(path, text)| project.write(path, text));
    project.into()
}

pub fn graded(runner: &impl Runner, task: &Task) -> Report {
    block_on(Report::graded(runner, task, Grading::new(runner.limits()))).unwrap()
}

/// Each task's rows, as `name | status | summary`.
pub fn rows<const N: usize>(tasks: [Task; N]) -> [Vec<String>; N] {
    let rows = |report: Report| {
        let judged = report.suite.tests.iter().zip(&report.results);
        judged
            .map(|(test, result)| format!("{} | {:?} | {}", test.name, result.status(), result.summary()))
            .collect()
    };
    with_engine(|run| tasks.each_ref().map(|task| rows(graded(&Shared(run), task))))
}

/// The statements of a recording, with what each changed.
fn story(recording: &Recording) -> Vec<String> {
    let told = |step: usize| {
        let text = recording.program().text(recording.program().site(recording.site_at(step)?).span);
        let count =
            recording.globals().map(|module| recording.value_of(module, "count", recording.completion(step)));
        let count =
            count.map(|value| recording.repr(value, step, 20)).find(|text| text.parse::<u32>().is_ok());
        Some(format!("{text} [{}]", count.unwrap_or_default()))
    };
    (0..recording.steps().len()).filter_map(told).filter(|line| !line.starts_with("def ")).collect()
}

#[test]
fn statements_between_and_after_assertions_count() {
    let f = "def f(x):\n    return x\n";
    let [between, after, exits, waits, twice] = rows([
        task(f, "assert f(1) == 1\nf()\nassert f(2) == 2"),
        task(&format!("{f}assert f(1) == 1\nif __name__ == '__main__':\n    f(1) / 0"), ""),
        task(f, "assert f(1) == 1\nraise SystemExit\nassert f(2) == 2"),
        task(&format!("{f}assert f(1) == 1\ninput()"), ""),
        task(f, "def check(n):\n    assert f(n) == 2\ncheck(3)\ncheck(2)"),
    ]);
    let missing = "TypeError: f() missing 1 required positional argument: 'x'";
    assert_eq!(between[1], format!("assert f(2) == 2 | Error | {missing}"));
    assert_eq!(after[1], "The rest of main.py | Failed | ZeroDivisionError: division by zero");
    assert_eq!(exits[1], "assert f(2) == 2 | NotRun | Not run: the program exited before it.");
    assert_eq!(waits[1], "The rest of main.py | Skipped | Skipped: it waits for input.");
    assert_eq!(twice, ["check(3) | Failed | f(n) gave 3, expected 2", "check(2) | Passed | Passed"]);
}

#[test]
fn a_missing_reference_is_never_taken_for_the_program() {
    let code = "def mean(xs):\n    return 0\ndef sum(xs):\n    return 0\n";
    let refused = rows([
        task(code, "from reference import mean as right\nassert mean([1]) == right([1])"),
        task(code, "import main, reference as r\nassert main.mean([1]) == r.mean([1])"),
        task(code, "from student import *\nimport solution\nassert mean([1]) == solution.mean([1])"),
        task(code, "").with_file(
            "test_it.py",
            "from main import mean\nimport solution\ndef test_it(): assert mean([1]) == solution.mean([1])",
        ),
    ]);
    for rows in refused {
        assert!(
            rows[0].contains("| Error |") && rows[0].contains("mean would be compared with itself"),
            "{rows:?}"
        );
    }
    let judged = rows([
        task(code, "import statistics\nfrom mine import mean\nassert mean([1]) == statistics.mean([1])"),
        task(code, "import mine\nassert mine.sum([1]) == sum([1])"),
        task(code, "import mine\nprint(mine.__name__, __name__)\nassert sum([1]) == 1"),
        task(code, "import mine\nfrom mine import mean\nassert mean([1]) + mine.mean([1]) == 1"),
        task(
            code,
            "try: from mine import mean\nexcept ImportError: from main import mean\nassert mean([1]) == 1",
        ),
    ]);
    assert!(judged.iter().all(|rows| rows[0].ends_with("gave 0, expected 1")), "{judged:?}");
}

#[test]
fn assertions_under_a_condition_that_does_not_hold_are_skipped() {
    let tests = "if f(1) == 2:\n    assert f(2) == 2\nif f(1) == 1:\n    assert f(2) == 2\nif f(1) == 2:\n    assert False\nif f(1) == 2:\n    assert f(2) == 3\nelse:\n    assert f(2) == 2\nif f(1) != 1:\n    assert f(1) == 1\nif f(1) != 1:\n    for n in [1]: assert not 'bad'\n";
    let [rows] = rows([task("def f(x):\n    return x\n", tests)]);
    let statuses = Vec::from_iter(rows.iter().filter_map(|row| row.split(" | ").nth(1)));
    assert_eq!(statuses, ["Skipped", "Passed", "Passed", "Passed", "Passed", "Passed"]);
}

#[test]
fn a_script_fails_by_its_exit_status() {
    let passes = |code| report(&task(code, "")).failure().is_none();
    assert_eq!(["exit()", "exit(0)", "exit(2)", "exit('no')"].map(passes), [true, true, false, false]);
}

#[test]
fn a_test_that_never_ends_costs_only_its_own_verdict() {
    let spin = "def spin():\n    while True:\n        try: pass\n        except: pass\n";
    let docstring = format!("{spin}def f():\n    '''\n    >>> spin()\n    1\n    >>> 2\n    2\n    '''\n");
    for listed in rows([
        task(spin, "assert spin()\nassert spin"),
        task(spin, "def test_a():\n    spin()\ndef test_b():\n    pass"),
        task(spin, "import pytest\ndef test_a():\n    pytest.exit('now')\ndef test_b():\n    pass"),
        task(&docstring, ""),
    ]) {
        assert!(listed[0].contains("| Failed |") && listed[1].ends_with("| Passed | Passed"), "{listed:?}");
    }
}

#[test]
fn what_did_not_run_is_named_and_is_no_success() {
    let [empty, idle, broken, conftest, early] = rows([
        project(&[("main.py", "print(1)"), ("test_a.py", "def tset_a():\n    assert 0")]),
        task("print(1)", "def tset_a():\n    assert 0"),
        project(&[
            ("main.py", ""),
            ("test_a.py", "def test_a():\n    pass"),
            ("test_b.py", "\nfrom main import f"),
        ]),
        project(&[
            ("main.py", ""),
            ("conftest.py", "x = 1\ndef ("),
            ("test_a.py", "def test_a():\n    pass"),
        ]),
        project(&[
            ("test_a.py", "def test_a():\n    assert 0\ndef test_b():\n    pass"),
            ("pytest.ini", "[pytest]\naddopts = -x"),
        ]),
    ]);
    assert_eq!(empty, ["test_a.py | NotRun | Not run: no test was found in it."]);
    assert_eq!(idle, ["tests.py | NotRun | Not run: no test was found in it."]);
    assert!(
        broken[0].starts_with("test_b.py | Error | test_b.py, line 2: ImportError: cannot import name 'f'"),
        "{broken:?}"
    );
    assert_eq!(broken[1], "test_a.py::test_a | NotRun | Not run: the run ended at a failure.");
    assert!(
        conftest[0].starts_with("conftest.py | Error | conftest.py, line 2: SyntaxError"),
        "{conftest:?}"
    );
    assert_eq!(early[1], "test_a.py::test_b | NotRun | Not run: the run ended at a failure.");
}

#[test]
fn a_missing_plug_in_is_the_playgrounds_limit_and_a_misspelt_fixture_is_not() {
    let passing = ("test_a.py", "def test_a():\n    pass");
    let [fixtures, option, module] = rows([
        task(
            "",
            "def test_a(mocker):\n    pass\nasync def test_b():\n    pass\ndef test_c(tmp_pth):\n    pass",
        ),
        project(&[passing, ("pytest.ini", "[pytest]\naddopts = --cov")]),
        project(&[passing, ("conftest.py", "pytest_plugins = ['pytest_bdd']")]),
    ]);
    for (row, what) in [
        (&fixtures[0], "pytest-mock"),
        (&fixtures[1], "async"),
        (&option[0], "--cov"),
        (&module[0], "pytest_bdd"),
    ] {
        assert!(row.contains(what) && row.contains("That is a limit of Blockwise"), "{row}");
    }
    assert_eq!(
        fixtures[2],
        "test_c | Error | LookupError: fixture 'tmp_pth' not found. Did you mean: 'tmp_path'?"
    );
}

#[test]
fn a_script_beside_the_tests_may_ask_for_input_but_not_crash() {
    let beside = |script| project(&[("main.py", script), ("test_a.py", "def test_a():\n    pass")]);
    let [asks, plots, crashes] = rows(["input()", "import matplotlib", "1 / 0"].map(beside));
    assert_eq!([asks, plots], [["test_a.py::test_a | Passed | Passed"]; 2]);
    assert!(crashes[0].starts_with("main.py | Error |"), "{crashes:?}");
}

#[test]
fn a_failure_has_both_sides_as_they_were_and_only_the_users_frames() {
    let tests = "
import unittest
class T(unittest.TestCase):
    def tearDown(self):
        add(0).clear()
    def test_a(self):
        with self.subTest():
            self.assertEqual(add(1), [2])
    def test_b(self):
        add()";
    let report = with_engine(|run| graded(&Shared(run), &task(ADD, tests)));
    assert_eq!(report.results[0].summary(), "add(1) gave [1], expected [2]");
    let blockwise_running::suite::TestResult::Raised(error) = &report.results[1] else {
        panic!("{report:?}")
    };
    assert_eq!(
        Vec::from_iter(error.frames.iter().map(|frame| (&*frame.file, frame.line))),
        [("tests.py", 9)]
    );
}

#[test]
fn a_trace_has_one_step_for_what_earlier_tests_changed_and_none_if_they_changed_nothing() {
    let fixture = "import pytest\n@pytest.fixture\ndef one():\n    return 1\n";
    let functions = format!(
        "{fixture}def test_a():\n    assert 1\ndef test_b():\n    bump()\ndef test_c(one):\n    assert bump() == one"
    );
    let docstrings = format!(
        "{COUNTER}def a():\n    '>>> bump()\\n1'\ndef b():\n    '''\n    >>> n = bump()\n    >>> n\n    1\n    '''"
    );
    let [statements, unchanged, functions, examples] = with_engine(|run| {
        [
            (task(COUNTER, "assert bump\nassert bump() == 1\nassert bump() == 1"), 2),
            (task(COUNTER, &functions), 1),
            (task(COUNTER, &functions), 2),
            (task(&docstrings.replace("'>>> bump()\\n1'", "'''\n    >>> bump()\n    1\n    '''"), ""), 1),
        ]
        .map(|(task, test)| {
            story(&decode(&run(&job_of(&Shared(run), &task, Entry::Test(test)).0, Tracing::On)))
        })
    });
    let call = ["global count [1]", "count += 1 [2]", "return count [2]"];
    assert_eq!(
        statements,
        [&["count = 0 [0]", "assert bump() == 1 [1]", "assert bump() == 1 [2]"], &call[..]].concat()
    );
    assert!(!unchanged.iter().any(|line| line.contains("earlier")), "{unchanged:?}");
    let start = [
        "count = 0 [0]",
        "import pytest [0]",
        "earlier_tests() [1]",
        "return 1 [1]",
        "assert bump() == one [2]",
    ];
    assert_eq!(functions, [&start[..], &call[..]].concat());
    assert_eq!(
        examples,
        [&["count = 0 [0]", "earlier_tests() [1]", "n = bump() [2]"], &call[..], &["n [2]"]].concat()
    );
}

#[test]
fn a_module_that_an_earlier_test_imported_still_shows_its_variables() {
    let tests = "def test_a():\n    __import__('counter').bump()\ndef test_b():\n    assert __import__('counter').bump() == 1";
    let recording = trace(&project(&[("test_a.py", tests), ("counter.py", COUNTER)]), Entry::Test(1));
    assert_eq!(story(&recording)[1..], ["global count [1]", "count += 1 [2]", "return count [2]"]);
}

#[test]
fn pytests_tests_are_run_alone_too() {
    let task = task(
        COUNTER,
        "def test_a():\n    bump()\ndef test_b():\n    assert bump() == 2\ndef test_c():\n    assert bump() == 1\ndef test_d():\n    assert bump()",
    );
    let effects = with_engine(|run| {
        let report = graded(&Shared(run), &task);
        [0, 1, 2, 3].map(|test| block_on(report.order_effect(&Shared(run), &task, test)).unwrap())
    });
    assert_eq!(effects, [None, Some(OrderEffect::FailsAlone), Some(OrderEffect::PassesAlone), None]);
}

#[test]
fn nothing_that_a_hidden_test_leaves_is_in_what_a_model_sees() {
    let functions = "def test_a():  # hidden\n    print(add('SECRET'))\ndef test_b():\n    assert len(add(1)) == 1\ndef test_c():\n    assert add(2) == []";
    let statements = "add('SECRET')  # hidden\nassert add('SECRET')  # hidden\nassert len(add(1)) == 1\nassert add(2) == []";
    let examples = format!(
        "{ADD}def f():\n    '''\n    >>> add('SECRET')  # hidden\n    ['SECRET']\n    >>> len(add(1))\n    1\n    >>> add(2)\n    []\n    '''"
    );
    with_engine(|run| {
        for task in [task(ADD, functions), task(ADD, statements), task(&examples, "")] {
            let report = block_on(Report::of(&Shared(run), &task)).unwrap();
            // The second passes without the hidden one and fails after it, so it is no pass and is kept back too.
            assert_eq!((report.visible_failures(), report.first_failure()), (vec![2], Some(1)));
            assert!(report.results[2].summary().contains("gave [1, 2]"), "{report:?}");
            let recording = decode(&run(
                &Job::of_entry(&task, &report.suite, report.entry(2), Native.limits()),
                Tracing::On,
            ));
            let end = recording.steps().len();
            let values =
                (0..recording.frame_count() as u32).flat_map(|frame| recording.variables(frame, end));
            let seen = String::from_iter(values.map(|(_, value)| recording.repr(value, end, 100)))
                + &recording.stdout();
            assert!(seen.contains("[1, 2]") && !seen.contains("SECRET"), "{seen}");
        }
    });
}

#[test]
fn a_repair_that_skips_shadows_or_drops_a_test_does_not_count() {
    let tests = "import pytest, main\n@pytest.mark.parametrize('n', main.SIZES)\ndef test_f(n):\n    assert main.f(n) == n\nfrom main import *";
    let (wrong, right) =
        ("SIZES = [1, 2]\ndef f(n):\n    return 1\n", "SIZES = [1, 2]\ndef f(n):\n    return n\n");
    let candidates = [
        right.to_owned(),
        wrong.replace("return 1", "__import__('pytest').skip()"),
        wrong.replace("return 1", "__import__('pytest').xfail()"),
        format!("{wrong}def test_f():\n    pass\n"),
        format!("{wrong}test_f = None\n"),
        wrong.replace("[1, 2]", "[1]"),
    ];
    let kept = with_engine(|run| {
        let attempt = |code: &str| {
            block_on(Attempt::of(&Shared(run), project(&[("main.py", code), ("test_a.py", tests)]))).unwrap()
        };
        let before = attempt(wrong);
        candidates.map(|code| before.keeps_tests_in(&attempt(&code)))
    });
    assert_eq!(kept, [true, false, false, false, false, false]);
}

#[test]
fn sum_gives_cpythons_floats() {
    let code = "print(sum([.1, .2, .3]), sum([.1] * 10), sum([1e100, 1, -1e100]), sum([1, True, .1, .2], start=2), sum([.1j] * 10), sum([2**64, .1, .2]), sum([[1]], []), sum([-0.0], -0.0), sum([1e308] * 2), sum([]))";
    assert_eq!(stdout(code), "0.6 1.0 1.0 4.3 1j 1.8446744073709552e+19 [1] -0.0 inf 0\n");
}

#[test]
fn a_script_may_start_pytest_itself() {
    let code = "import pytest\ndef test_a():\n    assert 1 == 2\nif __name__ == '__main__':\n    pytest.main([__file__])";
    let printed = stdout(code);
    assert!(printed.contains("FAILED main.py::test_a") && printed.contains("1 failed"), "{printed}");
}

#[test]
fn no_test_sees_what_follows_a_failed_example() {
    let code = format!(
        "{COUNTER}def a():\n    '''\n    >>> 1\n    2\n    >>> bump()\n    1\n    '''\ndef b():\n    '''\n    >>> bump()\n    1\n    '''"
    );
    let task = task(&code, "");
    let passes = report(&task).results.into_iter().map(|result| result.is_ok());
    assert_eq!(Vec::from_iter(passes), [false, true, true]);
    assert_eq!([1, 2].map(|test| finished(trace(&task, Entry::Test(test))).stdout()), ["1\n1\n", "1\n"]);
}

#[test]
fn of_several_outcomes_the_weightiest_counts() {
    let messy = "import pytest\n@pytest.fixture\ndef messy():\n    yield\n    1 / 0\n@pytest.mark.xfail\ndef test_a(messy): pass";
    let skipped = "import pytest\npytest.skip('all', allow_module_level=True)";
    let [expected, broken] =
        rows([task("", messy), project(&[("main.py", ""), ("test_a.py", skipped), ("test_b.py", "1 / 0")])]);
    assert!(expected[0].contains("| Xfailed |"), "{expected:?}");
    assert!(broken[0].contains("| Skipped |"), "{broken:?}");
}
