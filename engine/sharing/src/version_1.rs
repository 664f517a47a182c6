//! Reads what version 1 of the formats wrote. It recorded only the entry point and its tests, and its
//! numbers of steps count those alone.

use serde_json::{Value, json};

pub fn upgrade_bundle(bundle: &mut Value) {
    let Some(fields) = bundle.as_object_mut() else { return };
    // An anchor with no file counts as version 1 did.
    if let Some(step) = fields.remove("step").filter(|step| !step.is_null()) {
        fields.insert("at".to_owned(), json!({ "offset": step }));
    }
    if has_imports(bundle) {
        bundle["untraced_turns"] = true.into();
    }
    let turns = bundle.get_mut("conversation").and_then(Value::as_array_mut).into_iter().flatten();
    turns.filter_map(|turn| turn.get_mut("task")).for_each(upgrade_task);
}

/// For a task that replies were written about. They cite steps by number, so it must keep its steps.
pub fn upgrade_task(task: &mut Value) {
    if has_imports(task) {
        task["untraced_imports"] = true.into();
    }
}

/// Whether a run may import a file that is traced now, and was not then.
fn has_imports(task: &Value) -> bool {
    let is_python = |file: &Value| file["name"].as_str().is_some_and(blockwise_project::paths::is_python);
    let imports_main =
        |tests: &str| tests.lines().any(|line| line.contains("import") && line.contains("main"));
    task["files"].as_array().is_some_and(|files| files.iter().any(is_python))
        || task["tests"].as_str().is_some_and(imports_main)
}
