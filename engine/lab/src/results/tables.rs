//! The rates as tables of text.

use std::collections::{BTreeMap, BTreeSet};

use blockwise_project::text::{count, thousands};

use super::{ArmScores, Results, share};
use crate::batch_run::Score;
use crate::statistics::{self, Estimate};

const MOST_NAMED: usize = 4;
const NOTHING: &str = "–";

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub title: &'static str,
    pub note: &'static str,
    /// The first is the header, and each row's first cell names it.
    pub rows: Vec<Vec<String>>,
}

impl Results<'_> {
    /// Those that have something to show.
    pub fn tables(&self) -> Vec<Table> {
        let all = [
            self.success(),
            self.not_run(),
            self.differences(),
            self.costs(),
            self.rounds(),
            self.bug_types(),
        ];
        all.into_iter().filter(|table| table.rows.len() > 1).collect()
    }

    fn by_arm(&self, header: Vec<String>, cells: impl Fn(&ArmScores<'_>) -> Vec<String>) -> Vec<Vec<String>> {
        let rows = self.arms.iter().map(|arm| [vec![arm.name.to_owned()], cells(arm)].concat());
        [[vec!["Method".to_owned()], header].concat()].into_iter().chain(rows).collect()
    }

    fn across_arms(&self, name: String, cell: impl Fn(&ArmScores<'_>) -> String) -> Vec<String> {
        [name].into_iter().chain(self.arms.iter().map(cell)).collect()
    }

    fn success(&self) -> Table {
        let ks = self.ks();
        let header = words(["Tasks", "First attempt", "Repaired"])
            .into_iter()
            .chain(ks.iter().map(|k| format!("pass@{k}")));
        let cells = |arm: &ArmScores<'_>| {
            let repaired = fraction(
                arm.count(|run| run.passed && !run.first_passed),
                arm.count(|run| !run.first_passed),
            );
            let repaired = match arm.count(|run| run.first_passed && !run.passed) {
                0 => repaired,
                broken => format!("{repaired}, and {} broken", thousands(broken)),
            };
            let tasks = match arm.endpoint_failures.len() {
                0 => thousands(arm.by_task.len()),
                missing => {
                    format!("{}, with {} missing", thousands(arm.by_task.len()), count(missing, "run"))
                }
            };
            let tasks = match arm.not_run.len() {
                0 => tasks,
                apart => format!("{tasks}, and {} not judged", count(apart, "run")),
            };
            let lead = [tasks, with_interval(arm.first_attempt()), repaired];
            lead.into_iter().chain(ks.iter().map(|&k| with_interval(arm.pass_at(k)))).collect()
        };
        Table {
            title: "Success",
            note: match self.arms.iter().all(|arm| arm.endpoint_failures.is_empty()) {
                true => {
                    "On all tests, hidden ones included, with 95% intervals. Repaired is out of the runs whose first attempt failed."
                }
                false => {
                    "Runs that the endpoint failed are missing. Until they are run again, pass@k leans towards the tasks that needed no call, and is likely too high."
                }
            },
            rows: self.by_arm(header.collect(), cells),
        }
    }

    fn not_run(&self) -> Table {
        let mut by_cause = BTreeMap::<&str, BTreeSet<&str>>::new();
        for run in self.arms.iter().flat_map(|arm| &arm.not_run) {
            by_cause.entry(run.not_run.as_deref().unwrap_or_default()).or_default().insert(run.task());
        }
        let row = |(cause, tasks): (&str, BTreeSet<&str>)| {
            let named = Vec::from_iter(
                tasks.iter().copied().take(MOST_NAMED).chain((tasks.len() > MOST_NAMED).then_some("…")),
            );
            vec![cause.to_owned(), thousands(tasks.len()), named.join(", ")]
        };
        Table {
            title: "Not run",
            note: "These could not be judged here, and are in no rate.",
            rows: [words(["Cause", "Tasks", "Which"])]
                .into_iter()
                .chain(by_cause.into_iter().map(row))
                .collect(),
        }
    }

    fn differences(&self) -> Table {
        let pairs = self
            .arms
            .iter()
            .enumerate()
            .flat_map(|(at, one)| self.arms[at + 1..].iter().map(move |other| (one, other)));
        let row = |(one, other): (&ArmScores<'_>, &ArmScores<'_>)| {
            let rate = |runs: &[&Score]| share(runs, |run| run.passed);
            let gaps = Vec::from_iter(
                one.by_task
                    .iter()
                    .filter_map(|(task, runs)| Some(rate(runs) - rate(other.by_task.get(task)?))),
            );
            let Estimate { value, low, high } = statistics::mean_difference(&gaps)?;
            let [wins, losses] = [1.0, -1.0].map(|sign| gaps.iter().filter(|gap| *gap * sign > 0.0).count());
            let p = statistics::sign_test(wins, losses);
            Some(vec![
                format!("{} against {}", one.name, other.name),
                thousands(gaps.len()),
                format!("{:+.1} ({:+.1} to {:+.1})", 100.0 * value, 100.0 * low, 100.0 * high),
                thousands(wins),
                thousands(losses),
                if p < 0.001 { "under 0.001".to_owned() } else { format!("{p:.3}") },
            ])
        };
        Table {
            title: "Paired differences",
            note: "In points of pass@1, on the tasks that both have finished. An interval that takes in 0 shows no difference. p is the sign test's, and is not corrected for the number of pairs.",
            rows: [words(["Pair", "Tasks", "Difference", "Better on", "Worse on", "p"])]
                .into_iter()
                .chain(pairs.filter_map(row))
                .collect(),
        }
    }

    fn costs(&self) -> Table {
        let header = words([
            "Runs",
            "Calls",
            "Tokens",
            "Cost",
            "Seconds a run",
            "Failed only hidden tests",
            "Claims contradicted",
            "Endpoint failures",
        ]);
        let cells = |arm: &ArmScores<'_>| {
            let (runs, total) = (arm.runs().count(), |of: fn(&Score) -> usize| {
                arm.runs().map(of).fold(0, usize::saturating_add)
            });
            let contradicted = total(|run| run.claims_contradicted);
            vec![
                thousands(runs),
                thousands(total(|run| run.calls)),
                thousands(total(|run| run.tokens)),
                arm.runs()
                    .filter_map(|run| run.cost)
                    .reduce(|all, next| all + next)
                    .map_or(NOTHING.to_owned(), |cost| format!("{cost:.4}")),
                // An empty sum is -0.0.
                format!("{:.1}", arm.runs().map(|run| run.seconds).sum::<f64>().abs() / runs.max(1) as f64),
                thousands(arm.count(|run| run.failed_only_hidden)),
                fraction(contradicted, contradicted.saturating_add(total(|run| run.claims_confirmed))),
                thousands(arm.endpoint_failures.len()),
            ]
        };
        Table {
            title: "Cost and faults",
            note: "Cost is at the prices that were entered. Claims are the values that a model cited and the recording could check. A run that the endpoint failed is counted in the last column only.",
            rows: self.by_arm(header, cells),
        }
    }

    fn rounds(&self) -> Table {
        let row = |round: u32| {
            self.across_arms(round.to_string(), |arm| match (arm.yield_of(round), arm.passed_by(round)) {
                ((won, tried @ 1..), Some(so_far)) => {
                    format!("{} of {}, to {}", thousands(won), thousands(tried), percent(so_far.value))
                }
                _ => NOTHING.to_owned(),
            })
        };
        Table {
            title: "By round",
            note: "How many of the runs that came to a round still failing it repaired, and the share that pass after it. A search is part of round 1.",
            rows: [self.across_arms("Round".to_owned(), |arm| arm.name.to_owned())]
                .into_iter()
                .chain((1..=self.last_round()).map(row))
                .collect(),
        }
    }

    fn bug_types(&self) -> Table {
        let mut tallies = BTreeMap::<&str, BTreeMap<&str, (usize, usize)>>::new();
        for run in self.arms.iter().flat_map(ArmScores::runs).filter(|run| !run.bug_type.is_empty()) {
            let (passed, all) = tallies.entry(&run.bug_type).or_default().entry(&run.arm).or_default();
            (*passed, *all) = (*passed + usize::from(run.passed), *all + 1);
        }
        let row = |(kind, arms): (&str, BTreeMap<&str, (usize, usize)>)| {
            self.across_arms(kind.to_owned(), |arm| {
                arms.get(arm.name).map_or(NOTHING.to_owned(), |&(passed, all)| fraction(passed, all))
            })
        };
        Table {
            title: "By bug type",
            note: "Runs that pass, by the data set's own bug_type.",
            rows: [self.across_arms("Bug type".to_owned(), |arm| arm.name.to_owned())]
                .into_iter()
                .chain(tallies.into_iter().map(row))
                .collect(),
        }
    }
}

fn words<const N: usize>(all: [&str; N]) -> Vec<String> {
    all.map(str::to_owned).to_vec()
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn fraction(part: usize, all: usize) -> String {
    match all {
        0 => NOTHING.to_owned(),
        _ => format!("{} of {} ({})", thousands(part), thousands(all), percent(part as f64 / all as f64)),
    }
}

fn with_interval(estimate: Option<Estimate>) -> String {
    estimate.map_or(NOTHING.to_owned(), |estimate| {
        format!("{} ({:.1} to {:.1})", percent(estimate.value), 100.0 * estimate.low, 100.0 * estimate.high)
    })
}
