use serde_json::json;

use crate::support::Folder;

const TOTAL: &str = "def total(xs):\n    t = 0\n    for x in xs:\n        t = x\n    return t\n";

#[test]
fn a_finding_names_its_file_line_and_step() {
    let folder = Folder::with(&[
        ("shop/main.py", "from sums import total\n"),
        ("shop/sums.py", TOTAL),
        ("shop/test_sums.py", "from sums import total\nassert total([]) == 0\nassert total([2, 3]) == 5\n"),
    ]);
    let ran = folder.run("explain shop --out out.jsonl");
    let text = "Line 4 replaces `t` on each pass, here `2` with `3`, so only the last pass counts.";
    assert!(ran.status == 1 && ran.stdout.contains(&format!("sums.py:4: {text}")), "{ran:?}");
    let finding = &folder.results()[0]["findings"][0];
    assert_eq!(
        [&finding["kind"], &finding["file"], &finding["line"], &finding["text"]],
        [&json!("overwritten_total"), &json!("sums.py"), &json!(4), &json!(text)]
    );
    let blocks = folder.run(&format!("trace shop --format json --test {}", finding["test"])).stdout;
    let trace: serde_json::Value = serde_json::from_str(&blocks).unwrap();
    assert_eq!(trace["steps"][finding["step"].as_u64().unwrap() as usize - 1]["line"], 4);
}

#[test]
fn it_says_when_it_has_nothing_to_say() {
    let folder = Folder::with(&[
        ("wrong.py", "def f():\n    return 1\nassert f() == 'x'\n"),
        ("right.py", "print(1)\n"),
    ]);
    let [wrong, right] = ["wrong", "right"].map(|name| folder.run(&format!("explain {name}.py")));
    assert!(wrong.status == 1 && wrong.stdout.contains("No mistake of a known kind was found."), "{wrong:?}");
    assert!(right.status == 0 && right.stdout.lines().count() == 1, "{right:?}");
}

#[test]
fn a_solution_decides_between_edits_that_pass() {
    let folder = Folder::with(&[
        ("a.py", "def middle(a, b, c):\n    return -1\nassert middle(4, 4, 4) == 4\n"),
        ("mine.py", "def middle(x, y, z):\r\n    return y\r\n"),
    ]);
    let [alone, guided] =
        ["", " --solution mine.py"].map(|more| folder.run(&format!("repair a.py --endpoint none{more}")));
    assert!(alone.status == 1 && alone.stdout.contains("too few to judge"), "{alone:?}");
    assert!(guided.stdout.contains("+    return b"), "{guided:?}");
}

#[test]
fn a_solution_that_is_no_right_program_is_refused() {
    for (solution, cause) in
        [("\n", "is empty"), ("def f(:\n", "SyntaxError"), ("def f(): return 3\n", "gave 3")]
    {
        let folder = Folder::with(&[
            ("a.py", "def f(): return 1\n"),
            ("t.py", "assert f() == 2\n"),
            ("mine.py", solution),
        ]);
        let ran = folder.run("repair a.py --tests t.py --endpoint none --solution mine.py");
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{ran:?}");
    }
}
