//! Compiles a project's files with probes, each when the run first comes to it.

use std::cell::RefCell;
use std::rc::Rc;

use blockwise_project::project::Project;
use blockwise_recording::log::Event;
use blockwise_recording::program::{Program, Source, SourceFile};
use blockwise_recording::question::Question;
use blockwise_syntax::Unit;
use blockwise_syntax::discovery::{self, Plan};
use blockwise_syntax::graph::Graph;
use blockwise_syntax::names::Names;
use rustc_hash::FxHashMap;
use rustpython_vm::builtins::PyCode;
use rustpython_vm::{PyRef, PyResult, VirtualMachine};

use crate::Tracing;
use crate::instrument::{self, Extras, compile};
use crate::recorder::{self, Writer};

thread_local! {
    /// That of the run under way, for its imports to find.
    static LOADER: RefCell<Option<Rc<Loader>>> = const { RefCell::new(None) };
}

pub struct Loader {
    project: Project,
    plan: Option<Plan>,
    question: Option<Question>,
    tracing: Tracing,
    writer: Rc<Writer>,
    graph: RefCell<Graph>,
    /// A module that is imported again, or reloaded, keeps its sites.
    imported: RefCell<FxHashMap<String, PyRef<PyCode>>>,
}

impl Loader {
    pub fn start(
        project: Project,
        plan: Option<Plan>,
        question: Option<Question>,
        tracing: Tracing,
        writer: Rc<Writer>,
    ) -> Rc<Self> {
        let (graph, imported) = Default::default();
        let loader = Rc::new(Self { project, plan, question, tracing, writer, graph, imported });
        LOADER.set(Some(Rc::clone(&loader)));
        loader
    }

    /// The files that the log has so far.
    pub fn files(&self) -> Vec<SourceFile> {
        self.graph.borrow().program.files.clone()
    }

    /// Puts a file in the log, where even its syntax error can then be shown.
    pub fn announce(&self, file: &SourceFile) {
        let program = &mut self.graph.borrow_mut().program;
        if program.file(file.id).is_none() {
            program.files.push(file.clone());
            let more = Program { files: vec![file.clone()], ..Program::default() };
            self.writer.write(&Event::Program(Box::new(more), Vec::new()));
        }
    }

    /// Cuts a file down to the planned test, and says whether that is in it. Other modules are left whole.
    pub fn prune(&self, unit: &mut Unit<'_>) -> bool {
        let may_hold_tests = unit.source == Source::Tests || unit.path == self.project.main_path();
        may_hold_tests && self.plan.as_ref().is_some_and(|plan| discovery::prune(unit, plan))
    }

    /// `names` are those of all the files that run in the unit's globals.
    pub fn compile(&self, mut unit: Unit<'_>, names: &Names, vm: &VirtualMachine) -> PyResult<PyRef<PyCode>> {
        let mut graph = self.graph.borrow_mut();
        let Program { scopes, blocks, sites, .. } = &graph.program;
        let (first_scope, first_block, first_site) = (scopes.len(), blocks.len(), sites.len());
        let (scope, mut assertions) = (graph.add(&unit, names), Vec::new());
        let extras = self.extras(&unit);
        let probes = match self.tracing {
            Tracing::On => instrument::instrument(&mut unit, scope, &graph, names, &extras, &mut assertions),
            Tracing::Off => instrument::order_sets(&mut unit.module),
        };
        if let Some(Question::Parts { span, .. }) =
            self.question.as_ref().filter(|asked| asked.is_about(unit.file))
        {
            for part in instrument::watch_parts(&mut unit.module, *span, &probes) {
                self.writer.write(&Event::Answer(part));
            }
        }
        if let Some(Plan::Statement { check: Some((parameter, argument)), .. }) = &self.plan {
            for assertion in &mut assertions {
                assertion.subject =
                    assertion.subject.replace(&format!("{parameter}("), &format!("{argument}("));
            }
        }
        recorder::with(|recorder| recorder.learn(&graph, unit.path, names.has_finalizers, vm));
        let more = Program {
            files: Vec::new(),
            scopes: graph.program.scopes[first_scope..].to_vec(),
            blocks: graph.program.blocks[first_block..].to_vec(),
            sites: graph.program.sites[first_site..].to_vec(),
        };
        drop(graph);
        // It compiled as written, so only the depth that probes add can be at fault.
        let code = compile::with_probes(unit.module, &probes, unit.text, unit.path, vm);
        self.writer.write(&Event::Program(Box::new(more), assertions));
        code.map_err(|_| vm.new_recursion_error("nested too deeply"))
    }

    fn extras(&self, unit: &Unit<'_>) -> Extras {
        match &self.plan {
            Some(Plan::Statement { file, replayed, .. }) if *file == unit.file => {
                Extras { replayed: replayed.clone(), example: None }
            }
            Some(Plan::Doctest(example)) if unit.source == Source::Doctest => {
                Extras { replayed: example.replayed.clone(), example: Some(example.start) }
            }
            _ => Extras::default(),
        }
    }

    /// None unless it is one of the project's files, as the user wrote it.
    fn import(&self, text: &str, path: &str, vm: &VirtualMachine) -> PyResult<Option<PyRef<PyCode>>> {
        let is_traced = !self.project.untraced_imports;
        let Some(file) = self.project.file(path).filter(|file| is_traced && **file.text == *text) else {
            return Ok(None);
        };
        if let Some(code) = self.imported.borrow().get(path) {
            return Ok(Some(code.clone()));
        }
        let file = SourceFile::from(file);
        self.announce(&file);
        compile::check(text, path, vm)?;
        let Some(mut unit) = discovery::parse(&self.project, &file) else { return Ok(None) };
        self.prune(&mut unit);
        let names = Names::of_body(&unit.module.body);
        let code = self.compile(unit, &names, vm)?;
        self.imported.borrow_mut().insert(path.to_owned(), code.clone());
        Ok(Some(code))
    }
}

/// The code of a module that is being imported from the machine's files.
pub fn compile_module(text: &str, path: &str, name: &str, vm: &VirtualMachine) -> PyResult<PyRef<PyCode>> {
    recorder::with(|recorder| recorder.note_user_module(name));
    if let Some(loader) = LOADER.with_borrow(Clone::clone)
        && let Some(code) = loader.import(text, path, vm)?
    {
        return Ok(code);
    }
    // Such as one that the program wrote. It has no steps, but its sets keep CPython's order.
    let plain = compile::check(text, path, vm)?;
    let Ok(parsed) = ruff_python_parser::parse_module(text) else { return Ok(plain) };
    let mut module = parsed.into_syntax();
    let probes = instrument::order_sets(&mut module);
    compile::with_probes(module, &probes, text, path, vm)
}
