//! A thread is a stack of its own, and runs only while the main thread waits in [`resume`]. Whose turn it is, is
//! for `machine/_vm_thread.py` to say.

use std::cell::{Cell, RefCell};
use std::ptr::NonNull;
use std::rc::Rc;

use rustpython_vm::frame::InterpreterFrame;
use rustpython_vm::vm::thread::{enter_vm, set_current_frame};
use rustpython_vm::{AsObject, Interpreter, PyObjectRef, PyResult, VirtualMachine};

use super::clock;
use crate::host::{Pause, Stack};
use crate::recorder;

/// How long a thread may work before the others have a turn, in nanoseconds.
const TIME_SLICE: u64 = 1_000_000;

struct Thread {
    stack: Box<dyn Stack>,
    shared: Rc<Shared>,
    frame: *const InterpreterFrame,
}

/// What a thread tells the main one.
#[derive(Default)]
struct Shared {
    vm: Cell<Option<NonNull<VirtualMachine>>>,
    pause: RefCell<Option<Pause>>,
    has_ended: Cell<bool>,
}

thread_local! {
    static THREADS: RefCell<Vec<Option<Thread>>> = RefCell::default();
    static RUNNING: RefCell<Option<Rc<Shared>>> = RefCell::default();
    static TURN_ENDS: Cell<u64> = const { Cell::new(u64::MAX) };
}

/// Threads that an earlier run left waiting stay as they are, since its objects may point into their stacks.
pub fn reset() {
    std::mem::forget(THREADS.take());
    TURN_ENDS.set(u64::MAX);
}

pub fn share_time(worked: u64, vm: &VirtualMachine) -> PyResult<()> {
    if worked < TURN_ENDS.get() {
        return Ok(());
    }
    start_turn();
    super::function("_vm_thread", "give_way", vm)?.call((), vm).map(drop)
}

fn start_turn() {
    TURN_ENDS.set(clock::work(0) + TIME_SLICE);
}

/// Returns the thread's number, or None if the host has no second stack to give. Only the main thread may call it.
pub fn spawn(body: PyObjectRef, vm: &VirtualMachine) -> Option<usize> {
    let (shared, main) = (Rc::new(Shared::default()), NonNull::from(vm));
    let (told, main_stack) = (Rc::clone(&shared), std::ptr::from_ref(&main).addr());
    // The interpreter's frames are a stack, so each thread needs its own. Only this hook hands out a new one, and
    // it must never return, or that would be started as a second Python.
    let run = move |pause: Pause| {
        let hook = move |own: &mut VirtualMachine| {
            // SAFETY: the main thread's interpreter is alive whenever it lets this thread run.
            join(own, unsafe { main.as_ref() }, main_stack);
            told.vm.set(Some(NonNull::from(&*own)));
            told.pause.replace(Some(Rc::clone(&pause)));
            pause();
            drop(body.call((), own));
            drop(body);
            told.has_ended.set(true);
            pause();
        };
        drop(Interpreter::builder(super::settings()).init_hook(hook).build());
    };
    let mut stack = recorder::writer()?.host.new_stack(Box::new(run))?;
    stack.resume();
    THREADS.with_borrow_mut(|threads| {
        threads.push(Some(Thread { stack, shared, frame: std::ptr::null() }));
        Some(threads.len() - 1)
    })
}

/// Makes a new interpreter share all with the main one, but for its frames and its exceptions.
/// `main_stack` is any address on the main thread's stack.
fn join(own: &mut VirtualMachine, main: &VirtualMachine, main_stack: usize) {
    (own.builtins, own.sys_module) = (main.builtins.clone(), main.sys_module.clone());
    // To free the new interpreter's own state would clear objects that all of them share.
    std::mem::forget(std::mem::replace(&mut own.state, main.state.clone()));
    (own.import_func, own.initialized) = (main.import_func.clone(), true);
    own.recursion_limit.set(main.recursion_limit.get());
    let importer = main
        .sys_module
        .get_attr("modules", main)
        .and_then(|modules| modules.get_item("_frozen_importlib", main));
    let (importer, none) = (importer.expect("the importer is loaded"), main.ctx.none.get_id());
    let here = std::ptr::from_ref(&none).addr();
    let (own, main) = (std::ptr::from_mut(own).cast::<usize>(), std::ptr::from_ref(main).cast::<usize>());
    // Two more fields are private, so they are found by their values. This is why RustPython's version is exact.
    // SAFETY: both are in bounds.
    let read = |at: usize| unsafe { (own.add(at).read_volatile(), main.add(at).read_volatile()) };
    let words = Vec::from_iter((0..size_of::<VirtualMachine>() / size_of::<usize>()).map(read));
    let limit = stack_limit(&words, main_stack).filter(|_| !cfg!(target_family = "wasm"));
    for (at, (new, old)) in words.into_iter().enumerate() {
        // SAFETY: each write gives a field another value of its own type.
        unsafe {
            if new == none && old == importer.get_id() {
                own.add(at).cast::<PyObjectRef>().write(importer.clone());
            } else if new == old && Some(new) == limit {
                own.add(at).write(here - crate::host::STACK_BYTES * 9 / 10);
            }
        }
    }
}

/// Outside wasm, an interpreter takes the limit from the system's thread, whatever stack it is made on. A shared
/// object may also start a page below `main_stack`, but lies outside that stack, and so further down.
fn stack_limit(words: &[(usize, usize)], main_stack: usize) -> Option<usize> {
    let shared = words.iter().filter(|(new, old)| new == old).map(|&(word, _)| word);
    shared.filter(|&word| word.is_multiple_of(4096) && (1..main_stack).contains(&word)).max()
}

/// Runs a thread until it pauses. Returns whether it has ended.
pub fn resume(number: usize, vm: &VirtualMachine) -> PyResult<bool> {
    let thread = THREADS.with_borrow_mut(|threads| threads.get_mut(number)?.take());
    let Some((own, mut thread)) = thread.and_then(|thread| Some((thread.shared.vm.get()?, thread))) else {
        return Ok(true);
    };
    recorder::tell(|recorder| recorder.enter_thread(vm));
    RUNNING.set(Some(Rc::clone(&thread.shared)));
    start_turn();
    let main_frame = set_current_frame(thread.frame);
    // SAFETY: it lies on the thread's stack, which is paused in the hook that it was given to.
    enter_vm(unsafe { own.as_ref() }, || thread.stack.resume());
    thread.frame = set_current_frame(main_frame);
    RUNNING.take();
    start_turn();
    recorder::tell(|recorder| recorder.leave_thread(vm));
    let has_ended = thread.shared.has_ended.get();
    if !has_ended {
        THREADS.with_borrow_mut(|threads| threads[number] = Some(thread));
    }
    recorder::check_running(vm).map(|()| has_ended)
}

/// Goes back to the main thread, until that resumes this one.
pub fn pause(vm: &VirtualMachine) {
    recorder::with(|recorder| recorder.note_variables(vm));
    let pause = RUNNING.with_borrow(|running| running.as_ref()?.pause.borrow().clone());
    pause.inspect(|pause| pause());
}
