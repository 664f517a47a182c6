use std::cell::{Cell, RefCell};
use std::future::{pending, poll_fn};
use std::sync::Arc;
use std::task::Poll;

use blockwise_models::comparison;
use blockwise_models::conversation::Conversation;
use blockwise_models::results::{News, Results, run_all};
use blockwise_models::run::{Run, RunRequest};
use blockwise_models::sharing::place_at;
use blockwise_models::wish::Wish;
use blockwise_project::limits::Limits;
use blockwise_project::task::{OutputCase, Task};
use blockwise_recording::Recording;
use blockwise_recording::ending::Ending;
use blockwise_repair::transcript::Stage;
use blockwise_running::parser::{ParseRequest, Parser, RawAnswer};
use blockwise_running::runner::{EngineError, Entry, Job, OrderEffect, Runner, Tracing, Work};
use blockwise_running::suite::{Suite, TestResult, veiled_assertion, veiled_set_up};
use blockwise_sharing::bug_report::BugReport;
use blockwise_sharing::bundle::Bookmark;
use futures::executor::block_on;

use super::{PROGRAM, TESTS};
use crate::scripted::{FIXED, TOTAL};
use crate::support::{Native, Shared, task, with_engine};

/// With `TOTAL`, the middle two fail.
const FOUR_TESTS: &str =
    "assert total([]) == 0\nassert total([2, 3]) == 5\nassert total([1, 1]) == 2\nassert total([4]) == 4\n";

/// All purses share their coins.
const PURSE: &str = "class Purse:\n    coins = []\n    def add(self, coin):\n        self.coins.append(coin)\n        return sum(self.coins)\n";

/// What the page has been told.
#[derive(Default)]
struct Page {
    results: Results,
    run: Option<Arc<Run>>,
    step: Option<usize>,
    /// How many results there were each time that they were drawn.
    drawn: Vec<usize>,
}

fn judged(results: &Results) -> usize {
    results.report.results.iter().filter(|result| result.is_evidence()).count()
}

/// Its two tests in the Tests tab are graded in one run, and each pair of input and output in another.
fn with_two_cases() -> Task {
    let case = OutputCase::default();
    Task {
        cases: vec![case.clone(), case],
        ..task(TOTAL, "assert total([]) == 0\nassert total([2, 3]) == 5\n")
    }
}

impl Page {
    fn run_of_test(&self, test: usize) -> Arc<Run> {
        let request = RunRequest::new(self.results.task.clone(), Entry::Test(test));
        Arc::new(block_on(request.record(&Native, &self.results)).unwrap())
    }

    fn run(&self) -> &Run {
        self.run.as_ref().unwrap()
    }
}

fn run_with<Pause: Future + Unpin>(
    runner: &impl Runner,
    task: &Task,
    wish: Wish,
    pause: impl Fn() -> Pause,
) -> (Page, Result<(), EngineError>) {
    let page = RefCell::new(Page::default());
    let tell = |news| {
        let page = &mut *page.borrow_mut();
        match news {
            News::Results(results) => {
                page.drawn.push(judged(&results));
                page.results = *results;
            }
            News::Show(run, step) => (page.run, page.step) = (Some(run), step),
        }
    };
    let ending = block_on(run_all(runner, task, wish, pause, tell));
    (page.take(), ending)
}

fn run(code: &str, tests: &str, wish: Wish) -> Page {
    let (page, ending) = with_engine(|run| run_with(&Shared(run), &task(code, tests), wish, pending::<()>));
    ending.unwrap();
    page
}

/// Hands its third test to the function.
struct ThirdTest<F>(F);

impl<F> Parser for ThirdTest<F> {
    async fn send(&self, request: ParseRequest) -> Result<RawAnswer, EngineError> {
        Native.send(request).await
    }
}

impl<F: AsyncFn(Job) -> Result<Recording, EngineError>> Runner for ThirdTest<F> {
    async fn discover(&self, task: &Task) -> Result<Suite, EngineError> {
        Native.discover(task).await
    }

    fn limits(&self) -> Limits {
        Native.limits()
    }

    async fn execute(&self, job: Job, tracing: Tracing) -> Result<Recording, EngineError> {
        if job.work == Work::Case(0) { self.0(job).await } else { Native.execute(job, tracing).await }
    }
}

#[test]
fn a_failure_is_shown_before_the_test_that_was_watched() {
    let watching = |name: &str| Wish { watched: Some(format!("assert total({name}")), ..Wish::default() };
    assert_eq!(run(TOTAL, FOUR_TESTS, watching("[4]) == 4")).run().entry, Entry::Test(1));
    assert_eq!(run(TOTAL, FOUR_TESTS, watching("[1, 1]) == 2")).run().entry, Entry::Test(2));
    assert_eq!(run(FIXED, FOUR_TESTS, watching("[4]) == 4")).run().entry, Entry::Test(3));
}

#[test]
fn a_links_step_counts_only_in_the_run_that_it_names() {
    let open = |entry| {
        let page = run(
            TOTAL,
            FOUR_TESTS,
            Wish {
                place: Bookmark { entry: Some(entry), step: Some(3), ..Bookmark::default() },
                watched: None,
            },
        );
        assert_eq!(page.results.summary(Some(page.run())), "2 of 4 pass");
        (page.run().entry, page.step)
    };
    assert_eq!(open(Entry::Test(3)), (Entry::Test(3), Some(3)));
    assert_eq!(open(Entry::Script), (Entry::Interactive, Some(3)));
    assert_eq!(open(Entry::Test(9)), (Entry::Test(1), None));
}

#[test]
fn a_link_names_a_run_and_a_step_only_if_run_would_show_others() {
    let page = run(TOTAL, FOUR_TESTS, Wish::default());
    let named = |run: &Run, further| {
        let place = place_at(Bookmark::default(), run, run.opening_step() + further, &page.results, false);
        (place.entry, place.names_step())
    };
    assert_eq!(named(page.run(), 0), (None, false));
    assert_eq!(named(page.run(), 1), (Some(Entry::Test(1)), true));
    assert_eq!(named(&page.run_of_test(0), 0), (Some(Entry::Test(0)), false));
}

#[test]
fn a_link_finds_its_test_and_step_after_others_are_put_before_them() {
    let page = run(TOTAL, FOUR_TESTS, Wish::default());
    let shared = &page.run_of_test(3);
    let step = shared.opening_step() + 2;
    let place = place_at(Bookmark::default(), shared, step, &page.results, false);
    let later = run(
        &format!("unused = 0\n{TOTAL}"),
        &format!("assert total([9])\n{FOUR_TESTS}"),
        Wish { place, watched: None },
    );
    assert_eq!((&later.run().title, later.step), (&shared.title, Some(step + 1)));
}

#[test]
fn a_program_with_no_tests_runs_as_a_script() {
    let page = run("1 / 0", "", Wish::default());
    assert_eq!(page.run().entry, Entry::Interactive);
    assert!(page.results.summary(Some(page.run())).starts_with("ZeroDivisionError"));
}

#[test]
fn quick_results_are_drawn_together_and_a_slow_test_does_not_hold_them_up() {
    let pauses_to_come = Cell::new(0);
    let runner = ThirdTest(async |job| {
        pauses_to_come.set(1);
        poll_fn(|_| if pauses_to_come.get() > 0 { Poll::Pending } else { Poll::Ready(()) }).await;
        Native.execute(job, Tracing::Tally).await
    });
    let pause = || {
        poll_fn(|_| {
            pauses_to_come.set(pauses_to_come.get() - 1);
            Poll::Ready(())
        })
    };
    assert_eq!(run_with(&runner, &with_two_cases(), Wish::default(), pause).0.drawn, [2, 4]);
}

#[test]
fn stopping_shows_the_stopped_test_and_runs_no_more() {
    let runner = ThirdTest(async |_| Ok(Recording::decode(&[], Ending::Stopped)));
    let (page, _) = run_with(&runner, &with_two_cases(), Wish::default(), pending::<()>);
    assert_eq!((page.run().entry, judged(&page.results)), (Entry::Test(2), 3));
}

#[test]
fn the_results_so_far_outlast_the_engines_failure() {
    let runner = ThirdTest(async |_| Err(EngineError("no network".into())));
    let (page, ending) = run_with(&runner, &with_two_cases(), Wish::default(), pending::<()>);
    assert_eq!(ending, Err(EngineError("no network".into())));
    assert_eq!(judged(&page.results), 2);
}

#[test]
fn a_kept_run_is_found_for_the_same_code_of_the_users() {
    let page = run(TOTAL, FOUR_TESTS, Wish::default());
    let (third, mut results) = (page.run_of_test(2), page.results);
    results.keep(&third);
    let request =
        RunRequest::new(Task { description: "Retold.".into(), ..results.task.clone() }, Entry::Test(2));
    assert_eq!(results.kept_run(&request).unwrap().entry, Entry::Test(2));
    assert!(results.kept_run(&RunRequest { candidate_of_round: Some(Stage::Search), ..request }).is_none());
    assert!(results.kept_run(&RunRequest::new(task(FIXED, FOUR_TESTS), Entry::Test(2))).is_none());
}

#[test]
fn runs_are_kept_only_while_there_is_room() {
    let page = run(
        "def f():\n    for i in range(2000):\n        text = str(i) * 50\n",
        "assert f()",
        Wish::default(),
    );
    let (long, mut results) = (page.run.unwrap(), page.results);
    let fit = (24 << 20) / long.recording.log_bytes();
    (0..fit + 2).for_each(|_| results.keep(&long));
    assert_eq!(results.kept.len(), fit);
}

#[test]
fn the_test_on_show_is_run_alone_first_and_then_the_failing_ones() {
    let code = "def add(item, basket=[]):\n    basket.append(item)\n    return basket\n";
    let page = run(
        code,
        "assert add(1) == [1]\nassert len(add(2)) == 2\nassert add(3) == [3]\nassert add(4) == [4]",
        Wish::default(),
    );
    let (last, mut results, mut order) = (page.run_of_test(3), page.results, Vec::new());
    while let Some(test) = results.next_to_run_alone(Some(&last)) {
        let effect = block_on(results.report.order_effect(&Native, &results.task, test)).unwrap();
        results.order_effects.insert(test, effect);
        order.push((test, effect.unwrap()));
    }
    assert_eq!(
        order,
        [(3, OrderEffect::PassesAlone), (2, OrderEffect::PassesAlone), (1, OrderEffect::FailsAlone)]
    );
}

#[test]
fn suspects_need_a_pass_and_a_failure_of_the_code_on_show() {
    let (mixed, failing) =
        (run(TOTAL, FOUR_TESTS, Wish::default()), run(TOTAL, "assert total([1, 1]) == 2", Wish::default()));
    let suspects = mixed.results.suspects(mixed.run());
    assert_eq!(suspects.lines_in(PROGRAM).into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0, 4);
    assert!(suspects.lines_in(TESTS).is_empty());
    assert!(mixed.results.suspects(failing.run()).is_empty());
    assert!(failing.results.suspects(failing.run()).is_empty());
}

#[test]
fn a_failure_is_compared_with_the_nearest_pass_first() {
    let page = run(TOTAL, FOUR_TESTS, Wish::default());
    let rivals = comparison::rivals(page.run(), &Conversation::default(), &page.results);
    assert_eq!(
        Vec::from_iter(rivals.iter().map(|rival| &*rival.label)),
        [
            "Passes: assert total([]) == 0",
            "Passes: assert total([4]) == 4",
            "Fails: assert total([1, 1]) == 2"
        ]
    );
    assert_eq!(comparison::chosen(&rivals, Some(&rivals[2].id)), Some(&rivals[2]));
    assert_eq!(comparison::chosen(&rivals[..2], Some(&rivals[2].id)), Some(&rivals[0]));
}

#[test]
fn nothing_on_show_gives_a_veiled_test_away() {
    let veiled = veiled_assertion("assert total([7771, 1]) == 7772");
    for (tests, entry) in [
        (format!("{veiled}\nassert total([4]) == 4\n"), Entry::Test(1)),
        (format!("{veiled}\n"), Entry::Interactive),
    ] {
        let page = run(TOTAL, &tests, Wish::default());
        assert_eq!((page.results.report.first_failure(), page.run().entry), (Some(0), entry));
        let request = RunRequest::new(page.results.task.clone(), Entry::Interactive);
        let script = block_on(request.record(&Native, &page.results)).unwrap();
        for Run { recording, .. } in [page.run(), &script] {
            for step in 0..recording.steps().len() {
                for (_, value) in recording.variables(recording.step(step).frame, step) {
                    assert!(!recording.repr(value, step, 99).contains("777"), "{tests}");
                }
            }
        }
    }
}

#[test]
fn a_visible_test_shows_nothing_that_a_veiled_one_left_behind() {
    let (set_up, veiled) =
        (veiled_set_up("p = Purse()\np.add(7771)"), veiled_assertion("assert p.add(1) == 7772"));
    let tests = format!("{set_up}\n{veiled}\nassert Purse().add(2) == 2\nassert Purse().add(3) == 3\n");
    // A student can hide a visible test from the model.
    for tests in [tests.replace("2\n", "2  # hidden\n").replace("3\n", "3  # hidden\n"), tests] {
        let page = run(PURSE, &tests, Wish::default());
        let Results { task, report, .. } = &page.results;
        assert_eq!(report.tally(), "1 of 3 pass");
        assert_eq!(report.shown_result(task, 1), None);
        assert!(report.shown_result(task, 2).unwrap().summary().ends_with("gave 5, expected 3"));
        assert_eq!(page.run().title, "Without the hidden tests: assert Purse().add(2) == 2");
        for Run { recording, result, .. } in [page.run(), &page.run_of_test(2)] {
            assert!(!result.summary().contains("777"), "{result:?}");
            for step in 0..recording.steps().len() {
                for (name, value) in recording.variables(recording.step(step).frame, step) {
                    assert!(name != "p" && !recording.repr(value, step, 99).contains("777"), "{name}");
                }
            }
        }
    }
}

#[test]
fn a_failure_after_a_veiled_test_is_not_told_while_tests_run_or_after_a_stop() {
    let tests = format!("{}\nassert Purse().add(2) == 0\n", veiled_assertion("assert Purse().add(7771)"));
    let task = Task { cases: vec![OutputCase::default()], ..task(PURSE, &tests) };
    let stopped = ThirdTest(async |_| Ok(Recording::decode(&[], Ending::Stopped)));
    let broken = ThirdTest(async |_| Err(EngineError("gone".to_owned())));
    let pages = [
        run_with(&stopped, &task, Wish::default(), pending::<()>).0,
        run_with(&broken, &task, Wish::default(), pending::<()>).0,
    ];
    for Page { results, .. } in pages {
        let summaries = Vec::from_iter(results.report.results.iter().map(TestResult::summary));
        assert!(summaries[0] == "Passed" && summaries[1].starts_with("Not run"), "{summaries:?}");
    }
}

#[test]
fn a_report_does_not_spell_out_a_veiled_pair() {
    let case = OutputCase { stdin: "7771".into(), expected: "7772".into(), hidden: true, veiled: true };
    let task = Task { cases: vec![case], ..task("print(input())", "") };
    let (bundle, tested) = (&task.clone().into(), Some(&crate::support::report(&task)));
    let markdown = BugReport { bundle, link: None, tested, shown: None, transcripts: &[] }.markdown();
    assert!(markdown.contains("A hidden test") && !markdown.contains("777"), "{markdown}");
}
