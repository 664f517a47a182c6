//! One run, immutable, with the state at any step a binary search away.
//!
//! Time is counted in steps: the state *at* `t` is the state just before step `t` runs, and the
//! state at `steps().len()` is the last.

pub mod canvas;
mod changes;
mod decode;
pub mod ending;
pub mod explain;
mod failure;
mod fingerprints;
mod grouped;
mod growing;
mod heap;
mod history;
mod inner;
pub mod log;
mod modules;
mod objects;
mod packed;
mod places;
pub mod program;
pub mod question;
mod repr;
mod rows;
pub mod short;
pub mod splice;
mod steps;
mod variables;
mod walk;

use std::ops::Range;
use std::sync::OnceLock;

pub use changes::{Change, VariableState};
pub use decode::Decoder;
pub use failure::Mismatch;
use grouped::Grouped;
use heap::Heap;
use packed::Packed;
pub use places::{Key, Place, Resolved};
pub use rows::{Row, RowKind};
pub use steps::Steps;
use steps::StoredStep;

use crate::canvas::Drawn;
use crate::ending::Ending;
use crate::log::{Answer, Assertion, FrameId, Operand, Stream, TextId, Value, VariableId, WrittenFile};
use crate::program::{Program, Scope, ScopeId, SiteId, SiteKind, Span};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub frame: FrameId,
    pub kind: StepKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StepKind {
    Call,
    Resume,
    /// `outcome` is which way a branch went, if it got that far.
    Site {
        site: SiteId,
        outcome: Option<bool>,
    },
    Raise(TextId),
    /// See [`Recording::result`] for the value.
    Return,
    Suspend,
    Unwind(TextId),
}

impl StepKind {
    /// Whether it is the last step of its activation.
    pub fn leaves(self) -> bool {
        matches!(self, Self::Return | Self::Suspend | Self::Unwind(_))
    }

    pub fn raises(self) -> bool {
        matches!(self, Self::Raise(_) | Self::Unwind(_))
    }
}

/// A stretch in which a frame runs: a whole call, or a generator from resumption to suspension.
#[derive(Clone, Debug)]
pub struct Activation {
    pub frame: FrameId,
    pub caller: Option<u32>,
    /// Its `Call` or `Resume` step.
    pub first: u32,
    /// The step by which it left, unless the run ended first.
    pub last: Option<u32>,
    /// How many others are under way around it.
    pub depth: u32,
    result: Packed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    pub stream: Stream,
    /// The statement that wrote it.
    pub step: u32,
    /// The first time at which it has been written.
    pub time: u32,
    range: Range<u32>,
}

#[derive(Clone, Copy)]
struct Binding {
    time: u32,
    variable: VariableId,
    value: Packed,
}

#[derive(Clone, Copy)]
struct Variable {
    frame: FrameId,
    name: TextId,
}

#[derive(Clone, Copy)]
struct SeenOperand {
    step: u32,
    time: u32,
    operand: Operand,
    value: Value,
}

pub struct Recording {
    program: Program,
    assertions: Vec<Assertion>,
    ending: Ending,
    steps: Vec<StoredStep>,
    activations: Vec<Activation>,
    frame_scopes: Vec<ScopeId>,
    frame_globals: Vec<FrameId>,
    /// The frames that hold a module's variables, each with the module's name.
    modules: Vec<(FrameId, TextId)>,
    /// The frames that see another's variables, each with that one.
    hosts: Vec<(FrameId, FrameId)>,
    variables: Vec<Variable>,
    variables_by_frame: Grouped,
    bindings: Vec<Binding>,
    bindings_by_variable: Grouped,
    heap: Heap,
    texts: Vec<Box<str>>,
    operands: Vec<SeenOperand>,
    outputs: Vec<Output>,
    output_text: String,
    drawn: Vec<Drawn>,
    answers: Vec<Answer>,
    written_files: Vec<WrittenFile>,
    exit_status: Option<i32>,
    notes: Vec<Vec<u8>>,
    log_bytes: usize,
    rows: OnceLock<Vec<rows::Extent>>,
    steps_by_frame: OnceLock<Grouped>,
    steps_by_site: OnceLock<Grouped>,
    ordinary_steps: OnceLock<Vec<u32>>,
}

impl Recording {
    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn ending(&self) -> &Ending {
        &self.ending
    }

    pub fn steps(&self) -> Steps<'_> {
        Steps { stored: &self.steps, activations: &self.activations }
    }

    #[inline]
    pub fn step(&self, step: usize) -> Step {
        self.steps().unpack(self.steps[step])
    }

    pub fn text(&self, text: TextId) -> &str {
        &self.texts[text as usize]
    }

    pub fn scope_of(&self, frame: FrameId) -> &Scope {
        self.program.scope(self.frame_scopes[frame as usize])
    }

    pub fn activations(&self) -> &[Activation] {
        &self.activations
    }

    pub fn frame_count(&self) -> usize {
        self.frame_scopes.len()
    }

    pub fn scope_id(&self, frame: FrameId) -> ScopeId {
        self.frame_scopes[frame as usize]
    }

    /// A measure of how much memory it takes, which is some four times this.
    pub fn log_bytes(&self) -> usize {
        self.log_bytes
    }

    /// What its turtles drew.
    pub fn drawn(&self) -> &[Drawn] {
        &self.drawn
    }

    pub fn answers(&self) -> &[Answer] {
        &self.answers
    }

    pub fn written_files(&self) -> &[WrittenFile] {
        &self.written_files
    }

    /// None unless the program called `sys.exit`.
    pub fn exit_status(&self) -> Option<i32> {
        self.exit_status
    }

    pub fn notes(&self) -> &[Vec<u8>] {
        &self.notes
    }

    /// A step's activation, as its place in [`Self::activations`].
    pub fn activation_index(&self, step: usize) -> usize {
        self.steps[step].activation as usize
    }

    pub fn activation(&self, step: usize) -> &Activation {
        &self.activations[self.activation_index(step)]
    }

    /// The activations under way at a step, innermost first.
    pub fn stack(&self, step: usize) -> impl Iterator<Item = &Activation> {
        std::iter::successors(Some(self.activation(step)), |activation| {
            activation.caller.map(|caller| &self.activations[caller as usize])
        })
    }

    /// The value that a `Return` or `Suspend` step hands back; `Unbound` for an `await`.
    pub fn result(&self, step: usize) -> Value {
        self.heap.unpack(self.activation(step).result)
    }

    /// The code that a step is about: its statement, or for a call the function's header.
    pub fn span(&self, step: usize) -> Span {
        let frame = self.step(step).frame;
        match self.statement_of(step).map(|at| self.step(at).kind) {
            Some(StepKind::Site { site, .. }) => self.program.site(site).span,
            _ => self.scope_of(frame).span,
        }
    }

    /// The time at which the statement that starts at `step` is over, with all that it called.
    pub fn completion(&self, step: usize) -> usize {
        let innermost = self.activation_index(step);
        let mut next = step + 1;
        while next < self.steps.len() && self.activation_index(next) > innermost {
            next = self.activation(next).last.map_or(self.steps.len(), |last| last as usize + 1);
        }
        next
    }

    pub fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    pub fn output_text(&self, output: &Output) -> &str {
        &self.output_text[output.range.start as usize..output.range.end as usize]
    }

    /// Everything printed, with `input()`'s prompts and without its answers.
    pub fn stdout(&self) -> String {
        let printed = self.outputs.iter().filter(|output| output.stream == Stream::Stdout);
        printed.map(|output| self.output_text(output)).collect()
    }

    /// The simple statements of the entry point that started, each as its step and line.
    pub fn statements(&self) -> impl Iterator<Item = (usize, u32)> {
        self.steps().iter().enumerate().filter_map(|(index, step)| {
            let StepKind::Site { site, .. } = step.kind else { return None };
            let site = self.program.site(site);
            (site.kind == SiteKind::Statement && self.program.is_in_main(site.span))
                .then_some((index, site.span.line))
        })
    }
}
