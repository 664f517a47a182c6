//! A running frame's variables and its stack of operands, which RustPython keeps in one array.
//!
//! The compiler has seen to it that every index is in bounds, and that a borrowed operand outlives its use.

use rustpython_vm::{PyObject, PyObjectRef, PyStackRef};

pub struct Slots {
    variables: *mut Option<PyObjectRef>,
    stack: *mut Option<PyStackRef>,
    depth: usize,
    /// The frame's own count. It is kept true, since dropping an object may set off code that looks.
    frame_depth: *mut u32,
}

impl Slots {
    /// # Safety
    /// They are the running frame's, and this is used only as its bytecode says.
    #[inline(always)]
    pub unsafe fn new(slots: *mut usize, variables: usize, depth: *mut u32) -> Self {
        // SAFETY: as the caller promises.
        unsafe {
            Self {
                variables: slots.cast(),
                stack: slots.add(variables).cast(),
                depth: depth.read() as usize,
                frame_depth: depth,
            }
        }
    }

    /// None if it is unbound.
    #[inline(always)]
    pub fn variable<'a>(&self, index: usize) -> Option<&'a PyObject> {
        // SAFETY: see above.
        unsafe { (*self.variables.add(index)).as_deref() }
    }

    /// The top one is at 0.
    #[inline(always)]
    pub fn operand<'a>(&self, from_top: usize) -> Option<&'a PyObject> {
        // SAFETY: see above.
        unsafe { (*self.stack.add(self.depth - 1 - from_top)).as_deref() }
    }

    #[inline(always)]
    pub fn push(&mut self, object: Option<PyObjectRef>) {
        self.place(object.map(PyStackRef::new_owned));
    }

    /// Pushes a variable's value or a constant, without counting a reference.
    #[inline(always)]
    pub fn lend(&mut self, object: &PyObject) {
        // SAFETY: see above.
        self.place(Some(unsafe { PyStackRef::new_borrowed(object) }));
    }

    #[inline(always)]
    fn place(&mut self, operand: Option<PyStackRef>) {
        // SAFETY: see above.
        unsafe {
            self.stack.add(self.depth).write(operand);
            self.depth += 1;
            self.frame_depth.write(self.depth as u32);
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<PyStackRef> {
        self.depth -= 1;
        // SAFETY: see above.
        unsafe {
            self.frame_depth.write(self.depth as u32);
            self.stack.add(self.depth).replace(None)
        }
    }

    #[inline(always)]
    pub fn discard(&mut self, count: usize) {
        for _ in 0..count {
            // Most are borrowed, and this spares them a call.
            match self.pop() {
                Some(operand) if !operand.is_borrowed() => drop(operand.to_pyobj()),
                borrowed => std::mem::forget(borrowed),
            }
        }
    }

    /// Exchanges the top operand with a deeper one.
    #[inline(always)]
    pub fn swap(&mut self, from_top: usize) {
        // SAFETY: see above.
        unsafe { self.stack.add(self.depth - 1).swap(self.stack.add(self.depth - 1 - from_top)) }
    }

    /// Pops an operand into a variable.
    #[inline(always)]
    pub fn store(&mut self, index: usize) {
        let value = self.pop().map(PyStackRef::to_pyobj);
        // SAFETY: see above.
        if let Some(replaced) = unsafe { self.variables.add(index).replace(value) } {
            drop(replaced);
        }
    }
}
