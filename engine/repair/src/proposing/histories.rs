//! A class is tested by histories: an object is made, some of its methods are called, and the last must answer.
//!
//! A history travels as a [`Call`] of the class. Its first argument is the tuple that makes the object, and each
//! further one is a step: a tuple of how it is written, with `{}` for the object, and its arguments.

use blockwise_analysis::tree::{Kind, Node};
use blockwise_project::literal::{self, Literal};
use blockwise_running::errand::Call;
use blockwise_running::runner::{EngineError, Runner};
use fastrand::Rng;

use super::bench::Bench;
use super::{guesses, inputs};

const LONGEST: usize = 6;
/// Of each length, so many histories are tried.
const TRIED: usize = 60;
/// Special methods, with how a test reaches them.
const OPERATIONS: [(&str, &str); 5] = [
    ("__str__", "str({})"),
    ("__repr__", "repr({})"),
    ("__len__", "len({})"),
    ("__bool__", "bool({})"),
    ("__iter__", "list({})"),
];

/// Those that end in an answer, or in an error that is raised on purpose. No earlier step of any raises.
pub async fn of(bench: &Bench<'_, impl Runner>, class: Node<'_>) -> Result<Vec<Call>, EngineError> {
    let methods = Vec::from_iter(class.body().children().filter(|node| node.is(Kind::Function)));
    let made = |arguments| bench.call(class.label(), vec![Literal::Tuple(arguments)]);
    let hints = match methods.iter().find(|method| method.label() == "__init__") {
        Some(&init) => hints_of(init),
        None => fields(class).map(Node::text).filter(|field| !field.contains('=')).collect(),
    };
    let mut living =
        Vec::from_iter(guesses::likeliest_arguments(bench, &hints, &[], made).await?.into_iter().map(made));
    living.dedup();
    let Some(fresh) = living.first().cloned() else { return Ok(Vec::new()) };
    let mut choices = Vec::new();
    for method in methods {
        choices.extend(Some(steps_of(bench, method, &fresh).await?).filter(|steps| !steps.is_empty()));
    }
    // A student may name her fields as she likes, unless the description names them.
    for name in attributes(class).into_iter().filter(|name| is_named_in(bench.description(), name)) {
        choices.push(vec![step(&format!("{{}}.{name}"), Vec::new())]);
    }
    let (mut histories, mut random) = (Vec::new(), Rng::with_seed(0));
    for _ in 0..LONGEST {
        let tried = extended(&living, &choices, &mut random);
        living.clear();
        for (answer, history) in bench.answers(&tried).await?.into_iter().zip(tried) {
            let Some(answer) = answer else { continue };
            living.extend(answer.is_ok().then(|| history.clone()));
            histories.extend((answer.as_deref() != Ok("None")).then_some(history));
        }
    }
    Ok(histories)
}

fn hints_of(method: Node<'_>) -> Vec<&str> {
    guesses::hints_of(method).into_iter().skip(1).collect()
}

/// A data class's annotations.
fn fields(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_data_class = class.text().contains("dataclass");
    let is_field =
        |node: &Node<'_>| !node.is(Kind::Function) && !node.is_docstring() && node.text().contains(':');
    class.body().children().filter(move |node| is_data_class && is_field(node))
}

fn attributes(class: Node<'_>) -> Vec<&str> {
    let assigned =
        class.all_of(Kind::Attribute).filter(|node| node.is_target() && node.base() == Some("self"));
    let declared = fields(class).filter_map(|field| field.text().split(':').next());
    let mut names =
        Vec::from_iter(assigned.map(Node::label).chain(declared).filter(|name| !name.starts_with('_')));
    names.sort_unstable();
    names.dedup();
    names
}

/// As code, and not as a word of a sentence.
fn is_named_in(description: &str, name: &str) -> bool {
    [format!("`{name}`"), format!(".{name}"), format!("attribute {name}"), format!("{name} attribute")]
        .iter()
        .any(|mention| description.contains(mention))
}

/// The ways to call a method that students are to write too.
async fn steps_of(
    bench: &Bench<'_, impl Runner>,
    method: Node<'_>,
    fresh: &Call,
) -> Result<Vec<Literal>, EngineError> {
    let name = method.label();
    if name.starts_with('_') {
        let operation = OPERATIONS.iter().filter(|(special, _)| *special == name);
        return Ok(operation.map(|(_, form)| step(form, Vec::new())).collect());
    }
    if method.text().starts_with("@property") {
        return Ok(vec![step(&format!("{{}}.{name}"), Vec::new())]);
    }
    let (form, hints) = (format!("{{}}.{name}()"), hints_of(method));
    let first_step = |arguments| followed_by(fresh, &step(&form, arguments));
    // One with no arguments is kept even if a new object cannot do it, as an empty stack cannot pop.
    let mut all = match hints.len() {
        0 => vec![Vec::new()],
        _ => guesses::likeliest_arguments(bench, &hints, &[], first_step).await?,
    };
    if let Some(usual) = all.first().cloned() {
        for (at, value) in usual.iter().enumerate() {
            for edge in
                inputs::constants(method).iter().filter_map(|constant| inputs::holding(value, constant))
            {
                all.push([&usual[..at], &[edge], &usual[at + 1..]].concat());
            }
        }
    }
    Ok(all.into_iter().map(|arguments| step(&form, arguments)).collect())
}

fn step(form: &str, arguments: Vec<Literal>) -> Literal {
    Literal::Tuple([vec![Literal::Text(form.to_owned())], arguments].concat())
}

fn followed_by(history: &Call, step: &Literal) -> Call {
    let mut longer = history.clone();
    longer.arguments.push(step.clone());
    longer
}

/// Ways to take one more step, in which each method has the same chance.
fn extended(living: &[Call], choices: &[Vec<Literal>], random: &mut Rng) -> Vec<Call> {
    let mut draw = || {
        let steps = random.choice(choices)?;
        Some(followed_by(random.choice(living)?, random.choice(steps)?))
    };
    let mut all = Vec::new();
    for longer in (0..4 * TRIED).filter_map(|_| draw()) {
        all.extend((all.len() < TRIED && !all.contains(&longer)).then_some(longer));
    }
    all
}

/// The expression that makes the object, and each step as it is written for the object's `name`.
pub fn written(history: &Call, name: &str) -> (String, Vec<String>) {
    let mut parts =
        history.arguments.iter().map(|part| if let Literal::Tuple(items) = part { &items[..] } else { &[] });
    let making = format!("{}({})", history.function, literal::joined(parts.next().unwrap_or_default()));
    let step = |part: &[Literal]| {
        let (Literal::Text(form), arguments) = part.split_first()? else { return None };
        Some(form.replace("{}", name).replace("()", &format!("({})", literal::joined(arguments))))
    };
    (making, parts.filter_map(step).collect())
}

/// For what its last step gives, which is None if it has no step.
pub fn expression(history: &Call) -> String {
    let (making, steps) = written(history, "it");
    format!("(lambda it: [None, {}][-1])({making})", steps.join(", "))
}
