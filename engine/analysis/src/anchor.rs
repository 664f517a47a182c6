//! Names a step by a statement and how often that has run, so that it stays put when the program is edited
//! elsewhere, or when more of a run comes to be recorded.

use std::collections::BTreeSet;

use blockwise_recording::program::{Import, Program, Site, SiteId, Source};
use blockwise_recording::{Activation, Recording};
use serde::{Deserialize, Serialize};

/// Links hold it, so a field is never renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Anchor {
    /// The statement's file. With none, only the steps of the entry point and its tests are counted, which
    /// are all that version 1 recorded.
    pub file: String,
    /// Empty for the start of the run.
    pub statement: String,
    /// How often a statement that reads so had run before.
    pub earlier: usize,
    /// How many steps after that one it is, for a call or a return.
    pub offset: usize,
    /// How many steps inside a comprehension or a lambda follow that. The fields above count none of those.
    #[serde(skip_serializing_if = "is_zero")]
    pub inside: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Anchor {
    pub fn at(recording: &Recording, step: usize) -> Self {
        let program = recording.program();
        let ordinary = (0..=step).rev().filter(|&at| !recording.is_inner(at));
        let inside = step - ordinary.clone().next().unwrap_or(0);
        let mut counted = ordinary.clone().enumerate();
        let Some((offset, at, site)) =
            counted.find_map(|(offset, at)| Some((offset, at, recording.site_at(at)?)))
        else {
            let file = program.main_file().map(|main| main.path.to_string()).unwrap_or_default();
            return Self { file, offset: ordinary.count().saturating_sub(1), inside, ..Self::default() };
        };
        let span = program.site(site).span;
        let (file, statement) = (program.path(span.file).to_owned(), program.text(span).to_owned());
        let anchor = Self { file, statement, earlier: 0, offset, inside };
        Self { earlier: anchor.runs(recording).partition_point(|&other| other < at), ..anchor }
    }

    /// None if the run no longer gets there.
    pub fn step_in(&self, recording: &Recording) -> Option<usize> {
        let is_counted = self.file.is_empty().then(|| scripts_activations(recording));
        let counts = |&step: &usize| {
            !recording.is_inner(step)
                && is_counted.as_ref().is_none_or(|counted| counted[recording.activation_index(step)])
        };
        let start = match self.statement.as_str() {
            "" => 0,
            _ => self.runs(recording).into_iter().filter(counts).nth(self.earlier)?,
        };
        let ordinary = (start..recording.steps().len()).filter(counts).nth(self.offset)?;
        Some(recording.go_inside(ordinary, self.inside))
    }

    fn runs(&self, recording: &Recording) -> Vec<usize> {
        let program = recording.program();
        // A file that is not there has been renamed.
        let file = program.file_at(&self.file).map(|file| file.id);
        let is_it = |site: &Site| {
            file.is_none_or(|file| file == site.span.file)
                && program.text(site.span) == self.statement
                && !program.is_inner(site)
        };
        let sites = (0..program.sites.len() as SiteId).filter(|&site| is_it(program.site(site)));
        let mut steps: Vec<usize> =
            sites.flat_map(|site| recording.site_steps(site)).map(|&step| step as usize).collect();
        steps.sort_unstable();
        steps
    }
}

/// For each activation, whether it is of the entry point or its tests, and not reached by importing the entry point.
fn scripts_activations(recording: &Recording) -> Vec<bool> {
    let (program, activations) = (recording.program(), recording.activations());
    let outermost = activations.iter().filter(|activation| activation.caller.is_none());
    let scripts: BTreeSet<_> = outermost.map(|activation| recording.globals_of(activation.frame)).collect();
    let imports = imports_of_main(program);
    let is_imported =
        |name: &str| imports.iter().any(|import| import.variable == name || import.variable == "*");
    let is_called_by_import = |activation: &Activation| {
        let statement = recording.calling_statement(activation.first as usize);
        let site = statement.and_then(|step| recording.site(step));
        let reads =
            site.into_iter().filter(|site| site.span.source == Source::Tests).flat_map(|site| &site.reads);
        program.is_in_main(recording.scope_of(activation.frame).span)
            && reads.filter_map(|read| read.term.root()).any(is_imported)
    };
    let mut by_import: Vec<bool> = Vec::with_capacity(activations.len());
    for activation in activations {
        let is_inside = activation.caller.is_some_and(|caller| by_import[caller as usize]);
        by_import.push(is_inside || (!imports.is_empty() && is_called_by_import(activation)));
    }
    let counts = |(activation, by_import): (&Activation, bool)| {
        !by_import && scripts.contains(&recording.globals_of(activation.frame))
    };
    activations.iter().zip(by_import).map(counts).collect()
}

/// What the tests import by the entry point's own name.
fn imports_of_main(program: &Program) -> Vec<&Import> {
    let main = program.main_file().map(|main| blockwise_project::paths::module_name(&main.path));
    let sites = program.sites.iter().filter(|site| site.span.source == Source::Tests);
    sites.flat_map(|site| &site.imports).filter(|import| Some(&import.module) == main.as_ref()).collect()
}
