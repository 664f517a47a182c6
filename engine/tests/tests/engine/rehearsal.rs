//! A rehearsal that broke off early would leave everyday code out of the engine's first download.

use blockwise_python::Tracing;

use crate::support::{finished, job, run_job, task, with_input};

#[test]
fn the_tours_run_to_their_ends() {
    let first = include_str!("../../../../xtask/rehearsal/first.txt");
    let tours = first.split("# %%").skip(1).take(2).map(|tour| tour.split_once('\n').unwrap().1);
    for code in tours.chain([include_str!("../../../../xtask/rehearsal/often.txt")]) {
        let recording = finished(run_job(job(with_input(task(code, ""), "1 2\n")), Tracing::On));
        assert!(recording.steps().len() > 5);
    }
}
