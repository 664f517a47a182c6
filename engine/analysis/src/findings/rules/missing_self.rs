//! A local variable that is set where the attribute of that name was meant.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Assign]),
    needs: Needs::NoPass,
    weight: 89,
    advice: "A plain variable ends with the call. What is to last has to be kept on the object.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let ((target, _), method) = (seen.node.assignment()?, seen.node.scope());
    let (class, own) = (method.scope().of(Kind::Class)?, method.parameters().next()?.label());
    let name = target.name().filter(|name| !method.reads(name))?;
    class.all_of(Kind::Attribute).find(|field| field.label() == name && field.base() == Some(own))?;
    let text = format!(
        "Line {} sets a local `{name}` to {}, which ends with the call, and the object's own `{name}` is not set.",
        seen.line(),
        seen.show(&seen.after(target)?)
    );
    Some(seen.finding(text).fix([target.replace(format!("{own}.{name}"))]))
}

pub const EXAMPLE: &str = "class Pot:\n    def __init__(self):\n        self.coins = 0\n    def add(self):\n        coins = self.coins + 1\nPot().add()";
pub const NEAR_MISS: &str = "class Pot:\n    def __init__(self):\n        self.coins = 0\n    def add(self):\n        coins = self.coins + 1\n        self.coins = coins\nPot().add()";
