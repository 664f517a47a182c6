//! What kind of input a solution takes, when nothing shows it: each kind is tried, the likeliest by name first.

use std::mem::discriminant;

use blockwise_analysis::tree::{Kind, Node};
use blockwise_project::literal::Literal;
use blockwise_project::prose;
use blockwise_running::errand::Call;
use blockwise_running::runner::{EngineError, Runner};

use super::bench::{Bench, Watch};

const MOST_GUESSES: usize = 150;
const MOST_ARGUMENTS: usize = 8;

/// The names and the annotation that suggest it, and three examples.
struct Sample(&'static str, &'static str, [&'static str; 3]);

const SAMPLES: [Sample; 12] = [
    Sample("n k m x y i num number count target year age", "int", ["4", "12", "7"]),
    Sample(
        "xs lst list arr array nums numbers items values data scores",
        "list[int]",
        ["[3, 8, 1, 3, 5]", "[-4, 2, 7, 10]", "[12, 9, 9, -1, 6, 12]"],
    ),
    Sample(
        "s text word string name char letter password owner title author label",
        "str",
        ["'hello'", "'level'", "'Banana 42'"],
    ),
    Sample(
        "pairs people records students tuples",
        "list[tuple[str,int]]",
        [
            "[('a', 23), ('b', 19), ('a', 30)]",
            "[('b', 18), ('a', 35), ('c', 21), ('b', 27)]",
            "[('c', 40), ('b', 17), ('a', 40), ('a', 25)]",
        ],
    ),
    Sample(
        "words names strings lines",
        "list[str]",
        ["['pear', 'fig', 'apple']", "['to', 'be', 'or', 'not', 'to', 'be']", "['Ada', 'bob', 'Cy']"],
    ),
    Sample(
        "grid matrix table board rows",
        "list[list[int]]",
        ["[[1, 2], [3, 4]]", "[[5, 0, 2], [1, 7, 3], [4, 4, 9]]", "[[2, -1], [0, 6]]"],
    ),
    Sample(
        "d dict mapping counts prices",
        "dict[str,int]",
        ["{'a': 1, 'b': 5}", "{'hello': 3, 'x': 9, 'level': 2}", "{'c': 4}"],
    ),
    Sample("seq sequence", "sequence[int]", ["[3, 8, 1, 3, 5]", "(-4, 2, 7, 10)", "(12, 9, 6)"]),
    Sample("sentence line phrase message", "", ["'the cat sat on the mat'", "'Hello, World!'", "'one  two'"]),
    Sample("price rate radius celsius fahrenheit weight height", "float", ["2.5", "10.0", "0.75"]),
    Sample("flag", "bool", ["True", "False", "True"]),
    Sample(
        "temperatures readings",
        "list[float]",
        ["[2.5, 10.0, 0.75, 10.0]", "[-1.5, 4.0, 12.5]", "[7.0, 7.5, 3.25, 9.0, 0.5]"],
    ),
];

/// Three calls. There are none if the solution answers no guess.
pub async fn likeliest(bench: &Bench<'_, impl Runner>, function: Node<'_>) -> Result<Vec<Call>, EngineError> {
    let (name, hints): (_, Vec<_>) = match bench.is_script() {
        true => {
            ("", function.all().filter(|call| call.callee() == Some("input")).map(hint_of_input).collect())
        }
        false => {
            let required = &bench.signature.parameters[..bench.signature.required()];
            (function.label(), required.iter().map(|parameter| hint_of(parameter)).collect())
        }
    };
    let shown = if bench.is_script() { Vec::new() } else { shown_in(bench.description()) };
    let call = |arguments| bench.call(name, arguments);
    Ok(likeliest_arguments(bench, &hints, &shown, call).await?.into_iter().map(call).collect())
}

/// These calls with an argument for each option too, if they lack any.
pub async fn with_options(bench: &Bench<'_, impl Runner>, calls: &[Call]) -> Result<Vec<Call>, EngineError> {
    let Some(first) = calls.first() else { return Ok(Vec::new()) };
    let options = bench.signature.parameters.iter().skip(first.arguments.len());
    let hints = Vec::from_iter(options.map(|parameter| hint_of(parameter)));
    if hints.is_empty() {
        return Ok(Vec::new());
    }
    let with =
        |call: &Call, more: Vec<Literal>| bench.call(&call.function, [call.arguments.clone(), more].concat());
    let guessed = likeliest_arguments(bench, &hints, &[], |more| with(first, more)).await?;
    let alike = calls.iter().filter(|call| call.arguments.len() == first.arguments.len());
    Ok(alike.cycle().zip(guessed).map(|(call, more)| with(call, more)).collect())
}

/// A parameter's name and annotation, or else the type of its default, as an annotation.
pub fn hint_of(parameter: &str) -> &str {
    let (declared, default) = parameter.split_once('=').unwrap_or((parameter, ""));
    match Literal::parse(default.trim()).filter(|_| !declared.contains(':')) {
        Some(Literal::Int(_)) => ":int",
        Some(Literal::Float(..)) => ":float",
        Some(Literal::Text(_)) => ":str",
        Some(Literal::Bool(_)) => ":bool",
        _ => declared,
    }
}

/// Three sets of arguments for `call`, or none. `shown` are tried first for whatever may be a collection.
pub async fn likeliest_arguments(
    bench: &Bench<'_, impl Runner>,
    hints: &[&str],
    shown: &[Literal],
    call: impl Fn(Vec<Literal>) -> Call,
) -> Result<Vec<Vec<Literal>>, EngineError> {
    let samples = SAMPLES.map(|sample| Vec::from_iter(sample.2.into_iter().filter_map(Literal::parse)));
    let mut guesses: Vec<(usize, Vec<&[Literal]>)> = vec![(0, Vec::new())];
    for hint in hints.iter().take(MOST_ARGUMENTS) {
        let is_single = SAMPLES.iter().any(|sample| sample.suits(hint) && !sample.1.contains('['));
        let described = (!shown.is_empty() && !is_single).then_some((0, shown));
        let cost = |at: usize| if SAMPLES[at].suits(hint) { 0 } else { at + 1 };
        let choices = described.into_iter().chain((0..SAMPLES.len()).map(|at| (cost(at), &samples[at][..])));
        let mut extended = Vec::from_iter(guesses.iter().flat_map(|(cost, chosen)| {
            choices.clone().map(move |(further, values)| (cost + further, [&chosen[..], &[values]].concat()))
        }));
        extended.sort_by_key(|(cost, _)| *cost);
        extended.truncate(MOST_GUESSES);
        guesses = extended;
    }
    let arguments = |chosen: &[&[Literal]], example: usize| {
        Vec::from_iter(
            chosen.iter().enumerate().map(|(at, values)| values[(example + at) % values.len()].clone()),
        )
    };
    let tried = Vec::from_iter(
        guesses.iter().flat_map(|(_, chosen)| (0..3).map(|example| arguments(chosen, example))),
    );
    let answers = bench.answers(&Vec::from_iter(tried.iter().cloned().map(call))).await?;
    // A new object may well refuse everything, as an empty account does.
    let counts = |answer: &&Option<Result<_, _>>| {
        answer.as_ref().is_some_and(|answer| answer.is_ok() || bench.watches == Watch::LastStep)
    };
    let answered = answers.chunks(3).map(|three| three.iter().filter(counts).count());
    // An index or a key may well miss once.
    let best =
        answered.zip(tried.chunks(3)).filter(|(count, _)| *count > 0).min_by_key(|(count, _)| *count < 2);
    Ok(best.map(|(_, three)| three.to_vec()).unwrap_or_default())
}

/// The first list or dict that a description writes out, and the later ones like it.
fn shown_in(description: &str) -> Vec<Literal> {
    let (mut shown, mut rest) = (Vec::new(), description);
    while let Some(start) = rest.find(['[', '{']) {
        // After a name, it is an index.
        let is_value = !rest[..start].ends_with(|letter: char| letter.is_alphanumeric() || letter == ']');
        let text = &rest[start..];
        let length = prose::bracketed(text).map_or(1, |(_, after)| text.len() - after.len());
        shown.extend(Literal::parse(&text[..length]).filter(|_| is_value));
        rest = &text[length..];
    }
    let kind = |value: &Literal| match value {
        Literal::List(items) => Some((discriminant(value), discriminant(items.first()?))),
        Literal::Dict(entries) => Some((discriminant(value), discriminant(&entries.first()?.1))),
        _ => None,
    };
    let first = shown.iter().find_map(kind);
    shown.retain(|value| first.is_some() && kind(value) == first);
    shown
}

/// One of the examples of what this call of `input` seems to want.
pub fn line_for(read: Node<'_>, example: usize) -> Option<Literal> {
    let sample = SAMPLES.iter().find(|sample| sample.suits(hint_of_input(read)))?;
    Literal::parse(sample.2[example % 3])
}

/// As a parameter would be annotated.
fn hint_of_input(call: Node<'_>) -> &'static str {
    let variable = call.statement().child(0).and_then(Node::name);
    let is_converted = |class| {
        call.scope()
            .all()
            .filter_map(|other| other.argument_of(class)?.name())
            .any(|name| Some(name) == variable)
    };
    match call.parent() {
        outer if outer.callee() == Some("int") => ":int",
        outer if outer.callee() == Some("float") => ":float",
        outer if outer.is(Kind::Attribute) && outer.label() == "split" && outer.statement().reads("int") => {
            ":list[int]"
        }
        _ if is_converted("int") => ":int",
        _ if is_converted("float") => ":float",
        _ => ":str",
    }
}

impl Sample {
    fn suits(&self, parameter: &str) -> bool {
        let parameter = parameter.to_lowercase().replace(' ', "");
        match parameter.split_once(':') {
            Some((_, "list")) => self.1 == "list[int]",
            Some((_, "dict")) => self.1 == "dict[str,int]",
            Some((_, annotation)) => annotation == self.1,
            None => parameter
                .trim_end_matches(char::is_numeric)
                .rsplit('_')
                .next()
                .is_some_and(|last| self.0.split(' ').any(|name| name == last)),
        }
    }
}
