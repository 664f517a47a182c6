//! The files that came with a project and are not in it. What fails after looking for one is no fault of the program,
//! even if it has caught the error and failed in another way.

use std::cell::RefCell;

#[derive(Default)]
struct State {
    paths: Vec<String>,
    /// What has been looked for in the test under way, or before any test.
    missed: Option<String>,
    /// What was looked for before the first test, once that has started. It counts for them all.
    missed_by_all: Option<Option<String>>,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

pub fn reset(paths: &[String]) {
    STATE.set(State { paths: paths.to_vec(), ..State::default() });
}

pub fn start_test() {
    STATE.with_borrow_mut(|state| {
        state.missed = state.missed_by_all.get_or_insert(state.missed.take()).clone();
    });
}

/// Notes it if this path is such a file, a folder of them, or inside a folder that was left out.
pub fn look_for(path: &str) {
    let is_in = |inner: &str, outer: &str| {
        inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    STATE.with_borrow_mut(|state| {
        let found = state.paths.iter().find(|own| is_in(own, path) || is_in(path, own));
        state.missed = found.cloned().or(state.missed.take());
    });
}

/// What the program makes for itself was only an earlier run's output, and is not missed.
pub fn note_made(path: &str) {
    STATE.with_borrow_mut(|state| {
        state.paths.retain(|own| own != path);
        state.missed.take_if(|missed| missed == path);
    });
}

/// What to call it.
pub fn missed() -> Option<String> {
    STATE.with_borrow(|state| Some(format!("{}, which was left out of the project,", state.missed.as_ref()?)))
}
