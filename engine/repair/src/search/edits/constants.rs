//! Another number, truth value or string.

use blockwise_analysis::tree::{Edit, Kind, Node};

use super::Moves;

/// A longer piece of a test's answer would be that answer, and no mend.
const LONGEST_BORROWED: usize = 12;

/// The constant alone, and with all that are written like it, since a slip is often copied.
fn replace_all<'a>(node: Node<'a>, cost: f64, text: &str, moves: &mut Moves<'a, '_>) {
    moves.one(cost, node.replace(text));
    let twins = moves.words.scope.all_of(node.kind()).filter(|other| other.text() == node.text());
    if twins.clone().count() > 1 {
        moves.add(
            cost + if node.is(Kind::Text) { -0.2 } else { 1.5 },
            Edit::all(twins.map(|twin| twin.replace(text))),
        );
    }
}

pub fn numbers<'a>(node: Node<'a>, moves: &mut Moves<'a, '_>) -> Option<()> {
    let opposite = |truth: Node<'_>| {
        Some(truth.replace(match truth.text() {
            "True" => "False",
            "False" => "True",
            _ => return None,
        }))
    };
    if node.is(Kind::Constant) {
        moves.add(1.6, opposite(node));
        let returned = moves
            .words
            .scope
            .all_of(Kind::Constant)
            .filter(|other| other.parent().is(Kind::Return) && other.scope() == node.scope());
        moves.add(1.5, Edit::all(returned.filter_map(opposite)).filter(|_| node.parent().is(Kind::Return)));
    }
    let written = node.of(Kind::Number)?.text();
    let (number, suffix) = (written.parse::<f64>().ok()?, if written.contains('.') { ".0" } else { "" });
    let others = node.tree.root().all_of(Kind::Number).filter_map(|other| other.text().parse().ok()).take(12);
    let near = [
        (1.7, number + 1.0),
        (1.7, number - 1.0),
        (2.4, 0.0),
        (2.4, 1.0),
        (2.8, number + 2.0),
        (2.9, 2.0),
        (3.0, number - 2.0),
    ];
    let scaled =
        [-number, number * 10.0, number / 10.0, number * 2.0, 1.0 / number].map(|other| (3.8, other));
    let usual = [-1.0, 3.0, 4.0, 5.0, 10.0, 26.0, 100.0].map(|other| (4.5, other));
    for (cost, other) in near.into_iter().chain(others.map(|other| (3.6, other))).chain(scaled).chain(usual) {
        let is_whole = other.fract() == 0.0;
        if other != number
            && other.is_finite()
            && (is_whole || number.fract() != 0.0)
            && (other >= 0.0 || !node.parent().is(Kind::Unary))
        {
            // Nobody writes `+ 0` or `* 1`, and dropping the operand is an edit of its own.
            let is_pointless = matches!(node.parent().kind(), Kind::Binary | Kind::Update)
                && (other <= 0.0 || (other == 1.0 && !node.parent().label().starts_with(['+', '-'])));
            let is_listed = matches!(node.parent().kind(), Kind::List | Kind::Tuple | Kind::Set)
                && node.parent().child(3).is_some();
            let oddness = if is_pointless {
                3.0
            } else if is_listed {
                2.0
            } else if other < 0.0 {
                0.6
            } else {
                0.0
            };
            replace_all(
                node,
                cost + oddness,
                &format!("{}{}", other + 0.0, if is_whole { suffix } else { "" }),
                moves,
            );
        }
    }
    Some(())
}

pub fn texts<'a>(node: Node<'a>, moves: &mut Moves<'a, '_>) -> Option<()> {
    let written = Some(node.text()).filter(|_| matches!(node.kind(), Kind::Text | Kind::Format))?;
    let open = written.find(['\'', '"'])? + 1;
    let inner =
        written.get(open..written.len() - 1).filter(|inner| !inner.starts_with(&written[open - 1..open]))?;
    let mut others: Vec<(f64, String)> = Vec::new();
    for (old, new) in
        moves.words.mismatch.map(|sides| differences(&sides.actual, &sides.expected)).unwrap_or_default()
    {
        let places = inner.match_indices(&old).map(|(at, _)| at).take(40);
        others.extend(places.map(|at| (2.4, [&inner[..at], &new, &inner[at + old.len()..]].concat())));
    }
    let (characters, upper) = (Vec::from_iter(inner.chars()), inner.to_uppercase());
    let without = |at: usize| String::from_iter(characters[..at].iter().chain(&characters[at + 1..]));
    others.extend(
        (0..characters.len()).filter(|_| characters.len() <= LONGEST_BORROWED).map(|at| (3.6, without(at))),
    );
    let is_short = characters.len() <= 2;
    others.extend(["", " "].map(|other| (if is_short { 2.3 } else { 5.0 }, other.to_owned())));
    // In a pattern, the case of a letter is no matter of spelling.
    let recased = [(3.4, inner.to_lowercase()), (3.4, format!("{inner}{upper}")), (3.6, upper)];
    others.extend(
        recased
            .into_iter()
            .filter(|_| !inner.contains('\\'))
            .chain([(3.6, characters.iter().rev().collect())]),
    );
    let brackets = ["(", ")", "[", "]", "{", "}", "<", ">"];
    others.extend(
        brackets.iter().filter(|_| brackets.contains(&inner)).map(|other| (3.2, (*other).to_owned())),
    );
    for (cost, other) in others.into_iter().filter(|(_, other)| other != inner) {
        replace_all(node, cost, &[&written[..open], &other, &written[written.len() - 1..]].concat(), moves);
    }
    let known = moves
        .words
        .scope
        .all_of(Kind::Text)
        .filter(|other| other.text() != written && !other.parent().is(Kind::Expression));
    moves.add(3.3, known.take(8).map(|other| node.replace(other.text())));
    Some(())
}

/// What would have to be replaced in one text, and by what, to make the other.
fn differences(actual: &str, expected: &str) -> Vec<(String, String)> {
    let mut all = Vec::new();
    for diff in
        [similar::TextDiff::from_chars(actual, expected), similar::TextDiff::from_words(actual, expected)]
    {
        for change in diff.ops().iter().filter(|change| change.tag() != similar::DiffTag::Equal).take(3) {
            let old = String::from_iter(change.old_range().filter_map(|at| diff.old_slice(at)));
            let new = String::from_iter(change.new_range().filter_map(|at| diff.new_slice(at)));
            let [old, new] = [old, new].map(|text| text.trim_matches(['\'', '"']).replace('\n', "\\n"));
            let is_whole_answer =
                new == expected.trim().trim_matches(['\'', '"']) && !old.eq_ignore_ascii_case(&new);
            let is_a_mend = new.chars().count() <= LONGEST_BORROWED
                && !new.contains(char::is_numeric)
                && !is_whole_answer;
            all.extend(is_a_mend.then_some((old, new)));
        }
    }
    all
}
