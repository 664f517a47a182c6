//! Text that is right but for its spaces, its case or its punctuation.

use blockwise_project::literal::Literal;

use crate::findings::{Finding, Needs, On, Rule, Seen};

pub const RULE: Rule = Rule {
    on: On::Answer,
    needs: Needs::Failure,
    weight: 85,
    advice: "The content is right. Compare the two character by character, and look at spaces, capitals and line ends.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let mismatch = seen.run.mismatch()?;
    let is_printed = mismatch.subject.starts_with("the ") || mismatch.subject.starts_with("print");
    let [actual, expected] = [&mismatch.actual, &mismatch.expected].map(|side| match Literal::parse(side) {
        Some(Literal::Text(text)) => Some(text),
        _ => is_printed.then(|| side.clone()),
    });
    let (actual, expected) = actual.zip(expected)?;
    let kept = |text: &str, keeps: fn(&char) -> bool| String::from_iter(text.chars().filter(keeps));
    let solid = |text: &str| kept(text, |character| !character.is_whitespace());
    let words = |text: &str| kept(&text.to_lowercase(), |character| !".,:;!?'\" \n".contains(*character));
    let what = match () {
        () if solid(&actual) == solid(&expected) => "spaces and line breaks",
        () if actual.to_lowercase() == expected.to_lowercase() => "capital letters",
        () if actual.replace(".0", "") == expected.replace(".0", "") => {
            "a `.0`, as a float does from a whole number"
        }
        () if words(&actual) == words(&expected) && actual.contains(char::is_alphabetic) => {
            "punctuation, spaces or capitals"
        }
        () => return None,
    };
    let (line, (got, wanted)) = actual
        .split('\n')
        .zip(expected.split('\n'))
        .enumerate()
        .find(|(_, (got, wanted))| got.trim_end() != wanted.trim_end())
        .unwrap_or((0, (&actual, &expected)));
    let mut lines = 0;
    let writer = seen
        .recording()
        .outputs()
        .iter()
        .filter(|output| is_printed && output.stream == blockwise_recording::log::Stream::Stdout)
        .find(|output| {
            lines += seen.recording().output_text(output).matches('\n').count();
            lines > line
        });
    let seen = writer.and_then(|output| seen.run.at(output.step as usize)).unwrap_or(seen);
    let [got, wanted] = [got, wanted].map(|text| seen.show(&Literal::Text(text.to_owned())));
    Some(seen.finding(format!(
        "Line {} gives {got} where {wanted} is expected, which differs only in {what}.",
        seen.line()
    )))
}

pub const EXAMPLE: &str = "def greet(name):\n    return 'Hello,' + name\nassert greet('Ada') == 'Hello, Ada'";
pub const NEAR_MISS: &str =
    "def greet(name):\n    return 'Bye, ' + name\nassert greet('Ada') == 'Hello, Ada'";
