use blockwise_repair::checking::{Citation, Judgement, Witness};
use blockwise_running::runner::{Entry, Job, Report, Runner};

use crate::support::{Shared, task, with_engine};

const CODE: &str = "
def half(n):
    return n / 3

def f(xs, name):
    t = 0
    seen = {'a': 1, 'b': 2}
    for i in range(len(xs)):
        if xs[i] > 2:
            t = xs[i]
    r = half(t)
    return t
";

/// The steps: 7 is the call, 8 `t = 0`, 11 and 13 the condition, 14 `t = xs[i]`, 16 calls `half`, and 20 is `return t`.
fn check_all(remarks: &[&str]) -> Vec<String> {
    let task = task(CODE, "assert f([2, 4], 'ann') == 6");
    let words = |Citation { claim, judgement, step, .. }| {
        let judgement = match judgement {
            Judgement::Confirmed => "yes".to_owned(),
            Judgement::Contradicted(truth) => format!("NO, {truth}"),
            Judgement::Unchecked(reason) => format!("unchecked, {reason}"),
        };
        format!("{claim} @{}: {judgement}", step.map_or(0, |step| step + 1))
    };
    with_engine(|run| {
        futures::executor::block_on(async {
            let runner = Shared(run);
            let suite = Report::of(&runner, &task).await.unwrap().suite;
            let job = Job::of_entry(&task, &suite, Entry::Test(0), runner.limits());
            let recording = runner.record(&task, &suite, Entry::Test(0)).await.unwrap();
            let witness =
                Witness::new(&runner, &job, Entry::Test(0), suite.tests.first(), &recording).await.unwrap();
            let mut all = Vec::new();
            for remark in remarks {
                all.push(
                    witness
                        .check(&runner, remark)
                        .await
                        .into_iter()
                        .map(words)
                        .collect::<Vec<_>>()
                        .join(" | "),
                );
            }
            all
        })
    })
}

#[test]
fn claims_are_confirmed_contradicted_or_left_unchecked() {
    let cases = [
        ("[step 14: t = 4]", "t = 4 @14: yes"),
        (
            "[step 14: t = 0]",
            "t = 0 @14: unchecked, that is its value from before this step, which makes it 4",
        ),
        ("[step 14: t = 6]", "t = 6 @14: NO, the recording has 4"),
        ("[étape\u{a0}14\u{202f}: t = 6]", "t = 6 @14: NO, the recording has 4"),
        ("[hatua 14: t = 4]", "t = 4 @14: yes"),
        ("[test 14: t = 6]", "t = 6 @14: unchecked, it may be about another run, and this one has 4"),
        ("[note 14: see above] and [line 14: t = 6]", ""),
        (
            "It should not be, but [step 14: t = 4, i = 0]",
            "t = 4 @14: yes | i = 0 @14: NO, the recording has 1",
        ),
        ("En el paso [step 14: xs[i] = 4] se pierde la suma.", "xs[i] = 4 @14: yes"),
        (
            "At step 11, `t` is **5**.",
            "t = 5 @11: unchecked, it may be about another run, and this one has 0",
        ),
        ("t is 0 at step 11. Then t is 4 at step 15.", "t = 0 @11: yes | t = 4 @15: yes"),
        ("[step 11: xs[i] > 2 is True]", "xs[i] > 2 is True @11: NO, the recording has False"),
        ("[step 14: len(xs) + i is 3]", "len(xs) + i is 3 @14: yes"),
        ("[step 14: name = \"ann\"] [step 14: xs = [2,4]]", "name = 'ann' @14: yes | xs = [2, 4] @14: yes"),
        ("[step 14: xs = [4, 2]]", "xs = [4, 2] @14: NO, the recording has [2, 4]"),
        ("[step 14: seen = {'b': 2, 'a': 1}]", "seen = {'b': 2, 'a': 1} @14: yes"),
        ("[step 16: r = 1.33]", "r = 1.33 @16: yes"),
        ("[step 16: r = 1.0]", "r = 1.0 @16: NO, the recording has 1.3333333333333333"),
        ("[step 20: returns 6]", "returns 6 @20: NO, the recording has 4"),
        ("[step 16: half(4) returns 2]", "half(4) returns 2 @16: NO, the recording has 1.3333333333333333"),
        ("[Schritt 14: t = 5]", "t = 5 @14: NO, the recording has 4"),
        ("【第14步：t = 4】", "t = 4 @14: yes"),
        ("[step 11: t = 4]", "t = 4 @11: NO, the recording has 0"),
        ("After [step 8: t = 0] the loop runs and t becomes 4.", "t = 0 @8: yes"),
        ("[step 14: t == 9 is False]", "t == 9 is False @14: yes"),
        ("[step 14: t, i = 4, 1]", "t, i is (4, 1) @14: yes"),
        ("[step 14: t + i = 99]", "t + i is 99 @14: NO, the recording has 5"),
        (
            "[step 14: t = Foo(3)]",
            "t = Foo(3) @14: unchecked, it gives no plain value, and the recording has 4",
        ),
        ("[step 16: r = 1.4]", "r = 1.4 @16: NO, the recording has 1.3333333333333333"),
        ("[step 99: t = 4]", "t = 4 @0: NO, the run has only 23 steps"),
        ("[step 14: total = 4]", "total = 4 @14: unchecked, the recording has no such value at that step"),
        ("[step 2: t = 4]", "t = 4 @0: unchecked, step 2 is not in the program under test"),
    ];
    let found = check_all(&cases.map(|(remark, _)| remark));
    let wrong: Vec<_> = cases.iter().zip(&found).filter(|((_, expected), found)| expected != found).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn what_is_no_claim_is_never_called_false() {
    let remarks = [
        "At step 14, t should be 6.",
        "If t is 9, the loop ends.",
        "Change it to `t = 1`.",
        "It doesn't make t = 6.",
        "At step 14, t = 2 + 4.",
        "The length of xs is 2.",
        "t is 2 less than the sum.",
        "The answer is 6.",
        "The test expects that f([2, 4], 'ann') returns 6.",
        "f([1], 'bob') returns 0.",
        "We call half(n=9) there.",
        "The test `assert f([2, 4], 'ann') == 6` fails.",
        "Initialize `t = 1` before the loop.",
        "Set t = 1 first.",
        "So `t == 9` is False.",
        "Then t, i = 4, 1.",
        "Step 1 is 3 lines long.",
        "After the fix `t` is 6, and for a single 5 it returns 5.",
        "Tras el arreglo, t = 6.",
        "half(4) returns 2.",
    ];
    let found = check_all(&remarks);
    let wrong: Vec<_> = remarks.iter().zip(&found).filter(|(_, found)| !found.is_empty()).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_hundredth_citation_is_checked_as_the_first_is() {
    let reply = String::from_iter((0..100).map(|value| format!("[step 14: t = {}] ", 104 - value)));
    let found = check_all(&[&format!("{reply}[step 14: i = 1]")]).remove(0);
    assert_eq!((found.matches("NO").count(), found.ends_with("i = 1 @14: yes")), (100, true));
}
