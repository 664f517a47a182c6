//! What the user says that a program with no tests should have done, as a test.

use blockwise_project::literal::{self, Literal};
use blockwise_project::task::{OutputCase, Task};
use blockwise_project::text::leading_name;
use blockwise_recording::program::{Scope, ScopeKind, Source};
use blockwise_recording::{Recording, StepKind};
use blockwise_repair::distrust;

const LONGEST_ARGUMENT: usize = 200;

/// The first call that the run made with plain values, or else an empty one of the last function. None with no function.
pub fn likely_call(recording: &Recording) -> Option<String> {
    let mut scopes = recording.program().scopes.iter();
    let is_own = |scope: &&Scope| {
        scope.kind == ScopeKind::Function
            && scope.span.source == Source::Code
            && !scope.name.contains('.')
            && scope.name != "main"
    };
    let made = recording.activations().iter().take(100).find_map(|call| {
        let (step, scope) = (call.first as usize, Some(recording.scope_of(call.frame)).filter(is_own)?);
        let argument = |name: &String| {
            Literal::parse(&recording.repr(
                recording.value_of(call.frame, name, step),
                step,
                LONGEST_ARGUMENT,
            ))
        };
        let arguments: Vec<Literal> = scope.parameters.iter().map(argument).collect::<Option<_>>()?;
        (recording.step(step).kind == StepKind::Call)
            .then(|| format!("{}({})", scope.name, literal::joined(&arguments)))
    });
    made.or_else(|| scopes.rfind(is_own).map(|scope| format!("{}()", scope.name)))
}

/// On the input that the task has now.
pub fn expect_output(task: &mut Task, expected: &str) {
    task.cases.push(OutputCase {
        stdin: task.project.stdin.clone(),
        expected: expected.to_owned(),
        ..OutputCase::default()
    });
}

/// Adds an assertion, or says what is wrong with the call or the value.
pub fn expect_result(task: &mut Task, call: &str, value: &str) -> Result<(), &'static str> {
    let (call, value) = (call.trim(), value.trim());
    if leading_name(call).is_empty() || !call.contains('(') || !call.ends_with(')') {
        return Err("Write a call, such as total([2, 3]).");
    }
    Literal::parse(value).ok_or("Write a plain Python value, such as 3, 'abc', [1, 2] or None.")?;
    task.project.set_tests(&distrust::with_test(task.tests(), &format!("assert {call} == {value}")));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_call_and_a_plain_value_become_an_assertion() {
        let mut task = Task::new("def f(n): pass", "");
        for (call, value) in [("f", "1"), ("(1)", "1"), ("f(1)", "one"), ("f(1)", "1; import os")] {
            assert!(expect_result(&mut task, call, value).is_err(), "{call} {value}");
        }
        assert_eq!(
            (expect_result(&mut task, " f(1) ", "[2] "), task.tests()),
            (Ok(()), "assert f(1) == [2]\n")
        );
    }

    #[test]
    fn an_output_is_expected_of_the_input_that_was_typed() {
        let mut task = Task::new("print(input())", "");
        task.project.stdin = "a\n".to_owned();
        expect_output(&mut task, "A");
        assert_eq!((&*task.cases[0].stdin, &*task.cases[0].expected), ("a\n", "A"));
    }
}
