//! The probes of comprehensions and generator expressions. These have no place for a statement, so what they loop
//! over is wrapped, and each request for an item is a step.

use std::cell::Cell;

use blockwise_recording::log::FrameId;
use blockwise_recording::program::{ScopeId, SiteId};
use rustpython_vm::class::PyClassImpl;
use rustpython_vm::protocol::{PyIter, PyIterReturn};
use rustpython_vm::types::{IterNext, Iterable, SelfIter};
use rustpython_vm::{AsObject, Py, PyObjectRef, PyPayload, PyResult, VirtualMachine, pyclass};

use super::{check_running, question, tell, with};

/// Those that take a value give it back, unless they say otherwise.
#[derive(Clone, Copy, Debug)]
pub enum InnerProbe {
    Step(SiteId),
    /// Gives an iterator over the value.
    Loop {
        header: SiteId,
        is_outermost: bool,
    },
    /// Takes the value of each name that a `for` has bound, and gives True.
    Targets(SiteId),
    /// By `:=`, to this one of the names that the site binds.
    Assigned(SiteId, usize),
    Key(SiteId),
    Item(SiteId),
    Finish(ScopeId),
}

impl InnerProbe {
    pub fn fire(self, arguments: Vec<PyObjectRef>, vm: &VirtualMachine) -> PyResult {
        let mut value = arguments.first().cloned().unwrap_or_else(|| vm.ctx.none());
        match self {
            Self::Step(site) => step(site, vm)?,
            Self::Loop { header, is_outermost } => {
                let running = with(|recorder| recorder.running_frame(vm)).flatten();
                let (host, frame) = if is_outermost { (running, None) } else { (None, running) };
                let (frame, has_stepped) = (Cell::new(frame), Cell::new(!is_outermost));
                let items = value.get_iter(vm)?;
                value = Passes { items, header, is_outermost, host, frame, has_stepped }.into_pyobject(vm);
            }
            Self::Targets(site) => {
                for (place, target) in arguments.iter().enumerate() {
                    with(|recorder| recorder.bind_inner(site, place, target, vm));
                }
                value = vm.ctx.new_bool(true).into();
            }
            Self::Assigned(site, place) => _ = with(|recorder| recorder.bind_inner(site, place, &value, vm)),
            Self::Key(site) => _ = with(|recorder| recorder.keep_key(site, &value, vm)),
            Self::Item(site) => _ = with(|recorder| recorder.add_item(site, &value, vm)),
            Self::Finish(scope) => _ = with(|recorder| recorder.finish_comprehension(scope, &value, vm)),
        }
        question::answer_if_due(vm).map(|()| value)
    }
}

fn step(site: SiteId, vm: &VirtualMachine) -> PyResult<()> {
    if with(|recorder| recorder.is_in_frame_of(site, vm)) == Some(true) {
        super::step(site, vm)?;
    }
    check_running(vm)
}

/// One run of one `for`.
#[pyclass(module = false, name = "iterator")]
#[derive(Debug, PyPayload)]
struct Passes {
    items: PyIter,
    header: SiteId,
    is_outermost: bool,
    /// The frame that it is written in.
    host: Option<FrameId>,
    /// Its own, from when that has started.
    frame: Cell<Option<FrameId>>,
    /// An inner `for` has had its first step, in which it worked out its iterable.
    has_stepped: Cell<bool>,
}

#[pyclass(with(IterNext, Iterable))]
impl Passes {}

impl SelfIter for Passes {}

impl IterNext for Passes {
    fn next(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyIterReturn> {
        with(|recorder| match zelf.frame.get() {
            Some(frame) => recorder.resume_inner(frame, vm),
            None if zelf.is_outermost => {
                zelf.frame.set(recorder.enter_inner(zelf.header, zelf.host, zelf.as_object(), vm));
            }
            None => {}
        });
        question::answer_if_due(vm)?;
        if !zelf.has_stepped.take() {
            step(zelf.header, vm)?;
            question::answer_if_due(vm)?;
        }
        let item = zelf.items.next(vm)?;
        if zelf.is_outermost && matches!(item, PyIterReturn::StopIteration(_)) {
            with(|recorder| recorder.run_out(zelf.header, vm));
            question::answer_if_due(vm)?;
        }
        Ok(item)
    }
}

impl Drop for Passes {
    fn drop(&mut self) {
        if let Some(frame) = self.frame.get().filter(|_| self.is_outermost) {
            tell(|recorder| recorder.abandon(frame));
        }
    }
}

pub fn install() {
    _ = Passes::make_static_type();
}
