//! Reads a running frame's variables.
//!
//! RustPython's public way to them, `f_locals`, allocates a frame object for every call and a dict
//! for every look. `FrameObject::fastlocals` is public and costs nothing, but is a method of the
//! object, and most frames never get one. So it is called on a stand-in that holds a bitwise copy
//! of the running frame. This rests on RustPython's private layout, which is why its version is exact.

use std::mem::MaybeUninit;

use rustpython_vm::builtins::{PyCode, PyDict, PyDictRef};
use rustpython_vm::bytecode::Instruction;
use rustpython_vm::frame::{FrameObject, InterpreterFrame, current_thread_iframe};
use rustpython_vm::{Py, PyObject, PyObjectRef, VirtualMachine};

/// A frame that is running, or waiting for a call to return. It must not outlive the probe that took it.
#[derive(Clone, Copy)]
pub struct LiveFrame<'a>(&'a InterpreterFrame);

/// Where a frame lies inside a frame object.
#[derive(Clone, Copy)]
pub struct FrameOffset(usize);

impl FrameOffset {
    /// Must be called from running Python code.
    pub fn measure(vm: &VirtualMachine) -> Option<Self> {
        let object = vm.current_frame()?;
        let object: &FrameObject = object.payload();
        Some(Self(std::ptr::from_ref(object.iframe()).addr() - std::ptr::from_ref(object).addr()))
    }
}

impl<'a> LiveFrame<'a> {
    pub fn current(_: &'a VirtualMachine) -> Option<Self> {
        // SAFETY: the interpreter keeps this pointer null or valid for as long as native code called by it runs.
        unsafe { current_thread_iframe().as_ref() }.map(Self)
    }

    pub fn caller(self) -> Option<Self> {
        // SAFETY: a frame's caller outlives it.
        unsafe { self.0.previous().as_ref() }.map(Self)
    }

    /// Stable for the frame's life, across suspensions too.
    pub fn address(self) -> usize {
        std::ptr::from_ref(self.0).addr()
    }

    pub fn code(self) -> &'a Py<PyCode> {
        self.0.code()
    }

    pub fn instruction(self) -> u32 {
        self.0.get_lasti()
    }

    /// The one before the instruction that is being carried out.
    pub fn previous_instruction(self) -> Option<Instruction> {
        Some(self.code().instructions.read_op((self.instruction() as usize).checked_sub(2)?))
    }

    pub fn globals(self) -> &'a Py<PyDict> {
        self.0.globals()
    }

    /// A class body's namespace, if it is a dict.
    pub fn namespace(self) -> Option<PyDictRef> {
        self.0.locals.get()?.obj().downcast_ref::<PyDict>().map(ToOwned::to_owned)
    }

    /// What lies under `top` on the frame's stack of operands, where `top` must be.
    pub fn operand_under(self, top: &PyObject, offset: FrameOffset) -> Option<&'a PyObject> {
        let bottom = self.slots(offset).as_ptr_range().end.cast::<*const PyObject>();
        // SAFETY: the stack follows the variables in one allocation, and each place up to `top` is null or an
        // operand that the frame keeps alive. An operand's lowest bit says whether it is borrowed.
        unsafe {
            let operand = |place: usize| bottom.add(place).read().map_addr(|address| address & !1);
            let place =
                (0..self.code().max_stackdepth as usize).find(|&place| std::ptr::eq(operand(place), top))?;
            operand(place.checked_sub(1)?).as_ref()
        }
    }

    pub fn slots(self, offset: FrameOffset) -> &'a [Option<PyObjectRef>] {
        let mut stand_in = MaybeUninit::<FrameObject>::uninit();
        // SAFETY: `offset` was measured on a real object. `fastlocals` reads nothing but the frame,
        // and returns memory outside it, which belongs to the running frame and is only read here.
        // The copy is never dropped.
        unsafe {
            stand_in
                .as_mut_ptr()
                .byte_add(offset.0)
                .cast::<InterpreterFrame>()
                .copy_from_nonoverlapping(self.0, 1);
            &*std::ptr::from_ref((*stand_in.as_ptr()).fastlocals())
        }
    }
}
