//! A scope's control-flow graph, laid out in source order so that it reads like the code.
//!
//! Each node has a row to itself, so an edge can pass beside any of them: down the right to skip
//! ahead, and up the left to loop.

use std::collections::BTreeSet;

use blockwise_project::text::{count, one_line, thousands};
use blockwise_recording::Recording;
use blockwise_recording::program::{EdgeKind, ScopeId, ScopeKind, SiteId, Target};
use rustc_hash::FxHashMap;

use super::{Point, Rect, clip, width_of};
use crate::flow::{Counts, Passage};

pub const LINE: f64 = 18.0;
pub const PADDING: f64 = 5.0;
/// For the line numbers, left of the code.
pub const GUTTER: f64 = 30.0;
const LONGEST_CODE: usize = 44;
const NARROWEST: f64 = 150.0;
const INDENT: f64 = 16.0;
const ROW_GAP: f64 = 24.0;
const PORT_GAP: f64 = 16.0;
const LANE: f64 = 10.0;
const MARGIN: f64 = 12.0;
/// Of the labels' smaller font.
const LABEL_CHARACTER: f64 = 6.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// None for the way in.
    pub target: Option<Target>,
    pub rect: Rect,
    pub lines: Vec<NodeLine>,
    pub visits: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NodeLine {
    pub site: Option<SiteId>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub passage: Passage,
    pub count: usize,
    pub points: Vec<Point>,
    pub label: String,
    /// Where its baseline starts.
    pub label_at: Point,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// Those that were never taken come first, to be drawn beneath the rest.
    pub edges: Vec<Edge>,
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Below,
    Right,
}

/// An edge between two rows, before it is routed.
struct Route {
    from: usize,
    to: usize,
    side: Side,
    edge: Edge,
}

impl Graph {
    /// The ways out of a node, in words, for those who cannot see them.
    pub fn ways_from(&self, recording: &Recording, node: &Node) -> Vec<String> {
        let program = recording.program();
        let way = |edge: &Edge| {
            let to = match edge.passage.to {
                Target::Block(block) => {
                    let first = program.block(block).sites.first();
                    first.map_or("the next block".to_owned(), |&site| {
                        format!("line {}", program.site(site).span.line)
                    })
                }
                Target::Exit => "the end".to_owned(),
            };
            let way = match edge.passage.kind {
                EdgeKind::Next => "On to",
                EdgeKind::True => "If true, to",
                EdgeKind::False => "If false, to",
                EdgeKind::Loop => "Back to",
                EdgeKind::Resume => "When resumed, to",
                EdgeKind::Exception => "On an exception, to",
            };
            let taken = if edge.count == 0 { "never".to_owned() } else { count(edge.count, "time") };
            format!("{way} {to}: {taken}")
        };
        self.edges
            .iter()
            .filter(|edge| edge.passage.from.map(Target::Block) == node.target)
            .map(way)
            .collect()
    }

    pub fn of(recording: &Recording, scope: ScopeId, counts: &Counts) -> Self {
        let mut nodes = nodes(recording, scope, counts);
        let mut routes = routes(recording, scope, counts);
        // An edge that leaves by a side does so below the place where the edges on that side arrive.
        let ports = |row: usize, side: Side, routes: &[Route]| {
            let on_side = routes.iter().filter(|route| route.side == side);
            (on_side.clone().any(|route| route.to == row), on_side.filter(|route| route.from == row).count())
        };
        let mut y = MARGIN;
        for (row, node) in nodes.iter_mut().enumerate() {
            let most = [Side::Left, Side::Right]
                .map(|side| ports(row, side, &routes))
                .map(|(enters, leaving)| usize::from(enters) + leaving);
            node.rect.height = (node.lines.len() as f64 * LINE + 2.0 * PADDING)
                .max(most[0].max(most[1]) as f64 * PORT_GAP + 4.0);
            (node.rect.y, y) = (y, y + node.rect.height + ROW_GAP);
        }
        for at in 0..routes.len() {
            let Route { from, to, side, .. } = routes[at];
            let earlier =
                routes[..at].iter().filter(|route| (route.from, route.side) == (from, side)).count() as f64;
            let [(leaves_below, leaving), (_, leaving_target)] =
                [from, to].map(|row| ports(row, side, &routes));
            let (source, target) = (nodes[from].rect, nodes[to].rect);
            let port = |rect: Rect, place: f64, places: usize| {
                rect.y + rect.height / 2.0 + (place - (places as f64 - 1.0) / 2.0) * PORT_GAP
            };
            let start = port(source, f64::from(leaves_below) + earlier, usize::from(leaves_below) + leaving);
            let x = source.x.max(target.x) + 22.0 + 100.0 * earlier;
            routes[at].edge.points = match side {
                Side::Below => vec![(x, source.bottom()), (x, target.y)],
                Side::Left => vec![(source.x, start), (target.x, port(target, 0.0, 1 + leaving_target))],
                Side::Right => {
                    vec![(source.right(), start), (target.right(), port(target, 0.0, 1 + leaving_target))]
                }
            };
        }
        let right = nodes[0].rect.right();
        let left_reach = lay_lanes(&mut routes, Side::Left, 0.0);
        let right_reach = lay_lanes(&mut routes, Side::Right, right);
        let shift = MARGIN + left_reach;
        nodes.iter_mut().for_each(|node| node.rect.x += shift);
        let mut edges: Vec<Edge> = routes.into_iter().map(|route| labelled(route, shift)).collect();
        edges.sort_by_key(|edge| edge.count > 0);
        Self { nodes, edges, width: shift + right + right_reach + MARGIN, height: y - ROW_GAP + MARGIN }
    }
}

fn nodes(recording: &Recording, id: ScopeId, counts: &Counts) -> Vec<Node> {
    let (program, scope) = (recording.program(), recording.program().scope(id));
    let code = |span| clip(&one_line(program.text(span)), LONGEST_CODE);
    let margin = |block| program.indentation(program.site(program.block(block).sites[0]).span).len();
    let margins: BTreeSet<usize> = scope.blocks.iter().map(|&block| margin(block)).collect();
    let node = |target: Option<Target>, lines: Vec<NodeLine>, x| {
        let arrives =
            |passage: &Passage| target.map_or(passage.from.is_none(), |target| passage.to == target);
        let visits = counts.iter().filter(|(passage, _)| arrives(passage)).map(|(_, count)| count).sum();
        Node { target, rect: Rect { x, ..Rect::default() }, lines, visits }
    };
    let title = if scope.kind == ScopeKind::Module { scope.name.clone() } else { code(scope.span) };
    let mut nodes = vec![node(None, vec![NodeLine { site: None, text: title }], 0.0)];
    for &block in &scope.blocks {
        let lines = program
            .block(block)
            .sites
            .iter()
            .map(|&site| NodeLine { site: Some(site), text: code(program.site(site).span) });
        nodes.push(node(
            Some(Target::Block(block)),
            lines.collect(),
            INDENT * margins.range(..margin(block)).count() as f64,
        ));
    }
    nodes.push(node(Some(Target::Exit), vec![NodeLine { site: None, text: "exit".to_owned() }], 0.0));
    let right = nodes.iter().map(Node::reach).fold(0.0, f64::max).ceil();
    nodes.iter_mut().for_each(|node| node.rect.width = right - node.rect.x);
    nodes
}

impl Node {
    /// How far right it must reach, with room after its code for a score.
    fn reach(&self) -> f64 {
        let code = self.lines.iter().map(|line| width_of(&line.text)).fold(0.0, f64::max);
        self.rect.x + (GUTTER + code + 38.0).max(NARROWEST)
    }
}

fn routes(recording: &Recording, id: ScopeId, counts: &Counts) -> Vec<Route> {
    let (program, scope) = (recording.program(), recording.program().scope(id));
    let mut passages = vec![Passage { from: None, kind: EdgeKind::Next, to: scope.entry }];
    for &block in &scope.blocks {
        let leaving = program.block(block).edges.iter().map(|edge| Passage {
            from: Some(block),
            kind: edge.kind,
            to: edge.to,
        });
        let escape = Passage { from: Some(block), kind: EdgeKind::Exception, to: Target::Exit };
        let escapes = counts.contains_key(&escape) && leaving.clone().all(|passage| passage != escape);
        passages.extend(leaving.chain(escapes.then_some(escape)));
    }
    let row = |target| match target {
        Target::Block(block) => (block - scope.blocks[0]) as usize + 1,
        Target::Exit => scope.blocks.len() + 1,
    };
    let route = |passage: Passage| {
        let (from, to) = (passage.from.map_or(0, |block| row(Target::Block(block))), row(passage.to));
        let count = counts.get(&passage).copied().unwrap_or(0);
        let word = match passage.kind {
            EdgeKind::Next => "",
            EdgeKind::True => "true",
            EdgeKind::False => "false",
            EdgeKind::Loop => "loop",
            EdgeKind::Resume => "resume",
            EdgeKind::Exception => "exception",
        };
        let label = if count == 0 {
            word.to_owned()
        } else {
            format!("{word} ×{}", thousands(count)).trim_start().to_owned()
        };
        let side = match to {
            _ if to <= from => Side::Left,
            _ if to == from + 1 && passage.kind != EdgeKind::Exception => Side::Below,
            _ => Side::Right,
        };
        Route {
            from,
            to,
            side,
            edge: Edge { passage, count, points: Vec::new(), label, label_at: (0.0, 0.0) },
        }
    };
    passages.into_iter().map(route).collect()
}

fn label_width(edge: &Edge) -> f64 {
    edge.label.chars().count() as f64 * LABEL_CHARACTER
}

/// Takes the edges of one side out to their lanes, beyond the labels. Edges to one node share a lane,
/// and short ones lie innermost. Returns how far they reach from `border`.
fn lay_lanes(routes: &mut [Route], side: Side, border: f64) -> f64 {
    let mut on_side: Vec<&mut Route> = routes.iter_mut().filter(|route| route.side == side).collect();
    let room = |route: &&mut Route| label_width(&route.edge) + 12.0 - (route.edge.points[0].0 - border).abs();
    let labels = on_side.iter().map(room).fold(if on_side.is_empty() { 0.0 } else { 18.0 }, f64::max).ceil();
    let mut spans: FxHashMap<usize, (f64, f64)> = FxHashMap::default();
    for (to, y) in on_side.iter().flat_map(|route| route.edge.points.iter().map(|point| (route.to, point.1)))
    {
        spans.entry(to).and_modify(|span| *span = (span.0.min(y), span.1.max(y))).or_insert((y, y));
    }
    let mut spans: Vec<(usize, (f64, f64))> = spans.into_iter().collect();
    spans.sort_by_key(|&(to, (top, bottom))| ((bottom - top) as u32, to));
    let mut laid: Vec<((f64, f64), f64)> = Vec::new();
    for (to, span) in spans {
        let overlapping = laid.iter().filter(|(other, _)| other.0 <= span.1 && span.0 <= other.1);
        let reach = overlapping.map(|(_, reach)| reach + LANE).fold(labels, f64::max);
        laid.push((span, reach));
        let x = if side == Side::Left { border - reach } else { border + reach };
        for route in on_side.iter_mut().filter(|route| route.to == to) {
            let [start, end] = [route.edge.points[0], route.edge.points[1]];
            route.edge.points = vec![start, (x, start.1), (x, end.1), end];
        }
    }
    laid.iter().map(|(_, reach)| *reach).fold(0.0, f64::max)
}

fn labelled(Route { side, mut edge, .. }: Route, shift: f64) -> Edge {
    edge.points.iter_mut().for_each(|point| point.0 += shift);
    let (x, y) = edge.points[0];
    edge.label_at = match side {
        Side::Below => (x + 8.0, y + 15.0),
        Side::Left => (x - 5.0 - label_width(&edge), y - 4.0),
        Side::Right => (x + 5.0, y - 4.0),
    };
    edge
}
