//! The virtual machine: library, files, clock, seed and input.

use blockwise_project::task::Task;
use blockwise_python::Tracing;
use blockwise_recording::ending::Ending;
use blockwise_recording::log::Stream;
use blockwise_running::runner::{Job, Work};

use crate::support::*;

fn output_of(task: Task) -> String {
    finished(run_job(job(task), Tracing::On)).stdout()
}

#[test]
fn the_promised_library_works() {
    for program in include_str!("../library.py").split("\n## ").skip(1) {
        assert_eq!(
            record(&format!("#{program}")).ending(),
            &Ending::Finished,
            "{}",
            program.lines().next().unwrap()
        );
    }
}

#[test]
fn the_tasks_files_can_be_read_and_imported() {
    let files = [
        ("data/a.txt", "é\n"),
        ("shapes.py", "SIDES = {4, 3}\ndef grow(xs): xs.append(1)"),
        ("kit/tool.py", "x = 1"),
    ];
    let code = "import os, shapes\nfrom kit.tool import x\nprint(open('data/a.txt').read(), shapes.SIDES, x, sorted(os.listdir()))";
    assert_eq!(
        output_of(files.iter().fold(task(code, ""), |task, (path, text)| task.with_file(path, text))),
        "é\n {3, 4} 1 ['data', 'kit', 'main.py', 'shapes.py']\n"
    );
}

#[test]
fn no_host_file_can_be_reached() {
    let folder = env!("CARGO_MANIFEST_DIR");
    assert!(std::path::Path::new(folder).join("Cargo.toml").exists());
    let code = format!(
        "import _io, io, os, pathlib, sys\npath = {folder:?} + '/Cargo.toml'\n\
         for read in (open, _io.open, _io.open_code, io.FileIO, os.stat, lambda p: pathlib.Path(p).read_text(), lambda p: os.open(p, 0)):\n\
         \x20   try: read(path); print('reached')\n    except FileNotFoundError: pass\n\
         print(os.listdir('/'), sorted(os.environ))"
    );
    assert_eq!(stdout(&code), "['dev', 'home', 'tmp'] ['HOME', 'LANG', 'USER']\n");
}

#[test]
fn sleeping_moves_only_the_virtual_clock() {
    let code = "import datetime, time\ntime.sleep(86400 * 365)\nprint(datetime.datetime.now().replace(microsecond=0), time.process_time() < 1)";
    assert_eq!(stdout(code), "2027-01-01 09:00:00 True\n");
}

#[test]
fn the_seed_decides_all_randomness() {
    let code = "import os, random, secrets, uuid\nprint(random.random(), random.Random().random(), os.urandom(4), uuid.uuid4(), secrets.token_hex(4), hash('a'))";
    let [first, again, other] = [1, 1, 2].map(|seed| {
        let mut seeded = task(code, "");
        seeded.project.seed = seed;
        output_of(seeded)
    });
    assert_eq!(first, again);
    assert!(first.starts_with("0.13436424411240122 "), "it is what random.seed(1) gives: {first}");
    assert_eq!(first.split(' ').zip(other.split(' ')).filter(|(a, b)| a == b).count(), 1, "{first}{other}");
}

#[test]
fn input_that_runs_out_is_asked_for() {
    let ask = |stdin: &str| {
        let task = with_input(
            task("a = input('A? ')\ntry: b = input('B? ')\nexcept EOFError: b = 'none'\nprint(a, b)", ""),
            stdin,
        );
        run_job(Job { work: Work::Interactive, ..job(task) }, Tracing::On)
    };
    let waiting = ask("1\n");
    let screen: Vec<_> =
        waiting.outputs().iter().map(|output| (output.stream, waiting.output_text(output))).collect();
    assert_eq!(screen, [(Stream::Stdout, "A? "), (Stream::Stdin, "1\n"), (Stream::Stdout, "B? ")]);
    assert_eq!(waiting.ending(), &Ending::NeedsInput);
    assert_eq!(ask("1\n2").stdout(), "A? B? 1 2\n");
    // As version 1 stored the end of input.
    let ended = serde_json::from_str(r#"{"code": "input()\ninput()", "stdin": "1\n\u0004"}"#).unwrap();
    let ended = Job { work: Work::Interactive, ..job(ended) };
    assert_eq!((&*ended.task.project.stdin, ended.task.project.ends_input), ("1\n", true));
    assert!(
        matches!(run_job(ended, Tracing::On).ending(), Ending::Raised(error) if error.class == "EOFError")
    );
}

#[test]
fn contest_style_input_and_output_work() {
    let code = "import sys\nn = int(sys.stdin.buffer.readline())\nsys.stdout.buffer.write(b'%d ' % n)\nprint(open(0).read().split(), file=sys.stdout, flush=True)";
    assert_eq!(output_of(with_input(task(code, ""), "2\na b\nc\n")), "2 ['a', 'b', 'c']\n");
}

#[test]
fn what_the_playground_lacks_is_not_the_users_mistake() {
    let cases = [
        ("import numpy as np", Some("The module numpy")),
        ("import matplotlib.pyplot", Some("The module matplotlib")),
        ("import requests", Some("The module requests")),
        ("import tkinter", Some("The module tkinter")),
        ("import js", Some("The module js")),
        ("import socket\nsocket.socket()", Some("The network")),
        ("import urllib.request\nurllib.request.urlopen('http://localhost/')", Some("The network")),
        ("import subprocess\nsubprocess.run(['true'])", Some("Running another program")),
        ("import multiprocessing\nmultiprocessing.Pool(2)", Some("Running another program")),
        ("import sqlite3", Some("The module sqlite3")),
        ("import colections", None),
        ("from math import cube", None),
        ("import json.nothing", None),
    ];
    for (code, lacking) in cases {
        assert_eq!(error(code).unavailable.as_deref(), lacking, "{code}: {}", error(code).summary());
    }
}

#[test]
fn the_interpreter_leaves_as_cpython_does() {
    let recording = finished(record("import atexit, sys\natexit.register(print, 'bye')\nsys.exit('why')"));
    let screen: Vec<_> =
        recording.outputs().iter().map(|output| (output.stream, recording.output_text(output))).collect();
    assert_eq!(screen, [(Stream::Stderr, "why\n"), (Stream::Stdout, "bye\n")]);
}

#[test]
fn help_shows_a_docstring() {
    assert_eq!(
        stdout("def f(a):\n    'Does it.'\nhelp(f)"),
        "Help on function f in module __main__:\n\nf(a)\n    Does it.\n\n"
    );
}

/// The one program of the conformance corpus that differs does so for this reason.
#[test]
fn testmod_finds_the_programs_own_doctests() {
    let recording = record(
        "def f(n):\n    '''\n    >>> f(1)\n    1\n    '''\n    return n\nimport doctest\ndoctest.testmod()",
    );
    assert_eq!(recording.statements().map(|(_, line)| line).collect::<Vec<_>>(), [8, 6]);
}

/// The differences that docs/python.md lists.
#[test]
fn known_differences() {
    assert_eq!(stdout("def f(): pass\nprint('probe' in str(f.__code__.co_consts))"), "True\n");
    assert_eq!(
        stdout("import sys, time\nprint(sys.implementation.name, sys.platform, time.tzname)"),
        "rustpython wasi ('UTC', 'UTC')\n"
    );
    assert_eq!(stdout("try: 'a'[2**70] = 1\nexcept TypeError: print('refused')"), "refused\n");
}

#[test]
fn built_ins_keep_their_signatures_and_a_stream_what_it_has_read_ahead() {
    let code = "
import inspect, io, operator
print(*map(inspect.signature, (len, sum, operator.setitem)), max.__text_signature__)
stream = io.TextIOWrapper(io.BytesIO(b'a\\nb\\n'), encoding='utf-8')
stream.reconfigure(errors='replace')
stream.readline()
try: stream.reconfigure(errors='ignore')
except io.UnsupportedOperation: print(stream.encoding, stream.errors, stream.read(), end='')
class A: __annotate__ = staticmethod(len)
print(A.__annotate__)";
    assert_eq!(
        stdout(code),
        "(obj, /) (iterable, /, start=0) (a, b, c, /) None\nutf-8 replace b\n<built-in function len>\n"
    );
}

#[test]
fn a_test_that_needs_a_file_which_is_not_text_is_not_judged() {
    let tests = "
import os
def test_reads(): open('data/table.bin', 'rb')
def test_looks(): assert os.path.exists('data/table.bin')
def test_wrong(): assert 1 == 2
def test_misspelt(): open('data.txt')";
    let mut task = task("", "").with_file("test_it.py", tests);
    task.project.left_out = vec!["data/table.bin".to_owned()];
    let statuses =
        Vec::from_iter(report(&task).results.iter().map(|result| format!("{:?}", result.status())));
    assert_eq!(statuses, ["NotRun", "NotRun", "Failed", "Failed"]);
}

#[test]
fn a_library_modules_loader_is_an_object() {
    let code =
        "import operator, json, random\nprint([callable(m.__loader__) for m in (operator, json, random)])";
    assert_eq!(stdout(code), "[False, False, False]\n");
}

#[test]
fn a_rename_puts_no_file_in_a_folders_place_nor_the_reverse() {
    let code = "import os
os.mkdir('d'); os.mkdir('e'); open('a', 'w').close(); open('e/b', 'w').close()
for pair in ['ad', 'da', 'ae', 'de', 'ee', 'ed']:
    try: print(os.rename(*pair))
    except OSError as error: print(type(error).__name__)
print(os.listdir('d'))";
    assert_eq!(
        stdout(code),
        "IsADirectoryError\nNotADirectoryError\nIsADirectoryError\nOSError\nNone\nNone\n['b']\n"
    );
}

#[test]
fn an_exit_prints_any_code_but_a_number() {
    for (code, printed) in [("ValueError('no')", "no\n"), ("[1]", "[1]\n"), ("3", ""), ("None", "")] {
        let recording = record(&format!("import sys\nsys.exit({code})"));
        let all = String::from_iter(recording.outputs().iter().map(|output| recording.output_text(output)));
        assert_eq!(all, printed);
    }
}

#[test]
fn an_operator_that_has_run_hot_on_numbers_still_changes_a_collection_in_place() {
    let function = "def change(a, b, c, n, other):\n    a += b\n    a *= n\n    c -= other\n";
    let calls = "for n in range(50): change(first, first, first, first, first)\nxs, seen = [1], {1, 2}\nchange(xs, [2], seen, 2, {1})\nprint(xs, seen)";
    let compiled = format!("code = compile({function:?}, '', 'exec').co_consts[0]\n");
    let monitored = "from sys import monitoring as m\nm.use_tool_id(3, 'lines')\nm.set_events(3, m.events.LINE)\nchange(1, 1, 1, 1, 1)\nm.set_events(3, 0)\nm.free_tool_id(3)\n";
    for first in ["1", "1.5"] {
        for definition in [
            function.to_owned(),
            format!("exec({function:?})\n"),
            format!("exec(b{function:?})\n"),
            format!("change = type(lambda: 0)(compile({function:?}, '', 'exec').co_consts[0], {{}})\n"),
            format!(
                "import marshal\nexec(marshal.loads(marshal.dumps([compile({function:?}, '', 'exec')]))[0])\n"
            ),
            format!("{compiled}change = type(lambda: 0)(code.replace(co_name='other'), {{}})\n"),
            format!("{compiled}def change(): pass\nchange.__code__ = code.replace(co_code=code.co_code)\n"),
            format!("{function}{monitored}"),
        ] {
            assert_eq!(stdout(&format!("{definition}first = {first}\n{calls}")), "[1, 2, 1, 2] {2}\n");
        }
    }
}

#[test]
fn the_files_are_whole_though_they_were_first_looked_at_near_the_limit_of_recursion() {
    let code = "import os\ndef deep():\n    try: return deep()\n    except RecursionError: return os.stat('/tmp')\ndeep()\nprint(os.listdir())";
    assert_eq!(stdout(code), "['main.py']\n");
}

#[test]
fn the_clock_starts_on_the_tasks_date() {
    let undated = task("import datetime\nprint(datetime.datetime.now().strftime('%F %R'))", "");
    let mut dated = undated.clone();
    dated.project.take_date(21243);
    assert_eq!([output_of(dated), output_of(undated)], ["2028-02-29 09:00\n", "2026-01-01 09:00\n"]);
}
