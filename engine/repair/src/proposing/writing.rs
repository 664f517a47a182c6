//! An input and the solution's answer, as a test.

use blockwise_project::literal::{self, Literal};
use blockwise_project::task::OutputCase;
use blockwise_running::errand::Call;

use super::bench::{Trial, Watch};
use super::{Test, histories, inputs};

/// A right program may work a longer float out in another order, and so end it otherwise.
const DECIMALS: usize = 6;

/// None if the answer is not one to hold another program to.
pub fn written(Trial { call, answer, .. }: &Trial, watches: Watch) -> Option<Test> {
    let (lead, subject) =
        if watches == Watch::LastStep { told(call)? } else { (String::new(), call.to_string()) };
    let value = match answer {
        Ok(value) => value,
        Err(class) => {
            let caught =
                "except Exception as error:\n    raised = [kind.__name__ for kind in type(error).__mro__]";
            let message = Literal::Text(format!("{subject} should raise it"));
            return Some(Test::Assertion(format!(
                "{lead}try:\n    {subject}\n    raised = []\n{caught}\nassert '{class}' in raised, {message}"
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
        (Watch::Result | Watch::LastStep, Some(Literal::Float(number, _))) => {
            format!(
                "{lead}assert round({subject}, {DECIMALS}) == {:?}",
                format!("{number:.DECIMALS$}").parse::<f64>().ok()?
            )
        }
        _ if has_long_float(value) => return None,
        (Watch::Result | Watch::LastStep, _) => format!("{lead}assert {subject} == {value}"),
        (Watch::ResultInAnyOrder, _) => format!("assert sorted({call}) == {value}"),
        (Watch::FirstArgument, _) => {
            let (first, rest) = call.arguments.split_first()?;
            let rest = if rest.is_empty() { String::new() } else { format!(", {}", literal::joined(rest)) };
            format!("given = {first}\n{}(given{rest})\nassert given == {value}", call.function)
        }
    }))
}

/// The statements of a history, and its last step.
fn told(history: &Call) -> Option<(String, String)> {
    let name = format!("my_{}", history.function.to_lowercase());
    let (making, mut steps) = histories::written(history, &name);
    let last = steps.pop()?;
    Some((steps.iter().fold(format!("{name} = {making}\n"), |lead, step| lead + step + "\n"), last))
}

fn has_long_float(value: &str) -> bool {
    value.split('.').skip(1).any(|rest| rest.bytes().take_while(u8::is_ascii_digit).count() > DECIMALS)
}
