//! The native functions that instrumented code calls.

use blockwise_recording::log::Operand;
use blockwise_recording::program::{ScopeId, SiteId};
use rustpython_vm::class::{PyClassImpl, StaticType};
use rustpython_vm::function::FuncArgs;
use rustpython_vm::types::Callable;
use rustpython_vm::{Py, PyObject, PyObjectRef, PyPayload, PyResult, VirtualMachine, pyclass};

use crate::recorder::{self, effects};
use crate::{machine, sets};

/// Those that take a value give it back, unless they say otherwise.
#[derive(Clone, Copy, Debug)]
pub enum Probe {
    Step(SiteId),
    /// A `continue` that reaches this loop header only after a clean-up has run.
    Defer(Option<SiteId>),
    /// Steps to the header if it was deferred.
    Deferred(SiteId),
    Enter(ScopeId),
    Return,
    Yield,
    /// An exception is in flight.
    Raised,
    /// An exception is leaving the function.
    Escape,
    Leave,
    /// This object is about to have an attribute or item set or deleted...
    Store,
    /// ...under this key.
    Key,
    /// The store is an augmented assignment. It also takes the attribute's name, or None.
    Update {
        extends: bool,
    },
    /// Gives the callable itself, or one that also looks at what the call changed.
    Callee,
    Operand(Operand),
    /// The value of this stretch of a statement that the run is being asked about.
    Part(u32, u32),
    /// Makes a set from a list.
    Set(SetDisplay),
    /// A function of the Python-side test driver.
    Helper(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub enum SetDisplay {
    /// Built an item at a time.
    Computed,
    /// CPython's compiler makes it a frozenset, which the display then copies.
    Constant,
}

impl Probe {
    pub fn into_callable(self, vm: &VirtualMachine) -> PyResult {
        match self {
            Self::Helper(name) => machine::function("_vm_testing", name, vm),
            _ => Ok(ProbeObject(self).into_pyobject(vm)),
        }
    }

    fn fire(self, arguments: Vec<PyObjectRef>, vm: &VirtualMachine) -> PyResult {
        let mut arguments = arguments.into_iter();
        let value = arguments.next().unwrap_or_else(|| vm.ctx.none());
        match self {
            Self::Step(site) => recorder::step(site, vm)?,
            Self::Defer(header) => _ = recorder::with(|recorder| recorder.defer(header)),
            Self::Deferred(header) => {
                if recorder::with(|recorder| recorder.take_deferred(header)) == Some(true) {
                    recorder::step(header, vm)?;
                }
            }
            Self::Enter(scope) => recorder::enter(scope, vm)?,
            Self::Return => _ = recorder::with(|recorder| recorder.returning(&value, vm)),
            Self::Yield => _ = recorder::with(|recorder| recorder.yielding(&value, vm)),
            Self::Raised | Self::Escape => {
                if let Some(error) = vm.current_exception() {
                    machine::hide_own_frames(&error);
                    machine::wording::reword(&error, vm);
                    recorder::with(|recorder| recorder.raised(&error, matches!(self, Self::Escape), vm));
                }
            }
            Self::Leave => _ = recorder::with(|recorder| recorder.leave(vm)),
            Self::Store => _ = recorder::with(|recorder| recorder.storing(&value, vm)),
            Self::Key => _ = recorder::with(|recorder| recorder.storing_key(&value)),
            Self::Update { extends } => {
                _ = recorder::with(|recorder| recorder.updating(arguments.next(), extends));
            }
            Self::Callee => return Ok(effects::watch(value, vm)),
            Self::Operand(operand) => _ = recorder::with(|recorder| recorder.operand(operand, &value, vm)),
            Self::Part(start, end) => recorder::question::note_part(start..end, &value, vm),
            Self::Set(display) => return sets::from_display(display, &value, vm),
            Self::Helper(_) => {}
        }
        recorder::question::answer_if_due(vm)?;
        Ok(value)
    }
}

#[pyclass(module = false, name = "probe")]
#[derive(Debug, PyPayload)]
struct ProbeObject(Probe);

#[pyclass(with(Callable))]
impl ProbeObject {}

impl Callable for ProbeObject {
    type Args = FuncArgs;

    fn call(zelf: &Py<Self>, args: FuncArgs, vm: &VirtualMachine) -> PyResult {
        zelf.0.fire(args.args, vm)
    }
}

pub fn install() {
    _ = ProbeObject::make_static_type();
    // The interpreter's fast path for calls, which skips argument binding.
    ProbeObject::static_type().slots.vectorcall.store(Some(
        |probe: &PyObject, arguments, _, _, vm| match probe.downcast_ref::<ProbeObject>() {
            Some(probe) => probe.0.fire(arguments, vm),
            None => Err(vm.new_type_error("not a probe")),
        },
    ));
}
