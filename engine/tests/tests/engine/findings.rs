//! Each rule fires on its example and not on its near miss, on the real engine.

use blockwise_analysis::findings::EXAMPLES;
use blockwise_project::task::Task;
use blockwise_repair::findings::{self, Finding};
use blockwise_repair::methods::attempt::Attempt;
use blockwise_repair::methods::{Method, Settings};
use futures::executor::block_on;

use crate::scripted::{as_text, by, repair_quickly, requests};
use crate::support::{Shared, task, with_engine};

fn found(runner: &Shared<'_>, task: Task) -> Vec<Finding> {
    let attempt = block_on(Attempt::of(runner, task)).unwrap();
    block_on(findings::of_attempt(runner, &attempt))
        .unwrap()
        .into_iter()
        .map(|(_, finding)| finding)
        .collect()
}

#[test]
fn each_example_has_its_kind_first_and_no_near_miss_has_it() {
    let (mut sentences, mut faults) = (String::new(), Vec::new());
    with_engine(|run| {
        for [kind, example, near_miss] in EXAMPLES {
            let [fired, missed] = [example, near_miss].map(|code| found(&Shared(run), task(code, "")));
            match fired.first().filter(|finding| finding.kind == *kind) {
                Some(finding) => {
                    sentences += &format!(
                        "{kind}, line {}, step {}: {}\n",
                        finding.line.number,
                        finding.step + 1,
                        finding.text
                    );
                }
                None => faults.push(format!(
                    "{kind} is not first in {:?}",
                    Vec::from_iter(fired.iter().map(|other| other.kind))
                )),
            }
            faults.extend(
                missed.iter().filter(|finding| finding.kind == *kind).map(|finding| finding.text.clone()),
            );
        }
    });
    assert!(faults.is_empty(), "{faults:#?}\n{sentences}");
    insta::assert_snapshot!(sentences);
}

#[test]
fn the_fixes_of_the_examples_with_a_test_are_tried() {
    let mends = with_engine(|run| {
        let tested = EXAMPLES.iter().filter(|[_, example, _]| example.contains("assert "));
        let unmended = tested.filter(|[_, example, _]| !found(&Shared(run), task(example, ""))[0].mends);
        Vec::from_iter(unmended.map(|[kind, ..]| *kind))
    });
    assert_eq!(mends, ["first_of_equals", "never_filled", "never_true", "output_form"]);
}

#[test]
fn a_model_is_told_what_was_found_and_nothing_that_a_hidden_test_proved() {
    let request = |tests| {
        let given = task("def f(n):\n    return n > 18\n", tests);
        let transcript =
            repair_quickly(Settings { skips_search: true, ..by(Method::Grounded, 1) }, &given, &["?"]);
        as_text(requests(&transcript)[0]).contains("`n` is exactly `18`")
    };
    assert!(request("assert f(18)"));
    assert!(request("assert f(18)\nassert not f(18)  # hidden"));
}
