//! Reading a class's files, marking them, and saving the marks.

use std::cell::Cell;
use std::sync::Arc;

use blockwise_classroom::marking;
use blockwise_classroom::sheet::Sheet;
use blockwise_classroom::{exercise, gradebook};
use blockwise_folder::class::HandedIn;
use blockwise_folder::{FolderError, MAX_ZIP_BYTES};
use blockwise_project::task::Task;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Classroom;
use super::store::{self, StoredClass};
use crate::state::database::StoreError;
use crate::state::fresh;
use crate::state::picked::{Picked, start_of};
use crate::state::sharing::Sharing;
use crate::widgets::download_text;

/// Drawing the sheet reads every mark, so it is done the less often the more there are.
const REDRAW_MS: f64 = 400.0;
const MS_A_MARK: f64 = 3.0;

impl Classroom {
    /// None if there are no tests to mark by.
    pub fn tests(self) -> Option<Task> {
        let task = self
            .other_tests
            .get()
            .map_or_else(|| self.exercise.read().for_marking(), |task| Task::clone(&task));
        exercise::has_tests(&task).then_some(task)
    }

    pub fn open_class(self, picked: Vec<Picked>) {
        self.attend("Marking", async move {
            let opened = async { handed_in(picked).await?.into_submissions(&self.python).await };
            let submissions =
                opened.await.map_err(|error| format!("The submissions were not opened: {error}."))?;
            self.submissions.set_value(Arc::new(submissions));
            self.check_and_mark().await
        });
    }

    pub fn mark_again(self) {
        self.attend("Marking", self.check_and_mark());
    }

    /// After a reload, marks the last class as it was marked before.
    pub fn restore_class(self) {
        spawn_local(async move {
            let is_vacant = || self.submissions.read_value().is_empty() && !untrack(|| self.job.is_busy());
            if !is_vacant() {
                return;
            }
            match store::load().await {
                Ok(Some(class)) if is_vacant() => {
                    self.submissions.set_value(Arc::clone(&class.submissions));
                    self.other_tests.set((!class.is_of_exercise).then(|| Arc::new(class.tests.clone())));
                    self.attend("Marking", self.mark(class));
                }
                Err(error @ StoreError::Unreadable(_)) => {
                    self.notices.problem(format!("The last class was not opened: {error}."));
                }
                _ => {}
            }
        });
    }

    pub fn forget_class(self) {
        self.attend("Deleting", async move {
            self.submissions.set_value(Arc::default());
            self.sheet.set(Sheet::default());
            store::save(None).await.map_err(|error| format!("The class was not deleted: {error}."))
        });
    }

    /// The marks on show stay until there are tests to make new ones by.
    async fn check_and_mark(self) -> Result<(), String> {
        let submissions = self.submissions.get_value();
        if self.sheet.read_untracked().marks.is_empty() {
            self.sheet.set(Sheet { submissions: submissions.len(), ..Sheet::default() });
        }
        let tests = untrack(|| self.tests())
            .ok_or("There are no tests to mark by. Set an exercise, or use the playground's tests.")?;
        let is_of_exercise = self.other_tests.read_untracked().is_none();
        if is_of_exercise {
            let flaw =
                self.exercise.get_untracked().flaw_in_tests(&self.python).await.map_err(|error| error.0)?;
            flaw.map_or(Ok(()), |flaw| Err(format!("Nobody was marked. {flaw}")))?;
        }
        let class = StoredClass { submissions, tests, is_of_exercise };
        if let Err(error) = store::save(Some(&class)).await {
            self.notices.problem(format!("These marks will not outlast a reload: {error}."));
        }
        self.mark(class).await
    }

    async fn mark(self, StoredClass { submissions, tests: mut task, .. }: StoredClass) -> Result<(), String> {
        self.sheet.set(Sheet { submissions: submissions.len(), ..Sheet::default() });
        self.marked_by.set(Some(task.clone()));
        task.project.today.get_or_insert_with(fresh::today);
        let drawn_at = Cell::new(0.0);
        let tell = |news| {
            self.sheet.write_untracked().take(news);
            if js_sys::Date::now() - drawn_at.get()
                > REDRAW_MS.max(MS_A_MARK * self.sheet.read_untracked().marks.len() as f64)
            {
                drawn_at.set(js_sys::Date::now());
                self.sheet.notify();
            }
        };
        let marked = marking::mark_all(&self.python, &task, &submissions, 1, tell).await;
        self.sheet.notify();
        marked.map_err(|error| error.0)
    }

    pub fn export_csv(self, sharing: Sharing) {
        let link_or_reason =
            |bundle: &_| Some(sharing.link_to(bundle, false).unwrap_or_else(|why| why.to_string()));
        let csv = gradebook::csv(&self.sheet.read_untracked(), link_or_reason);
        self.notices.report_download(download_text("marks.csv", "text/csv", &self.settings.redact(&csv)));
    }
}

async fn handed_in(picked: Vec<Picked>) -> Result<HandedIn, FolderError> {
    if let [Picked { path, file }] = &picked[..]
        && path.to_lowercase().ends_with(".zip")
    {
        return HandedIn::of_zip(&start_of(file, MAX_ZIP_BYTES + 1).await.map_err(FolderError::DamagedZip)?);
    }
    let mut all = HandedIn::default();
    for Picked { path, file } in picked {
        if let Some(most) = HandedIn::most_bytes_of(&path) {
            all.add(&path, start_of(&file, most).await)?;
        }
    }
    Ok(all)
}
