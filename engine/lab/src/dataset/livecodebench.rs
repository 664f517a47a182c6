//! LiveCodeBench's rows. The public cases are the visible tests, and its harness grades on all of them.

use blockwise_project::task::{OutputCase, Task, TaskKind};
use serde_json::{Value, json};

use super::Problem;
use super::rows::Row;

const HARNESS: &str = include_str!("../../suites/livecodebench.py");

pub fn problem(row: &Row<'_>, id: Value) -> Result<Problem, String> {
    // Each of these is JSON inside a string.
    let inner = |field: &str| match &row.0[field] {
        Value::String(text) => serde_json::from_str(text).map_err(|_| format!("`{field}` is not valid JSON")),
        other => Ok(other.clone()),
    };
    let (public, metadata): (Value, Value) = (inner("public_test_cases")?, inner("metadata")?);
    let pairs = public
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|case| case["input"].as_str().zip(case["output"].as_str()));
    let (description, starter) =
        (row.text("question_content")?.to_owned(), row.optional("starter_code").trim_end());
    let mut task = Task { kind: TaskKind::Write, description, skip_doctests: true, ..Task::default() };
    if let Some(function) = metadata["func_name"].as_str() {
        let owner = if starter.contains("class Solution") { "Solution()." } else { "" };
        let assertion = |(input, output): (&str, &str)| {
            let arguments = input.lines().map(python_of).collect::<Option<Vec<_>>>()?.join(", ");
            Some(format!("assert {owner}{function}({arguments}) == {}\n", python_of(output)?))
        };
        let body = if starter.ends_with(':') { "\n        pass\n" } else { "\n" };
        task = task
            .with_code(format!("{starter}{body}"))
            .with_tests(String::from_iter(pairs.filter_map(assertion)));
    } else {
        let case = |(stdin, expected): (&str, &str)| OutputCase {
            stdin: stdin.to_owned(),
            expected: expected.to_owned(),
            ..OutputCase::default()
        };
        task.cases = pairs.map(case).collect();
    }
    let private = match &row.0["private_test_cases"] {
        Value::Null => "[]".to_owned(),
        cases => cases.as_str().map_or_else(|| cases.to_string(), str::to_owned),
    };
    if public.as_array().is_none_or(Vec::is_empty) && private == "[]" {
        return Err("it has no test cases".to_owned());
    }
    let data = format!("{}\n{}\n{}\n", metadata["func_name"], json!(public.to_string()), json!(private));
    let bug_type = row.optional("difficulty").to_owned();
    Ok(Problem {
        suite: Some(HARNESS.to_owned()),
        suite_data: Some(data.into()),
        bug_type,
        ..Problem::new(id, task)
    })
}

fn python_of(json: &str) -> Option<String> {
    fn written(value: &Value) -> String {
        match value {
            Value::Null => "None".to_owned(),
            Value::Bool(truth) => if *truth { "True" } else { "False" }.to_owned(),
            Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(written)).join(", ")),
            other => other.to_string(),
        }
    }
    serde_json::from_str(json).ok().as_ref().map(written)
}
