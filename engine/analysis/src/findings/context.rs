//! Questions about a call and its test that several rules ask, and the fixes that they share.

use blockwise_project::literal::Literal;

use super::Seen;
use super::values::{is_plain_start, items};
use crate::tree::{Edit, Kind, Node};

impl<'a> Seen<'a> {
    /// Whether the caller of its function does something with the result.
    pub(super) fn is_result_wanted(self) -> bool {
        let name = self.node.scope().label();
        let calls = |call: &Node<'_>| call.callee().or(call.method().map(|(_, method)| method)) == Some(name);
        match self.caller() {
            Some(caller) => {
                let mut own = caller.node.all().filter(|call| calls(call) && call.statement() == caller.node);
                own.any(|call| {
                    !matches!(
                        call.parent().kind(),
                        Kind::Expression | Kind::Return | Kind::Lambda | Kind::Comprehension
                    )
                }) || (caller.node.is(Kind::Return)
                    && caller.node.scope() != self.node.scope()
                    && self.run.actual() == Some(Literal::None))
            }
            None => {
                let is_subject = self.run.mismatch().is_some_and(|mismatch| {
                    ["None", "nothing"].contains(&&*mismatch.actual)
                        || (mismatch.subject.contains(name) && mismatch.actual.contains("None"))
                });
                let is_last = self
                    .recording()
                    .activations()
                    .iter()
                    .rfind(|call| call.caller == self.recording().activation(self.step).caller);
                (is_subject
                    || self.run.raised("TypeError", "NoneType")
                    || self.run.raised("AttributeError", "NoneType"))
                    && name != "__init__"
                    && is_last.is_some_and(|call| call.frame == self.frame())
            }
        }
    }

    pub(super) fn is_read_after(self, looping: Node<'a>, name: &str) -> bool {
        let is_later = |node: &Node<'_>| {
            looping.precedes(*node) && !looping.contains(*node) && node.scope() == looping.scope()
        };
        let mut later = looping.scope().all().filter(|node| node.name() == Some(name)).filter(is_later);
        later.next().is_some_and(|first| !first.is_target())
    }

    /// To end a sentence about what a call gave, if that is what the test compares.
    pub(super) fn in_place_of(self) -> String {
        let expected = self.run.expected().filter(|_| self.caller().is_none());
        expected.map(|value| format!(" in place of {}", self.show(&value))).unwrap_or_default()
    }

    /// To end a sentence with how the test came out.
    pub(super) fn ending_clause(self) -> String {
        let sides = self.run.actual().zip(self.run.expected());
        let words = |(actual, expected)| {
            format!(", and the answer comes to {} in place of {}", self.show(&actual), self.show(&expected))
        };
        sides.map(words).unwrap_or_default()
    }

    /// A parameter of its function that was given an empty collection.
    pub(super) fn empty_parameter(self) -> Option<&'a str> {
        let given = |name| self.read(self.recording().value_of(self.frame(), name, self.call()), self.call());
        let required = self.node.scope().parameters().filter(|parameter| parameter.child(0).is_none());
        required
            .map(Node::label)
            .find(|name| given(name).and_then(|value| items(&value)).is_some_and(|all| all.is_empty()))
    }

    /// The first loop of this call that ended before its first pass.
    pub(super) fn idle_loop(self) -> Option<Self> {
        let loops = self.node.scope().all().filter(|node| node.kind().is_loop());
        loops.filter_map(|looping| self.runs_of(looping).next()).find(|first| first.outcome() == Some(false))
    }

    /// Expressions that have the expected value here, and are more than that one test's answer.
    pub(super) fn ways_to_say_expected(self) -> Vec<String> {
        let expected = self.run.expected();
        let names = self.recording().variable_names(self.frame());
        let length = |name| Some(Literal::Int(items(&self.variable(name)?)?.len() as i128));
        let lengths = names
            .iter()
            .filter(|name| expected.is_some() && length(name) == expected)
            .map(|name| format!("len({name})"));
        let variables = names
            .iter()
            .filter(|name| expected.is_some() && self.variable(name) == expected)
            .map(ToString::to_string);
        expected
            .iter()
            .filter(|value| is_plain_start(value))
            .map(Literal::to_string)
            .chain(lengths)
            .chain(variables)
            .collect()
    }

    /// Each returns at once if this parameter is empty.
    pub(super) fn guards_for(self, name: &str) -> Vec<Edit> {
        let answers = self.ways_to_say_expected().into_iter().take(1);
        answers
            .filter_map(|answer| {
                self.node.scope().insert_first(&format!("if len({name}) == 0:\n\treturn {answer}"))
            })
            .collect()
    }

    /// For a `while` that never ends.
    pub(super) fn ways_to_advance(self) -> Vec<Edit> {
        let (looping, last) = (self.node, self.node.last_statement());
        let names = looping.child(0).into_iter().flat_map(Node::all).filter_map(Node::name);
        let steps = names
            .filter(|name| matches!(self.variable(name), Some(Literal::Int(_))))
            .flat_map(|name| ["+", "-"].map(|sign| format!("{name} {sign}= 1")));
        let indented =
            looping.next().filter(|next| next.assignment().is_some()).and_then(|next| next.move_after(last));
        let dedented = Some(last.last_statement())
            .filter(|inner| *inner != last)
            .and_then(|inner| inner.move_after(last));
        indented
            .into_iter()
            .chain(dedented)
            .chain(steps.filter_map(|step| last.insert_after(&step)))
            .collect()
    }
}
