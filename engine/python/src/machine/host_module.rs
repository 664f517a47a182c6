//! What the Python side of the machine can ask of the engine. `machine/_vm_host.pyi` declares it.

use blockwise_recording::ending::Ending;
use blockwise_recording::log::Stream;
use blockwise_syntax::discovery::spellings;
use rustpython_vm::builtins::{PyStrRef, PyTypeRef};
use rustpython_vm::{PyObjectRef, PyResult, VirtualMachine};

use super::built_ins::as_builtin;
use super::own_modules::own_code;
use super::{clock, left_out, threads};
use crate::recorder;
use crate::run::Loader;

fn rivals_of(module: PyStrRef, path: PyStrRef, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
    let loader = Loader::current(vm)?;
    let text = loader.task.project.text(&path.to_string_lossy()).unwrap_or_default();
    let rivals = spellings::rivals_of(&module.to_string_lossy(), text);
    Ok(rivals.into_iter().map(|rival| vm.new_tuple(rival).into()).collect())
}

pub fn new(vm: &VirtualMachine) -> PyResult {
    let output = |stream| {
        move |text: PyStrRef, vm: &VirtualMachine| -> PyResult<usize> {
            recorder::with(|recorder| recorder.align(vm).is_some());
            recorder::writer().inspect(|writer| writer.output(stream, &text.to_string_lossy()));
            recorder::check_running(vm).map(|()| text.char_len())
        }
    };
    let end = |ending, vm: &VirtualMachine| {
        recorder::writer().inspect(|writer| writer.end(ending));
        recorder::check_running(vm)
    };
    let functions = [
        ("write_stdout", vm.new_function("write", output(Stream::Stdout))),
        ("write_stderr", vm.new_function("write", output(Stream::Stderr))),
        ("echo_stdin", vm.new_function("write", output(Stream::Stdin))),
        ("need_input", vm.new_function("need_input", move |vm: &VirtualMachine| end(Ending::NeedsInput, vm))),
        ("as_builtin", vm.new_function("as_builtin", as_builtin)),
        (
            "set_on_class",
            vm.new_function(
                "set_on_class",
                |class: PyTypeRef, name: PyStrRef, value: PyObjectRef, vm: &VirtualMachine| {
                    class.set_attr(vm.ctx.intern_str(&*name.to_string_lossy()), value);
                },
            ),
        ),
        (
            "look_for",
            vm.new_function("look_for", |path: PyStrRef| left_out::look_for(&path.to_string_lossy())),
        ),
        (
            "note_made",
            vm.new_function("note_made", |path: PyStrRef| left_out::note_made(&path.to_string_lossy())),
        ),
        ("rivals_of", vm.new_function("rivals_of", rivals_of)),
        ("elapsed", vm.new_function("elapsed", clock::elapsed)),
        ("date", vm.new_function("date", clock::date)),
        ("sleep", vm.new_function("sleep", clock::sleep)),
        ("spawn_thread", vm.new_function("spawn_thread", threads::spawn)),
        ("resume_thread", vm.new_function("resume_thread", threads::resume)),
        ("pause_thread", vm.new_function("pause_thread", threads::pause)),
        (
            "note_suspensions",
            vm.new_function("note_suspensions", |vm: &VirtualMachine| {
                recorder::with(|recorder| recorder.align(vm).is_some());
            }),
        ),
        (
            "release_unreachable",
            vm.new_function("release_unreachable", |vm: &VirtualMachine| {
                recorder::with(|recorder| recorder.release_unreachable(vm));
            }),
        ),
        (
            "own_code",
            vm.new_function("own_code", |name: PyStrRef, vm: &VirtualMachine| {
                own_code(&name.to_string_lossy(), vm)
            }),
        ),
        (
            "compile_module",
            vm.new_function(
                "compile_module",
                |text: PyStrRef, path: PyStrRef, name: PyStrRef, vm: &VirtualMachine| {
                    crate::run::compile_module(
                        &text.to_string_lossy(),
                        &path.to_string_lossy(),
                        &name.to_string_lossy(),
                        vm,
                    )
                },
            ),
        ),
    ];
    let dict = vm.ctx.new_dict();
    for (name, function) in functions {
        dict.set_item(name, function.into(), vm)?;
    }
    Ok(vm.new_module("_vm_host", dict, None).into())
}
