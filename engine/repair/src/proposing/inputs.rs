//! Many inputs around a few: edges, random ones like them, and those at the solution's own constants.

use blockwise_analysis::findings::values::number;
use blockwise_analysis::tree::{Kind, Node};
use blockwise_project::literal::Literal;
use blockwise_project::task::Task;
use blockwise_running::errand::Call;

use super::doubts;
use crate::distrust::variations;
use crate::search::probes;

pub const MOST_SEEDS: usize = 4;
const MOST_CONSTANTS: usize = 36;
const RANDOM_INPUTS: usize = 40;
const MOST_INPUTS: usize = 240;

pub fn around(seeds: &[Call], root: Node<'_>) -> Vec<Call> {
    let constants = constants(root);
    let mut all = seeds.to_vec();
    for (number, seed) in seeds.iter().take(MOST_SEEDS).enumerate() {
        for (at, argument) in seed.arguments.iter().enumerate() {
            // One argument may be a bound for another's items.
            let own = seed.arguments.iter().filter_map(|other| match other {
                Literal::List(items) => items.first(),
                _ => Some(other),
            });
            let bounds =
                constants.iter().filter(|_| number == 0).chain(own.filter(|_| seed.arguments.len() > 1));
            let at_bounds = bounds.flat_map(|bound| {
                [holding(argument, bound), centred(argument, bound), alone(argument, bound)]
                    .into_iter()
                    .flatten()
                    .chain(sharing_a_key(argument, bound))
            });
            for other in variations(argument).into_iter().chain(further_edges(argument)).chain(at_bounds) {
                let mut call = seed.clone();
                call.arguments[at] = other;
                all.push(call);
            }
        }
    }
    let known = Vec::from_iter(seeds.iter().flat_map(labels));
    let random = probes::like_these(seeds, RANDOM_INPUTS);
    all.extend(random.into_iter().map(|call| with_labels(call, &known)));
    let tamed = Vec::from_iter(all.iter().flat_map(doubts::tamed));
    let mut distinct = Vec::new();
    for call in all.into_iter().take(MOST_INPUTS * 2 / 3).chain(tamed) {
        distinct.extend((distinct.len() < MOST_INPUTS && !distinct.contains(&call)).then_some(call));
    }
    distinct
}

/// The texts in a list's records, which may well be from a fixed set.
fn labels(call: &Call) -> Vec<Literal> {
    let mut call = call.clone();
    labels_in(&mut call).map(|label| label.clone()).collect()
}

fn with_labels(mut call: Call, known: &[Literal]) -> Call {
    for (label, other) in
        labels_in(&mut call).zip(known.iter().cycle()).filter(|(label, _)| !known.contains(label))
    {
        *label = other.clone();
    }
    call
}

fn labels_in(call: &mut Call) -> impl Iterator<Item = &mut Literal> {
    let items = call
        .arguments
        .iter_mut()
        .filter_map(|list| if let Literal::List(items) = list { Some(items) } else { None });
    let fields = items
        .flatten()
        .filter_map(|record| if let Literal::Tuple(fields) = record { Some(fields) } else { None });
    fields.flatten().filter(|field| matches!(field, Literal::Text(_)))
}

/// Those that something is compared with: each number with its neighbours, and each text.
pub fn constants(root: Node<'_>) -> Vec<Literal> {
    let is_compared = |name: &str| root.all_of(Kind::Compare).any(|test| test.reads(name));
    let is_tested = |node: &Node<'_>| match node.parent() {
        default if default.is(Kind::Parameter) => is_compared(default.label()),
        named if named.scope() == root && named.is(Kind::Assign) => {
            named.child(0).and_then(Node::name).is_some_and(is_compared)
        }
        _ => node.upwards().any(|outer| outer.is(Kind::Compare)),
    };
    let written =
        root.all().filter(|node| matches!(node.kind(), Kind::Number | Kind::Text)).filter(is_tested);
    let mut all = Vec::new();
    for constant in written.filter_map(Node::literal) {
        let near = match constant {
            Literal::Int(number) => [-1, 0, 1].map(|gap| Literal::Int(number.saturating_add(gap))).to_vec(),
            Literal::Float(number, _) => {
                [-0.5, 0.0, 0.5].map(|gap| Literal::Float(number + gap, None)).to_vec()
            }
            other => vec![other],
        };
        all.extend(Vec::from_iter(near.into_iter().filter(|each| !all.contains(each))));
    }
    all.truncate(MOST_CONSTANTS);
    all
}

/// The constant in place of a value of its type, or among such items.
pub fn holding(value: &Literal, constant: &Literal) -> Option<Literal> {
    match (value, constant) {
        (Literal::Int(_), Literal::Int(_))
        | (Literal::Float(..), Literal::Float(..))
        | (Literal::Text(_), Literal::Text(_)) => Some(constant.clone()),
        (Literal::Float(..), Literal::Int(number)) => Some(Literal::Float(*number as f64, None)),
        (Literal::List(items), _) => {
            let mut items = items.clone();
            items.insert(items.len() / 2, holding(items.first()?, constant)?);
            Some(Literal::List(items))
        }
        _ => None,
    }
}

/// A list of that number alone, so that its sum is at the bound too.
fn alone(value: &Literal, bound: &Literal) -> Option<Literal> {
    let Literal::List(items) = value else { return None };
    number(bound).and(holding(items.first()?, bound)).map(|item| Literal::List(vec![item]))
}

/// With the other dict's first key, under the same value and under each of that value's edges.
fn sharing_a_key(value: &Literal, other: &Literal) -> Vec<Literal> {
    let (Literal::Dict(entries), Literal::Dict(others)) = (value, other) else { return Vec::new() };
    let Some((key, shared)) = others.first() else { return Vec::new() };
    let rest = || entries.iter().filter(|(own, _)| own != key).cloned();
    let values = [shared.clone()].into_iter().chain(variations(shared)).chain(further_edges(shared));
    values.map(|value| Literal::Dict(rest().chain([(key.clone(), value)]).collect())).collect()
}

/// The numbers, all moved so that they lie on both sides of the bound.
fn centred(value: &Literal, bound: &Literal) -> Option<Literal> {
    let Literal::List(items) = value else { return None };
    let mut numbers: Vec<f64> = items.iter().map(number).collect::<Option<_>>()?;
    numbers.sort_by(f64::total_cmp);
    let gap = number(bound)? - numbers.get(numbers.len().saturating_sub(1) / 2)?;
    let moved = |item: &Literal| match item {
        Literal::Int(whole) => Some(Literal::Int(whole.saturating_add(gap as i128))),
        // Without the noise of binary fractions.
        _ => Some(Literal::Float(((number(item)? + gap) * 1e6).round() / 1e6, None)),
    };
    items.iter().map(moved).collect::<Option<_>>().map(Literal::List)
}

fn further_edges(value: &Literal) -> Vec<Literal> {
    match value {
        Literal::Int(number) => {
            [-1, 2, number.saturating_neg(), number.saturating_mul(5)].map(Literal::Int).to_vec()
        }
        Literal::Float(number, _) => vec![Literal::Float(-number, None)],
        Literal::Text(text) => {
            let (first, rest) = text.split_at(text.chars().next().map_or(0, char::len_utf8));
            let all = [
                text.to_uppercase(),
                first.to_uppercase() + rest,
                format!("{first}, {rest}"),
                format!(" {text}!"),
            ];
            all.map(Literal::Text).to_vec()
        }
        Literal::Tuple(items) if items.len() > 2 => {
            [0, 1].map(|length| Literal::Tuple(items[..length].to_vec())).to_vec()
        }
        Literal::List(items) if items.len() > 1 => {
            let thrice = [&items[..1], &items[..1], &items[..]].concat();
            vec![Literal::List([&items[..], &items[..]].concat()), Literal::List(thrice)]
        }
        _ => Vec::new(),
    }
}

/// What a script is given, with an argument for each line.
pub fn typed(call: &Call) -> String {
    fn words(value: &Literal) -> String {
        match value {
            Literal::Text(text) => text.clone(),
            Literal::List(items) => Vec::from_iter(items.iter().map(words)).join(" "),
            other => other.to_string(),
        }
    }
    call.arguments.iter().map(|line| words(line) + "\n").collect()
}

/// The inputs that a script's task has already.
pub fn of_script(task: &Task) -> Vec<Call> {
    let number = |word: &str| {
        Literal::parse(word).filter(|value| {
            matches!(value, Literal::Int(_) | Literal::Float(..)) && value.to_string() == word
        })
    };
    let value = |line: &str| {
        let numbers = || line.split(' ').map(number).collect::<Option<_>>().map(Literal::List);
        number(line).or_else(numbers).unwrap_or_else(|| Literal::Text(line.to_owned()))
    };
    let call = |stdin: &String| Call {
        path: task.project.main_path().to_owned(),
        function: String::new(),
        arguments: stdin.lines().map(value).collect(),
    };
    task.cases
        .iter()
        .map(|case| &case.stdin)
        .chain([&task.project.stdin])
        .filter(|stdin| !stdin.is_empty())
        .map(call)
        .collect()
}
