//! Everyday programs give CPython's answer, recorded or not. Each expected text is CPython 3.14's.

use blockwise_python::Tracing;

use crate::support::*;

#[track_caller]
pub fn assert_prints(programs: &[(&str, &str)]) {
    for (code, expected) in programs {
        for tracing in [Tracing::On, Tracing::Tally, Tracing::Off] {
            assert_eq!(
                finished(run_job(job(task(code, "")), tracing)).stdout(),
                *expected,
                "{tracing:?}: {code}"
            );
        }
    }
}

#[test]
fn quotients_and_wide_ranges() {
    assert_prints(&[(
        "
import bisect, itertools, random, sys
zero, big = 0, 2 ** 53 + 1
print((2 ** 53 + 1) / 3, eval('(2 ** 53 + 1) / 3'), big / 3, zero / -1, False / -1, -1 / 10 ** 400, zero / 1)
print([len(range(10 ** n)) for n in (1, 2, 3, 4, 12)], len(range(10 ** 12, 0, -7)), len(range(2 ** 40, 0)), len([1]))
random.seed(4)
print(random.sample(range(10 ** 10), 2), list(itertools.islice('ab', sys.maxsize)))
print(bisect.bisect_left(range(10 ** 18), True, key=lambda n: n * n >= 10 ** 30), bisect.bisect(range(2 ** 40), 7))",
        "3002399751580331.0 3002399751580331.0 3002399751580331.0 -0.0 -0.0 -0.0 0.0\n\
         [10, 100, 1000, 10000, 1000000000000] 142857142858 0 1\n[5308786135, 9033029319] ['a', 'b']\n1000000000000000 8\n",
    )]);
}

#[test]
fn powers_of_zeros_and_infinities_are_real() {
    let code = "
inf, zero = float('inf'), -0.0
print(zero ** 0.5, zero ** 3, 0 ** zero, (-inf) ** 0.5, 0.0 ** -inf, type((-4.0) ** 0.5), 2 ** -inf)
try: 2.0 ** 10000
except OverflowError as error: print(error)";
    assert_prints(&[(
        code,
        "0.0 -0.0 1.0 inf inf <class 'complex'> 0.0\n(34, 'Numerical result out of range')\n",
    )]);
}

#[test]
fn errors_are_in_cpythons_words() {
    let faults = [
        ("[1] + 1", "can only concatenate list (not \"int\") to list"),
        ("(1,) + [1]", "can only concatenate tuple (not \"list\") to tuple"),
        ("[].append()", "list.append() takes exactly one argument (0 given)"),
        ("'a'.upper(1)", "str.upper() takes no arguments (1 given)"),
        ("len(1, 2)", "len() takes exactly one argument (2 given)"),
        ("__import__('math').sqrt()", "math.sqrt() takes exactly one argument (0 given)"),
        ("'a'.replace('a', 1)", "replace() argument 2 must be str, not int"),
        ("'a'.split(1)", "must be str or None, not int"),
        ("[].insert(1)", "insert expected 2 arguments, got 1"),
    ];
    let code =
        faults.map(|(fault, _)| format!("try: {fault}\nexcept TypeError as error: print(error)\n")).concat();
    assert_prints(&[("try: [] + 1\nexcept TypeError as error: print(error.args[0][:8])", "can only\n")]);
    assert_prints(&[(&code, &faults.map(|(_, words)| format!("{words}\n")).concat())]);
}

#[test]
fn time_zones_docstrings_and_the_screen() {
    assert_prints(&[(
        "
import datetime, math, os, zoneinfo
print(datetime.datetime(2024, 7, 1, tzinfo=zoneinfo.ZoneInfo('Europe/Paris')).utcoffset(), 'Asia/Tokyo' in zoneinfo.available_timezones())
try: zoneinfo.ZoneInfo('Mars/Olympus')
except KeyError as error: print(error)
print(len.__doc__, [].append.__doc__, math.sin.__doc__, int.__add__.__doc__, set.__doc__, sep='\\n')
class Plain: pass
print(Plain.__doc__, os.system(''), os.system('cls || clear'))",
        "2:00:00 True\n'No time zone found with key Mars/Olympus'\nReturn the number of items in a container.\n\
         Append object to the end of the list.\nReturn the sine of x (measured in radians).\nReturn self+value.\n\
         Build an unordered collection of unique elements.\nNone 0 0\n",
    )]);
    assert!(stdout("help(str.split)").contains("Return a list of the substrings in the string"));
    assert_eq!(
        finished(run_job(job(with_input(task("print(input(5))", ""), "a")), Tracing::On)).stdout(),
        "5a\n"
    );
}

#[test]
fn objects_that_are_left_die_at_the_end_in_the_order_of_their_making() {
    assert_prints(&[(
        "class A:\n    def __init__(self, n): self.n = n\n    def __del__(self): print(self.n, end='')\nb, a = A(1), [A(2), A(3)]\nA(4)\nprint('end', end='')",
        "4end123",
    )]);
}

#[test]
fn a_file_on_the_path_hides_the_librarys_module() {
    let write = "import os, sys\nos.mkdir('own')\nfor name in 'string', 'json', 'heapq':\n    with open(f'own/{name}.py', 'w') as file: file.write('OWN = 1')\n";
    assert_prints(&[(
        &format!(
            "{write}import heapq\nsys.path.insert(0, 'own')\nimport string, json, heapq\nprint(string.OWN, json.OWN, hasattr(heapq, 'OWN'))"
        ),
        "1 1 False\n",
    )]);
}

#[test]
fn adding_to_a_long_text_changes_no_other_holder_of_it() {
    assert_prints(&[(
        "
def build(piece):
    s, kept = '', []
    for i in range(700):
        s += piece
        s = s + piece
        if i % 300 == 0: kept.append(s)
        if i == 650: alias = s
    return len(s), [len(text) for text in kept], len(alias), s[-1], s == piece * 1400, hash(s) == hash(piece * 1400)
print(build('a'), build('é'))
def swap():
    global s, t
    t, s = s, ''
    return '!'
s = ''
s += 'x' * 600
s += swap()
s += s
class C:
    s += '?'
print(len(s), len(t), len(C.s))
s = [1]; u = s; s += [2]; s = s + [3]
try: s = 'a'; s += 1
except TypeError as error: print(u, error)",
        "(1400, [2, 602, 1202], 1302, 'a', True, True) (1400, [2, 602, 1202], 1302, 'é', True, True)\n1202 600 1203\n[1, 2] can only concatenate str (not \"int\") to str\n",
    )]);
    let recording = finished(record("s = ''\nfor c in 'abc':\n    s += c * 600\npass"));
    let steps = recording.statements().filter(|&(_, line)| line == 3);
    let lengths =
        steps.map(|(step, _)| recording.repr(recording.value_of(0, "s", step + 1), step, 5000).len());
    assert_eq!(Vec::from_iter(lengths), [602, 1202, 1802]);
}
