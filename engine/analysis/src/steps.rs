//! What a step did, in few words, for the Blocks view and the editor alike.

use std::ops::Range;

use blockwise_project::text::{clip_middle, one_line};
use blockwise_recording::log::{FrameId, Stream, Value};
use blockwise_recording::program::{Inner, Program, ScopeKind, Site, SiteKind, Source, Span, Term};
use blockwise_recording::{Change, Output, Place, Recording, StepKind, VariableState};

pub const LONGEST_VALUE: usize = 40;
const LONGEST_CODE: usize = 400;
/// `print` writes each argument and each space apart. So many make a text that is too long for any use here.
const MOST_WRITES: usize = 200;
const FRAMES_SHOWN: usize = 8;

/// The changes that a statement made to its frame's variables and to those of a module that it names, by the time it was over.
pub fn changes(recording: &Recording, step: usize) -> Vec<Change> {
    changes_within(recording, step, LONGEST_VALUE)
}

pub fn changes_within(recording: &Recording, step: usize, longest: usize) -> Vec<Change> {
    if !matches!(recording.step(step).kind, StepKind::Site { .. } | StepKind::Resume) {
        return Vec::new();
    }
    let during = step..recording.completion(step);
    let frame = recording.step(step).frame;
    let mut states = recording.states(frame, during.clone());
    states.extend(module_changes(recording, step, during.clone()));
    let changed = states
        .iter()
        .filter(|state| state.changed && !recording.names_definition(&state.name, state.after, during.end));
    changed.flat_map(|state| recording.describe(state, &during, longest)).collect()
}

/// The variables of other modules that a statement names, as in `config.RATE`, and that changed meanwhile.
pub fn module_changes(recording: &Recording, step: usize, during: Range<usize>) -> Vec<VariableState> {
    let (frame, mut changed) = (recording.step(step).frame, Vec::<VariableState>::new());
    for term in recording.site(step).into_iter().flat_map(Site::terms) {
        let Some((label, module, name)) = recording.module_variable(term, frame, during.end) else {
            continue;
        };
        let state = recording.states(module, during.clone()).into_iter().find(|state| state.name == name);
        let is_news =
            |state: &VariableState| state.changed && changed.iter().all(|known| known.name != label);
        changed.extend(state.filter(is_news).map(|state| VariableState { name: label, ..state }));
    }
    changed
}

/// The items that a statement is sure to have read, such as `grid[2][3]`.
pub fn entries_read(recording: &Recording, step: usize) -> Vec<Place> {
    let frame = recording.step(step).frame;
    let reads = recording.site(step).into_iter().flat_map(|site| &site.items_read);
    let reached = reads.filter(|read| read.guards.iter().all(|guard| recording.holds(guard, frame, step)));
    entries(recording, step, reached.map(|read| &read.term))
}

/// Those that it has assigned to by the next step, even if with the value that they had.
pub fn entries_written(recording: &Recording, step: usize) -> Vec<Place> {
    let has_raised = recording.steps().get(step + 1).is_none_or(|next| next.kind.raises());
    let site = recording.site(step).filter(|_| recording.completion(step) == step + 1 && !has_raised);
    let assignment = site.filter(|site| site.kind == SiteKind::Statement && !site.wording.deletes);
    entries(recording, step, assignment.into_iter().flat_map(|site| &site.writes))
}

fn entries<'a>(recording: &Recording, step: usize, terms: impl Iterator<Item = &'a Term>) -> Vec<Place> {
    let items = terms.filter(|term| matches!(term, Term::Item(..)));
    let resolved = items.filter_map(|term| recording.resolve(term, recording.step(step).frame, step));
    let plain = resolved.filter(|resolved| resolved.is_whole);
    plain.map(|resolved| resolved.place).collect()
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
    let StepKind::Site { site, outcome } = recording.step(step).kind else { return None };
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

/// What a statement printed itself, cut to a short line.
pub fn printed(recording: &Recording, step: usize) -> Option<String> {
    printed_whole(recording, step).map(in_short)
}

pub fn printed_whole(recording: &Recording, step: usize) -> Option<String> {
    output_text(recording, step..recording.completion(step), |output| output.step as usize == step)
}

fn in_short(text: String) -> String {
    clip_middle(&one_line(&text), LONGEST_VALUE)
}

pub fn printed_during(recording: &Recording, during: Range<usize>) -> Option<String> {
    output_text(recording, during, |_| true).map(in_short)
}

fn output_text(
    recording: &Recording,
    during: Range<usize>,
    is_wanted: impl Fn(&Output) -> bool,
) -> Option<String> {
    let outputs = recording.outputs();
    let first = outputs.partition_point(|output| output.time as usize <= during.start);
    let written = outputs[first..].iter().take_while(|output| output.time as usize <= during.end);
    let outputs =
        written.filter(|output| output.stream != Stream::Stdin && is_wanted(output)).take(MOST_WRITES);
    let text: String = outputs.map(|output| recording.output_text(output)).collect();
    (!text.is_empty()).then_some(text)
}

/// The frames whose variables are shown at a step, and how many calls are left out. The calls come innermost
/// first. After them come the globals of their modules, and of any module that the statement reaches into.
pub fn frames_shown(recording: &Recording, step: usize) -> (Vec<FrameId>, usize) {
    let stack: Vec<FrameId> = recording.stack(step).map(|activation| activation.frame).collect();
    let mut frames = stack.clone();
    frames.retain(|&frame| recording.scope_of(frame).kind != ScopeKind::Module);
    let left_out = frames.len().saturating_sub(FRAMES_SHOWN);
    frames.truncate(FRAMES_SHOWN);
    let reached = recording
        .site(step)
        .into_iter()
        .flat_map(Site::terms)
        .filter_map(|term| Some(recording.module_variable(term, stack[0], step + 1)?.1));
    for globals in stack.iter().map(|&frame| recording.globals_of(frame)).chain(reached) {
        if !frames.contains(&globals) {
            frames.push(globals);
        }
    }
    (frames, left_out)
}

/// What heads a frame's variables. Globals name their file if the run has more than one set of them.
pub fn frame_title(recording: &Recording, frame: FrameId) -> String {
    let scope = recording.scope_of(frame);
    match scope.kind {
        ScopeKind::Module if recording.globals().len() > 1 => format!("Globals of {}", scope.name),
        ScopeKind::Module => "Globals".to_owned(),
        _ => scope.name.clone(),
    }
}

/// Where a span is, to open a sentence with: `Line 3`, `Test line 2`, or among modules `cart.py line 3`.
pub fn place(program: &Program, span: Span) -> String {
    match span.source {
        Source::Code | Source::Tests if program.has_modules() => {
            format!("{} line {}", program.path(span.file), span.line)
        }
        Source::Code => format!("Line {}", span.line),
        Source::Tests | Source::Doctest => format!("Test line {}", span.line),
    }
}

/// The code that a step is about, on one line. For a call, that is the call with its arguments.
pub fn code(recording: &Recording, step: usize) -> String {
    match recording.step(step).kind {
        StepKind::Call | StepKind::Resume => call(recording, step),
        _ => clip_middle(&one_line(recording.program().text(recording.span(step))), LONGEST_CODE),
    }
}

/// How a step leaves its frame, or raises.
pub fn exit(recording: &Recording, step: usize) -> Option<String> {
    exit_within(recording, step, 2 * LONGEST_VALUE)
}

pub fn exit_within(recording: &Recording, step: usize, longest: usize) -> Option<String> {
    let result = || recording.repr(recording.result(step), step, longest);
    Some(match recording.step(step).kind {
        StepKind::Return if recording.scope_of(recording.step(step).frame).kind == ScopeKind::Function => {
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
    let frame = recording.step(step).frame;
    let scope = recording.scope_of(frame);
    let arguments = recording
        .variables(frame, step)
        .filter(|(name, _)| scope.parameters.iter().any(|parameter| parameter == name));
    let room = LONGEST_VALUE / scope.parameters.len().max(1);
    let argument = |(name, value)| format!("{name}={}", recording.repr(value, step, room));
    let arguments: Vec<String> = arguments.map(argument).collect();
    match (scope.kind, recording.step(step).kind) {
        (ScopeKind::Module, _) => scope.name.clone(),
        (ScopeKind::Class, _) => format!("class {}", scope.name),
        (ScopeKind::Function, StepKind::Resume) => format!("{} goes on", scope.name),
        _ if matches!(scope.inner, Some(Inner::Comprehension | Inner::Generator)) => scope.name.clone(),
        (ScopeKind::Function, _) => format!("{}({})", scope.name, arguments.join(", ")),
    }
}

pub fn summary(recording: &Recording, step: usize) -> String {
    if recording.step(step).kind == StepKind::Call {
        return call(recording, step);
    }
    let changes = changes(recording, step);
    let parts = outcome(recording, step)
        .map(|(_, word)| word.to_owned())
        .into_iter()
        .chain(changes.iter().map(change_text));
    parts.chain(exit(recording, step)).collect::<Vec<_>>().join("   ")
}

/// A step as a sentence, for those who cannot see where it is.
pub fn narration(recording: &Recording, step: usize) -> String {
    let (span, code) = (recording.span(step), code(recording, step));
    let place = place(recording.program(), span);
    let printed = printed(recording, step).map(|text| format!("prints {text}"));
    let effects = [summary(recording, step)].into_iter().chain(printed).filter(|effect| !effect.is_empty());
    let effects = effects.collect::<Vec<_>>().join("   ").replace("   ", ", ");
    match (recording.step(step).kind, recording.scope_of(recording.step(step).frame).kind) {
        (StepKind::Call, _) if recording.host_of(recording.step(step).frame).is_some() => {
            format!("Starts a {code}")
        }
        (StepKind::Call, ScopeKind::Function) => format!("Calls {code}"),
        (StepKind::Call, _) => format!("Starts {code}"),
        (StepKind::Resume, _) => code,
        (StepKind::Return, ScopeKind::Module | ScopeKind::Class) => format!("Ends {}", call(recording, step)),
        _ if effects.is_empty() => format!("{place}: {code}"),
        _ => format!("{place}: {code}  ({effects})"),
    }
}

/// The variables that a step's block names, as they are after the step, each with whether the step changed it.
/// For a step that leaves or raises, only that, in lines of so many columns.
pub fn block_values(recording: &Recording, step: usize, columns: usize) -> Vec<(String, bool)> {
    let (program, recorded) = (recording.program(), recording.step(step));
    let sites = recording.site(step).map(|site| &program.block(site.block).sites);
    let is_named =
        |name: &str| sites.is_none_or(|sites| sites.iter().any(|&site| program.mentions(site, name)));
    let mut states = recording.states(recorded.frame, step..step + 1);
    states.retain(|state| {
        is_named(&state.name)
            && state.after != Value::Unbound
            && !recording.names_definition(&state.name, state.after, step + 1)
    });
    let value = |state: VariableState| {
        // A collection's `...` and its last entry come on top of the room that it is given.
        let room = columns.saturating_sub(state.name.len() + 7);
        (format!("{}={}", state.name, recording.repr(state.after, step + 1, room)), state.changed)
    };
    let Some(exit) = exit(recording, step) else { return states.into_iter().map(value).collect() };
    let mut lines: Vec<(String, bool)> = Vec::new();
    for word in exit.split(' ') {
        match lines.last_mut() {
            Some((line, _)) if line.len() + word.len() < columns => *line += &format!(" {word}"),
            _ => lines.push((word.to_owned(), true)),
        }
    }
    lines
}

/// As a block starts: its frame's variables, and the globals that it reads.
pub fn variables_before(recording: &Recording, step: usize) -> Vec<(&str, Value)> {
    let (program, frame) = (recording.program(), recording.step(step).frame);
    let mut all = Vec::from_iter(recording.variables(frame, step));
    let sites = recording.site(step).map_or(&[][..], |site| &program.block(site.block).sites);
    let is_read = |name: &str| sites.iter().any(|&site| program.mentions(site, name));
    let own = recording.variable_names(frame);
    if recording.globals_of(frame) != frame {
        all.extend(
            recording
                .variables(recording.globals_of(frame), step)
                .filter(|(name, _)| is_read(name) && !own.contains(name)),
        );
    }
    all.retain(|&(name, value)| !recording.names_definition(name, value, step));
    all
}
