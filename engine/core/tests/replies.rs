//! Replies as models write them. All of these are model-written for the tests.

use blockwise_core::paste;
use blockwise_core::program::{Source, Span};
use blockwise_core::reply::program::{Subject, Unusable, candidate};
use blockwise_core::reply::verdicts;
use blockwise_core::suite::{Suite, TestCase, TestKind};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const BUGGY: &str = "import os\n\nLIMIT = 9\n\n\n# Helps.\ndef half(n):\n    return n // 2\n\n\ndef total(xs):\n    \"\"\"Sum.\"\"\"\n    return max(xs)\n\n\nprint(total([1]))\n";
const FUNCTION: &str = "def total(xs):\n    return sum(xs)\n";

fn merged(code: &str, reply: &str, is_truncated: bool) -> Result<String, Unusable> {
    let kind = TestKind::Written(Span { source: Source::Tests, start: 0, end: 0, line: 1 });
    let suite = Suite {
        tests: vec![TestCase { name: String::new(), kind, text: String::new(), hidden: false }],
        test_code: Vec::new(),
    };
    candidate(reply, is_truncated, &Subject { code, suite: &suite, entry: Some("total") })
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
            .map(|(block, own)| (block, own.correct, own.explanation))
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
        prose.iter().map(|(block, own)| (*block, own.correct)).collect::<Vec<_>>(),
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
        _ = (merged(&code, &reply, true), verdicts::parse(&reply), paste::slips(&paste::tidy(&code)));
    }
}
