//! An input and the solution's answer, as a test.

use blockwise_project::literal::{self, Literal};
use blockwise_project::task::OutputCase;

use super::bench::{Trial, Watch};
use super::{Test, inputs};

/// A right program may work a longer float out in another order, and so end it otherwise.
const DECIMALS: usize = 6;

/// None if the answer is not one to hold another program to.
pub fn written(Trial { call, answer, .. }: &Trial, watches: Watch) -> Option<Test> {
    let value = match answer {
        Ok(value) => value,
        Err(class) => {
            let caught =
                "except Exception as error:\n    raised = [kind.__name__ for kind in type(error).__mro__]";
            let message = Literal::Text(format!("{call} should raise it"));
            return Some(Test::Assertion(format!(
                "try:\n    {call}\n    raised = []\n{caught}\nassert '{class}' in raised, {message}"
            )));
        }
    };
    Some(Test::Assertion(match (watches, Literal::parse(value)) {
        (Watch::Output, _) => {
            return Some(Test::Case(OutputCase {
                stdin: inputs::typed(call),
                expected: value.clone(),
                ..OutputCase::default()
            }));
        }
        (Watch::Result, Some(Literal::Float(number, _))) => {
            format!(
                "assert round({call}, {DECIMALS}) == {:?}",
                format!("{number:.DECIMALS$}").parse::<f64>().ok()?
            )
        }
        _ if has_long_float(value) => return None,
        (Watch::Result, _) => format!("assert {call} == {value}"),
        (Watch::ResultInAnyOrder, _) => format!("assert sorted({call}) == {value}"),
        (Watch::FirstArgument, _) => {
            let (first, rest) = call.arguments.split_first()?;
            let rest = if rest.is_empty() { String::new() } else { format!(", {}", literal::joined(rest)) };
            format!("given = {first}\n{}(given{rest})\nassert given == {value}", call.function)
        }
    }))
}

fn has_long_float(value: &str) -> bool {
    value.split('.').skip(1).any(|rest| rest.bytes().take_while(u8::is_ascii_digit).count() > DECIMALS)
}
