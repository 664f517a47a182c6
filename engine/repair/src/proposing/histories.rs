//! A class is tested by histories: an object is made, some of its methods are called, and the last must answer.

use blockwise_analysis::tree::Node;
use blockwise_project::literal::Literal;
use blockwise_running::errand::Call;
use blockwise_running::runner::{EngineError, Runner};
use fastrand::Rng;

use super::bench::{Answer, Bench};
use super::signature::Signature;
use super::steps::{despite_last, followed_by, has_refusal, parts, step};
use super::{classes, guesses, inputs};

const LONGEST: usize = 6;
/// Of each length, so many histories are tried.
const TRIED: usize = 60;
const MOST_SHORT: usize = 240;
/// Of each length and class of error, so many refusals are followed by a look.
const REFUSALS: usize = 5;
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

/// Those that end in an answer, or in an error that is raised on purpose. Only one earlier step may raise.
pub async fn of(bench: &Bench<'_, impl Runner>, class: Node<'_>) -> Result<Vec<Call>, EngineError> {
    let (methods, start) = (classes::methods(class), bench.call(class.label(), Vec::new()));
    let signature = match methods.iter().find(|method| method.label() == "__init__") {
        Some(&init) => Signature::of(init, bench.description()),
        None => Signature::of_fields(classes::lineage(class).into_iter().rev().flat_map(classes::fields)),
    };
    let making = |arguments| step_with(&format!("{}(#)", class.label()), &signature, arguments);
    let all =
        arguments_for(bench, &signature, class, |arguments| followed_by(&start, &making(arguments))).await?;
    let tried = Vec::from_iter(all.into_iter().map(|arguments| followed_by(&start, &making(arguments))));
    let made = bench.answered(tried).await?;
    let makings =
        Vec::from_iter(made.iter().filter(|(_, answer)| answer.is_ok()).map(|(history, _)| history.clone()));
    let Some(fresh) = makings.first() else { return Ok(Vec::new()) };
    let mut choices = Vec::new();
    for &method in methods.iter().filter(|&&method| !classes::is_helper(method, class, bench.description())) {
        let steps = steps_of(bench, method, class, &makings).await?;
        choices.extend(
            (!steps.is_empty()).then(|| Choice { steps, may_change: classes::may_change(method, &methods) }),
        );
    }
    for name in classes::described_attributes(class, bench.description()) {
        choices.push(Choice { steps: vec![step(&format!("@.{name}"), Vec::new())], may_change: false });
    }
    explore(bench, made, fresh, &choices).await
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
        let (mut living, after_refusals) =
            (Vec::new(), looks_after_refusals(&answered, &Vec::from_iter(steps(false))));
        for (history, answer) in answered {
            let goes_on = answer.is_ok()
                && !has_refusal(&history)
                && history.arguments.iter().filter(is_look).count() < 2;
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
        tried.extend(new.into_iter().chain(after_refusals));
        answered = bench.answered(tried).await?;
    }
    Ok(histories)
}

/// They show whether a refusal has left the object as it was.
fn looks_after_refusals(answered: &[(Call, Answer)], looks: &[&Literal]) -> Vec<Call> {
    let (mut errors, mut all) = (Vec::new(), Vec::new());
    let mut longer = Vec::from_iter(
        answered.iter().filter(|(history, _)| history.arguments.len() > 1 && !has_refusal(history)),
    );
    longer.sort_by_key(|(history, _)| !returns_to_an_argument(history));
    for (history, answer) in longer {
        if answer.is_err() && errors.iter().filter(|&&known| known == answer).count() < REFUSALS {
            errors.push(answer);
            all.extend(looks.iter().filter_map(|look| Some(followed_by(&despite_last(history)?, look))));
        }
    }
    all.truncate(TRIED);
    all
}

/// Whether its last step is about something that an earlier one was given, and so has something to spoil.
fn returns_to_an_argument(history: &Call) -> bool {
    let mut subjects = history.arguments[1..].iter().rev().map(|step| parts(step)?.1.first());
    subjects.next().flatten().is_some_and(|last| subjects.any(|earlier| earlier == Some(last)))
}

/// The form has one `#` for all the arguments.
fn step_with(form: &str, signature: &Signature, arguments: Vec<Literal>) -> Literal {
    step(&form.replace('#', &signature.written(arguments.iter().map(|_| '#'))), arguments)
}

/// Usual arguments, without the optional ones and with them, and those with a value from the edges of the class's conditions.
async fn arguments_for(
    bench: &Bench<'_, impl Runner>,
    signature: &Signature,
    class: Node<'_>,
    call: impl Fn(Vec<Literal>) -> Call,
) -> Result<Vec<Vec<Literal>>, EngineError> {
    // A new object may be unable to do it, as an empty stack cannot pop.
    if signature.parameters.is_empty() {
        return Ok(vec![Vec::new()]);
    }
    let hints = Vec::from_iter(signature.parameters.iter().map(|parameter| guesses::hint_of(parameter)));
    let usual = guesses::likeliest_arguments(bench, &hints, &[], call).await?;
    // A few steps can fill only a small capacity.
    let small = [1, 2].map(Literal::Int);
    let constants =
        Vec::from_iter(classes::lineage(class).into_iter().flat_map(inputs::constants).chain(small));
    let mut all = Vec::new();
    let mut add = |arguments: Vec<Literal>| all.extend((!all.contains(&arguments)).then_some(arguments));
    for arguments in &usual {
        add(arguments[..signature.required().min(arguments.len())].to_vec());
        add(arguments.clone());
    }
    for (first, at) in usual.iter().take(1).flat_map(|first| (0..first.len()).map(move |at| (first, at))) {
        let others = usual.iter().map(|other| other[at].clone());
        let edges = constants.iter().filter_map(|constant| inputs::holding(&first[at], constant));
        others.chain(edges).for_each(|value| add([&first[..at], &[value], &first[at + 1..]].concat()));
    }
    Ok(all)
}

/// `makings` are the histories that only make an object.
async fn steps_of(
    bench: &Bench<'_, impl Runner>,
    method: Node<'_>,
    class: Node<'_>,
    makings: &[Call],
) -> Result<Vec<Literal>, EngineError> {
    let signature = Signature::of(method, bench.description());
    let takes_other = matches!(&signature.parameters[..], [only] if only.starts_with("other") || only.contains(class.label()));
    let Some(form) = form_of(method, takes_other) else { return Ok(Vec::new()) };
    // An object that it gives back can be checked only by how it is shown.
    let gives_object = method.all().any(|call| call.callee() == Some(class.label()));
    let is_shown =
        classes::methods(class).iter().any(|other| matches!(other.label(), "__str__" | "__repr__"));
    let form = if gives_object && is_shown { format!("str({form})") } else { form };
    if takes_other {
        let others = makings.iter().filter_map(|making| parts(&making.arguments[0]));
        return Ok(others
            .map(|(other, arguments)| step(&form.replace('$', other), arguments.to_vec()))
            .collect());
    }
    let with = |arguments| step_with(&form.replace('$', "#"), &signature, arguments);
    let all = arguments_for(bench, &signature, class, |arguments| followed_by(&makings[0], &with(arguments)))
        .await?;
    Ok(all.into_iter().map(with).collect())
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
