use serde_json::json;

use crate::support::{Folder, lines_of};

#[test]
fn offers_are_judged_by_the_hidden_tests() {
    let bug = |id: &str, body: &str, visible: &str| {
        json!({
            "task_id": id, "entry_point": "f", "declaration": "def f(n):\n", "buggy_solution": body,
            "canonical_solution": "    k = n\n    return k * 2\n", "example_test": visible, "test": "assert f(5) == 10\nassert f(1) == 2",
        })
    };
    let rows = [
        bug("right", "    k = n\n    return k * 3\n", "assert f(5) == 10"),
        bug("wrong", "    k = n\n    return k - 2\n", "assert f(2) == 4"),
        bug("unseen", "    k = n\n    return k + 2\n", "assert f(2) == 4"),
    ];
    let folder = Folder::with(&[("bugs.jsonl", &lines_of(&rows)), ("own.jsonl", r#"{"code": "pass"}"#)]);
    let ran = folder.run("measure bugs.jsonl --out out.jsonl");
    assert!(ran.stdout.starts_with("2 of 3 bugs fail a visible test."), "{ran:?}");
    assert!(
        ran.stdout.contains("The search repairs 1 of 3 (33.3%), and 1 more of its offers are wrong."),
        "{ran:?}"
    );
    assert!(ran.stdout.contains("| `grounded` | 2 | 2 |\n"), "{ran:?}");
    assert_eq!(folder.results()[0]["code"], "def f(n):\n    k = n\n    return k * 2\n");
    let refused = folder.run("measure own.jsonl");
    assert!(refused.status == 2 && refused.stderr.contains("reference fixes"), "{refused:?}");
}
