use blockwise_analysis::spreadsheet;

use crate::batch_run::Score;

/// A row for each run.
pub fn csv<'a>(scores: impl IntoIterator<Item = &'a Score>) -> String {
    let header = "task_id arm sample bug_type first_passed passed failed_only_hidden rounds calls tokens seconds outcome claims_confirmed claims_contradicted endpoint_failure";
    let record = |score: &Score| {
        let mut fields = serde_json::json!(score);
        fields["sample"] = score.position.sample.into();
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
