//! An iterator that is gone through a second time.

use blockwise_recording::log::Value;

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::{Kind, Node};

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Name]),
    needs: Needs::NoPass,
    weight: 90,
    advice: "An iterator can be gone through only once. Keep its items in something that can be read again.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (recording, held) = (seen.recording(), seen.held(seen.node).filter(|_| consumes(seen.node))?);
    let label = recording.repr(held, seen.step, 80);
    (matches!(held, Value::Text(_))
        && ITERATORS.iter().any(|kind| label.starts_with('<') && label.contains(kind)))
    .then_some(())?;
    let is_start = !seen.node.parent().is(Kind::For) || seen.passes(seen.node.parent()).is_empty();
    let uses = seen
        .node
        .scope()
        .all_of(Kind::Name)
        .filter(|other| other.label() == seen.node.label() && consumes(*other));
    let earlier = uses.flat_map(|other| seen.runs_of(other)).find(|earlier| {
        let is_whole = !earlier.node.parent().is(Kind::For) || earlier.outcome() == Some(false);
        let is_before =
            earlier.step < seen.step || (earlier.step == seen.step && earlier.node.precedes(seen.node));
        is_start && is_whole && is_before && earlier.held(earlier.node) == Some(held)
    })?;
    let is_rewound = seen.node.scope().all_of(Kind::Attribute).any(|method| method.label() == "seek");
    let (line, name) = (seen.line(), seen.code(seen.node));
    let text = match earlier.line() {
        first if first == line => format!(
            "On line {line}, {} finds nothing left in {name}, since {} has already used up that iterator.",
            seen.code(seen.node.parent()),
            seen.code(earlier.node.parent())
        ),
        first => format!(
            "Line {line} finds nothing left in {name}, since line {first} has already used up that iterator."
        ),
    };
    let made = seen
        .origin(seen.node)
        .and_then(|origin| origin.node.assignment())
        .map(|(_, value)| value.replace(format!("list({})", value.text())));
    let given = seen.node.scope().insert_first(&format!("{0} = list({0})", seen.node.label()));
    (!is_rewound).then(|| seen.finding(text).fix(made.or(given)))
}

const ITERATORS: [&str; 8] =
    ["generator", "map", "filter", "zip", "enumerate", "iterator", "reversed", "TextIOWrapper"];
const CONSUMERS: [&str; 12] =
    ["list", "tuple", "set", "dict", "sum", "max", "min", "sorted", "join", "read", "readlines", "Counter"];

fn consumes(name: Node<'_>) -> bool {
    let parent = name.parent();
    let called = parent
        .callee()
        .or(parent.method().map(|(_, method)| method))
        .or(parent.of(Kind::Attribute).filter(|method| method.next().is_none()).map(Node::label));
    let is_looped_over = matches!(parent.kind(), Kind::For | Kind::Clause) && parent.child(1) == Some(name);
    is_looped_over || called.is_some_and(|called| CONSUMERS.contains(&called))
}

pub const EXAMPLE: &str = "xs = map(int, '12')\nprint(sum(xs))\nprint(list(xs))";
pub const NEAR_MISS: &str = "xs = map(int, '12')\nprint(next(xs))\nprint(list(xs))";
