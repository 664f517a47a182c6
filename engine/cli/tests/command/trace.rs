use serde_json::{Value, json};

use crate::support::*;

#[test]
fn the_first_failing_test_is_traced_in_each_format() {
    let folder = Folder::total();
    let blocks = folder.run("trace total.py --tests tests.py");
    assert!(blocks.stdout.ends_with("[BLOCK-5]\n    # xs=[2, 3]\tt=3\tx=3\n    for x in xs:\n    return t\n    # xs=[2, 3]\tt=3\tx=3\t_ret=3\n"));
    assert!(blocks.status == 1 && blocks.stderr.contains("total([2, 3]) gave 3, expected 5"), "{blocks:?}");
    let inline = folder.run("trace total.py --tests tests.py --format inline --test 1");
    assert!(
        inline.status == 0
            && inline.stdout.ends_with("return t # (2) __return__=0;\n\nassert total([]) == 0\n"),
        "{inline:?}"
    );
    let trace: Value =
        serde_json::from_str(&folder.run("trace total.py --tests tests.py --format json").stdout).unwrap();
    let on_line_4 = trace["steps"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|step| step["source"] == "code" && step["line"] == 4);
    assert_eq!(
        on_line_4.map(|step| step["changes"].clone()).collect::<Vec<_>>(),
        [json!({"t": "2"}), json!({"t": "3"})]
    );
    assert_eq!((&trace["passed"], &trace["exception"]), (&json!(false), &json!("AssertionError")));
}

#[test]
fn a_script_gets_its_input_and_files_and_its_escapes_stay_text() {
    let script = "import words\nprint('\\x1b[2J' + words.GREETING, input())\n";
    let folder = Folder::with(&[("ask.py", script), ("words.py", "GREETING = 'hi'"), ("in.txt", "you\r\n")]);
    let ran = folder.run("trace ask.py --stdin in.txt --file words.py");
    assert!(ran.status == 0 && ran.stderr.contains("\\u{1b}[2Jhi you\n"), "{ran:?}");
}

#[test]
fn a_run_that_is_ended_from_outside_keeps_its_trace() {
    let folder = Folder::with(&[("stuck.py", "n = 41\nn += 1\nsum(range(10**15))\n")]);
    let ran = folder.run("trace stuck.py --format inline --seconds 1");
    assert!(
        ran.status == 1
            && ran.stdout.contains("n += 1 # (1) n=42;")
            && ran.stderr.contains("time limit of 1 s"),
        "{ran:?}"
    );
}

#[test]
fn bad_usage_and_input_are_named_with_status_2() {
    let folder = Folder::with(&[
        ("total.py", TOTAL),
        ("image.py", "\u{1}\u{2}\u{0}"),
        ("empty.jsonl", ""),
        ("a.cpp", "int x;"),
    ]);
    let cases = [
        ("trace missing.py", "cannot read missing.py"),
        ("trace image.py", "save it as UTF-8"),
        ("trace total.py --test 3", "there is no test 3"),
        ("trace total.py --format xml", "blocks, inline, json"),
        ("trace empty.jsonl", "is a data set"),
        ("test empty.jsonl", "no tasks"),
        ("test a.cpp", "never run"),
        ("test total.py --out total.py", "would overwrite an input"),
        ("repair total.py --endpoint none --solution a.cpp --out a.cpp", "would overwrite an input"),
        ("repair total.py", "--endpoint"),
        ("repair total.py --endpoint ftp://models.example", "not a web address"),
        ("repair total.py --endpoint paste --method magic", "pycapsule"),
        ("repair total.py --endpoint paste --temperature 9", "from 0 to 2"),
    ];
    for (line, cause) in cases {
        let ran = folder.run(line);
        assert!(ran.status == 2 && ran.stderr.contains(cause) && ran.stdout.is_empty(), "{line}: {ran:?}");
    }
    assert_eq!(std::fs::read_to_string(folder.path("total.py")).unwrap(), TOTAL);
    for command in ["--help", "trace --help", "test --help", "repair --help"] {
        assert!(folder.run(command).stdout.contains("Examples:\n  blockwise "));
    }
}

#[test]
fn a_seeded_password_and_a_simulated_clock_are_named_as_such() {
    let folder = Folder::with(&[
        ("a.py", "import secrets\nprint(secrets.token_hex(4))\n"),
        ("b.py", "from datetime import date\nprint(date.today())\n"),
    ]);
    let told = |name: &str| {
        let ran = folder.run(&format!("trace {name}"));
        ["follow a seed", "clock is simulated"].map(|words| ran.stderr.contains(words))
    };
    assert_eq!([told("a.py"), told("b.py")], [[true, false], [false, true]]);
}

#[test]
fn a_program_on_disk_is_given_todays_date() {
    let folder = Folder::with(&[("a.py", "from datetime import date\nprint(date.today())\n")]);
    let today = || format!("Output:\n{}\n", jiff::Zoned::now().date());
    let (before, ran, after) = (today(), folder.run("trace a.py"), today());
    assert!(ran.stderr.contains(&before) || ran.stderr.contains(&after), "{ran:?}");
}
