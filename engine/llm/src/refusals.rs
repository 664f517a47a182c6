//! What an endpoint's errors teach about how to call it: which parameters it takes, and how long to wait.

use blockwise_project::text::thousands;
use serde_json::Value;

pub const CAPS: [&str; 2] = ["max_tokens", "max_completion_tokens"];
/// A fix would hardly fit in fewer tokens.
const LEAST_USEFUL_CAP: usize = 500;

#[derive(Clone, Default)]
pub struct Refusals {
    parameters: Vec<&'static str>,
    /// The most tokens that a reply may be given.
    pub cap: Option<usize>,
}

impl Refusals {
    pub fn has(&self, name: &str) -> bool {
        self.parameters.contains(&name)
    }

    /// Finds the parameter of `body` that an error is about. Returns what to tell the user, or None if
    /// no change to the parameters would help.
    pub fn learn(&mut self, body: &Value, error: &str) -> Option<String> {
        if let Some(note) = self.learn_cap(body, error) {
            return Some(note);
        }
        let is_blamed = |name: &&str| {
            let is_named =
                error.contains(name) || (*name == "stream_options" && error.contains("include_usage"));
            is_named && !body[name].is_null() && !self.has(name)
        };
        let name = ["temperature", "seed", "stream_options", CAPS[0], CAPS[1]].into_iter().find(is_blamed)?;
        self.parameters.push(name);
        let effect = match name {
            "temperature" => "dropped, and the model uses its own",
            "stream_options" => "dropped, and tokens may be estimates",
            "seed" => "dropped",
            _ if CAPS.iter().all(|cap| self.has(cap)) => "dropped, and replies have no cap",
            _ => "replaced",
        };
        Some(format!("The model refused `{name}`, so that is {effect}."))
    }

    /// As `learn`, for an error that names the most tokens that the model or the balance allows.
    pub fn learn_cap(&mut self, body: &Value, error: &str) -> Option<String> {
        let after = |words: &str| leading_count(error.split_once(words)?.1);
        let allowed =
            || leading_count(error.split_once(", which is the maximum allowed")?.0.rsplit(' ').next()?);
        let (cap, why) = match after("can only afford ") {
            // The balance falls with each call.
            Some(affordable) => (affordable - affordable / 10, "The account's balance pays for little more"),
            None => (allowed().or_else(|| after("supports at most "))?, "The model allows no more"),
        };
        let sent = CAPS.iter().find_map(|name| body[name].as_u64()).unwrap_or(u64::MAX);
        (LEAST_USEFUL_CAP <= cap && (cap as u64) < sent && self.cap.is_none_or(|old| cap < old))
            .then_some(())?;
        self.cap = Some(cap);
        Some(format!("Replies are capped at {} tokens. {why}.", thousands(cap)))
    }
}

fn leading_count(text: &str) -> Option<usize> {
    String::from_iter(text.chars().take_while(|next| next.is_ascii_digit() || *next == ','))
        .replace(',', "")
        .parse()
        .ok()
}

/// The seconds that an error's own words ask for, as in "try again in 1m2.5s". A page can seldom read `Retry-After`.
pub fn stated_wait(error: &str) -> Option<u32> {
    let lower = error.to_lowercase();
    let leads = ["try again in", "retry after", "retry in", "retrydelay", "retry-after", "please wait"];
    leads.iter().filter_map(|lead| lower.split_once(lead)).find_map(|(_, rest)| {
        let (mut rest, mut seconds) = (rest.trim_start_matches([' ', '"', ':', '\\']), None);
        while let Some((amount, unit, after)) = quantity(rest) {
            let scale = match unit {
                "ms" | "milliseconds" => 0.001,
                "m" | "min" | "minute" | "minutes" => 60.0,
                "h" | "hour" | "hours" => 3600.0,
                "" | "s" | "sec" | "second" | "seconds" => 1.0,
                _ => break,
            };
            (rest, seconds) = (after, Some(seconds.unwrap_or(0.0) + amount * scale));
        }
        seconds.map(|seconds: f64| seconds.ceil() as u32)
    })
}

/// The number and the word that a text starts with, and what follows them.
fn quantity(text: &str) -> Option<(f64, &str, &str)> {
    let rest = text.trim_start_matches(|next: char| next.is_ascii_digit() || next == '.');
    let after = rest.trim_start().trim_start_matches(|next: char| next.is_ascii_alphabetic());
    Some((
        text[..text.len() - rest.len()].parse().ok()?,
        rest[..rest.len() - after.len()].trim_start(),
        after,
    ))
}
