//! Another function or method, and other arguments.

use blockwise_analysis::tree::{Kind, Node};

use super::Moves;

/// Those of a family are mistaken for each other. The first two are so most often.
const FAMILIES: [&str; 20] = [
    "min max sum len",
    "any all",
    "floor ceil round",
    "int float round str",
    "lower upper swapcase title capitalize",
    "islower isupper isalpha isdigit isalnum",
    "startswith endswith",
    "lstrip rstrip strip",
    "find rfind index count",
    "append extend add insert",
    "pop popleft remove",
    "keys values items",
    "left right",
    "sin cos",
    "sorted reversed list set tuple",
    "sort reverse",
    "ord chr",
    "union intersection difference",
    "bisect_left bisect_right",
    "next prev",
];

pub fn change<'a>(node: Node<'a>, moves: &mut Moves<'a, '_>) -> Option<()> {
    if node.is(Kind::Attribute) || (node.is_called() && node.is(Kind::Name)) {
        for family in FAMILIES.map(|family| Vec::from_iter(family.split(' '))) {
            let Some(own) = family.iter().position(|name| *name == node.label()) else { continue };
            for (at, other) in family.iter().enumerate().filter(|(at, _)| *at != own) {
                moves.one(if own.max(at) < 2 { 1.8 } else { 3.0 }, node.rename(other));
            }
        }
        let is_sibling = |other: &Node<'_>| match node.child(0) {
            Some(owner) => other.is(Kind::Attribute) && other.child(0).is_some_and(|own| own.is_like(owner)),
            None => {
                other.is(Kind::Function)
                    && node.tree.root().all_of(Kind::Function).any(|own| own.label() == node.label())
            }
        };
        let siblings =
            node.tree.root().all().filter(|other| is_sibling(other) && other.label() != node.label());
        moves.add(3.0, siblings.take(20).map(|other| node.rename(other.label())));
    }
    let last = node.of(Kind::Call)?.children().last()?;
    let further = |argument: &str| match node.child(1) {
        Some(_) => node.splice(last.outer().end..last.outer().end, format!(", {argument}")),
        None => node.splice(node.range().end - 1..node.range().end - 1, argument),
    };
    if !node.parent().is(Kind::Expression) {
        moves.add(2.8, node.method().map(|(owner, _)| node.replace_with(owner)));
        moves.add(
            3.0,
            node.child(1)
                .filter(|first| node.callee().is_some() && !first.is(Kind::Keyword))
                .map(|first| node.replace_with(first)),
        );
    }
    let name = node.callee().or(node.method().map(|(_, name)| name))?;
    let has = |keyword: &str| {
        node.children().any(|argument| argument.is(Kind::Keyword) && argument.label() == keyword)
    };
    if ["sort", "sorted"].contains(&name) && !has("reverse") {
        moves.one(2.2, further("reverse=True"));
    }
    if ["sort", "sorted", "min", "max"].contains(&name) && !has("key") {
        let keys = ["len", "lambda item: item[1]", "lambda item: item[0]", "abs", "str.lower"];
        moves.add(4.0, keys.map(|key| further(&format!("key={key}"))));
    }
    match (name, node.children().count() - 1) {
        ("range", 1) => {
            moves.add(2.6, ["1", "2"].map(|start| last.replace(format!("{start}, {}", last.text()))));
        }
        ("range", 2) => moves.add(3.4, ["-1", "2"].map(further)),
        ("enumerate" | "round", 1) => moves.add(3.2, ["1", "2"].map(further)),
        ("get", 1) | ("pop", 0) => moves.one(2.6, further("0")),
        ("pop" | "split" | "strip" | "sort", 1) => moves.one(2.8, last.replace("")),
        ("print", _) if !has("end") => moves.add(3.2, ["end=''", "end=' '", "sep=''"].map(further)),
        ("append", 1) => {
            moves.add(3.8, node.child(0)?.rename("insert").and(&last.replace(format!("0, {}", last.text()))));
        }
        _ => {}
    }
    Some(())
}
