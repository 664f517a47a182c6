//! Repairs with no model. Every program here is model-written.

use std::cell::RefCell;

use blockwise_project::project::Project;
use blockwise_project::task::{OutputCase, Task};
use blockwise_repair::methods::{self, Lesson, Reader, Rung, Settings, Topic};
use blockwise_repair::model::{Model, ModelError, Progress, Prompt, Reply};
use blockwise_repair::transcript::{Evidence, Outcome, Transcript};
use blockwise_running::runner::Entry;
use futures::executor::block_on;

use crate::scripted::{FIXED, TOTAL, program_of};
use crate::support::{Shared, task, with_engine};

struct NoModel;

impl Model for NoModel {
    fn is_chosen(&self) -> bool {
        false
    }

    async fn complete(&self, _: &Prompt, _: &dyn Fn(Progress)) -> Result<Reply, ModelError> {
        panic!("there is no model to call")
    }
}

fn search_beside(task: &Task, solution: Option<&str>) -> Transcript {
    with_engine(|run| {
        let journal = RefCell::default();
        block_on(methods::repair_beside(
            &Shared(run),
            &NoModel,
            &journal,
            task,
            &Settings::default(),
            solution,
        ));
        journal.take()
    })
}

fn search(code: &str, tests: &str) -> Transcript {
    search_beside(&task(code, tests), None)
}

fn tried(transcript: &Transcript) -> usize {
    match transcript.rounds[0].evidence {
        Some(Evidence::EditsTried(tried) | Evidence::Undecided(tried, _)) => tried,
        _ => 0,
    }
}

fn talk(task: &Task, topics: &[Topic]) -> Transcript {
    with_engine(|run| {
        let journal = RefCell::default();
        for &topic in topics {
            let entry = if task.tests().is_empty() { Entry::Script } else { Entry::Test(0) };
            let lesson = Lesson { task, entry, topic, question: "", reader: &Reader::default() };
            block_on(methods::explain(&Shared(run), &NoModel, &journal, &lesson, &Settings::default()));
        }
        journal.take()
    })
}

fn said(transcript: &Transcript) -> Vec<String> {
    let of_round = |remarks: &[blockwise_repair::transcript::Remark]| {
        Vec::from_iter(remarks.iter().map(|remark| &*remark.text)).join(" ")
    };
    transcript.rounds.iter().map(|round| of_round(&round.remarks)).collect()
}

const HINTS: [Topic; 3] = [Topic::Hint(Rung::Where), Topic::Hint(Rung::Why), Topic::Hint(Rung::What)];
const FACTORIAL: &str = "def f(n):\n    p = 1\n    for i in range(1, n + 1):\n        p *= i\n    return p\n";
const PRODUCTS: &str = "assert f(0) == 1\nassert f(3) == 6\nassert f(5) == 120";
const LARGEST: &str = "def f(xs):\n    best = xs[0]\n    for x in xs:\n        if x > best:\n            best = x\n    return best\n";
const MAXIMA: &str =
    "assert f([1, 9, 2]) == 9\nassert f([-4, -7]) == -4\nassert f([1, 2]) == 2\nassert f([3, 1, 8, 5]) == 8";
const SUMS: &str = "assert total([]) == 0\nassert total([4, 5, 6]) == 15\nassert total([2, 3]) == 5\n";

#[test]
fn it_undoes_each_kind_of_slip() {
    for (right, tests, (from, to)) in [
        (FACTORIAL, PRODUCTS, ("n + 1", "n")),
        (FACTORIAL, PRODUCTS, ("p = 1", "p = 0")),
        (FACTORIAL, PRODUCTS, ("*=", "+=")),
        (FACTORIAL, PRODUCTS, ("*= i", "*= n")),
        (FACTORIAL, PRODUCTS, ("    return p\n", "")),
        (FACTORIAL, PRODUCTS, ("    return p", "        return p")),
        (FACTORIAL, PRODUCTS, ("return p", "print(p)")),
        (FACTORIAL, PRODUCTS, ("*= i\n", "*= i\n        p += 1\n")),
        (LARGEST, MAXIMA, ("x > best", "x < best")),
        (LARGEST, MAXIMA, ("return best", "return x")),
        (LARGEST, MAXIMA, ("xs[0]", "0")),
    ] {
        assert_eq!(program_of(&search(&right.replace(from, to), tests)), Some(right), "{from} as {to}");
    }
}

#[test]
fn it_combines_three_edits_and_keeps_layout_and_comments() {
    let right = "# Sums.\ndef total( xs ):\n\tt = 0   # so far\n\n\tfor x in xs:\n\t\t# each one\n\t\tt += x\n\treturn t  # done";
    let wrong =
        right.replace("t += x", "t = x").replace("x in xs", "x in sx").replace("\treturn", "\t\treturn");
    assert_eq!(program_of(&search(&wrong, SUMS)).map(str::trim_end), Some(right));
}

#[test]
fn it_mends_an_endless_loop_and_leaves_assertions_alone() {
    let right = "def f(n):\n    assert n >= 0\n    k = 0\n    while n > 0:\n        n //= 10\n        k += 1\n    return k\n";
    let transcript = search(&right.replace("n > 0", "n >= 0"), "assert f(0) == 0\nassert f(123) == 3");
    assert_eq!(program_of(&transcript), Some(right));
    let guarded = search("def f(n):\n    assert n > 0\n    return n + 7\n", "assert f(0) == 7");
    assert!(program_of(&guarded).is_none_or(|code| code.contains("assert n > 0")));
}

#[test]
fn it_leaves_tests_in_the_code_and_their_data_alone() {
    let function = "def f(xs):\n    return str(xs[0])\n\n";
    for tests in [
        "def test_f():\n    got = f([20])\n    assert got == '37'\n",
        "def sample():\n    return [20]\n\ndef test_f():\n    assert f(sample()) == '21'\n",
    ] {
        let found = search(&format!("{function}{tests}"), "");
        assert!(
            tried(&found) > 0 && program_of(&found).is_none_or(|code| code.ends_with(tests)),
            "{:?}",
            found.program
        );
    }
}

#[test]
fn tests_that_rely_on_each_other_are_checked_in_order() {
    let right = "seen = []\ndef add(x):\n    seen.append(x)\n\ndef top():\n    return max(seen)\n";
    let found = search(
        &right.replace("max", "min"),
        "add(1)\nadd(5)\nassert top() == 5\nadd(30)\nadd(2)\nassert top() == 30",
    );
    assert_eq!(program_of(&found), Some(right));
}

#[test]
fn a_run_that_crashed_may_go_on_longer() {
    let right = "def f(n):\n    t = 0\n    for i in range(1, n):\n        t += n // i\n    return t\n";
    let found = search(&right.replace("range(1", "range(0"), "assert f(2) == 2\nassert f(6000) == 53140");
    assert_eq!(program_of(&found), Some(right));
}

#[test]
fn every_kind_of_test_has_quick_checks() {
    let rows = "[([], 0), ([4, 5, 6], 15), ([2, 3], 5)]";
    let script = format!("{TOTAL}print(total([int(word) for word in input().split()]))\n");
    let case = |stdin: &str, expected: &str| OutputCase {
        stdin: stdin.into(),
        expected: expected.into(),
        ..OutputCase::default()
    };
    let documented = TOTAL.replace(
        "    t = 0",
        "    '''\n    >>> total([4, 5, 6])\n    15\n    >>> total([2, 3])\n    5\n    '''\n    t = 0",
    );
    for given in [
        task(&format!("{TOTAL}if __name__ == '__main__':\n    {}", SUMS.replace('\n', "\n    ")), ""),
        task(
            TOTAL,
            &format!(
                "def check(candidate):\n    {}\ncheck(total)",
                SUMS.replace("total", "candidate").replace('\n', "\n    ")
            ),
        ),
        task(
            TOTAL,
            &format!(
                "import pytest\n@pytest.fixture\ndef none(): return []\n@pytest.mark.parametrize('xs, t', {rows})\ndef test_t(xs, t, none):\n    assert total(xs + none) == t"
            ),
        ),
        task(
            TOTAL,
            "import unittest\nfrom solution import total\nclass T(unittest.TestCase):\n    def test_a(self): self.assertEqual(total([4, 5, 6]), 15)\n    def test_b(self): self.assertEqual(total([2, 3]), 5)\nunittest.main()",
        ),
        task("from sums import total", "").with_file("sums.py", TOTAL).with_file(
            "tests/test_a.py",
            "from main import total\ndef test_a():\n    assert total([4, 5, 6]) == 15",
        ),
        task(TOTAL, "got = total([4, 5, 6])\nassert got == 15\ngot = total([2, 3])\nassert got == 5"),
        task(&documented, ""),
        Task { cases: vec![case("4 5 6\n", "15\n"), case("2 3\n", "5")], ..task(&script, "") },
    ] {
        let found = search_beside(&given, None);
        let is_mended =
            found.program.iter().flat_map(Project::files).any(|file| file.text.contains("t += x"));
        assert!(is_mended && tried(&found) >= 200, "{} tried of {given:?}", tried(&found));
    }
}

#[test]
fn tests_with_no_quick_check_are_run_for_each_edit() {
    let found = search(
        TOTAL,
        "def test_a(tmp_path):\n    assert total([4, 5, 6]) == 15\n    assert total([2, 3]) == 5",
    );
    assert_eq!(program_of(&found), Some(FIXED));
}

#[test]
fn what_the_tests_cannot_decide_is_asked_and_a_solution_decides_it() {
    let given = task("def middle(a, b, c):\n    return -1\n", "assert middle(4, 4, 4) == 4\n");
    let unsure = search_beside(&given, None);
    assert_eq!((&unsure.program, &unsure.outcome), (&None, &Some(Outcome::Undecided)));
    assert_eq!(unsure.rounds[0].doubts()[0].others.len(), 1);
    for (solution, fix) in [("def middle(*all): return all[1]", "b"), ("middle = lambda x, y, z: x", "a")] {
        assert_eq!(
            program_of(&search_beside(&given, Some(solution))),
            Some(&*given.code().replace("-1", fix))
        );
    }
}

#[test]
fn an_object_that_is_added_again_is_copied_and_no_question_is_about_addresses() {
    let point = "class Point:\n    def __init__(self, x, y):\n        self.x, self.y = x, y\n    def __eq__(self, other):\n        return self.x == other.x and self.y == other.y\n";
    let walk = "def visited(n):\n    p = Point(0, 0)\n    path = []\n    for i in range(n):\n        path.append(p)\n        p.x += 1\n    return path\n";
    let hash = "    def __hash__(self):\n        return hash((self.x, self.y))\n";
    let in_set = walk.replace("[]", "set()").replace("append", "add");
    let (in_list, in_set) = (format!("{point}{walk}"), format!("{point}{hash}{in_set}"));
    let weak = "assert Point(1, 0) in visited(3)\n";
    for (code, tests) in [(&in_list, "assert visited(2) == [Point(0, 0), Point(1, 0)]\n"), (&in_set, weak)] {
        let found = search_beside(&task(code, tests), None);
        assert_eq!(program_of(&found), Some(&*code.replace("(p)", "(Point(p.x, p.y))")));
    }
    let asked = format!("{:?}", search_beside(&task(&in_list, weak), None).rounds[0].doubts());
    assert!(asked.contains("x=0, y=0") && !asked.contains("0x"), "{asked}");
}

#[test]
fn a_solution_is_asked_about_an_empty_input_that_no_test_has() {
    let code = "def once(xs):\n    kept = xs[0]\n    for x in xs:\n        if x not in kept:\n            kept.append(x)\n    return kept\n";
    let given = task(
        code,
        "assert once([1, 5, 1]) == [1, 5]\nassert once([3, 3, 2, 4]) == [3, 2, 4]\nassert once([]) == []  # hidden",
    );
    let passes = |solution| {
        let found = search_beside(&given, solution);
        found.rounds[0].candidate.as_ref().unwrap().report.as_ref().unwrap().failure().is_none()
    };
    assert!(passes(Some("def once(xs): return list(dict.fromkeys(xs))")) && !passes(None));
}

#[test]
fn a_hidden_test_does_not_guide_it() {
    let tests = "assert double(2) == 4\nassert double(5) == 10  # hidden\nassert double(9) == 18  # hidden";
    let code = "def double(n):\n    return n - 2\n";
    let [with, without] = [tests, "assert double(2) == 4"].map(|tests| search(code, tests));
    assert_eq!(program_of(&with), program_of(&without));
    assert_ne!(program_of(&with), Some(&*code.replace('-', "*")));
}

#[test]
fn variants_that_grow_without_bound_cost_little() {
    let code = "def f(n):\n    s, k = [1], 2\n    while len(s) < n:\n        s += s\n        k *= k\n    return k ** n % 7\n";
    let found = search(code, "assert f(3) == 'never'");
    assert!(found.outcome == Some(Outcome::NoModel) && tried(&found) > 500, "{:?}", found.program);
}

#[test]
fn three_hints_come_from_a_finding_or_from_the_search_and_hold_no_fix() {
    let by_finding = said(&talk(&task(TOTAL, SUMS), &HINTS));
    assert!(
        by_finding[0].starts_with("Look at line 4") && by_finding[1].contains("replaces `t`"),
        "{by_finding:?}"
    );
    assert!(by_finding[2].starts_with("Each pass should build on") && !by_finding.concat().contains("+="));
    let by_search = said(&talk(&task(&FACTORIAL.replace("*= i", "*= n"), PRODUCTS), &HINTS));
    assert!(
        by_search[0].starts_with("Look at line 4") && by_search[1].contains("`n` is `3` and `p` is `9`"),
        "{by_search:?}"
    );
    assert_eq!(by_search[2], "This line uses the wrong variable or value in one place.");
    let unknown = said(&talk(&task("def f(n):\n    return n\n", "assert f(1) == 'one'"), &HINTS));
    assert!(
        unknown[0].starts_with("Start at line 2") && unknown[2].starts_with("No small change"),
        "{unknown:?}"
    );
}

#[test]
fn a_run_is_explained_with_no_model() {
    let told = said(&talk(&task(TOTAL, "assert total([2, 3]) == 5"), &[Topic::Run, Topic::Block(8)]));
    let run = "`total(xs=[2, 3])` is called, and returns 3. The loop on line 3 goes round 2 times. The test fails: `total([2, 3])` gave `3`, and should have given `5`. Line 4 replaces";
    assert!(told[0].starts_with(run) && told[1].contains("Line 4: t = x"), "{told:?}");
}

#[test]
fn a_program_with_no_test_and_no_error_is_asked_what_it_should_do() {
    let given = task("print(1 + 1)", "");
    let outcomes =
        [talk(&given, &HINTS[..1]), search_beside(&given, None)].map(|transcript| transcript.outcome);
    assert_eq!(outcomes, [Some(Outcome::NeedsExpectation), Some(Outcome::NeedsExpectation)]);
}

#[test]
fn a_described_answer_lends_no_words_to_a_string() {
    let body = "def has(word):\n    for c in word:\n        if c in 'aeiou':\n            return True\n";
    let tests = "assert has('apple')\nassert has('sky') == False\nassert has('tree')";
    let found = search(&format!("{body}        else:\n            return False\n"), tests);
    assert_eq!(program_of(&found), Some(&*format!("{body}    return False\n")));
}

#[test]
fn a_line_that_is_moved_does_not_also_stay() {
    let (head, tail) = (
        "def sums(rows):\n    out = []\n",
        "        for x in row:\n            t += x\n        out.append(t)\n    return out\n",
    );
    let found = search(
        &format!("{head}    t = 0\n    for row in rows:\n{tail}"),
        "assert sums([[1, 2], [3, 4]]) == [3, 7]",
    );
    assert_eq!(program_of(&found), Some(&*format!("{head}    for row in rows:\n        t = 0\n{tail}")));
}

#[test]
fn a_hint_gives_no_veiled_test_away() {
    let veiled = blockwise_running::suite::veiled_assertion("assert total([7771, 1]) == 7772");
    let alone = talk(&task(TOTAL, &format!("assert total([4]) == 4\n{veiled}\n")), &HINTS);
    assert!(alone.rounds.is_empty(), "{:?}", said(&alone));
    assert!(
        matches!(alone.outcome, Some(Outcome::NothingToRepair(why)) if why.contains("Only hidden tests"))
    );
    let tests = format!("assert total([4]) == 4\n{veiled}\nassert total([2, 3]) == 5\n");
    let beside = talk(&task(TOTAL, &tests), &HINTS);
    assert!(beside.rounds.len() == 3 && beside.rounds.iter().all(|round| round.entry.test() == Some(2)));
    assert!(talk(&task(TOTAL, &format!("{veiled}\n")), &[Topic::Run]).rounds.is_empty());
}
