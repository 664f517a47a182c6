//! What a class of the solution offers to those who use it.

use blockwise_analysis::tree::{Kind, Node};
use blockwise_project::text::{leading_name, words};

const CHANGING: &str = "add append appendleft clear discard extend heappop heappush insert pop popitem popleft remove reverse setdefault sort update";

/// The class, and then those of the solution that it inherits from.
pub fn lineage<'a>(class: Node<'a>) -> Vec<Node<'a>> {
    let earlier = class.parent().children().filter(|other| other.is(Kind::Class) && other.precedes(class));
    let is_base = |base: &Node<'_>| class.children().any(|part| part.base() == Some(base.label()));
    let bases = earlier.filter(is_base);
    [class].into_iter().chain(bases.flat_map(lineage)).collect()
}

pub fn is_getter(method: Node<'_>) -> bool {
    method.decorators().any(|decorator| decorator.contains("property"))
}

pub fn is_setter(method: Node<'_>) -> bool {
    method.decorators().any(|decorator| decorator.contains(".setter"))
}

/// With those that it inherits and does not override.
pub fn methods(class: Node<'_>) -> Vec<Node<'_>> {
    let mut all: Vec<Node<'_>> = Vec::new();
    for method in lineage(class).into_iter().flat_map(|owner| owner.body().children()) {
        let overrides =
            |known: &Node<'_>| known.label() == method.label() && known.parent() != method.parent();
        all.extend((method.is(Kind::Function) && !all.iter().any(overrides)).then_some(method));
    }
    all
}

/// The declarations of a data class's own fields.
pub fn fields(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_data_class = class.decorators().any(|decorator| decorator.contains("dataclass"));
    let is_field = |node: &Node<'_>| {
        let name = leading_name(node.text());
        name != "try" && node.text()[name.len()..].trim_start().starts_with(':')
    };
    class.body().children().filter(move |node| is_data_class && is_field(node))
}

/// The public ones that the description names as code. Students may name the others as they like.
pub fn described_attributes<'a>(class: Node<'a>, description: &str) -> Vec<&'a str> {
    let is_named = |name: &&str| {
        let mentions = [
            format!("`{name}`"),
            format!(".{name}"),
            format!("attribute {name}"),
            format!("{name} attribute"),
        ];
        !name.starts_with('_') && mentions.iter().any(|mention| description.contains(mention))
    };
    let mut names = Vec::new();
    for owner in lineage(class) {
        let assigned =
            owner.all_of(Kind::Attribute).filter(|node| node.is_target() && node.base() == Some("self"));
        names.extend(assigned.map(Node::label).filter(is_named));
        // The starter code shows these.
        names.extend(fields(owner).map(|field| leading_name(field.text())));
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// Whether another method calls it, and students are not told to write it.
pub fn is_helper(method: Node<'_>, class: Node<'_>, description: &str) -> bool {
    let name = method.label();
    let is_private = name.starts_with('_') && !name.ends_with("__");
    is_private
        || (is_used_by(&methods(class), method)
            && !description.is_empty()
            && !words(description).any(|word| word == name))
}

pub fn is_used_by(others: &[Node<'_>], method: Node<'_>) -> bool {
    let mut uses = others
        .iter()
        .filter(|other| other.label() != method.label())
        .flat_map(|other| other.all_of(Kind::Attribute));
    uses.any(|field| field.label() == method.label() && field.child(0).and_then(Node::name) == Some("self"))
}

/// Whether it, or one of these other methods that it uses, assigns to a part of something or changes a collection.
pub fn may_change(method: Node<'_>, others: &[Node<'_>]) -> bool {
    let changes = |node: Node<'_>| {
        (node.is_target() && node.name().is_none())
            || node.is(Kind::Delete)
            || node.method().is_some_and(|(_, name)| CHANGING.split(' ').any(|known| known == name))
    };
    let mut used = others.iter().filter(|&&other| other == method || is_used_by(&[method], other));
    used.any(|method| method.all().any(changes))
}
