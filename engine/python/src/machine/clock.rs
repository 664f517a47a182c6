//! A clock that follows the work that a program does, and so reads the same in every run.

use std::cell::Cell;

use blockwise_recording::ending::Ending;
use rustpython_vm::{PyObjectRef, PyResult, VirtualMachine};

use crate::recorder;

/// All times here are in nanoseconds.
const HOUR: u64 = 3600 * 1_000_000_000;
const STARTING_HOUR: u64 = 9;
/// 2026-01-01, in days since 1970.
const USUAL_DAY: u16 = 20_454;
/// So that a measured time is never zero, even as a float.
const READING: u64 = 250;
/// A program that keeps reading the clock is waiting for it, and the wait must end within the limits.
const READING_WHILE_WAITING: u64 = 100_000;
const MOST_READINGS_IN_ONE_PLACE: u32 = 100;
const MOST_READINGS: u32 = 200_000;

#[derive(Clone, Copy, Default)]
struct Readings {
    count: u32,
    /// Where in the program the last ones were made, and how many.
    place: Option<(usize, u32)>,
    in_place: u32,
}

thread_local! {
    static DAY: Cell<u16> = const { Cell::new(USUAL_DAY) };
    static WORKED: Cell<u64> = const { Cell::new(0) };
    static SLEPT: Cell<u64> = const { Cell::new(0) };
    /// The work at which a call that is being measured is given up.
    static MOST_WORK: Cell<u64> = const { Cell::new(u64::MAX) };
    static READINGS: Cell<Readings> = Cell::default();
}

pub fn reset() {
    WORKED.take();
    SLEPT.take();
    READINGS.take();
}

pub fn set_day(day: Option<u16>) {
    DAY.set(day.unwrap_or(USUAL_DAY));
}

/// Returns the work so far.
pub fn work(time: u64) -> u64 {
    WORKED.set(WORKED.get().saturating_add(time));
    WORKED.get()
}

/// The work that `call` does.
pub fn measure(most: u64, call: impl FnOnce() -> PyResult<()>) -> PyResult<u64> {
    let start = WORKED.get();
    MOST_WORK.set(start.saturating_add(most));
    let result = call();
    MOST_WORK.set(u64::MAX);
    result.map(|()| WORKED.get() - start)
}

/// Ends the run, if a call that is being measured has done too much.
pub fn check_work(vm: &VirtualMachine) -> PyResult<()> {
    if WORKED.get() <= MOST_WORK.get() {
        return Ok(());
    }
    recorder::writer().inspect(|writer| writer.end(Ending::Stopped));
    recorder::check_running(vm)
}

pub fn sleep(time: u64) {
    SLEPT.set(SLEPT.get().saturating_add(time));
}

/// Since the run began. The machine's own look at it takes no time.
pub fn elapsed() -> u64 {
    WORKED.get().saturating_add(SLEPT.get())
}

fn charge_for_reading(vm: &VirtualMachine) {
    let (last, place) = (READINGS.get(), recorder::place_in_program(vm));
    let in_place = if place == last.place { last.in_place.saturating_add(1) } else { 0 };
    READINGS.set(Readings { count: last.count.saturating_add(1), place, in_place });
    let is_waiting = in_place > MOST_READINGS_IN_ONE_PLACE || last.count > MOST_READINGS;
    work(if is_waiting { READING_WHILE_WAITING } else { READING });
}

/// Since 1970.
pub fn date() -> u64 {
    ((24 * u64::from(DAY.get()) + STARTING_HOUR) * HOUR).saturating_add(elapsed())
}

pub fn install(vm: &VirtualMachine) -> PyResult<()> {
    let clocks: [(_, fn() -> u64); 5] = [
        (["time", "time_ns"], date),
        (["monotonic", "monotonic_ns"], elapsed),
        (["perf_counter", "perf_counter_ns"], elapsed),
        (["process_time", "process_time_ns"], || WORKED.get()),
        (["thread_time", "thread_time_ns"], || WORKED.get()),
    ];
    for (names, clock) in clocks {
        for name in names {
            let read = super::builtin("time", name, vm, move |arguments, vm| -> PyResult<PyObjectRef> {
                arguments.bind::<()>(vm)?;
                charge_for_reading(vm);
                let in_seconds = || vm.ctx.new_float(clock() as f64 / 1e9).into();
                Ok(if name.ends_with("_ns") { vm.ctx.new_int(clock()).into() } else { in_seconds() })
            });
            vm.import("time", 0)?.set_attr(name, read?, vm)?;
        }
    }
    Ok(())
}
