//! Verdicts beside those that pytest 9 and `python main.py` gave.

use serde_json::{Map, Value};

use crate::support::Folder;

const CASES: &str = include_str!("../../../../e2e/fixtures/verdicts.jsonl");

#[test]
fn each_folder_gets_the_real_runners_verdicts() {
    for case in CASES.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let files = case["files"].as_object().unwrap().iter();
        let files = Vec::from_iter(files.map(|(name, text)| (format!("it/{name}"), text.as_str().unwrap())));
        let folder = Folder::with(&Vec::from_iter(files.iter().map(|(name, text)| (&**name, *text))));
        let ran = folder.run("test it --out out.jsonl");
        let result = &folder.results()[0];
        assert_eq!(
            (&result["passed"], ran.status == 0),
            (&case["passed"], case["passed"] == true),
            "{ran:?}"
        );
        let tests = result["tests"].as_array().unwrap().iter();
        let statuses =
            Map::from_iter(tests.map(|test| (test["id"].as_str().unwrap().into(), test["status"].clone())));
        if let Some(expected) = case["tests"].as_object() {
            assert_eq!(&statuses, expected, "{}", case["id"]);
        }
    }
}

#[test]
fn a_test_that_kills_the_interpreter_costs_only_its_own_verdict() {
    let tests = "import itertools, sys
def test_stuck():
    sum(itertools.repeat(1))
def test_deep():
    sys.setrecursionlimit(10**9)
    deep = lambda n: list(map(deep, [n]))
    deep(0)
def test_after():
    pass
";
    let folder = Folder::with(&[("it/test_it.py", tests)]);
    let ran = folder.run("test it --seconds 2 --out out.jsonl");
    let statuses = Vec::from_iter((0..3).map(|at| folder.results()[0]["tests"][at]["status"].clone()));
    assert_eq!(statuses, ["failed", "failed", "passed"], "{ran:?}");
}

#[test]
fn a_failure_that_needs_an_earlier_test_says_so_and_is_traced_by_its_id() {
    let code = "def add(item, basket=[]):\n    basket.append(item)\n    return basket\nassert add(1) == [1]\nassert add(2) == [2]\n";
    let folder = Folder::with(&[("main.py", code)]);
    let (tested, traced) = (folder.run("test main.py"), folder.run("trace main.py --test main.py::2"));
    assert!(
        tested.stdout.contains("1 of 2 pass") && tested.stdout.contains("It passes when run alone"),
        "{tested:?}"
    );
    assert!(
        traced.stdout.contains("basket=[1]") && traced.stderr.contains("It passes when run alone"),
        "{traced:?}"
    );
}
