//! Tests for an exercise, from a right solution: inputs on which small edits of it go wrong, with its own answers.
//! docs/teaching.md describes it.

mod bench;
mod choosing;
pub mod classes;
mod doubts;
mod guesses;
mod histories;
mod inputs;
mod repeated_input;
mod signature;
mod solution;
mod sorting;
mod steps;
mod writing;
mod wrong_versions;

use bench::{Bench, Trial, Watch};
use blockwise_analysis::tree::{Kind, Node, Tree};
use blockwise_project::task::{OutputCase, Task};
use blockwise_running::errand::Call;
use blockwise_running::runner::{EngineError, Report, Runner};
use blockwise_running::suite::{TestCase, TestResult};
use choosing::Chosen;
use signature::Signature;
use solution::Examples;
pub use solution::without_demonstration;
use writing::written;

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Assertion(String),
    Case(OutputCase),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    pub test: Test,
    pub reason: String,
    /// Whether the task may well rule its input out.
    pub is_doubtful: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Proposals {
    pub tests: Vec<Proposal>,
    /// For the teacher, each a sentence or two.
    pub remarks: Vec<String>,
}

/// The task's code is the solution. Its tests, its input and any calls in its texts show what inputs look like.
pub async fn propose(runner: &impl Runner, task: &Task) -> Result<Proposals, EngineError> {
    let mut all = Proposals::default();
    let tree = &Tree::of_each(runner, &[task.project.main_file()]).await?;
    let Some(root) = tree.first().map(Tree::root).filter(|root| root.children().next().is_some()) else {
        all.remarks.push("The solution is empty, or has a syntax error.".to_owned());
        return Ok(all);
    };
    let examples = solution::examples(runner, task).await?;
    let mut functions = solution::functions_to_test(root, &examples.all, &task.description);
    let is_script = solution::is_script(root, task, &examples.all, &functions);
    let task = &if is_script { task.clone() } else { without_demonstration(runner, task).await? };
    let mut bench = Bench::new(runner, task, Watch::Output).await?;
    if is_script {
        functions = vec![root];
        all.remarks.push(
            "A student's prompts are part of the output, so give their exact words in the description."
                .to_owned(),
        );
    } else {
        all.remark_on_helpers(root, &functions);
    }
    let mut handiwork = None;
    for function in functions {
        bench.watches = if is_script { Watch::Output } else { solution::watch_for(function) };
        bench.signature = Signature::of(function, &task.description);
        let trials = all.add_tests_of(function, root, &bench, task, &examples).await?;
        if matches!(bench.watches, Watch::Result | Watch::FirstArgument) {
            handiwork = handiwork.or_else(|| sorting::test_of_handiwork(root, &trials));
        }
    }
    all.tests.extend(handiwork);
    bench.watches = Watch::LastStep;
    for class in solution::classes_to_test(root, &task.description).into_iter().filter(|_| !is_script) {
        all.add_tests_of_class(class, &bench).await?;
    }
    keep_those_that_pass(runner, task, &mut all.tests).await?;
    Ok(all)
}

impl Proposals {
    /// Of one function, or of a whole script. Returns the trials that they were chosen from.
    async fn add_tests_of(
        &mut self,
        function: Node<'_>,
        root: Node<'_>,
        bench: &Bench<'_, impl Runner>,
        task: &Task,
        examples: &Examples,
    ) -> Result<Vec<Trial>, EngineError> {
        let (name, title) = match bench.is_script() {
            true => ("", "the program".to_owned()),
            false => (function.label(), format!("`{}`", function.label())),
        };
        let given = match bench.is_script() {
            true => inputs::of_script(task),
            false => examples.all.iter().filter(|call| call.function == name).cloned().collect(),
        };
        let reads_in_a_loop = bench.is_script() && repeated_input::is_in(root);
        let seeds = match (given.is_empty(), reads_in_a_loop) {
            (false, _) => given.clone(),
            (true, true) => repeated_input::guess(bench, root).await?,
            (true, false) => guesses::likeliest(bench, function).await?,
        };
        let mut calls = inputs::around(&seeds, root);
        calls.extend(inputs::around(&guesses::with_options(bench, &seeds).await?, root));
        if reads_in_a_loop {
            calls = repeated_input::read_whole(bench, calls).await?;
        }
        let trials = bench.try_edits(name, calls).await?;
        if trials.iter().all(|trial| trial.answer.is_err()) {
            let advice = match bench.is_script() {
                true => "Add one input with its output, and propose again.",
                false => {
                    "An assert of your own may show what it takes. If it only prints, its tests are yours to write."
                }
            };
            self.remarks
                .push(format!("No input was found on which {title} gives a short, plain answer. {advice}"));
            return Ok(Vec::new());
        }
        let chosen =
            choosing::choose(&trials, &given, doubts::Doubt::all_for(root, &bench.signature, &trials));
        self.remark_on_catches(&title, &chosen, trials.len());
        self.remark_on_conditions(bench.idle_conditions(name, &trials));
        if given.is_empty() && !seeds[0].arguments.is_empty() {
            self.remarks.push(format!("The kind of input to {title} is a guess. If it is wrong, add a test of your own and propose again."));
        }
        let is_known = |call: &Call| match bench.is_script() {
            true => task.cases.iter().any(|case| case.stdin.trim() == inputs::typed(call).trim()),
            false => examples.tested.contains(call),
        };
        for (trial, reason, is_doubtful) in
            chosen.tests.into_iter().filter(|(trial, ..)| !is_known(&trial.call))
        {
            let test = written(trial, bench, self.tests.len() + 1);
            self.tests.extend(test.map(|test| Proposal { test, reason, is_doubtful }));
        }
        Ok(trials)
    }

    fn remark_on_helpers<'a>(&mut self, root: Node<'a>, tested: &[Node<'a>]) {
        for helper in root.children().filter(|node| node.is(Kind::Function) && !tested.contains(node)) {
            self.remarks.push(format!(
                "`{}` gets no tests. If students are to write it, add an assert that calls it.",
                helper.label()
            ));
        }
    }

    async fn add_tests_of_class(
        &mut self,
        class: Node<'_>,
        bench: &Bench<'_, impl Runner>,
    ) -> Result<(), EngineError> {
        let title = format!("`{}`", class.label());
        let trials = bench.try_edits(class.label(), histories::of(bench, class).await?).await?;
        if trials.iter().all(|trial| trial.answer.is_err()) {
            self.remarks.push(format!(
                "No method of {title} was found to give a short, plain answer. Name its attributes in the description, between backticks, or write its tests yourself."
            ));
            return Ok(());
        }
        let chosen = choosing::choose_histories(&trials);
        self.remark_on_catches(&title, &chosen, trials.len());
        self.remark_on_conditions(bench.idle_conditions(class.label(), &trials));
        let unreached =
            histories::unreached(class, &Vec::from_iter(chosen.tests.iter().map(|(trial, ..)| &trial.call)));
        if !unreached.is_empty() {
            self.remarks.push(format!(
                "No test reaches `{}` of {title}, so add asserts of your own.",
                unreached.join("`, `")
            ));
        }
        self.remarks.push(format!(
            "The arguments for {title} are a guess. Untick a test if your description leaves its answer open."
        ));
        for (trial, reason, is_doubtful) in chosen.tests {
            let test = written(trial, bench, self.tests.len() + 1);
            self.tests.extend(test.map(|test| Proposal { test, reason, is_doubtful }));
        }
        Ok(())
    }

    fn remark_on_conditions(&mut self, mut lines: Vec<usize>) {
        lines.dedup();
        self.remarks.extend(lines.into_iter().map(|line| {
            format!("No input showed what the condition on line {line} is for. If it matters, add a test of your own.")
        }));
    }

    fn remark_on_catches(
        &mut self,
        title: &str,
        Chosen { caught, catchable, .. }: &Chosen<'_>,
        inputs: usize,
    ) {
        self.remarks.push(format!(
            "The ticked tests of {title} catch {caught} of the {catchable} small edits that any of {inputs} inputs shows to be wrong."
        ));
    }
}

/// The answers came from quick checks, and only the real runner's word counts.
async fn keep_those_that_pass(
    runner: &impl Runner,
    task: &Task,
    tests: &mut Vec<Proposal>,
) -> Result<(), EngineError> {
    let mut alone = Task { cases: Vec::new(), skip_doctests: true, ..task.with_tests("") };
    // An answer that is drawn at random would pass again with the same seed.
    alone.project.seed = alone.project.seed.wrapping_add(1);
    for proposal in std::mem::take(tests) {
        let task = match &proposal.test {
            Test::Assertion(text) => alone.with_tests(text),
            Test::Case(case) => Task { cases: vec![case.clone()], ..alone.clone() },
        };
        let report = Report::verdict(runner, &task, false).await?;
        let is_it =
            |test: &TestCase| test.session.is_none() || Some(test.id.path()) == task.project.tests_path();
        let own = report.suite.tests.iter().position(is_it);
        tests.extend(own.is_some_and(|at| report.results[at] == TestResult::Passed).then_some(proposal));
    }
    Ok(())
}
