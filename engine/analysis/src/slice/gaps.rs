//! What a statement depends on that is in no recording, so that a slice can say where it stops.

use blockwise_recording::Recording;

use super::MOST_CALLS;

const BY_CALLEE: [(&str, &str); 5] = [
    ("open read_text read_bytes listdir exists", "what is in the files"),
    ("input", "the input"),
    ("eval exec globals locals vars getattr", "the names that it looks up as it runs"),
    (
        "random randint randrange choice choices sample shuffle uniform gauss",
        "the random numbers that were drawn before",
    ),
    ("time perf_counter monotonic now today", "the clock"),
];

pub(super) fn of(recording: &Recording, step: usize) -> Vec<String> {
    let Some(site) = recording.site_at(step).map(|site| recording.program().site(site)) else {
        return Vec::new();
    };
    let is_recorded = |name: &str| {
        recording.program().scopes.iter().any(|scope| scope.name.rsplit('.').next() == Some(name))
    };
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
