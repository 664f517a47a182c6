use serde_json::json;

use crate::support::*;

const DIFF: &str = "--- total.py\n+++ total.py\n@@ -1,5 +1,5 @@\n def total(xs):\n     t = 0\n     for x in xs:\n-        t = x\n+        t += x\n     return t\n";

#[test]
fn each_method_prints_a_diff_and_leaves_the_file_alone() {
    for (method, calls) in [("plain", 1), ("ldb", 2), ("pycapsule", 1), ("next", 1)] {
        let (folder, endpoint) = (Folder::total(), Endpoint::giving(vec![says(FIXED), says(FIXED)]));
        let ran = folder.run(&format!(
            "repair total.py --tests tests.py --method {method} --endpoint {} --model m --out out.jsonl",
            endpoint.url
        ));
        assert_eq!((ran.status, ran.stdout.as_str()), (0, DIFF), "{ran:?}");
        let result = &folder.results()[0];
        assert_eq!(
            json!([result["passed"], result["code"], result["calls"], result["tokens"]]),
            json!([true, FIXED, calls, 400 * calls])
        );
        assert!(endpoint.received()[0].contains("Bearer sk-secret"));
        assert_eq!(std::fs::read_to_string(folder.path("total.py")).unwrap(), TOTAL);
    }
}

#[test]
fn a_benchmarks_suite_grades_the_last_program_and_is_in_no_request() {
    let row = |id: &str, solution: &str| {
        let test = "def check(candidate):\n    assert candidate([771, 1]) == 772\n";
        json!({"task_id": id, "entry_point": "total", "prompt": "def total(xs):", "test": test, "solution": solution, "given_tests": ["assert total([2, 3]) == 5"]})
    };
    let folder = Folder::with(&[(
        "seeds.jsonl",
        &lines_of(&[row("right", FIXED), row("cheats", TOTAL), row("mended", TOTAL)]),
    )]);
    let endpoint = Endpoint::giving(vec![says("def total(xs):\n    return 5\n"), says(FIXED)]);
    let ran =
        folder.run(&format!("repair seeds.jsonl --method plain --endpoint {} --out out.jsonl", endpoint.url));
    let results: Vec<_> =
        folder.results().iter().map(|result| json!([result["passed"], result["calls"]])).collect();
    assert_eq!((ran.status, results), (1, vec![json!([true, 0]), json!([false, 1]), json!([true, 1])]));
    assert!(
        ran.stdout.contains("It passes the visible tests only.")
            && !endpoint.received().concat().contains("771,")
    );
}

#[test]
fn cpp_is_translated_in_the_messages_dialect_after_a_back_off() {
    let folder = Folder::with(&[("total.cpp", "int total(vector<int> xs);"), ("tests.py", TESTS)]);
    let endpoint = Endpoint::giving(vec![
        refuses(529, "retry-after: 0", "Overloaded"),
        refuses(400, "a: b", "no temperature"),
        says(FIXED),
    ]);
    let ran = folder.run(&format!("repair total.cpp --tests tests.py --endpoint {}/messages", endpoint.url));
    assert!(
        ran.status == 0 && ran.stdout.contains("+++ total.py\n@@ -0,0 +1,5 @@\n+def total(xs):"),
        "{ran:?}"
    );
    assert!(
        ran.stderr.contains("Overloaded) Next try after 0 s.")
            && ran.stderr.contains("refused `temperature`"),
        "{ran:?}"
    );
    let last = &endpoint.received()[2];
    assert!(
        last.starts_with("/v1/messages")
            && last.contains("x-api-key: sk-secret")
            && last.contains("vector<int>")
    );
}

#[test]
fn a_bad_key_stops_a_batch_and_a_passing_fault_does_not() {
    let rows = ["a", "b", "c"].map(|id| json!({"task_id": id, "code": TOTAL, "tests": TESTS}));
    let folder = Folder::with(&[("tasks.jsonl", &lines_of(&rows))]);
    let endpoint =
        Endpoint::giving(vec![refuses(400, "a: b", "Odd"), refuses(401, "a: b", "Bad key sk-secret")]);
    let ran =
        folder.run(&format!("repair tasks.jsonl --method plain --endpoint {} --out out.jsonl", endpoint.url));
    assert!(ran.status == 2 && ran.stderr.contains("refused the key"), "{ran:?}");
    let outcomes: Vec<_> =
        folder.results().iter().map(|result| json!([result["outcome"], result["code"]])).collect();
    assert_eq!((outcomes, endpoint.received().len()), (vec![json!(["model_failed", TOTAL]); 2], 2));
}

#[test]
fn a_redirect_takes_the_key_nowhere() {
    let other = Endpoint::giving(vec![says(FIXED)]);
    let endpoint = Endpoint::giving(vec![refuses(307, &format!("location: {}/messages", other.url), "")]);
    let ran = Folder::total().run(&format!(
        "repair total.py --tests tests.py --no-search --dialect messages --endpoint {}",
        endpoint.url
    ));
    assert!(ran.status == 2 && ran.stderr.contains("redirects") && other.received().is_empty(), "{ran:?}");
}

#[test]
fn replies_can_be_pasted() {
    let typed = format!("Block 4 is wrong.\nEND\n```python\n{FIXED}```\r\nEND\r\n");
    let ran =
        Folder::total().run_typing("repair total.py --tests tests.py --method ldb --endpoint paste", &typed);
    assert_eq!((ran.status, ran.stdout.as_str()), (0, DIFF));
    assert!(ran.stderr.contains("[BLOCK-4]") && ran.stderr.contains("[You, earlier]\nBlock 4 is wrong."));
}

#[test]
fn the_search_repairs_with_no_model_and_says_when_it_cannot() {
    let folder = Folder::total();
    let ran = folder.run("repair total.py --tests tests.py --endpoint none --out out.jsonl");
    assert!(
        (ran.status, ran.stdout.as_str()) == (0, DIFF) && ran.stderr.contains("Found by search."),
        "{ran:?}"
    );
    assert_eq!(
        (&folder.results()[0]["method"], &folder.results()[0]["calls"]),
        (&json!("grounded"), &json!(0))
    );
    let folder = Folder::with(&[("total.py", "def total(xs):\n    return None\n"), ("tests.py", TESTS)]);
    let ran = folder.run("repair total.py --tests tests.py --endpoint none --out out.jsonl");
    assert_eq!((ran.status, &folder.results()[0]["outcome"]), (1, &json!("no_model")));
    assert_eq!(folder.run("repair total.py --tests tests.py --endpoint none --method ldb").status, 2);
}

#[test]
fn a_granularity_alone_still_means_ldb() {
    let (folder, endpoint) =
        (Folder::total(), Endpoint::giving(vec![says("BLOCK-4 is wrong: t is 9."), says(FIXED)]));
    folder.run(&format!(
        "repair total.py --tests tests.py --granularity line --endpoint {} --out out.jsonl",
        endpoint.url
    ));
    assert_eq!(folder.results()[0]["method"], "ldb");
    // It was shown no step numbers, so it cites none.
    assert_eq!(folder.results()[0]["claims"], json!({"confirmed": 0, "contradicted": 0, "unchecked": 0}));
}

#[test]
fn an_attempt_that_fails_is_kept_from_patch() {
    let (folder, endpoint) =
        (Folder::total(), Endpoint::giving(vec![says(&TOTAL.replace("t = x", "t -= x"))]));
    let ran = folder.run(&format!(
        "repair total.py --tests tests.py --method plain --rounds 1 --endpoint {}",
        endpoint.url
    ));
    assert_eq!((ran.status, ran.stdout.as_str()), (1, ""), "{ran:?}");
    assert!(ran.stderr.contains("FAILED") && ran.stderr.contains("+        t -= x"), "{ran:?}");
}
