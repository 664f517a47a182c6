//! Another value in place of one, the same values in another order, and a value adjusted.

use blockwise_analysis::tree::{Edit, Kind, Node};

use super::vocabulary::Sort;
use super::{Moves, ranked};

/// Whether it is a value of its own, and not what is called or a part of a constant.
fn is_value(node: Node<'_>) -> bool {
    let parent = node.parent();
    let is_part = parent.is(Kind::Expression) || (parent.is(Kind::Unary) && node.is(Kind::Number));
    node.kind().is_expression() && !node.is_target() && !node.is(Kind::Slice) && !node.is_called() && !is_part
}

pub fn replace<'a>(node: Node<'a>, moves: &mut Moves<'a, '_>) -> Option<()> {
    let is_assigned =
        node.is(Kind::Name) && node.parent().assignment().is_some_and(|(target, _)| target == node);
    (is_assigned || is_value(node)).then_some(())?;
    let is_answer = node.parent().is(Kind::Return);
    let (words, own) = (moves.words, moves.words.sort(node));
    let distance = |sort: Sort| {
        own.distance(sort).min(if is_answer { words.wanted.distance(sort) + 0.3 } else { f64::MAX })
    };
    let names = words.names_at(node);
    let crowd = (names.iter().filter(|(_, sort)| distance(*sort) < 1.0).count().max(1) as f64).ln() / 2.0;
    let first = match node.kind() {
        Kind::Name => 2.0 + f64::from(u8::from(is_assigned)) / 2.0,
        _ if node.all().count() <= 4 => 3.8,
        _ => 5.0,
    };
    for &(name, sort) in names.iter().filter(|(name, _)| node.name() != Some(name)) {
        // As in `x <= x`.
        let is_doubled = matches!(node.parent().kind(), Kind::Compare | Kind::Binary)
            && node.parent().label() != "*"
            && node.parent().children().any(|other| other.name() == Some(name));
        moves.add(first + crowd + distance(sort), (!is_doubled).then(|| node.replace(name)));
        let twins = node.statement().all().filter(|twin| {
            twin.name().is_some() && twin.name() == node.name() && twin.statement() == node.statement()
        });
        if twins.clone().count() > 1 && twins.clone().next() == Some(node) {
            moves.add(first + crowd + distance(sort) + 0.8, Edit::all(twins.map(|twin| twin.replace(name))));
        }
        if sort.has_items() && !is_assigned {
            moves.one(
                if is_answer { 3.6 } else { 4.2 } + distance(Sort::Int),
                node.replace(format!("len({name})")),
            );
            let indexes =
                names.iter().filter(|(_, sort)| *sort == Sort::Int).map(|(index, _)| *index).take(3);
            let picks = indexes
                .chain(["0", "-1"])
                .filter(|_| sort.is_sequence() && distance(words.item_sort(name)) < 1.0);
            moves.add(4.8, picks.map(|index| node.replace(format!("{name}[{index}]"))));
        }
    }
    (!is_assigned).then_some(())?;
    let others = words
        .expressions_at(node)
        .into_iter()
        .filter(|(other, sort)| distance(*sort) < 1.0 && !node.contains(*other));
    others.for_each(|(other, sort)| moves.one(5.2 + distance(sort), node.replace_with(other)));
    let constants =
        [(Sort::Int, "0 1 -1"), (Sort::List, "[]"), (Sort::Text, "''"), (Sort::Bool, "True False")];
    for (sort, written) in constants.into_iter().filter(|(sort, _)| distance(*sort) < 1.0) {
        let first = if node.literal().is_some() { 3.0 } else { 4.6 };
        ranked(first + distance(sort), written)
            .for_each(|(cost, constant)| moves.one(cost, node.replace(constant)));
    }
    Some(())
}

pub fn rearrange<'a>(node: Node<'a>, moves: &mut Moves<'a, '_>) -> Option<()> {
    let parts = Vec::from_iter(node.children().skip(usize::from(node.is(Kind::Call))));
    match node.kind() {
        Kind::Binary => {
            let (left, right) = node.pair()?;
            moves.one(if right.text() == "1" { 1.7 } else { 2.5 }, node.replace_with(left));
            moves.one(3.0, node.replace_with(right));
            let is_symmetric = ["+", "*"].contains(&node.label()) && moves.words.sort(node).is_number();
            moves.add(2.4, left.swap(right).filter(|_| !is_symmetric));
            // The brackets of `(a + b) * c` may have been left out.
            for inner in [left, right]
                .into_iter()
                .filter(|inner| inner.is(Kind::Binary) && inner.outer() == inner.range())
            {
                let (near, far) = inner.pair()?;
                let grouped = if inner == left {
                    far.outer().start..node.range().end
                } else {
                    node.range().start..near.outer().end
                };
                moves.one(2.8, node.splice(grouped.clone(), format!("({})", &node.tree.text[grouped])));
            }
        }
        Kind::Compare if node.label().ends_with("in") => moves.add(2.4, parts[0].swap(parts[1])),
        Kind::Logic => {
            moves.add(2.8, parts.iter().filter_map(|part| part.remove_item()));
            moves.add(3.0, parts[1..].iter().filter_map(|part| part.swap(parts[0])));
        }
        Kind::List | Kind::Tuple | Kind::Set | Kind::Call if parts.len() > 1 => {
            let crowd = (parts.len() as f64).ln();
            moves.add(2.8 + crowd / 2.0, parts.iter().filter_map(|part| part.remove_item()));
            moves.add(1.8 + crowd, parts.windows(2).filter_map(|pair| pair[0].swap(pair[1])));
        }
        Kind::Choice => moves.add(2.2, parts[0].swap(parts[2])),
        Kind::Subscript if !node.is_target() => {
            moves.one(if parts[1].is(Kind::Slice) { 2.8 } else { 3.8 }, node.replace_with(parts[0]));
        }
        Kind::Slice => moves.add(3.3, parts.iter().map(|part| part.replace(""))),
        Kind::Clause => moves.add(3.5, parts.iter().skip(2).filter_map(|part| part.remove_item())),
        _ => {}
    }
    Some(())
}

/// `#` stands for the value.
const NUMBER_FORMS: [(f64, &str); 6] =
    [(3.4, "abs(#)"), (4.2, "int(#)"), (4.6, "round(#)"), (4.4, "str(#)"), (4.6, "[#]"), (4.8, "range(#)")];
const TEXT_FORMS: [(f64, &str); 9] = [
    (3.5, "#.lower()"),
    (4.2, "#.upper()"),
    (4.2, "#.strip()"),
    (4.2, "int(#)"),
    (4.6, "len(#)"),
    (4.6, "#.swapcase()"),
    (4.8, "#.split()"),
    (4.8, "set(#)"),
    (4.8, "float(#)"),
];
const LIST_FORMS: [(f64, &str); 11] = [
    (3.8, "sorted(#)"),
    (3.9, "list(#)"),
    (4.2, "set(#)"),
    (4.2, "len(#)"),
    (4.4, "sorted(#, reverse=True)"),
    (4.6, "tuple(#)"),
    (4.8, "sum(#)"),
    (4.8, "max(#)"),
    (4.8, "min(#)"),
    (4.8, "''.join(#)"),
    (5.0, "range(len(#))"),
];
const SEQUENCE_FORMS: [(f64, &str); 5] =
    [(4.0, "#[1:]"), (4.2, "#[:-1]"), (4.0, "#[::-1]"), (4.2, "#[0]"), (4.4, "#[-1]")];

pub fn adjust<'a>(node: Node<'a>, moves: &mut Moves<'a, '_>) -> Option<()> {
    (is_value(node) && node.literal().is_none()).then_some(())?;
    (!matches!(node.kind(), Kind::Tuple | Kind::List)).then_some(())?;
    let (sort, parent) = (moves.words.sort(node), node.parent());
    // It makes no difference in which of its terms a sum is adjusted.
    let is_term = parent.is(Kind::Binary) && ["+", "-"].contains(&parent.label());
    let (is_unknown, names) = (sort == Sort::Unknown, moves.words.names_at(node));
    let unsure = if is_unknown { 0.8 } else { 0.0 };
    if (sort.is_number() || is_unknown) && !is_term {
        let is_bound = parent.callee() == Some("range")
            || parent.is(Kind::Slice)
            || (parent.is(Kind::Subscript) && node.previous().is_some());
        moves.add(if is_bound { 2.2 } else { 3.3 } + unsure, ["+", "-"].map(|sign| node.offset(sign)));
        moves.one(
            4.4 + unsure,
            node.replace_as(Kind::Unary, "-", &format!("-{}", node.beside(Kind::Unary, "-"))),
        );
        let numbers = names
            .iter()
            .filter(|(_, sort)| sort.is_number() && !is_unknown)
            .take(4)
            .map(|(name, _)| (5.6, *name));
        for (cost, other) in [(4.6, "2")].into_iter().chain(numbers) {
            for (cost, operator) in
                ranked(cost + unsure, if other == "2" { "* / // ** %" } else { "+ - * /" })
            {
                moves.one(
                    cost,
                    node.replace_as(
                        Kind::Binary,
                        operator,
                        &format!("{} {operator} {other}", node.beside(Kind::Binary, operator)),
                    ),
                );
            }
        }
    }
    let forms = [
        (sort.is_number() || is_unknown, &NUMBER_FORMS[..]),
        (sort == Sort::Text, &TEXT_FORMS[..]),
        ((sort.has_items() && sort != Sort::Text) || is_unknown, &LIST_FORMS[..]),
        (sort.is_sequence() || is_unknown, &SEQUENCE_FORMS[..]),
    ];
    for (cost, form) in forms.into_iter().filter(|(applies, _)| *applies).flat_map(|(_, forms)| forms) {
        let value = if form.starts_with('#') { node.atom() } else { node.text().to_owned() };
        moves.one(cost + unsure, node.replace(form.replace('#', &value)));
        // Both sides of a comparison may need it.
        if let Some((_, other)) = parent
            .of(Kind::Compare)
            .and_then(Node::pair)
            .filter(|(left, other)| *left == node && other.literal().is_none())
        {
            moves.add(
                cost + unsure,
                node.replace(form.replace('#', &value)).and(&other.replace(form.replace('#', &other.atom()))),
            );
        }
    }
    let bounds = names.iter().filter(|(_, own)| *own == Sort::Int && sort.is_sequence()).take(3);
    moves.add(
        5.0,
        bounds
            .flat_map(|(name, _)| [format!("[:{name}]"), format!("[{name}:]"), format!("[{name}]")])
            .map(|part| node.replace(node.atom() + &part)),
    );
    let alike = names.iter().filter(|(name, own)| {
        *own == sort && sort.is_number() && !node.reads(name) && parent.is(Kind::Assign)
    });
    moves.add(
        5.6,
        alike.take(4).flat_map(|(name, _)| {
            ["max", "min"].map(|pick| node.replace(format!("{pick}({name}, {})", node.text())))
        }),
    );
    Some(())
}
