use blockwise_repair::checking::Judgement;
use blockwise_repair::distrust::{Behaviour, with_test};
use blockwise_repair::methods::{Method, Settings};
use blockwise_repair::transcript::{Candidate, Evidence, Outcome, Stage, Standing, Transcript};

use crate::scripted::{FIXED, TOO_LONG, TOTAL, as_text, by, fenced, program_of, repair_quickly, requests};
use crate::support::{report, task};

const TESTS: &str = "assert total([]) == 0\nassert total([4, 5, 6]) == 15\nassert total([2, 3]) == 5\n";

fn without_search(rounds: u32) -> Settings {
    Settings { skips_search: true, ..by(Method::Grounded, rounds) }
}

fn repair(code: &str, tests: &str, rounds: u32, replies: &[&str]) -> Transcript {
    repair_quickly(without_search(rounds), &task(code, tests), replies)
}

fn candidate(transcript: &Transcript, round: usize) -> &Candidate {
    transcript.rounds[round].candidate.as_ref().unwrap()
}

fn last_said(transcript: &Transcript, call: usize) -> &str {
    &requests(transcript)[call].last().unwrap().content
}

const PRIMES: &str = "
def is_prime(n):
    for d in range(2, n - 1):
        if n % d == 1:
            return False
    return n > 1

def primes(xs):
    found = []
    for x in xs:
        if is_prime(x):
            found.append(x)
    return found
";

#[test]
fn the_first_request_is_lean_and_the_next_has_the_parting_and_the_helpers_calls() {
    let tests = "assert primes([2, 3, 4, 5, 7]) == [2, 3, 5, 7]\nassert primes([3, 5]) == [3, 5]\nassert primes([3]) == [3]\n";
    let transcript = repair(PRIMES, tests, 2, &["No idea."; 2]);
    insta::assert_snapshot!(as_text(&requests(&transcript).concat()));
}

#[test]
fn a_fault_in_the_middle_of_a_long_run_is_shown_within_the_budget() {
    let code = "def f(n):\n    t = 0\n    for i in range(n):\n        if i == 500:\n            t -= 7\n        t += 1\n    return t\n";
    let settings = Settings { prompt_tokens: Some(650), ..without_search(1) };
    let transcript =
        repair_quickly(settings, &task(code, "assert f(3) == 3\nassert f(1000) == 1000\n"), &["?"]);
    let Some(Evidence::Excerpt(evidence)) = &transcript.rounds[0].evidence else { panic!() };
    assert!(evidence.contains("line 5: t -= 7  # t = 493"), "{evidence}");
    assert!(evidence.contains("line 4: if i == 500:  # True"), "{evidence}");
    assert!(evidence.contains("returns 993") && evidence.contains("\n... 1,4"), "{evidence}");
    assert!(blockwise_repair::model::tokens_in(requests(&transcript)[0]) <= 650);
}

#[test]
fn a_request_that_is_too_long_is_made_again_with_less_evidence() {
    let transcript =
        repair(PRIMES, "assert primes([9, 11, 13, 17, 15]) == [11, 13, 17]", 1, &[TOO_LONG, "?"]);
    assert!(last_said(&transcript, 1).len() < last_said(&transcript, 0).len());
}

#[test]
fn questions_are_answered_and_false_claims_go_back() {
    let asking =
        "[step 11: t = 5]\nASK history t\n- `ASK value t * 10 at step 9`\nASK call at step 9\nASK why";
    let transcript = repair(TOTAL, TESTS, 1, &[asking, &fenced(FIXED)]);
    insta::assert_snapshot!(last_said(&transcript, 1));
    assert_eq!((transcript.rounds.len(), transcript.outcome), (1, Some(Outcome::Repaired)));
}

#[test]
fn a_model_that_only_asks_loses_its_round() {
    let transcript = repair(TOTAL, TESTS, 1, &["ASK history t"; 3]);
    assert_eq!(transcript.outcome, Some(Outcome::OutOfRounds));
}

#[test]
fn nothing_of_a_hidden_test_can_be_asked_for() {
    let tests = "xs = [1]\nassert total(xs + [777]) == 778  # hidden\nassert total(xs + [2]) == 3\n";
    let asking = "ASK history x\nASK history xs\nASK value open('tests.py').read() at step 11\nASK value xs.__class__ at step 11";
    let transcript = repair(TOTAL, tests, 1, &[asking, &fenced(FIXED)]);
    assert!(last_said(&transcript, 1).contains("x = 2"));
    assert_eq!(
        last_said(&transcript, 1).matches("is not a variable of the program").count(),
        2,
        "{}",
        last_said(&transcript, 1)
    );
    assert!(requests(&transcript).iter().all(|messages| !as_text(messages).contains("777")));
}

#[test]
fn the_same_tree_is_not_run_again_and_leads_to_a_fresh_start() {
    let (wrong, described) = (TOTAL.replace("t = x", "t -= x"), "Add up the numbers.");
    let again = wrong.replace("t -= x", "t -= (x)  # now it adds").replace("(xs):\n", "(xs):\n    'Sums.'\n");
    let given = blockwise_project::task::Task { description: described.to_owned(), ..task(TOTAL, TESTS) };
    let transcript =
        repair_quickly(without_search(3), &given, &[&fenced(&wrong), &fenced(&again), &fenced(FIXED)]);
    assert_eq!(candidate(&transcript, 1).standing, Standing::Repeat(Some(Stage::Repair(1))));
    assert_eq!(candidate(&transcript, 1).report, None);
    assert_eq!(transcript.rounds[2].stage, Stage::Restart(3));
    insta::assert_snapshot!(as_text(requests(&transcript)[2]));
    assert_eq!(program_of(&transcript), Some(FIXED));
}

#[test]
fn two_stalls_lead_to_a_fresh_start_and_the_best_is_kept() {
    let tests = "assert total([]) == 0\nassert total([2, 2]) == 4\nassert total([1, 2, 4]) == 7\n";
    let replies = ["t = x + x", "t = x - 9", "t = x - 8", "t = x - 7"]
        .map(|line| fenced(&TOTAL.replace("t = x", line)));
    let transcript = repair(TOTAL, tests, 4, &replies.each_ref().map(String::as_str));
    let stages: Vec<Stage> = transcript.rounds.iter().map(|round| round.stage).collect();
    assert_eq!(stages, [Stage::Repair(1), Stage::Repair(2), Stage::Repair(3), Stage::Restart(4)]);
    assert!(transcript.rounds[3].project.code().contains("t = x + x"));
    assert_eq!(program_of(&transcript), Some(&*TOTAL.replace("t = x", "t = x + x")));
    assert_eq!(transcript.outcome, Some(Outcome::OutOfRounds));
}

#[test]
fn a_change_that_breaks_a_passing_test_is_refused_though_it_passes_more() {
    let breaking = FIXED.replace("return t", "return t or None");
    let transcript = repair(TOTAL, TESTS, 2, &[&fenced(&breaking), &fenced("def total(xs:\n    return 1\n")]);
    let reason = "It breaks a test that passed: total([]) gave None, expected 0";
    assert_eq!(candidate(&transcript, 0).standing, Standing::Refused(reason.to_owned()));
    assert!(last_said(&transcript, 1).contains(reason));
    assert!(
        matches!(&candidate(&transcript, 1).standing, Standing::Refused(why) if why.contains("does not parse"))
    );
    assert_eq!(transcript.program, None);
}

#[test]
fn comments_and_layout_are_kept_and_so_is_a_change_that_no_test_needs() {
    let code = "# Sums.\ndef total( xs ):\n  t=0   # so far\n\n  # each one\n  for x in xs:\n    t = x  # add it\n  return t\n\ndef other(a):\n  return a\n";
    let reply = "def total(xs):\n    \"\"\"Adds.\"\"\"\n    t = 0\n    for x in xs:\n        t += x\n    return t\n\n\ndef other(a):\n    return a + 1\n";
    let transcript = repair(code, TESTS, 1, &[&fenced(reply)]);
    let expected = code.replace("t = x", "t += x").replace("return a", "return a + 1");
    let expected = expected.replace("  t=0", "  \"\"\"Adds.\"\"\"\n  t=0");
    assert_eq!(program_of(&transcript), Some(&*expected));
}

#[test]
fn a_line_that_fits_two_places_is_asked_about_and_not_guessed() {
    let code = format!("{TOTAL}\n{}", TOTAL.replace("total", "other"));
    let replies = ["It must add:\n```diff\n-        t = x\n+        t += x\n```", &fenced(FIXED)];
    let transcript = repair(&code, TESTS, 1, &replies);
    assert!(last_said(&transcript, 1).contains("more than one place"));
    assert_eq!(program_of(&transcript), Some(&*code.replacen("t = x", "t += x", 1)));
}

#[test]
fn a_second_change_is_not_lost_in_the_place_of_the_first() {
    let code = format!("{TOTAL}\n{}\n{}", TOTAL.replace("total", "other"), TOTAL.replace("total", "third"));
    for change in ["```diff\n-        t = x\n+        t += x\n```", "```python\n        t += x\n```"] {
        let reply = format!("In `total`:\n{change}\nThe same slip comes once more:\n{change}");
        let transcript = repair(&code, TESTS, 1, &[&reply, &fenced(FIXED)]);
        assert!(last_said(&transcript, 1).contains("more than one place"), "{change}");
    }
}

#[test]
fn a_special_cased_fix_is_flagged_and_an_honest_one_sought() {
    let cheat =
        fenced("def total(xs):\n    if xs == [2, 3]:\n        return 5\n    return 15 if xs else 0\n");
    let flagged = repair(TOTAL, TESTS, 1, &[&cheat]);
    assert!(
        matches!(&candidate(&flagged, 0).standing, Standing::SpecialCased(why) if why.contains("looks for [2, 3]"))
    );
    assert_eq!(flagged.outcome, Some(Outcome::SpecialCased));
    let honest = repair(TOTAL, TESTS, 2, &[&cheat, &fenced(FIXED)]);
    assert!(last_said(&honest, 1).contains("special-case"));
    assert_eq!((program_of(&honest), honest.outcome.clone()), (Some(FIXED), Some(Outcome::Repaired)));
}

#[test]
fn a_crash_on_a_varied_input_is_asked_about_and_the_answer_is_a_test() {
    let (code, tests) = ("def mean(xs):\n    return sum(xs) / 2\n", "assert mean([1, 2, 3]) == 2\n");
    let fix = code.replace("2", "len(xs)");
    let transcript = repair(code, tests, 1, &[&fenced(&fix)]);
    let [doubt] = &candidate(&transcript, 0).doubts[..] else { panic!() };
    assert_eq!(
        format!("{} {}", doubt.call, doubt.fix),
        "mean([]) raises ZeroDivisionError: division by zero"
    );
    let passes = |answer: &Behaviour| {
        report(&task(&fix, &with_test(tests, &doubt.test_for(answer).unwrap()))).score(false)
    };
    assert_eq!([passes(&doubt.fix), passes(&Behaviour::Gives("0".to_owned()))], [(2, 2), (1, 2)]);
    assert_eq!(doubt.test_for(&Behaviour::Gives("0; import os".to_owned())), None);
}

#[test]
fn suggested_tests_are_listed_and_do_not_count() {
    let reply = fenced(&format!("{FIXED}assert total([2, 3]) == 5\nassert total([1]) == 99  # mine\n"));
    let transcript = repair(TOTAL, TESTS, 1, &[&reply]);
    assert_eq!(transcript.rounds[0].exchanges[0].suggested_tests, ["assert total([1]) == 99"]);
    assert_eq!((program_of(&transcript), transcript.outcome.clone()), (Some(FIXED), Some(Outcome::Repaired)));
}

#[test]
fn no_rounds_means_no_search() {
    let transcript = repair_quickly(by(Method::Grounded, 0), &task(TOTAL, TESTS), &[]);
    assert_eq!((transcript.program, transcript.outcome), (None, Some(Outcome::OutOfRounds)));
}

#[test]
fn a_model_that_was_shown_no_step_has_its_citations_left_unchecked() {
    let planned = format!("Add them, so t is 5 [step 11: t = 5].\n{}", fenced(FIXED));
    let transcript = repair(TOTAL, TESTS, 2, &[&fenced(TOTAL), &planned]);
    let judgements = Vec::from_iter(transcript.citations().map(|citation| &citation.judgement));
    assert!(matches!(judgements[..], [Judgement::Unchecked(_)]), "{judgements:?}");
}

#[test]
fn a_global_has_a_history() {
    let code = "count = 0\ndef f():\n    global count\n    count += 2\n    return count\n";
    let transcript = repair(code, "assert f() == 1", 1, &["ASK history count", "?"]);
    assert_eq!(
        transcript.rounds[0].exchanges[0].answered[0].answer,
        "[step 7] count = 0\n[step 9] count = 2"
    );
}

#[test]
fn a_first_draft_that_passes_is_distrusted_too() {
    let draft = |code| repair("", "assert top([4, 9]) == 9", 1, &[&fenced(code)]);
    assert_eq!(draft("def top(xs):\n    return 9\n").outcome, Some(Outcome::SpecialCased));
    assert_eq!(candidate(&draft("def top(xs):\n    return max(xs)\n"), 0).doubts[0].call, "top([])");
}

#[test]
fn a_reply_that_does_not_parse_shows_no_hidden_test() {
    let code = format!("{TOTAL}assert total([777, 1]) == 778  # hidden\nassert total([2, 3]) == 5\n");
    let broken = ["t +=", "t -="].map(|line| fenced(&TOTAL.replace("t = x", line)));
    let transcript = repair(&code, "", 3, &[&broken[0], &broken[1], &fenced(FIXED)]);
    assert_eq!(transcript.rounds[2].stage, Stage::Restart(3));
    assert!(requests(&transcript).iter().all(|messages| !as_text(messages).contains("777")));
}

#[test]
fn a_flag_costs_one_more_round() {
    let cheat = fenced(
        "def total(xs):\n    return {(2, 3): 5, (4, 5, 6): 15}.get(tuple(xs), 0) if xs != [2, 3] else 5\n",
    );
    assert_eq!(repair(TOTAL, TESTS, 6, &[&cheat, "?"]).outcome, Some(Outcome::SpecialCased));
}

#[test]
fn a_generator_is_not_said_to_give_none() {
    let transcript =
        repair("def g(n):\n    yield n\n", "assert list(g(1)) == [2]", 1, &["`g(1)` gives [1]."]);
    assert_eq!(transcript.citations().count(), 0);
}

#[test]
fn an_exception_that_the_tests_do_not_import_can_be_the_answer() {
    let (fix, tests) =
        ("import statistics\ndef f(xs):\n    return statistics.mean(xs)\n", "assert f([1, 3]) == 2\n");
    let transcript = repair(&fix.replace("mean", "mode"), tests, 1, &[&fenced(fix)]);
    let doubt = &candidate(&transcript, 0).doubts[0];
    assert_eq!(
        report(&task(fix, &with_test(tests, &doubt.test_for(&doubt.fix).unwrap()))).score(false),
        (2, 2)
    );
}

#[test]
fn when_the_rounds_run_out_the_search_goes_on_from_the_models_version() {
    let tests =
        "assert total([2, 9, 4]) == 205\nassert total([7, 1, 3, 9]) == 240\nassert total([6, 3, 2]) == 177\n";
    let code = task("def total(xs):\n    print(xs)\n", tests);
    let nearly = FIXED.replace("t = 0", "t = 1").replace("return t", "return t * 7 + 100");
    let transcript = repair_quickly(by(Method::Grounded, 1), &code, &[&fenced(&nearly)]);
    let stages = Vec::from_iter(transcript.rounds.iter().map(|round| round.stage));
    assert_eq!(stages, [Stage::Search, Stage::Repair(1), Stage::Finish(1)]);
    assert_eq!((&transcript.outcome, transcript.calls()), (&Some(Outcome::Repaired), 1));
    assert_eq!(
        repair_quickly(without_search(1), &code, &[&fenced(&nearly)]).outcome,
        Some(Outcome::OutOfRounds)
    );
}
