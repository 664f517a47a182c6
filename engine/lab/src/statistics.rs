//! Rates and their 95% intervals. A task is the unit of each, since samples of one task are not independent.

const Z: f64 = 1.959_963_984_540_054;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// The chance that `k` samples, drawn from these without replacement, hold one that passed. None if there are fewer.
pub fn pass_at_k(samples: usize, passed: usize, k: usize) -> Option<f64> {
    let all_fail: f64 = (0..k)
        .map(|drawn| (samples - passed).saturating_sub(drawn) as f64 / samples.saturating_sub(drawn) as f64)
        .product();
    (k <= samples).then_some(1.0 - all_fail)
}

/// The mean of values from 0 to 1, with Wilson's interval. Where they lie between the two, it errs on the wide side.
pub fn mean_rate(rates: &[f64]) -> Option<Estimate> {
    let count = Some(rates.len() as f64).filter(|&count| count > 0.0)?;
    let (value, pull) = (rates.iter().sum::<f64>() / count, Z * Z / count);
    let (centre, spread) = (value + pull / 2.0, (pull * value * (1.0 - value) + pull * pull / 4.0).sqrt());
    Some(Estimate {
        value,
        low: ((centre - spread) / (1.0 + pull)).max(0.0),
        high: ((centre + spread) / (1.0 + pull)).min(1.0),
    })
}

/// The mean of differences from -1 to 1, with Bonett and Price's interval: Wald's, after adding one task won
/// by each side, which keeps it honest when few tasks differ.
pub fn mean_difference(differences: &[f64]) -> Option<Estimate> {
    let count = Some(differences.len() as f64).filter(|&count| count > 0.0)?;
    let (sum, squares) =
        (differences.iter().sum::<f64>(), differences.iter().map(|gap| gap * gap).sum::<f64>());
    let centre = sum / (count + 2.0);
    let spread = Z * (((squares + 2.0) / (count + 2.0) - centre * centre) / (count + 2.0)).sqrt();
    Some(Estimate { value: sum / count, low: (centre - spread).max(-1.0), high: (centre + spread).min(1.0) })
}

/// The exact two-sided sign test, which with one sample a task is McNemar's.
pub fn sign_test(wins: usize, losses: usize) -> f64 {
    let all = wins + losses;
    // In logarithms, since a half to the power of some thousands is zero.
    let terms = (0..=wins.min(losses)).scan(all as f64 * 0.5_f64.ln(), |term, taken| {
        let probability = term.exp();
        *term += ((all - taken) as f64 / (taken + 1) as f64).ln();
        Some(probability)
    });
    (2.0 * terms.sum::<f64>()).min(1.0)
}
