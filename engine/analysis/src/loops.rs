//! The loops around a step, and their passes.

use blockwise_recording::Recording;
use blockwise_recording::program::SiteId;

/// The headers of the loops that a step is in, within its own function, outermost first.
pub fn around(recording: &Recording, step: usize) -> Vec<SiteId> {
    let program = recording.program();
    let Some(here) = recording.statement_of(step).and_then(|step| recording.site_at(step)) else {
        return Vec::new();
    };
    let sites = program.sites_in(recording.scope_of(recording.step(step).frame));
    sites.filter(|&site| program.site(site).loops_over(program.site(here))).collect()
}

/// The step that starts each pass, of that run of a loop which `step` is in.
pub fn passes(recording: &Recording, step: usize, header: SiteId) -> Vec<usize> {
    let (program, steps) = (recording.program(), recording.frame_steps(recording.step(step).frame));
    let is_inside = |step: &&u32| {
        recording.site(**step as usize).is_none_or(|site| program.site(header).loops_over(site))
    };
    let (before, after) = steps.split_at(steps.partition_point(|&other| other as usize <= step));
    let first = before.len() - before.iter().rev().take_while(is_inside).count();
    let inside = steps[first..before.len() + after.iter().take_while(is_inside).count()]
        .iter()
        .map(|&step| step as usize);
    inside
        .filter(|&step| recording.site_at(step) == Some(header) && recording.outcome(step) == Some(true))
        .collect()
}

/// The header's step at which this run of a loop began, given a later step of that header.
pub fn first_pass(recording: &Recording, step: usize, header: SiteId) -> usize {
    let (program, frame) = (recording.program(), recording.step(step).frame);
    // It is the header's first step since the frame was last outside the loop.
    let outside = program
        .sites_in(recording.scope_of(frame))
        .filter(|&site| !program.site(header).loops_over(program.site(site)));
    let left = outside.filter_map(|site| recording.runs_before(site, frame, step).next()).max();
    let since = left.unwrap_or(recording.frame_steps(frame)[0] as usize);
    let steps = recording.site_steps(header);
    let mut later =
        steps[steps.partition_point(|&other| other as usize <= since)..].iter().map(|&other| other as usize);
    later.find(|&other| recording.step(other).frame == frame).unwrap_or(step)
}
