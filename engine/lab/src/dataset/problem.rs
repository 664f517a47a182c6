//! One task of a data set, with what grades it, and its row in our own format.

use std::sync::Arc;

use blockwise_project::project::{File, FileKind, Project};
use blockwise_project::task::{Task, TaskKind};
use blockwise_sharing::bundle::Bundle;
use blockwise_sharing::envelope::Format;
use blockwise_sharing::version_1;
use serde_json::Value;

use super::rows;
use super::samples::Leads;

/// A problem's row, as the page stores it for a batch.
pub const STORED_ROW: Format = Format { version: 2, upgrade_version_1: upgrade_row };

/// Version 1 kept the files in the order given, and two rows must be equal to be of one task.
pub(crate) fn upgrade_row(row: &mut Value) {
    version_1::upgrade_task(row);
    if let Ok(problem) = Problem::from_row(row) {
        *row = problem.to_row();
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Problem {
    /// As the file gives it: a string or a number.
    pub id: Value,
    pub task: Task,
    /// A benchmark's whole suite, which grades the last program in place of the task's tests. It is
    /// not in the task, so no method can see it.
    pub suite: Option<String>,
    /// With it, the suite is a harness that reads this and runs the program itself.
    pub suite_data: Option<Arc<str>>,
    /// Whether its program is one of any number that were written for the task of this id.
    pub is_sample: bool,
    pub leads: Leads,
    /// A benchmark's own solution.
    pub reference: Option<String>,
    /// Empty if the file names none.
    pub bug_type: String,
    /// A model's accounts of the bug, for NExT's proxy evaluation.
    pub rationales: Vec<String>,
}

impl Problem {
    pub fn new(id: Value, task: Task) -> Self {
        Self { id, task, ..Self::default() }
    }

    pub fn from_row(row: &Value) -> Result<Self, String> {
        rows::problem(row, 1)
    }

    /// In our own format, without its reference solution.
    pub fn to_row(&self) -> Value {
        let mut row = Bundle::from(self.task.clone()).fields();
        (row["task_id"], row["code"]) = (self.id.clone(), self.task.code().into());
        let more = [
            ("suite", self.suite.clone().into()),
            ("suite_data", self.suite_data.as_deref().into()),
            ("is_sample", self.is_sample.into()),
            ("bug_type", self.bug_type.clone().into()),
            ("rationales", self.rationales.clone().into()),
        ];
        for (name, value) in more {
            if ![Value::Null, false.into(), "".into(), Value::Array(Vec::new())].contains(&value) {
                row[name] = value;
            }
        }
        row
    }

    pub fn name(&self) -> String {
        name_of(&self.id)
    }

    /// A benchmark's C++ task, whose own tests are in C++ too.
    pub fn lacks_tests(&self) -> bool {
        self.suite.as_deref() == Some("")
    }

    /// The program that the file gives: the task's own or, for one that is still to be written, its solution.
    pub fn given_program(&self) -> Project {
        let reference = self.reference.as_ref().filter(|_| self.is_unwritten());
        reference.map_or_else(|| self.task.clone(), |code| self.task.with_code(code)).project
    }

    /// A benchmark's program with no visible test shows no fault, and is left as it is.
    pub fn is_repairable(&self) -> bool {
        self.suite.is_none()
            || self.is_unwritten()
            || !self.task.tests().trim().is_empty()
            || !self.task.cases.is_empty()
    }

    pub(crate) fn is_untested(&self) -> bool {
        let holds_tests = |file: File<'_>| match file.kind {
            FileKind::Tests => !file.text.trim().is_empty(),
            FileKind::Code => file.text.contains("assert") || file.text.contains(">>>"),
            FileKind::Data => false,
        };
        let has_tests = !self.task.cases.is_empty() || self.task.project.files().any(holds_tests);
        self.lacks_tests() || (self.suite.is_none() && !has_tests)
    }

    pub(crate) fn is_unwritten(&self) -> bool {
        self.task.first_job() != TaskKind::Repair
    }
}

pub(super) fn name_of(id: &Value) -> String {
    id.as_str().map_or_else(|| id.to_string(), str::to_owned)
}
