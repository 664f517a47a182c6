//! `text += piece` without copying the text, as in CPython. RustPython copies it each time, which is quadratic.

use rustpython_vm::builtins::PyStr;
use rustpython_vm::common::str::StrData;
use rustpython_vm::common::wtf8::{Wtf8, Wtf8Buf};
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyPayload, PyResult, VirtualMachine};

use crate::recorder;

/// Copying less than this costs next to nothing.
const SHORTEST: usize = 512;
/// The variable that is about to be assigned, and two arguments.
const OWN_REFERENCES: usize = 3;

/// `arguments` are the variable, the piece, and the variable again, since working out the piece may have rebound it.
pub fn append(arguments: &[PyObjectRef], is_augmented: bool, vm: &VirtualMachine) -> PyResult {
    let [left, right, held] = arguments else { return Err(vm.new_type_error("not an addition")) };
    let is_unshared = |text: &&Py<PyStr>| {
        let recorded = || recorder::with(|recorder| recorder.references_to(left)).unwrap_or(0);
        text.byte_len() >= SHORTEST && left.is(held) && left.strong_count() == OWN_REFERENCES + recorded()
    };
    let text = left.downcast_ref_if_exact::<PyStr>(vm).filter(is_unshared);
    match text.zip(right.downcast_ref_if_exact::<PyStr>(vm)).and_then(|(text, piece)| joined(text, piece)) {
        Some(joined) => Ok(joined.into_pyobject(vm)),
        None if is_augmented => vm._iadd(left, right),
        None => vm._add(left, right),
    }
}

/// The plain sum, for the shortcuts, if both are texts and the first is not worth keeping in place.
pub fn short(text: &PyObject, piece: &PyObject, vm: &VirtualMachine) -> Option<PyObjectRef> {
    let text = text.downcast_ref_if_exact::<PyStr>(vm).filter(|text| text.byte_len() < SHORTEST)?;
    let sum = [text.to_str()?, piece.downcast_ref_if_exact::<PyStr>(vm)?.to_str()?].concat();
    Some(vm.ctx.new_str(sum).into())
}

/// Moves the bytes out of `text`, which nothing may read again.
fn joined(text: &Py<PyStr>, piece: &Py<PyStr>) -> Option<PyStr> {
    let (kind, length) = (text.kind() | piece.kind(), text.char_len() + piece.char_len());
    let payload =
        std::ptr::with_exposed_provenance_mut::<PyStr>(std::ptr::from_ref::<PyStr>(text).expose_provenance());
    let (words, wanted) =
        (payload.cast::<usize>(), [text.as_wtf8().as_bytes().as_ptr().addr(), text.byte_len()]);
    // SAFETY: the field is private, so it is found by its address and length, inside the payload. Nobody else
    // refers to the text, which is left empty and valid. The kind and the length are those of the two parts.
    unsafe {
        let mut places = (0..size_of::<PyStr>() / size_of::<usize>() - 1).map(|at| words.add(at));
        let field = places.find(|place| place.cast::<[usize; 2]>().read_volatile() == wanted)?;
        let mut bytes = Wtf8Buf::from_box(field.cast::<Box<Wtf8>>().replace(Box::default()));
        *payload = PyStr::from(String::new());
        bytes.reserve_exact(piece.byte_len());
        bytes.push_wtf8(piece.as_wtf8());
        Some(StrData::new_with_char_len(bytes.into_box(), kind, length).into())
    }
}
