//! Each module's globals, and the changes that are made to them from outside it.

use blockwise_recording::log::{Event, FrameId};
use blockwise_recording::program::{ScopeId, ScopeKind};
use rustpython_vm::builtins::{PyCode, PyDict, PyModule, PyStr, PyStrRef};
use rustpython_vm::function::PySetterValue;
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyResult, VirtualMachine};

use super::{Recorder, ScopePlan};
use crate::recorder::touch::Touch;
use crate::recorder::variables::{Ledger, Name, Namespace};
use crate::recorder::{self, inspect};

pub struct Module {
    /// The frame whose variables these are in the log.
    pub frame: FrameId,
    pub globals: Namespace,
    /// Of the files that have run in it.
    scopes: Vec<ScopeId>,
}

impl Recorder {
    fn module_with(&self, globals: &PyObject) -> Option<usize> {
        let is_it = |&module: &usize| self.modules[module].globals.dict.is(globals);
        // Most calls stay within their module.
        self.stack
            .last()
            .map(|frame| frame.module)
            .filter(is_it)
            .or_else(|| (0..self.modules.len()).find(is_it))
    }

    /// The module of the frame that is about to be logged, and whether it starts with that frame.
    pub(super) fn module_for(
        &mut self,
        scope: ScopeId,
        globals: &Py<PyDict>,
        vm: &VirtualMachine,
    ) -> (usize, bool) {
        let ScopePlan { kind, module: file, .. } = self.scopes[scope as usize];
        let has_run = || self.modules.iter().any(|module| module.scopes.contains(&file));
        match self.module_with(globals.as_object()) {
            Some(module) => {
                let scopes = &mut self.modules[module].scopes;
                scopes.extend(Some(file).filter(|file| kind == ScopeKind::Module && !scopes.contains(file)));
                (module, false)
            }
            None if kind != ScopeKind::Module && !has_run() => {
                (self.add_unseen_module(file, globals, vm), false)
            }
            // A function that was made anew over other globals.
            None if kind != ScopeKind::Module => (0, false),
            None => {
                self.push_module(file, globals);
                (self.modules.len() - 1, true)
            }
        }
    }

    /// Its frame is the next to be logged.
    fn push_module(&mut self, file: ScopeId, globals: &Py<PyDict>) {
        let globals = Namespace::new(globals.to_owned());
        self.modules.push(Module { frame: self.frames, globals, scopes: vec![file] });
    }

    /// One that was imported while the recorder was muted. Its frame has variables, and no steps.
    fn add_unseen_module(&mut self, file: ScopeId, globals: &Py<PyDict>, vm: &VirtualMachine) -> usize {
        let module = self.modules.len();
        self.push_module(file, globals);
        self.shadow.writer.write(&Event::Frame { scope: file, globals: self.frames });
        self.frames += 1;
        self.start_module(module, vm);
        let top_level = self.sites.iter().filter(|site| site.scope == file);
        let names = Vec::from_iter(top_level.flat_map(|site| &site.binds).copied());
        names.into_iter().for_each(|name| self.update_global(module, name, vm));
        self.update_declared_globals(module, vm);
        module
    }

    /// Those that its functions declare, which they may have bound for the first time unseen.
    pub(super) fn update_declared_globals(&mut self, module: usize, vm: &VirtualMachine) {
        let files = &self.modules[module].scopes;
        let sites = self.sites.iter().filter(|site| files.contains(&self.scopes[site.scope as usize].module));
        let names = Vec::from_iter(sites.flat_map(|site| &site.binds_globals).copied());
        names.into_iter().for_each(|name| self.update_global(module, name, vm));
    }

    pub(super) fn start_module(&mut self, module: usize, vm: &VirtualMachine) {
        let name = self.modules[module].globals.get(vm.ctx.names.__name__, vm);
        let writer = &self.shadow.writer;
        writer.write(&Event::Module(
            writer.text(&name.map(|name| inspect::text_of(&name)).unwrap_or_default()),
        ));
        // Appended tests with globals of their own start with the program's names.
        self.adopt_variables(module, vm);
    }

    /// Follows those of a module's names that are variables in another, as after `import *`.
    pub(super) fn adopt_variables(&mut self, module: usize, vm: &VirtualMachine) {
        let names =
            self.modules.iter().flat_map(|other| &other.globals.variables).map(|variable| variable.name);
        let held: Vec<Name> =
            names.filter(|name| self.modules[module].globals.get(name, vm).is_some()).collect();
        held.into_iter().for_each(|name| self.update_global(module, name, vm));
    }

    fn update_global(&mut self, module: usize, name: Name, vm: &VirtualMachine) {
        let Module { frame, globals, .. } = &mut self.modules[module];
        globals.update(
            name,
            &mut Ledger { shadow: &mut self.shadow, declared: &mut self.variables, frame: *frame },
            vm,
        );
    }

    pub(super) fn update_globals(&mut self, module: usize, vm: &VirtualMachine) {
        let Module { frame, globals, .. } = &mut self.modules[module];
        globals.update_all(
            &mut Ledger { shadow: &mut self.shadow, declared: &mut self.variables, frame: *frame },
            vm,
        );
    }

    /// After a change to a dict, which may be what `globals()` gave.
    pub(super) fn update_if_globals(&mut self, object: &PyObject, touch: &Touch, vm: &VirtualMachine) {
        let Some(module) =
            object.class().is(vm.ctx.types.dict_type).then(|| self.module_with(object)).flatten()
        else {
            return;
        };
        let keys = match touch {
            Touch::Entry(key, _) => std::slice::from_ref(key),
            Touch::Keys(keys) => keys,
            _ => return self.update_globals(module, vm),
        };
        let names = keys.iter().filter_map(|key| key.downcast_ref::<PyStr>()?.to_str());
        for name in names.filter(|name| !name.starts_with("__")) {
            self.update_global(module, vm.ctx.intern_str(name), vm);
        }
    }

    /// After `exec` or `eval`, which bind names with no store.
    pub fn ran_in(&mut self, namespaces: &[PyObjectRef], code: &Py<PyCode>, vm: &VirtualMachine) {
        for namespace in namespaces {
            let names = code.names.iter().map(|name| name.to_object()).collect();
            self.touched(namespace, Touch::Keys(names), vm);
        }
    }

    fn attribute_set(&mut self, module: &Py<PyModule>, name: &str, vm: &VirtualMachine) {
        if let Some(module) = self.module_with(module.dict().as_object()).filter(|_| !name.starts_with("__"))
        {
            self.update_global(module, vm.ctx.intern_str(name), vm);
            self.shadow.settle(vm);
        }
    }
}

fn set_attribute(
    object: &PyObject,
    name: &Py<PyStr>,
    value: PySetterValue,
    vm: &VirtualMachine,
) -> PyResult<()> {
    object.generic_setattr(name, value, vm)?;
    if let (Some(module), Some(name)) = (object.downcast_ref::<PyModule>(), name.to_str()) {
        recorder::with(|recorder| recorder.attribute_set(module, name, vm));
    }
    Ok(())
}

/// A library sets a module's attributes with no probe near, as `mock.patch` does on its way in and out.
pub fn watch_modules(vm: &VirtualMachine) {
    let class = vm.ctx.types.module_type;
    class.slots.setattro.store(Some(set_attribute));
    // A subclass finds these. Those of `object` refuse a class that has a slot of its own.
    let set = |module: PyObjectRef, name: PyStrRef, value: PyObjectRef, vm: &VirtualMachine| {
        set_attribute(&module, &name, PySetterValue::Assign(value), vm)
    };
    let delete = |module: PyObjectRef, name: PyStrRef, vm: &VirtualMachine| {
        set_attribute(&module, &name, PySetterValue::Delete, vm)
    };
    class.set_attr(vm.ctx.names.__setattr__, vm.new_method("__setattr__", class, set).into());
    class.set_attr(vm.ctx.names.__delattr__, vm.new_method("__delattr__", class, delete).into());
}
