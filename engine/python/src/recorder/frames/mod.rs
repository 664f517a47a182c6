//! Mirrors the program's frames, and logs each step.

mod changes;
mod gaps;
mod inner;
mod modules;
mod threads;

use std::mem::ManuallyDrop;
use std::rc::Rc;

use blockwise_recording::log::{Event, FrameId, TextId, Value, VariableId};
use blockwise_recording::program::{Inner, ScopeId, ScopeKind, SiteId};
use blockwise_recording::question::Question;
use blockwise_syntax::graph::Graph;
use modules::Module;
pub use modules::watch_modules;
use rustc_hash::FxHashMap;
use rustpython_vm::builtins::{PyBaseException, PyBaseExceptionRef};
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, VirtualMachine};

use super::inspect::Inspector;
use super::label;
use super::live_frame::{FrameOffset, LiveFrame};
use super::shadow::Shadow;
use super::touch::Touch;
use super::variables::{Name, Namespace, Variable};
use super::writer::Writer;

/// Steps between sweeps, for each unit of the heap's weight.
const STEPS_PER_SWEPT_ITEM: usize = 4;

struct SitePlan {
    scope: ScopeId,
    binds: Vec<Name>,
    binds_globals: Vec<Name>,
    imports_all: bool,
}

struct ScopePlan {
    kind: ScopeKind,
    inner: Option<Inner>,
    suspends: bool,
    fleeting: Vec<Name>,
    /// A function's slots that hold its variables, read from its code at the first call.
    slots: Option<Vec<(usize, Name)>>,
    /// Whether a closure shares any of them.
    has_cells: bool,
    /// The scope of its file.
    module: ScopeId,
}

struct Frame {
    id: FrameId,
    scope: ScopeId,
    /// Its globals' place among the recorder's modules.
    module: usize,
    address: usize,
    /// A function's variables, in the order of its plan's slots.
    locals: Vec<Variable>,
    class_body: Option<Namespace>,
    /// The site whose effects have yet to be logged.
    site: Option<SiteId>,
    result: Option<Value>,
    /// The exception that it has raised since its last step.
    raised: Option<TextId>,
    escaping: bool,
    deferred: Option<SiteId>,
    /// The step at which its current statement started.
    started: u32,
    /// A dict comprehension's, until its value has been worked out.
    key: Option<PyObjectRef>,
    /// What a comprehension is adding to its items so far.
    adding: Option<Touch>,
    /// While its thread waits, the comprehension that it was in.
    above: Option<Box<Frame>>,
}

impl Frame {
    fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.locals.iter().chain(self.class_body.iter().flat_map(|body| &body.variables))
    }
}

pub struct Recorder {
    pub(super) shadow: Shadow,
    pub question: Option<Question>,
    sites: Vec<SitePlan>,
    scopes: Vec<ScopePlan>,
    modules: Vec<Module>,
    stack: Vec<Frame>,
    /// How many of those are the main thread's, while another thread runs on top of them.
    floor: usize,
    suspended: FxHashMap<usize, Frame>,
    /// Generator expressions that have yielded. They do not report their end, so an address is no name for one.
    paused: FxHashMap<FrameId, Frame>,
    frames: FrameId,
    variables: VariableId,
    offset: Option<FrameOffset>,
    steps_since_sweep: usize,
    pub(super) sweeps: usize,
    /// What the last step yielded, which a `yield from` passes on without a probe.
    last_yield: Value,
    /// The exception in flight or being handled. Its text is its identity in the log.
    error: Option<(PyBaseExceptionRef, TextId)>,
}

impl Recorder {
    pub fn new(writer: Rc<Writer>, question: Option<Question>) -> Self {
        Self {
            shadow: Shadow::new(writer, Inspector::new(), true),
            question,
            sites: Vec::new(),
            scopes: Vec::new(),
            modules: Vec::new(),
            stack: Vec::new(),
            floor: 0,
            suspended: FxHashMap::default(),
            paused: FxHashMap::default(),
            frames: 0,
            variables: 0,
            offset: None,
            steps_since_sweep: 0,
            sweeps: 0,
            last_yield: Value::Unbound,
            error: None,
        }
    }

    /// Takes in the sites and scopes that a file has added to the graph.
    pub fn learn(&mut self, graph: &Graph, has_finalizers: bool, vm: &VirtualMachine) {
        let intern = |names: &[String]| names.iter().map(|name| vm.ctx.intern_str(name.as_str())).collect();
        let sites = graph.program.sites.iter().zip(&graph.site_facts).skip(self.sites.len());
        let sites = sites.map(|(site, facts)| SitePlan {
            scope: graph.program.block(site.block).scope,
            binds: intern(&facts.binds),
            binds_globals: intern(&facts.binds_globals),
            imports_all: facts.imports_all,
        });
        self.sites.extend(sites);
        let module = self.scopes.len() as ScopeId;
        let scopes = graph.program.scopes.iter().zip(&graph.scope_facts).skip(self.scopes.len());
        self.scopes.extend(scopes.map(|(scope, facts)| ScopePlan {
            kind: scope.kind,
            inner: scope.inner,
            suspends: facts.suspends,
            fleeting: intern(&facts.fleeting),
            slots: None,
            has_cells: false,
            module,
        }));
        self.shadow.keeps_orphans &= !has_finalizers;
    }

    /// Instances of this module's classes are shown by their fields.
    pub fn note_user_module(&mut self, name: &str) {
        self.shadow.inspector.note_user_module(name);
    }

    pub(super) fn enter(&mut self, scope: ScopeId, vm: &VirtualMachine) {
        let Some(live) = LiveFrame::current(vm) else { return };
        self.offset = self.offset.or_else(|| FrameOffset::measure(vm));
        self.align_with(live.caller(), None, vm);
        self.push_frame(scope, live, vm);
        self.log_changes(Some(live), vm);
        self.log_call();
    }

    fn push_frame(&mut self, scope: ScopeId, live: LiveFrame<'_>, vm: &VirtualMachine) {
        let (module, is_new_module) = self.module_for(scope, live.globals(), vm);
        let plan = &mut self.scopes[scope as usize];
        let is_function =
            plan.kind == ScopeKind::Function && matches!(plan.inner, None | Some(Inner::Lambda));
        let slots = plan.slots.get_or_insert_with(|| {
            plan.has_cells = !(live.code().cellvars.is_empty() && live.code().freevars.is_empty());
            if is_function { variable_slots(live) } else { Vec::new() }
        });
        self.stack.push(Frame {
            id: self.frames,
            scope,
            module,
            address: live.address(),
            locals: slots.iter().map(|&(_, name)| Variable::new(name)).collect(),
            class_body: live.namespace().filter(|_| plan.kind == ScopeKind::Class).map(Namespace::new),
            site: None,
            result: None,
            raised: None,
            escaping: false,
            deferred: None,
            started: u32::MAX,
            key: None,
            adding: None,
            above: None,
        });
        self.shadow
            .writer
            .write(&ManuallyDrop::new(Event::Frame { scope, globals: self.modules[module].frame }));
        if is_new_module {
            self.start_module(module, vm);
        }
    }

    fn log_call(&mut self) {
        self.log_step(&ManuallyDrop::new(Event::Call(self.frames)));
        self.frames += 1;
    }

    /// Logs what the current frame's last statement did.
    #[inline]
    pub(super) fn catch_up(&mut self, vm: &VirtualMachine) {
        if let Some(live) = self.align(vm) {
            self.log_changes(Some(live), vm);
        }
        let is_over = |(error, _): &mut (PyBaseExceptionRef, _)| {
            vm.current_exception().is_none_or(|current| !current.is(error))
        };
        self.shadow.garbage.extend(self.error.take_if(is_over).map(|(error, _)| error.into()));
        self.steps_since_sweep += 1;
        let is_due = |weight: usize| self.steps_since_sweep > STEPS_PER_SWEPT_ITEM * weight;
        let globals = || self.modules.iter().map(|module| module.globals.variables.len()).sum::<usize>();
        if is_due(self.shadow.weight()) && is_due(self.shadow.weight() + globals()) {
            self.sweep(vm);
        }
    }

    #[inline(always)]
    pub(super) fn step(&mut self, site: SiteId, vm: &VirtualMachine) {
        let (Some(_), Some(frame)) = (self.align(vm), self.stack.last_mut()) else { return };
        (frame.site, frame.raised) = (Some(site), None);
        frame.deferred.take_if(|header| *header == site);
        frame.started = self.shadow.writer.time();
        self.last_yield = Value::Unbound;
        // It owns nothing, and dropping an event is a call.
        self.log_step(&ManuallyDrop::new(Event::Site(site)));
    }

    pub fn defer(&mut self, header: Option<SiteId>) {
        self.stack.last_mut().into_iter().for_each(|frame| frame.deferred = header);
    }

    pub fn take_deferred(&mut self, header: SiteId) -> bool {
        self.stack
            .last_mut()
            .is_some_and(|frame| frame.deferred.take_if(|deferred| *deferred == header).is_some())
    }

    pub fn returning(&mut self, value: &PyObject, vm: &VirtualMachine) {
        if let (Some(_), Some(frame)) = (self.align(vm), self.stack.last_mut()) {
            (frame.result, frame.deferred) = (Some(self.shadow.glimpse(value, vm)), None);
        }
    }

    pub fn yielding(&mut self, value: &PyObject, vm: &VirtualMachine) {
        let Some(live) = self.align(vm) else { return };
        self.log_changes(Some(live), vm);
        self.last_yield = self.shadow.glimpse(value, vm);
        self.suspend();
    }

    pub fn raised(&mut self, error: &Py<PyBaseException>, escaping: bool, vm: &VirtualMachine) {
        let live = LiveFrame::current(vm);
        if escaping && error.fast_isinstance(vm.ctx.exceptions.generator_exit) {
            // An abandoned generator being freed is no step of the program, unless its own code ran.
            if let Some(frame) = live.and_then(|live| self.suspended.remove(&live.address())) {
                return self.discard(frame, vm);
            }
        }
        if self.align_with(live, Some(error), vm) {
            self.unwind_comprehensions(error, vm);
            self.log_raise(live, error, vm);
            self.stack.last_mut().into_iter().for_each(|frame| frame.escaping = escaping);
        }
    }

    fn log_raise(&mut self, live: Option<LiveFrame<'_>>, error: &Py<PyBaseException>, vm: &VirtualMachine) {
        self.log_changes(live, vm);
        let Some(frame) = self.stack.last_mut() else { return };
        (frame.result, frame.deferred) = (None, None);
        self.shadow
            .garbage
            .extend(self.error.take_if(|(known, _)| !known.is(error)).map(|(known, _)| known.into()));
        let writer = &self.shadow.writer;
        let &mut (_, text) = self.error.get_or_insert_with(|| {
            (error.to_owned(), writer.unshared_text(&label::exception_summary(error, vm)))
        });
        if frame.raised.replace(text) != Some(text) {
            self.log_step(&Event::Raise(text));
        }
    }

    pub fn leave(&mut self, vm: &VirtualMachine) {
        let Some(live) = self.align(vm) else { return };
        self.log_changes(Some(live), vm);
        if self.stack.len() == 1 {
            self.sweep(vm);
        }
        self.pop(vm);
    }

    /// Closes the frames that `error`, or the end of a module, left behind.
    pub fn unwind(&mut self, error: Option<&Py<PyBaseException>>, vm: &VirtualMachine) {
        self.sweep(vm);
        self.align_with(None, error, vm);
    }

    fn pop(&mut self, vm: &VirtualMachine) {
        let Some(frame) = self.stack.last() else { return };
        self.log_step(&match frame.raised {
            Some(text) if frame.escaping => Event::Unwind(text),
            _ => Event::Return(frame.result.unwrap_or(Value::None)),
        });
        if let Some(frame) = self.stack.pop() {
            self.discard(frame, vm);
        }
    }

    #[inline(always)]
    fn log_step(&self, event: &Event<'_>) {
        self.question.iter().for_each(|question| self.consider(question));
        self.shadow.writer.step(event);
    }

    #[cold]
    fn consider(&self, question: &Question) {
        let variables = |id: FrameId| {
            let frame = self.stack.iter().find(|frame| frame.id == id);
            let held = self.frames_seen_from(id).iter().flat_map(Frame::variables);
            let module = self.modules.get(frame.or(self.stack.last()).map_or(0, |frame| frame.module))?;
            let held = held.filter_map(|variable| Some((variable.name, variable.held.clone()?)));
            Some((module.globals.dict.clone(), held.collect()))
        };
        super::question::before_step(question, &self.shadow.writer, variables);
    }

    /// The frame, after those that it stands in if it is a comprehension's.
    fn frames_seen_from(&self, id: FrameId) -> &[Frame] {
        let Some(own) = self.stack.iter().position(|frame| frame.id == id) else { return &[] };
        let is_host =
            |frame: &Frame| matches!(self.scopes[frame.scope as usize].inner, None | Some(Inner::Lambda));
        &self.stack[self.stack[..=own].iter().rposition(is_host).unwrap_or(own)..=own]
    }

    fn all_frames(&self) -> impl Iterator<Item = &Frame> {
        let frames = self.stack.iter().chain(self.suspended.values()).chain(self.paused.values());
        frames.flat_map(|frame| std::iter::successors(Some(frame), |frame| frame.above.as_deref()))
    }

    /// Whether the statement that started at `step` is the one running, and whether it is still under way.
    pub(super) fn progress_of(&self, step: u32) -> (bool, bool) {
        let is_it = |frame: &Frame| frame.started == step;
        (self.stack.last().is_some_and(is_it), self.all_frames().any(is_it))
    }

    fn discard(&mut self, frame: Frame, vm: &VirtualMachine) {
        let class_variables = frame.class_body.into_iter().flat_map(|body| body.variables);
        for held in frame.locals.into_iter().chain(class_variables).filter_map(|variable| variable.held) {
            self.shadow.release(held, vm);
        }
        self.shadow.settle(vm);
    }

    fn suspend(&mut self) {
        if !self.stack.is_empty() {
            self.log_step(&Event::Suspend(self.last_yield));
        }
        if let Some(mut frame) = self.stack.pop() {
            let is_comprehension =
                |above: &Frame| self.scopes[above.scope as usize].inner == Some(Inner::Comprehension);
            frame.above = self.suspended.remove(&frame.address).filter(is_comprehension).map(Box::new);
            self.suspended.insert(frame.address, frame);
        }
    }

    /// The running frame, if it is a recorded one, which is then on top of the stack.
    pub fn align<'a>(&mut self, vm: &'a VirtualMachine) -> Option<LiveFrame<'a>> {
        LiveFrame::current(vm).filter(|&live| self.align_with(Some(live), None, vm))
    }

    /// Frames suspend and resume with no probe at `await`, `yield from` and `throw()`. This brings
    /// the stack into line with the interpreter's, and says whether `live` is now on top.
    #[inline]
    fn align_with(
        &mut self,
        live: Option<LiveFrame<'_>>,
        error: Option<&Py<PyBaseException>>,
        vm: &VirtualMachine,
    ) -> bool {
        self.is_on_top(live) || self.realign(live, error, vm)
    }

    #[inline]
    fn is_on_top(&self, live: Option<LiveFrame<'_>>) -> bool {
        self.stack.last().zip(live).is_some_and(|(top, live)| top.address == live.address())
    }

    #[inline(never)]
    fn realign(
        &mut self,
        live: Option<LiveFrame<'_>>,
        error: Option<&Py<PyBaseException>>,
        vm: &VirtualMachine,
    ) -> bool {
        self.shadow.settle(vm);
        // A plain function always reports its end, so it and all below it are certainly still running.
        let is_plain = |frame: &Frame| {
            let plan = &self.scopes[frame.scope as usize];
            plan.kind == ScopeKind::Function && !plan.suspends && plan.inner.is_none()
        };
        let certain = self.stack.iter().rposition(is_plain).unwrap_or(0);
        let mut resumed = Vec::new();
        let mut running = self.floor;
        for address in std::iter::successors(live, |live| live.caller()).map(LiveFrame::address) {
            if let Some(depth) = self.stack[certain..].iter().rposition(|frame| frame.address == address) {
                running = certain + depth + 1;
                break;
            }
            resumed.extend(self.suspended.remove(&address));
        }
        while self.stack.len() > running {
            self.close_top(error, vm);
        }
        while let Some(mut frame) = resumed.pop() {
            resumed.extend(frame.above.take().map(|above| *above));
            self.resume(frame);
        }
        self.is_on_top(live)
    }

    /// The frame goes on the stack first, where a question about this step looks for it.
    fn resume(&mut self, frame: Frame) {
        let event = Event::Resume(frame.id);
        self.stack.push(frame);
        self.log_step(&event);
    }

    fn close_top(&mut self, error: Option<&Py<PyBaseException>>, vm: &VirtualMachine) {
        if self.stack.last().is_some_and(|frame| self.scopes[frame.scope as usize].suspends) {
            return self.suspend();
        }
        if let Some(error) = error {
            self.log_raise(None, error, vm);
            self.stack.last_mut().into_iter().for_each(|frame| frame.escaping = true);
        } else if let (Some(_), Some(frame)) = (self.top_inner(), self.stack.last_mut()) {
            // It would have reported any other end.
            let text = self.shadow.writer.unshared_text("an exception, which a library caught");
            (frame.raised, frame.escaping) = (Some(text), true);
            self.log_step(&Event::Raise(text));
        }
        self.pop(vm);
    }
}

/// The interpreter lays out locals, then the cells that are not also locals, then free variables.
fn variable_slots(live: LiveFrame<'_>) -> Vec<(usize, Name)> {
    let code = &live.code().code;
    let own_cells =
        code.cellvars.iter().filter(|cell| !code.varnames.iter().any(|name| std::ptr::eq(*name, **cell)));
    let names = code.varnames.iter().chain(own_cells).chain(&*code.freevars).copied();
    let is_users = |name: &str| !(name.starts_with('.') || matches!(name, "__class__" | "__classdict__"));
    names.enumerate().filter(|(_, name)| is_users(name.as_str())).collect()
}
