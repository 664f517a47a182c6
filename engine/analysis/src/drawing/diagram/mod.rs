//! Data drawn as what it is: a tree, a chain, a heap, a graph or bars.
//!
//! Where things go is planned once from the whole run, so that they hold still from step to step.

mod arrays;
mod linked;
mod links;
mod network;
mod search;
mod seating;
mod sight;
mod springs;
mod trees;

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use blockwise_recording::log::{ObjectId, ObjectKind, Value};
use blockwise_recording::{Place, Recording};
use serde::{Deserialize, Serialize};
use sight::{Moment, Sighting};

use super::{Point, Rect, clip, width_of};

/// What has more nodes or items than this is left to the picture, which turns pages.
const MOST_NODES: usize = 64;
const MOST_DIAGRAMS: usize = 4;
/// A plan looks at so many moments of an object's history.
const SAMPLES: usize = 48;
const NODE_HEIGHT: f64 = 26.0;
const LONGEST_LABEL: usize = 12;
const LINE: f64 = 13.0;
const MARGIN: f64 = 8.0;

/// Links hold it, so a variant is never renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    Tree,
    Chain,
    Heap,
    Graph,
    Bars,
    /// As the picture draws anything.
    Plain,
}

/// The user's choices, by the name of a variable or of a class.
pub type Forms = BTreeMap<String, Form>;

/// Something in sight that has more than one way to be drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub name: String,
    pub form: Form,
    pub forms: Vec<Form>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mark {
    #[default]
    None,
    Current,
    Changed,
    Read,
    Visited,
    Waiting,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub rect: Rect,
    pub is_round: bool,
    pub text: String,
    pub detail: String,
    pub mark: Mark,
    /// The place whose value it shows, with its name, for Why.
    pub source: Option<(String, Place, Value)>,
}

/// A curve from `points[0]` to `points[2]`, which is drawn towards `points[1]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub points: [Point; 3],
    pub has_head: bool,
    pub mark: Mark,
}

/// Centred on its point.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub at: Point,
    pub text: String,
    /// It names variables.
    pub is_pointer: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagram {
    pub title: String,
    pub size: Point,
    pub nodes: Vec<Node>,
    pub links: Vec<Link>,
    pub labels: Vec<Label>,
    pub legend: Vec<(Mark, String)>,
    pub in_words: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagrams {
    pub drawn: Vec<Diagram>,
    pub choices: Vec<Choice>,
    /// The objects in them, each in a word or two.
    pub objects: HashMap<ObjectId, String>,
}

/// Every use must be with the same recording.
#[derive(Default)]
pub struct Plans {
    arrays: Kept<ObjectId, arrays::Plan>,
    networks: Kept<ObjectId, network::Plan>,
    classes: Kept<String, linked::Plan>,
}

struct Kept<Key, Plan>(Mutex<HashMap<Key, Option<Arc<Plan>>>>);

impl<Key, Plan> Default for Kept<Key, Plan> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Key: Eq + Hash, Plan> Kept<Key, Plan> {
    fn get(&self, key: Key, make: impl FnOnce() -> Option<Plan>) -> Option<Arc<Plan>> {
        let mut plans = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        plans.entry(key).or_insert_with(|| make().map(Arc::new)).clone()
    }
}

impl Form {
    pub fn title(self) -> &'static str {
        match self {
            Self::Tree => "tree",
            Self::Chain => "chain",
            Self::Heap => "heap",
            Self::Graph => "graph",
            Self::Bars => "bars",
            Self::Plain => "boxes",
        }
    }
}

impl Diagrams {
    /// As things are just after `step`.
    pub fn at(recording: &Recording, plans: &Plans, step: usize, chosen: &Forms) -> Self {
        let (moment, mut all) = (Moment::new(recording, step), Self::default());
        for sighting in &moment.sightings {
            match recording.class_of(sighting.object) {
                _ if all.objects.contains_key(&sighting.object) => {}
                (ObjectKind::Fields, class) => all.add_class(&moment, plans, class, chosen),
                (ObjectKind::List | ObjectKind::Dict, _) if sighting.is_named => {
                    all.add_collection(&moment, plans, sighting, chosen);
                }
                _ => {}
            }
        }
        all
    }

    fn add_class(&mut self, moment: &Moment<'_>, plans: &Plans, class: &str, chosen: &Forms) {
        let Some(plan) = plans.classes.get(class.to_owned(), || linked::Plan::of(moment.recording, class))
        else {
            return;
        };
        if let Some(form) = self.choose(class, vec![plan.form(), Form::Plain], plan.form(), chosen) {
            let mention = |node: &Sighting| (node.object, format!("{class} {}", plan.title_of(moment, node)));
            self.objects.extend(plan.in_sight(moment).into_iter().map(mention));
            self.add(class, form, plan.draw(moment));
        }
    }

    fn add_collection(&mut self, moment: &Moment<'_>, plans: &Plans, sighting: &Sighting, chosen: &Forms) {
        let (recording, object) = (moment.recording, sighting.object);
        let array = plans.arrays.get(object, || arrays::Plan::of(recording, object));
        let network = plans.networks.get(object, || network::Plan::of(recording, object));
        let names = moment.names_of(object);
        let usual = (network.as_ref().filter(|plan| plan.is_likely(&names)).map(|_| Form::Graph))
            .or_else(|| array.as_ref()?.likely_form(recording, &names));
        let forms = array.iter().flat_map(|plan| plan.forms()).chain(network.as_ref().map(|_| Form::Graph));
        let forms = forms.chain([Form::Plain]).collect();
        let Some(form) = self.choose(&sighting.name, forms, usual.unwrap_or(Form::Plain), chosen) else {
            return;
        };
        let diagram = match form {
            Form::Graph => network.map(|plan| plan.draw(moment, sighting)),
            Form::Heap => array.and_then(|plan| plan.heap(moment, sighting)),
            _ => array.and_then(|plan| plan.bars(moment, sighting)),
        };
        if let Some(diagram) = diagram {
            self.objects.insert(object, format!("see {}", sighting.name));
            self.add(&sighting.name, form, diagram);
        }
    }

    /// Offers the choice, and gives the form if a diagram is to be drawn.
    fn choose(&mut self, name: &str, forms: Vec<Form>, usual: Form, chosen: &Forms) -> Option<Form> {
        if forms.len() < 2 || self.choices.iter().any(|choice| choice.name == name) {
            return None;
        }
        let usual = if self.drawn.len() < MOST_DIAGRAMS { usual } else { Form::Plain };
        let form = chosen.get(name).copied().filter(|form| forms.contains(form)).unwrap_or(usual);
        self.choices.push(Choice { name: name.to_owned(), form, forms });
        (form != Form::Plain).then_some(form)
    }

    fn add(&mut self, name: &str, form: Form, diagram: Diagram) {
        let article = if form == Form::Bars { "" } else { "a " };
        let in_words = format!("{name} as {article}{}. {}", form.title(), diagram.in_words);
        self.drawn.push(Diagram { title: name.to_owned(), in_words, ..diagram });
    }
}

impl Node {
    fn around((x, y): Point, width: f64, text: String) -> Self {
        let rect = Rect { x: x - width / 2.0, y: y - NODE_HEIGHT / 2.0, width, height: NODE_HEIGHT };
        let columns = ((width - 6.0) / super::CHARACTER) as usize;
        Self { rect, is_round: true, text: clip(&text, columns), detail: text, ..Self::default() }
    }
}

impl Link {
    /// From edge to edge. `bend` is how far it is drawn to the left of the straight way.
    fn between(from: Rect, to: Rect, bend: f64, has_head: bool, mark: Mark) -> Self {
        let (start, end) = (middle(from), middle(to));
        if from == to {
            let points = [(start.0 - 7.0, from.y), (start.0, from.y - 30.0), (start.0 + 7.0, from.y)];
            return Self { points, has_head, mark };
        }
        let (across, down) = (end.0 - start.0, end.1 - start.1);
        let pull = bend / across.hypot(down);
        let control = (start.0 + across / 2.0 + down * pull, start.1 + down / 2.0 - across * pull);
        Self { points: [edge_toward(from, control), control, edge_toward(to, control)], has_head, mark }
    }
}

impl Label {
    fn note(at: Point, text: impl ToString) -> Self {
        Self { at, text: text.to_string(), is_pointer: false }
    }

    fn pointer(at: Point, text: String) -> Self {
        Self { at, text, is_pointer: true }
    }
}

fn middle(rect: Rect) -> Point {
    (rect.x + rect.width / 2.0, rect.y + rect.height / 2.0)
}

/// Where the way from a node's middle to a point leaves its rounded outline.
fn edge_toward(rect: Rect, (x, y): Point) -> Point {
    let (centre, power) = (middle(rect), if rect.width > rect.height + 4.0 { 3.0 } else { 2.0 });
    let (across, down) = (x - centre.0, y - centre.1);
    let [wide, high] = [across / rect.width, down / rect.height].map(|part| (2.0 * part).abs().powf(power));
    let share = (wide + high).powf(-1.0 / power);
    (centre.0 + across * share, centre.1 + down * share)
}

/// Wide enough for each of the labels.
fn node_width(labels: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
    let widths = labels.into_iter().map(|label| width_of(&clip(label.as_ref(), LONGEST_LABEL)) + 10.0);
    widths.fold(NODE_HEIGHT, f64::max).ceil()
}

/// At most [`SAMPLES`] of the different times, evenly spread, with the first and the last.
fn samples(times: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut times = Vec::from_iter(times);
    times.sort_unstable();
    times.dedup();
    if times.len() <= SAMPLES {
        return times;
    }
    (0..SAMPLES).map(|sample| times[sample * (times.len() - 1) / (SAMPLES - 1)]).collect()
}

fn as_number(value: Value) -> Option<f64> {
    match value {
        Value::Int(number) => Some(number as f64),
        Value::Float(number) => Some(number).filter(|number| number.is_finite()),
        _ => None,
    }
}
