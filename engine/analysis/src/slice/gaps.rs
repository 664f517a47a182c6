//! What a statement depends on that is in no recording, so that a slice can say where it stops.

use blockwise_recording::Recording;
use blockwise_recording::program::Site;

use super::MOST_CALLS;

const DRAWS: &str = "random randint randrange choice choices sample shuffle uniform gauss";
/// Those that read a library's state, and those that set it.
const SETTINGS: [(&str, &str); 2] =
    [(DRAWS, "seed setstate"), ("Decimal quantize", "getcontext setcontext localcontext")];
const BY_CALLEE: [(&str, &str); 5] = [
    ("open read_text read_bytes listdir exists", "what is in the files"),
    ("input", "the input"),
    ("eval exec globals locals vars getattr", "the names that it looks up as it runs"),
    (DRAWS, "the random numbers that were drawn before"),
    ("time perf_counter monotonic now today", "the clock"),
];

pub(super) fn of(recording: &Recording, step: usize) -> Vec<String> {
    let Some(site) = recording.site(step) else {
        return Vec::new();
    };
    let is_recorded = |name: &str| recording.program().scopes.iter().any(|scope| scope.own_name() == name);
    let callees =
        site.callees.iter().filter_map(|call| call.function.last_name()).filter(|name| !is_recorded(name));
    let is_called = |names: &str| callees.clone().any(|callee| names.split(' ').any(|name| name == callee));
    let mut gaps = Vec::from_iter(
        BY_CALLEE.iter().filter(|(names, _)| is_called(names)).map(|(_, gap)| (*gap).to_owned()),
    );
    let calls = recording.calls_of(step).count();
    gaps.extend((calls > MOST_CALLS).then(|| format!("all but the last {MOST_CALLS} of its {calls} calls")));
    gaps
}

/// The latest run of each statement that has set the state of a library which this one uses.
pub(super) fn settings(recording: &Recording, step: usize) -> Vec<usize> {
    let calls = |site: &Site, names: &str| {
        site.callees.iter().any(|call| names.split(' ').any(|name| call.function.last_name() == Some(name)))
    };
    let (program, own) = (recording.program(), recording.site(step));
    let used = SETTINGS.iter().filter(|(readers, _)| own.is_some_and(|own| calls(own, readers)));
    let setters =
        used.flat_map(|(_, setters)| (0..).zip(&program.sites).filter(|(_, site)| calls(site, setters)));
    let last_run = |id| recording.site_steps(id).iter().map(|&run| run as usize).rfind(|&run| run < step);
    setters.filter_map(|(id, _)| last_run(id)).collect()
}
