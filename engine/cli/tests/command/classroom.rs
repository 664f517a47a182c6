use blockwise_folder::archive;
use blockwise_sharing::bundle::{Bundle, Help};
use blockwise_sharing::link;

use crate::support::*;

const GRADE: &str = "
def grade(score):
    if score < 0:
        raise ValueError('negative')
    if score >= 90:
        return 'A'
    return 'B' if score >= 75 else 'C'

print(grade(int(input())))
";

fn text_of(folder: &Folder, name: &str) -> String {
    std::fs::read_to_string(folder.path(name)).unwrap()
}

#[test]
fn proposed_tests_reach_each_branch_and_edge_and_the_solution_stays_behind() {
    let folder = Folder::with(&[("solution.py", GRADE), ("own.py", "assert grade(80) == 'B'\n")]);
    let ran = folder.run("exercise solution.py --tests own.py --out e.blockwise.json");
    for test in
        ["grade(90) == 'A'", "grade(89) == 'B'", "grade(75) == 'B'", "grade(74) == 'C'", "grade(0) == 'C'"]
    {
        assert!(ran.stdout.lines().any(|line| line == format!("assert {test}")), "{test}: {ran:?}");
    }
    assert!(ran.stdout.contains("grade(-1)\n    except ValueError:\n        return 'ValueError'"), "{ran:?}");
    let file = text_of(&folder, "e.blockwise.json");
    let task = Bundle::from_file("e", &file).unwrap().unwrap().task;
    assert_eq!(task.code(), "def grade(score):\n    pass\n");
    assert!(!file.contains(">= 90"));
    std::fs::write(folder.path("start.py"), GRADE.replace("print", "# ")).unwrap();
    let ran = folder.run("exercise solution.py --tests own.py --starter start.py --out given.json");
    assert!(ran.stderr.contains("give a solution away") && !folder.path("given.json").exists(), "{ran:?}");
}

#[test]
fn input_that_a_task_may_rule_out_is_left_to_the_teacher() {
    let search = "def place(x, items):\n    for i, item in enumerate(items):\n        if x <= item:\n            return i\n    return len(items)\n";
    let counting = "def place(x, items):\n    return sum(item < x for item in items)\n";
    let strict = search.replace("<=", "<");
    let folder =
        Folder::with(&[("solution.py", search), ("all/right.py", counting), ("all/wrong.py", &strict)]);
    assert!(
        folder
            .run("exercise solution.py --out e.json")
            .stdout
            .contains("# Left out. Tick it only if the items may come in any order.")
    );
    let marked = folder.run("mark all --tests e.json").stdout;
    assert!(
        marked.starts_with(" 12 of 12  right\n") && marked.ends_with("1 of 2 pass every test\n"),
        "{marked}"
    );
}

#[test]
fn a_solution_that_takes_any_order_is_tested_on_repeats_and_disorder() {
    let counting = "def count_above(numbers, limit):\n    n = 0\n    for number in numbers:\n        if number > limit:\n            n += 1\n    return n\n";
    let with_set = counting.replace("in numbers", "in set(numbers)");
    let stopping = counting
        .replace("in numbers", "in numbers[::-1]")
        .replace("n += 1\n", "n += 1\n        else:\n            break\n");
    let folder = Folder::with(&[
        ("solution.py", counting),
        ("all/right.py", counting),
        ("all/set.py", &with_set),
        ("all/stops.py", &stopping),
    ]);
    folder.run("exercise solution.py --out e.json");
    let marked = folder.run("mark all --tests e.json").stdout;
    assert!(marked.ends_with("1 of 3 pass every test\n"), "{marked}");
}

#[test]
fn a_script_gets_pairs_of_input_and_output() {
    let script = "n = int(input('n? '))\nprint('big' if n > 100 else 'small')\n";
    let folder =
        Folder::with(&[("s.py", script), ("all/a.py", script), ("all/b.py", &script.replace('>', ">="))]);
    let ran = folder.run("exercise s.py --out e.json");
    assert!(ran.stdout.contains(r#"# On "101\n" it prints "n? big\n""#), "{ran:?}");
    assert!(folder.run("mark all --tests e.json").stdout.ends_with("1 of 2 pass every test\n"));
}

#[test]
fn a_script_that_reads_in_a_loop_gets_tests_that_tell_right_from_wrong() {
    let cases = [
        (
            "n = int(input('n? '))\nc = 0\nfor i in range(n):\n    if int(input()) >= 50:\n        c += 1\nprint(c)\n",
            ">=",
            ">",
        ),
        ("t = 0\nx = int(input())\nwhile x != 0:\n    t += x\n    x = int(input())\nprint(t)\n", "+=", "="),
        (
            "xs = []\nwhile True:\n    line = input('> ')\n    if line == 'done':\n        break\n    xs.append(float(line))\nprint(max(xs))\n",
            "max",
            "min",
        ),
        ("xs = [int(input()) for _ in range(4)]\nk = int(input())\nprint(sum(xs) * k)\n", "(xs)", "(xs[1:])"),
    ];
    for (script, right, wrong) in cases {
        let folder = Folder::with(&[
            ("s.py", script),
            ("all/a.py", script),
            ("all/b.py", &script.replace(right, wrong)),
        ]);
        let ran = folder.run("exercise s.py --out e.json");
        assert!(ran.status == 0 && ran.stdout.matches("# On").count() > 5, "{ran:?}");
        assert!(
            folder.run("mark all --tests e.json").stdout.ends_with("1 of 2 pass every test\n"),
            "{ran:?}"
        );
    }
}

#[test]
fn each_submission_costs_only_its_own_row() {
    let notebook =
        serde_json::json!({"nbformat": 4, "cells": [{"cell_type": "code", "source": FIXED}]}).to_string();
    let zipped = archive::write("mine", [("total.py", FIXED.as_bytes())]).unwrap();
    let utf16 = Vec::from_iter(
        format!("\u{feff}{}", FIXED.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes),
    );
    let (waiting, slow) =
        (format!("{FIXED}input()\n"), FIXED.replace("t = 0", "t = 0\n    for _ in range(40000): pass"));
    let files: [(&str, &[u8]); 15] = [
        ("李 明_11_assignsubmission_file_/a.py", TOTAL.as_bytes()),
        ("=Ada_12_assignsubmission_file_/week1/b.ipynb", notebook.as_bytes()),
        ("bob_LATE_13_98765_total-1.py", &utf16),
        ("Week 1_c_y_attempt_2026-01-31-09-15-00_hw.zip", &zipped),
        ("Week 1_c_y_attempt_2026-01-31-09-15-00.txt", b"Name: Cy"),
        ("14-99 - Di Ng - Jan 31, 2026 915 AM/main.py", b"print(1)"),
        ("14-99 - Di Ng - Jan 31, 2026 915 AM/sums.py", slow.as_bytes()),
        ("empty.py", b"\n"),
        ("essay.docx", b"PK\0\0"),
        ("forever.py", b"def total(xs):\n    while xs: pass\n    return 0\n"),
        ("guess.py", waiting.as_bytes()),
        ("haskell.py", b"total = foldr (+) 0 $ xs"),
        ("ivo/a.py", TOTAL.as_bytes()),
        ("ivo/tests.py", b"assert True"),
        ("index.html", b"<p>"),
    ];
    let folder = Folder::total();
    std::fs::write(folder.path("class.zip"), archive::write("class", files).unwrap()).unwrap();
    let ran = folder.run("mark class.zip --tests tests.py --csv marks.csv --site https://example.org/");
    let starts = [
        "2 of 2  =Ada",
        "2 of 2  bob",
        "2 of 2  c_y 2026",
        "2 of 2  Di Ng Jan 31, 2026 915 AM sums.py (not marked: main.py)",
        "0 of 2  empty  It is empty.",
        "0 of 2  essay  It has no Python file, only essay.docx.",
        "1 of 2  forever  Stopped at the limit of 1,000,000 steps.",
        "0 of 2  guess  It waits for input",
        "0 of 2  haskell  It is not valid Python",
        "1 of 2  ivo  total([2, 3]) gave 3, expected 5",
        "1 of 2  李 明",
    ];
    for (line, start) in ran.stdout.lines().zip(starts) {
        assert!(line.trim().starts_with(start), "{start}: {ran:?}");
    }
    assert!(
        ran.stdout.contains("By how they fail\n")
            && ran.stdout.contains("   2  A wrong answer, in test 2\n")
            && ran.status == 1,
        "{ran:?}"
    );
    let csv = text_of(&folder, "marks.csv");
    assert!(csv.starts_with("\u{feff}name,") && csv.contains("\n'=Ada,12,,2,2,,,1,1,https://"), "{csv}");
    let link = csv.lines().last().unwrap().rsplit_once('#').unwrap().1;
    let feedback = link::open(link).unwrap().unwrap().bundle;
    assert_eq!((feedback.task.code(), feedback.help, feedback.conversation.len()), (TOTAL, Help::Hints, 1));
    assert_eq!(feedback.task.project.files().count(), 2);
}

#[test]
fn a_students_own_settings_cannot_change_the_tests() {
    let tests = "import pytest\nfrom solution import total\n@pytest.mark.parametrize('n', [1, 2])\ndef test_sum(n):\n    assert total([n, 1]) == n + 1\n";
    let skipping = "def pytest_collection_modifyitems(items):\n    items.clear()\n";
    let folder = Folder::with(&[
        ("t.py", tests),
        ("all/a/x.py", TOTAL),
        ("all/a/conftest.py", skipping),
        ("all/b/y.py", FIXED),
    ]);
    let marked = folder.run("mark all --tests t.py").stdout;
    assert!(marked.starts_with("  0 of 2  a  ") && marked.contains("\n  2 of 2  b\n"), "{marked}");
}

#[test]
fn sections_and_drafts_get_rows_of_their_own_and_share_no_code() {
    let helped = "from helper import add as plus\ndef total(xs):\n    return plus(xs)\n";
    let folder = Folder::with(&[
        ("tests.py", TESTS),
        ("all/A/ann/total.py", helped),
        ("all/A/ann/helper.py", "add = sum\n"),
        ("all/A/bob/total.py", TOTAL),
        ("all/B/cy.py", FIXED),
        ("all/B/di.py", TOTAL),
        ("all/B/ed.py", "totl = 1\n"),
    ]);
    let ran = folder.run("mark all --tests tests.py --csv m.csv --site https://example.org/");
    let starts = ["2 of 2  A/ann", "1 of 2  A/bob", "2 of 2  B cy.py", "1 of 2  B di.py", "0 of 2  B ed.py"];
    assert!(ran.stdout.lines().zip(starts).all(|(line, start)| line.trim().starts_with(start)), "{ran:?}");
    let files =
        |line: &str| Some(link::open(line.rsplit_once('#')?.1)?.ok()?.bundle.task.project.files().count());
    assert_eq!(Vec::from_iter(text_of(&folder, "m.csv").lines().filter_map(files)), [3, 2, 2, 2, 2]);
}

#[test]
fn a_sets_order_is_not_tested_and_a_changed_argument_and_a_texts_case_are() {
    let cases = [
        (
            "def common(xs, items):\n    return list(set(xs) & set(items))\n",
            "def common(a, b):\n    return sorted(set(a) & set(b))\n",
            "def common(a, b):\n    return [x for x in a if x in b]\n",
        ),
        (
            "def double(xs):\n    for i in range(len(xs)):\n        xs[i] *= 2\n",
            "def double(a):\n    a[:] = [x + x for x in a]\n",
            "def double(a):\n    a = [x + x for x in a]\n",
        ),
        (
            "def same(s):\n    s = s.lower()\n    return s == s[::-1]\n",
            "def same(s):\n    return s.upper() == s.upper()[::-1]\n",
            "def same(s):\n    return s == s[::-1]\n",
        ),
    ];
    for (solution, right, wrong) in cases {
        let folder = Folder::with(&[("s.py", solution), ("all/right.py", right), ("all/wrong.py", wrong)]);
        let (proposed, marked) =
            (folder.run("exercise s.py --out e.json"), folder.run("mark all --tests e.json").stdout);
        assert!(
            marked.contains(" right\n") && marked.ends_with("1 of 2 pass every test\n"),
            "{proposed:?}{marked}"
        );
    }
}

#[test]
fn a_sort_by_hand_rules_pythons_own_out_and_other_solutions_do_not() {
    let by_hand = "def arrange(xs):\n    done = []\n    for x in xs:\n        done.insert(sum(y < x for y in done), x)\n    return done\n";
    let checked = format!("# Not xs.sort().\n{by_hand}assert arrange([2, 1]) == sorted([2, 1])\n");
    let folder = Folder::with(&[
        ("s.py", by_hand),
        ("all/hand.py", &checked),
        ("all/method.py", "def arrange(xs):\n    xs.sort()\n    return xs\n"),
        ("all/ready.py", "def arrange(xs):\n    return sorted(xs)\n"),
        ("reverse.py", "def turn(xs):\n    return xs[::-1]\n"),
        ("filter.py", "def keep(xs):\n    return [x for x in xs if x > 0]\n"),
    ]);
    folder.run("exercise s.py --out e.json");
    let marked = folder.run("mark all --tests e.json").stdout;
    assert!(marked.contains(" hand\n") && marked.ends_with("1 of 3 pass every test\n"), "{marked}");
    for solution in ["reverse.py", "filter.py", "all/ready.py"] {
        let proposed = folder.run(&format!("exercise {solution}")).stdout;
        assert!(proposed.contains("assert ") && !proposed.contains("by hand"), "{proposed}");
    }
}

#[test]
fn each_zip_is_marked_and_a_test_that_is_cut_short_has_no_verdict() {
    let folder = Folder::with(&[
        ("tests.py", "assert total([1]) == 1\nassert total([2]) == 2\n"),
        ("all/ann/notes.txt", ""),
        ("all/bob.py", "def total(xs):\n    while xs: pass\n"),
    ]);
    for (name, code) in [("first", "def total(xs): return 1\n"), ("second", FIXED)] {
        let zip = archive::write("mine", [("total.py", code.as_bytes())]).unwrap();
        std::fs::write(folder.path(&format!("all/ann/{name}.zip")), zip).unwrap();
    }
    let marked = folder.run("mark all --tests tests.py --csv m.csv").stdout;
    assert!(
        marked.starts_with("  1 of 2  ann first.zip") && marked.contains("  2 of 2  ann second.zip\n"),
        "{marked}"
    );
    assert!(text_of(&folder, "m.csv").trim_end().ends_with(",0,,"));
}

#[test]
fn a_class_is_tested_by_what_its_methods_give_and_not_by_its_fields() {
    let account = "class Account:\n    def __init__(self, owner, balance=0):\n        self.balance = balance\n    def deposit(self, amount):\n        if amount <= 0:\n            raise ValueError('not positive')\n        self.balance += amount\n    def withdraw(self, amount):\n        if amount > self.balance:\n            raise ValueError('too much')\n        self.balance -= amount\n    @property\n    def total(self):\n        return self.balance\n\nmine = Account('me')\nprint(mine.total)\n";
    let stack = "class Node:\n    def __init__(self, item, rest):\n        self.item, self.rest = item, rest\nclass Stack:\n    def __init__(self):\n        self.top, self.count = None, 0\n    def push(self, item):\n        self.top = Node(item, self.top)\n        self.count += 1\n    def pop(self):\n        item, self.top = self.top.item, self.top.rest\n        self.count -= 1\n        return item\n    def __len__(self):\n        return self.count\n";
    let on_a_list = "class Stack(list):\n    push = list.append\n";
    let cases = [
        (
            account,
            account.replace("balance", "money"),
            [account.replace("<= 0", "< 0"), account.replace("-=", "+=")],
        ),
        (
            stack,
            on_a_list.to_owned(),
            [
                stack.replace("-= 1", "-= 0"),
                on_a_list.replace("list.append", "lambda it, x: it.insert(0, x)"),
            ],
        ),
    ];
    for (solution, right, [wrong, other]) in cases {
        let folder = Folder::with(&[
            ("s.py", solution),
            ("all/right.py", &right),
            ("all/x.py", &wrong),
            ("all/y.py", &other),
        ]);
        let (proposed, marked) =
            (folder.run("exercise s.py --out e.json"), folder.run("mark all --tests e.json").stdout);
        assert!(
            marked.contains(" right\n") && marked.ends_with("1 of 3 pass every test\n"),
            "{proposed:?}{marked}"
        );
    }
}

#[test]
fn values_that_the_description_writes_out_show_what_the_input_is() {
    let solution = "def heaviest(load):\n    return max(load, key=lambda parcel: parcel[2])[0]\n";
    let folder = Folder::with(&[("s.py", solution)]);
    let ran = folder.run("exercise s.py --description Of_parcels[0]:[('tea','NL',4),('oil','GR',9)]");
    assert!(ran.status == 0 && ran.stdout.contains("('oil', 'GR', 9)]) == 'oil'"), "{ran:?}");
}

#[test]
fn a_step_that_raises_fails_only_the_tests_that_take_it() {
    let cases = [
        (
            "class Box:\n    def __init__(self):\n        self.all = []\n    def put(self, n):\n        self.all.append(n)\n    def last(self):\n        return self.all[-1]\n",
            "self.all.append(n)",
            "self.all.append(n); 1 / (n - 12)",
        ),
        ("def double(xs):\n    xs[:] = [2 * x for x in xs]\n", "for x in xs]", "for x in xs]; xs[0]"),
    ];
    for (solution, old, new) in cases {
        let folder = Folder::with(&[("s.py", solution), ("all/a.py", &solution.replace(old, new))]);
        let proposed = folder.run("exercise s.py --out e.json").stdout;
        let tests = Vec::from_iter(proposed.split("def try_").skip(1).filter(|test| !test.contains("#   ")));
        let spared =
            tests.iter().filter(|test| !test.contains("put(12)") && !test.contains("given = []")).count();
        assert!(0 < spared && spared < tests.len(), "{proposed}");
        let marked = folder.run("mark all --tests e.json").stdout;
        assert!(marked.trim_start().starts_with(&format!("{spared} of ")), "{proposed}{marked}");
    }
}

#[test]
fn operators_defaults_setters_and_inherited_methods_are_tested_and_the_starter_keeps_their_headers() {
    let solution = "from dataclasses import dataclass\nimport math\n@dataclass\nclass Mark:\n    score: int\n    weight: int = 1\n    def passed(self):\n        return self.score >= 50\n    def __lt__(self, other):\n        return self.score < other.score\n    def __hash__(self):\n        return 1\nclass Resit(Mark):\n    @property\n    def points(self):\n        return self.score * self.weight\n    @points.setter\n    def points(self, n):\n        self.score = n\n";
    let slips = [
        (">= 50", "> 50"),
        ("score < other", "score <= other"),
        (" * self.weight", ""),
        ("score = n", "weight = n"),
        ("(Mark):\n", "(Mark):\n    def passed(self): return False\n"),
    ];
    let folder = Folder::with(&[("s.py", solution), ("all/right.py", solution)]);
    for (number, (old, new)) in slips.into_iter().enumerate() {
        std::fs::write(folder.path(&format!("all/{number}.py")), solution.replace(old, new)).unwrap();
    }
    let (ran, marked) =
        (folder.run("exercise s.py --out e.json"), folder.run("mark all --tests e.json").stdout);
    assert!(marked.contains(" right\n") && marked.ends_with("1 of 6 pass every test\n"), "{ran:?}{marked}");
    assert!(ran.stderr.contains("No test reaches `__hash__` of `Mark`"), "{ran:?}");
    let task = Bundle::from_file("e", &text_of(&folder, "e.json")).unwrap().unwrap().task;
    let start = "from dataclasses import dataclass\n\n\n@dataclass\nclass Mark:\n    score: int\n    weight: int = 1\n\n    def passed(self):\n        pass\n";
    assert!(
        task.code().starts_with(start) && task.code().contains("class Resit(Mark):\n    @property\n"),
        "{}",
        task.code()
    );
    assert!(
        task.code().ends_with("    @points.setter\n    def points(self, n):\n        pass\n"),
        "{}",
        task.code()
    );
}

#[test]
fn headers_and_decorators_may_take_several_lines() {
    let solution = "from dataclasses import dataclass\n@dataclass(\n    order=True,  # class by: score\n)\n# A mark.\nclass Mark:\n    score: int\n    GRADES = {50: 'pass'}\n    def passed(self) -> bool:\n        return self.score >= 50\nclass Resit(\n    Mark,\n):\n    def capped(self, most: int = 60, *, bonus=0) -> int:\n        return min(self.score, most)\n";
    let folder = Folder::with(&[
        ("s.py", solution),
        ("all/right.py", solution),
        ("all/wrong.py", &solution.replace("min(self.score, most)", "most")),
    ]);
    let (ran, marked) =
        (folder.run("exercise s.py --out e.json"), folder.run("mark all --tests e.json").stdout);
    assert!(marked.ends_with("1 of 2 pass every test\n"), "{ran:?}{marked}");
    let task = Bundle::from_file("e", &text_of(&folder, "e.json")).unwrap().unwrap().task;
    let starter = "from dataclasses import dataclass\n\n\n@dataclass(\n    order=True,\n)\nclass Mark:\n    score: int\n\n    def passed(self) -> bool:\n        pass\n\n\nclass Resit(\n    Mark,\n):\n    def capped(self, most: int = 60, *, bonus=0) -> int:\n        pass\n";
    assert_eq!(task.code(), starter);
}

/// Marks the solution and each of these edits of it with the proposed tests, which only the solution may pass.
fn assert_all_are_caught(solution: &str, slips: &[(&str, &str)]) {
    let folder = Folder::with(&[("s.py", solution), ("all/right.py", solution)]);
    for (number, (old, new)) in slips.iter().enumerate() {
        std::fs::write(folder.path(&format!("all/{number}.py")), solution.replace(old, new)).unwrap();
    }
    let (ran, marked) =
        (folder.run("exercise s.py --out e.json"), folder.run("mark all --tests e.json").stdout);
    assert!(
        marked.ends_with(&format!("1 of {} pass every test\n", slips.len() + 1)),
        "{}{marked}",
        ran.stdout
    );
}

#[test]
fn options_and_their_defaults_are_tested() {
    let solution = "def above(xs: list[int], bound: int = 25, *,  # by name\n  or_at: bool = False):\n    return sum(1 for x in xs if x > bound or (or_at and x == bound))\n";
    let slips =
        [("x > bound", "x > 25"), ("(or_at and", "(False and"), ("= 25", "= 26"), ("= False", "= True")];
    assert_all_are_caught(solution, &slips);
    assert_all_are_caught(
        "PASS = 50\ndef passes(scores):\n    return [n for n in scores if n >= PASS]\n",
        &[(">=", ">")],
    );
}

#[test]
fn a_refusal_is_tested_at_its_bound_and_for_what_it_leaves() {
    let solution = "class Shop:\n    def __init__(self):\n        self.held = {}\n    def add(self, name, count):\n        self.held[name] = self.held.get(name, 0) + count\n    def take(self, name, count):\n        if self.held.get(name, 0) < count:\n            raise ValueError(name)\n        self.held[name] = self.held.get(name, 0) - count\n    def total(self):\n        return sum(self.held.values())\n";
    let slips = [
        ("self.held.get(name, 0) < count", "name not in self.held"),
        ("raise", "self.held.pop(name, 0); raise"),
    ];
    assert_all_are_caught(solution, &slips);
}

#[test]
fn a_helpers_accumulator_is_no_option_and_a_condition_that_no_input_reaches_is_named() {
    let solution = "def total(n, so_far=0):\n    if n * 7 == 9001:\n        return -1\n    return so_far if n <= 0 else total(n - 1, so_far + n)\n";
    let folder = Folder::with(&[("s.py", solution)]);
    let ran = folder.run("exercise s.py --out e.json");
    assert!(ran.stdout.contains("assert total(") && !ran.stdout.contains(", "), "{ran:?}");
    assert!(ran.stderr.contains("the condition on line 2") && !ran.stderr.contains("on line 4"), "{ran:?}");
}

#[test]
fn what_a_script_checks_outside_its_listed_assertions_counts() {
    let main = "from stats import mean\ndef main():\n    assert mean([1, 2]) == 1.5\n";
    let folder = Folder::with(&[
        ("all/floor.py", "def mean(xs):\n    return sum(xs) // len(xs)\n"),
        ("all/right.py", "def mean(xs):\n    return sum(xs) / len(xs)\n"),
        ("all/unparsed.py", "def mean(xs)\n"),
        ("after.py", &format!("{main}assert mean([2]) == 2\nif __name__ == '__main__':\n    main()\n")),
        ("raising.py", "assert mean([2]) == 2\nif mean([1, 2]) != 1.5:\n    raise SystemExit(1)\n"),
        ("only.py", &format!("{main}main()\n")),
    ]);
    assert!(folder.run("mark all --tests only.py").stderr.contains("Put its assertions at the top level"));
    for tests in ["after", "raising"] {
        let marked = folder.run(&format!("mark all --tests {tests}.py --csv marks.csv")).stdout;
        let rows = [(1, "floor"), (2, "right"), (0, "unparsed")];
        assert!(
            rows.iter().all(|(passed, name)| marked.contains(&format!("{passed} of 2  {name}"))),
            "{tests}: {marked}"
        );
        assert!(marked.ends_with("1 of 3 pass every test\n"), "{tests}: {marked}");
        assert!(text_of(&folder, "marks.csv").trim_end().ends_with(','), "with no site, there is no link");
    }
}

#[test]
fn a_small_capacity_an_exact_total_and_shared_keys_are_tried() {
    let course = "class Course:\n    def __init__(self, capacity):\n        self.capacity, self.names = capacity, []\n    def enrol(self, name):\n        if len(self.names) >= self.capacity:\n            return False\n        self.names.append(name)\n        return True\n";
    assert_all_are_caught(course, &[(">=", ">")]);
    assert_all_are_caught(
        "def cost(prices: list[int]):\n    return sum(prices) + (5 if sum(prices) < 50 else 0)\n",
        &[("<", "<=")],
    );
    let merge = "def merge(first, second):\n    all = dict(first)\n    for name, n in second.items():\n        all[name] = all.get(name, 0) + n\n    return {name: n for name, n in all.items() if n != 0}\n";
    assert_all_are_caught(merge, &[("all.get(name, 0) + ", ""), (" if n != 0", "")]);
}

#[test]
fn a_grids_rows_are_of_one_length_unless_the_teacher_ticks_otherwise() {
    let usual = "def sums(grid):\n    totals = [0] * len(grid[0]) if grid else []\n    for row in grid:\n        for i, n in enumerate(row):\n            totals[i] += n\n    return totals\n";
    let folder = Folder::with(&[
        ("s.py", "def sums(grid):\n    return [sum(column) for column in zip(*grid)]\n"),
        ("all/a.py", usual),
    ]);
    let ran = folder.run("exercise s.py --out e.json");
    assert!(ran.stdout.contains("Tick it only if the rows may differ in length."), "{ran:?}");
    assert!(folder.run("mark all --tests e.json").stdout.ends_with("1 of 1 pass every test\n"), "{ran:?}");
}
