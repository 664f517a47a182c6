//! What an exercise and a gradebook give to others, and what they keep back.

use blockwise_running::runner::Entry;
use blockwise_sharing::bundle::Bundle;
use blockwise_sharing::link;

use crate::support::*;

fn text_of(folder: &Folder, name: &str) -> String {
    std::fs::read_to_string(folder.path(name)).unwrap()
}

fn feedback_in(folder: &Folder) -> Vec<Bundle> {
    let bundle = |row: &str| Some(link::open(row.rsplit_once(",https")?.1.split_once('#')?.1)?.ok()?.bundle);
    text_of(folder, "m.csv").lines().filter_map(bundle).collect()
}

#[test]
fn a_teachers_own_hidden_assertion_is_veiled_and_a_hidden_function_is_refused() {
    let folder = Folder::with(&[
        ("s.py", FIXED),
        ("own.py", "assert total([\n    7771, 1,\n]) == 7772  # Hidden test\n"),
        ("function.py", "def test_large():  # hidden\n    assert total([7771, 1]) == 7772\n"),
        ("all/right.py", FIXED),
        ("all/sly.py", &FIXED.replace("return t", "return t % 1000")),
    ]);
    let ran = folder.run("exercise s.py --tests own.py --out e.json");
    assert!(ran.status == 0 && !text_of(&folder, "e.json").contains("7771"), "{ran:?}");
    assert!(folder.run("mark all --tests e.json").stdout.ends_with("1 of 2 pass every test\n"));
    let ran = folder.run("exercise s.py --tests function.py --out f.json");
    assert!(ran.stderr.contains("Students could read the hidden test test_large"), "{ran:?}");
    assert!(!folder.path("f.json").exists());
}

#[test]
fn a_feedback_link_shows_no_hidden_test_but_the_one_that_it_opens_at() {
    let tests = "assert total([7771]) == 7771  # hidden\nassert total([5551, 1]) == 5552  # hidden\nassert total([3331, 1]) == 3332  # hidden\n";
    let folder = Folder::with(&[("t.py", tests), ("all/a.py", TOTAL), ("all/b.py", FIXED)]);
    folder.run("mark all --tests t.py --csv m.csv --site https://example.org/");
    let bundles = feedback_in(&folder);
    let shown = |bundle: &Bundle| ["[7771", "[5551", "[3331"].map(|input| bundle.to_file().contains(input));
    assert_eq!(Vec::from_iter(bundles.iter().map(shown)), [[false, true, false], [false; 3]]);
    std::fs::write(folder.path("again.json"), bundles[0].to_file()).unwrap();
    let marked = folder.run("mark all --tests again.json").stdout;
    assert!(marked.starts_with("  1 of 3  a") && marked.contains("  3 of 3  b"), "{marked}");
}

#[test]
fn a_feedback_link_leaves_out_the_hidden_tests_that_cannot_be_veiled() {
    let layouts = [
        "def test_a():  # hidden\n    assert total([7771]) == 7771\ndef test_b():  # hidden\n    assert total([5551, 1]) == 5552\ndef test_c():\n    assert total([3331, 1]) == 3332  # hidden\n",
        "from main import total\nclass TestAll:\n    def test_a(self):  # hidden\n        assert total([7771]) == 7771\n    def test_b(self):  # hidden\n        assert total([5551, 1]) == 5552\nclass TestMore:  # hidden\n    def test_c(self):\n        assert total([3331, 1]) == 3332\n",
        "class TestAll:  # hidden\n    def test_a(self):\n        assert total([7771]) == 7771\n    def test_b(self):\n        assert total([5551, 1]) == 5552\n    def test_c(self):\n        assert total([3331, 1]) == 3332\n",
        "import unittest\nfrom main import total\nclass All(unittest.TestCase):  # hidden\n    def setUp(self):\n        self.more = [1]\n    def test_a(self):\n        self.assertEqual(total([7771]), 7771)\n    def test_b(self):\n        self.assertEqual(total([5551] + self.more), 5552)\n    def test_c(self):\n        self.assertEqual(total([3331] + self.more), 3332)\n",
        "import pytest\n@pytest.fixture\ndef two():  # hidden\n    return [5551, 1]\nROWS = [[7771], [7772]]  # hidden\n@pytest.mark.parametrize('xs', ROWS)\ndef test_a(xs):\n    assert total(xs) == xs[0]\ndef test_b(two):\n    assert total(two) == 5552\n",
        "if __name__ == '__main__':\n    xs = [7771]\n    assert total(xs) == 7771  # hidden\n    assert total([5551, 1]) == 5552  # hidden\n    assert total([3331, 1]) == 3332  # hidden\n",
    ];
    for tests in layouts {
        let folder = Folder::with(&[("t.py", tests), ("all/a.py", TOTAL), ("all/b.py", "def total(xs)\n")]);
        folder.run("mark all --tests t.py --csv m.csv --site https://example.org/");
        let bundles = feedback_in(&folder);
        let shown = |bundle: &Bundle| ["[7771", "[3331"].map(|input| bundle.to_file().contains(input));
        assert!(!shown(&bundles[0])[1] && !shown(&bundles[1])[1], "{tests}");
        assert!(!shown(&bundles[0])[0] && bundles[0].task.description.contains("leaves out"), "{tests}");
        assert_eq!(bundles[0].place.entry.and_then(Entry::test), Some(0), "{tests}");
        std::fs::write(folder.path("again.json"), bundles[0].to_file()).unwrap();
        let marked = folder.run("mark all --tests again.json").stdout;
        assert!(marked.starts_with("  0 of 1  a") && marked.contains("5552"), "{tests}: {marked}");
    }
}

/// What a student can read in the link, and the name of the test that it opens at.
fn feedback_on(code: &str, tests: &str) -> (String, String) {
    let folder = Folder::with(&[("t.py", tests), ("all/a.py", code)]);
    folder.run("mark all --tests t.py --csv m.csv --site https://example.org/");
    let Bundle { task, place, .. } = feedback_in(&folder).remove(0);
    let readable = task.tests().lines().filter(|line| !line.contains("fromhex"));
    (Vec::from_iter(readable.chain(task.description.lines())).join("\n"), place.test)
}

#[test]
fn a_feedback_link_shows_only_the_row_of_a_table_that_fails() {
    let rows = "[([7771], 7771), ([5551, 1], 5552), ([3331, 1], 3332)]";
    let layouts = [
        format!("for xs, sum in {rows}:\n    assert total(xs) == sum  # hidden\n"),
        format!("ROWS = {rows}\nfor at, (xs, sum) in enumerate(ROWS):\n    assert total(xs) == sum  # hidden\n"),
        format!("import pytest\n@pytest.mark.parametrize(('xs', 'sum'),\n    {rows}, ids=list('abc'))\ndef test_all(xs, sum):  # hidden\n    'Sums.'\n    assert total(xs) == sum\n"),
        "import pytest\nXS = [7771, 5551, 3331]  # hidden\nclass TestAll:\n    @pytest.mark.parametrize('x', XS)\n    @pytest.mark.parametrize('more', [1])\n    def test_all(self, x, more, tmp_path):\n        assert x == 7771 or total([x, more]) == x + more\n".to_owned(),
        format!("import unittest\nclass All(unittest.TestCase):\n    def test_all(self):  # hidden\n        for xs, sum in {rows}:\n            with self.subTest():\n                self.assertEqual(total(xs), sum)\n"),
        "import pytest\n@pytest.mark.parametrize('xs,sum', [\n    ([7771], 7771),\n    ([5551, 1], 5552),  # hidden\n])\ndef test_all(xs, sum):\n    assert total(xs) == sum\n".to_owned(),
        format!("def check(xs, sum):\n    assert total(xs) == sum\nfor xs, sum in {rows}:\n    check(xs, sum)  # hidden\n"),
        format!("def test_all():  # hidden\n    for xs, sum in {rows}:\n        assert total(xs) == sum\ntest_all()\n"),
    ];
    let clearing = "def total(xs):\n    last = xs[-1]\n    xs.clear()\n    return last\n";
    for tests in layouts {
        let (shown, test) = feedback_on(clearing, &tests);
        let holds = ["[7771", "5551", "3331", "leaves out"].map(|text| shown.contains(text));
        assert!(holds == [false, true, false, true] && !test.is_empty(), "{shown}");
    }
}

#[test]
fn a_loop_is_cut_to_one_row_only_if_a_right_program_could_pass_that() {
    let whole = [
        "for got in map(total, [[5551, 1]]):\n    assert got == 5552  # hidden",
        "xs = []\nfor x, sum in [(5551, 5551), (0, 5551)]:\n    xs.append(x)\n    assert total(xs) == sum  # hidden",
    ];
    for tests in whole {
        assert_eq!(feedback_on(TOTAL, tests).0, tests);
    }
    let answers = "for got, sum in [(total([7771]), 7771), (total([5551, 1]), 5552)]:\n    assert got == sum  # hidden\n";
    assert_eq!(feedback_on(TOTAL, answers).0.lines().count(), 1);
    assert!(feedback_on("def total(xs)\n", answers).0.contains("cannot be shown"));
}

#[test]
fn a_feedback_link_shows_the_set_up_of_its_test_and_of_no_other() {
    let tests = "a = [5551, 1]\nb = [3331]\nxs = [7771]\nassert total(xs) == 7771  # hidden\nxs = a + []\nassert total(xs) == 5552  # hidden\nassert total(b) == 3331  # hidden\n";
    let (shown, _) = feedback_on(TOTAL, tests);
    assert_eq!(shown, "a = [5551, 1]\nxs = a + []\nassert total(xs) == 5552  # hidden");
    let steps = "xs = [1, 5551, 2]\nassert xs.pop() == 2  # hidden\nassert total([xs[0]] + [0] * 7771) < 9  # hidden\nassert total(xs) == 5552  # hidden\n";
    let (shown, _) = feedback_on(TOTAL, steps);
    assert!(shown.contains("xs.pop()") && shown.contains("5552") && !shown.contains("7771"), "{shown}");
    let called = "def test_one():  # hidden\n    assert total([7771]) == 7771\ndef test_two():  # hidden\n    assert total([5551, 1]) == 5552\ntest_one()\ntest_two()\n";
    let (shown, test) = feedback_on(TOTAL, called);
    assert!(test == "test_two" && shown.ends_with("test_two()") && !shown.contains("test_one"), "{shown}");
}

#[test]
fn a_feedback_link_shows_the_call_that_changed_an_argument() {
    let sorting = "def total(xs):\n    xs.sort()\n    return sum(xs)\n";
    let tests = "assert total([7771]) == 7771  # hidden\nxs = [5551, 1]\ngot = total(xs)\nassert got == 5552  # hidden\nassert xs == [5551, 1]  # hidden\n";
    let (shown, _) = feedback_on(sorting, tests);
    assert_eq!(shown, "xs = [5551, 1]\ngot = total(xs)\nassert xs == [5551, 1]  # hidden");
}

#[test]
fn fixtures_helpers_and_comments_of_hidden_tests_are_out_of_sight_too() {
    let tests = "import pytest\nBIG = 7771\ndef made():\n    return [BIG]\ndef test_none():\n    assert total([]) == 0\n# It is 7771.\ndef test_big(big):  # hidden\n    assert total(big) == 7771\n@pytest.fixture\ndef big():\n    return made()\n";
    let (shown, _) = feedback_on(FIXED, tests);
    assert_eq!(
        shown,
        "import pytest\ndef test_none():\n    assert total([]) == 0\npass  # left out of this link\nIn marking, every test passed."
    );
}

#[test]
fn a_failure_that_other_hidden_tests_cause_is_told_of_and_not_shown() {
    let keeping = "def total(xs, all=[]):\n    all += xs\n    return sum(all)\n";
    let asserts = "assert total([7771]) == 7771  # hidden\nassert total([5551]) == 5551  # hidden\n";
    let functions = "def test_a():  # hidden\n    assert total([7771]) == 7771\ndef test_b():  # hidden\n    assert total([5551]) == 5551\n";
    for tests in [asserts, functions] {
        let (shown, test) = feedback_on(keeping, tests);
        assert!(shown.contains("keep something between calls") && !shown.contains("771"), "{shown}");
        assert_eq!(test, "");
    }
}

#[test]
fn hidden_tests_of_any_layout_are_veiled_with_their_set_up_and_marked_as_written() {
    let cases = [
        "assert total([7771]) == 7771  # hidden\n# Small ones,\nassert total([2]) == 2\n",
        "xs = [7771, 1]\nassert total(xs) == 7772  # hidden\nassert total([2]) == 2\n",
        "assert total([2]) == 2\nfor n in (7771, 7772):\n    assert total([n]) == n  # hidden\n",
        "assert total([  # hidden\n7771,\n1\n]) == 7772\nassert total([2]) == len(\"'''\") - 1\n",
        "def check(xs, sum):\n    assert total(xs) == sum\ncheck([7771], 7771)  # hidden\ncheck([2], 2)\n",
        "def big():\n    assert total([7771]) == 7771\nbig()  # hidden\nassert total([2]) == 2\n",
        "assert total([2]) == 2\n# It is [7771] that counts.\n\n# hidden\nassert total([7771]) == 7771\n",
        "def steps():\n    return total([7771])\nassert steps() == 7771  # hidden\nassert total([2]) == 2\n",
        "import functools\n@functools.cache\ndef big(): return total([7771])\nassert big() == 7771  # hidden\n",
    ];
    let sly = FIXED.replace("return t", "return t % 1000");
    for tests in cases {
        let folder = Folder::with(&[
            ("s.py", FIXED),
            ("t.py", tests),
            ("all/right.py", FIXED),
            ("all/sly.py", &sly),
            ("all/typo.py", "def total(xs)\n"),
        ]);
        let ran = folder.run("exercise s.py --tests t.py --out e.json");
        assert!(
            ran.status == 0
                && !text_of(&folder, "e.json").contains("7771,")
                && !text_of(&folder, "e.json").contains("[7771"),
            "{tests}: {ran:?}"
        );
        let marked = folder.run("mark all --tests e.json --csv m.csv --site https://example.org/").stdout;
        assert!(
            marked.contains("gave 77") && marked.ends_with("1 of 3 pass every test\n"),
            "{tests}: {marked}"
        );
        let shows_it =
            |bundle: &Bundle| ["7771,", "[7771"].iter().any(|input| bundle.task.tests().contains(input));
        assert_eq!(Vec::from_iter(feedback_in(&folder).iter().map(shows_it))[..2], [false, true], "{tests}");
    }
}

#[test]
fn each_call_of_a_helper_is_marked_and_a_failure_between_tests_is_called_so() {
    let helper = "def check(got, want):\n    if got != want:\n        raise AssertionError(got)\ncheck(total([1, 2]), 3)  # hidden\ncheck(total([2]), 2)\n";
    let between = "assert total([2]) == 2\nn = 1 / (total([1, 0]))\nassert n == 1\n";
    let named = "assert total([2]) == 2\ngot = total([1, 2])\nassert got == 3\n";
    let rows = [
        (helper, "AssertionError: 2"),
        (between, "It fails between its tests: ZeroDivisionError"),
        (named, "got was 2, expected 3"),
    ];
    for (tests, reason) in rows {
        let marked =
            Folder::with(&[("t.py", tests), ("all/a.py", TOTAL)]).run("mark all --tests t.py").stdout;
        assert!(marked.starts_with(&format!("  1 of 2  a  {reason}")), "{marked}");
    }
}

#[test]
fn an_exercises_other_files_are_named_and_a_key_is_refused() {
    let folder =
        Folder::with(&[("week/main.py", FIXED), ("week/answers.txt", "5"), ("week/.netrc", "private")]);
    let ran = folder.run("exercise week --out e.json");
    assert!(ran.stderr.contains("Students also get answers.txt."), "{ran:?}");
    assert!(!text_of(&folder, "e.json").contains("private"));
    std::fs::write(folder.path("week/answers.txt"), format!("sk-{}", "Ab1".repeat(14))).unwrap();
    let ran = folder.run("exercise week --out f.json");
    assert!(ran.stderr.contains("looks like a key") && !folder.path("f.json").exists(), "{ran:?}");
}

#[test]
fn a_test_that_nobody_can_pass_does_not_count_and_one_that_a_student_skips_does() {
    let tests = "import pytest\nfrom solution import total\ndef test_none():\n    assert total([]) == 0\ndef test_two():\n    assert total([1, 2]) == 3\n@pytest.mark.skip\ndef test_later():\n    pass\n";
    let skipping = "import pytest\ndef total(xs):\n    return pytest.skip() if xs else 0\n";
    let folder = Folder::with(&[("t.py", tests), ("all/a.py", FIXED), ("all/b.py", skipping)]);
    let marked = folder.run("mark all --tests t.py --csv m.csv").stdout;
    assert!(marked.starts_with("  2 of 2  a\n  1 of 2  b"), "{marked}");
    assert!(
        marked.contains("Not counted: 1 test skipped") && marked.ends_with("1 of 2 pass every test\n"),
        "{marked}"
    );
    assert!(text_of(&folder, "m.csv").contains("\na,,,2,2,"));
    std::fs::write(folder.path("all/a.py"), TOTAL).unwrap();
    assert!(folder.run("mark all --tests t.py").stdout.contains("  1 of 2  b"));
}

#[test]
fn a_file_that_is_written_over_is_kept_once() {
    let folder = Folder::with(&[("t.py", TESTS), ("all/a.py", FIXED), ("m.csv", "corrected")]);
    let told = [(); 3].map(|()| folder.run("mark all --tests t.py --csv m.csv").stderr);
    assert!(told[0].contains("m.csv.~1~") && told[2].contains("m.csv.~2~"), "{told:?}");
    assert_eq!(text_of(&folder, "m.csv.~1~"), "corrected");
    assert_eq!(text_of(&folder, "m.csv.~2~"), text_of(&folder, "m.csv"));
    assert!(!folder.path("m.csv.~3~").exists());
}

#[test]
fn a_visible_test_may_not_rely_on_a_hidden_one() {
    let tests = "xs = [1]\nassert total([xs.pop()]) == 1  # hidden\nassert total(xs) == 0\n";
    let folder = Folder::with(&[("s.py", FIXED), ("t.py", tests)]);
    let ran = folder.run("exercise s.py --tests t.py --out e.json");
    assert!(ran.stderr.contains("total(xs) == 0 relies on what a hidden test leaves behind"), "{ran:?}");
    assert!(!folder.path("e.json").exists());
}

#[test]
fn an_exercise_about_dates_keeps_its_day_and_tests_only_real_ones() {
    let age = "from datetime import date\ndef age(year, month, day):\n    now = date.today()\n    return now.year - year - ((now.month, now.day) < (month, day))\n";
    let strict = age.replace("    return", "    date(year, month, day)\n    return");
    let folder =
        Folder::with(&[("s.py", age), ("t.py", "assert age(2005, 6, 1) > 20\n"), ("all/a.py", &strict)]);
    let ran = folder.run("exercise s.py --tests t.py --out e.json");
    assert!(folder.run("mark all --tests e.json").stdout.ends_with("1 of 1 pass every test\n"), "{ran:?}");
    let mut project = Bundle::from_file("", &text_of(&folder, "e.json")).unwrap().unwrap().task.project;
    let made_on = project.today.unwrap();
    project.set_code(age);
    project.take_date(made_on + 11);
    assert_eq!(project.today, Some(made_on));
}
