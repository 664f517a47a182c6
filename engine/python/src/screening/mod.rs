//! Tries variants of a program, one after another, in one interpreter. `machine/_vm_screening.py` runs the checks.

mod budget;

use blockwise_recording::log::Event;
use blockwise_running::screening::{Check, CheckKind, Mark, Outcome, Rig, Screened, Variant};
use ruff_python_ast::visitor::transformer::Transformer;
use rustpython_vm::builtins::{PyStrRef, PyTupleRef};
use rustpython_vm::compiler::Mode;
use rustpython_vm::convert::ToPyObject;
use rustpython_vm::{AsObject, PyObjectRef, PyResult, TryFromObject, VirtualMachine};

use crate::instrument::{self, compile};
use crate::machine;
use crate::run::Loader;

const MODULE: &str = "_vm_screening";
/// By the numbers that the checks give.
const MARKS: [Mark; 4] = [Mark::Raised, Mark::WrongType, Mark::Wrong, Mark::Passed];

pub fn run(loader: &Loader, rig: &Rig, variants: &[Variant], vm: &VirtualMachine) -> PyResult<()> {
    budget::install(vm)?;
    let project = &loader.task.project;
    let paths = vm.ctx.new_list(rig.pieces.iter().map(|piece| piece.path.as_str().to_pyobject(vm)).collect());
    let keeps_files = project.files().any(|file| file.text.contains("open(") || file.text.contains("random"));
    machine::function(MODULE, "start", vm)?.call((paths, project.tests_path(), keeps_files), vm)?;
    let (load, try_check) =
        (machine::function(MODULE, "load", vm)?, machine::function(MODULE, "try_check", vm)?);
    let checks = Vec::from_iter(rig.checks.iter().map(|check| check_object(check, project.main_path(), vm)));
    let original = Vec::from_iter(rig.pieces.iter().map(|piece| code(&piece.text, &piece.path, vm)));
    let screen = |variant: &Variant| {
        let (mut codes, mut screened) = (original.clone(), Screened::default());
        for (piece, text) in variant {
            codes[*piece] = code(text, &rig.pieces[*piece].path, vm);
        }
        load.call((vm.ctx.new_list(codes.into_iter().collect::<Option<_>>()?),), vm).ok()?;
        for (check, object) in rig.checks.iter().zip(&checks) {
            budget::allow(check.turns);
            let answer = try_check.call((object.clone(),), vm);
            screened.turns += check.turns - budget::left().unwrap_or(0);
            let outcome = budget::left().and_then(|_| outcome_of(answer, vm).ok());
            screened.outcomes.push(outcome.unwrap_or(Outcome { mark: Mark::Endless, text: String::new() }));
            if is_hopeless(&screened.outcomes, &rig.to_beat) {
                break;
            }
        }
        Some(screened)
    };
    for variant in variants {
        loader.writer.host.restart_clock();
        loader.writer.write(&Event::Note(screen(variant).unwrap_or_default().encode()));
    }
    machine::function(MODULE, "stop", vm)?.call((), vm).map(drop)
}

fn is_hopeless(outcomes: &[Outcome], to_beat: &[Mark]) -> bool {
    let mut pairs = outcomes.iter().map(|outcome| outcome.mark).zip(to_beat);
    let is_endless = outcomes.last().is_some_and(|last| last.mark == Mark::Endless);
    !to_beat.is_empty()
        && (is_endless || (outcomes.len() == to_beat.len() && pairs.all(|(mark, old)| mark <= *old)))
}

fn outcome_of(answer: PyResult, vm: &VirtualMachine) -> PyResult<Outcome> {
    let answer: PyTupleRef = answer?.try_downcast(vm)?;
    let (mark, text): (usize, PyStrRef) = (
        usize::try_from_object(vm, answer.as_slice()[0].clone())?,
        answer.as_slice()[1].clone().try_downcast(vm)?,
    );
    Ok(Outcome { mark: MARKS[mark], text: text.to_string_lossy().into_owned() })
}

fn code(text: &str, path: &str, vm: &VirtualMachine) -> Option<PyObjectRef> {
    let mut module = ruff_python_parser::parse_module(text).ok()?.into_syntax();
    let probes = instrument::order_sets(&mut module);
    budget::Guards.visit_body(&mut module.body);
    Some(compile::with_probes(module, &probes, text, path, Mode::Exec, vm).ok()?.into())
}

/// Its home, its set-up, the name of the function that makes it, and that function's arguments.
fn check_object(check: &Check, main: &str, vm: &VirtualMachine) -> PyObjectRef {
    let path = check.home.as_deref().unwrap_or(main);
    let expression = |text: &str| code(&format!("__value__ = ({text})"), path, vm).to_pyobject(vm);
    let text = |text: &str| text.to_pyobject(vm);
    let (name, arguments) = match &check.kind {
        CheckKind::Statement(statement) => ("statement", vec![code(statement, path, vm).to_pyobject(vm)]),
        CheckKind::Equal(actual, expected) => ("equal", vec![expression(actual), expression(expected)]),
        CheckKind::Value(call) => ("value", vec![expression(call)]),
        CheckKind::Examples(examples) => ("examples", vec![text(examples)]),
        CheckKind::Function(names, case) => (
            "function",
            [case.to_pyobject(vm)].into_iter().chain(names.iter().map(|name| text(name))).collect(),
        ),
        CheckKind::Output(stdin, expected) => ("output", vec![text(stdin), text(expected)]),
    };
    let set_up =
        Some(&check.set_up).filter(|set_up| !set_up.is_empty()).and_then(|set_up| code(set_up, path, vm));
    vm.new_tuple((check.home.as_deref(), set_up, name, vm.new_tuple(arguments))).as_object().to_owned()
}
