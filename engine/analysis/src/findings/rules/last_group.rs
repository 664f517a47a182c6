//! A group that is stored only when the next one begins.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::For]),
    needs: Needs::Proof,
    weight: 80,
    advice: "The last group has no next one to close it. It needs a step of its own once the loop is over.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    (seen.outcome() == Some(false)).then_some(())?;
    let stores = seen.node.body().all_of(Kind::Expression).filter(|store| store.parent() != seen.node.body());
    stores.into_iter().find_map(|store| {
        let call = store.child(0)?;
        let ((list, _), group) = call.method().filter(|(_, name)| *name == "append").zip(call.child(1))?;
        let mut later = std::iter::successors(store.next(), |next| next.next());
        later.find(|next| {
            next.assignment().and_then(|(target, _)| target.name()).is_some_and(|name| group.reads(name))
        })?;
        let text = format!(
            "Line {} stores a group only when the next begins, so the loop ends with {} not yet in {}.",
            store.line(),
            seen.with_value(group)?,
            seen.code(list)
        );
        Some(seen.finding(text).fix(seen.node.insert_after(store.text())))
    })
}

pub const EXAMPLE: &str = "def words(text):\n    out, word = [], ''\n    for c in text:\n        if c == ' ':\n            out.append(word)\n            word = ''\n        else:\n            word += c\n    return out\nassert words('a b') == ['a', 'b']";
pub const NEAR_MISS: &str = "def words(text):\n    out, word = [], ''\n    for c in text + ' ':\n        if c == ' ':\n            out.append(word)\n            word = ''\n        else:\n            word += c\n    return out\nassert words('a b') == ['b', 'a']";
