//! Control dependence: the branches that decide whether a block runs (Ferrante, Ottenstein and Warren, 1987).

use blockwise_recording::program::{BlockId, EdgeKind, Program, Scope, SiteId, Target};
use petgraph::algo::dominators;
use petgraph::graph::{DiGraph, NodeIndex};

/// For each of a scope's blocks in order, the branches that it depends on directly.
pub fn deciders(program: &Program, scope: &Scope) -> Vec<Vec<SiteId>> {
    let exit = scope.blocks.len();
    let node =
        |target| if let Target::Block(block) = target { (block - scope.blocks[0]) as usize } else { exit };
    let last_site = |block: BlockId| *program.block(block).sites.last().expect("a block has a site");
    let successors = |&block: &BlockId| {
        let edges = &program.block(block).edges;
        // Any statement may raise, which does not make it a condition of all that follows.
        let always_raises = edges.iter().all(|edge| edge.kind == EdgeKind::Exception);
        let mut next: Vec<usize> = edges
            .iter()
            .filter(|edge| always_raises || edge.kind != EdgeKind::Exception)
            .map(|edge| node(edge.to))
            .collect();
        // The exit must be reachable from a `while True`.
        next.extend((program.site(last_site(block)).loop_end.is_some() && next.len() == 1).then_some(exit));
        next
    };
    let successors: Vec<Vec<usize>> = scope.blocks.iter().map(successors).collect();
    let mut reversed = DiGraph::<(), ()>::new();
    (0..=exit).for_each(|_| _ = reversed.add_node(()));
    for (from, next) in successors.iter().enumerate() {
        next.iter().for_each(|&to| _ = reversed.add_edge(NodeIndex::new(to), NodeIndex::new(from), ()));
    }
    let tree = dominators::simple_fast(&reversed, NodeIndex::new(exit));
    let post_dominator = |&node: &usize| tree.immediate_dominator(NodeIndex::new(node)).map(NodeIndex::index);
    let mut deciders = vec![Vec::new(); exit];
    for (from, next) in successors.iter().enumerate() {
        let branch = last_site(scope.blocks[from]);
        for &to in next.iter().filter(|_| program.site(branch).kind.is_branch()) {
            let decided = std::iter::successors(Some(to), post_dominator)
                .take_while(|&node| node != exit && Some(node) != post_dominator(&from));
            decided.for_each(|node| deciders[node].push(branch));
        }
    }
    deciders
}
