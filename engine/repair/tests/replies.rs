//! Replies as models write them. All of these are model-written for the tests.

use blockwise_project::paste;
use blockwise_project::project::Project;
use blockwise_recording::program::{Line, Source, Span};
use blockwise_repair::methods;
use blockwise_repair::reply::program::{Context, Unusable, candidate};
use blockwise_repair::reply::{self, verdicts};
use blockwise_running::suite::{Suite, TestCase, TestKind};
use blockwise_syntax::reading::InProcess;
use futures::executor::block_on;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const BUGGY: &str = "import os\n\nLIMIT = 9\n\n\n# Helps.\ndef half(n):\n    return n // 2\n\n\ndef total(xs):\n    \"\"\"Sum.\"\"\"\n    return max(xs)\n\n\nprint(total([1]))\n";
const FUNCTION: &str = "def total(xs):\n    return sum(xs)\n";

fn merged(code: &str, reply: &str, is_truncated: bool) -> Result<String, Unusable> {
    let kind = TestKind::Written(Span { file: 1, source: Source::Tests, start: 0, end: 0, line: 1 });
    let suite = Suite {
        tests: vec![TestCase {
            id: Default::default(),
            session: None,
            name: String::new(),
            kind,
            text: String::new(),
            hidden: false,
        }],
        ..Suite::default()
    };
    let project = &Project::new("main.py", code);
    let broke_at = code.find("broken").map(|at| Span {
        file: 0,
        source: Source::Code,
        start: at as u32,
        end: at as u32,
        line: 1,
    });
    let ran = (1..)
        .zip(code.lines())
        .filter(|(_, line)| line.ends_with("# ran"))
        .map(|(number, _)| Line::new("main.py", number))
        .collect();
    let context = Context {
        project,
        shown: vec![project.main_file()],
        suite: &suite,
        entry: Some("total"),
        broke_at,
        ran,
    };
    block_on(candidate(&InProcess, reply, is_truncated, &context)).unwrap().map(|next| next.code().to_owned())
}

fn signature_in(test: &str) -> Option<String> {
    block_on(methods::signature_in(&InProcess, test)).unwrap()
}

#[test]
fn a_name_that_is_only_mentioned_does_not_draw_a_fix_to_it() {
    let class = |name| format!("class {name}:\n    def take(self):\n        return self.items.pop()");
    let unknown = format!("{}\n\n{}\n", class("Stack"), class("Queue"));
    let known = format!("{}  # ran\n", unknown.trim_end());
    let read = |code: &str, words: &str| {
        let fixed = merged(
            code,
            &format!("{words}\n\n```python\ndef take(self):\n    return self.items.pop(0)\n```"),
            false,
        )?;
        Ok(fixed.lines().position(|line| line.contains("pop(0)")).unwrap() + 1)
    };
    assert_eq!(read(&unknown, "Unlike `Stack`, line 7 must give the oldest."), Err(Unusable::Ambiguous));
    assert_eq!(read(&known, "Unlike `Stack`, it must give the oldest."), Err(Unusable::Ambiguous));
    assert_eq!(read(&known, "`Queue` must give the oldest."), Ok(7));
    assert_eq!(read(&known, "`Stack` has the same slip on line 3."), Ok(3));
}

#[test]
fn a_line_to_add_that_stands_elsewhere_already_is_neither_a_change_to_that_nor_a_quotation() {
    let code = "def total(s):\n    out = []\n    n = 0\n    for ch in s:\n        if ch:\n            out.append(n)\n            n = 0\n    return out\n";
    for margin in ["    ", "            "] {
        let first = "```python\n    out = [1]\n```";
        let reply = format!(
            "{first}\n\nThen add this just before `return out`:\n\n```python\n{margin}out.append(n)\n```"
        );
        assert_eq!(merged(code, &reply, false), Err(Unusable::Unplaced));
    }
}

#[test]
fn code_is_found_and_the_rest_of_the_program_kept() {
    let fixed = BUGGY.replace("max", "sum");
    let replies = [
        format!("```python\n{fixed}```"),
        format!("```python\n{FUNCTION}```"),
        format!("Fixed: ```\n{}```\nDone.", FUNCTION.trim_end()),
        format!("The bug is max.\n\n{FUNCTION}\nThis sums the list."),
        format!(
            "Old:\n```python\ndef total(xs):\n    return 0\n```\nNew:\n```Python\n{FUNCTION}```\nUse:\n```python\nprint(total([2]))\n```\n```text\n2\n```"
        ),
        format!(
            "<think>```python\ndef total(xs): pass\n```</think>```py\n{FUNCTION}\n# Example\nxs = [1, 2]\nprint(total(xs))\nassert total([]) == 0\n```"
        ),
        format!(
            "1. Use this:\n   ```python\n   def total(xs):\n       return sum(xs)\n   ```\n{}",
            "2. Done."
        ),
        format!("```python\n{FUNCTION}").replace('\n', "\r\n"),
        "```python\n    return sum(xs)\n```".to_owned(),
        format!(
            "```python\n### Reasoning\nIt must add.\n\n### Code\n```python\n{FUNCTION}```\n\nThat is all."
        ),
    ];
    for reply in replies {
        assert_eq!(merged(BUGGY, &reply, false).as_ref(), Ok(&fixed), "{reply}");
    }
}

#[test]
fn new_helpers_and_the_imports_that_they_assume_are_added() {
    let reply = "from functools import reduce\ndef add(a, b):\n    return math.fsum([a, b])\ndef total(xs: List[int]):\n    return reduce(add, xs)";
    let expected = "from functools import reduce\nimport math\nfrom typing import List\n\ndef add(a, b):\n    return math.fsum([a, b])\n\ndef total(xs: List[int]):\n    return reduce(add, xs)\n";
    assert_eq!(merged(FUNCTION, reply, false).as_deref(), Ok(expected));
}

#[test]
fn example_calls_go_and_classes_constants_and_set_up_stay() {
    let program = "import sys\n\nsys.setrecursionlimit(5000)\nbase = 2\nSQUARES = []\nfor n in range(base):\n    SQUARES.append(n * n)\n\ndef total(xs):\n    return sum(xs) * unit.scale\n\nclass Unit:\n    scale = 1\n\nunit = Unit()\nUNUSED = 3\nspare = 4\ndef main():\n    print(total([1]))\n";
    let examples = [
        "print(total([1]))\nassert total([]) == 0\n",
        "# Example\nfirst = [1]\nxs = first + [2]\nresult = total(xs)\nshown = str(result)\nprint(shown)\n",
        "cases = [[1], [2]]\nfor case in cases:\n    print(f'{total(case)}')\n",
        "main()\n",
        "n = int(input())\nRESULT = total([n])\n",
        "if __name__ == '__main__':\n    main()\n",
        "def test_total():\n    assert total([1]) == 7\n\nclass Tests(unittest.TestCase):\n    pass\n\nunittest.main()\n",
    ];
    for example in examples.map(|example| example.replace("n = int", "m = int").replace("[n]", "[m]")) {
        assert_eq!(
            merged("", &format!("```python\n{program}\n{example}```"), false).as_deref(),
            Ok(program),
            "{example}"
        );
    }
    let cached = format!("{FUNCTION}total = cache(total)\n");
    assert_eq!(merged("", &cached, false), Ok(cached));
}

#[test]
fn set_up_that_a_fix_needs_comes_with_it() {
    let reply = format!("import sys\nsys.setrecursionlimit(5000)\n\n{FUNCTION}");
    let program = merged("def total(xs):\n    return 0\n", &reply, false).unwrap();
    assert_eq!(program.replace("\n\n", "\n"), reply.replace("\n\n", "\n"));
}

#[test]
fn what_the_fix_did_without_is_not_kept() {
    let counting = "from collections import Counter\n\ndef total(xs):\n    return Counter(xs)\n";
    let cases = [
        (
            "import os\nimport numpy as np\n\ndef total(xs):\n    return np.sum(xs)\n",
            FUNCTION,
            format!("import os\n\n{FUNCTION}"),
        ),
        (&counting.replace("collections", "collection"), counting, counting.to_owned()),
        (&format!("import broken\n\n{FUNCTION}"), FUNCTION, FUNCTION.to_owned()),
        (&format!("{FUNCTION}TABLE = broken()\n"), FUNCTION, FUNCTION.to_owned()),
    ];
    for (code, reply, expected) in cases {
        assert_eq!(merged(code, reply, false), Ok(expected));
    }
    let needed = "N = broken()\ndef total(xs):\n    return N\n";
    assert_eq!(
        merged(needed, "def total(xs):\n    return N + 1", false),
        Ok(needed.replace("n N", "n N + 1"))
    );
}

#[test]
fn a_body_completes_a_header_and_new_doctests_are_left_out() {
    let header = "def total(xs):\n    \"\"\"Sum.\"\"\"\n";
    assert_eq!(merged(header, "    return sum(xs)", false), Ok(format!("{header}    return sum(xs)\n")));
    for ending in ["9\n    '''", "9'''"] {
        let reply =
            format!("def total(xs):\n    '''Sum.\n    >>> total([1])\n    {ending}\n    return sum(xs)\n");
        assert_eq!(
            merged("", &reply, false).unwrap(),
            "def total(xs):\n    '''Sum.\n    '''\n    return sum(xs)\n"
        );
    }
}

#[test]
fn a_fault_in_the_program_costs_none_of_what_follows_it() {
    let rest = "\nLIMIT = 9\n\ndef half(n):\n    return n // 2\n";
    for fault in ["    return sum(xs\n", "    return f'{xs\n", "      t = 0\n    return t\n"] {
        let code = format!("def total(xs):\n{fault}{rest}");
        assert_eq!(merged(&code, FUNCTION, false), Ok(format!("{FUNCTION}{rest}")));
    }
}

#[test]
fn what_only_looks_like_code_is_left_alone() {
    let programs = [
        // No docstring, so no doctest.
        "HELP = {'total':\n    '''\n    >>> total([1])\n    1\n    '''}\ndef total(xs):\n    return HELP\n",
        // No `return`, so not a function's body.
        "NOTE = '''\nreturn it\n'''\ndef total(xs):\n    return NOTE\n",
        // The f-string's bracket opens nothing.
        "def total(xs):\n    return f\"{xs[\"(\"]}\"\ndef other():\n    pass\n",
        // No module.
        "def total(re):\n    return re.real\n",
    ];
    for program in programs {
        let code = program.replace("    return", "    return 0,");
        let reply = format!("```python\n{program}```");
        assert_eq!(merged(&code, &reply, false).as_deref(), Ok(program));
        assert_eq!(merged("", &reply, false).as_deref(), Ok(program));
    }
}

#[test]
fn an_import_is_assumed_wherever_its_name_is_unbound() {
    for program in [
        "def total(xs):\n    return f'{math.pi}'\n",
        "def total(xs):\n    return math.fsum(xs)\ndef other(math):\n    return math\n",
    ] {
        assert_eq!(merged("", program, false), Ok(format!("import math\n\n{program}")));
    }
    let partly = "from math import pi\n\ndef total(xs):\n    return math.fsum(xs) * pi\n";
    assert_eq!(merged("", partly, false), Ok(partly.replace("import pi\n", "import pi\nimport math\n")));
}

#[test]
fn a_method_is_known_by_its_first_parameter_and_a_body_by_any_return() {
    let class = "class A:\n    @cache\n    def add(self, x):\n        return 0\n";
    let method = "@cache\ndef add(\n    self, x\n):\n    return x\n";
    let expected = "class A:\n    @cache\n    def add(\n        self, x\n    ):\n        return x\n";
    assert_eq!(merged(class, method, false).as_deref(), Ok(expected));
    let body = "    t = sum(xs)\n    if t: return t\n";
    assert_eq!(merged(FUNCTION, body, false), Ok(format!("def total(xs):\n{body}")));
}

#[test]
fn reasoning_is_told_from_the_answer() {
    let quoting = "```python\nEND = '</think>'\n```";
    let cases = [
        ("<think>hm</think>so", ("hm", "so")),
        ("hm</think>so", ("hm", "so")),
        ("\n<thinking>hm, and", ("hm, and", "")),
        ("so", ("", "so")),
        (quoting, ("", quoting)),
    ];
    for (text, parts) in cases {
        assert_eq!(reply::split_reasoning(text), parts);
    }
}

#[test]
fn prose_and_requirements_are_read_under_any_heading() {
    let replies = [
        "### Reasoning\nAdd them.\n\n### Requirements\nnumpy>=2, scikit-learn\n\n### Code\n```python\n## Code: x = 1\n```",
        "**Reasoning:** Add them.\n**Requirements:** `numpy` (for sums), scikit-learn.\n**Code:**\n```\nx = 1\n```",
        "<think>No.</think>Add them.\n## Requirements\n- numpy\n- scikit-learn\n- Python 3\n```python\nx = 1",
    ];
    for text in replies {
        assert_eq!(
            (reply::prose(text), reply::requirements(text)),
            ("Add them.".into(), vec!["numpy".into(), "scikit_learn".into()])
        );
    }
    for nothing in ["### Requirements\nNone.\n", "Requirements: no libraries are needed", FUNCTION] {
        assert_eq!(reply::requirements(nothing), [""; 0]);
    }
}

#[test]
fn a_signature_is_read_from_a_test() {
    let cases = [
        ("assert pick([1, 2], 3, 4) == 2", "pick(arg_list: List[int], arg_int: int, arg_int_2: int)"),
        (
            "assert set(f([[1.5]], [], 'a,)', (1,), (2))) == set(g())",
            "f(arg_list: List[List[float]], arg_list_2: List, arg_str: str, arg_tuple: tuple, arg_int: int)",
        ),
        (
            "assert math.isclose(area({1: 2}, {3}, {}, None, True), 1)",
            "area(arg_dict: dict, arg_set: set, arg_dict_2: dict, arg_nonetype: NoneType, arg_bool: bool)",
        ),
        (
            "def test_f():\n    assert not f(-1e3, b'x', 2j, tree, key=-5)",
            "f(arg_float: float, arg_bytes: bytes, arg_complex: complex, arg_any: Any, key: int)",
        ),
        ("assert sum(10, 15) == 6", "sum(arg_int: int, arg_int_2: int)"),
    ];
    for (test, signature) in cases {
        assert_eq!(signature_in(test).as_deref(), Some(signature));
    }
    assert_eq!(signature_in("assert x == 1"), None);
}

#[test]
fn one_method_is_put_back_into_its_class() {
    let class = "class Stack:\n  def push(self, x):\n    self.items = [x]\n\n  def pop(self):\n    return self.items.pop()\n";
    for reply in [
        "def push(self, x):\n  self.items += [x]",
        "class Stack:\n    def push(self, x):\n      self.items += [x]\n    # The rest is unchanged.",
    ] {
        assert_eq!(merged(class, reply, false), Ok(class.replace("= [x]", "+= [x]")), "{reply}");
    }
}

#[test]
fn a_reply_without_whole_code_is_unusable() {
    for reply in [
        "",
        "I cannot help with that.",
        "```\n```",
        "<think>def total(xs):",
        "```json\n{\"a\": 1}\n```",
        "```python\nprint(total([1]))\n```",
    ] {
        assert_eq!(merged(BUGGY, reply, false), Err(Unusable::NoCode), "{reply}");
    }
    assert_eq!(merged(BUGGY, "```python\ndef total(xs):\n    t = 0", true), Err(Unusable::CutOff));
}

#[test]
fn verdicts_are_read_in_any_shape() {
    let replies = [
        r#"{"block": "BLOCK-0", "correct": "True", "explanation": "Fine."}
{"block": "BLOCK-2", "correct": "False", "explanation": "d = {\"k\": 1}, isn't it?"}"#,
        r#"```json
[{
  "block": 0, "correct": true,
  "explanation": "Fine."
}, {"explanation": "d = {"k": 1}, isn't it?", "correct": "no", "block": "[BLOCK-2]"}]
```"#,
        r#"<think>{"block": 5}</think>{'block': 'Block 0', 'correct': True, 'explanation': 'Fine.'}, {block: 2, correct: INCORRECT, explanation: "d = {\"k\": 1}, isn't it?"#,
    ];
    for reply in replies {
        let read: Vec<_> = verdicts::parse(reply)
            .into_iter()
            .map(|(block, verdict)| (block, verdict.correct, verdict.explanation))
            .collect();
        assert_eq!(
            read,
            [(0, Some(true), "Fine.".into()), (2, Some(false), r#"d = {"k": 1}, isn't it?"#.into())],
            "{reply}"
        );
    }
    let prose = verdicts::parse(
        "**[BLOCK-0]** CORRECT. Fine.\n\nBlock 1:\n    t = x\nThis is incorrect: it overwrites.\nBLOCK-2",
    );
    assert_eq!(
        prose.iter().map(|(block, verdict)| (*block, verdict.correct)).collect::<Vec<_>>(),
        [(0, Some(true)), (1, Some(false))]
    );
    assert_eq!(verdicts::parse(r#"{"block": "BLOCK-3", "explanation": "Hm."}"#)[&3].correct, None);
}

fn scraps() -> impl Strategy<Value = String> {
    let pieces = [
        "```",
        "~~~",
        "python",
        "\n",
        "\n    ",
        "\t",
        " ",
        "def total(xs):",
        "class A:",
        "def f(self):",
        "return 1",
        "@",
        "'",
        "\"",
        "\"\"\"",
        "“",
        "’",
        "\\",
        "#",
        "(",
        ")",
        "{",
        "}",
        "\"block\":",
        "correct:",
        "explanation:",
        "BLOCK-1",
        ",",
        "é🐍",
        "x = 1",
        "import a",
        "print ",
        ">>> ",
        "</think>",
        "else:",
        "### Requirements",
        "[",
        "]",
        "f(",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..24).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_reply_removes_a_function_or_panics(reply in scraps(), code in scraps()) {
        if let Ok(program) = merged(BUGGY, &reply, false) {
            prop_assert!(program.contains("def half(n):") && program.contains("def total("), "{}", program);
        }
        _ = (merged(&code, &reply, true), merged("", &reply, false), paste::tidy(&code));
        _ = (verdicts::parse(&reply), reply::prose(&reply), reply::requirements(&reply), signature_in(&reply));
    }

    #[test]
    fn a_reply_that_is_still_arriving_shows_no_verdict_that_the_whole_lacks(correct in prop::collection::vec(any::<bool>(), 1..5), cut in any::<prop::sample::Index>()) {
        let line = |(block, correct)| format!("{{\"block\": \"BLOCK-{block}\", \"correct\": {correct}, \"explanation\": \"é {{x}}\"}}\n");
        let whole: String = correct.iter().enumerate().map(line).collect();
        for (block, verdict) in verdicts::parse(&whole[..whole.floor_char_boundary(cut.index(whole.len()))]) {
            prop_assert!(verdict.correct.is_none_or(|said| said == correct[block]));
        }
        prop_assert_eq!(verdicts::parse(&whole).len(), correct.len());
    }
}
