//! The column and level of each linked node, chosen so that it moves as little as it can during a run.

use std::collections::{BTreeSet, HashMap};

use blockwise_recording::log::ObjectId;

use super::trees::Tree;

pub struct Seating {
    seats: HashMap<ObjectId, Seat>,
    pub levels: usize,
}

/// Where a node is when the most of them are linked.
struct Seat {
    tree: usize,
    column: usize,
    depth: usize,
}

/// Each node's column and level, and how many columns there are.
pub type Places = (HashMap<ObjectId, (usize, usize)>, usize);

impl Seating {
    /// From all the nodes as trees, at several moments.
    pub fn of(forests: &[Vec<Tree>]) -> Option<Self> {
        let (fullest, mut seats) = (forests.iter().min_by_key(|forest| forest.len())?, HashMap::new());
        for (tree, nodes) in fullest.iter().enumerate() {
            for &(node, depth) in nodes {
                seats.insert(node, Seat { tree, column: seats.len(), depth });
            }
        }
        Some(Self { seats, levels: forests.iter().flatten().flatten().map(|(_, depth)| depth + 1).max()? })
    }

    pub fn has(&self, node: ObjectId) -> bool {
        self.seats.contains_key(&node)
    }

    /// A tree of which no node is in sight takes no room.
    pub fn in_a_row(&self, nodes: &[ObjectId]) -> Places {
        let in_use: BTreeSet<usize> = nodes.iter().map(|node| self.seats[node].tree).collect();
        let seats = self.seats.values().filter(|seat| in_use.contains(&seat.tree));
        let columns: BTreeSet<usize> = seats.map(|seat| seat.column).collect();
        let place = |&node: &ObjectId| (node, (columns.range(..self.seats[&node].column).count(), 0));
        (nodes.iter().map(place).collect(), columns.len())
    }

    /// Nodes swap columns only so far as left must stay left.
    pub fn as_trees(&self, nodes: &[ObjectId], trees: &[Tree]) -> Places {
        let (mut places, columns) = self.in_a_row(nodes);
        for tree in trees {
            let taken: BTreeSet<usize> = tree.iter().map(|(node, _)| places[node].0).collect();
            let top = tree.iter().map(|(node, _)| self.seats[node].depth).min().unwrap_or(0);
            places
                .extend(tree.iter().zip(taken).map(|(&(node, depth), column)| (node, (column, top + depth))));
        }
        (places, columns)
    }
}
