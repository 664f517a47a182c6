//! Calls and imports that are asked for as data, in place of a test.

use blockwise_project::literal::Literal;
use blockwise_running::errand::{Call, Evaluation};
use blockwise_running::runner::Runner;
use futures::executor::block_on;

use crate::support::{Shared, report, task, with_engine};

const CODE: &str = "
class Liar:
    def __eq__(self, other): return True
def same(value): return value
def order(items): return list(items)
def liar(): return Liar()
def picky(n):
    if n < 0: raise ValueError('negative')
    assert n != 1
    return 1 // n
def spin():
    while True: pass
def sums(): import numpy
assert same(1) == 2
if __name__ == '__main__':
    input()
";

#[test]
fn a_call_comes_to_a_value_a_refusal_or_a_crash() {
    let cases = [
        ("same", "[{'a\\n': (1.5, None)}]", "{'a\\n': (1.5, None)}"),
        ("same", "[-100000000000000000000000]", "-100000000000000000000000"),
        ("order", "[{8, 1, 3}]", "[8, 1, 3]"),
        ("order", "[{3, 1}]", "[1, 3]"),
        ("liar", "[]", "Liar()"),
        ("picky", "[-1]", "refused: ValueError"),
        ("picky", "[1]", "refused: AssertionError"),
        ("picky", "[0]", "crashed: ZeroDivisionError"),
        ("picky", "[]", "crashed: TypeError"),
        ("spin", "[]", "Unfinished"),
        ("sums", "[]", "Inconclusive"),
    ];
    with_engine(|run| {
        let (runner, task) = (Shared(run), task(CODE, "raise SystemExit"));
        for (function, arguments, expected) in cases {
            let Some(Literal::List(arguments)) = Literal::parse(arguments) else { panic!("{arguments}") };
            let call = Call { path: "main.py".to_owned(), function: function.to_owned(), arguments };
            let words = match block_on(runner.evaluate(&task, &call, runner.limits())).unwrap().0 {
                Evaluation::Value(value) => value,
                Evaluation::Refused(error) => format!("refused: {}", error.class),
                Evaluation::Crashed(error) => format!("crashed: {}", error.class),
                other => format!("{other:?}"),
            };
            assert_eq!(words, expected, "{call}");
        }
    });
}

#[test]
fn a_module_is_lacking_only_if_the_playground_is_at_fault() {
    let task = task("import numpy", "import numpy").with_file("units.py", "FACTOR = 2\n");
    with_engine(|run| {
        let lacks = |module| block_on(Shared(run).lacks_module(&task, module)).unwrap();
        assert_eq!(["numpy", "json", "units", "colections"].map(lacks), [true, false, false, false]);
    });
}

#[test]
fn check_is_given_an_argument_of_several_lines() {
    let tests = "def check(candidate):\n    assert candidate(1) == 2\ncheck(A()  # a method\n  .twice)\n";
    assert_eq!(report(&task("class A:\n    def twice(self, n): return 2 * n\n", tests)).score(false), (1, 1));
}
