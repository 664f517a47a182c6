//! An input and the solution's answer, as a test.

use blockwise_project::literal::Literal;
use blockwise_project::task::OutputCase;
use blockwise_running::errand::Call;
use blockwise_running::runner::Runner;

use super::bench::{Bench, Trial, Watch};
use super::{Test, inputs, steps};

/// A right program may work a longer float out in another order, and so end it otherwise.
const DECIMALS: usize = 6;

/// None if the answer is not one to hold another program to. `number` tells it from the other tests.
pub fn written(
    Trial { call, answer, .. }: &Trial,
    bench: &Bench<'_, impl Runner>,
    number: usize,
) -> Option<Test> {
    let (mut statements, last) = lead_and_last(call, bench, answer.is_ok())?;
    let title = if bench.watches == Watch::LastStep { steps::title(call) } else { call.function.clone() };
    let name = format!("try_{}_{number}", title.to_lowercase());
    let value = match answer {
        Ok(value) => value,
        Err(class) => {
            statements
                .push(format!("try:\n    {last}\nexcept {class}:\n    return '{class}'\nreturn 'no error'"));
            return Some(Test::Assertion(format!(
                "{}assert {name}() == '{class}'",
                defined(&name, &statements)
            )));
        }
    };
    if bench.is_script() {
        let case =
            OutputCase { stdin: inputs::typed(call), expected: value.clone(), ..OutputCase::default() };
        return Some(Test::Case(case));
    }
    let (definition, subject) = match statements.is_empty() {
        true => (String::new(), last),
        false => {
            (defined(&name, &[statements, vec![format!("return {last}")]].concat()), format!("{name}()"))
        }
    };
    Some(Test::Assertion(match Literal::parse(value) {
        Some(Literal::Float(number, _)) => {
            let rounded: f64 = format!("{number:.DECIMALS$}").parse().ok()?;
            format!("{definition}assert round({subject}, {DECIMALS}) == {rounded:?}")
        }
        _ if has_long_float(value) => return None,
        _ => format!("{definition}assert {subject} == {value}"),
    }))
}

/// The statements that come first, and the expression that gives the answer or raises.
fn lead_and_last(
    call: &Call,
    bench: &Bench<'_, impl Runner>,
    has_value: bool,
) -> Option<(Vec<String>, String)> {
    Some(match bench.watches {
        Watch::LastStep => {
            let name = format!("my_{}", call.function.to_lowercase());
            let mut steps = steps::statements(call, &name);
            let last = steps.pop()?;
            steps.iter_mut().take(1).for_each(|making| *making = format!("{name} = {making}"));
            (steps, last)
        }
        Watch::FirstArgument if has_value => {
            let (first, all) =
                (call.arguments.first()?, bench.signature.written_with("given", &call.arguments));
            (vec![format!("given = {first}"), format!("{}({all})", call.function)], "given".to_owned())
        }
        Watch::ResultInAnyOrder if has_value => (Vec::new(), format!("sorted({})", bench.text_of(call))),
        _ => (Vec::new(), bench.text_of(call)),
    })
}

/// In a function, a statement that raises fails only its own test. At the top level it would fail all the later ones.
fn defined(name: &str, statements: &[String]) -> String {
    let lines = statements.iter().flat_map(|statement| statement.lines());
    lines.fold(format!("def {name}():\n"), |text, line| text + "    " + line + "\n")
}

fn has_long_float(value: &str) -> bool {
    value.split('.').skip(1).any(|rest| rest.bytes().take_while(u8::is_ascii_digit).count() > DECIMALS)
}
