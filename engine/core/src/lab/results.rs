//! The tables and plots of a batch, from its scores alone.

use std::collections::{BTreeMap, BTreeSet};

use super::plot::{Plot, Series};
use super::statistics::{self, Estimate};
use super::trial::Score;
use crate::spreadsheet;
use crate::text::{count, thousands};

/// Those of NExT's paper.
const KS: [usize; 4] = [1, 5, 10, 25];
const MOST_ROUNDS: u32 = 50;
const TOKEN_POINTS: usize = 60;
const NOTHING: &str = "–";

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub title: &'static str,
    pub note: &'static str,
    /// The first is the header, and each row's first cell names it.
    pub rows: Vec<Vec<String>>,
}

pub struct Results<'a>(Vec<ArmScores<'a>>);

struct ArmScores<'a> {
    name: &'a str,
    /// Without the runs that the endpoint failed.
    by_task: BTreeMap<&'a str, Vec<&'a Score>>,
    endpoint_failures: Vec<&'a Score>,
}

impl<'a> ArmScores<'a> {
    fn runs(&self) -> impl Iterator<Item = &'a Score> + Clone {
        self.by_task.values().flatten().copied()
    }

    fn count(&self, is_it: impl Fn(&Score) -> bool) -> usize {
        self.runs().filter(|run| is_it(run)).count()
    }

    /// The mean over the tasks of each one's share of such runs.
    fn rate(&self, is_it: impl Fn(&Score) -> bool) -> Option<Estimate> {
        statistics::mean_rate(&Vec::from_iter(self.by_task.values().map(|runs| share(runs, &is_it))))
    }

    /// A run that the endpoint failed in a round of repair had a first attempt, and only a wrong one gets that far.
    fn first_attempt(&self) -> Option<Estimate> {
        let mut by_task = self.by_task.clone();
        for run in self.endpoint_failures.iter().filter(|run| run.rounds > 0) {
            by_task.entry(&run.task_id).or_default().push(run);
        }
        statistics::mean_rate(&Vec::from_iter(
            by_task.values().map(|runs| share(runs, |run| run.first_passed)),
        ))
    }

    /// Over the tasks that have so many samples.
    fn pass_at(&self, k: usize) -> Option<Estimate> {
        let of_task = |runs: &Vec<&Score>| {
            statistics::pass_at_k(runs.len(), runs.iter().filter(|run| run.passed).count(), k)
        };
        statistics::mean_rate(&Vec::from_iter(self.by_task.values().filter_map(of_task)))
    }

    fn passed_by(&self, round: u32) -> Option<Estimate> {
        self.rate(|run| if run.rounds <= round { run.passed } else { run.first_passed })
    }

    /// How many runs a round repaired, and how many came to it still failing.
    fn yield_of(&self, round: u32) -> (usize, usize) {
        let won = self.count(|run| !run.first_passed && run.passed && run.rounds == round);
        (won, self.count(|run| !run.first_passed && run.rounds >= round))
    }
}

impl<'a> Results<'a> {
    pub fn of(scores: impl IntoIterator<Item = &'a Score>) -> Self {
        let mut arms = BTreeMap::<&str, (usize, ArmScores<'a>)>::new();
        for score in scores {
            let blank = || {
                (
                    score.key.arm,
                    ArmScores { name: &score.arm, by_task: BTreeMap::new(), endpoint_failures: Vec::new() },
                )
            };
            let (_, arm) = arms.entry(&score.arm).or_insert_with(blank);
            match score.endpoint_failure {
                Some(_) => arm.endpoint_failures.push(score),
                None => arm.by_task.entry(&score.task_id).or_default().push(score),
            }
        }
        let mut arms: Vec<_> = arms.into_values().collect();
        arms.sort_by_key(|(place, _)| *place);
        Self(arms.into_iter().map(|(_, arm)| arm).collect())
    }

    /// Those that have something to show.
    pub fn tables(&self) -> Vec<Table> {
        let all = [self.success(), self.differences(), self.costs(), self.rounds(), self.bug_types()];
        all.into_iter().filter(|table| table.rows.len() > 1).collect()
    }

    fn ks(&self) -> BTreeSet<usize> {
        let most = self.0.iter().flat_map(|arm| arm.by_task.values()).map(Vec::len).max().unwrap_or(1);
        KS.into_iter().filter(|&k| k <= most).chain([most]).collect()
    }

    fn last_round(&self) -> u32 {
        self.0.iter().flat_map(ArmScores::runs).map(|run| run.rounds).max().unwrap_or(0).min(MOST_ROUNDS)
    }

    fn by_arm(&self, header: Vec<String>, cells: impl Fn(&ArmScores<'_>) -> Vec<String>) -> Vec<Vec<String>> {
        let rows = self.0.iter().map(|arm| [vec![arm.name.to_owned()], cells(arm)].concat());
        [[vec!["Method".to_owned()], header].concat()].into_iter().chain(rows).collect()
    }

    fn across_arms(&self, name: String, cell: impl Fn(&ArmScores<'_>) -> String) -> Vec<String> {
        [name].into_iter().chain(self.0.iter().map(cell)).collect()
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
            let lead = [tasks, with_interval(arm.first_attempt()), repaired];
            lead.into_iter().chain(ks.iter().map(|&k| with_interval(arm.pass_at(k)))).collect()
        };
        Table {
            title: "Success",
            note: match self.0.iter().all(|arm| arm.endpoint_failures.is_empty()) {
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

    fn differences(&self) -> Table {
        let pairs = self
            .0
            .iter()
            .enumerate()
            .flat_map(|(at, one)| self.0[at + 1..].iter().map(move |other| (one, other)));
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
                format!("{:.1}", arm.runs().map(|run| run.seconds).sum::<f64>().abs() / runs.max(1) as f64),
                thousands(arm.count(|run| run.failed_only_hidden)),
                fraction(contradicted, contradicted.saturating_add(total(|run| run.claims_confirmed))),
                thousands(arm.endpoint_failures.len()),
            ]
        };
        Table {
            title: "Cost and faults",
            note: "Claims are the values that a model cited and the recording could check. A run that the endpoint failed is counted in the last column only.",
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
        for run in self.0.iter().flat_map(ArmScores::runs).filter(|run| !run.bug_type.is_empty()) {
            let (passed, all) = tallies.entry(&run.bug_type).or_default().entry(&run.arm).or_default();
            (*passed, *all) = (*passed + usize::from(run.passed), *all + 1);
        }
        let row = |(kind, arms): (&str, BTreeMap<&str, (usize, usize)>)| {
            self.across_arms(kind.to_owned(), |arm| {
                arms.get(arm.name).map_or(NOTHING.to_owned(), |own| fraction(own.0, own.1))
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

    pub fn plots(&self) -> Vec<Plot> {
        let plot = |name,
                    title,
                    across,
                    numbers: Vec<usize>,
                    at: &dyn Fn(&ArmScores<'_>, usize) -> Option<Estimate>| {
            let series = |arm: &ArmScores<'_>| Series {
                name: arm.name.to_owned(),
                points: numbers.iter().filter_map(|&number| Some((number, at(arm, number)?))).collect(),
            };
            (!numbers.is_empty() && !self.0.is_empty()).then(|| Plot {
                name,
                title,
                across,
                series: self.0.iter().map(series).collect(),
            })
        };
        let bare = |value: f64| Estimate { value, low: value, high: value };
        let rounds = |first: usize| {
            Vec::from_iter((first..=self.last_round() as usize).filter(|_| self.last_round() > 0))
        };
        let most_tokens = self.0.iter().flat_map(ArmScores::runs).map(|run| run.tokens).max().unwrap_or(0);
        let tokens = (0..=TOKEN_POINTS)
            .filter(|_| most_tokens > 0)
            .map(|point| most_tokens.div_ceil(TOKEN_POINTS).saturating_mul(point));
        let all = [
            plot(
                "pass-at-k",
                "pass@k, with 95% intervals",
                "k",
                self.ks().into_iter().collect(),
                &|arm, k| arm.pass_at(k),
            ),
            plot(
                "by-round",
                "Passing after each round",
                "Round (0 is the first attempt)",
                rounds(0),
                &|arm, round| Some(bare(arm.passed_by(round as u32)?.value)),
            ),
            plot(
                "decay",
                "Repaired by a round, of those that came to it",
                "Round",
                rounds(1),
                &|arm, round| {
                    Some(arm.yield_of(round as u32))
                        .filter(|own| own.1 > 0)
                        .map(|(won, tried)| bare(won as f64 / tried as f64))
                },
            ),
            plot(
                "by-tokens",
                "Passing within so many tokens",
                "Tokens for one task",
                tokens.collect(),
                &|arm, most| Some(bare(arm.rate(|run| run.passed && run.tokens <= most)?.value)),
            ),
        ];
        all.into_iter().flatten().collect()
    }
}

/// A row for each run.
pub fn csv<'a>(scores: impl IntoIterator<Item = &'a Score>) -> String {
    let header = "task_id arm sample bug_type first_passed passed failed_only_hidden rounds calls tokens seconds outcome claims_confirmed claims_contradicted endpoint_failure";
    let record = |score: &Score| {
        let mut fields = serde_json::json!(score);
        fields["sample"] = score.key.sample.into();
        let text = |name| match &fields[name] {
            serde_json::Value::String(text) => text.clone(),
            serde_json::Value::Null => String::new(),
            other => other.to_string(),
        };
        header.split(' ').map(text).collect()
    };
    let records: Vec<Vec<String>> = [header.split(' ').map(str::to_owned).collect()]
        .into_iter()
        .chain(scores.into_iter().map(record))
        .collect();
    // Without the mark, Excel reads it in the machine's own code page.
    format!("\u{feff}{}", spreadsheet::csv(&records))
}

fn share(runs: &[&Score], is_it: impl Fn(&Score) -> bool) -> f64 {
    runs.iter().filter(|run| is_it(run)).count() as f64 / runs.len() as f64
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
    estimate.map_or(NOTHING.to_owned(), |own| {
        format!("{} ({:.1} to {:.1})", percent(own.value), 100.0 * own.low, 100.0 * own.high)
    })
}
