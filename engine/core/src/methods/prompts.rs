//! The wording of every request, from the files in `prompts/`.

pub const SYSTEM: &str = include_str!("../../prompts/system.md");
pub const TASK: &str = include_str!("../../prompts/task.md");
pub const FAILED_TEST: &str = include_str!("../../prompts/failed-test.md");
pub const FAILED_SCRIPT: &str = include_str!("../../prompts/failed-script.md");
pub const LDB_JUDGE: &str = include_str!("../../prompts/ldb-judge.md");
pub const LDB_FIX: &str = include_str!("../../prompts/ldb-fix.md");
pub const NO_CODE: &str = include_str!("../../prompts/no-code.md");

/// Fills each `<<name>>` in one pass, so that nothing in a value is ever taken for a blank.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut parts = template.trim_end().split("<<");
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for (name, rest) in parts.filter_map(|part| part.split_once(">>")) {
        let value =
            values.iter().find(|(own, _)| *own == name).expect("every blank of a template has a value");
        filled += value.1;
        filled += rest;
    }
    filled
}

/// In a fence that nothing in the code can close.
pub fn fenced(code: &str) -> String {
    let longest_run = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}python\n{}\n{fence}", code.trim_end())
}
