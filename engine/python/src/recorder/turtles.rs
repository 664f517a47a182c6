//! What is shown of a turtle. With all the library's fields, it would show a thousand moves to undo.

use std::sync::LazyLock;

use blockwise_recording::log::Value;
use rustc_hash::FxHashSet;
use rustpython_vm::builtins::{PyStr, PyTuple, PyType};
use rustpython_vm::{Py, PyObject, PyObjectRef, VirtualMachine};

use super::inspect::{self, Scalar};

type Fields = Vec<(PyObjectRef, PyObjectRef)>;

const LIBRARYS_FIELDS: &str = "screen turtle items undobuffer stampItems currentLine currentLineItem drawingLineItem \
    _angleOffset _angleOrient _creatingPoly _degreesPerAU _drawing _fillcolor _fillitem _fillpath _fullcircle \
    _hidden_from_screen _look _mode _orient _outlinewidth _pencolor _pensize _poly _position _resizemode _shapetrafo \
    _shearfactor _shown _speed _stretchfactor _tilt _undobuffersize";
static HIDDEN: LazyLock<FxHashSet<&[u8]>> =
    LazyLock::new(|| LIBRARYS_FIELDS.split_whitespace().map(str::as_bytes).collect());

pub fn is_turtle(class: &Py<PyType>) -> bool {
    class.iter_base_chain().any(|base| base.heaptype_ext.is_some() && &*base.name() == "RawTurtle")
}

/// Its position and heading, and then the fields that the program has given it.
pub fn shown(all: Fields, vm: &VirtualMachine) -> Fields {
    let [x, y] =
        pair(&all, "_position", vm).map_or([None; 2], |position| position.map(|each| Some(rounded(each))));
    let named = |(name, value): (&str, Option<f64>)| {
        Some((vm.ctx.new_str(name).into(), vm.ctx.new_float(value?).into()))
    };
    let is_programs =
        |(name, _): &(PyObjectRef, _)| !bytes_of(name).is_some_and(|name| HIDDEN.contains(name));
    let first =
        [("xcor()", x), ("ycor()", y), ("heading()", heading(&all, vm))].into_iter().filter_map(named);
    first.chain(all.into_iter().filter(is_programs)).collect()
}

fn bytes_of(name: &PyObject) -> Option<&[u8]> {
    name.downcast_ref::<PyStr>().map(Py::<PyStr>::as_bytes)
}

fn field<'a>(all: &'a Fields, wanted: &str) -> Option<&'a PyObject> {
    all.iter().find(|(name, _)| bytes_of(name) == Some(wanted.as_bytes())).map(|(_, value)| &**value)
}

fn number(object: &PyObject, vm: &VirtualMachine) -> Option<f64> {
    match inspect::scalar(object, vm)? {
        Scalar::Value(Value::Int(number)) => Some(number as f64),
        Scalar::Value(Value::Float(number)) => Some(number),
        _ => None,
    }
}

fn pair(all: &Fields, name: &str, vm: &VirtualMachine) -> Option<[f64; 2]> {
    let [x, y] = field(all, name)?.downcast_ref::<PyTuple>()?.as_slice() else { return None };
    Some([number(x, vm)?, number(y, vm)?])
}

/// To ten places, as the library rounds a heading. Adding zero takes the sign off a zero.
fn rounded(number: f64) -> f64 {
    (number * 1e10).round() / 1e10 + 0.0
}

/// In the turtle's own units and mode. Calling its method could run the program's code.
fn heading(all: &Fields, vm: &VirtualMachine) -> Option<f64> {
    let [x, y] = pair(all, "_orient", vm)?;
    let degrees = rounded(y.atan2(x).to_degrees()).rem_euclid(360.0);
    let [offset, sense, degrees_a_unit, circle] =
        ["_angleOffset", "_angleOrient", "_degreesPerAU", "_fullcircle"]
            .map(|name| number(field(all, name)?, vm));
    Some((offset? + sense? * (degrees / degrees_a_unit?)).rem_euclid(circle?))
}
