//! The native functions that instrumented code calls.

use std::cell::Cell;

use blockwise_recording::log::Operand;
use blockwise_recording::program::{ScopeId, SiteId};
use rustpython_vm::builtins::PyBaseExceptionRef;
use rustpython_vm::class::{PyClassImpl, StaticType};
use rustpython_vm::function::FuncArgs;
use rustpython_vm::types::Callable;
use rustpython_vm::{Py, PyObject, PyObjectRef, PyPayload, PyResult, VirtualMachine, pyclass};

use crate::machine::work::{self, Cost};
use crate::recorder;
use crate::recorder::inner::InnerProbe;
use crate::testing::statements::{self, Edge};
use crate::testing::tally;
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
    Inner(InnerProbe),
    /// Keeps the compiler from working out a quotient, which it would round twice.
    Unfolded,
    /// Gives a `len` that can measure any range.
    WideLength,
    Work(Cost),
    /// Gives the sum of a text variable and a piece.
    Append {
        is_augmented: bool,
    },
    Operand(SiteId, Operand),
    /// The value of this stretch of a statement that the run is being asked about.
    Part(u32, u32),
    /// Makes the set that a display or a comprehension stands for.
    Set(SetDisplay),
    /// A set comprehension is about to hash this.
    SetMember,
    /// A doctest's examples are compiled one by one, and recorded as one frame of this scope.
    Rejoin(ScopeId),
    /// Around this one of the run's bare assertions.
    Test(usize, Edge),
}

#[derive(Clone, Copy, Debug)]
pub enum SetDisplay {
    /// From a list, an item at a time.
    Computed,
    /// CPython's compiler makes it a frozenset, which the display then copies.
    Constant,
    /// From the interpreter's own kind of set.
    Comprehension,
}

impl Probe {
    pub fn into_callable(self, vm: &VirtualMachine) -> PyObjectRef {
        ProbeObject { probe: self, is_tallied: tally::is_on() }.into_pyobject(vm)
    }

    fn fire(self, arguments: Vec<PyObjectRef>, vm: &VirtualMachine) -> PyResult {
        match self {
            Self::Append { is_augmented } => return machine::appending::append(&arguments, is_augmented, vm),
            Self::Inner(probe) => return probe.fire(arguments, vm),
            _ => {}
        }
        let value = arguments.into_iter().next().unwrap_or_else(|| vm.ctx.none());
        match self {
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
            Self::Leave => recorder::leave(vm),
            Self::Step(_) | Self::Unfolded | Self::Append { .. } | Self::Inner(_) => return Ok(value),
            Self::WideLength => return Ok(machine::integers::widened(value)),
            Self::Work(cost) => return work::charge(cost, value, vm),
            Self::Operand(_, operand) => _ = recorder::with(|recorder| recorder.operand(operand, &value, vm)),
            Self::Part(start, end) => recorder::question::note_part(start..end, &value, vm),
            Self::Set(display) => return sets::from_display(display, &value, vm),
            Self::SetMember => {
                sets::own_hashes::watch(&value, vm);
                return Ok(value);
            }
            Self::Rejoin(scope) => _ = recorder::with(|recorder| recorder.rejoin(scope, vm)),
            Self::Test(test, edge) => statements::pass(test, edge, vm)?,
        }
        recorder::question::answer_if_due(vm)?;
        Ok(value)
    }

    /// In a run that is only tallied.
    fn count(self, arguments: Vec<PyObjectRef>, vm: &VirtualMachine) -> PyResult {
        match self {
            Self::Enter(scope) => tally::enter(scope, vm)?,
            Self::Operand(site, operand) => {
                arguments.iter().for_each(|value| tally::operand(site, operand, value, vm));
            }
            Self::Raised | Self::Escape => {
                vm.current_exception().inspect(|error| tally::raised(error, vm));
                return self.fire(arguments, vm);
            }
            Self::Set(_)
            | Self::SetMember
            | Self::Test(..)
            | Self::WideLength
            | Self::Work(_)
            | Self::Append { .. } => {
                return self.fire(arguments, vm);
            }
            _ => {}
        }
        Ok(arguments.into_iter().next().unwrap_or_else(|| vm.ctx.none()))
    }
}

#[pyclass(module = false, name = "probe")]
#[derive(Debug, PyPayload)]
struct ProbeObject {
    probe: Probe,
    is_tallied: bool,
}

#[pyclass(with(Callable))]
impl ProbeObject {
    /// One that takes no value and gives none.
    #[inline(always)]
    fn signal(&self, vm: &VirtualMachine) -> PyResult<()> {
        match self.probe {
            Probe::Step(site) if self.is_tallied => tally::step(site, vm),
            Probe::Step(site) => {
                recorder::step(site, vm).and_then(|()| recorder::question::answer_if_due(vm))
            }
            _ => self.run(Vec::new(), vm).map(drop),
        }
    }

    #[inline(never)]
    fn run(&self, arguments: Vec<PyObjectRef>, vm: &VirtualMachine) -> PyResult {
        if self.is_tallied { self.probe.count(arguments, vm) } else { self.probe.fire(arguments, vm) }
    }
}

impl Callable for ProbeObject {
    type Args = FuncArgs;

    fn call(zelf: &Py<Self>, args: FuncArgs, vm: &VirtualMachine) -> PyResult {
        zelf.run(args.args, vm)
    }
}

thread_local! {
    /// What [`signal_early`] has raised, which the interpreter's own go at that probe raises in its stead.
    static RAISED_EARLY: Cell<Option<PyBaseExceptionRef>> = const { Cell::new(None) };
}

/// Fires `-constant` for the shortcuts, which cannot raise. If this gives false, the interpreter must do it next.
#[inline(always)]
pub fn signal_early(constant: &PyObject, vm: &VirtualMachine) -> bool {
    let Some(probe) = constant.downcast_ref::<ProbeObject>() else { return false };
    probe.signal(vm).map_err(|error| RAISED_EARLY.set(Some(error))).is_ok()
}

#[inline(always)]
pub fn is_append(function: &PyObject) -> bool {
    function.downcast_ref::<ProbeObject>().is_some_and(|object| matches!(object.probe, Probe::Append { .. }))
}

pub fn install() {
    _ = ProbeObject::make_static_type();
    recorder::inner::install();
    ProbeObject::static_type().slots.as_number.negative.store(Some(|probe, vm| {
        match probe.downcast_ref::<ProbeObject>() {
            Some(probe) => RAISED_EARLY.take().map_or_else(|| probe.signal(vm), Err).map(|()| vm.ctx.none()),
            None => Err(vm.new_type_error("not a probe")),
        }
    }));
    // The interpreter's fast path for calls, which skips argument binding.
    ProbeObject::static_type().slots.vectorcall.store(Some(
        |probe: &PyObject, arguments, _, _, vm| match probe.downcast_ref::<ProbeObject>() {
            Some(probe) => probe.run(arguments, vm),
            None => Err(vm.new_type_error("not a probe")),
        },
    ));
}
