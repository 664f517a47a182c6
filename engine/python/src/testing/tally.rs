//! What the probes do in a run that is graded and not recorded: they count steps, mark the lines that ran,
//! and keep the two sides of an assertion in case it fails.

use std::cell::RefCell;
use std::rc::Rc;

use blockwise_project::limits::Limit;
use blockwise_recording::Mismatch;
use blockwise_recording::ending::Ending;
use blockwise_recording::log::{Assertion, Operand};
use blockwise_recording::program::{FileId, Program, ScopeId, ScopeKind, SiteId, SiteKind, Source};
use blockwise_running::footprint::{Involvement, Trail};
use blockwise_running::runner::TestEvent;
use blockwise_running::suite::LONGEST_VALUE;
use rustc_hash::FxHashMap;
use rustpython_vm::builtins::{PyBaseException, PyBaseExceptionRef};
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyResult, VirtualMachine};

use crate::recorder::inspect::Inspector;
use crate::recorder::question::show;
use crate::recorder::{self, Writer};
use crate::run::Loader;

/// A call and a return are steps of a recording too.
const STEPS_OF_A_CALL: u32 = 2;

thread_local! {
    static TALLY: RefCell<Option<Tally>> = const { RefCell::new(None) };
}

struct Tally {
    writer: Rc<Writer>,
    most_steps: u32,
    /// Since the last flush.
    steps: u32,
    sites: Marks<u32>,
    scopes: Marks<Involvement>,
    assertions: FxHashMap<SiteId, Assertion>,
    operands: FxHashMap<SiteId, [Option<Side>; 2]>,
    /// The failed assertions since the last flush.
    mismatches: Vec<(PyBaseExceptionRef, Option<Mismatch>)>,
    inspector: Inspector,
    /// Not if the program could notice an object living a little longer.
    may_hold_objects: bool,
}

enum Side {
    Held(PyObjectRef),
    Shown(String),
}

/// Which sites or scopes have run. Those outside the code under test have no place.
struct Marks<T> {
    places: Vec<Option<(FileId, T)>>,
    /// The places that have been taken, to be put back.
    seen: Vec<(u32, (FileId, T))>,
}

impl<T: Copy> Marks<T> {
    fn new() -> Self {
        Self { places: Vec::new(), seen: Vec::new() }
    }

    #[inline]
    fn mark(&mut self, id: u32) {
        if let Some(place) = self.places.get_mut(id as usize).and_then(Option::take) {
            self.seen.push((id, place));
        }
    }

    fn drain(&mut self) -> impl Iterator<Item = (FileId, T)> {
        self.seen.drain(..).map(|(id, place)| *self.places[id as usize].insert(place))
    }
}

/// `most_steps` is for each test. With None, this run is not tallied.
pub fn start(writer: &Rc<Writer>, most_steps: Option<u32>) {
    let tally = most_steps.map(|most_steps| Tally {
        writer: Rc::clone(writer),
        most_steps,
        steps: 0,
        sites: Marks::new(),
        scopes: Marks::new(),
        assertions: FxHashMap::default(),
        operands: FxHashMap::default(),
        mismatches: Vec::new(),
        inspector: Inspector::new(),
        may_hold_objects: true,
    });
    drop(TALLY.replace(tally));
}

pub fn is_on() -> bool {
    with(|_| ()).is_some()
}

/// Whatever `act` returns is dropped after it, when that may run the user's `__del__`.
#[inline]
fn with<R>(act: impl FnOnce(&mut Tally) -> R) -> Option<R> {
    TALLY.with(|tally| tally.try_borrow_mut().ok()?.as_mut().map(act))
}

/// Takes in what a file has added to the program.
pub fn learn(more: &Program, assertions: &[Assertion], has_finalizers: bool) {
    with(|tally| {
        tally.sites.places.extend(more.sites.iter().map(|site| {
            let counts = site.span.source == Source::Code && site.kind != SiteKind::Declaration;
            counts.then_some((site.span.file, site.span.line))
        }));
        tally.scopes.places.extend(more.scopes.iter().map(|scope| {
            let part =
                if scope.kind == ScopeKind::Function { Involvement::Called } else { Involvement::Loaded };
            (scope.span.source == Source::Code).then_some((scope.span.file, part))
        }));
        tally.assertions.extend(assertions.iter().map(|assertion| (assertion.site, assertion.clone())));
        tally.may_hold_objects &= !has_finalizers;
    });
}

pub fn note_user_module(name: &str) {
    with(|tally| tally.inspector.note_user_module(name));
}

#[inline]
pub fn step(site: SiteId, vm: &VirtualMachine) -> PyResult<()> {
    let must_stop = with(|tally| {
        tally.sites.mark(site);
        tally.steps = tally.steps.saturating_add(1);
        tally.steps > tally.most_steps || tally.writer.has_ended()
    });
    if must_stop == Some(true) { stop(vm) } else { Ok(()) }
}

#[cold]
fn stop(vm: &VirtualMachine) -> PyResult<()> {
    flush();
    if let Some((writer, most_steps)) = with(|tally| (Rc::clone(&tally.writer), tally.most_steps)) {
        writer.end(Ending::Limit(Limit::Steps(most_steps)));
    }
    recorder::check_running(vm)
}

pub fn enter(scope: ScopeId, vm: &VirtualMachine) -> PyResult<()> {
    with(|tally| {
        tally.scopes.mark(scope);
        tally.steps = tally.steps.saturating_add(STEPS_OF_A_CALL);
    });
    recorder::check_stack(vm)
}

pub fn operand(site: SiteId, operand: Operand, value: &PyObject, vm: &VirtualMachine) {
    with(|tally| {
        let side = match tally.may_hold_objects {
            true => Side::Held(value.to_owned()),
            false => Side::Shown(show(value, &tally.inspector, LONGEST_VALUE, vm)),
        };
        tally.operands.entry(site).or_default()[operand as usize].replace(side)
    });
}

/// The two sides are read at once, before any clean-up can change them.
pub fn raised(error: &Py<PyBaseException>, vm: &VirtualMachine) {
    let is_new = |tally: &mut Tally| tally.mismatches.last().is_none_or(|(known, _)| !known.is(error));
    if !error.class().is(vm.ctx.exceptions.assertion_error) || with(is_new) != Some(true) {
        return;
    }
    let site = Loader::current(vm).ok().and_then(|loader| loader.site_of(error, vm));
    with(|tally| {
        let sides = site.and_then(|site| tally.operands.remove(&site)).unwrap_or_default();
        let [actual, expected] = sides.each_ref().map(|side| match side.as_ref()? {
            Side::Held(value) => Some(show(value, &tally.inspector, LONGEST_VALUE, vm)),
            Side::Shown(text) => Some(text.clone()),
        });
        let assertion = site.and_then(|site| tally.assertions.get(&site));
        let mismatch =
            assertion.zip(actual).map(|(assertion, actual)| Mismatch::new(assertion, actual, expected));
        // Those that the program has caught and let go of.
        let over = Vec::from_iter(
            tally.mismatches.extract_if(.., |(known, _)| known.as_object().strong_count() == 1),
        );
        tally.mismatches.push((error.to_owned(), mismatch));
        (sides, over)
    });
}

pub fn mismatch_of(error: &Py<PyBaseException>) -> Option<Mismatch> {
    with(|tally| tally.mismatches.iter().find(|(known, _)| known.is(error))?.1.clone())?
}

/// Logs what has run since the last time.
pub fn flush() {
    with(|tally| {
        let mut trail = Trail { steps: std::mem::take(&mut tally.steps) as usize, ..Trail::default() };
        for (file, part) in tally.scopes.drain() {
            let (most, _) = trail.files.entry(file).or_insert((part, Vec::new()));
            *most = part.max(*most);
        }
        for (file, line) in tally.sites.drain() {
            trail.files.entry(file).or_insert((Involvement::Loaded, Vec::new())).1.push(line);
        }
        tally.writer.note(&TestEvent::Ran(trail));
        (std::mem::take(&mut tally.operands), std::mem::take(&mut tally.mismatches))
    });
}
