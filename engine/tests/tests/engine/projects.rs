//! Programs of several files. What they print is what CPython prints for the same folder.

use std::collections::BTreeSet;

use blockwise_analysis::alignment::{Alignment, Parting, Track};
use blockwise_analysis::anchor::Anchor;
use blockwise_analysis::moves::Move;
use blockwise_analysis::slice::{self, Slice};
use blockwise_analysis::{steps, suspects};
use blockwise_project::project::Project;
use blockwise_project::task::Task;
use blockwise_python::Tracing;
use blockwise_recording::Recording;
use blockwise_recording::ending::Ending;
use blockwise_recording::program::Line;
use blockwise_recording::question::{self, Question};
use blockwise_repair::trace::{BlockTrace, Granularity, InlineTrace};
use blockwise_running::runner::Entry;
use blockwise_running::suite::TestResult;

use crate::support::{finished, job, report, run_job, trace};

/// The first file is the entry point.
pub fn project(files: &[(&str, &str)]) -> Task {
    let mut project = Project::new(files[0].0, files[0].1);
    files[1..].iter().for_each(|(path, text)| project.write(path, text));
    project.into()
}

fn script(task: &Task) -> Recording {
    run_job(job(task.clone()), Tracing::On)
}

fn test_run(task: &Task, test: usize) -> Recording {
    trace(task, Entry::Test(test))
}

fn place(recording: &Recording, step: usize) -> String {
    let line = recording.program().line(recording.span(step));
    format!("{}:{}", line.path, line.number)
}

fn statements(recording: &Recording) -> String {
    let steps = (0..recording.steps().len()).filter(|&step| recording.site_at(step).is_some());
    steps.map(|step| place(recording, step)).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn step_at(recording: &Recording, wanted: &str) -> usize {
    let is_it = |&step: &usize| recording.site_at(step).is_some() && place(recording, step) == wanted;
    (0..recording.steps().len()).rfind(is_it).unwrap_or_else(|| panic!("{wanted} never ran"))
}

/// Each frame that the Variables panel shows after a step, with its data.
fn variables(recording: &Recording, step: usize) -> Vec<String> {
    let frame = |frame| {
        let data =
            recording.variables(frame, step + 1).filter(|&(_, value)| !recording.is_definition(value, step));
        let shown = data.map(|(name, value)| format!(" {name}={}", recording.repr(value, step + 1, 80)));
        format!("{}:{}", steps::frame_title(recording, frame), shown.collect::<String>())
    };
    steps::frames_shown(recording, step).0.into_iter().map(frame).collect()
}

fn verdicts(task: &Task) -> Vec<String> {
    let report = report(task);
    let named = report.suite.tests.iter().zip(&report.results);
    named.map(|(test, result)| format!("{} -> {}", test.name, result.summary())).collect()
}

fn why(recording: &Recording) -> BTreeSet<String> {
    let links = Slice::from_step(recording, slice::result_step(recording).unwrap());
    links
        .filter(|link| recording.site_at(link.step).is_some())
        .map(|link| place(recording, link.step))
        .collect()
}

#[test]
fn each_module_has_steps_and_globals_of_its_own() {
    let recording = finished(script(&project(&[
        (
            "main.py",
            "import counter\nn = 'main'\ncounter.bump()\nprint(n, counter.n, __name__, counter.__name__)\n",
        ),
        ("counter.py", "n = 0\ndef bump():\n    global n\n    n += 1\n"),
    ])));
    assert_eq!(recording.stdout(), "main 1 __main__ counter\n");
    assert_eq!(
        statements(&recording),
        "main.py:1 counter.py:1 counter.py:2 main.py:2 main.py:3 counter.py:3 counter.py:4 main.py:4"
    );
    assert_eq!(
        variables(&recording, step_at(&recording, "counter.py:4")),
        ["bump:", "Globals of counter.py: n=1", "Globals of main.py: n='main'"]
    );
    assert_eq!(
        variables(&recording, step_at(&recording, "main.py:4")),
        ["Globals of main.py: n='main'", "Globals of counter.py: n=1"]
    );
    assert_eq!(place(&recording, recording.outputs()[0].step as usize), "main.py:4");
    assert_eq!(recording.statements().map(|(_, line)| line).collect::<Vec<_>>(), [2, 3, 4]);
}

#[test]
fn packages_relative_imports_and_circles_run_as_in_cpython() {
    let task = project(&[
        (
            "main.py",
            "import bank.rates, ping\nfrom plain.tools import NAME\nprint(bank.Account().year(), NAME, ping.pong.seen)\n",
        ),
        ("bank/__init__.py", "from .account import Account\n"),
        (
            "bank/account.py",
            "from . import rates\nclass Account:\n    def year(self):\n        self.cents = rates.FIVE\n        return self\n    def __repr__(self):\n        return __name__\n",
        ),
        ("bank/rates.py", "FIVE = 5\n"),
        ("plain/tools.py", "NAME = __name__\n"),
        ("ping.py", "early = 1\nimport pong\nlate = 2\n"),
        ("pong.py", "import ping\nseen = hasattr(ping, 'early'), hasattr(ping, 'late')\n"),
    ]);
    let recording = finished(script(&task));
    assert_eq!(recording.stdout(), "bank.account plain.tools (True, False)\n");
    assert_eq!(recording.program().files.len(), 7);
    assert_eq!(
        variables(&recording, step_at(&recording, "bank/account.py:4"))[0],
        "Account.year: self=Account(cents=5)"
    );
    assert_eq!(finished(run_job(job(task), Tracing::Off)).stdout(), recording.stdout());
}

#[test]
fn a_module_that_imports_the_script_runs_it_again() {
    let recording = finished(script(&project(&[
        ("main.py", "name = __name__\nprint(name)\nimport helper\n"),
        ("helper.py", "import main\n"),
    ])));
    assert_eq!(recording.stdout(), "__main__\nmain\n");
    assert_eq!(
        variables(&recording, step_at(&recording, "main.py:2")),
        ["Globals of main.py: name='main'", "Globals of helper.py:", "Globals of main.py: name='__main__'"]
    );
}

#[test]
fn the_entry_point_may_lie_in_a_folder_and_take_arguments() {
    let mut task = project(&[
        (
            "src/app/cli.py",
            "import sys, util\nfrom .util import WORD\nprint(sys.argv, WORD, util.__name__, open('data.txt').read())\n",
        ),
        ("src/app/__init__.py", ""),
        ("src/app/util.py", "WORD = __name__\n"),
        ("data.txt", "here"),
    ]);
    task.project.argv = vec!["-n".into(), "two words".into()];
    assert_eq!(
        finished(script(&task)).stdout(),
        "['src/app/cli.py', '-n', 'two words'] app.util util here\n"
    );
}

#[test]
fn a_file_hides_the_library_module_of_its_name() {
    let task = project(&[
        (
            "main.py",
            "import statistics, heapq, time\nprint(statistics.MINE, heapq.MINE, hasattr(time, 'MINE'))\n",
        ),
        ("statistics.py", "MINE = 1\n"),
        ("heapq.py", "MINE = 2\n"),
        ("time.py", "MINE = 3\n"),
    ]);
    assert_eq!(finished(script(&task)).stdout(), "1 2 False\n");
}

#[test]
fn an_error_points_into_its_file() {
    let failure = |helper: &str| {
        let recording = script(&project(&[("main.py", "x = 1\nimport helper\n"), ("helper.py", helper)]));
        let Ending::Raised(error) = recording.ending() else { panic!("{:?}", recording.ending()) };
        let (span, program) = (error.span().unwrap(), recording.program());
        let frames: Vec<_> =
            error.frames.iter().map(|frame| format!("{}:{}", frame.file, frame.line)).collect();
        let fatal = place(&recording, recording.fatal_step().unwrap());
        format!("{} {frames:?} {} {} {fatal}", error.class, program.path(span.file), program.text(span))
    };
    assert_eq!(
        failure("y = 0\nz = 1 / y\n"),
        r#"ZeroDivisionError ["main.py:2", "helper.py:2"] helper.py 1 / y helper.py:2"#
    );
    assert_eq!(failure("\n\nz = )\n"), r#"SyntaxError ["main.py:2", "helper.py:3"] helper.py ) main.py:2"#);
}

#[test]
fn a_run_goes_on_after_an_import_that_failed() {
    let recording = finished(script(&project(&[
        ("main.py", "try:\n    import bad\nexcept ValueError:\n    import good\nprint(good.x)\n"),
        ("bad.py", "raise ValueError\n"),
        ("good.py", "x = 2\n"),
    ])));
    assert_eq!(statements(&recording), "main.py:2 bad.py:1 main.py:3 main.py:4 good.py:1 main.py:5");
    assert_eq!(recording.stack(step_at(&recording, "good.py:1")).count(), 2);
}

#[test]
fn a_change_from_outside_a_module_is_seen_at_once() {
    let recording = finished(script(&project(&[
        (
            "main.py",
            "import config\nfrom unittest.mock import patch\nconfig.RATE = 3\nwith patch('config.RATE', 9):\n    config.price()\nconfig.RATE += 0\n",
        ),
        ("config.py", "RATE = 2\ndef price():\n    return RATE\n"),
    ])));
    assert_eq!(steps::summary(&recording, step_at(&recording, "main.py:3")), "config.RATE: 2 → 3");
    assert_eq!(variables(&recording, step_at(&recording, "config.py:3"))[1], "Globals of config.py: RATE=9");
    assert_eq!(variables(&recording, step_at(&recording, "main.py:6"))[1], "Globals of config.py: RATE=3");
}

#[test]
fn a_module_can_still_be_subclassed_and_its_attributes_deleted() {
    let code = "import types\nclass M(types.ModuleType):\n    def __setattr__(self, name, value):\n        super().__setattr__(name, value + 1)\nm = M('m')\nm.x = 1\nprint(m.x)\ndel m.x\nprint(hasattr(m, 'x'))\n";
    assert_eq!(finished(script(&Task::new(code, ""))).stdout(), "2\nFalse\n");
}

#[test]
fn why_follows_a_value_into_the_module_that_set_it() {
    let config = "UNUSED = 5\nBASE = 2\nRATE = BASE * 3\n";
    for main in [
        "import config\nprint(config.RATE)\n",
        "from config import UNUSED, RATE as r\nprint(r)\n",
        "from config import *\nprint(RATE)\n",
        "import kit.passing\nprint(kit.passing.RATE)\n",
    ] {
        let files =
            [("main.py", main), ("config.py", config), ("kit/passing.py", "from config import RATE\n")];
        let recording = finished(script(&project(&files)));
        let lines = Vec::from_iter(why(&recording).into_iter().filter(|line| line != "kit/passing.py:1"));
        assert_eq!(lines, ["config.py:2", "config.py:3", "main.py:1", "main.py:2"], "{main}");
    }
}

#[test]
fn an_expression_is_worked_out_in_its_own_module() {
    let task = project(&[
        ("main.py", "import shape\nSIDE = 1\nshape.area(2)\n"),
        ("shape.py", "SIDE = 10\ndef area(n):\n    return n * SIDE\n"),
    ]);
    let recording = script(&task);
    let step = step_at(&recording, "shape.py:3");
    let ask = |asked| run_job(job(task.clone()).asking(asked, &recording), Tracing::On);
    assert_eq!(
        question::value_in(&ask(Question::value_at(&recording, step, "SIDE + n"))),
        Ok("12".to_owned())
    );
    let parts = question::parts_in(&ask(Question::parts_at(&recording, step).unwrap()));
    assert_eq!(parts.last().unwrap().value.as_deref(), Some("20"));
}

const GAME: &str = "RATE = 2\ncount = 0\ndef roll():\n    return 1\ndef twice():\n    return roll() * RATE\ndef bump():\n    global count\n    count += 1\n";
const GAME_TESTS: &str = "from unittest.mock import patch
def roll():
    return 100
def test_patch():
    with patch('NAME.roll', return_value=10):
        assert game.twice() == 20
def test_constant(monkeypatch):
    monkeypatch.setattr(game, 'RATE', 3)
    assert game.twice() == 3
def test_state():
    game.bump()
    assert game.count == 1
def test_helper_of_the_same_name():
    assert game.twice() == 2
";

#[test]
fn tests_that_import_the_program_get_the_real_module() {
    for name in ["game", "solution"] {
        let tests = format!("import {name} as game\n{}", GAME_TESTS.replace("NAME", name));
        let program = project(&[("game.py", GAME)]);
        for task in [program.with_tests(&tests), program.with_file("test_game.py", &tests)] {
            let results = report(&task).results;
            assert_eq!(results.iter().map(TestResult::summary).collect::<Vec<_>>(), ["Passed"; 4], "{name}");
            assert!(statements(&test_run(&task, 2)).contains("game.py:9"));
        }
    }
}

#[test]
fn the_program_runs_once_for_tests_that_import_it() {
    let program = Task::new("print('loading')\ndef add(a, b):\n    return a + b\n", "");
    for tests in ["from main import add\nassert add(1, 2) == 3\n", "import add\nassert add.add(1, 2) == 3\n"]
    {
        assert_eq!(finished(test_run(&program.with_tests(tests), 0)).stdout(), "loading\n");
    }
    let script_of_unittest = "import unittest, main\nclass T(unittest.TestCase):\n    def test(self):\n        print(main.add(1, 1))\nunittest.main()\n";
    assert_eq!(finished(script(&program.with_tests(script_of_unittest))).stdout(), "loading\n2\n");
}

#[test]
fn every_test_file_and_docstring_is_collected() {
    let task = project(&[
        ("main.py", "print(input())\n"),
        ("calc.py", "def sq(x):\n    '''\n    >>> sq(3)\n    9\n    '''\n    return x * 2\n"),
        ("conftest.py", "import pytest\n@pytest.fixture\ndef n():\n    return 2\n"),
        ("test_a.py", "from calc import sq\ndef test_two(n):\n    assert sq(n) == 4\n"),
        ("test_script.py", "from calc import sq\nassert sq(0) == 0\n"),
        ("tests/conftest.py", "import pytest\n@pytest.fixture\ndef n():\n    return 3\n"),
        ("tests/test_b.py", "from calc import sq\ndef test_three(n):\n    assert sq(n) == 9\n"),
    ]);
    assert_eq!(
        verdicts(&task),
        [
            "test_script.py: assert sq(0) == 0 -> Passed",
            "calc.py: >>> sq(3) -> sq(3) gave 6, expected 9",
            "test_a.py::test_two -> Passed",
            "tests/test_b.py::test_three -> sq(n) gave 6, expected 9",
        ]
    );
}

fn signs() -> Task {
    project(&[
        ("main.py", "import sign\ndef describe(n):\n    return sign.of(n)\n"),
        ("sign.py", "def of(n):\n    if n < 0:\n        return '+'\n    return '+'\n"),
    ])
    .with_tests("assert describe(1) == '+'\nassert describe(-1) == '-'\n")
}

#[test]
fn suspects_breakpoints_and_comparisons_tell_files_apart() {
    let (task, wrong) = (signs(), Line::new("sign.py", 3));
    let report = report(&task);
    let runs =
        report.results.iter().zip(&report.footprints).map(|(result, run)| (result.is_ok(), &run.lines));
    let scores = suspects::ochiai(runs);
    assert_eq!(scores[&wrong], 1.0);
    assert!(scores[&Line::new("main.py", 3)] < 1.0);

    let [passing, failing] = [0, 1].map(|test| test_run(&task, test));
    let stop = Move::Lines([wrong].into()).from(&failing, 0, true).unwrap();
    assert_eq!(place(&failing, stop), "sign.py:3");

    let tracks =
        [(&failing, 1), (&passing, 0)].map(|(run, test)| Track::of(run, report.suite.tests.get(test)));
    let alignment = Alignment::new([&failing, &passing], [&tracks[0], &tracks[1]], false);
    let Some(Parting::Path(row)) = alignment.parting else { panic!("{:?}", alignment.parting) };
    assert_eq!(place(&failing, alignment.pair(row)[0].unwrap()), "sign.py:2");

    let mended = test_run(
        &task.with_file("sign.py", "\ndef of(n):\n    if n < 0:\n        return '-'\n    return '+'\n"),
        1,
    );
    let test = report.suite.tests.get(1);
    let tracks = Track::of_versions([(&failing, test), (&mended, test)]);
    let alignment = Alignment::new([&failing, &mended], [&tracks[0], &tracks[1]], true);
    let [before, after] = alignment.pair(alignment.parting.unwrap().row()).map(Option::unwrap);
    assert_eq!([place(&failing, before), place(&mended, after)], ["sign.py:3", "sign.py:4"]);
}

#[test]
fn an_anchor_finds_its_step_again() {
    let recording = test_run(&signs(), 1);
    for step in 0..recording.steps().len() {
        assert_eq!(Anchor::at(&recording, step).step_in(&recording), Some(step));
    }
}

/// A version 1 link counts the steps of a run whose imports were not recorded.
#[test]
fn an_anchor_with_no_file_counts_as_if_imports_had_no_steps() {
    let program = project(&[
        (
            "main.py",
            "import helper\ndef double(n):\n    return n * 2\ndef both(n):\n    return helper.apply(double, n)\n",
        ),
        ("helper.py", "def apply(f, n):\n    n += 1\n    return f(n)\n"),
    ]);
    for tests in [
        "x = both(1)\nassert both(x) == 0\n",
        "from solution import both\nx = both(1)\nassert both(x) == 0\n",
        "from main import both\nx = both(1)\nassert double(x) == 0\n",
        "import main\nx = main.both(1)\ny = both(x)\nassert y == 0\n",
    ] {
        let mut task = program.with_tests(tests);
        let traced = test_run(&task, 0);
        task.project.untraced_imports = true;
        let untraced = test_run(&task, 0);
        assert!(untraced.steps().len() < traced.steps().len());
        for step in 0..untraced.steps().len() {
            let found = Anchor { offset: step, ..Anchor::default() }.step_in(&traced).unwrap();
            let told = |run: &Recording, step| (place(run, step), steps::summary(run, step));
            assert_eq!(told(&traced, found), told(&untraced, step), "step {step} of {tests}");
        }
    }
}

#[test]
fn files_that_the_program_wrote_are_kept_even_if_left_open() {
    let code = "import os\nos.mkdir('out')\nopen('out/a.bin', 'wb').write(b'\\xff')\nopen('same.txt', 'a').close()\nlog = open('log.txt', 'a')\nlog.write('é')\nos.chdir('out')\n1 / 0\n";
    let recording = script(&project(&[("main.py", code), ("log.txt", "old "), ("same.txt", "x")]));
    let written =
        recording.written_files().iter().map(|file| (file.path.as_str(), file.bytes.as_deref().unwrap()));
    assert_eq!(written.collect::<Vec<_>>(), [("log.txt", "old é".as_bytes()), ("out/a.bin", b"\xff")]);
    assert!(script(&Task::new("print(1)", "")).written_files().is_empty());
}

#[test]
fn a_module_that_the_program_rewrote_runs_as_rewritten() {
    let code = "with open('made.py', 'w') as file:\n    file.write('x = 2')\nimport made\nprint(made.x)\n";
    assert_eq!(finished(script(&project(&[("main.py", code), ("made.py", "x = 1\n")]))).stdout(), "2\n");
}

#[test]
fn a_file_that_is_loaded_by_its_path_is_traced() {
    let by_spec = "import importlib.util as u\nspec = u.spec_from_file_location('hw', 'hw-1.py')\nhw = u.module_from_spec(spec)\nspec.loader.exec_module(hw)\nprint(hw.f())";
    let by_runpy = "import runpy\nrunpy.run_path('hw-1.py')\nprint(runpy.run_path('hw-1.py', run_name='__main__')['x'] + 1)";
    for main in [by_spec, by_runpy] {
        let recording = finished(script(&project(&[
            ("main.py", main),
            ("hw-1.py", "x = 41\ndef f():\n    return x + 1\n"),
        ])));
        assert_eq!(recording.stdout(), "42\n");
        assert_eq!(steps::summary(&recording, step_at(&recording, "hw-1.py:1")), "x: 41");
    }
}

#[test]
fn tests_are_inherited_from_other_files() {
    let base = "import unittest\nimport main\nclass Mixin:\n    def test_inherited(self):\n        assert main.N == 2\nclass Base(unittest.TestCase):\n    pass\n";
    let tests = "from tests.base import Mixin\nfrom tests.middle import Middle\nclass TestA(Mixin):\n    pass\nclass Adding(Middle):\n    def test_b(self):\n        self.assertEqual(1, 1)\n";
    let middle = "from tests import base\nclass Middle(base.Base):\n    pass\n";
    let report = report(&project(&[
        ("main.py", "N = 1"),
        ("tests/base.py", base),
        ("tests/middle.py", middle),
        ("tests/test_a.py", tests),
    ]));
    let results =
        report.suite.tests.iter().zip(&report.results).map(|(test, result)| (&*test.name, result.is_ok()));
    assert_eq!(
        Vec::from_iter(results),
        [("tests/test_a.py::TestA::test_inherited", false), ("tests/test_a.py::Adding::test_b", true)]
    );
}

#[test]
fn each_text_trace_shows_a_change_to_another_modules_variable() {
    let main = "import state\ndef f():\n    state.count += 10\n    state.log.append(1)\nf()\n";
    let recording = script(&project(&[("main.py", main), ("state.py", "count = 1\nlog = []\n")]));
    let comments = InlineTrace::new(&recording, None, 100).comments;
    assert!(comments[&Line::new("main.py", 3)].ends_with(" state.count=11;"), "{comments:?}");
    assert!(comments[&Line::new("main.py", 4)].contains(" state.log=[1]"), "{comments:?}");
    let (blocks, _) = BlockTrace::new(&recording, None, Granularity::Block).sample(10, 100);
    assert!(blocks.contains("# state.count=11\tstate.log=[1]\t_ret=None"), "{blocks}");
}
