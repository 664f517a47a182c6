//! The value that a simple expression had at a step, worked out from the recording.

use std::cmp::Ordering;

use blockwise_project::literal::Literal;
use blockwise_project::text::clip_middle;
use blockwise_recording::Resolved;
use blockwise_recording::log::{ObjectId, Value};
use blockwise_recording::program::Term;

use super::Seen;
use crate::tree::{Kind, Node};

/// A longer value is not read.
const LONGEST_READ: usize = 2000;
const LONGEST_SHOWN: usize = 50;

pub fn number(value: &Literal) -> Option<f64> {
    match value {
        Literal::Int(whole) => Some(*whole as f64),
        Literal::Float(number, _) => Some(*number),
        _ => None,
    }
}

/// What a loop over it would meet.
pub fn items(value: &Literal) -> Option<Vec<Literal>> {
    match value {
        Literal::List(items) | Literal::Tuple(items) | Literal::Set(items) => Some(items.clone()),
        Literal::Text(text) => Some(text.chars().map(|character| Literal::Text(character.into())).collect()),
        Literal::Dict(entries) => Some(entries.iter().map(|(key, _)| key.clone()).collect()),
        _ => None,
    }
}

/// In a beginner's words.
pub fn kind_of(value: &Literal) -> &'static str {
    match value {
        Literal::None => "None",
        Literal::Bool(_) => "a truth value",
        Literal::Int(_) | Literal::Float(..) => "a number",
        Literal::Text(_) => "a string",
        Literal::List(_) => "a list",
        Literal::Tuple(_) => "a tuple",
        Literal::Set(_) => "a set",
        Literal::Dict(_) => "a dict",
    }
}

pub fn is_sequence(value: &Literal) -> bool {
    matches!(value, Literal::List(_) | Literal::Tuple(_))
}

/// In any order.
pub fn is_same_items(one: &Literal, other: &Literal) -> bool {
    let sorted = |value| {
        let mut texts = Vec::from_iter(items(value)?.iter().map(Literal::to_string));
        texts.sort();
        Some(texts)
    };
    sorted(one).is_some_and(|one| Some(one) == sorted(other))
}

/// Whether it is what a total, a count or a collection starts as, and so gives no test's answer away.
pub fn is_plain_start(value: &Literal) -> bool {
    number(value).map_or_else(
        || items(value).is_none_or(|items| items.is_empty()),
        |number| [0.0, 1.0, -1.0].contains(&number),
    )
}

fn order(left: &Literal, right: &Literal) -> Option<Ordering> {
    match (left, right) {
        (Literal::Text(left), Literal::Text(right)) => Some(left.cmp(right)),
        (Literal::List(left), Literal::List(right)) | (Literal::Tuple(left), Literal::Tuple(right)) => {
            let unequal = left.iter().zip(right).find(|(left, right)| !is_equal(left, right));
            unequal.map_or(Some(left.len().cmp(&right.len())), |(left, right)| order(left, right))
        }
        _ => number(left)?.partial_cmp(&number(right)?),
    }
}

fn is_equal(left: &Literal, right: &Literal) -> bool {
    order(left, right).map_or(left == right, Ordering::is_eq)
}

fn compare(left: &Literal, operator: &str, right: &Literal) -> Option<bool> {
    let holds = || match (left, right) {
        (Literal::Text(part), Literal::Text(whole)) => Some(whole.contains(part)),
        _ => Some(items(right)?.iter().any(|item| is_equal(left, item))),
    };
    Some(match operator {
        "==" => is_equal(left, right),
        "!=" => !is_equal(left, right),
        "<" => order(left, right)?.is_lt(),
        "<=" => order(left, right)?.is_le(),
        ">" => order(left, right)?.is_gt(),
        ">=" => order(left, right)?.is_ge(),
        "in" => holds()?,
        "not in" => !holds()?,
        _ => return None,
    })
}

fn calculate(left: &Literal, operator: &str, right: &Literal) -> Option<Literal> {
    if let (&Literal::Int(left), &Literal::Int(right), false) = (left, right, operator == "/") {
        return Some(Literal::Int(match operator {
            "+" => left.checked_add(right)?,
            "-" => left.checked_sub(right)?,
            "*" => left.checked_mul(right)?,
            // These agree with Python's for a positive divisor.
            "//" if right > 0 => left.div_euclid(right),
            "%" if right > 0 => left.rem_euclid(right),
            _ => return None,
        }));
    }
    let float = |number| Some(Literal::Float(number, None));
    match (left, operator, right) {
        (Literal::List(left), "+", Literal::List(right)) => Some(Literal::List([&left[..], right].concat())),
        (Literal::Text(left), "+", Literal::Text(right)) => Some(Literal::Text(format!("{left}{right}"))),
        (_, "+", _) => float(number(left)? + number(right)?),
        (_, "-", _) => float(number(left)? - number(right)?),
        (_, "*", _) => float(number(left)? * number(right)?),
        (_, "/", _) => float(number(left)? / number(right).filter(|divisor| *divisor != 0.0)?),
        _ => None,
    }
}

/// Python compensates for rounding in longer sums of floats, so those are not worked out.
fn total(items: &[Literal]) -> Option<Literal> {
    let sum = items.iter().try_fold(Literal::Int(0), |sum, item| calculate(&sum, "+", item))?;
    (items.len() <= 2 || matches!(sum, Literal::Int(_))).then_some(sum)
}

impl<'a> Seen<'a> {
    fn term(self, node: Node<'a>) -> Option<Term> {
        let owner = || self.term(node.child(0)?).map(Box::new);
        Some(match node.kind() {
            Kind::Name => {
                // A comprehension's or a lambda's own variables are in no recording.
                let mut outer =
                    node.upwards().filter(|outer| matches!(outer.kind(), Kind::Comprehension | Kind::Lambda));
                let is_own = |outer: Node<'_>| {
                    outer.bindings(node.label()).next().is_some()
                        || outer.parameters().any(|own| own.label() == node.label())
                };
                (!outer.any(is_own)).then(|| Term::Name(node.label().to_owned()))?
            }
            Kind::Attribute => Term::Field(owner()?, node.label().to_owned()),
            Kind::Subscript => match self.value(node.child(1)?)? {
                Literal::Int(index) => Term::Item(owner()?, Box::new(Term::Int(index.try_into().ok()?))),
                key => Term::Item(owner()?, Box::new(Term::Text(key.to_string()))),
            },
            _ => return None,
        })
    }

    pub(super) fn resolved(self, node: Node<'a>) -> Option<Resolved> {
        self.recording()
            .resolve(&self.term(node)?, self.frame(), self.step)
            .filter(|resolved| resolved.is_whole)
    }

    /// What a variable, an item or a field holds.
    pub fn held(self, node: Node<'a>) -> Option<Value> {
        self.resolved(node).map(|resolved| resolved.value)
    }

    pub fn object(self, node: Node<'a>) -> Option<ObjectId> {
        self.held(node)?.as_object()
    }

    /// Whether its statement changed this object.
    pub fn edits(self, object: ObjectId) -> bool {
        self.recording().was_edited(object, &self.during())
    }

    pub fn read(self, value: Value, time: usize) -> Option<Literal> {
        let text = self.recording().repr(value, time, LONGEST_READ);
        (text.len() < LONGEST_READ).then(|| Literal::parse(&text))?
    }

    pub fn variable(self, name: &str) -> Option<Literal> {
        self.read(
            self.recording().resolve(&Term::Name(name.to_owned()), self.frame(), self.step)?.value,
            self.step,
        )
    }

    /// Once its statement is over.
    pub fn after(self, node: Node<'a>) -> Option<Literal> {
        let time = self.during().end;
        self.read(
            self.recording().resolve(&self.term(node)?, self.frame(), time).filter(|met| met.is_whole)?.value,
            time,
        )
    }

    /// Just before its statement.
    pub fn value(self, node: Node<'a>) -> Option<Literal> {
        let (part, parts) =
            (|at| self.value(node.child(at)?), || node.children().map(|child| self.value(child)));
        match node.kind() {
            Kind::Number | Kind::Text | Kind::Constant | Kind::Dict | Kind::Set => node.literal(),
            Kind::Name | Kind::Attribute => self.read(self.held(node)?, self.step),
            Kind::List => parts().collect::<Option<_>>().map(Literal::List),
            Kind::Tuple => parts().collect::<Option<_>>().map(Literal::Tuple),
            Kind::Subscript => self.item(&part(0)?, node.child(1)?),
            Kind::Binary => calculate(&part(0)?, node.label(), &part(1)?),
            Kind::Unary if node.label() == "not" => Some(Literal::Bool(!self.truth(node.child(0)?)?)),
            Kind::Unary if node.label() != "~" => calculate(&Literal::Int(0), node.label(), &part(0)?),
            Kind::Compare => {
                let mut links = node
                    .label()
                    .split(',')
                    .enumerate()
                    .map(|(at, operator)| compare(&part(at)?, operator, &part(at + 1)?));
                links.find(|holds| *holds != Some(true)).unwrap_or(Some(true)).map(Literal::Bool)
            }
            Kind::Logic => {
                let decides = |operand: &Node<'a>| self.truth(*operand) != Some(node.label() == "and");
                self.value(node.children().find(decides).or(node.children().last())?)
            }
            Kind::Call => self.called(node),
            _ => None,
        }
    }

    fn item(self, owner: &Literal, index: Node<'a>) -> Option<Literal> {
        if let Literal::Dict(entries) = owner {
            let wanted = self.value(index)?;
            return entries.iter().find(|(key, _)| is_equal(key, &wanted)).map(|(_, value)| value.clone());
        }
        let all = items(owner)?;
        let position = |node| match self.value(node)? {
            Literal::Int(at) => Some(if at < 0 { at + all.len() as i128 } else { at }),
            _ => None,
        };
        if !index.is(Kind::Slice) {
            return all.get(usize::try_from(position(index)?).ok()?).cloned();
        }
        let bound = |letter, otherwise| match index.label().find(letter) {
            Some(at) => Some(position(index.child(at)?)?.clamp(0, all.len() as i128) as usize),
            None => Some(otherwise),
        };
        let (start, end) = (bound('l', 0)?, bound('u', all.len())?);
        let kept = match index.label() {
            "s" if self.value(index.child(0)?)? == Literal::Int(-1) => all.into_iter().rev().collect(),
            label if label.contains('s') => return None,
            _ => all.get(start..end.max(start))?.to_vec(),
        };
        let character = |item| if let Literal::Text(text) = item { Some(text) } else { None };
        Some(match owner {
            Literal::Text(_) => Literal::Text(kept.into_iter().filter_map(character).collect()),
            Literal::Tuple(_) => Literal::Tuple(kept),
            _ => Literal::List(kept),
        })
    }

    fn called(self, call: Node<'a>) -> Option<Literal> {
        let argument = self.value(call.pair()?.1)?;
        if let Some((owner, method)) = call.method() {
            let all = items(&self.value(owner).filter(|owner| !matches!(owner, Literal::Text(_)))?)?;
            let mut places = (0..all.len() as i128).filter(|&at| is_equal(&all[at as usize], &argument));
            return match method {
                "count" => Some(Literal::Int(places.count() as i128)),
                "index" => places.next().map(Literal::Int),
                _ => None,
            };
        }
        let by_order = |one: &Literal, other: &Literal| order(one, other).unwrap_or(Ordering::Equal);
        // A variable of that name is not the built-in.
        match call.callee().filter(|_| call.child(0).and_then(|name| self.held(name)).is_none())? {
            "len" => Some(Literal::Int(items(&argument)?.len() as i128)),
            "list" => items(&argument).map(Literal::List),
            "tuple" => items(&argument).map(Literal::Tuple),
            "max" => items(&argument)?.into_iter().max_by(by_order),
            "min" => items(&argument)?.into_iter().min_by(by_order),
            "sum" => total(&items(&argument)?),
            "int" => matches!(argument, Literal::Int(_)).then_some(argument),
            _ => None,
        }
    }

    pub fn truth(self, node: Node<'a>) -> Option<bool> {
        let value = self.value(node)?;
        let is_empty = items(&value).is_some_and(|items| items.is_empty()) || number(&value) == Some(0.0);
        Some(!is_empty && !matches!(value, Literal::None | Literal::Bool(false)))
    }

    /// None unless it is a collection or a string.
    pub fn length(self, node: Node<'a>) -> Option<usize> {
        let of_object = self.object(node).filter(|&object| self.recording().class_of(object).0.stride() == 1);
        of_object
            .map(|object| self.recording().length(object, self.step))
            .or_else(|| Some(items(&self.value(node)?)?.len()))
    }

    /// Whether it is sure that no `and`, `or` or `if` passed over its node.
    pub fn is_reached(self) -> bool {
        self.node.upwards().take_while(|node| node.kind().is_expression()).all(|node| {
            match node.parent().kind() {
                Kind::Logic => {
                    let mut earlier = node.parent().children().take_while(|&operand| operand != node);
                    earlier.all(|operand| self.truth(operand) == Some(node.parent().label() == "and"))
                }
                Kind::Choice => node.parent().child(1).is_some_and(|condition| {
                    condition == node || self.truth(condition) == Some(node.precedes(condition))
                }),
                kind => kind != Kind::Lambda,
            }
        })
    }

    /// A value between backticks.
    pub fn show(self, value: &Literal) -> String {
        format!("`{}`", clip_middle(&value.to_string(), LONGEST_SHOWN))
    }

    /// Such as "`n` (`3`)", or for a literal only the value.
    pub fn with_value(self, node: Node<'a>) -> Option<String> {
        let value = self.show(&self.value(node)?);
        Some(if node.literal().is_some() { value } else { format!("{} ({value})", self.code(node)) })
    }
}
