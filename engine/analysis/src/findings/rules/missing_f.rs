//! Braces around a variable, in a string that is no f-string.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Text]),
    needs: Needs::NoPass,
    weight: 88,
    advice: "Braces are filled in only in one kind of string. Look at what stands before the opening quote.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (written, parent) = (seen.node.text(), seen.node.parent());
    let is_printed = parent.callee() == Some("print");
    (written.starts_with(['"', '\'']) && (is_printed || parent.is(Kind::Return))).then_some(())?;
    let mut names = written.split('{').skip(1).filter_map(|rest| rest.split_once('}')?.0.split(':').next());
    let (name, value) = names.find_map(|name| Some((name, seen.variable(name)?)))?;
    let text = format!(
        "The string on line {} keeps `{{{name}}}` as it is written, and {} is never put in its place.",
        seen.line(),
        seen.show(&value)
    );
    Some(
        seen.finding(text)
            .fix([seen.node.replace(format!("f{written}"))])
            .needs_if(!is_printed, Needs::Failure),
    )
}

pub const EXAMPLE: &str = "name = 'Zoe'\nprint('Hello {name}')";
pub const NEAR_MISS: &str = "name = 'Zoe'\nprint('Hello {name}'.format(name=name))";
