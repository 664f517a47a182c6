//! Merges a scope's sites into basic blocks.

use blockwise_recording::program::{
    Block, BlockId, Edge, EdgeKind, Program, ScopeId, SiteId, SiteKind, Target,
};

use super::flow::{Flow, Node};

pub fn merge(program: &mut Program, scope: ScopeId, flow: &Flow) {
    let mut ways_in = vec![0; flow.nodes.len()];
    for to in flow.nodes.iter().flat_map(|node| &node.edges).filter_map(|(_, to)| *to) {
        ways_in[(to - flow.first) as usize] += 1;
    }
    let first_block = program.blocks.len();
    for (index, site) in (0..flow.nodes.len()).zip(flow.first..) {
        let is_loop_header = matches!(program.site(site).kind, SiteKind::While | SiteKind::For);
        let goes_on = index > 0
            && ways_in[index] == 1
            && !is_loop_header
            && runs_into(&flow.nodes[index - 1], &flow.nodes[index], site);
        if !goes_on {
            program.blocks.push(Block { scope, sites: Vec::new(), edges: Vec::new() });
        }
        let block = program.blocks.len() - 1;
        program.blocks[block].sites.push(site);
        program.sites[site as usize].block = block as BlockId;
    }
    for block in &mut program.blocks[first_block..] {
        let last = &flow.nodes[(block.sites[block.sites.len() - 1] - flow.first) as usize];
        let target = |to: Option<SiteId>| {
            to.map_or(Target::Exit, |site| Target::Block(program.sites[site as usize].block))
        };
        block.edges = last.edges.iter().map(|&(kind, to)| Edge { kind, to: target(to) }).collect();
    }
    let scope = &mut program.scopes[scope as usize];
    scope.blocks = (first_block as BlockId..program.blocks.len() as BlockId).collect();
    scope.entry = scope.blocks.first().map_or(Target::Exit, |&block| Target::Block(block));
}

/// Whether `node` has no way on but to `next`, and both have the same handlers.
fn runs_into(node: &Node, next: &Node, next_site: SiteId) -> bool {
    let is_handler = |edge: &&(EdgeKind, Option<SiteId>)| edge.0 == EdgeKind::Exception && edge.1.is_some();
    !node.ends_block
        && node.edges.iter().filter(|edge| !is_handler(edge)).eq([&(EdgeKind::Next, Some(next_site))])
        && node.edges.iter().filter(is_handler).eq(next.edges.iter().filter(is_handler))
}
