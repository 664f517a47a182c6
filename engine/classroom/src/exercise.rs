//! An exercise as its teacher works on it, and the task that her students get.

use blockwise_analysis::tree::Tree;
use blockwise_project::project::{FileKind, Project};
use blockwise_project::task::{OutputCase, Task};
use blockwise_project::text::count;
use blockwise_repair::proposing::{self, Proposal, Test};
use blockwise_running::runner::{EngineError, Report, Runner};
use blockwise_running::suite::{
    TestResult, is_marked_hidden, veiled_assertion, with_hidden_veiled, without_veiled,
};
use blockwise_sharing::bundle::{Bundle, Help};
use serde::{Deserialize, Serialize};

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

    fn assertion(&self, is_veiled: bool) -> String {
        if self.is_hidden && is_veiled {
            return veiled_assertion(self.text.trim()) + "\n";
        }
        let line = |line: &str| match self.is_hidden && line.starts_with("assert") && !is_marked_hidden(line)
        {
            true => format!("{line}  # hidden\n"),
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
        // Tests are proposed after the pattern of hers, which must not give a hidden one's input away.
        let mut shown = with_hidden_veiled(&self.solved, None);
        shown = shown.with_tests(&without_veiled(shown.tests()));
        shown.cases.extend(self.rows.iter().filter(|row| row.is_kept).filter_map(Row::case));
        shown.cases.retain(|case| !case.hidden);
        let proposed = proposing::propose(runner, &shown).await?;
        let is_new = |new: &Row| self.rows.iter().all(|row| row.text != new.text);
        let new = Vec::from_iter(proposed.tests.into_iter().map(Row::from).filter(is_new));
        self.rows.extend(new);
        if self.starter.trim().is_empty() || self.starter == self.written_starter {
            let (tests, trees) =
                (self.for_marking(), Tree::of_each(runner, &[self.solved.project.main_file()]).await?);
            self.starter = trees.first().map(|tree| starter(tree.root(), &tests)).unwrap_or_default();
            self.written_starter.clone_from(&self.starter);
        }
        Ok(proposed.remarks)
    }

    /// A hidden test cannot be read at a glance there.
    pub fn for_students(&self) -> Task {
        with_hidden_veiled(&self.task(true), None)
    }

    pub fn for_marking(&self) -> Task {
        self.task(false)
    }

    /// It is made of the parts that students may see, so that nothing else can come along.
    fn task(&self, is_veiled: bool) -> Task {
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
                None => tests += &row.assertion(is_veiled),
            }
        }
        task.cases.iter_mut().for_each(|case| case.veiled = false);
        task.project.set_tests(&tests);
        task.project.seed = solved.project.seed;
        task.tidied()
    }

    pub fn bundle(&self, help: Help) -> Bundle {
        Bundle { help, ..self.for_students().into() }
    }

    /// Names the files that go to students with it, since one may hold answers.
    pub fn remark_on_files(&self) -> Option<String> {
        let project = self.for_students().project;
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
        let report = self.try_solution(runner).await?;
        let Some(failure) = report.failure().filter(|_| self.solved.project.has_code()) else {
            return Ok(None);
        };
        let (mut alone, mut numbers) =
            (Self { solved: self.solved.with_tests(""), ..self.clone() }, Vec::new());
        alone.solved.cases.clear();
        for (number, row) in (1..).zip(&self.rows).filter(|(_, row)| row.is_kept) {
            alone.rows = vec![row.clone()];
            numbers.extend(alone.try_solution(runner).await?.failure().map(|_| format!("{number}")));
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

    async fn try_solution(&self, runner: &impl Runner) -> Result<Report, EngineError> {
        let (task, mut own) = (self.for_marking(), self.solved.tidied());
        if task.cases.is_empty() {
            own = proposing::without_demonstration(runner, &own).await?;
        }
        let mut solved = Task { skip_doctests: true, ..task.with_code(own.code()) };
        for module in own.project.other_files().filter(|file| file.kind == FileKind::Code) {
            solved.project.write(module.path, module.text);
        }
        Report::verdict(runner, &solved, false).await
    }

    /// The same, before it is handed out.
    pub async fn flaw(&self, runner: &impl Runner) -> Result<Option<String>, EngineError> {
        let task = self.for_students();
        let report = Report::of(runner, &task).await?;
        let in_sight = report.suite.tests.iter().find(|test| test.hidden && !test.is_veiled(&task));
        let leak = match in_sight {
            Some(test) => Some(format!(
                "Students could read the hidden test {}. Write it as an assert at the top level, marked # hidden itself.",
                test.name
            )),
            None => (report.results.iter().all(TestResult::is_ok))
                .then(|| "The starter code passes every test, so it would give a solution away.".to_owned()),
        };
        Ok(self.flaw_in_tests(runner).await?.or(leak))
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
        assert_eq!(veiled(exercise.bundle(Help::All).task), [false, true]);
        assert_eq!(veiled(exercise.for_marking()), [false, false]);
    }
}
