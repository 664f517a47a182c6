//! A class's marks.

use blockwise_folder::class::Student;
use blockwise_project::project::FileKind;
use blockwise_project::task::Task;
use blockwise_project::text::count;
use blockwise_repair::findings::Finding;
use blockwise_repair::methods::{Reader, Rung, Topic};
use blockwise_running::runner::{Entry, Report};
use blockwise_running::suite::{Session, TestCase, TestId, TestKind, TestResult};
use blockwise_sharing::bundle::{Bookmark, Bundle, Help, Panel};
use blockwise_sharing::replay::{Talk, Turn};

use crate::feedback::Feedback;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sheet {
    /// The exercise's tests, as far as any run has listed them.
    pub tests: Vec<TestCase>,
    pub marks: Vec<Mark>,
    /// With those that are still to be marked.
    pub submissions: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub student: Student,
    /// None if there was nothing to run.
    pub task: Option<Task>,
    pub cells: Vec<Cell>,
    /// What kept its tests from being run or finished.
    pub trouble: Option<String>,
    pub finding: Option<Finding>,
    /// A test was stopped early, and has yet to be given its whole time.
    pub is_provisional: bool,
    /// Nothing has failed outside the listed tests.
    pub reaches_the_end: bool,
    /// None until it has its last word.
    pub(crate) feedback: Option<Feedback>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub test: TestCase,
    pub result: TestResult,
    /// The test's place among all those of the student's task.
    pub index: usize,
}

/// What marking tells as it goes.
pub enum News {
    /// With how many rows there will be.
    Tests(Vec<TestCase>, usize),
    /// With its place. It may come again, once it is no longer provisional.
    Marked(usize, Box<Mark>),
}

impl Sheet {
    pub fn take(&mut self, news: News) {
        let listed = match news {
            News::Tests(tests, rows) => {
                self.submissions = rows;
                tests
            }
            News::Marked(place, mark) => {
                let tests = mark.cells.iter().map(|cell| cell.test.clone()).collect();
                match self.marks.get_mut(place) {
                    Some(earlier) => *earlier = *mark,
                    None => self.marks.push(*mark),
                }
                tests
            }
        };
        for test in listed {
            self.tests.extend(self.tests.iter().all(|known| known.id != test.id).then_some(test));
        }
        // The rest of a script is listed only by the runs that fail in it.
        for rest in self.tests.iter().filter(|test| matches!(test.kind, TestKind::File(_))) {
            for mark in
                self.marks.iter_mut().filter(|mark| mark.reaches_the_end && mark.cell(&rest.id).is_none())
            {
                let index = mark.cells.last().map_or(0, |last| last.index);
                mark.cells.push(Cell { test: rest.clone(), result: TestResult::Passed, index });
            }
        }
    }

    /// How many submissions have their last word.
    pub fn settled(&self) -> usize {
        self.marks.iter().filter(|mark| !mark.is_provisional).count()
    }

    /// How many tests a submission can pass. One that is skipped or bound to fail is left out, unless it gives a verdict on
    /// some submission: a student's own code can skip a test too.
    pub fn out_of(&self) -> usize {
        let counts = |test: &&TestCase| {
            let mut results = self.marks.iter().filter_map(|mark| Some((mark, &mark.cell(&test.id)?.result)));
            let is_verdict = |(mark, result): (&Mark, &TestResult)| {
                *result == TestResult::Passed || (result.is_evidence() && mark.trouble.is_none())
            };
            results.clone().any(is_verdict) || !results.any(|(_, result)| result.is_ok())
        };
        self.tests.iter().filter(counts).count()
    }

    /// How many submissions pass every test.
    pub fn full_marks(&self) -> usize {
        let out_of = self.out_of();
        self.marks.iter().filter(|mark| mark.is_full(out_of)).count()
    }

    /// What to tell the teacher, if some tests do not count.
    pub fn remark_on_skipped(&self) -> Option<String> {
        let skipped = self.tests.len() - self.out_of();
        (skipped > 0).then(|| format!("Not counted: {} skipped or expected to fail.", count(skipped, "test")))
    }
}

impl Cell {
    /// Those of the exercise's tests, and not the student's own.
    pub(crate) fn all_in(exercise: &Task, report: &Report) -> Vec<Self> {
        let is_set = |test: &TestCase, result: &TestResult| match test.kind {
            TestKind::Output(_) => true,
            // A script may check more than its listed assertions, as by calling `main()` at its end.
            TestKind::File(_) if result.is_ok() || !test.session.is_some_and(Session::is_script) => false,
            _ => exercise.project.file(test.id.path()).is_some_and(|file| file.kind == FileKind::Tests),
        };
        let listed = report
            .suite
            .tests
            .iter()
            .zip(&report.results)
            .enumerate()
            .filter(|(_, (test, result))| is_set(test, result));
        listed
            .map(|(at, (test, result))| Self { test: test.clone(), result: result.clone(), index: at })
            .collect()
    }
}

impl Mark {
    pub fn cell(&self, test: &TestId) -> Option<&Cell> {
        self.cells.iter().find(|cell| cell.test.id == *test)
    }

    pub fn passed(&self) -> usize {
        self.cells.iter().filter(|cell| cell.result == TestResult::Passed).count()
    }

    pub fn is_full(&self, out_of: usize) -> bool {
        out_of > 0 && self.passed() == out_of && self.failure().is_none()
    }

    pub fn failure(&self) -> Option<&Cell> {
        self.cells.iter().find(|cell| !cell.result.is_ok())
    }

    /// Why it lost marks, if it did.
    pub fn reason(&self) -> Option<String> {
        self.trouble.clone().or(self.failure().map(|cell| cell.result.summary()))
    }

    /// The run of one test, or else of the first that fails, at its end.
    pub fn bundle(&self, cell: Option<&Cell>) -> Option<Bundle> {
        let cell = cell.or(self.failure());
        let place = Bookmark {
            entry: cell.map(|cell| Entry::Test(cell.index)),
            test: cell.map(|cell| cell.test.name.clone()).unwrap_or_default(),
            ..Bookmark::default()
        };
        Some(Bundle { place, ..self.task.clone()?.into() })
    }

    pub fn has_feedback(&self) -> bool {
        self.feedback.is_some()
    }

    /// The student's own program at its failure, with a first hint. Nothing in it comes from anyone else's, and
    /// the other hidden tests stay out of sight.
    pub fn feedback(&self) -> Option<Bundle> {
        let Feedback { mut task, place, remark } = self.feedback.clone()?;
        if let Some(remark) = remark {
            task.description = format!("{remark}\n{}", task.description).trim_end().to_owned();
        }
        let mut bundle = Bundle { help: Help::Hints, place, ..task.into() };
        if let Some(entry) = bundle.place.entry {
            let talk = Talk {
                entry,
                topic: Topic::Hint(Rung::Where),
                question: String::new(),
                reader: Reader::default(),
            };
            bundle.conversation.push(Turn { talk: Some(talk), ..Turn::default() });
            bundle.place.panel = Some(Panel::Model);
        }
        Some(bundle)
    }
}
