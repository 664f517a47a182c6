//! A statement that works out a value, changes nothing, and keeps nothing.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Expression]),
    needs: Needs::Nothing,
    weight: 88,
    advice: "This line makes a new value and leaves the old one as it was. Keep the new one.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let value = seen.node.child(0)?;
    // Inside a `try`, it may be there for its error.
    seen.node
        .upwards()
        .all(|outer| !outer.is(Kind::OtherStatement) || !outer.text().starts_with("try"))
        .then_some(())?;
    let is_listed = |names: &str, name: &str| names.split(' ').any(|listed| listed == name);
    let source = match (value.method(), value.callee()) {
        (Some((owner, name)), _) if is_listed(PURE_METHODS, name) => owner,
        (_, Some(name)) if is_listed(PURE_FUNCTIONS, name) => value.child(1)?,
        _ if value.is(Kind::Binary) => value.child(0)?,
        _ => return None,
    };
    let (code, kept) = (seen.code(value), seen.show(&seen.value(source)?));
    source.base()?;
    let text = format!(
        "Line {} works out {code} and throws the result away, so {} is still {kept}.",
        seen.line(),
        seen.code(source)
    );
    let kept = seen.node.replace(format!("{} = {}", source.text(), value.text()));
    let is_last = seen.node.next().is_none() && seen.node.loops().next().is_none();
    let returned = is_last.then(|| seen.node.replace(format!("return {}", value.text())));
    Some(seen.finding(text).fix([kept]).fix(returned))
}

const PURE_METHODS: &str = "upper lower strip lstrip rstrip replace title capitalize swapcase split join format center zfill copy union intersection difference";
const PURE_FUNCTIONS: &str = "sorted reversed int float str round abs set tuple";

pub const EXAMPLE: &str = "name = 'ada'\nname.upper()\nprint(name)";
pub const NEAR_MISS: &str = "names = ['b', 'a']\nnames.sort()\nprint(names)";
