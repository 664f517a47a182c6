//! EvalPlus's two forms of suite: inputs with a reference solution, and Python that leans on numpy.

use serde_json::Value;

const HARNESS: &str = include_str!("../../suites/evalplus.py");
const NUMPY: &str = include_str!("../../suites/numpy_stand_in.py");
const NUMPY_IMPORT: &str = "import numpy as np";

/// None if the row has no inputs.
pub fn suite_of_inputs(row: &Value, entry: &str, reference: &str) -> Option<String> {
    // A task with no further inputs has `{}` there.
    let inputs: Vec<&Value> = row["base_input"]
        .as_array()?
        .iter()
        .chain(row["plus_input"].as_array().into_iter().flatten())
        .collect();
    // A JSON string is a Python string too.
    let [name, source, inputs] = [entry, reference, &serde_json::json!(inputs).to_string()].map(Value::from);
    let tolerance = row["atol"].as_f64().unwrap_or(0.0);
    Some(format!(
        "{HARNESS}\n\ndef test_against_the_reference():\n    _compare({entry}, {name}, {source}, {inputs}, {tolerance:?})\n"
    ))
}

/// Such a suite must never be shown to a model.
pub fn holds_a_solution(suite: &str) -> bool {
    suite.contains("def test_against_the_reference():")
}

pub fn without_numpy(suite: &str) -> String {
    match suite.lines().any(|line| line == NUMPY_IMPORT) {
        true => suite.replacen(NUMPY_IMPORT, NUMPY, 1),
        false => suite.to_owned(),
    }
}
