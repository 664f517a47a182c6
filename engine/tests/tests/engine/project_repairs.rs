//! Every method on a project of several files. The replies are model-written.

use blockwise_project::patch::Patch;
use blockwise_project::task::Task;
use blockwise_repair::methods::{Method, Settings};
use blockwise_repair::transcript::{Outcome, Transcript};

use crate::scripted::{as_text, by, fenced, repair_quickly, requests};
use crate::support::{report, task};

const CART: &str = "from pricing import discount\n\n\ndef total(prices, percent):\n    return discount(sum(prices), percent)\n";
const PRICING: &str = "def discount(amount, percent):\n    return amount - percent\n";
const MENDED: &str = "def discount(amount, percent):\n    return amount - amount * percent // 100\n";
const TESTS: &str = "from cart import total\n\n\ndef test_whole():\n    assert total([100], 10) == 90\n\n\n\
    def test_half():\n    assert total([30, 10], 50) == 20\n\n\ndef test_secret():  # hidden\n    assert total([7777], 0) == 7777\n";

fn shop() -> Task {
    let files = [
        ("cart.py", CART),
        ("pricing.py", PRICING),
        ("test_cart.py", TESTS),
        ("unused.py", "NEVER_RUN = 1\n"),
    ];
    files.iter().fold(task("import cart\n", ""), |task, (path, text)| task.with_file(path, text))
}

fn without_search(method: Method) -> Settings {
    Settings { skips_search: true, skips_examples: true, ..by(method, 1) }
}

fn patch(task: &Task, transcript: &Transcript) -> Vec<(String, String)> {
    Patch::between(&task.project, transcript.program.as_ref().unwrap()).new_texts().into_iter().collect()
}

#[test]
fn every_method_sees_the_files_that_ran_and_mends_the_one_at_fault() {
    let fix = fenced(MENDED);
    for method in [Method::Grounded, Method::Plain, Method::Ldb, Method::PyCapsule, Method::Next] {
        let replies = if method == Method::Ldb { vec!["?", &fix] } else { vec![&*fix] };
        let transcript = repair_quickly(without_search(method), &shop(), &replies);
        assert_eq!(transcript.outcome, Some(Outcome::Repaired), "{method:?}");
        assert_eq!(patch(&shop(), &transcript), [("pricing.py".to_owned(), MENDED.to_owned())]);
        let request = as_text(requests(&transcript).last().unwrap());
        assert!(request.contains(CART.trim_end()) && request.contains(PRICING.trim_end()), "{request}");
        assert!(!request.contains("NEVER_RUN") && !request.contains("7777"), "{request}");
    }
}

#[test]
fn each_trace_says_which_file_a_line_is_in() {
    let first_request = |(method, replies): (Method, &[&str])| {
        as_text(requests(&repair_quickly(without_search(method), &shop(), replies))[0])
    };
    insta::assert_snapshot!(
        [(Method::Grounded, &[MENDED][..]), (Method::Ldb, &["?", MENDED]), (Method::Next, &[MENDED])]
            .map(first_request)
            .join("\n\n==========\n\n")
    );
}

#[test]
fn the_search_edits_a_module() {
    let broken = shop().with_file("pricing.py", &MENDED.replace("t - a", "t + a"));
    let transcript = repair_quickly(Settings::default(), &broken, &[]);
    assert_eq!(patch(&broken, &transcript), [("pricing.py".to_owned(), MENDED.to_owned())]);
}

#[test]
fn a_change_to_two_files_arrives_whole() {
    let reply = format!(
        "cart.py\n{}\npricing.py\n{}",
        fenced(&CART.replace("sum(prices)", "sum(list(prices))")),
        fenced(MENDED)
    );
    let transcript = repair_quickly(without_search(Method::Grounded), &shop(), &[&reply]);
    assert_eq!(patch(&shop(), &transcript).len(), 2);
}

#[test]
fn a_module_that_does_not_parse_is_shown_and_mended() {
    let broken = shop().with_file("pricing.py", &MENDED.replace("):", ")"));
    let transcript = repair_quickly(
        without_search(Method::Grounded),
        &broken,
        &[&format!("pricing.py\n{}", fenced(MENDED))],
    );
    assert!(as_text(requests(&transcript)[0]).contains("File `pricing.py`"));
    assert_eq!(patch(&broken, &transcript), [("pricing.py".to_owned(), MENDED.to_owned())]);
}

#[test]
fn the_answer_to_a_doubt_about_a_module_is_a_test_that_runs() {
    let mean = "def mean(xs):\n    return sum(xs) / 2\n";
    let project = task("", "")
        .with_file("stats.py", mean)
        .with_file("test_stats.py", "import stats\nassert stats.mean([1, 2, 3]) == 2\n");
    let transcript =
        repair_quickly(without_search(Method::Grounded), &project, &[&fenced(&mean.replace('2', "len(xs)"))]);
    let doubt = &transcript.rounds[0].candidate.as_ref().unwrap().doubts[0];
    let fixed = project.with_project(transcript.program.clone().unwrap());
    assert_eq!(doubt.call, "mean([])");
    assert_eq!(report(&fixed.with_tests(doubt.test_for(&doubt.fix).unwrap())).score(false), (2, 2));
}
