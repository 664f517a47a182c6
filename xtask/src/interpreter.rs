//! Edits RustPython's loop over bytecode, for speed alone. The worker is built from a copy of the fetched crate, in
//! the target folder.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::Shell;

use crate::{crates, tools};

const CRATE: &str = "rustpython-vm";

/// After each of the interpreter's own instructions, `engine/python/src/shortcuts` does as many as it can.
const CALL_SHORTCUTS: &str = r#"arg_state.reset();
        unsafe extern "Rust" {
            fn blockwise_shortcuts(
                code: &Py<PyCode>,
                slots: *mut usize,
                variables: usize,
                depth: *mut u32,
                next: &core::cell::Cell<u32>,
                global: &dyn Fn(bool, usize) -> Option<PyObjectRef>,
                vm: &VirtualMachine,
            );
        }
        if !vm.use_tracing.get() {
            let (code, globals, builtins) = (self.code, self.globals, self.builtins_dict);
            let global = move |is_builtin: bool, caches: usize| {
                let cache = |at| code.instructions.read_cache_u16(caches + at);
                let (dict, version) = match is_builtin {
                    true if cache(1) != 0 && globals.keys_version() == u32::from(cache(1)) => (&**builtins?, cache(2)),
                    true => return None,
                    false => (globals, cache(1)),
                };
                dict.get_item_by_index_and_keys_version(version, cache(3)).filter(|_| version != 0)
            };
            let frame = &mut *self.localsplus;
            let (slots, variables) = (frame.data_as_mut_slice().as_mut_ptr(), frame.nlocalsplus as usize);
            unsafe { blockwise_shortcuts(code, slots, variables, &raw mut frame.stack_top, lasti_cell, &global, vm) };
            next_idx = lasti_cell.load(Relaxed);
        }
        "#;

/// Each opcode gets a function of its own. A browser would spend a tenth of a second of every first visit on
/// optimising the one huge function, most of which never runs.
const ONE_OPCODE: &str = "#[inline(never)]
    fn execute_opcode<const OPCODE: u8>(
        &mut self,
        arg: bytecode::OpArg,
        extend_arg: &mut bool,
        vm: &VirtualMachine,
    ) -> FrameResult {
        let known = const {
            match Opcode::try_from_u8(OPCODE) {
                Ok(opcode) => Some(opcode.as_instruction()),
                Err(_) => None,
            }
        };
        let Some(instruction) = known else { unreachable!() };
        self.execute_instruction(instruction, arg, extend_arg, vm)
    }

    /// Execute a single instruction.";

/// A file, a text that it has once, and what takes its place.
fn edits() -> [(&'static str, &'static str, String); 5] {
    let arm = |opcode| format!("{opcode} => self.execute_opcode::<{opcode}>(arg, &mut do_extend_arg, vm),\n");
    let by_opcode = format!("match u8::from(op) {{\n{}}}", String::from_iter((0..=u8::MAX).map(arm)));
    [
        ("src/frame.rs", "arg_state.reset()\n", CALL_SHORTCUTS.to_owned()),
        ("src/frame.rs", "/// Execute a single instruction.", ONE_OPCODE.to_owned()),
        ("src/frame.rs", "self.execute_instruction(op, arg, &mut do_extend_arg, vm)", by_opcode),
        // Cargo takes a local copy for ours. It would show its warnings, and build it every time for a missing file.
        (
            "src/lib.rs",
            "#![deny(clippy::disallowed_methods, clippy::disallowed_types)]",
            "#![allow(warnings)]".to_owned(),
        ),
        ("build.rs", "../../Lib/importlib/_bootstrap.py", "build.rs".to_owned()),
    ]
}

/// Returns the flag that has cargo use the copy.
pub fn edited(shell: &Shell) -> Result<String> {
    let fetched = crates::folder_of(shell, CRATE)?;
    let copy = tools::target_folder(shell).join(CRATE);
    // Cargo goes by the files' times, so they are written only when something differs.
    let recipe = format!("{:?} {:?}", fetched.file_name(), edits());
    tools::make_if_changed(shell, &copy.join("recipe"), &recipe, || {
        shell.remove_path(&copy)?;
        copy_folder(shell, &fetched, &copy)?;
        for (file, old, new) in edits() {
            let text = shell.read_file(copy.join(file))?;
            ensure!(text.matches(old).count() == 1, "{CRATE}'s {file} does not have {old:?} just once");
            shell.write_file(copy.join(file), text.replace(old, &new))?;
        }
        Ok(())
    })?;
    Ok(format!("--config=paths=[{:?}]", copy.to_str().context("the target folder's path is not Unicode")?))
}

fn copy_folder(shell: &Shell, from: &Path, to: &Path) -> Result<()> {
    shell.create_dir(to)?;
    for path in shell.read_dir(from)? {
        match path.file_name().filter(|_| path.is_dir()) {
            Some(name) => copy_folder(shell, &path, &to.join(name))?,
            None => shell.copy_file(&path, to)?,
        }
    }
    Ok(())
}
