//! A class is tested by histories: an object is made, some of its methods are called, and the last must answer.
//!
//! A history travels as a [`Call`] of the class, whose arguments are its steps, the first of which makes the object.
//! A step is a tuple of its form, with `@` for the object and `#` for the arguments, and those arguments.

use blockwise_analysis::tree::Node;
use blockwise_project::literal::{self, Literal};
use blockwise_running::errand::Call;
use blockwise_running::runner::{EngineError, Runner};
use fastrand::Rng;

use super::bench::{Answer, Bench};
use super::{classes, guesses, inputs};

const LONGEST: usize = 6;
/// Of each length, so many histories are tried.
const TRIED: usize = 60;
const MOST_SHORT: usize = 240;
/// Special methods, with how a test reaches them. `$` is another object of the class.
const OPERATIONS: [(&str, &str); 19] = [
    ("__str__", "str(@)"),
    ("__repr__", "repr(@)"),
    ("__len__", "len(@)"),
    ("__bool__", "bool(@)"),
    ("__float__", "float(@)"),
    ("__iter__", "list(@)"),
    ("__contains__", "# in @"),
    ("__getitem__", "@[#]"),
    ("__neg__", "-@"),
    ("__eq__", "@ == $"),
    ("__ne__", "@ != $"),
    ("__lt__", "@ < $"),
    ("__le__", "@ <= $"),
    ("__gt__", "@ > $"),
    ("__ge__", "@ >= $"),
    ("__add__", "@ + $"),
    ("__sub__", "@ - $"),
    ("__mul__", "@ * $"),
    ("__truediv__", "@ / $"),
];

/// The ways to use one method.
struct Choice {
    steps: Vec<Literal>,
    may_change: bool,
}

/// Those that end in an answer, or in an error that is raised on purpose. No earlier step of any raises.
pub async fn of(bench: &Bench<'_, impl Runner>, class: Node<'_>) -> Result<Vec<Call>, EngineError> {
    let (methods, start) = (classes::methods(class), bench.call(class.label(), Vec::new()));
    let parameters = match methods.iter().find(|method| method.label() == "__init__") {
        Some(&init) => parameters_of(init),
        None => classes::lineage(class).into_iter().rev().flat_map(classes::fields).map(Node::text).collect(),
    };
    let making = format!("{}(#)", class.label());
    let makings =
        arguments_for(bench, &parameters, class, |arguments| followed_by(&start, &step(&making, arguments)))
            .await?;
    let tried = Vec::from_iter(
        makings.iter().map(|arguments| followed_by(&start, &step(&making, arguments.clone()))),
    );
    let made = bench.answered(tried).await?;
    let makings = Vec::from_iter(
        made.iter()
            .filter(|(_, answer)| answer.is_ok())
            .filter_map(|(history, _)| Some(parts(&history.arguments[0])?.1.to_vec())),
    );
    let Some(fresh) = makings.first().map(|usual| followed_by(&start, &step(&making, usual.clone()))) else {
        return Ok(Vec::new());
    };
    let mut choices = Vec::new();
    for &method in methods.iter().filter(|&&method| !classes::is_helper(method, class, bench.description())) {
        let steps = steps_of(bench, method, class, &fresh, &makings).await?;
        choices.extend(
            (!steps.is_empty()).then(|| Choice { steps, may_change: classes::may_change(method, &methods) }),
        );
    }
    for name in classes::described_attributes(class, bench.description()) {
        choices.push(Choice { steps: vec![step(&format!("@.{name}"), Vec::new())], may_change: false });
    }
    explore(bench, made, &fresh, &choices).await
}

/// Lengthens the histories that make an object, a step at a time.
async fn explore(
    bench: &Bench<'_, impl Runner>,
    mut answered: Vec<(Call, Answer)>,
    fresh: &Call,
    choices: &[Choice],
) -> Result<Vec<Call>, EngineError> {
    let steps = |may_change: bool| {
        choices.iter().filter(move |choice| choice.may_change == may_change).flat_map(|choice| &choice.steps)
    };
    // One look on the way shows whether looking changes anything. More would be padding.
    let is_look = |step: &&Literal| steps(false).any(|look| look == *step);
    let (mut histories, mut random) = (Vec::new(), Rng::with_seed(0));
    for length in 0..=LONGEST {
        let mut living = Vec::new();
        for (history, answer) in answered {
            let goes_on = answer.is_ok() && history.arguments.iter().filter(is_look).count() < 2;
            living.extend(goes_on.then(|| history.clone()));
            histories.extend((answer.as_deref() != Ok("None")).then_some(history));
        }
        if length == LONGEST {
            break;
        }
        let mut tried = extended(&living, choices, &mut random);
        // Chance would miss many an edge, so each new object and each first change is also looked at in every way.
        let short = match length {
            0 => living
                .iter()
                .flat_map(|made| steps(false).map(|look| followed_by(made, look)))
                .chain(steps(true).map(|change| followed_by(fresh, change)))
                .collect(),
            1 => living
                .iter()
                .filter(|changed| {
                    changed.arguments[0] == fresh.arguments[0] && !is_look(&&changed.arguments[1])
                })
                .flat_map(|changed| steps(false).map(|look| followed_by(changed, look)))
                .collect(),
            _ => Vec::new(),
        };
        let new = Vec::from_iter(
            short.into_iter().rev().filter(|history| !tried.contains(history)).take(MOST_SHORT),
        );
        tried.extend(new);
        answered = bench.answered(tried).await?;
    }
    Ok(histories)
}

fn parameters_of(method: Node<'_>) -> Vec<&str> {
    let is_static = method.decorators().any(|decorator| decorator == "@staticmethod");
    method
        .parameters()
        .map(Node::text)
        .skip(usize::from(!is_static))
        .filter(|parameter| !parameter.starts_with('*'))
        .collect()
}

/// Usual arguments, without the optional ones and with them, and those with a value from the edges of the class's conditions.
async fn arguments_for(
    bench: &Bench<'_, impl Runner>,
    parameters: &[&str],
    class: Node<'_>,
    call: impl Fn(Vec<Literal>) -> Call,
) -> Result<Vec<Vec<Literal>>, EngineError> {
    // A new object may be unable to do it, as an empty stack cannot pop.
    if parameters.is_empty() {
        return Ok(vec![Vec::new()]);
    }
    let hints = Vec::from_iter(parameters.iter().map(|parameter| guesses::hint_of(parameter)));
    let usual = guesses::likeliest_arguments(bench, &hints, &[], call).await?;
    let required = parameters.iter().take_while(|parameter| !parameter.contains('=')).count();
    let constants = Vec::from_iter(classes::lineage(class).into_iter().flat_map(inputs::constants));
    let mut all = Vec::new();
    let mut add = |arguments: Vec<Literal>| all.extend((!all.contains(&arguments)).then_some(arguments));
    for arguments in &usual {
        add(arguments[..required.min(arguments.len())].to_vec());
        add(arguments.clone());
    }
    for (first, at) in usual.iter().take(1).flat_map(|first| (0..first.len()).map(move |at| (first, at))) {
        let others = usual.iter().map(|other| other[at].clone());
        let edges = constants.iter().filter_map(|constant| inputs::holding(&first[at], constant));
        others.chain(edges).for_each(|value| add([&first[..at], &[value], &first[at + 1..]].concat()));
    }
    Ok(all)
}

/// `makings` are the arguments that make an object, and `fresh` makes one.
async fn steps_of(
    bench: &Bench<'_, impl Runner>,
    method: Node<'_>,
    class: Node<'_>,
    fresh: &Call,
    makings: &[Vec<Literal>],
) -> Result<Vec<Literal>, EngineError> {
    let parameters = parameters_of(method);
    let takes_other =
        matches!(parameters[..], [only] if only.starts_with("other") || only.contains(class.label()));
    let Some(form) = form_of(method, takes_other) else { return Ok(Vec::new()) };
    let form = if takes_other {
        form.replace('$', &format!("{}(#)", class.label()))
    } else {
        form.replace('$', "#")
    };
    // An object that it gives back can be checked only by how it is shown.
    let gives_object = method.all().any(|call| call.callee() == Some(class.label()));
    let is_shown =
        classes::methods(class).iter().any(|other| matches!(other.label(), "__str__" | "__repr__"));
    let form = if gives_object && is_shown { format!("str({form})") } else { form };
    let all = match takes_other {
        true => makings.to_vec(),
        false => {
            arguments_for(bench, &parameters, class, |arguments| followed_by(fresh, &step(&form, arguments)))
                .await?
        }
    };
    Ok(all.into_iter().map(|arguments| step(&form, arguments)).collect())
}

fn form_of(method: Node<'_>, takes_other: bool) -> Option<String> {
    Some(match method.label() {
        name if name.starts_with("__") => {
            OPERATIONS.iter().find(|(special, _)| *special == name)?.1.to_owned()
        }
        name if classes::is_getter(method) => format!("@.{name}"),
        name if classes::is_setter(method) => format!("setattr(@, '{name}', #)"),
        name => format!("@.{name}({})", if takes_other { '$' } else { '#' }),
    })
}

/// The methods that none of these histories calls, itself or through another method.
pub fn unreached<'a>(class: Node<'a>, histories: &[&Call]) -> Vec<&'a str> {
    let forms = Vec::from_iter(
        histories.iter().flat_map(|history| &history.arguments).filter_map(|step| Some(parts(step)?.0)),
    );
    let is_called = |method: &Node<'_>| {
        let stem = |form: String| {
            Some(form.split(['#', '$']).find(|part| part.contains('@'))?.trim_end_matches(')').to_owned())
        };
        let stem = form_of(*method, false).and_then(stem);
        method.label() == "__init__" || stem.is_some_and(|stem| forms.iter().any(|form| form.contains(&stem)))
    };
    let (called, others): (Vec<_>, Vec<_>) = classes::methods(class).into_iter().partition(is_called);
    let mut names = Vec::from_iter(
        others.into_iter().filter(|&method| !classes::is_used_by(&called, method)).map(Node::label),
    );
    names.dedup();
    names
}

fn step(form: &str, arguments: Vec<Literal>) -> Literal {
    Literal::Tuple([vec![Literal::Text(form.to_owned())], arguments].concat())
}

fn parts(step: &Literal) -> Option<(&str, &[Literal])> {
    let Literal::Tuple(items) = step else { return None };
    let (Literal::Text(form), arguments) = items.split_first()? else { return None };
    Some((form, arguments))
}

fn followed_by(history: &Call, step: &Literal) -> Call {
    let mut longer = history.clone();
    longer.arguments.push(step.clone());
    longer
}

/// Ways to take one more step, in which each method has the same chance.
fn extended(living: &[Call], choices: &[Choice], random: &mut Rng) -> Vec<Call> {
    let mut draw = || {
        let steps = &random.choice(choices)?.steps;
        Some(followed_by(random.choice(living)?, random.choice(steps)?))
    };
    let mut all = Vec::new();
    for longer in (0..4 * TRIED).filter_map(|_| draw()) {
        all.extend((all.len() < TRIED && !all.contains(&longer)).then_some(longer));
    }
    all
}

/// Those of all its steps.
pub fn arguments(history: &Call) -> Vec<Literal> {
    history.arguments.iter().filter_map(parts).flat_map(|(_, arguments)| arguments.to_vec()).collect()
}

/// Each step as an expression, for an object of this name.
pub fn written(history: &Call, name: &str) -> Vec<String> {
    let steps = history.arguments.iter().filter_map(parts);
    steps.map(|(form, arguments)| form.replace('@', name).replace('#', &literal::joined(arguments))).collect()
}

/// For what its last step gives, which is None if it only makes the object.
pub fn expression(history: &Call) -> String {
    let steps = written(history, "it");
    format!("(lambda it: [None, {}][-1])({})", steps[1..].join(", "), steps[0])
}
