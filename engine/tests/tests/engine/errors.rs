//! Errors as the user reads them.

use blockwise_python::Tracing;
use blockwise_recording::ending::Ending;
use blockwise_recording::explain::explain;

use crate::support::*;

/// A beginner's mistake, CPython 3.14's last line for it, and words from our explanation.
const MISTAKES: [(&str, &str, &str); 38] = [
    ("if 1\n    pass", "SyntaxError: expected ':'", "colon"),
    ("print((1)", "SyntaxError: '(' was never closed", "never closed"),
    ("print(1))", "SyntaxError: unmatched ')'", "no opening"),
    (
        "x = [1)",
        "SyntaxError: closing parenthesis ')' does not match opening parenthesis '['",
        "another kind",
    ),
    ("x = 'a", "SyntaxError: unterminated string literal (detected at line 1)", "closing quote"),
    (
        "x = 1\nif x = 1: pass",
        "SyntaxError: invalid syntax. Maybe you meant '==' or ':=' instead of '='?",
        "write ==",
    ),
    (
        "print 'a'",
        "SyntaxError: Missing parentheses in call to 'print'. Did you mean print(...)?",
        "Python 3",
    ),
    ("x = [1 2]", "SyntaxError: invalid syntax. Perhaps you forgot a comma?", "comma"),
    ("return 1", "SyntaxError: 'return' outside function", "inside a def"),
    ("break", "SyntaxError: 'break' outside loop", "for or while"),
    ("x = “a”", "SyntaxError: invalid character '“' (U+201C)", "word processor"),
    (
        "def f():\nreturn 1",
        "IndentationError: expected an indented block after function definition on line 1",
        "indented further",
    ),
    (
        "x = 1\n    y = [i for i in z]\n    return sorted(y, key=lambda v: (v, 1))",
        "IndentationError: unexpected indent",
        "does not open",
    ),
    (
        "if 1:\n    x = 1\n  y = 2",
        "IndentationError: unindent does not match any outer indentation level",
        "line up",
    ),
    ("if 1:\n        x = 1\n\ty = 2", "TabError: inconsistent use of tabs and spaces in indentation", "tabs"),
    (
        "total = 1\nprint(totl)",
        "NameError: name 'totl' is not defined. Did you mean: 'total'?",
        "called totl",
    ),
    (
        "math.pi",
        "NameError: name 'math' is not defined. Did you forget to import 'math'?",
        "math is a module",
    ),
    (
        "def f():\n    n += 1\nf()",
        "UnboundLocalError: cannot access local variable 'n' where it is not associated with a value",
        "assigns to n",
    ),
    ("'a' + 1", "TypeError: can only concatenate str (not \"int\") to str", "same kind"),
    ("1 - 'a'", "TypeError: unsupported operand type(s) for -: 'int' and 'str'", "converted"),
    ("'1' < 2", "TypeError: '<' not supported between instances of 'str' and 'int'", "compared"),
    ("[].sort()[0]", "TypeError: 'NoneType' object is not subscriptable", "no return"),
    ("sum = 1\nsum([])", "TypeError: 'int' object is not callable", "function's name"),
    ("for i in 5: pass", "TypeError: 'int' object is not iterable", "range(number)"),
    ("def f(a): pass\nf()", "TypeError: f() missing 1 required positional argument: 'a'", "fewer"),
    (
        "class A:\n    def m(): pass\nA().m()",
        "TypeError: A.m() takes 0 positional arguments but 1 was given",
        "self",
    ),
    ("[1][2 / 2]", "TypeError: list indices must be integers or slices, not float", "whole number"),
    ("s = 'a'\ns[0] = 'b'", "TypeError: 'str' object does not support item assignment", "in place"),
    ("{[]}", "TypeError: cannot use 'list' as a set element (unhashable type: 'list')", "A tuple can"),
    ("int('a')", "ValueError: invalid literal for int() with base 10: 'a'", "not a whole number"),
    ("a, b = [1]", "ValueError: not enough values to unpack (expected 2, got 1)", "on the left"),
    ("[1][1]", "IndexError: list index out of range", "from 0"),
    ("{}['k']", "KeyError: 'k'", "no such key"),
    (
        "[].apend(1)",
        "AttributeError: 'list' object has no attribute 'apend'. Did you mean: 'append'?",
        "spelling",
    ),
    ("1 / 0", "ZeroDivisionError: division by zero", "zero"),
    ("def f(): f()\nf()", "RecursionError: maximum recursion depth exceeded", "base case"),
    ("input()", "EOFError: EOF when reading a line", "Input tab"),
    (
        "open('a.txt')",
        "FileNotFoundError: [Errno 2] No such file or directory: 'a.txt'",
        "Add it to the project",
    ),
];

#[test]
fn common_mistakes_read_as_in_cpython_and_are_explained() {
    let wrong: Vec<_> = MISTAKES
        .iter()
        .map(|(code, summary, words)| (error(code), summary, words))
        .filter(|(error, summary, words)| {
            error.summary() != **summary || !explain(error).is_some_and(|sentence| sentence.contains(**words))
        })
        .map(|(error, ..)| (error.summary(), explain(&error)))
        .collect();
    assert_eq!(wrong, []);
}

#[test]
fn a_program_that_prints_an_error_gets_cpythons_words() {
    let code = "for f in (lambda: [1].remove(2), lambda: [1].index(2), lambda: [1] + 'a'):\n    try: f()\n    except Exception as e: print(e)";
    let cpython = "list.remove(x): x not in list\nlist.index(x): x not in list\ncan only concatenate list (not \"str\") to list\n";
    assert_eq!(stdout(code), cpython);
    assert!(error("from math import sqr").message.ends_with("Did you mean: 'sqrt'?"));
}

#[test]
fn a_programs_own_message_is_left_alone_though_it_has_the_interpreters_words() {
    let words = "Cannot add list and text";
    for class in ["TypeError", "ValueError"] {
        assert_eq!(error(&format!("def f():\n    raise {class}('{words}')\nf()")).message, words);
    }
    let code = format!("e = TypeError()\ne.args = ('{words}',)\nprint(e, repr(TypeError('{words}')))");
    assert_eq!(stdout(&code), format!("{words} TypeError('{words}')\n"));
}

/// The differences that docs/python.md lists.
#[test]
fn known_differences() {
    // CPython: "cannot use 'list' as a dict key (unhashable type: 'list')".
    assert_eq!(error("{[]: 1}").message, "unhashable type: 'list'");
}

#[test]
fn a_traceback_has_only_the_users_frames() {
    let code = "
import statistics
def load(text):
    try:
        return open(text)
    except OSError as error:
        return 1 + statistics.mean([])
load('名')";
    let expected = r#"Traceback (most recent call last):
  File "main.py", line 4, in load
    return open(text)
           ^^^^^^^^^^
FileNotFoundError: [Errno 2] No such file or directory: '名'

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "main.py", line 7, in <module>
    load('名')
  File "main.py", line 6, in load
    return 1 + statistics.mean([])
               ^^^^^^^^^^^^^^^^^^^
StatisticsError: mean requires at least one data point"#;
    assert_eq!(error(code).traceback(), expected);
}

#[test]
fn repeated_frames_are_counted() {
    let traceback = error("def f(): f()\nf()").traceback();
    assert!(
        traceback.lines().count() < 16 && traceback.contains("[Previous line repeated 996 more times]"),
        "{traceback}"
    );
}

#[test]
fn the_failing_expression_is_found_after_emoji_and_cjk() {
    for (code, failing) in
        [("s = '🐍日本'; t = s + '語'; u = len(t) + s[9]", "s[9]"), ("s = '🐍日本' $ 2", "$")]
    {
        assert_eq!(&code[error(code).span().unwrap().range()], failing);
    }
}

#[test]
fn an_error_in_the_users_module_names_that_file() {
    let recording = run_job(
        job(task("import tools\ntools.half(1)", "").with_file("tools.py", "def half(n):\n    return n / 0")),
        Tracing::On,
    );
    let blockwise_recording::ending::Ending::Raised(error) = recording.ending() else { panic!() };
    assert_eq!(
        error.frames.iter().map(|frame| (frame.file.as_str(), frame.line)).collect::<Vec<_>>(),
        [("main.py", 2), ("tools.py", 2)]
    );
}

/// With CPython 3.14's line and message. Each of the sound lines was once blamed for any error in its file.
#[test]
fn a_syntax_error_is_never_put_down_to_a_sound_line() {
    let sound = "def f(a, *, b=1):\n    \"\"\"See <a.org>: x\"\"\"\n    return 'é'.join([a] + g(*b)) + '' if a else '/'\nys = sorted(xs, key=lambda x: x)\nif a: pass\nelse: pass\n";
    let mistakes = [
        ("while xs\n    n = 1", 1, "expected ':'"),
        ("def g(a, *, b)\n    pass", 1, "expected ':'"),
        ("if a:\n    pass\nelse if b:\n    pass", 3, "expected ':'"),
        ("if n = 0:\n    pass", 1, "invalid syntax. Maybe you meant '==' or ':=' instead of '='?"),
        ("é = g(a b)", 1, "invalid syntax. Perhaps you forgot a comma?"),
        ("if a:\n    n = 1\n  n += 1", 3, "unindent does not match any outer indentation level"),
        ("if a:\n    pass\nelse:\n    pass\nelif b:\n    pass", 5, "'elif' block follows an 'else' block"),
        ("if a:\n    pass\nelif a && b:\n    pass", 3, "invalid syntax"),
        ("n = = 1\nm = (", 1, "invalid syntax"),
        ("try:\n    n = 1\nn += 1", 3, "expected 'except' or 'finally' block"),
        ("g(a=1 b=2)", 1, "invalid syntax. Perhaps you forgot a comma?"),
        ("d = {\n    'a': 1\n    'b': 2,\n}", 2, "invalid syntax. Perhaps you forgot a comma?"),
        ("n = = 1", 1, "invalid syntax"),
        ("print(n", 1, "'(' was never closed"),
    ];
    for (mistake, line, message) in mistakes {
        let recording = record(&format!("{sound}{mistake}\n{sound}"));
        let Ending::Raised(error) = recording.ending() else { panic!("{mistake}") };
        assert_eq!((error.frames[0].line, &*error.message), (6 + line, message), "{mistake}");
    }
}

#[test]
fn an_else_with_a_condition_is_pointed_to_elif() {
    let recording = record("if 1:\n    pass\nelse if 2:\n    pass");
    let Ending::Raised(error) = recording.ending() else { panic!("it ran") };
    assert!(explain(error).unwrap().ends_with("write elif."));
}

#[test]
fn text_that_a_program_compiles_has_its_error_on_the_same_line() {
    let code = "import ast\nfor read in exec, ast.parse, lambda text: compile(text, 'a.py', 'exec'):\n    try: read('def f(a, *, b): pass\\nif a\\n    pass')\n    except SyntaxError as error: print(error)";
    let said = ["<string>", "<unknown>", "a.py"].map(|file| format!("expected ':' ({file}, line 2)\n"));
    assert_eq!(stdout(code), said.concat());
}

#[test]
fn a_missing_part_of_a_date_and_an_abstract_class_are_named_as_by_cpython() {
    let of_date = |call: &str| error(&format!("from datetime import *\n{call}")).message;
    assert_eq!(of_date("date(2005, 3)"), "function missing required argument 'day' (pos 3)");
    assert_eq!(of_date("datetime(2005)"), "function missing required argument 'month' (pos 2)");
    assert_eq!(of_date("date(2005, 3, None)"), "'NoneType' object cannot be interpreted as an integer");
    assert_eq!(
        stdout("import copy, datetime\nprint(copy.deepcopy(datetime.date(2005, 3, 1)).isocalendar())"),
        "datetime.IsoCalendarDate(year=2005, week=9, weekday=2)\n"
    );
    assert_eq!(
        error("import abc\nclass A(abc.ABC):\n    @abc.abstractmethod\n    def f(self): pass\nA()").message,
        "Can't instantiate abstract class A without an implementation for abstract method 'f'"
    );
}
