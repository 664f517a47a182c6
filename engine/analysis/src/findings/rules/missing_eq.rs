//! Objects that hold the same values, of a class that does not say that they are equal.

use std::collections::BTreeSet;

use blockwise_recording::log::{ObjectKind, Value};

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

const MOST_OBJECTS: usize = 200;
const LONGEST_VALUE: usize = 120;
const EQUALITY: &str =
    "def __eq__(self, other):\n\treturn type(self) is type(other) and vars(self) == vars(other)";
const HASH: &str = "def __hash__(self):\n\treturn hash(tuple(vars(self).values()))";

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Class]),
    needs: Needs::Proof,
    weight: 85,
    advice: "Tell the class when two of its objects count as equal. A set or a dict needs their hashes to agree too.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (class, recording, end) = (seen.node, seen.recording(), seen.recording().steps().len());
    let defines = |name: &str| class.body().children().any(|method| method.label() == name);
    (!defines("__eq__") && class.decorators().next().is_none()).then_some(())?;
    let own = recording
        .objects()
        .filter(|&object| recording.class_of(object) == (ObjectKind::Fields, class.label()));
    let mut shown =
        own.take(MOST_OBJECTS).map(|object| recording.repr(Value::Object(object), end, LONGEST_VALUE));
    let mut known = BTreeSet::new();
    let twice = shown.find(|text| !known.insert(text.clone()))?;
    let text = format!(
        "Two objects are both `{twice}`, but they do not count as equal, since the class on line {} has no `__eq__`.",
        seen.line()
    );
    let methods = [Some(EQUALITY.to_owned()), (!defines("__hash__")).then(|| format!("{EQUALITY}\n{HASH}"))];
    let last = class.body().children().last()?;
    Some(seen.finding(text).fix(methods.into_iter().filter_map(|methods| last.insert_after(&methods?))))
}

pub const EXAMPLE: &str = "class Tag:\n    def __init__(self, name):\n        self.name = name\ndef count(names):\n    tags = [Tag(name) for name in names]\n    return len(set(tags))\nassert count(['a', 'b', 'a']) == 2";
pub const NEAR_MISS: &str = "class Tag:\n    def __init__(self, name):\n        self.name = name\ndef count(names):\n    tags = [Tag(name) for name in names]\n    return len(tags) + 5\nassert count(['a', 'b', 'a']) == 3";
