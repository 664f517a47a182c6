//! The instances of a class that refer to each other, as a tree or a chain.

use blockwise_recording::Recording;
use blockwise_recording::log::{ObjectId, ObjectKind, Value};

use super::links::{Links, Way, ways_from};
use super::seating::Seating;
use super::sight::{Moment, Sighting, fields};
use super::{
    Diagram, Form, LINE, LONGEST_LABEL, Label, Link, MARGIN, MOST_NODES, Mark, NODE_HEIGHT, Node, middle,
    node_width, samples, trees,
};
use crate::drawing::{Point, clip};

const LEVEL: f64 = 41.0;
const CHAIN_GAP: f64 = 28.0;
/// Above and below a chain, for the links that pass over nodes.
const ARCH: f64 = 22.0;

pub struct Plan {
    links: Links,
    seating: Seating,
    node_width: f64,
    /// From one level to the next. It is more if nodes have words under them.
    level: f64,
}

impl Plan {
    pub fn of(recording: &Recording, class: &str) -> Option<Self> {
        let instances =
            recording.objects().filter(|&object| recording.class_of(object) == (ObjectKind::Fields, class));
        let nodes =
            Some(Vec::from_iter(instances.take(MOST_NODES + 1))).filter(|nodes| nodes.len() <= MOST_NODES)?;
        let links = Links::among(recording, &nodes)?;
        // With more links than nodes, it is a web and no tree.
        if links
            .children(recording, &nodes, recording.steps().len())
            .into_values()
            .flatten()
            .flatten()
            .count()
            > nodes.len()
        {
            return None;
        }
        let times =
            samples(nodes.iter().chain(&links.holders).flat_map(|&object| recording.edit_times(object)));
        let forests = times.iter().map(|&time| trees::of(&nodes, &links.children(recording, &nodes, time)));
        let seating = Seating::of(&Vec::from_iter(forests))?;
        let seen = times.iter().flat_map(|&time| nodes.iter().map(move |&node| (node, time)));
        let contents = Vec::from_iter(seen.map(|(node, time)| (links.contents(recording, node, time), time)));
        let node_width = node_width(contents.iter().map(|(contents, time)| contents.label(recording, *time)));
        let has_asides = contents.iter().any(|(contents, _)| !contents.others.is_empty());
        Some(Self { links, seating, node_width, level: LEVEL + if has_asides { LINE } else { 0.0 } })
    }

    pub fn form(&self) -> Form {
        if self.links.branches() { Form::Tree } else { Form::Chain }
    }

    pub fn in_sight<'a>(&self, moment: &'a Moment<'_>) -> Vec<&'a Sighting> {
        moment.sightings.iter().filter(|sighting| self.seating.has(sighting.object)).collect()
    }

    /// What a node is called in words: by what it shows, or else by the way to it.
    pub fn title_of(&self, moment: &Moment<'_>, node: &Sighting) -> String {
        let label = self
            .links
            .contents(moment.recording, node.object, moment.time)
            .label(moment.recording, moment.time);
        if label.is_empty() { node.name.clone() } else { clip(&label, LONGEST_LABEL) }
    }

    pub fn draw(&self, moment: &Moment<'_>) -> Diagram {
        let (mut nodes, is_tree) = (self.in_sight(moment), self.links.branches());
        let objects = Vec::from_iter(nodes.iter().map(|node| node.object));
        let (places, columns) = match is_tree {
            true => self.seating.as_trees(
                &objects,
                &trees::of(&objects, &self.links.children(moment.recording, &objects, moment.time)),
            ),
            false => self.seating.in_a_row(&objects),
        };
        nodes.sort_by_key(|node| (places[&node.object].1, places[&node.object].0));
        let pitch = self.node_width + if is_tree { 2.0 } else { CHAIN_GAP };
        let (left, top) = (2.0 * MARGIN, MARGIN + if is_tree { LINE } else { ARCH });
        let mut diagram = Diagram::default();
        for node in &nodes {
            let (column, level) = places[&node.object];
            let x = left + column as f64 * pitch + self.node_width / 2.0;
            self.add_node(
                moment,
                node,
                (x, top + level as f64 * self.level + NODE_HEIGHT / 2.0),
                &mut diagram,
            );
        }
        for at in 0..nodes.len() {
            self.add_links(moment, &nodes, at, pitch, &mut diagram);
            diagram.in_words += &self.sentence(moment, &nodes, at);
        }
        let levels = places.values().map(|(_, level)| level + 1).fold(self.seating.levels, usize::max);
        let height =
            if is_tree { levels as f64 * self.level - MARGIN } else { NODE_HEIGHT + ARCH + 2.0 * LINE };
        let lowest = diagram.labels.iter().map(|label| label.at.1 + LINE).fold(top + height, f64::max);
        Diagram { size: (2.0 * left + columns as f64 * pitch + MARGIN, lowest), ..diagram }
    }

    /// The current frame's ways to it, other than through another node.
    fn names_of<'a>(&self, moment: &'a Moment<'_>, node: ObjectId) -> Vec<&'a str> {
        let direct =
            moment.locals.iter().filter(|local| local.owner.is_none_or(|owner| !self.seating.has(owner)));
        direct.filter(|local| local.value == Value::Object(node)).map(|local| &*local.name).collect()
    }

    fn add_node(&self, moment: &Moment<'_>, node: &Sighting, (x, y): Point, diagram: &mut Diagram) {
        let (recording, time, names) = (moment.recording, moment.time, self.names_of(moment, node.object));
        let contents = self.links.contents(recording, node.object, time);
        let detail = contents.in_full(recording, time);
        let mark =
            match self.links.contents(recording, node.object, moment.step).in_full(recording, moment.step) {
                before if before != detail => Mark::Changed,
                _ if names.is_empty() => Mark::None,
                _ => Mark::Current,
            };
        let source = contents.main.and_then(|(field, value)| {
            let at = fields(recording, node.object, time).iter().position(|(other, _)| *other == field)?;
            let place = recording.entry(node.object, 2 * at + 1, &recording.items(node.object, time));
            Some((format!("{}.{field}", node.name), place, value))
        });
        let (is_round, plain) =
            (self.links.branches(), Node::around((x, y), self.node_width, contents.label(recording, time)));
        diagram.nodes.push(Node { mark, source, detail, is_round, ..plain });
        let (aside, beside) = (contents.aside(recording, time), (NODE_HEIGHT + LINE) / 2.0);
        diagram.labels.extend((!aside.is_empty()).then(|| Label::note((x, y + beside), clip(&aside, 9))));
        // Above a tree's node in one line, and under a chain's in a column.
        if is_round {
            diagram.labels.extend(
                (!names.is_empty()).then(|| Label::pointer((x, y - beside), clip(&names.join(","), 16))),
            );
        } else {
            let under = |line: usize| (x, y + NODE_HEIGHT / 2.0 + ARCH + line as f64 * LINE);
            diagram.labels.extend(
                names.iter().enumerate().map(|(line, name)| Label::pointer(under(line), clip(name, 9))),
            );
        }
    }

    /// A tree's links back to the parent are not drawn.
    fn ways(&self, recording: &Recording, node: ObjectId, time: usize) -> Vec<Way> {
        let backward = if self.links.branches() { &[][..] } else { &self.links.backward };
        ways_from(recording, node, &[&self.links.onward[..], backward].concat(), time)
    }

    fn add_links(
        &self,
        moment: &Moment<'_>,
        nodes: &[&Sighting],
        at: usize,
        pitch: f64,
        diagram: &mut Diagram,
    ) {
        let before = self.ways(moment.recording, nodes[at].object, moment.step);
        for way in self.ways(moment.recording, nodes[at].object, moment.time) {
            let Some(target) = nodes.iter().position(|node| Some(node.object) == way.target) else {
                continue;
            };
            let (from, to) = (diagram.nodes[at].rect, diagram.nodes[target].rect);
            let goes_down = to.y > from.y;
            let bend = match ((middle(to).0 - middle(from).0) / pitch).round() {
                _ if self.links.branches() => {
                    if goes_down {
                        0.0
                    } else {
                        ARCH
                    }
                }
                1.0 if self.links.backward.is_empty() => 0.0,
                1.0 | -1.0 => 10.0,
                _ => 2.0 * ARCH + 10.0,
            };
            let is_old = before.iter().any(|old| (&old.name, old.target) == (&way.name, way.target));
            let link =
                Link::between(from, to, bend, !goes_down, if is_old { Mark::None } else { Mark::Changed });
            diagram.labels.extend(way.key.map(|key| Label::note(link.points[1], clip(&key, 6))));
            diagram.links.push(link);
        }
    }

    fn sentence(&self, moment: &Moment<'_>, nodes: &[&Sighting], at: usize) -> String {
        let said = |way: Way| {
            let target = nodes.iter().find(|node| Some(node.object) == way.target);
            format!(
                "{} {}",
                way.name,
                target.map_or("None".to_owned(), |target| self.title_of(moment, target))
            )
        };
        let (recording, node) = (moment.recording, nodes[at].object);
        let others = self.links.contents(recording, node, moment.time).others.into_iter();
        let others = others
            .map(|(field, value)| format!("{field} {}", recording.repr(value, moment.time, LONGEST_LABEL)));
        let parts =
            Vec::from_iter(others.chain(self.ways(recording, node, moment.time).into_iter().map(said)))
                .join(", ");
        let names = Some(self.names_of(moment, node).join(", ")).filter(|names| !names.is_empty());
        let names = names.map(|names| format!(" ({names})")).unwrap_or_default();
        format!(
            "{}{names} has {}. ",
            self.title_of(moment, nodes[at]),
            if parts.is_empty() { "no child" } else { &parts }
        )
    }
}
