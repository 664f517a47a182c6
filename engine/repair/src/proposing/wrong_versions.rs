//! The edits of a solution that its tests should catch.

use blockwise_analysis::tree::{Edit, Kind, Node};
use blockwise_project::literal::Literal;

use super::classes;
use super::solution::is_definition;
use crate::search::edits;

const MOST_EDITS: usize = 200;

pub struct WrongVersions<'a> {
    /// Of the function or class, and of what it uses.
    nodes: Vec<Node<'a>>,
}

impl<'a> WrongVersions<'a> {
    /// Of the whole script, if nothing has this name.
    pub fn of(name: &str, root: Node<'a>) -> Self {
        let own = root.children().filter(is_definition).find(|node| node.label() == name).unwrap_or(root);
        let inherited = if own.is(Kind::Class) { classes::lineage(own) } else { vec![own] };
        let parts = root.children().filter(|part| {
            own == root || inherited.contains(part) || (is_definition(part) && own.reads(part.label()))
        });
        Self { nodes: parts.flat_map(Node::all).collect() }
    }

    pub fn conditions(&self) -> impl Iterator<Item = Node<'a>> {
        let conditions = self.nodes.iter().filter_map(|node| match node.kind() {
            Kind::If | Kind::Elif => node.child(0),
            Kind::Return => node.child(0).and_then(|result| result.of(Kind::Compare)),
            Kind::Choice => node.child(1),
            Kind::Clause => node.child(2),
            _ => None,
        });
        conditions.filter(|condition| !condition.reads("__name__")).take(MOST_EDITS / 2)
    }

    /// Two for each condition, which fix it as true and as false.
    pub fn branches(&self) -> Vec<Edit> {
        self.conditions()
            .flat_map(|condition| ["True", "False"].map(|truth| condition.replace(truth)))
            .collect()
    }

    pub fn slips(&self) -> Vec<Edit> {
        let is_work =
            |node: &&Node<'_>| node.kind().is_statement() && !is_definition(node) && !node.is(Kind::Import);
        let statements = Vec::from_iter(self.nodes.iter().filter(is_work).map(|&node| (node, 1.0)));
        let likeliest = edits::all(&[], &statements, &[]).into_iter().take(MOST_EDITS).map(|slip| slip.edit);
        likeliest.chain(self.nodes.iter().flat_map(|&node| oversights(node))).collect()
    }
}

/// What students leave undone, which is no small edit of the right text.
fn oversights(node: Node<'_>) -> Vec<Edit> {
    let is_refusal = node.is(Kind::If) && node.last_statement().is(Kind::Raise);
    match (node.kind(), node.child(0)) {
        // An option is ignored, or has another default.
        (Kind::Parameter, Some(default)) if node.parent().is(Kind::Function) => {
            let others = match default.literal() {
                Some(Literal::Bool(_)) => Vec::from_iter(default.negate()),
                Some(Literal::Int(_) | Literal::Float(..)) => {
                    ["+", "-"].map(|way| default.offset(way)).to_vec()
                }
                _ => Vec::new(),
            };
            let ignored = node.parent().insert_first(&format!("{} = {}", node.label(), default.text()));
            ignored.into_iter().chain(others).collect()
        }
        // A refusal is only of the plainest case, or comes after the change.
        (_, Some(condition)) if is_refusal => {
            let sides = condition
                .all_of(Kind::Compare)
                .flat_map(Node::children)
                .filter(|side| side.literal().is_none());
            let blunted = sides.flat_map(|side| ["0", "1"].map(|bound| side.replace(bound)));
            let change = node.next().filter(|next| !next.text().contains('\n'));
            let target = change.and_then(Node::assignment).and_then(|(target, _)| target.of(Kind::Subscript));
            let harms = change
                .map(|change| change.text().to_owned())
                .into_iter()
                .chain(target.map(|item| format!("del {}", item.text())));
            let done_first =
                |harm| node.last_statement().insert_before(&format!("try: {harm}\nexcept Exception: pass"));
            blunted.chain(harms.filter_map(done_first)).collect()
        }
        _ => Vec::new(),
    }
}
