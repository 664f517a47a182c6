//! What a step did, in few words, for the Blocks view and the editor alike.

use blockwise_core::log::{Stream, Value};
use blockwise_core::program::{ScopeKind, SiteKind};
use blockwise_core::recording::{Change, Recording, StepKind};
use blockwise_core::text::{clip_middle, one_line};

pub const LONGEST_VALUE: usize = 40;

/// The changes that a statement made to its frame's variables, by the time it was over.
pub fn changes(recording: &Recording, step: usize) -> Vec<Change> {
    if !matches!(recording.steps()[step].kind, StepKind::Site { .. } | StepKind::Resume) {
        return Vec::new();
    }
    let during = step..recording.completion(step);
    let states = recording.states(recording.steps()[step].frame, during.clone());
    let changed =
        states.iter().filter(|state| state.changed && !recording.is_definition(state.after, during.end));
    changed.flat_map(|state| recording.describe(state, &during, LONGEST_VALUE)).collect()
}

pub fn change_text(change: &Change) -> String {
    match (&change.before, &change.after) {
        (Some(before), Some(after)) => format!("{}: {before} → {after}", change.place),
        (None, Some(after)) => format!("{}: {after}", change.place),
        (_, None) => format!("{} removed", change.place),
    }
}

/// Which way a branch went, and the word for that.
pub fn outcome(recording: &Recording, step: usize) -> Option<(bool, &'static str)> {
    let StepKind::Site { site, outcome } = recording.steps()[step].kind else { return None };
    let word = match (recording.program().site(site).kind, outcome?) {
        (SiteKind::For, true) => return None,
        (SiteKind::For, false) => "done",
        (SiteKind::Case | SiteKind::Except, true) => "matches",
        (SiteKind::Case | SiteKind::Except, false) => "no match",
        (_, true) => "True",
        (_, false) => "False",
    };
    Some((outcome?, word))
}

pub fn printed(recording: &Recording, step: usize) -> Option<String> {
    let outputs = recording.outputs();
    let (from, to) = (step, recording.completion(step));
    let during = outputs[outputs.partition_point(|output| output.time as usize <= from)..]
        .iter()
        .take_while(|output| output.time as usize <= to);
    let own = during.filter(|output| output.step as usize == step && output.stream != Stream::Stdin).take(20);
    let text: String = own.map(|output| recording.output_text(output)).collect();
    (!text.is_empty()).then(|| clip_middle(&one_line(&text), LONGEST_VALUE))
}

/// How a step leaves its frame, or raises.
pub fn exit(recording: &Recording, step: usize) -> Option<String> {
    let result = || recording.repr(recording.result(step), step, 2 * LONGEST_VALUE);
    Some(match recording.steps()[step].kind {
        StepKind::Return if recording.scope_of(recording.steps()[step].frame).kind == ScopeKind::Function => {
            format!("returns {}", result())
        }
        StepKind::Suspend if recording.result(step) == Value::Unbound => "waits".to_owned(),
        StepKind::Suspend => format!("yields {}", result()),
        StepKind::Raise(error) | StepKind::Unwind(error) => {
            format!("raises {}", one_line(recording.text(error)))
        }
        _ => return None,
    })
}

/// `total(xs=[2, 3])`, for the step that calls or resumes a frame.
pub fn call(recording: &Recording, step: usize) -> String {
    let frame = recording.steps()[step].frame;
    let scope = recording.scope_of(frame);
    let arguments = recording
        .variables(frame, step)
        .filter(|(name, _)| scope.parameters.iter().any(|parameter| parameter == name));
    let room = LONGEST_VALUE / scope.parameters.len().max(1);
    let argument = |(name, value)| format!("{name}={}", recording.repr(value, step, room));
    let arguments: Vec<String> = arguments.map(argument).collect();
    match (scope.kind, recording.steps()[step].kind) {
        (ScopeKind::Module, _) => scope.name.clone(),
        (ScopeKind::Class, _) => format!("class {}", scope.name),
        (ScopeKind::Function, StepKind::Resume) => format!("{} goes on", scope.name),
        (ScopeKind::Function, _) => format!("{}({})", scope.name, arguments.join(", ")),
    }
}

pub fn summary(recording: &Recording, step: usize) -> String {
    if recording.steps()[step].kind == StepKind::Call {
        return call(recording, step);
    }
    let changes = changes(recording, step);
    let parts = outcome(recording, step)
        .map(|(_, word)| word.to_owned())
        .into_iter()
        .chain(changes.iter().map(change_text));
    parts.chain(exit(recording, step)).collect::<Vec<_>>().join("   ")
}
