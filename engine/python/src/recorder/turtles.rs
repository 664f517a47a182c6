//! What is shown of a turtle. With all the library's fields, it would show a thousand moves to undo.

use blockwise_recording::log::Value;
use rustpython_vm::builtins::{PyStr, PyTuple, PyType};
use rustpython_vm::{Py, PyObject, PyObjectRef, VirtualMachine};

use super::inspect::{self, Scalar, text_of};

type Fields = Vec<(PyObjectRef, PyObjectRef)>;

const LIBRARYS_FIELDS: &str = "screen turtle items undobuffer stampItems currentLine currentLineItem drawingLineItem \
    _angleOffset _angleOrient _creatingPoly _degreesPerAU _drawing _fillcolor _fillitem _fillpath _fullcircle \
    _hidden_from_screen _look _mode _orient _outlinewidth _pencolor _pensize _poly _position _resizemode _shapetrafo \
    _shearfactor _shown _speed _stretchfactor _tilt _undobuffersize";
/// The library rounds a heading to ten places.
const ROUNDING: f64 = 1e10;

pub fn is_turtle(class: &Py<PyType>) -> bool {
    class.iter_base_chain().any(|base| base.heaptype_ext.is_some() && &*base.name() == "RawTurtle")
}

/// Its position and heading, and then the fields that the program has given it.
pub fn shown(all: Fields, vm: &VirtualMachine) -> Fields {
    let position = field(&all, "_position").map(ToOwned::to_owned);
    let heading = heading(&all, vm).map(|angle| vm.ctx.new_float(angle).into());
    let named = |(name, value): (&str, Option<_>)| Some((vm.ctx.new_str(name).into(), value?));
    let is_programs = |(name, _): &(PyObjectRef, _)| {
        let name = text_of(name);
        !LIBRARYS_FIELDS.split_whitespace().any(|own| own == name)
    };
    let first = [("position()", position), ("heading()", heading)].into_iter().filter_map(named);
    first.chain(all.into_iter().filter(is_programs)).collect()
}

fn field<'a>(all: &'a Fields, wanted: &str) -> Option<&'a PyObject> {
    let is_it = |name: &PyObject| {
        name.downcast_ref::<PyStr>().is_some_and(|name| name.as_bytes() == wanted.as_bytes())
    };
    all.iter().find(|(name, _)| is_it(name)).map(|(_, value)| &**value)
}

/// In the turtle's own units and mode. Calling its method could run the program's code.
fn heading(all: &Fields, vm: &VirtualMachine) -> Option<f64> {
    let number = |object: &PyObject| match inspect::scalar(object, vm)? {
        Scalar::Value(Value::Int(number)) => Some(number as f64),
        Scalar::Value(Value::Float(number)) => Some(number),
        _ => None,
    };
    let [x, y] = field(all, "_orient")?.downcast_ref::<PyTuple>()?.as_slice() else { return None };
    let degrees = (number(y)?.atan2(number(x)?).to_degrees() * ROUNDING).round() / ROUNDING;
    let [offset, sense, degrees_a_unit, circle] =
        ["_angleOffset", "_angleOrient", "_degreesPerAU", "_fullcircle"]
            .map(|name| field(all, name).and_then(number));
    Some((offset? + sense? * degrees.rem_euclid(360.0) / degrees_a_unit?).rem_euclid(circle?))
}
