//! Which rates are plotted, and against what.

use super::{ArmScores, Results};
use crate::plot::{Plot, Series};
use crate::statistics::Estimate;

const TOKEN_POINTS: usize = 60;

impl Results<'_> {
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
            (!numbers.is_empty() && !self.arms.is_empty()).then(|| Plot {
                name,
                title,
                across,
                series: self.arms.iter().map(series).collect(),
            })
        };
        let bare = |value: f64| Estimate { value, low: value, high: value };
        let rounds = |first: usize| {
            Vec::from_iter((first..=self.last_round() as usize).filter(|_| self.last_round() > 0))
        };
        let most_tokens = self.arms.iter().flat_map(ArmScores::runs).map(|run| run.tokens).max().unwrap_or(0);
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
                        .filter(|&(_, tried)| tried > 0)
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
