//! The tracing hook: turns what probes report into the log.
//!
//! Variables are compared at each step. An object is compared when [`watch`] has seen it change. A sweep over
//! everything, spread thin enough to cost a constant per step, lets go of cycles and is the net under that.

mod frames;
pub mod inner;
pub mod inspect;
mod keys;
mod label;
mod large_sets;
pub mod live_frame;
pub mod question;
mod shadow;
mod touch;
mod turtles;
mod variables;
pub mod watch;
mod writer;

use std::cell::RefCell;
use std::rc::Rc;

use blockwise_recording::ending::STACK_OVERFLOW;
use blockwise_recording::program::{ScopeId, SiteId};
pub use frames::{Recorder, watch_modules};
use rustc_hash::FxHashSet;
use rustpython_vm::builtins::{PyBaseExceptionRef, PyCode};
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyResult, VirtualMachine};
pub use writer::Writer;

thread_local! {
    static RECORDER: RefCell<Option<Recorder>> = const { RefCell::new(None) };
    static WRITER: RefCell<Option<Rc<Writer>>> = const { RefCell::new(None) };
    /// The addresses of the interned paths of the files that have probes.
    static RECORDED_FILES: RefCell<FxHashSet<usize>> = RefCell::default();
}

/// Sends output to `writer`, and probes to `recorder` if there is one.
pub fn start(writer: Rc<Writer>, recorder: Option<Recorder>) {
    WRITER.set(Some(writer));
    RECORDER.set(recorder);
    RECORDED_FILES.take();
}

pub fn note_recorded_file(path: &str, vm: &VirtualMachine) {
    RECORDED_FILES.with_borrow_mut(|files| files.insert(vm.ctx.intern_str(path).as_object().get_id()));
}

pub fn is_recorded(code: &Py<PyCode>) -> bool {
    RECORDED_FILES.with_borrow(|files| files.contains(&code.source_path().as_object().get_id()))
}

/// The recorder is returned so that the caller decides when the objects that it holds are freed.
pub fn stop() -> Option<Recorder> {
    RECORDER.take()
}

pub fn writer() -> Option<Rc<Writer>> {
    WRITER.with_borrow(Clone::clone)
}

pub fn is_on() -> bool {
    RECORDER.with(|cell| cell.try_borrow().is_ok_and(|recorder| recorder.is_some()))
}

/// Whether a change to it is of any interest.
fn follows(object: &PyObject) -> bool {
    with(|recorder| recorder.follows(object)) == Some(true)
}

/// The code and the instruction that the innermost of the user's frames is at.
pub fn place_in_program(vm: &VirtualMachine) -> Option<(usize, u32)> {
    let mut frames = std::iter::successors(live_frame::LiveFrame::current(vm), |frame| frame.caller());
    frames.find(|frame| is_recorded(frame.code())).map(|frame| (frame.code().get_id(), frame.instruction()))
}

pub fn current_globals(vm: &VirtualMachine) -> Option<PyObjectRef> {
    live_frame::LiveFrame::current(vm).map(|live| live.globals().to_owned().into())
}

/// For what the recorder must know of even while it is muted.
pub fn tell(act: impl FnOnce(&mut Recorder)) {
    RECORDER.with(|cell| cell.try_borrow_mut().ok()?.as_mut().map(act));
}

/// From here on the program runs with no steps and no output.
pub fn mute(vm: &VirtualMachine) {
    with(|recorder| recorder.settle(vm));
    writer().inspect(|writer| writer.set_muted(true));
}

/// What has changed meanwhile is put down to a step at `site`, which is logged only if something has.
pub fn unmute(site: SiteId, vm: &VirtualMachine) {
    writer().inspect(|writer| writer.set_muted(false));
    with(|recorder| recorder.account_for_gap(site, vm));
}

/// None if nothing is being recorded, or if the recorder's own work led here.
pub fn with<R>(act: impl FnOnce(&mut Recorder) -> R) -> Option<R> {
    let (result, garbage) = RECORDER.with(|cell| {
        let mut recorder = cell.try_borrow_mut().ok()?;
        let recorder = recorder.as_mut().filter(|recorder| recorder.shadow.writer.is_listening())?;
        let result = act(recorder);
        Some((
            result,
            (!recorder.shadow.garbage.is_empty()).then(|| std::mem::take(&mut recorder.shadow.garbage)),
        ))
    })?;
    drop(garbage);
    Some(result)
}

#[inline]
pub fn step(site: SiteId, vm: &VirtualMachine) -> PyResult<()> {
    let is_done = with(|recorder| {
        recorder.catch_up(vm);
        // A `__del__` that the last statement set off must run before this one starts.
        let has_garbage = !recorder.shadow.garbage.is_empty();
        (!has_garbage).then(|| recorder.step(site, vm));
        !has_garbage && !recorder.shadow.writer.has_ended()
    });
    if is_done == Some(true) {
        return Ok(());
    }
    with(|recorder| recorder.step(site, vm));
    check_running(vm)
}

pub fn leave(vm: &VirtualMachine) {
    if with(|recorder| recorder.leave(vm)).is_none() {
        tell(|recorder| recorder.forget_frame(vm));
    }
}

pub fn check_stack(vm: &VirtualMachine) -> PyResult<()> {
    if WRITER.with_borrow(|writer| writer.as_ref().is_some_and(|writer| !writer.host.stack_has_room())) {
        return Err(vm.new_recursion_error(STACK_OVERFLOW));
    }
    Ok(())
}

pub fn enter(scope: ScopeId, vm: &VirtualMachine) -> PyResult<()> {
    check_stack(vm)?;
    with(|recorder| recorder.enter(scope, vm));
    check_running(vm)
}

/// Once the log has ended every step raises, handlers' steps too, so no `except` can keep a program going.
pub fn check_running(vm: &VirtualMachine) -> PyResult<()> {
    if WRITER.with_borrow(|writer| writer.as_ref().is_some_and(|writer| writer.has_ended())) {
        return Err(halt(vm));
    }
    Ok(())
}

fn halt(vm: &VirtualMachine) -> PyBaseExceptionRef {
    vm.new_exception_empty(vm.ctx.exceptions.keyboard_interrupt.to_owned())
}
