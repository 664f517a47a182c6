//! From the recorder's log to an indexed [`Recording`].

use std::sync::OnceLock;

use super::grouped::Grouped;
use super::growing::push;
use super::heap::HeapBuilder;
use super::packed::Packed;
use super::short::Short;
use super::steps::StoredStep;
use super::{Activation, Binding, Output, Recording, SeenOperand, StepKind, Variable};
use crate::canvas::Drawn;
use crate::ending::Ending;
use crate::log::{Answer, Assertion, Event, FrameId, Stream, TextId, Value, WrittenFile};
use crate::program::{Program, ScopeId, SiteKind};

impl Recording {
    /// `cut_short` is why the log stops, should it lack an ending of its own.
    pub fn decode(log: &[u8], cut_short: Ending) -> Self {
        let mut decoder = Decoder::default();
        decoder.feed(log);
        decoder.finish(cut_short)
    }
}

/// Takes a log as it arrives, so that the page indexes one stretch while the worker records the next.
#[derive(Default)]
pub struct Decoder {
    /// The start of an event whose end has yet to come.
    unfinished: Vec<u8>,
    log_bytes: usize,
    /// The time at which a file was logged, if its graph has yet to follow.
    announced_at: Option<usize>,
    program: Program,
    assertions: Vec<Assertion>,
    ending: Option<Ending>,
    steps: Vec<StoredStep>,
    activations: Vec<Activation>,
    stack: Vec<u32>,
    frame_scopes: Vec<ScopeId>,
    frame_globals: Vec<FrameId>,
    modules: Vec<(FrameId, TextId)>,
    hosts: Vec<(FrameId, FrameId)>,
    /// For each frame, the step of the statement that it is in.
    statement_steps: Vec<Option<u32>>,
    variables: Vec<Variable>,
    bindings: Vec<Binding>,
    heap: HeapBuilder,
    texts: Vec<Box<str>>,
    operands: Vec<SeenOperand>,
    outputs: Vec<Output>,
    output_text: String,
    drawn: Vec<Drawn>,
    answers: Vec<Answer>,
    written_files: Vec<WrittenFile>,
    exit_status: Option<i32>,
    notes: Vec<Vec<u8>>,
}

impl Decoder {
    pub fn feed(&mut self, bytes: &[u8]) {
        self.log_bytes += bytes.len();
        let joined = (!self.unfinished.is_empty()).then(|| [&self.unfinished, bytes].concat());
        let mut unread = joined.as_deref().unwrap_or(bytes);
        while let Some(rest) = self.take_next(unread) {
            unread = rest;
        }
        self.unfinished = unread.to_vec();
    }

    /// Whether the log ends before the latest file to be announced has been compiled.
    pub fn is_compiling(&self) -> bool {
        self.log_bytes == 0 || self.announced_at == Some(self.steps.len())
    }

    /// Returns what follows the event, if that is whole.
    fn take_next<'a>(&mut self, bytes: &'a [u8]) -> Option<&'a [u8]> {
        if Short::starts(bytes) {
            let (event, rest) = Short::decode(bytes)?;
            self.take_short(event);
            return Some(rest);
        }
        let (event, rest) = Event::decode(bytes)?;
        self.take(event);
        Some(rest)
    }

    #[inline]
    fn take_short(&mut self, event: Short) {
        let time = self.steps.len() as u32;
        match event {
            Short::Site(site) => self.step(StepKind::Site { site, outcome: None }),
            Short::Call(frame) => self.enter(frame, StepKind::Call),
            Short::Return(value) => self.leave(StepKind::Return, value),
            Short::Bind { variable, value } => push(&mut self.bindings, Binding { time, variable, value }),
            Short::Variable { frame, name } => push(&mut self.variables, Variable { frame, name }),
            Short::Replace { object, at, item } => self.heap.splice(time, object, at, 1, &[item]),
            Short::Frame { scope, globals } => {
                self.frame_scopes.push(scope);
                self.frame_globals.push(globals);
                self.statement_steps.push(None);
            }
        }
    }

    fn take(&mut self, event: Event<'_>) {
        let time = self.steps.len() as u32;
        match event {
            Event::Program(program, assertions) => {
                self.announced_at = program.scopes.is_empty().then_some(self.steps.len());
                self.program.extend(*program);
                self.assertions.extend(assertions);
            }
            Event::Text(text) => self.texts.push(text.into()),
            Event::Object { kind, class } => self.heap.declare(kind, class),
            Event::Splice { object, at, removed, items } => {
                let items = Vec::from_iter(items.into_iter().map(|item| self.heap.pack(item)));
                self.heap.splice(time, object, at, removed, &items);
            }
            Event::Replace { object, at, item } => {
                let item = self.heap.pack(item);
                self.take_short(Short::Replace { object, at, item });
            }
            Event::Omitted { object, entries } => self.heap.omit(time, object, entries),
            Event::Frame { scope, globals } => self.take_short(Short::Frame { scope, globals }),
            Event::Module(name) => self.modules.push((self.frame_scopes.len() as FrameId - 1, name)),
            Event::Host(host) => self.hosts.push((self.frame_scopes.len() as FrameId - 1, host)),
            Event::Draw(milliseconds, mark) => {
                self.drawn.push(Drawn { mark, step: self.statement_step(), time, milliseconds });
            }
            Event::File(file) => self.written_files.push(*file),
            Event::Exit(status) => self.exit_status = Some(status),
            Event::Note(note) => self.notes.push(note),
            Event::Variable { frame, name } => self.take_short(Short::Variable { frame, name }),
            Event::Bind { variable, value } => {
                let value = self.heap.pack(value);
                self.take_short(Short::Bind { variable, value });
            }
            Event::Operand(operand, value) => {
                self.operands.push(SeenOperand { step: self.statement_step(), time, operand, value });
            }
            Event::Output(stream, text) => self.output(stream, &text),
            Event::Answer(answer) => self.answers.push(answer),
            Event::Call(frame) => self.enter(frame, StepKind::Call),
            Event::Resume(frame) => self.enter(frame, StepKind::Resume),
            Event::Site(site) => self.step(StepKind::Site { site, outcome: None }),
            Event::Raise(error) => self.step(StepKind::Raise(error)),
            Event::Return(value) => self.leave_with(StepKind::Return, value),
            Event::Suspend(value) => self.leave_with(StepKind::Suspend, value),
            Event::Unwind(error) => self.leave_with(StepKind::Unwind(error), Value::Unbound),
            Event::End(ending) => self.ending = Some(*ending),
        }
    }

    fn statement_step(&self) -> u32 {
        let frame = self.stack.last().map(|&activation| self.activations[activation as usize].frame);
        let statement = frame.and_then(|frame| self.statement_steps[frame as usize]);
        statement.unwrap_or(self.steps.len().saturating_sub(1) as u32)
    }

    fn output(&mut self, stream: Stream, text: &str) {
        let (step, time) = (self.statement_step(), self.steps.len() as u32);
        let start = self.output_text.len() as u32;
        self.output_text += text;
        let end = self.output_text.len() as u32;
        match self.outputs.last_mut() {
            Some(last) if (last.stream, last.step, last.time) == (stream, step, time) => last.range.end = end,
            _ => self.outputs.push(Output { stream, step, time, range: start..end }),
        }
    }

    fn enter(&mut self, frame: FrameId, kind: StepKind) {
        let (caller, first) = (self.stack.last().copied(), self.steps.len() as u32);
        let (depth, result) = (self.stack.len() as u32, self.heap.pack(Value::Unbound));
        self.stack.push(self.activations.len() as u32);
        push(&mut self.activations, Activation { frame, caller, first, last: None, depth, result });
        self.step(kind);
    }

    fn leave_with(&mut self, kind: StepKind, result: Value) {
        let result = self.heap.pack(result);
        self.leave(kind, result);
    }

    fn leave(&mut self, kind: StepKind, result: Packed) {
        self.step(kind);
        if let Some(activation) = self.stack.pop() {
            let activation = &mut self.activations[activation as usize];
            (activation.last, activation.result) = (Some(self.steps.len() as u32 - 1), result);
        }
    }

    fn step(&mut self, kind: StepKind) {
        let Some(&activation) = self.stack.last() else { return };
        let frame = self.activations[activation as usize].frame;
        self.settle_branch(frame, kind);
        push(&mut self.steps, StoredStep::new(activation, kind));
    }

    /// Reads which way a branch went from where its frame goes next, so that no condition is tested twice.
    fn settle_branch(&mut self, frame: FrameId, next: StepKind) {
        let statement = &mut self.statement_steps[frame as usize];
        let (finished, next_site) = match next {
            StepKind::Site { site, .. } => (statement.replace(self.steps.len() as u32), Some(site)),
            StepKind::Return => (statement.take(), None),
            StepKind::Raise(_) | StepKind::Unwind(_) => {
                // A handler that does not match passes the exception on; any other branch was cut short.
                let is_handler = |step: &mut u32| match self.steps[*step as usize].kind() {
                    StepKind::Site { site, .. } => self.program.site(site).kind == SiteKind::Except,
                    _ => false,
                };
                let handler = statement.take_if(is_handler);
                *statement = None;
                (handler, None)
            }
            StepKind::Call | StepKind::Resume | StepKind::Suspend => return,
        };
        if let Some(step) = finished.map(|step| &mut self.steps[step as usize])
            && let StepKind::Site { site, .. } = step.kind()
            && self.program.site(site).kind.is_branch()
        {
            let outcome = Some(next_site.is_some() && next_site == self.program.when_true(site));
            *step = StoredStep::new(step.activation, StepKind::Site { site, outcome });
        }
    }

    pub fn finish(mut self, cut_short: Ending) -> Recording {
        self.steps.shrink_to_fit();
        self.bindings.shrink_to_fit();
        Recording {
            variables_by_frame: Grouped::new(self.frame_scopes.len(), self.variables.iter().map(|v| v.frame)),
            bindings_by_variable: Grouped::new(
                self.variables.len(),
                self.bindings.iter().map(|b| b.variable),
            ),
            program: self.program,
            assertions: self.assertions,
            ending: self.ending.unwrap_or(cut_short),
            steps: self.steps,
            activations: self.activations,
            frame_scopes: self.frame_scopes,
            frame_globals: self.frame_globals,
            modules: self.modules,
            hosts: self.hosts,
            variables: self.variables,
            bindings: self.bindings,
            heap: self.heap.finish(),
            texts: self.texts,
            operands: self.operands,
            outputs: self.outputs,
            output_text: self.output_text,
            drawn: self.drawn,
            answers: self.answers,
            written_files: self.written_files,
            exit_status: self.exit_status,
            notes: self.notes,
            log_bytes: self.log_bytes,
            rows: OnceLock::new(),
            steps_by_frame: OnceLock::new(),
            steps_by_site: OnceLock::new(),
            ordinary_steps: OnceLock::new(),
        }
    }
}
