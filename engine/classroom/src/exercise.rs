//! An exercise as its teacher works on it, and the task that her students get.

use blockwise_analysis::tree::Tree;
use blockwise_project::project::{FileKind, Project};
use blockwise_project::task::{OutputCase, Task};
use blockwise_project::text::count;
use blockwise_repair::proposing::{self, Proposal, Test};
use blockwise_running::runner::{EngineError, Report, Runner};
use blockwise_running::suite::{HIDDEN_MARK, TestResult, is_marked_hidden};
use blockwise_sharing::bundle::Bundle;
use serde::{Deserialize, Serialize};

use crate::hidden_code::{self, HiddenCode};
use crate::sheet::Cell;
use crate::starter::starter;

/// Browser storage holds this, so a field is never renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Exercise {
    /// The description, her solution, her own tests and any data files.
    pub solved: Task,
    pub starter: String,
    /// The starter code as it was last written for her. While she leaves it so, it follows the solution.
    pub written_starter: String,
    pub rows: Vec<Row>,
}

/// A test that was proposed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Row {
    /// The assertion, or else the input.
    pub text: String,
    /// What a script should print for that input.
    pub output: Option<String>,
    pub reason: String,
    pub is_kept: bool,
    pub is_hidden: bool,
    /// She has changed it, so proposing again leaves it there.
    pub is_edited: bool,
}

impl From<Proposal> for Row {
    fn from(Proposal { test, reason, is_doubtful }: Proposal) -> Self {
        let (text, output) = match test {
            Test::Assertion(text) => (text, None),
            Test::Case(case) => (case.stdin, Some(case.expected)),
        };
        Self { text, output, reason, is_kept: !is_doubtful, ..Self::default() }
    }
}

impl Row {
    /// An input and its output, for her to fill in.
    pub fn blank_pair() -> Self {
        Self { output: Some(String::new()), is_kept: true, is_edited: true, ..Self::default() }
    }

    fn case(&self) -> Option<OutputCase> {
        Some(OutputCase {
            stdin: self.text.clone(),
            expected: self.output.clone()?,
            hidden: self.is_hidden,
            veiled: false,
        })
    }

    fn assertion(&self) -> String {
        let line = |line: &str| match self.is_hidden && line.starts_with("assert") && !is_marked_hidden(line)
        {
            true => format!("{line}  {HIDDEN_MARK}\n"),
            false => format!("{line}\n"),
        };
        self.text.trim().lines().map(line).collect()
    }
}

impl Exercise {
    /// Returns what to tell the teacher. It writes starter code too, unless she has her own.
    pub async fn propose(&mut self, runner: &impl Runner) -> Result<Vec<String>, EngineError> {
        self.solved = self.solved.tidied();
        self.rows.retain(|row| row.is_edited);
        let mut shown = self.solved.clone();
        shown.cases.extend(self.rows.iter().filter(|row| row.is_kept).filter_map(Row::case));
        // Tests are proposed after the pattern of hers, which must not give a hidden one's input away.
        let shown = hidden_code::left_out(&shown, &runner.discover(&shown).await?);
        let proposed = proposing::propose(runner, &shown).await?;
        let is_new = |new: &Row| self.rows.iter().all(|row| row.text != new.text);
        let new = Vec::from_iter(proposed.tests.into_iter().map(Row::from).filter(is_new));
        self.rows.extend(new);
        self.write_starter(runner).await?;
        Ok(proposed.remarks)
    }

    /// Unless she has her own.
    pub async fn write_starter(&mut self, runner: &impl Runner) -> Result<(), EngineError> {
        if self.starter.trim().is_empty() || self.starter == self.written_starter {
            let (tests, trees) =
                (self.for_marking(), Tree::of_each(runner, &[self.solved.project.main_file()]).await?);
            self.starter = trees.first().map(|tree| starter(tree.root(), &tests)).unwrap_or_default();
            self.written_starter.clone_from(&self.starter);
        }
        Ok(())
    }

    /// It is made of the parts that may go to students, so that nothing else can come along.
    pub fn for_marking(&self) -> Task {
        let solved = &self.solved;
        let mut task =
            Task { description: solved.description.clone(), cases: solved.cases.clone(), ..Task::default() };
        task.project = Project::new(solved.project.main_path(), &self.starter);
        for file in solved.project.other_files().filter(|file| file.kind != FileKind::Code) {
            task.project.write(file.path, file.text);
        }
        let mut tests = Some(solved.tests().trim_end())
            .filter(|own| !own.is_empty())
            .map(|own| format!("{own}\n"))
            .unwrap_or_default();
        for row in self.rows.iter().filter(|row| row.is_kept) {
            match row.case() {
                Some(case) => task.cases.push(case),
                None => tests += &row.assertion(),
            }
        }
        task.project.set_tests(&tests);
        (task.project.seed, task.project.today) = (solved.project.seed, solved.project.today);
        task.project.keeps_date = solved.project.today.is_some();
        hidden_code::unveiled(&task)
    }

    /// Names the files that go to students with it, since one may hold answers.
    pub fn remark_on_files(&self) -> Option<String> {
        let project = self.for_marking().project;
        let paths =
            project.other_files().map(|file| file.path).filter(|path| Some(*path) != project.tests_path());
        let paths = Vec::from_iter(paths);
        (!paths.is_empty()).then(|| format!("Students also get {}.", paths.join(", ")))
    }

    /// What must be put right before anyone is marked by it, if anything.
    pub async fn flaw_in_tests(&self, runner: &impl Runner) -> Result<Option<String>, EngineError> {
        if !has_tests(&self.for_marking()) {
            return Ok(Some("It has no test yet.".to_owned()));
        }
        let report = self.try_solution(runner, &self.for_marking()).await?;
        let Some(failure) = report.failure().filter(|_| self.solved.project.has_code()) else {
            return Ok(None);
        };
        let (mut alone, mut numbers) =
            (Self { solved: self.solved.with_tests(""), ..self.clone() }, Vec::new());
        alone.solved.cases.clear();
        for (number, row) in (1..).zip(&self.rows).filter(|(_, row)| row.is_kept) {
            alone.rows = vec![row.clone()];
            numbers.extend(
                alone
                    .try_solution(runner, &alone.for_marking())
                    .await?
                    .failure()
                    .map(|_| format!("{number}")),
            );
        }
        let failing = report.results.iter().filter(|result| !result.is_ok()).count();
        let which = match &numbers[..] {
            // Alone, a row may lack what her own tests set up.
            all if all.len() != failing => count(failing, "test"),
            [only] => format!("test {only}"),
            several => format!("tests {}", several.join(", ")),
        };
        Ok(Some(format!("Your solution fails {which}: {}", failure.summary())))
    }

    async fn try_solution(&self, runner: &impl Runner, task: &Task) -> Result<Report, EngineError> {
        Report::verdict(runner, &self.with_solution(runner, task).await?, false).await
    }

    async fn with_solution(&self, runner: &impl Runner, task: &Task) -> Result<Task, EngineError> {
        let mut own = self.solved.tidied();
        if task.cases.is_empty() {
            own = proposing::without_demonstration(runner, &own).await?;
        }
        let mut solved = Task { skip_doctests: true, ..task.with_code(own.code()) };
        for module in own.project.other_files().filter(|file| file.kind == FileKind::Code) {
            solved.project.write(module.path, module.text);
        }
        Ok(solved)
    }

    /// With its hidden tests veiled, or else what must be put right before it is handed out.
    pub async fn for_students(&self, runner: &impl Runner) -> Result<Result<Task, String>, EngineError> {
        if let Some(flaw) = self.flaw_in_tests(runner).await? {
            return Ok(Err(flaw));
        }
        let plain = Bundle::from(self.for_marking());
        if plain.without_provider_keys() != plain.without("") {
            return Ok(Err(
                "It holds what looks like a key. Take that out of its tests and files.".to_owned()
            ));
        }
        let hidden = HiddenCode::of(&plain.task, &runner.discover(&plain.task).await?);
        let task = hidden.that_can_be_veiled().veiled_in(&plain.task, None);
        let report = Report::of(runner, &task).await?;
        let advice = "Write it as an assert at the top level, on lines of its own.";
        if let Some(test) = report.suite.tests.iter().find(|test| test.hidden && !test.is_veiled(&task)) {
            return Ok(Err(format!("Students could read the hidden test {}. {advice}", test.name)));
        }
        if report.results.iter().all(TestResult::is_ok) {
            return Ok(Err(
                "The starter code passes every test, so it would give a solution away.".to_owned()
            ));
        }
        let solved = Report::of(runner, &self.with_solution(runner, &task).await?).await?;
        if self.solved.project.has_code() && Cell::all_in(&task, &solved).is_empty() {
            return Ok(Err("None of its checks could be marked. Write each as an assert.".to_owned()));
        }
        // Only a verdict gives a slow test its whole time.
        if self.solved.project.has_code()
            && solved.failure().is_some()
            && self.try_solution(runner, &task).await?.failure().is_some()
        {
            return Ok(Err(format!("A hidden test no longer works once it is put out of sight. {advice}")));
        }
        // A student sees each visible test run without the hidden ones.
        if let Some(at) = (0..solved.suite.tests.len()).find(|&test| solved.is_withheld(test)) {
            let name = &solved.suite.tests[at].name;
            return Ok(Err(format!(
                "The test {name} relies on what a hidden test leaves behind. Hide it too."
            )));
        }
        Ok(Ok(task))
    }
}

pub fn has_tests(task: &Task) -> bool {
    !task.cases.is_empty() || task.project.files_of_kind(FileKind::Tests).next().is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_hidden_pair_is_veiled_and_only_from_students() {
        let row =
            |is_hidden| Row { output: Some("2\n".to_owned()), is_kept: true, is_hidden, ..Row::default() };
        let exercise = Exercise { rows: vec![row(false), row(true)], ..Exercise::default() };
        let veiled = |task: Task| Vec::from_iter(task.cases.iter().map(|case| case.veiled));
        assert_eq!(veiled(HiddenCode::default().veiled_in(&exercise.for_marking(), None)), [false, true]);
        assert_eq!(veiled(exercise.for_marking()), [false, false]);
    }
}
