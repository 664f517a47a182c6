//! The questions that a model may put to the recording, one to a line:
//! `ASK history t`, `ASK value xs[i] at step 7` and `ASK call at step 12`.

use blockwise_project::text::leading_name;

use super::mentions;

const MOST_QUERIES: usize = 4;

/// Steps count from 0.
#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    History(String),
    Value(String, usize),
    Call(usize),
    Unreadable,
}

/// Each with the line that asks it.
pub fn find(reply: &str) -> Vec<(String, Query)> {
    let mut all: Vec<(String, Query)> = Vec::new();
    for words in super::without_reasoning(reply).lines().filter_map(words_of) {
        let query = (format!("ASK {words}"), parse(&words).unwrap_or(Query::Unreadable));
        all.extend(Some(query).filter(|query| !all.contains(query)));
    }
    all.truncate(MOST_QUERIES);
    all
}

pub fn is_query(line: &str) -> bool {
    words_of(line).is_some()
}

/// What follows `ASK`, less the bullets and backticks that models add.
fn words_of(line: &str) -> Option<String> {
    let line = line.trim_start_matches(|c: char| !c.is_alphabetic());
    let opening = leading_name(line);
    let words = line[opening.len()..].trim_start_matches([':', '*', ' ']).replace('`', "");
    let is_ours = ["history", "value", "call"].contains(&leading_name(&words).to_lowercase().as_str());
    (opening == "ASK" || (opening.eq_ignore_ascii_case("ask") && is_ours))
        .then(|| words.trim_end_matches(['.', '?', '*', ' ']).to_owned())
}

fn parse(words: &str) -> Option<Query> {
    let kind = leading_name(words);
    let rest = words[kind.len()..].trim_start_matches([':', ' ']);
    let rest = rest.strip_prefix("of ").unwrap_or(rest);
    let step = mentions::steps(rest).pop();
    Some(match kind.to_lowercase().as_str() {
        "history" => Query::History(Some(leading_name(rest)).filter(|name| !name.is_empty())?.to_owned()),
        "value" => {
            let (mention, step) = step?;
            let expression = rest[..mention.start].trim_end_matches([' ', '[']);
            Query::Value(expression.strip_suffix(" at").unwrap_or(expression).to_owned(), step - 1)
        }
        "call" => Query::Call(step.map(|(_, step)| step).or(rest.parse().ok())?.checked_sub(1)?),
        _ => return None,
    })
}
