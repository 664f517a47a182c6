//! Tests that a script runs in its own way, and what a repair or a model may have of them.

use blockwise_project::task::Task;
use blockwise_python::Tracing;
use blockwise_repair::methods::attempt::Attempt;
use blockwise_running::runner::{Job, Runner};
use futures::executor::block_on;

use crate::support::*;
use crate::verdicts::{graded, project, rows};

const F: &str = "def f(x):\n    return x\n";
const WITH_EXAMPLE: &str = "def f(x):\n    '''\n    >>> f(1)\n    1\n    '''\n    return x\n";

fn code(rest: &str) -> Task {
    task(&format!("{F}{rest}"), "")
}

fn failures(rows: &[String]) -> Vec<&str> {
    rows.iter().filter(|row| !row.contains("| Passed |")).map(String::as_str).collect()
}

#[test]
fn a_check_that_has_no_row_still_fails_beside_tests_that_pass() {
    let helper = "def run_tests():\n    assert f(2) == 3\n";
    let [exits, calls, guarded, idle, demo] = rows([
        task(WITH_EXAMPLE, "if f(2) != 3:\n    raise SystemExit('wrong')"),
        task(WITH_EXAMPLE, &format!("{helper}run_tests()")),
        task(&format!("{WITH_EXAMPLE}{helper}if __name__ == '__main__':\n    run_tests()"), ""),
        task(WITH_EXAMPLE, helper),
        task(&format!("{WITH_EXAMPLE}if __name__ == '__main__':\n    f()"), ""),
    ]);
    assert_eq!(failures(&exits), ["The rest of tests.py | Failed | The program exited with status 1."]);
    for (listed, file) in [(calls, "tests.py"), (guarded, "main.py")] {
        assert_eq!(failures(&listed), [format!("The rest of {file} | Failed | f(2) gave 2, expected 3")]);
    }
    assert_eq!(failures(&idle), ["tests.py | NotRun | Not run: no test was found in it."]);
    // As under pytest, a block that only uses the program is left alone.
    assert_eq!(demo, [">>> f(1) | Passed | Passed"]);
}

#[test]
fn a_test_under_the_code_needs_no_assert_of_its_own() {
    for listed in rows([
        code("def test_a(capsys):\n    assert capsys.readouterr().out == f('a')"),
        code("def same(a, b):\n    assert a == b\ndef test_a():\n    same(f(1), 2)"),
        code("def test_a():\n    f()\ndef test_b():\n    assert f(1)"),
        code("from unittest.mock import Mock\ndef test_a():\n    f(Mock()).assert_called()"),
        code(
            "from unittest import TestCase as T\nclass A(T):\n    def test_a(self):\n        self.assertEqual(f(1), 2)",
        ),
        code("__test__ = {'test_a': '>>> f(1)\\n2'}"),
        task(&format!("{F}def test_a():\n    assert f(0)"), "def test_a():\n    assert f(1)"),
    ]) {
        assert!(matches!(failures(&listed)[..], [row] if row.contains("test_a | Failed")), "{listed:?}");
    }
}

#[test]
fn a_test_function_that_the_script_calls_runs_where_it_is_called() {
    let [between, arguments, twice, guarded, reversed, driven] = rows([
        code("n = 1\ndef test_a():\n    assert f(n) == 2\ntest_a()\nn = 2"),
        task(F, "def test_a(n=1):\n    assert f(n)\ntest_a()\ntest_a(0)"),
        code("def test_a():\n    assert f(0)\ntest_a()\ndef test_a():\n    assert f(1)\ntest_a()"),
        code(
            "def test_a():\n    assert f(n)\ndef test_b():\n    assert f(0)\nif __name__ == '__main__':\n    n = 1\n    test_a()",
        ),
        code(
            "s = []\ndef test_a():\n    assert not f(s)\ndef test_b():\n    s.append(1)\ntest_b()\ntest_a()",
        ),
        code(
            "def test_a():\n    assert f(0)\ndef test_b():\n    assert f(1)\ndef main():\n    test_a()\n    test_b()\n    print('ok')\nmain()",
        ),
    ]);
    let zero = "Failed | f(0) gave 0, expected a true value";
    assert_eq!(between, ["test_a | Failed | f(n) gave 1, expected 2"]);
    assert_eq!(
        arguments,
        ["test_a() | Passed | Passed", "test_a(0) | Failed | f(n) gave 0, expected a true value"]
    );
    assert_eq!(twice, [format!("test_a() | {zero}"), "test_a() | Passed | Passed".into()]);
    assert_eq!(guarded, ["test_a | Passed | Passed".into(), format!("test_b | {zero}")]);
    assert_eq!(
        reversed,
        ["test_a | Failed | f(s) gave [1], expected a false value", "test_b | Passed | Passed"]
    );
    assert_eq!(driven, [format!("test_a | {zero}"), "test_b | Passed | Passed".into()]);
}

#[test]
fn an_assertion_that_the_script_passes_by_is_skipped_and_one_of_false_gives_its_message() {
    let [early, literal] = rows([
        task(
            F,
            "def check(candidate):\n    assert candidate(1)\n    if candidate(1):\n        return\n    assert candidate(0)",
        ),
        task(F, "try:\n    f(-1)\n    assert False, 'should raise'\nexcept ValueError:\n    pass"),
    ]);
    assert_eq!(early[1], "assert f(0) | Skipped | Skipped: the script ends without coming to it.");
    assert_eq!(literal, ["try: | Failed | AssertionError: should raise"]);
}

#[test]
fn what_ends_a_session_counts_and_is_no_effect_of_order() {
    let passing = ("test_a.py", "def test_a():\n    pass\ndef test_b():\n    pass");
    let hook = "def pytest_sessionfinish(session):\n    session.exitstatus = 1";
    let torn = project(&[("test_a.py", &format!("def teardown_module():\n    1 / 0\n{}", passing.1))]);
    with_engine(|run| {
        assert!(graded(&Shared(run), &project(&[passing, ("conftest.py", hook)])).failure().is_some());
        let report = graded(&Shared(run), &torn);
        assert_eq!(report.first_failure(), Some(1));
        assert_eq!(block_on(report.order_effect(&Shared(run), &torn, 0)).unwrap(), None);
    });
}

#[test]
fn a_repair_may_change_the_program_and_not_the_set_up_of_its_tests() {
    let cases = [
        ("result = f(2)\nexpected = 77\nassert result == expected", "77", "2", false),
        ("result = f(2)\nassert result == 77", "f(2)", "f(77)", false),
        ("cases = [(2, 77)]\nfor a, b in cases:\n    assert f(a) == b", "77", "2", false),
        ("EXPECTED = 77\ndef test_a():\n    assert f(2) == EXPECTED", "77", "77\nEXPECTED = 2", false),
        ("def same(a, b):\n    assert a == b\ndef test_a():\n    same(f(2), 77)", "a == b", "a != b", false),
        ("RATE = 3\ndef g(x):\n    return x * RATE\nassert g(1) == 4 and RATE", "3", "4", true),
        ("xs = [1]\nmean = f(xs)[0] / 2\nassert mean == 1", "/ 2", "/ 1", true),
        ("xs = [1]\ndef g(ys):\n    return xs\nassert g([]) == [] and g(xs)", "return xs", "return ys", true),
    ];
    with_engine(|run| {
        let attempt = |rest: &str| block_on(Attempt::of(&Shared(run), code(rest))).unwrap();
        for (rest, old, new, counts) in cases {
            let (before, after) = (attempt(rest), attempt(&rest.replacen(old, new, 1)));
            assert!(before.success().is_none() && after.success().is_some(), "{rest}");
            assert_eq!(before.keeps_tests_in(&after), counts, "{rest}");
        }
    });
}

#[test]
fn a_model_sees_nothing_of_a_marked_line_or_of_set_up_that_only_a_hidden_test_needs() {
    let add = "seen = []\ndef add(x):\n    seen.append(x)\n    return list(seen)\n";
    let (statement, function) = ("assert add(1) == []", "def test_z():\n    assert add(1) == []");
    let table = "CASES = [\n    987,  # hidden\n    2,\n]";
    let forms = [
        format!("{table}\nfor case in CASES:\n    assert add(case)\n{statement}"),
        format!(
            "import pytest\n{table}\n@pytest.mark.parametrize('n', CASES)\ndef test_a(n):\n    assert add(n)\n{function}"
        ),
        format!("class TestA:\n    def test_a(self):\n        assert add(CASES[0])\n{table}\n{function}"),
        format!(
            "import pytest\n@pytest.fixture\ndef n():\n    return 987  # hidden\ndef test_a(n):\n    assert add(n)\n{function}"
        ),
        format!(
            "def check(candidate):\n    assert candidate(987)  # hidden\ncheck(add)\ncheck(add)\n{statement}"
        ),
        format!("r = add(987)  # hidden\nassert r\nr = [1]\nassert r\n{statement}"),
        "n = 987\nr = add(n)\nassert r  #Hidden\nr = add(1)\nassert r == []".to_owned(),
        format!("def test_a():\n    assert add(987)\ntest_a()  # hidden\n{statement}"),
    ];
    let in_file =
        |tests: &str| project(&[("main.py", add), ("test_a.py", &format!("from main import add\n{tests}"))]);
    with_engine(|run| {
        let runner = Shared(run);
        for tests in &forms {
            let beside = tests.contains(function).then(|| in_file(tests));
            for task in [task(add, tests), task(&format!("{add}{tests}"), "")].into_iter().chain(beside) {
                let attempt = block_on(Attempt::of(&runner, task.clone())).unwrap();
                let &[test] = &attempt.report.visible_failures()[..] else {
                    panic!("{tests}\n{:?}", attempt.report)
                };
                let job =
                    Job::of_entry(&task, &attempt.report.suite, attempt.report.entry(test), runner.limits());
                let recording = decode(&run(&job, Tracing::On));
                let end = recording.steps().len();
                let values =
                    (0..recording.frame_count() as u32).flat_map(|frame| recording.variables(frame, end));
                let seen = String::from_iter(values.map(|(_, value)| recording.repr(value, end, 100)))
                    + &attempt.listing()
                    + &attempt.summary(test)
                    + &String::from_iter(attempt.visible_tests().map(|test| &*test.text));
                assert!(seen.contains(" [1], expected []") && !seen.contains("987"), "{tests}\n{seen}");
            }
        }
        let script = "def run():\n    assert add(987) == []  # hidden\nrun()";
        for (tests, failures) in [(script.to_owned(), 0), (format!("add(1)[1]\n{script}"), 1)] {
            let attempt = block_on(Attempt::of(&runner, task(add, &tests))).unwrap();
            let seen =
                attempt.listing() + &String::from_iter(attempt.visible_tests().map(|test| &*test.text));
            assert!(attempt.report.failure().is_some() && !seen.contains("987"), "{seen}");
            assert_eq!(attempt.report.visible_failures().len(), failures);
        }
        let refusal =
            block_on(Attempt::of(&runner, task(&format!("{add}{script}"), ""))).unwrap().nothing_to_repair();
        assert!(refusal.is_some_and(|reason| reason.contains("in no listed test")));
    });
}
