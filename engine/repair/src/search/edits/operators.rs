//! Another operator, and another condition.

use blockwise_analysis::tree::{Edit, Kind, Node};

use super::vocabulary::Sort;
use super::{Moves, ranked};

/// Each operator, the cost of the likeliest other, and what it may have been meant as, likeliest first.
const OPERATORS: [(&str, f64, &str); 28] = [
    ("<", 1.2, "<= > == >= !="),
    ("<=", 1.2, "< >= == > !="),
    (">", 1.2, ">= < == <= !="),
    (">=", 1.2, "> <= == < !="),
    ("==", 1.5, "!= >= <= > < in"),
    ("!=", 1.5, "== < > >= <="),
    ("is", 1.5, "=="),
    ("in", 3.5, "=="),
    ("+", 1.8, "- * // %"),
    ("-", 1.8, "+ % * //"),
    ("*", 1.8, "+ ** / // -"),
    ("/", 1.5, "// * % -"),
    ("//", 1.5, "/ % * -"),
    ("%", 2.0, "// / - *"),
    ("**", 2.0, "*"),
    ("&", 1.8, "| ^"),
    ("|", 1.8, "& ^"),
    ("^", 1.5, "** & |"),
    ("<<", 1.8, ">>"),
    (">>", 1.8, "<<"),
    ("+=", 1.8, "-= = *="),
    ("-=", 1.8, "+= //= = /="),
    ("*=", 1.8, "+= = //="),
    ("/=", 1.5, "//= *= ="),
    ("//=", 1.8, "/= %= -="),
    ("%=", 1.8, "//="),
    ("and", 1.5, "or"),
    ("or", 1.5, "and"),
];

pub fn change<'a>(node: Node<'a>, moves: &mut Moves<'a, '_>) -> Option<()> {
    if let Some((target, _)) = node.assignment().filter(|_| node.is(Kind::Assign)) {
        let is_known = target.name().is_none_or(|name| {
            moves.words.scope.all().any(|other| other.label() == name && other.precedes(node))
        });
        let first = if node.loops().next().is_some() { 2.0 } else { 3.5 };
        ranked(first, "+= *= -=")
            .filter(|_| is_known)
            .for_each(|(cost, new)| moves.add(cost, target.replace_operator("=", new)));
    }
    if node.is(Kind::Unary) {
        moves.one(1.8, node.replace_with(node.child(0)?));
    }
    matches!(node.kind(), Kind::Compare | Kind::Binary | Kind::Update | Kind::Logic).then_some(())?;
    let operands = node.children().filter(|operand| operand.next().is_some());
    for (left, old) in operands.clone().zip(node.label().split(',').cycle()) {
        let Some((_, first, others)) = OPERATORS.iter().find(|(own, ..)| *own == old) else { continue };
        for (cost, new) in ranked(*first, others) {
            let is_for_whole_numbers = new.starts_with('%') || new.starts_with("//");
            let has_float = [Some(left), left.next()]
                .into_iter()
                .flatten()
                .any(|side| moves.words.sort(side) == Sort::Float);
            let tests_divisibility = old == "%" && node.parent().is(Kind::Compare);
            let does_nothing =
                left.next().is_some_and(|right| right.text() == "1") && new.starts_with(['*', '/']);
            let cost = if does_nothing || (is_for_whole_numbers && has_float) || tests_divisibility {
                cost + 2.5
            } else {
                cost
            };
            moves.add(
                cost + 0.3 * f64::from(u8::from(node.child(2).is_some())),
                left.replace_operator(old, new),
            );
            if node.is(Kind::Logic) {
                moves.add(
                    cost,
                    Edit::all(operands.clone().filter_map(|left| left.replace_operator(old, new))),
                );
            }
        }
    }
    Some(())
}

pub fn conditions<'a>(node: Node<'a>, moves: &mut Moves<'a, '_>) -> Option<()> {
    let parent = node.parent();
    let is_whole = parent.condition() == Some(node)
        || (parent.is(Kind::Choice) && parent.child(1) == Some(node))
        || (parent.is(Kind::Clause) && parent.child(1).is_some_and(|over| over.precedes(node)));
    let is_answer =
        parent.is(Kind::Return) && moves.words.sort(node) == Sort::Bool && node.literal().is_none();
    if is_whole
        || is_answer
        || parent.is(Kind::Logic)
        || node.label().ends_with("in") && node.is(Kind::Compare)
    {
        moves.add(if node.is(Kind::Logic) { 3.5 } else { 2.0 }, node.negate());
    }
    if node.is(Kind::Compare) && node.child(2).is_some() {
        moves.add(
            3.0,
            [node.child(0), node.children().last()].into_iter().flatten().filter_map(Node::remove_item),
        );
    }
    (is_whole || is_answer).then_some(())?;
    for (cost, other) in further_conditions(node, moves) {
        for word in ["and", "or"] {
            let own = node.beside(Kind::Logic, word);
            moves.one(cost, node.replace_as(Kind::Logic, word, &format!("{own} {word} {other}")));
            moves.one(cost + 0.3, node.replace_as(Kind::Logic, word, &format!("{other} {word} {own}")));
        }
    }
    Some(())
}

/// Simple conditions on the values at a place.
pub fn further_conditions<'a>(place: Node<'a>, moves: &Moves<'a, '_>) -> Vec<(f64, String)> {
    let (names, mut all) = (moves.words.names_at(place), Vec::new());
    let mut helpers = moves
        .words
        .reads
        .iter()
        .filter(|(_, reads)| reads.is_empty())
        .map(|(name, _)| *name)
        .collect::<Vec<_>>();
    helpers.retain(|helper| {
        moves.words.scope.all_of(Kind::Function).any(|function| function.label() == *helper)
    });
    for &(name, sort) in names.iter().take(6) {
        all.extend(helpers.iter().map(|helper| (6.0, format!("{helper}({name})"))));
        if sort.has_items() {
            all.extend([(5.5, format!("not {name}")), (5.8, name.to_owned())]);
        }
        for &(other, other_sort) in names.iter().take(6).filter(|(other, _)| *other != name) {
            if other_sort.has_items() && !sort.has_items() {
                all.push((6.0, format!("{name} not in {other}")));
                all.extend((sort == Sort::Int).then(|| (6.0, format!("{name} < len({other})"))));
            } else if sort == other_sort && name < other {
                all.extend(["==", "!="].map(|operator| (6.3, format!("{name} {operator} {other}"))));
            }
        }
    }
    let written = moves
        .words
        .expressions_at(place)
        .into_iter()
        .filter(|(other, sort)| *sort == Sort::Bool && !place.contains(*other));
    all.extend(written.map(|(other, _)| (6.0, other.text().to_owned())));
    all
}
