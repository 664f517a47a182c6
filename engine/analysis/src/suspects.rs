//! Spectrum-based fault localisation: a line is suspect if failing tests run it and passing ones do not.

use std::collections::{BTreeMap, BTreeSet};

use blockwise_recording::program::Line;

/// Each line's Ochiai score, if it is above 0: `f / sqrt(F * (f + p))`, where `f` failing and `p`
/// passing tests run it, and `F` fail in all. A run is whether it passed, and its coverage.
pub fn ochiai<'a>(runs: impl IntoIterator<Item = (bool, &'a BTreeSet<Line>)>) -> BTreeMap<Line, f64> {
    let (mut counts, mut failing) = (BTreeMap::<Line, [f64; 2]>::new(), 0.0);
    for (passed, lines) in runs {
        failing += f64::from(!passed);
        lines.iter().for_each(|line| counts.entry(line.clone()).or_default()[usize::from(passed)] += 1.0);
    }
    let suspect = counts.into_iter().filter(|(_, [failed, _])| *failed > 0.0);
    suspect.map(|(line, [failed, passed])| (line, failed / (failing * (failed + passed)).sqrt())).collect()
}
