//! One object that is changed and added again, as if each were a new one.

use blockwise_recording::log::{ObjectKind, Value};

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::{Edit, Kind, Node};

const LONGEST_VALUE: usize = 80;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Call]),
    needs: Needs::Proof,
    weight: 90,
    advice: "Adding an object does not copy it. Add a new one each time.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (holder, _) = seen.node.method().filter(|(_, name)| ["append", "add"].contains(name))?;
    let (added, recording) = (seen.node.child(1)?, seen.recording());
    let object = seen.object(added)?;
    let earlier = seen.runs_of(seen.node).rfind(|earlier| earlier.step < seen.step)?;
    let is_again = earlier.object(added) == Some(object) && earlier.object(holder) == seen.object(holder);
    (is_again && recording.was_edited(object, &(earlier.step..seen.step))).then_some(())?;
    let [was, now] = [earlier, seen].map(|at| recording.repr(Value::Object(object), at.step, LONGEST_VALUE));
    let text = format!(
        "Line {} adds the same object, {}, to {} each time, so the `{was}` that it added before is now `{now}` too.",
        seen.line(),
        seen.code(added),
        seen.code(holder)
    );
    let fixes = match recording.class_of(object) {
        (ObjectKind::Fields, class) => [made_anew(added, class), copied(added)],
        _ => [Some(added.replace(format!("{}.copy()", added.text()))), None],
    };
    Some(seen.finding(text).fix(fixes.into_iter().flatten()))
}

/// It takes the fields to be named as the parameters are.
fn made_anew(added: Node<'_>, class: &str) -> Option<Edit> {
    let own = added.upwards().last()?.all_of(Kind::Class).find(|own| own.label() == class)?;
    let init = own.body().children().find(|method| method.label() == "__init__")?;
    let fields = init.parameters().skip(1).map(|field| format!("{}.{}", added.text(), field.label()));
    Some(added.replace(format!("{class}({})", Vec::from_iter(fields).join(", "))))
}

/// The import stands beside it, since the search tries edits inside one function.
fn copied(added: Node<'_>) -> Option<Edit> {
    added
        .statement()
        .insert_before("import copy")?
        .and(&added.replace(format!("copy.copy({})", added.text())))
}

pub const EXAMPLE: &str = "class Spot:\n    def __init__(self, x):\n        self.x = x\ndef walk(n):\n    spot, path = Spot(0), []\n    for _ in range(n):\n        path.append(spot)\n        spot.x += 1\n    return [each.x for each in path]\nassert walk(2) == [0, 1]";
pub const NEAR_MISS: &str = "def walk(n):\n    path = []\n    for x in range(n):\n        spot = [0]\n        spot[0] += x\n        path.append(spot)\n    return path\nassert walk(2) == [[1], [2]]";
