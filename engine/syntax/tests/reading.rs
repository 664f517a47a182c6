//! What the parser gives for whole and broken text.

use blockwise_running::parser::{
    CallSite, LiteralRole, LiteralSite, LogicalLine, Parser, Part, Slip, Statement, StatementKind as Kind,
};
use blockwise_syntax::reading::InProcess;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn parse<P: Part>(text: &str) -> Vec<P> {
    futures::executor::block_on(InProcess.parse(text)).unwrap()
}

fn slips(text: &str) -> Vec<Slip> {
    parse(text)
}

/// Each piece is one statement of the text that they make together.
#[track_caller]
fn assert_statements(pieces: &[(&str, Kind)]) {
    let text: String = pieces.iter().map(|(piece, _)| *piece).collect();
    let found =
        parse::<Statement>(&text).into_iter().map(|statement| (&text[statement.range], statement.kind));
    assert_eq!(found.collect::<Vec<_>>(), pieces);
}

#[test]
fn statements_are_told_apart_as_python_does() {
    assert_statements(&[
        ("TEXT = '''\ndef fake(:\n'''\n", Kind::Assignment("TEXT".into())),
        ("@first\n@second(\n1)\nasync  def f(a=')',\nb=0):\n# note\n    pass\n", Kind::Function("f".into())),
        ("total = 1 + \\\n2\n", Kind::Assignment("total".into())),
        ("label = f\"{d[\"(\"]}\"\n", Kind::Assignment("label".into())),
        ("'-'.join(parts)\n", Kind::Other),
        ("raise Stop()\n", Kind::Other),
        ("try: a\nexcept E: b\n", Kind::Other),
        ("if '__main__' == __name__:\n    f()\n", Kind::MainGuard),
        ("sys.exit(f())\n", Kind::Call("sys".into())),
        ("class \\\n  A: pass", Kind::Class("A".into())),
    ]);
}

#[test]
fn a_fault_stays_in_its_own_statement() {
    let faults = [
        "def f(x):\n    n = len(x\n    print(n)\n",
        "def f(x:\n    return x\n",
        "def f(x)\n    return x\n",
        "def f(x):\n        a = 1\n    return a\n",
        "def f(x):\n    if x:\n\treturn 'a\n",
        "def f(x):\n    print(f'{x)\n",
        "def f(x):\n    return [x))\n",
    ];
    for fault in faults {
        assert_statements(&[
            (fault, Kind::Function("f".into())),
            ("N = (1,\n2)\n", Kind::Assignment("N".into())),
            ("def g():\n    pass\n", Kind::Function("g".into())),
        ]);
        assert!(parse::<Statement>(fault)[0].facts.has_syntax_error, "{fault}");
    }
}

#[test]
fn names_follow_pythons_scopes() {
    let code = "def f(a, b=default):\n    global count\n    count = c = a.field + len([i for i in b])\n    return rf'{math.pi} word', lambda k: k + c\n";
    let facts = &parse::<Statement>(code)[0].facts;
    assert_eq!(facts.reads, ["count", "default", "len", "math"]);
    assert_eq!(facts.reaches_into, ["math"]);
    assert_eq!(facts.writes, ["f"]);
    let imports = "import os.path, numpy as np; from typing import *\n";
    assert_eq!(parse::<Statement>(imports)[0].facts.writes, ["np", "os", "typing.*"]);
}

#[test]
fn calls_and_literals_are_not_looked_for_in_strings() {
    let test = "assert m.f('g(1)', n=-2) == 3 + h()  # k(4)\nreturn [5] if {6: 7} != x else 8";
    let calls = parse::<CallSite>(test).into_iter().map(|call| (call.name, call.follows_equality));
    assert_eq!(calls.collect::<Vec<_>>(), [("f".into(), false), ("h".into(), true)]);
    let with_role = |role| {
        let sites = parse::<LiteralSite>(test).into_iter().filter(|site| site.role == role);
        sites.map(|site| &test[site.range]).collect::<Vec<_>>()
    };
    assert_eq!(with_role(LiteralRole::Compared), ["{6: 7}", "6"]);
    assert_eq!(with_role(LiteralRole::Returned), ["[5]"]);
    assert_eq!(with_role(LiteralRole::Other), ["'g(1)'", "-2", "3", "5", "7", "8"]);
}

#[test]
fn each_slip_is_mended_and_strings_are_left_alone() {
    let cases = [
        ("x = “it’s” + ‘don’t’ + \"“kept”\"  # “kept”", "x = \"it’s\" + 'don’t' + \"“kept”\"  # “kept”"),
        ("print(\"a”)\ny = “““doc”””", "print(\"a\")\ny = \"\"\"doc\"\"\""),
        ("if\u{a0}x:\n\u{a0}\u{a0}y = '\u{a0}'\u{200b}", "if x:\n  y = '\u{a0}'"),
        (
            ">>> def f():\n...     return '>>> '\n...\n>>> f()\n1\n",
            "def f():\n    return '>>> '\n\nf()\n# 1\n",
        ),
        ("def f():\n    '''\n    >>> f()\n    '''\n>>> f()", "def f():\n    '''\n    >>> f()\n    '''\nf()"),
        ("if x:\n    y = '''\n\ta'''\n\tz = 1\n", "if x:\n    y = '''\n\ta'''\n    z = 1\n"),
        ("if x:\n    if y:\n\tz = 1\n", "if x:\n    if y:\n        z = 1\n"),
        (
            "print 'print a', b  # print c\nif x: print y,\nprint >>err, z\nprint(1)\nprinter = 2",
            "print('print a', b)  # print c\nif x: print(y, end=\" \")\nprint(z, file=err)\nprint(1)\nprinter = 2",
        ),
        ("x = 1\n```\n", "x = 1\n"),
        ("x = f“{a}\u{a0}#” + f\"{d[\"“\"]}”\ny = “(”", "x = f\"{a}\u{a0}#\" + f\"{d[\"“\"]}\"\ny = \"(\""),
        ("print a; print b\nprint (a), b", "print(a); print(b)\nprint (a), b"),
        ("n = len(xs\nprint n\n", "n = len(xs\nprint(n)\n"),
    ];
    for (pasted, mended) in cases {
        assert_eq!(slips(pasted).iter().map(|slip| slip.mended.as_str()).collect::<Vec<_>>(), [mended]);
        assert_eq!(slips(mended), []);
    }
    assert_eq!(slips("a = 1\nprint a")[0].line, 2);
}

fn scraps() -> impl Strategy<Value = String> {
    let pieces = "\n|\n|\n    |\r\n|\t| |\u{a0}|\u{c}|\0|\u{feff}|def f(x):|class A:|@|else:|return |print |>>|>>> |```|'|\"|\"\"\"|f'|f\"\"\"|“|”|’|\\|#|(|)|[|]|{|}|:|;|,|==|é🐍|x = 1|0x|f(|match x:|case |lambda ";
    prop::collection::vec(prop::sample::select(Vec::from_iter(pieces.split('|'))), 0..24)
        .prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_part_of_any_text_lies_in_it(text in scraps()) {
        let lines = parse::<LogicalLine>(&text);
        prop_assert_eq!(&lines.iter().map(|line| &text[line.range.clone()]).collect::<String>(), &text);
        let statements = parse::<Statement>(&text);
        prop_assert!(statements.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
        for token in lines.iter().flat_map(|line| &line.tokens) {
            prop_assert_eq!(&text[token.range()], &token.text);
            prop_assert!(statements.iter().any(|statement| statement.range.contains(&token.start)));
        }
        let arguments = parse::<CallSite>(&text).into_iter().flat_map(|call| call.arguments).map(|argument| argument.value);
        let literals = parse::<LiteralSite>(&text).into_iter().map(|site| site.range);
        let docstrings = statements.into_iter().flat_map(|statement| statement.facts.docstrings);
        prop_assert!(arguments.chain(literals).chain(docstrings).all(|range| text.get(range).is_some()));
        prop_assert!(slips(&text).iter().all(|slip| slip.mended != text));
    }
}
