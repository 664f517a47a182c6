//! Flaws and completions while typing.

use blockwise_models::editing::{Editing, Library};
use blockwise_project::task::Task;
use blockwise_project::text::{byte_offset, utf16_offset};
use blockwise_recording::Recording;
use futures::executor::block_on;

use super::{PROGRAM, TESTS};
use crate::support::{Shared, record, task, with_engine};

/// For each file, each marked text with its message.
fn flaws_of(files: &[(Task, &str)]) -> Vec<Vec<String>> {
    with_engine(|run| {
        let (runner, library) = (Shared(run), Library::default());
        let of_file = |(task, path): &(Task, &str)| {
            let editing = Editing { runner: &runner, library: &library, project: &task.project, path };
            let text = task.project.text(path).unwrap();
            let flaws = block_on(editing.flaws()).unwrap().into_iter();
            let marked = |from, to| &text[byte_offset(text, from)..byte_offset(text, to)];
            flaws.map(|flaw| format!("{} {}", marked(flaw.from, flaw.to), flaw.message)).collect()
        };
        files.iter().map(of_file).collect()
    })
}

fn flaws(codes: &[&str]) -> Vec<Vec<String>> {
    flaws_of(&Vec::from_iter(codes.iter().map(|code| (task(code, ""), PROGRAM))))
}

/// For each task. The `|` in its code is the caret.
fn completions(tasks: &[Task], last_run: Option<&Recording>) -> Vec<Vec<String>> {
    with_engine(|run| {
        let (runner, library) = (Shared(run), Library::default());
        let of_task = |typed: &Task| {
            let caret = utf16_offset(typed.code(), typed.code().find('|').unwrap());
            let project = typed.with_code(typed.code().replace('|', "")).project;
            let editing = Editing { runner: &runner, library: &library, project: &project, path: PROGRAM };
            let found = block_on(editing.completions(caret, last_run)).unwrap();
            found.near.into_iter().chain(found.far).collect()
        };
        tasks.iter().map(of_task).collect()
    })
}

#[test]
fn a_syntax_error_is_marked_with_the_words_that_a_run_would_give() {
    assert_eq!(
        flaws(&["a = '🐍'\nif a\n    pass\n", "print((1)\n", "x = 1\n  y = 2\n", "return 1\n"]),
        [
            ["a SyntaxError: expected ':'"],
            ["( SyntaxError: '(' was never closed"],
            ["   IndentationError: unexpected indent"],
            ["return 1 SyntaxError: 'return' outside function"],
        ]
    );
}

#[test]
fn a_name_that_python_would_not_find_is_marked() {
    let cases = [
        ("total = '🐍'\nprint(totl)\n", "totl"),
        ("print(math.pi)\n", "math"),
        ("def f():\n    n = 1\nprint(n)\n", "n"),
        ("class A:\n    size = 1\n    def f(self):\n        return size\n", "size"),
        ("class A:\n    size = 1\n    xs = [size for _ in 'ab']\n", "size"),
        ("xs = [i for i in 'ab']\nprint(i)\n", "i"),
        ("def f():\n    count += 1\n", "count"),
        ("from math import *\nprint(sqrt(2), root(2))\n", "root"),
        ("print(f'{missing}')\n", "missing"),
        ("def f(a, b=a):\n    pass\n", "a"),
    ];
    let expected = cases.map(|(_, name)| [format!("{name} The name '{name}' is not defined.")]);
    assert_eq!(flaws(&cases.map(|(code, _)| code)), expected);
}

#[test]
fn a_name_that_python_may_find_is_not() {
    let codes = [
        "def f():\n    return later\nlater = __name__, __file__, exit\n",
        "def f():\n    global n\n    n = 1\nf()\nprint(n)\n",
        "def f():\n    n = 0\n    def g():\n        nonlocal n\n        n += 1\n",
        "print([y := x for x in 'ab' if x], y)\n",
        "class A:\n    size = 1\n    xs = [i for i in range(size)]\n",
        "match 1:\n    case [a, *b] | {'k': a, **b} as c:\n        print(a, b, c)\n",
        "try:\n    raw_input\nexcept NameError as error:\n    print(error)\n",
        "def f[T](x: List[T], *more, **named) -> Later:\n    return T, x, more, named\n",
        "import os.path, json as j\nwith open(os.sep) as (a, b):\n    j, a, b\n",
        "from numpy import *\narray([1])\n",
        "exec('n = 1')\nprint(n)\n",
        "while True:\n    input()\n",
    ];
    assert_eq!(flaws(&codes), vec![Vec::<String>::new(); codes.len()]);
}

#[test]
fn a_file_has_the_names_of_what_it_imports_and_the_tests_those_of_the_program() {
    let task =
        task("from shop import *\ndef total():\n    return RATE + TAX\n", "assert total() == totl()\n")
            .with_file("shop.py", "RATE = total()\n");
    let marked = flaws_of(&[(task.clone(), PROGRAM), (task.clone(), TESTS), (task, "shop.py")]);
    assert_eq!(
        marked,
        ["TAX", "totl", "total"].map(|name| [format!("{name} The name '{name}' is not defined.")])
    );
}

#[test]
fn what_is_offered_is_what_could_stand_at_the_caret() {
    let class =
        "class Base:\n    def area(self):\n        self.sides = []\nclass Box(Base):\n    def grow(self):\n";
    let cases = [
        ("total = 0\ndef f(count):\n    to|", "total count f print return", "to __name__"),
        ("def f(count):\n    pass\nco|", "f complex", "count"),
        ("xs = []\nxs.|", "append sort", "upper __len__ print"),
        ("xs = []\nxs = 'a'\nif xs.|", "upper", "append"),
        ("name = input()\nprint(name.up|", "upper", "append"),
        ("', '.|", "join", "append"),
        ("import math as m\nm.|", "sqrt pi", "append"),
        ("import os\nos.path.|", "join", "getcwd"),
        ("from random import sh|", "shuffle", "print"),
        ("from collections import deque\nq = deque()\nq.|", "popleft", "sort"),
        ("def f(ages: dict[str, int]):\n    ages.|", "items", "append"),
        ("import shop\nshop.|", "RATE tax", "n"),
        (&format!("{class}        self.|"), "area grow sides", "append"),
        (&format!("{class}        pass\nbox = Base()\nbox.sides.|"), "append", "area"),
        ("def f(node):\n    node.left = 1\n    node.le|", "left", "le append"),
        ("a = b\nb = a\nx = 1.|", "", "real a"),
        ("a = b\nb = a\na.|", "", "real a"),
    ];
    let typed =
        cases.map(|(code, ..)| task(code, "").with_file("shop.py", "RATE = 1\ndef tax(n):\n    pass\n"));
    for ((code, offered, not_offered), found) in cases.into_iter().zip(completions(&typed, None)) {
        let is_found = |name: &str| found.iter().any(|other| other == name);
        assert!(offered.split_whitespace().all(is_found), "{code}: {found:?}");
        assert!(!not_offered.split_whitespace().any(is_found), "{code}: {found:?}");
    }
}

#[test]
fn a_parameter_has_the_attributes_of_what_it_held_in_the_last_run() {
    let last_run = record("def f(words, word):\n    return 1\nf({}, 'a')\n");
    let typed =
        ["words", "word"].map(|name| task(&format!("def f(words, word):\n    return {name}.|\n"), ""));
    let found = completions(&typed, Some(&last_run));
    assert!(found[0].contains(&"setdefault".to_owned()) && found[1].contains(&"upper".to_owned()));
    assert_eq!(completions(&typed, None), [[""; 0]; 2]);
}
