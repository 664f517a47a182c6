//! A call that is only good for its result, as a statement of its own.

use blockwise_project::literal::Literal;

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::{Kind, Node};

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Expression]),
    needs: Needs::NoPass,
    weight: 75,
    advice: "The function hands back a result and changes nothing else. Keep that result, or use it.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (call, recording) = (seen.node.child(0)?, seen.recording());
    let name = call.callee().filter(|name| *name != seen.node.scope().label())?;
    let callee = seen.run.at(recording.activation(recording.calls_of(seen.step).last()?).last? as usize)?;
    let function = Some(callee.node.scope()).filter(|function| function.label() == name)?;
    let has_effect = |node: Node<'_>| {
        node.is(Kind::Global)
            || (node.is_target() && !node.is(Kind::Name))
            || (node.is(Kind::Expression) && !node.is_docstring())
    };
    let is_quiet =
        crate::steps::printed_during(recording, seen.during()).is_none() && !function.all().any(has_effect);
    let is_edited =
        call.children().filter_map(|argument| seen.object(argument)).any(|object| seen.edits(object));
    let result = seen.read(callee.returned(), seen.during().end).filter(|result| *result != Literal::None)?;
    // At the very end, it may be there to be watched.
    (is_quiet && !is_edited && (seen.node.next().is_some() || seen.node.scope().is(Kind::Function)))
        .then_some(())?;
    let text = format!(
        "Line {} calls `{name}`, which returns {}, and nothing keeps that result.",
        seen.line(),
        seen.show(&result)
    );
    let targets = call.children().skip(1).filter_map(Node::name).map(|name| format!("{name} = "));
    let fixes = targets.chain(["return ".to_owned()]).map(|start| seen.node.replace(start + call.text()));
    let is_read_later =
        |name| seen.node.parent().children().any(|later| seen.node.precedes(later) && later.reads(name));
    let is_expected = call.children().skip(1).filter_map(Node::name).any(is_read_later);
    Some(seen.finding(text).fix(fixes).needs_if(!is_expected, Needs::Failure))
}

pub const EXAMPLE: &str = "def double(n):\n    return n * 2\nx = 2\ndouble(x)\nprint(x)";
pub const NEAR_MISS: &str = "def grow(xs):\n    xs.append(1)\n    return len(xs)\nx = []\ngrow(x)\nprint(x)";
