//! A loop that has come back to where it was.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Answer,
    needs: Needs::Failure,
    weight: 92,
    advice: "Every pass has to change something that the condition reads, on every path through the loop.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let recording = seen.recording();
    let state = |pass: &Seen<'_>| {
        Vec::from_iter(
            recording
                .variables(pass.frame(), pass.step)
                .map(|(_, value)| recording.repr(value, pass.step, 200)),
        )
    };
    let loops = seen
        .node
        .of(Kind::While)
        .into_iter()
        .chain(seen.node.loops())
        .filter(|looping| looping.is(Kind::While) && seen.run.is_endless());
    loops.filter(|looping| !looping.reads("random") && !looping.reads("input")).find_map(|looping| {
        let passes = Vec::from_iter(seen.runs_of(looping).rev().take(20));
        let (last, condition) = (passes.first()?, looping.condition()?);
        let now = state(last);
        passes[1..].iter().find(|earlier| state(earlier) == now)?;
        let first = seen.runs_of(looping).take(1000).find(|pass| state(pass) == now).unwrap_or(*last);
        let names = Vec::from_iter(condition.all_of(Kind::Name).filter_map(|name| last.with_value(name)));
        let values = if names.is_empty() { "the same values".to_owned() } else { names.join(" and ") };
        let text = format!(
            "The loop on line {} keeps coming back to {values} with nothing changed, so it can never end.",
            looping.line()
        );
        Some(first.finding(text).fix(last.ways_to_advance()))
    })
}

pub const EXAMPLE: &str = "i = 0\nwhile i < 3:\n    j = i\ni += 1";
pub const NEAR_MISS: &str = "i = 0\nwhile i >= 0:\n    i += 1";
