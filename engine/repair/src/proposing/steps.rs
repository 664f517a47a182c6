//! A history travels as a [`Call`] of the class, whose arguments are its steps, the first of which makes the object.
//! A step is a tuple of its form, with `@` for the object and `#` for each argument, and those arguments.

use blockwise_project::literal::Literal;
use blockwise_project::text::words;
use blockwise_running::errand::Call;

/// Opens the form of a step that raises, and that the history goes on after.
const REFUSED: char = '?';
const CATCHER: &str = "def _despite(step):\n    try: step()\n    except Exception: pass\n";
const STEPS_IN_A_TITLE: usize = 2;

pub fn step(form: &str, arguments: Vec<Literal>) -> Literal {
    Literal::Tuple([vec![Literal::Text(form.to_owned())], arguments].concat())
}

pub fn parts(step: &Literal) -> Option<(&str, &[Literal])> {
    let Literal::Tuple(items) = step else { return None };
    let (Literal::Text(form), arguments) = items.split_first()? else { return None };
    Some((form, arguments))
}

pub fn followed_by(history: &Call, step: &Literal) -> Call {
    let mut longer = history.clone();
    longer.arguments.push(step.clone());
    longer
}

/// The same history, made to go on after its last step has raised.
pub fn despite_last(history: &Call) -> Option<Call> {
    let mut shorter = history.clone();
    let last = shorter.arguments.pop()?;
    let (form, arguments) = parts(&last)?;
    Some(followed_by(&shorter, &step(&format!("{REFUSED}{form}"), arguments.to_vec())))
}

pub fn has_refusal(history: &Call) -> bool {
    history.arguments.iter().filter_map(parts).any(|(form, _)| form.starts_with(REFUSED))
}

/// Those of the steps that the object accepts.
pub fn arguments(history: &Call) -> Vec<Literal> {
    let accepted = history.arguments.iter().filter_map(parts).filter(|(form, _)| !form.starts_with(REFUSED));
    accepted.flat_map(|(_, arguments)| arguments.to_vec()).collect()
}

/// Each step for an object of this name. `caught` wraps one that is refused.
fn written(history: &Call, name: &str, caught: impl Fn(&str) -> String) -> Vec<String> {
    let one = |(form, arguments): (&str, &[Literal])| {
        let (form, mut arguments) = (form.replace('@', name), arguments.iter().map(Literal::to_string));
        let text = String::from_iter(
            form.split('#').map(|part| format!("{part}{}", arguments.next().unwrap_or_default())),
        );
        text.strip_prefix(REFUSED).map_or_else(|| text.clone(), &caught)
    };
    history.arguments.iter().filter_map(parts).map(one).collect()
}

pub fn statements(history: &Call, name: &str) -> Vec<String> {
    written(history, name, |step| format!("try:\n    {step}\nexcept Exception:\n    pass"))
}

/// For what its last step gives, which is None if it only makes the object. It needs [`set_up`].
pub fn expression(history: &Call) -> String {
    let steps = written(history, "it", |step| format!("_despite(lambda: {step})"));
    format!("(lambda it: [None, {}][-1])({})", steps[1..].join(", "), steps[0])
}

pub fn set_up(history: &Call) -> &'static str {
    if has_refusal(history) { CATCHER } else { "" }
}

/// The last methods that it calls, as a part of a name.
pub fn title(history: &Call) -> String {
    let forms = history.arguments.iter().filter_map(parts).map(|(form, _)| form);
    let names = Vec::from_iter(forms.skip(1).filter_map(|form| words(form).find(|&word| word != "setattr")));
    match names.len() {
        0 => history.function.clone(),
        all => names[all.saturating_sub(STEPS_IN_A_TITLE)..].join("_then_"),
    }
}
