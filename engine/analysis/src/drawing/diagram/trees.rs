//! Nodes that have children, as trees side by side. A chain is a tree in which each has one.

use std::collections::{HashMap, HashSet};

use blockwise_recording::log::ObjectId;

/// Each node's children. The first half stand to its left, and None holds the place of a missing one.
pub type Children = HashMap<ObjectId, Vec<Option<ObjectId>>>;

/// A tree's nodes from left to right, each with its depth.
pub type Tree = Vec<(ObjectId, usize)>;

/// Each node is in one tree, even if it has two parents or is on a cycle.
pub fn of(nodes: &[ObjectId], children: &Children) -> Vec<Tree> {
    let below: HashSet<ObjectId> = nodes.iter().flat_map(|node| &children[node]).flatten().copied().collect();
    let mut left = HashSet::from_iter(nodes.iter().copied());
    let roots = nodes.iter().filter(|node| !below.contains(node)).chain(nodes);
    let trees = roots.map(|&root| {
        let mut tree = Tree::new();
        walk(root, 0, children, &mut left, &mut tree);
        tree
    });
    trees.filter(|tree| !tree.is_empty()).collect()
}

fn walk(node: ObjectId, depth: usize, children: &Children, left: &mut HashSet<ObjectId>, tree: &mut Tree) {
    if !left.remove(&node) {
        return;
    }
    let (before, after) = children[&node].split_at(children[&node].len() / 2);
    before.iter().flatten().for_each(|&child| walk(child, depth + 1, children, left, tree));
    tree.push((node, depth));
    after.iter().flatten().for_each(|&child| walk(child, depth + 1, children, left, tree));
}
