//! EvalPlus's two forms of suite: inputs with a reference solution, and Python that leans on numpy.

use serde_json::{Value, json};

/// Stored rows hold this text, and runs merge only if their rows are equal. So it is not put together from parts.
pub const HARNESS: &str = include_str!("../../suites/evalplus.py");
const NUMPY: &str = include_str!("../../suites/numpy_stand_in.py");
/// The body of the harness's test of all the inputs at once.
const WHOLE_COMPARISON: &str = "    compare(0, 1)\n";
const NUMPY_IMPORT: &str = "import numpy as np";
const INPUT_FIELDS: [&str; 2] = ["base_input", "plus_input"];

/// What the harness reads: a line about the task, and one for each set of inputs.
pub fn data(row: &Value, entry: &str, reference: &str) -> String {
    let tolerance = row["atol"].as_f64().unwrap_or(0.0);
    let id = row["task_id"].as_str().unwrap_or_default();
    let task = json!({ "id": id, "function": entry, "solution": reference, "tolerance": tolerance });
    let [base, plus] = INPUT_FIELDS.map(|field| match &row[field] {
        Value::String(text) => text.replace('\n', " "),
        inputs @ Value::Array(_) => inputs.to_string(),
        // A task with no further inputs has `{}` there.
        _ => "[]".to_owned(),
    });
    format!("{task}\n{base}\n{plus}\n")
}

/// The harness with its inputs dealt among so many tests, each of which has its own time.
pub fn harness_in_shares(shares: usize) -> String {
    let test =
        |share| format!("def test_share_{share}():\n    compare({share}, {shares})\ntest_share_{share}()\n");
    let start = HARNESS.replace(WHOLE_COMPARISON, "    pass\n");
    start + &String::from_iter((0..shares).map(test))
}

pub fn reference_in(data: &str) -> Option<String> {
    serde_json::from_str::<Value>(data.lines().next()?).ok()?["solution"].as_str().map(str::to_owned)
}

/// Python wrote the inputs, with `Infinity` and integers of any length, and only Python reads them back the same.
pub fn with_inputs_quoted(text: String) -> String {
    INPUT_FIELDS.iter().fold(text, |text, field| {
        let key = format!("\"{field}\":");
        if !text.contains(&key) {
            return text;
        }
        let mut parts = text.split(&key);
        let mut quoted = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (list, rest) = part.split_at(list_length(part).unwrap_or(0));
            let string = if list.is_empty() { String::new() } else { json!(list.trim()).to_string() };
            // So that later rows keep their line numbers.
            quoted.extend([&*key, &string, &"\n".repeat(list.matches('\n').count()), rest]);
        }
        quoted
    })
}

/// Of the JSON array that opens a text.
fn list_length(text: &str) -> Option<usize> {
    text.trim_start().strip_prefix('[')?;
    let (mut depth, mut is_in_string, mut bytes) = (0, false, text.bytes().enumerate());
    loop {
        match bytes.next()? {
            (_, b'"') => is_in_string = !is_in_string,
            (_, b'\\') => drop(bytes.next()),
            _ if is_in_string => {}
            (_, b'[') => depth += 1,
            (at, b']') if depth == 1 => return Some(at + 1),
            (_, b']') => depth -= 1,
            _ => {}
        }
    }
}

/// Such a suite must never be shown to a model.
pub fn holds_a_solution(suite: &str) -> bool {
    suite.contains("def test_against_the_reference()")
}

pub fn without_numpy(suite: &str) -> String {
    match suite.lines().any(|line| line == NUMPY_IMPORT) {
        true => suite.replacen(NUMPY_IMPORT, NUMPY, 1),
        false => suite.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_take_the_place_of_the_whole_comparison() {
        assert_eq!(HARNESS.matches(WHOLE_COMPARISON).count(), 1);
        let harness = harness_in_shares(2);
        assert!(!harness.contains(WHOLE_COMPARISON) && harness.contains("compare(1, 2)"));
    }
}
