//! What kind of input a solution takes, when nothing shows it: each kind is tried, the likeliest by name first.

use blockwise_analysis::tree::{Kind, Node};
use blockwise_project::literal::Literal;
use blockwise_running::errand::Call;
use blockwise_running::runner::{EngineError, Runner};

use super::bench::Bench;

const MOST_GUESSES: usize = 150;
const MOST_ARGUMENTS: usize = 8;

/// The names and the annotation that suggest it, and three examples.
struct Shape(&'static str, &'static str, [&'static str; 3]);

const SHAPES: [Shape; 11] = [
    Shape("n k m x y i num number count target year age", "int", ["4", "12", "7"]),
    Shape(
        "xs lst list arr array nums numbers items values data scores",
        "list[int]",
        ["[3, 8, 1, 3, 5]", "[-4, 2, 7, 10]", "[12, 9, 9, -1, 6, 12]"],
    ),
    Shape("s text word string name char letter password", "str", ["'hello'", "'level'", "'Banana 42'"]),
    Shape(
        "pairs people records students tuples",
        "list[tuple[str,int]]",
        [
            "[('a', 23), ('b', 19), ('a', 30)]",
            "[('b', 18), ('a', 35), ('c', 21), ('b', 27)]",
            "[('c', 40), ('b', 17), ('a', 40), ('a', 25)]",
        ],
    ),
    Shape(
        "words names strings lines",
        "list[str]",
        ["['pear', 'fig', 'apple']", "['to', 'be', 'or', 'not', 'to', 'be']", "['Ada', 'bob', 'Cy']"],
    ),
    Shape(
        "grid matrix table board rows",
        "list[list[int]]",
        ["[[1, 2], [3, 4]]", "[[5, 0, 2], [1, 7, 3], [4, 4, 9]]", "[[2, -1], [0, 6]]"],
    ),
    Shape(
        "d dict mapping counts prices",
        "dict[str,int]",
        ["{'a': 1, 'b': 5}", "{'hello': 3, 'x': 9, 'level': 2}", "{'c': 4}"],
    ),
    Shape("seq sequence", "sequence[int]", ["[3, 8, 1, 3, 5]", "(-4, 2, 7, 10)", "(12, 9, 6)"]),
    Shape("sentence line phrase message", "", ["'the cat sat on the mat'", "'Hello, World!'", "'one  two'"]),
    Shape("price rate radius celsius fahrenheit weight height", "float", ["2.5", "10.0", "0.75"]),
    Shape("flag", "bool", ["True", "False", "True"]),
];

/// Three calls. There are none if the solution answers no guess.
pub async fn likeliest(bench: &Bench<'_, impl Runner>, function: Node<'_>) -> Result<Vec<Call>, EngineError> {
    let hints: Vec<&str> = match bench.is_script() {
        true => function.all().filter(|call| call.callee() == Some("input")).map(hint_of_input).collect(),
        false => {
            function.parameters().filter(|parameter| parameter.child(0).is_none()).map(Node::text).collect()
        }
    };
    let mut guesses: Vec<(usize, Vec<&Shape>)> = vec![(0, Vec::new())];
    for hint in hints.into_iter().take(MOST_ARGUMENTS) {
        let extended = guesses.iter().flat_map(|(cost, shapes)| {
            SHAPES.iter().enumerate().map(move |(at, shape)| {
                (cost + if shape.suits(hint) { 0 } else { at + 1 }, [&shapes[..], &[shape]].concat())
            })
        });
        let mut extended = Vec::from_iter(extended);
        extended.sort_by_key(|(cost, _)| *cost);
        extended.truncate(MOST_GUESSES);
        guesses = extended;
    }
    let name = if bench.is_script() { "" } else { function.label() };
    let call = |shapes: &[&Shape], example: usize| Call {
        path: bench.path().to_owned(),
        function: name.to_owned(),
        arguments: shapes
            .iter()
            .enumerate()
            .filter_map(|(at, shape)| Literal::parse(shape.2[(example + at) % 3]))
            .collect(),
    };
    let calls =
        Vec::from_iter(guesses.iter().flat_map(|(_, shapes)| (0..3).map(|example| call(shapes, example))));
    let answers = bench.answers(&calls).await?;
    let answered =
        answers.chunks(3).map(|three| three.iter().filter(|answer| matches!(answer, Some(Ok(_)))).count());
    // An index or a key may well miss once.
    let best =
        answered.zip(calls.chunks(3)).filter(|(count, _)| *count > 0).min_by_key(|(count, _)| *count < 2);
    Ok(best.map(|(_, calls)| calls.to_vec()).unwrap_or_default())
}

/// One of the examples of what this call of `input` seems to want.
pub fn line_for(read: Node<'_>, example: usize) -> Option<Literal> {
    let shape = SHAPES.iter().find(|shape| shape.suits(hint_of_input(read)))?;
    Literal::parse(shape.2[example % 3])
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

impl Shape {
    fn suits(&self, parameter: &str) -> bool {
        let parameter = parameter.to_lowercase().replace(' ', "");
        match parameter.split_once(':') {
            Some((_, annotation)) if annotation != "list" => annotation == self.1,
            Some(_) => self.1 == "list[int]",
            None => parameter
                .trim_end_matches(char::is_numeric)
                .rsplit('_')
                .next()
                .is_some_and(|last| self.0.split(' ').any(|name| name == last)),
        }
    }
}
