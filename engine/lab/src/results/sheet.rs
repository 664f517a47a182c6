//! The scores as a spreadsheet.

use blockwise_analysis::spreadsheet;

use crate::batch_run::Score;

const HEADER: &str = "task_id arm sample bug_type first_passed passed failed_only_hidden rounds calls tokens seconds outcome claims_confirmed claims_contradicted endpoint_failure not_run sample_of reply_tokens cost runs_missing";

/// A row for each run. One that is in no total of the tables has no figures, so that the columns add up to those.
pub fn csv<'a>(scores: impl IntoIterator<Item = &'a Score>) -> String {
    let scores = Vec::from_iter(scores);
    let missing = Score::missing_from(scores.iter().copied());
    let record = |score: &Score| {
        let mut fields = serde_json::json!(score);
        (fields["sample"], fields["runs_missing"]) = (score.position.sample.into(), missing.into());
        let text = |name| match &fields[name] {
            serde_json::Value::String(text) => text.clone(),
            serde_json::Value::Null => String::new(),
            other if score.is_counted() || ["sample", "runs_missing"].contains(&name) => other.to_string(),
            _ => String::new(),
        };
        HEADER.split(' ').map(text).collect()
    };
    let header = HEADER.split(' ').map(str::to_owned).collect();
    spreadsheet::file(&Vec::from_iter([header].into_iter().chain(scores.into_iter().map(record))))
}
