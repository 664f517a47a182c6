//! A class's own collection that its instances each take for theirs.

use blockwise_recording::Place;
use blockwise_recording::log::Value;

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Attribute]),
    needs: Needs::NoPass,
    weight: 90,
    advice: "Give each instance a collection of its own, when it is made.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (owner, recording, class) =
        (seen.node.child(0)?, seen.recording(), seen.node.scope().scope().of(Kind::Class)?);
    let made = class
        .body()
        .children()
        .find(|made| made.assignment().is_some_and(|(name, _)| name.name() == Some(seen.node.label())))?;
    let (fresh, instance) = (made.child(1)?, seen.object(owner).filter(|_| owner.name() == Some("self"))?);
    let shared = seen.object(seen.node).filter(|&shared| seen.edits(shared))?;
    if matches!(seen.resolved(seen.node)?.place, Place::Entry(holder, _) if holder == instance) {
        return None;
    }
    let (end, own_class) = (recording.steps().len(), recording.class_of(instance));
    let class_of_other = |value: Value| {
        value.as_object().filter(|&other| other != instance).map(|other| recording.class_of(other))
    };
    let is_another = |frame| {
        class_of_other(recording.value_of(frame, "self", end)).is_some_and(|(_, name)| name == own_class.1)
    };
    let is_held = |(_, value)| class_of_other(value) == Some(own_class);
    let has_others = (0..recording.frame_count().min(1000) as u32).any(is_another)
        || recording.globals().any(|frame| recording.variables(frame, end).any(is_held));
    let was_used =
        seen.value(seen.node) != fresh.literal() && seen.run.runs_of(seen.node).next()?.step == seen.step;
    let now = seen.read(Value::Object(shared), seen.during().end).filter(|_| has_others || was_used)?;
    let text = format!(
        "Line {} changes {} to {} for every `{}`, since line {} made it once, for the whole class.",
        seen.line(),
        seen.code(seen.node),
        seen.show(&now),
        class.label(),
        made.line()
    );
    let own = format!("{} = {}", seen.node.text(), fresh.text());
    let fix = match class.body().children().find(|method| method.label() == "__init__") {
        Some(start) => start.insert_first(&own).and_then(|own| own.and(&made.delete()?)),
        None => made
            .insert_before(&format!("def __init__(self):\n\t{own}"))
            .and_then(|own| own.and(&made.delete()?)),
    };
    // What is also reached through the class's name is meant to be the class's.
    let mut uses =
        seen.node.tree.root().all_of(Kind::Attribute).filter(|other| other.label() == seen.node.label());
    let is_meant = uses.any(|other| other.base().is_some_and(|base| [class.label(), "cls"].contains(&base)));
    Some(seen.at(made).finding(text).fix(fix).needs_if(is_meant, Needs::Proof))
}

pub const EXAMPLE: &str = "class Dog:\n    tricks = []\n    def learn(self, trick):\n        self.tricks.append(trick)\na, b = Dog(), Dog()\na.learn('sit')\nprint(b.tricks)";
pub const NEAR_MISS: &str = "class Dog:\n    tricks = []\n    def __init__(self):\n        self.tricks = []\n    def learn(self, trick):\n        self.tricks.append(trick)\na, b = Dog(), Dog()\na.learn('sit')";
