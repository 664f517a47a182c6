//! An adjacency dict, list or matrix as a graph.

use blockwise_recording::Recording;
use blockwise_recording::log::{ObjectId, ObjectKind, Value};

use super::search::Search;
use super::sight::{Moment, Sighting, entries, has_word, label};
use super::{
    Diagram, LINE, Label, Link, MARGIN, Mark, NODE_HEIGHT, Node, as_number, node_width, samples, springs,
};
use crate::drawing::{Point, clip};

const MOST_NODES: usize = 40;
const EDGE: f64 = 62.0;
const GRAPH_WORDS: [&str; 3] = ["graph", "adj", "neighb"];
const GRID_WORDS: [&str; 4] = ["board", "grid", "maze", "image"];

pub struct Plan {
    is_matrix: bool,
    /// Its shape alone says that it is a graph.
    is_evident: bool,
    /// Of a pair such as `("B", 4)`, which part is the node.
    node_part: usize,
    places: Vec<(String, Point)>,
    node_width: f64,
    size: Point,
}

#[derive(PartialEq)]
struct Edge {
    from: String,
    to: String,
    weight: Option<String>,
}

impl Plan {
    pub fn of(recording: &Recording, graph: ObjectId) -> Option<Self> {
        let end = recording.steps().len();
        let rows_at = |time| Some(entries(recording, graph, time)).filter(|rows| rows.len() <= MOST_NODES);
        let rows = recording.holds_objects(graph).then(|| rows_at(end))??;
        let rows: Vec<ObjectId> = rows.iter().map(|&(_, row)| row.as_object()).collect::<Option<_>>()?;
        let is_row = |&row: &ObjectId| {
            recording.class_of(row).0 != ObjectKind::Fields && recording.length(row, end) <= MOST_NODES
        };
        let is_list = Some(recording.class_of(graph).0 == ObjectKind::List)
            .filter(|_| rows.len() > 1 && rows.iter().all(is_row))?;
        let is_matrix = is_list
            && rows
                .iter()
                .all(|&row| recording.length(row, end) == rows.len() && !recording.holds_objects(row));
        let times = samples(rows.iter().chain([&graph]).flat_map(|&object| recording.edit_times(object)));
        let blank = |node_part| Self {
            is_matrix,
            is_evident: false,
            node_part,
            places: Vec::new(),
            node_width: 0.0,
            size: (0.0, 0.0),
        };
        let keys = Vec::from_iter(
            entries(recording, graph, end).into_iter().map(|(key, _)| label(recording, key, end)),
        );
        let inward = |plan: &Self| {
            plan.read(recording, graph, end)
                .1
                .iter()
                .filter(|edge| keys.contains(&edge.to) && edge.to != edge.from)
                .count()
        };
        // A pair may also be a node itself, as in a maze.
        let mut plan = [usize::MAX, 1, 0].map(blank).into_iter().max_by_key(inward)?;
        let (mut nodes, mut edges) = (Vec::new(), Vec::new());
        for time in times.into_iter().filter(|&time| rows_at(time).is_some()) {
            let (now, links) = plan.read(recording, graph, time);
            now.into_iter().for_each(|node| nodes.extend((!nodes.contains(&node)).then_some(node)));
            let index = |name: &String| nodes.iter().position(|node| node == name);
            edges.extend(links.iter().filter_map(|edge| index(&edge.from).zip(index(&edge.to))));
        }
        let last = plan.read(recording, graph, end).1;
        if nodes.len() > MOST_NODES || inward(&plan) == 0 {
            return None;
        }
        plan.is_evident = match is_list {
            false => {
                2 * inward(&plan) > last.len() && (1..last.len()).all(|at| !last[..at].contains(&last[at]))
            }
            true => {
                is_matrix
                    && rows.len() > 2
                    && last.iter().all(|edge| {
                        edge.weight.is_none() && edge.from != edge.to && edge.reverse_in(&last).is_some()
                    })
            }
        };
        plan.lay_out(nodes, &edges);
        Some(plan)
    }

    pub fn is_likely(&self, names: &[&str]) -> bool {
        let is_named = |words| names.iter().any(|name| has_word(name, words));
        is_named(&GRAPH_WORDS[..]) || (self.is_evident && !is_named(&GRID_WORDS[..]))
    }

    fn lay_out(&mut self, nodes: Vec<String>, edges: &[(usize, usize)]) {
        let points = springs::place(nodes.len(), edges);
        self.node_width = node_width(&nodes);
        let pairs = points
            .iter()
            .enumerate()
            .flat_map(|(at, one)| points[..at].iter().map(|other| springs::distance(*one, *other)));
        let down = EDGE.max((NODE_HEIGHT + LINE) / pairs.fold(1.0, f64::min).max(0.3));
        let across = down * (self.node_width + 2.0 * NODE_HEIGHT) / (2.5 * NODE_HEIGHT);
        let (left, top) = points
            .iter()
            .fold((f64::MAX, f64::MAX), |(left, top), point| (left.min(point.0), top.min(point.1)));
        let inset = (2.0 * MARGIN + self.node_width / 2.0, MARGIN + LINE + NODE_HEIGHT / 2.0);
        let points = points
            .iter()
            .map(|point| (inset.0 + (point.0 - left) * across, inset.1 + (point.1 - top) * down));
        self.places = nodes.into_iter().zip(points).collect();
        self.size = self.places.iter().fold((0.0, 0.0), |size: Point, (_, at)| {
            (size.0.max(at.0 + inset.0), size.1.max(at.1 + inset.1 - MARGIN))
        });
    }

    fn read(&self, recording: &Recording, graph: ObjectId, time: usize) -> (Vec<String>, Vec<Edge>) {
        let (mut nodes, mut edges, label) = (Vec::new(), Vec::new(), |value| label(recording, value, time));
        for (key, row) in entries(recording, graph, time) {
            nodes.push(label(key));
            let Some(row) = row.as_object() else { continue };
            for (at, item) in entries(recording, row, time).into_iter().take(MOST_NODES) {
                let pair =
                    item.as_object().map(|pair| recording.items(pair, time)).filter(|pair| pair.len() == 2);
                let (to, weight) = match pair {
                    _ if self.is_matrix
                        && item != Value::Bool(true)
                        && as_number(item).is_none_or(|weight| weight == 0.0) =>
                    {
                        continue;
                    }
                    _ if self.is_matrix || recording.class_of(row).0 == ObjectKind::Dict => (at, Some(item)),
                    Some(pair) if self.node_part < 2 => {
                        (pair[self.node_part], Some(pair[1 - self.node_part]))
                    }
                    _ => (item, None),
                };
                edges.push(Edge { from: label(key), to: label(to), weight: weight.map(label) });
            }
        }
        if self.is_matrix && edges.iter().all(|edge| matches!(edge.weight.as_deref(), Some("1" | "True"))) {
            edges.iter_mut().for_each(|edge| edge.weight = None);
        }
        edges.iter().for_each(|edge| nodes.extend((!nodes.contains(&edge.to)).then(|| edge.to.clone())));
        (nodes, edges)
    }

    pub fn draw(&self, moment: &Moment<'_>, graph: &Sighting) -> Diagram {
        let [(_, before), (nodes, edges)] =
            [moment.step, moment.time].map(|time| self.read(moment.recording, graph.object, time));
        let search = Search::of(moment, graph.object, &nodes, self.is_matrix);
        let mut diagram = Diagram { size: self.size, legend: search.legend(), ..Diagram::default() };
        let shown = Vec::from_iter(self.places.iter().filter(|(name, _)| nodes.contains(name)));
        for (name, at) in &shown {
            diagram.nodes.push(Node {
                mark: search.mark_of(name),
                ..Node::around(*at, self.node_width, name.clone())
            });
            let names = Vec::from_iter(
                search.variables.iter().filter(|(_, node, _)| node == name).map(|(variable, ..)| *variable),
            );
            let above = (at.0, at.1 - (NODE_HEIGHT + LINE) / 2.0);
            diagram
                .labels
                .extend((!names.is_empty()).then(|| Label::pointer(above, clip(&names.join(","), 16))));
            let distance =
                search.distances.iter().flat_map(|(_, table)| table).find(|(node, _)| node == name);
            diagram.labels.extend(
                distance.map(|(_, value)| {
                    Label::pointer((at.0, at.1 + (NODE_HEIGHT + LINE) / 2.0), clip(value, 8))
                }),
            );
            let onward = edges.iter().filter(|edge| edge.from == *name);
            let onward = Vec::from_iter(onward.map(|edge| {
                edge.to.clone()
                    + &edge.weight.as_ref().map(|weight| format!(" ({weight})")).unwrap_or_default()
            }));
            diagram.in_words += &format!(
                "{name} leads to {}. ",
                if onward.is_empty() { "none".to_owned() } else { onward.join(", ") }
            );
        }
        let rect = |name: &String| {
            shown.iter().position(|(other, _)| other == name).map(|at| diagram.nodes[at].rect)
        };
        let is_undirected = edges
            .iter()
            .all(|edge| edge.reverse_in(&edges).is_some_and(|reverse| reverse.weight == edge.weight));
        for edge in edges.iter().filter(|edge| !is_undirected || edge.from <= edge.to) {
            let Some((from, to)) = rect(&edge.from).zip(rect(&edge.to)) else { continue };
            let bend = if !is_undirected && edge.reverse_in(&edges).is_some() { 16.0 } else { 0.0 };
            let mark = if before.contains(edge) || before.is_empty() { Mark::None } else { Mark::Changed };
            let link = Link::between(from, to, bend, !is_undirected, mark);
            diagram
                .labels
                .extend(edge.weight.as_ref().map(|weight| Label::note(link.points[1], clip(weight, 6))));
            diagram.links.push(link);
        }
        diagram.in_words += &search.in_words();
        diagram
    }
}

impl Edge {
    fn reverse_in<'a>(&self, edges: &'a [Self]) -> Option<&'a Self> {
        edges.iter().find(|other| other.from == self.to && other.to == self.from)
    }
}
