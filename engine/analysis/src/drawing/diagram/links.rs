//! Which fields of a class link its instances to each other, and what else an instance holds.

use std::collections::BTreeSet;

use blockwise_recording::Recording;
use blockwise_recording::log::{ObjectId, ObjectKind, Value};

use super::sight::{entries, fields, has_word, label};
use super::trees::Children;
use super::{MOST_NODES, samples};

const SIDES: [&str; 2] = ["left", "right"];
const BACKWARD: [&str; 3] = ["prev", "parent", "back"];
/// A field so named is what a node shows, wherever it stands among the others.
const CONTENTS: [&str; 9] = ["key", "val", "data", "item", "elem", "name", "label", "char", "letter"];

pub struct Links {
    /// The fields that lead onwards, from left to right.
    pub onward: Vec<String>,
    /// Those that lead back, such as `prev`.
    pub backward: Vec<String>,
    /// The lists and dicts in which nodes keep their children.
    pub holders: BTreeSet<ObjectId>,
}

/// One way out of a node.
pub struct Way {
    /// The field's name, or `child` for an item of a list or dict.
    pub name: String,
    /// In a dict of children.
    pub key: Option<String>,
    pub target: Option<ObjectId>,
}

/// A node's fields that are not drawn as links.
pub struct Contents<'a> {
    pub main: Option<(&'a str, Value)>,
    pub others: Vec<(&'a str, Value)>,
}

impl Links {
    /// None unless one of the nodes ever leads to another.
    pub fn among(recording: &Recording, nodes: &[ObjectId]) -> Option<Self> {
        let (mut links, mut holders, end) = (BTreeSet::new(), BTreeSet::new(), recording.steps().len());
        for &node in nodes {
            for time in samples(recording.edit_times(node).chain([end])) {
                for (field, value) in fields(recording, node, time) {
                    if ways(recording, field, value, time)
                        .iter()
                        .any(|way| way.target.is_some_and(|target| nodes.contains(&target)))
                    {
                        links.insert(field);
                        holders.extend(value.as_object().filter(|holder| !nodes.contains(holder)));
                    }
                }
            }
        }
        let (backward, mut onward): (Vec<_>, Vec<_>) =
            links.into_iter().partition(|field| has_word(field, &BACKWARD));
        let first = nodes.first().filter(|_| !onward.is_empty())?;
        let declared = Vec::from_iter(fields(recording, *first, end).into_iter().map(|(field, _)| field));
        if onward.iter().all(|field| has_word(field, &SIDES)) {
            // A side that stays None is still a side.
            onward.extend(declared.iter().filter(|field| has_word(field, &SIDES)));
            onward.sort_unstable();
            onward.dedup();
        } else {
            onward.sort_by_key(|field| declared.iter().position(|other| other == field));
        }
        let [onward, backward] =
            [onward, backward].map(|fields| fields.into_iter().map(str::to_owned).collect());
        Some(Self { onward, backward, holders })
    }

    pub fn branches(&self) -> bool {
        self.onward.len() > 1 || !self.holders.is_empty()
    }

    pub fn children(&self, recording: &Recording, nodes: &[ObjectId], time: usize) -> Children {
        let of_node = |node| {
            let ways = ways_from(recording, node, &self.onward, time).into_iter();
            ways.map(|way| way.target.filter(|target| nodes.contains(target))).collect()
        };
        nodes.iter().map(|&node| (node, of_node(node))).collect()
    }

    pub fn contents<'a>(&self, recording: &'a Recording, node: ObjectId, time: usize) -> Contents<'a> {
        let is_drawn = |field: &str, value: Value| {
            let is_node_or_holder = |object| {
                recording.class_of(object) == recording.class_of(node)
                    || recording.class_of(object).0 != ObjectKind::Fields
            };
            self.onward.iter().chain(&self.backward).any(|link| link == field)
                && (value == Value::None || value.as_object().is_some_and(is_node_or_holder))
        };
        let mut others = fields(recording, node, time);
        others.retain(|&(field, value)| !is_drawn(field, value));
        let named = others.iter().position(|(field, _)| has_word(field, &CONTENTS));
        let main = named.or(others.iter().position(|(_, value)| !matches!(value, Value::Bool(_))));
        Contents { main: main.map(|at| others.remove(at)), others }
    }
}

impl Contents<'_> {
    pub fn label(&self, recording: &Recording, time: usize) -> String {
        self.main.map(|(_, value)| label(recording, value, time)).unwrap_or_default()
    }

    /// The other fields at their shortest: `h=2` for a height, and a flag by its name while it is set.
    pub fn aside(&self, recording: &Recording, time: usize) -> String {
        let short = |&(field, value): &(&str, Value)| match value {
            Value::Bool(is_set) => is_set.then(|| field.to_owned()),
            _ => Some(format!(
                "{}={}",
                field.trim_start_matches('_').chars().next()?,
                label(recording, value, time)
            )),
        };
        Vec::from_iter(self.others.iter().filter_map(short)).join(" ")
    }

    pub fn in_full(&self, recording: &Recording, time: usize) -> String {
        let said = |&(field, value): &(&str, Value)| format!("{field} = {}", recording.repr(value, time, 80));
        Vec::from_iter(self.main.iter().chain(&self.others).map(said)).join(", ")
    }
}

pub fn ways_from(recording: &Recording, node: ObjectId, links: &[String], time: usize) -> Vec<Way> {
    let fields = fields(recording, node, time);
    let value = |link: &String| {
        fields.iter().find(|(field, _)| field == link).map_or(Value::None, |&(_, value)| value)
    };
    links.iter().flat_map(|link| ways(recording, link, value(link), time)).collect()
}

fn ways(recording: &Recording, field: &str, value: Value, time: usize) -> Vec<Way> {
    let kind = |object| recording.class_of(object).0;
    let Some(holder) =
        value.as_object().filter(|&holder| matches!(kind(holder), ObjectKind::List | ObjectKind::Dict))
    else {
        return vec![Way { name: field.to_owned(), key: None, target: value.as_object() }];
    };
    let way = |(key, item): (Value, Value)| {
        let key = (kind(holder) == ObjectKind::Dict).then(|| label(recording, key, time));
        Some(Way { name: "child".to_owned(), key, target: Some(item.as_object()?) })
    };
    let entries = recording.holds_objects(holder).then(|| entries(recording, holder, time));
    entries.into_iter().flatten().take(MOST_NODES).filter_map(way).collect()
}
