//! The exercise that a teacher is setting, and the class that she is marking.

mod exercise;
mod marking;
mod store;

use std::sync::Arc;

use blockwise_classroom::exercise::Exercise;
use blockwise_classroom::sheet::Sheet;
use blockwise_folder::class::Submission;
use blockwise_project::task::Task;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::job::Job;
use super::notices::Notices;
use super::settings::Settings;
use super::storage;
use crate::engine::Python;

#[derive(Clone, Copy)]
pub struct Classroom {
    pub exercise: RwSignal<Exercise>,
    /// Rises when the exercise is replaced or its rows are, and not as it is typed in.
    pub edition: RwSignal<u32>,
    pub remarks: RwSignal<Vec<String>>,
    /// The exercise as it was last checked, with its task for students or what is wrong with it.
    pub checked: RwSignal<Option<(Exercise, Result<Task, String>)>>,
    /// The tests to mark by, if not the exercise's.
    pub other_tests: RwSignal<Option<Arc<Task>>>,
    pub sheet: RwSignal<Sheet>,
    /// The tests that the sheet is of.
    pub marked_by: RwSignal<Option<Task>>,
    submissions: StoredValue<Arc<Vec<Submission>>>,
    pub job: Job,
    /// What the latest job does.
    pub activity: RwSignal<&'static str>,
    /// A worker of its own, so that the playground can show a student's run meanwhile.
    python: Python,
    settings: Settings,
    notices: Notices,
}

impl Classroom {
    pub fn new(settings: Settings, notices: Notices) -> Self {
        Self {
            exercise: storage::EXERCISE.signal(notices),
            edition: RwSignal::default(),
            remarks: RwSignal::default(),
            checked: RwSignal::default(),
            other_tests: RwSignal::default(),
            sheet: RwSignal::default(),
            marked_by: RwSignal::default(),
            submissions: StoredValue::default(),
            job: Job::default(),
            activity: RwSignal::default(),
            python: Python::new(Signal::derive(move || settings.preferences.read().limits)),
            settings,
            notices,
        }
    }

    fn attend(self, activity: &'static str, work: impl Future<Output = Result<(), String>> + 'static) {
        let work = self.job.start(work);
        self.activity.set(activity);
        spawn_local(async move {
            if let Some(result) = work.await {
                result.unwrap_or_else(|why| self.notices.problem(why));
            }
        });
    }
}
