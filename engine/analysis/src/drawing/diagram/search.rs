//! The nodes that a search through a graph is at, has visited and has waiting.

use blockwise_recording::log::{ObjectId, ObjectKind, Value};
use blockwise_recording::program::{SiteKind, Term};

use super::Mark;
use super::sight::{Local, Moment, entries, has_word, label};

const VISITED_WORDS: [&str; 6] = ["visit", "seen", "explored", "done", "marked", "closed"];
const WAITING_WORDS: [&str; 9] = ["queue", "q", "stack", "frontier", "heap", "todo", "to", "pq", "unvisited"];
const DISTANCE_WORDS: [&str; 4] = ["dist", "cost", "depth", "level"];

/// What the current frame's variables say of a graph's nodes.
pub struct Search<'a> {
    /// Each with its node, and whether the graph's row is taken by it.
    pub variables: Vec<(&'a str, String, bool)>,
    /// Each collection of nodes, with its mark and its name. The first to hold a node marks it.
    groups: Vec<(Mark, &'a str, Vec<String>)>,
    /// A table of a number for each node: its name, and its entries.
    pub distances: Option<(&'a str, Vec<(String, String)>)>,
}

impl<'a> Search<'a> {
    pub fn of(moment: &'a Moment<'_>, graph: ObjectId, nodes: &[String], is_matrix: bool) -> Self {
        let (recording, time) = (moment.recording, moment.time);
        let is_graph = |term: &Term| {
            recording
                .resolve(term, moment.frame, time)
                .is_some_and(|found| found.is_whole && found.value == Value::Object(graph))
        };
        let mut named: Vec<(&Term, bool)> = Vec::new();
        for site in recording
            .program()
            .sites_in(recording.scope_of(moment.frame))
            .map(|site| recording.program().site(site))
        {
            let known = named.len();
            for term in site.terms() {
                match term {
                    Term::Item(owner, index) if is_graph(owner) => named.push((index, true)),
                    Term::Item(row, index) if matches!(&**row, Term::Item(owner, _) if is_matrix && is_graph(owner)) =>
                    {
                        named.push((index, false));
                    }
                    _ => {}
                }
            }
            let gets = site.callees.iter().filter(
                |call| matches!(&call.function, Term::Field(owner, name) if name == "get" && is_graph(owner)),
            );
            named.extend(gets.filter_map(|call| Some((call.arguments.first()?, true))));
            // The rest of a pair is a weight, which may look like a node.
            named.extend(
                site.writes
                    .first()
                    .filter(|_| site.kind == SiteKind::For && named.len() > known && !is_matrix)
                    .map(|target| (target, false)),
            );
        }
        let variable = |local: &'a Local| {
            let uses =
                named.iter().filter(|(term, _)| matches!(term, Term::Name(name) if *name == local.name));
            let is_current = uses.map(|&(_, is_current)| is_current).max()?;
            Some((&*local.name, label(recording, local.value, time), is_current))
                .filter(|(_, node, _)| nodes.contains(node))
        };
        let group = |local: &'a Local| {
            let (object, name) = (local.value.as_object().filter(|&object| object != graph)?, &*local.name);
            let mark = match recording.class_of(object) {
                (_, class) if has_word(name, &WAITING_WORDS) || class == "deque" => Mark::Waiting,
                (kind, _) if has_word(name, &VISITED_WORDS) || kind == ObjectKind::Set => Mark::Visited,
                _ => return None,
            };
            Some((mark, name, members(moment, object, nodes, mark)?))
        };
        let table = |local: &'a Local| {
            let table = local.value.as_object().filter(|_| has_word(&local.name, &DISTANCE_WORDS))?;
            let entry = |(key, value): (Value, Value)| {
                let node = Some(label(recording, key, time))
                    .filter(|node| nodes.contains(node) && value.as_object().is_none())?;
                Some((node, label(recording, value, time)))
            };
            Some((
                &*local.name,
                entries(recording, table, time).into_iter().map(entry).collect::<Option<_>>()?,
            ))
        };
        let in_reach = || moment.locals.iter().chain(&moment.globals);
        let groups = Vec::from_iter(in_reach().filter_map(group));
        let first = |mark| groups.iter().find(|group| group.0 == mark).cloned();
        Self {
            distances: in_reach().find_map(table),
            variables: moment.locals.iter().filter_map(variable).collect(),
            groups: [Mark::Waiting, Mark::Visited].into_iter().filter_map(first).collect(),
        }
    }

    pub fn mark_of(&self, node: &String) -> Mark {
        if self.variables.iter().any(|(_, at, is_current)| at == node && *is_current) {
            return Mark::Current;
        }
        self.groups.iter().find(|(.., members)| members.contains(node)).map_or(Mark::None, |(mark, ..)| *mark)
    }

    pub fn legend(&self) -> Vec<(Mark, String)> {
        let current = self
            .variables
            .iter()
            .find(|(.., is_current)| *is_current)
            .map(|_| (Mark::Current, "current".to_owned()));
        current
            .into_iter()
            .chain(self.groups.iter().map(|(mark, name, _)| (*mark, format!("in {name}"))))
            .chain(self.distances.iter().map(|(name, _)| (Mark::None, format!("{name} under each"))))
            .collect()
    }

    pub fn in_words(&self) -> String {
        let variables = self.variables.iter().map(|(name, node, _)| format!("{name} is {node}. "));
        let groups = self.groups.iter().filter(|(.., members)| !members.is_empty());
        let groups = groups.map(|(_, name, members)| format!("In {name}: {}. ", members.join(", ")));
        let distances = self.distances.iter().flat_map(|(name, table)| {
            table.iter().map(move |(node, value)| format!("{name} of {node} is {value}. "))
        });
        variables.chain(groups).chain(distances).collect()
    }
}

/// The nodes that a collection holds, or flags by True or 1. None if it is not plain which those are.
fn members(moment: &Moment<'_>, collection: ObjectId, nodes: &[String], mark: Mark) -> Option<Vec<String>> {
    let (recording, time) = (moment.recording, moment.time);
    let (kind, entries) = (recording.class_of(collection).0, entries(recording, collection, time));
    let node = |value| Some(label(recording, value, time)).filter(|name| nodes.contains(name));
    let flag = |item| match item {
        Value::Bool(is_set) => Some(is_set),
        Value::Int(bit @ (0 | 1)) => Some(bit == 1),
        _ => None,
    };
    let is_full = mark == Mark::Visited && kind != ObjectKind::Set && entries.len() >= nodes.len();
    if entries.iter().all(|&(_, item)| flag(item).is_some() && (is_full || matches!(item, Value::Bool(_)))) {
        return entries
            .iter()
            .filter(|&&(_, item)| flag(item) == Some(true))
            .map(|&(key, _)| node(key))
            .collect();
    }
    // A state for every node, such as a colour, does not say which of them count as visited.
    if is_full && (1..entries.len()).any(|at| entries[..at].iter().any(|earlier| earlier.1 == entries[at].1))
    {
        return None;
    }
    let member = |(key, item): (Value, Value)| match item {
        _ if kind == ObjectKind::Dict => node(key),
        // Of `(distance, node)`, only one part may look like a node, or it is not known which is.
        Value::Object(entry) if node(item).is_none() => {
            let parts = Vec::from_iter(recording.items(entry, time).into_iter().filter_map(node));
            <[String; 1]>::try_from(parts).ok().map(|[only]| only)
        }
        _ => node(item),
    };
    entries.into_iter().map(member).collect()
}
