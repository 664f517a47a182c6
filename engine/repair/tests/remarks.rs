//! What is made of a model's words and code before the user sees them. Every reply here is model-written.

use blockwise_project::diff::changed_places;
use blockwise_project::literal::Literal;
use blockwise_project::patch::Patch;
use blockwise_project::project::Project;
use blockwise_project::task::Task;
use blockwise_repair::distrust::{special_cases, suggested_tests};
use blockwise_repair::methods::attempt::Attempt;
use blockwise_repair::reply::markdown::{self, Node};
use blockwise_repair::reply::queries::{self, Query};
use blockwise_repair::reply::{claims, hint, layout};
use blockwise_running::parser::{Parser, spellings};
use blockwise_running::runner::Report;
use blockwise_running::suite::{Suite, TestCase, TestKind};
use blockwise_syntax::reading::InProcess;
use futures::executor::block_on;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn keep_layout(old: &str, new: &str) -> String {
    block_on(layout::keep_layout(&InProcess, old, new)).unwrap()
}

fn hint_from(reply: &str, known: &str) -> String {
    hint::without_new_code(reply, &spellings(&block_on(InProcess.parse(known)).unwrap()))
}

fn outline(nodes: &[Node]) -> String {
    let one = |node: &Node| match node {
        Node::Text(text) => text.clone(),
        Node::Styled(style, inner) => format!("{style:?}{{{}}}", outline(inner)),
    };
    nodes.iter().map(one).collect()
}

#[test]
fn markdown_keeps_html_as_text_and_has_no_images_or_links() {
    let text = "**a** `b` <img src=x onerror=y> ![alt](http://h/i.png) [go](javascript:z)\n\n<script>s</script>\n\n3. c";
    let expected = "Paragraph{Strong{a} Code{b} <img src=x onerror=y> alt go (javascript:z)}Paragraph{<script>s</script>\n}Numbered(3){Item{c}}";
    assert_eq!(outline(&markdown::parse(text)), expected);
    assert_eq!(outline(&markdown::parse(&format!("{}x", "> ".repeat(5000)))).matches("Quote").count(), 11);
}

#[test]
fn queries_are_read_as_small_models_write_them() {
    let reply = "1. **ASK** history of `t`.\nask value: xs[i] + 1 at Step 7\nASK: call 12\nAsk yourself why.\nASK value t";
    let found: Vec<Query> = queries::find(reply).into_iter().map(|(_, query)| query).collect();
    assert_eq!(
        found,
        [Query::History("t".into()), Query::Value("xs[i] + 1".into(), 6), Query::Call(11), Query::Unreadable]
    );
}

#[test]
fn a_hint_loses_only_code_that_the_program_lacks() {
    let known = "for x in range(n):\n    t = x\n";
    for (reply, shown) in [
        ("Look at `t = x`, where [step 4: t = 2].", "Look at `t = x`, where [step 4: t = 2]."),
        ("Use `+=`, not `t += x`.", "Use `+=`, not …."),
        ("Write t = t + x there, in place of t = x.", "Write … there, in place of t = x."),
        ("Try range(n+1) - it is off-by-one.", "Try … - it is off-by-one."),
        ("Make it range(n - 1), or xs[-1], or n - 1.", "Make it … or … or …"),
        ("See [step 4: use t += x] (it is short).", "See … (it is short)."),
        ("Line 2 - the last one - is wrong.", "Line 2 - the last one - is wrong."),
        ("So:\n```python\nt += x\n```\nDone.", "So:\n\nDone."),
    ] {
        assert_eq!(hint_from(reply, known), shown);
    }
}

#[test]
fn layout_survives_insertion_deletion_and_a_change_of_depth() {
    let old = "def f(a):  # top\n\ts = 'x'\n\t# why\n\tb = a+1\n\n\tc = [1,\n\t     2]\n\treturn b\n# end";
    let new = "def f(a):\n    s = \"x\"\n    if a:\n        c = [1, 2]\n    return b\n";
    assert_eq!(
        keep_layout(old, new),
        "def f(a):  # top\n\ts = 'x'\n\t# why\n\tif a:\n\n\t\tc = [1,\n\t     2]\n\treturn b\n# end"
    );
    let table = keep_layout("d = {1: 2,  # one\n  3: 4}\nn += 1  # why\nf()\n", "d = {1: 2, 3: 5}\nf()\n");
    assert_eq!(table, "# one\nd = {1: 2, 3: 5}\n# why\nf()\n");
    let unclosed = "n = len(xs\n# next\nprint( n )  # show\n";
    assert_eq!(keep_layout(unclosed, "n = len(xs)\nprint(n)\n"), unclosed.replace("(xs", "(xs)"));
    let inserted = keep_layout("if a:\n  b()\n", "if a:\n    z()\n    b()\n");
    assert_eq!(inserted, "if a:\n  z()\n  b()\n");
}

#[test]
fn special_cases_are_told_from_base_cases() {
    let tests = [
        "f(0) == 1",
        "f(12) == 144",
        "f([3, 1]) == [1, 3]",
        "f('level') == True",
        "f(5) == 'Buzz'",
        "A().f(xs=[7, 8]) == 15",
        "f('multiply', 2) == 4",
    ];
    let test = |text| TestCase {
        id: Default::default(),
        session: None,
        name: String::new(),
        kind: TestKind::Output(0),
        text: format!("assert {text}"),
        hidden: false,
    };
    let suite = Suite { tests: tests.map(test).to_vec(), ..Suite::default() };
    let is_flagged = |line: &str| {
        let new = format!("def f(n):\n    {line}\n    return n\n");
        !block_on(special_cases(&InProcess, &program("def f(n):\n    return n\n"), &program(&new), &suite))
            .unwrap()
            .is_empty()
    };
    for line in [
        "if n == 12: return 144",
        "if n == [7, 8]: pass",
        "if [3, 1] == n: n.reverse()",
        "if n > 11: return 144",
        "if n > 11: return(144)",
        "n = {12: 144}.get(n, n)",
        "if len(n) == 2: return [1, 3]",
    ] {
        assert!(is_flagged(line), "{line}");
    }
    for line in [
        "if n == 0: return 1",
        "if n % 5 == 0: return 'Buzz'",
        "n = n % 12",
        "if n == 'multiply': n *= 3",
        "if not n: return True",
        "n = n[3, 1]",
        "if n == 12 * n: n += 144",
    ] {
        assert!(!is_flagged(line), "{line}");
    }
}

fn program(code: &str) -> Project {
    Project::new("main.py", code)
}

#[test]
fn a_suggested_test_parses_calls_the_program_and_is_new() {
    let code = "def f(n):\n    return n\nassert f(0) == 0\nNOTE = '''\ndef g(n):\n'''\n";
    let reply = "- `assert f(1) == 1  # one`\nassert f( 0 ) == 0\nassert f(2) equals two\nassert f([3) == 3\nassert g(4) == 4\nassert 'f(5)'";
    let suggested =
        block_on(suggested_tests(&InProcess, reply, &Attempt::new(Task::new(code, ""), Report::default())))
            .unwrap();
    assert_eq!(suggested, ["assert f(1) == 1"]);
}

#[test]
fn an_added_line_is_placed_by_its_neighbours() {
    let places = changed_places("a\n\nb\nc\n", "a\nz\nb\nC\n");
    assert_eq!(places, [[1, 3].into(), [4].into()]);
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_text_breaks_a_reader(text in r#"(\[step [0-9]{1,22}:|ASK value|step |line 0| is | = |returns |[-`*'"\\\[\](){},.:#\n 0-9a-cé日İ“]){0,40}"#) {
        let claimed = claims::find(&text).len();
        prop_assert!(claimed <= text.len() && queries::find(&text).len() <= 4);
        prop_assert!(hint_from(&text, "a").len() <= 4 * text.len());
        prop_assert!(keep_layout("# mine\na = 1\n", &text).contains("# mine"));
        if let Some(literal) = Literal::parse(&text) {
            prop_assert!(Literal::parse(&literal.to_string()).unwrap().describes(&literal));
        }
    }

    #[test]
    fn a_patch_runs_from_the_old_text_to_the_new(old in "([ab]\n){0,8}", new in "([abc]\n){0,8}") {
        let (old, new) = (program(&old).with_file("a.py", &new), program(&new).with_file("a.py", &old));
        let patch = Patch::between(&old, &new);
        prop_assert_eq!(&patch.with_hunks(&old, &[]), &old);
        prop_assert_eq!(patch.with_hunks(&old, &Vec::from_iter(0..patch.hunk_count())), new);
    }
}
