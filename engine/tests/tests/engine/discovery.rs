//! Tests as people write them: each is listed, with its result.

use blockwise_project::task::{OutputCase, Task};

use crate::support::*;

const DOUBLE: &str = "def double(n):\n    return n * 2 if n < 5 else 0\n";

fn results(task: &Task) -> Vec<String> {
    let report = report(task);
    report
        .suite
        .tests
        .iter()
        .zip(&report.results)
        .map(|(test, result)| format!("{} | {}", test.name, result.summary()))
        .collect()
}

/// Whether the tests are in their own text or pasted under the code.
#[track_caller]
fn assert_results(code: &str, tests: &str, expected: &[&str]) {
    assert_eq!(results(&task(code, tests)), expected, "apart");
    assert_eq!(results(&task(&format!("{code}\n{tests}"), "")), expected, "in one text");
}

#[test]
fn bare_asserts() {
    let tests = "
assert double(7) == 14, 'seven'
n = 3
assert double(
    n
) == 6
assert 12 == double(6)
assert double(int(n == 3)) == 3
assert abs(double(0.5) - 2) < 1e-6
assert not double(1)
assert double(9) >= 1
for i in (1, 8):
    assert double(i) == i + i";
    assert_results(
        DOUBLE,
        tests,
        &[
            "assert double(7) == 14, 'seven' | double(7) gave 0, expected 14",
            "assert double( n ) == 6 | Passed",
            "assert 12 == double(6) | double(6) gave 0, expected 12",
            "assert double(int(n == 3)) == 3 | double(int(n == 3)) gave 2, expected 3",
            "assert abs(double(0.5) - 2) < 1e-6 | double(0.5) gave 1.0, expected within 1e-6 of 2",
            "assert not double(1) | double(1) gave 2, expected a false value",
            "assert double(9) >= 1 | double(9) gave 0, expected at least 1",
            "for i in (1, 8): | double(i) gave 0, expected 16",
        ],
    );
}

#[test]
fn both_sides_come_from_the_one_run() {
    let code = "calls = []\ndef tick():\n    calls.append(1)\n    return len(calls)";
    assert_results(
        code,
        "assert tick() == 5\nassert tick() == 1",
        &["assert tick() == 5 | tick() gave 1, expected 5", "assert tick() == 1 | tick() gave 2, expected 1"],
    );
}

#[test]
fn an_assert_sees_what_earlier_ones_did_to_its_own_set_up() {
    let tests = "stack = make()\nassert stack.pop() == 9\nassert stack.pop() == 1";
    assert_results(
        "def make(): return [1, 2]",
        tests,
        &["assert stack.pop() == 9 | stack.pop() gave 2, expected 9", "assert stack.pop() == 1 | Passed"],
    );
    assert_eq!(report(&task("def make(): return [1, 2]", tests)).suite.tests[1].text, tests);
}

#[test]
fn humanevals_check() {
    let check = "def check(candidate):\n    assert True, 'filler'\n    two = 2\n    assert candidate(1) == two\n    assert candidate(5) == 10\n";
    for call in ["check(double)", "", "def test_check():\n    check(double)\ntest_check()"] {
        assert_results(
            DOUBLE,
            &format!("{check}{call}"),
            &["assert double(1) == two | Passed", "assert double(5) == 10 | double(5) gave 0, expected 10"],
        );
    }
}

#[test]
fn pytest_functions() {
    let tests = "
import pytest
CASES = [(1, 2), (6, 12)]
@pytest.fixture
def four():
    yield 4
def test_fixture(four, capsys):
    print(double(four))
    assert capsys.readouterr().out == '8\\n'
@pytest.mark.parametrize('n, twice', CASES)
def test_table(n, twice):
    assert double(n) == twice
@pytest.mark.parametrize('n', range(4, 7))
def test_range(n):
    assert double(n) == pytest.approx(2 * n)
def test_raises():
    with pytest.raises(TypeError, match='not supported'):
        double('a')
def test_does_not_raise():
    with pytest.raises(ValueError):
        double(1)
@pytest.mark.skip(reason='later')
def test_skipped():
    assert False
class TestGroup:
    def setup_method(self):
        self.n = 2
    def test_method(self):
        assert double(self.n) == 4
if __name__ == '__main__':
    pytest.main()";
    assert_results(
        DOUBLE,
        tests,
        &[
            "test_fixture | Passed",
            "test_table[1-2] | Passed",
            "test_table[6-12] | double(n) gave 0, expected 12",
            "test_range[4] | Passed",
            "test_range[5] | double(n) gave 0, expected about 10",
            "test_range[6] | double(n) gave 0, expected about 12",
            "test_raises | Passed",
            "test_does_not_raise | Failed: DID NOT RAISE ValueError",
            "test_skipped | Skipped: later",
            "TestGroup.test_method | Passed",
        ],
    );
}

#[test]
fn tests_may_import_the_code_by_any_name() {
    assert_eq!(
        results(&task(
            DOUBLE,
            "from solution import double\nimport main\nassert double(1) == 2 and main.__name__"
        )),
        ["assert double(1) == 2 and main.__name__ | Passed"]
    );
}

#[test]
fn unittest_classes() {
    let tests = "
import unittest
class Doubling(unittest.TestCase):
    def setUp(self):
        self.n = 6
    def test_wrong(self):
        self.assertEqual(double(self.n), 12)
    def test_raises(self):
        with self.assertRaises(TypeError):
            double(None)
    def test_error(self):
        double()
    @unittest.skip('later')
    def test_skipped(self):
        self.fail()
unittest.main()";
    assert_results(
        DOUBLE,
        tests,
        &[
            "Doubling.test_wrong | double(self.n) gave 0, expected 12",
            "Doubling.test_raises | Passed",
            "Doubling.test_error | TypeError: double() missing 1 required positional argument: 'n'",
            "Doubling.test_skipped | Skipped: later",
        ],
    );
}

#[test]
fn doctests() {
    let code = r#"
def double(n):
    """Twice n.

    >>> seven = 7
    >>> double(seven)
    14
    >>> for i in (1, 2):
    ...     print(double(i))
    2
    4
    >>> str(double(1))
    "2"
    >>> double(None)
    Traceback (most recent call last):
      ...
    TypeError: '<' not supported between instances of 'NoneType' and 'int'
    >>> list(range(double(4)))  # doctest: +ELLIPSIS
    [0, 1, ..., 7]
    """
    return n * 2 if n < 5 else 0
if __name__ == "__main__":
    import doctest
    doctest.testmod()"#;
    let expected = [
        ">>> double(seven) | double(seven) gave 0, expected 14",
        ">>> for i in (1, 2): ...     print(double(i)) | Passed",
        ">>> str(double(1)) | str(double(1)) gave '2', expected \"2\"",
        ">>> double(None) | Passed",
        ">>> list(range(double(4)))  # doctest: +ELLIPSIS | Passed",
    ];
    assert_eq!(results(&task(code, "")), expected);
    assert_eq!(results(&Task { skip_doctests: true, ..task(code, "") }), [""; 0]);
}

#[test]
fn input_and_output_pairs() {
    let case = |stdin: &str, expected: &str| OutputCase {
        stdin: stdin.into(),
        expected: expected.into(),
        ..OutputCase::default()
    };
    let code = format!(
        "{DOUBLE}if __name__ == '__main__':\n    print(double(int(input())), '')\n    raise SystemExit"
    );
    let task = Task { cases: vec![case("2", "4"), case("6\n", "12\n")], ..task(&code, "") };
    assert_eq!(results(&task), ["Input 1: 2 | Passed", "Input 2: 6 | the program gave 0, expected 12"]);
}

#[test]
fn a_scripts_own_checks_and_functions_are_not_tests() {
    let code = "def test_even(n):\n    assert n >= 0\n    return n % 2 == 0\nn = 4\nassert n > 0\nprint(test_even(n))";
    let report = report(&task(code, ""));
    assert_eq!((report.suite.tests.len(), report.score(false)), (0, (1, 1)));
}

#[test]
fn a_test_that_never_ran_has_not_passed() {
    let exits = "import sys\ndef f(): sys.exit()";
    assert_eq!(
        results(&task(exits, "assert f() == 1")),
        ["assert f() == 1 | SystemExit: the program exited before the test was over"]
    );
    let broken = report(&task("def f():\n    '''\n    >>> 1\n    1\n    '''", "assert f( == 1"));
    assert!(broken.results[0].summary().starts_with("SyntaxError"), "{broken:?}");
}

#[test]
fn hiding_a_test_marks_its_text_and_is_undone() {
    let code = format!("{DOUBLE}def half(n):\n    '''\n    >>> half(2)\n    1\n    '''\n    return n // 2");
    let task = Task {
        cases: vec![OutputCase::default()],
        ..task(&code, "assert double(\n    1) == 2\ndef test_two():\n    assert double(2) == 4\n")
    };
    let tests = report(&task).suite.tests.clone();
    assert_eq!(tests.len(), 4);
    for (index, test) in tests.iter().enumerate() {
        let hidden = test.toggle_hidden(&task);
        let report = report(&hidden);
        assert_eq!(
            (report.score(true), report.score(false), report.is_hidden(index)),
            ((1, 1), (3, 3), true)
        );
        assert_eq!(report.suite.tests[index].toggle_hidden(&hidden), task);
    }
}
