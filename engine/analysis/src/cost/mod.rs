//! How a function's work grows with the size of its input. Each size has a run of its own, so no cache is warm.

mod growth;
pub mod subjects;

use std::collections::BTreeMap;

use blockwise_project::limits::Limits;
use blockwise_project::task::Task;
use blockwise_project::text::{thousands, words};
use blockwise_recording::ending::Ending;
use blockwise_recording::log::Answer;
use blockwise_running::errand::{Errand, Subject};
use blockwise_running::runner::{EngineError, Job, Runner, Tracing, Work};
pub use growth::{Fit, Growth};

/// In nanoseconds on the program's clock: some 50,000 passes through a loop.
const MOST_WORK: u64 = 3_000_000;
const LARGEST: u32 = 4096;
/// A function may well refuse an input smaller than this.
const SMALL: u32 = 8;
/// Below this reach, the largest size that can be measured is worth finding exactly.
const SHORT_REACH: u32 = 64;
const EVEN_SIZES: u32 = 8;
const SECONDS: u32 = 5;
/// So many times the work is more than chance, between two sizes that are nearly the same.
const HARDER: u64 = 4;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve {
    pub subject: Subject,
    /// Nanoseconds of work, by size.
    pub points: BTreeMap<u32, u64>,
    /// Why it has no larger size, if that was a failure. Code is between backticks.
    pub problem: Option<String>,
    /// Whether its sizes are primes, on which it works far harder than on round numbers.
    pub is_on_primes: bool,
}

impl Curve {
    pub fn reach(&self) -> u32 {
        self.points.keys().last().copied().unwrap_or(0)
    }

    pub fn fit(&self) -> Option<Fit> {
        growth::fit(&self.points)
    }

    /// To follow the function's name.
    pub fn in_words(&self) -> Option<String> {
        Some(self.fit()?.growth.in_words() + if self.is_on_primes { " when n is prime" } else { "" })
    }

    /// Returns whether the size could be measured.
    async fn add(&mut self, runner: &impl Runner, task: &Task, size: u32) -> Result<bool, EngineError> {
        let size = if self.is_on_primes { prime_up_to(size) } else { size };
        if self.points.contains_key(&size) {
            return Ok(true);
        }
        let errand = Errand::Measure { subject: self.subject.clone(), size, most: MOST_WORK };
        let job = Job::new(task, Work::Errand(errand), Limits { seconds: SECONDS, ..Limits::default() });
        let run = runner.execute(job, Tracing::Off).await?;
        let at = format!("At n = {}", thousands(size as usize));
        self.problem = match (run.answers().first(), run.ending()) {
            (Some(&Answer::Work(work)), _) => return Ok(self.points.insert(size, work).is_none()),
            (_, Ending::Raised(error))
                if error.class == "SyntaxError" && error.message.contains("<string>") =>
            {
                Some("Its arguments are not valid Python".to_owned())
            }
            (_, Ending::Raised(error)) => Some(format!("{at} it raises `{}`", error.summary())),
            (_, Ending::Limit(limit)) => Some(format!("{at} it meets the {} limit", limit.name())),
            _ if self.points.is_empty() => {
                Some(format!("{at} it is already too much work, and may never end"))
            }
            _ => None,
        };
        Ok(false)
    }

    async fn explore(&mut self, runner: &impl Runner, task: &Task) -> Result<(), EngineError> {
        let mut beyond = 1;
        while beyond <= LARGEST {
            if self.add(runner, task, beyond).await? {
                self.problem = None;
            } else if beyond >= SMALL || !self.points.is_empty() {
                break;
            }
            beyond *= 2;
        }
        while !self.is_on_primes && (1..SHORT_REACH).contains(&self.reach()) && beyond - self.reach() > 1 {
            let middle = beyond.midpoint(self.reach());
            if !self.add(runner, task, middle).await? {
                beyond = middle;
            }
        }
        Ok(())
    }

    /// The sizes so far are powers of two, on which a search for a divisor ends at once.
    async fn turn_to_primes(&mut self, runner: &impl Runner, task: &Task) -> Result<(), EngineError> {
        let Some(&round) = self.points.get(&LARGEST) else { return Ok(()) };
        let mut primes = Self { subject: self.subject.clone(), is_on_primes: true, ..Self::default() };
        if primes.add(runner, task, LARGEST).await?
            && primes.points.values().any(|&work| work > HARDER * round.max(1))
        {
            primes.explore(runner, task).await?;
            *self = primes;
        }
        Ok(())
    }
}

fn prime_up_to(size: u32) -> u32 {
    (2..=size).rfind(|&n| (2..=n.isqrt()).all(|divisor| n % divisor != 0)).unwrap_or(2)
}

/// The largest size that all of them have come to.
pub fn shared_reach(curves: &[Curve]) -> u32 {
    curves.iter().map(Curve::reach).filter(|&reach| reach > 0).min().unwrap_or(0)
}

pub async fn measure(
    runner: &impl Runner,
    task: &Task,
    subjects: &[Subject],
) -> Result<Vec<Curve>, EngineError> {
    let task = task.with_tests("");
    let mut curves =
        Vec::from_iter(subjects.iter().map(|subject| Curve { subject: subject.clone(), ..Curve::default() }));
    for curve in &mut curves {
        curve.explore(runner, &task).await?;
        curve.turn_to_primes(runner, &task).await?;
        if !words(&curve.subject.arguments).any(|word| word == "n") {
            curve.problem.get_or_insert_with(|| "Its arguments do not use `n`".to_owned());
        }
    }
    let reach = shared_reach(&curves);
    for curve in curves.iter_mut().filter(|curve| curve.reach() > 0) {
        let (smallest, problem) = (curve.points.keys().next().copied().unwrap_or(1), curve.problem.take());
        for size in (1..=EVEN_SIZES).map(|part| (reach * part / EVEN_SIZES).max(smallest)) {
            curve.add(runner, &task, size).await?;
        }
        curve.problem = problem.or(curve.problem.take());
    }
    Ok(curves)
}

/// Nanoseconds, in the unit that suits them.
pub fn duration(nanoseconds: f64) -> String {
    let (number, unit) = match nanoseconds {
        ..1e3 => (nanoseconds, "ns"),
        ..1e6 => (nanoseconds / 1e3, "µs"),
        _ => (nanoseconds / 1e6, "ms"),
    };
    let digits = if number < 10.0 {
        100.0
    } else if number < 100.0 {
        10.0
    } else {
        1.0
    };
    format!("{} {unit}", (number * digits).round() / digits)
}
