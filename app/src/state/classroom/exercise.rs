//! Proposing an exercise's tests, and checking it before it is handed out.

use blockwise_classroom::exercise::Exercise;
use blockwise_project::limits::MAX_SOURCE_BYTES;
use blockwise_project::paste;
use blockwise_project::task::Task;
use leptos::prelude::*;

use super::Classroom;
use crate::state::fresh;
use crate::state::picked::{Picked, start_of};

impl Classroom {
    pub fn start_from(self, solved: Task) {
        self.job.stop();
        self.remarks.set(Vec::new());
        self.exercise.set(Exercise { solved, ..Exercise::default() });
        *self.edition.write() += 1;
    }

    pub fn open_solution(self, Picked { path, file }: Picked) {
        self.attend("Reading the file", async move {
            let bytes = start_of(&file, paste::most_bytes_for(MAX_SOURCE_BYTES) + 1).await;
            let code = bytes.and_then(|bytes| paste::decode(&bytes).map_err(|error| error.to_string()));
            let code = code.map_err(|why| format!("{path} was not opened: {why}."))?;
            let is_vacant = !self.exercise.read_untracked().solved.project.has_code();
            if is_vacant
                || window()
                    .confirm_with_message(&format!("Replace your solution with {path}?"))
                    .unwrap_or(false)
            {
                self.exercise.write().solved.project.set_code(&code);
            }
            Ok(())
        });
    }

    pub fn propose(self) {
        self.attend("Trying inputs", async move {
            let mut exercise = self.exercise.get_untracked();
            exercise.solved.project.take_date(fresh::today());
            self.remarks.set(exercise.propose(&self.python).await.map_err(|error| error.0)?);
            self.exercise.set(exercise);
            *self.edition.write() += 1;
            Ok(())
        });
    }

    pub fn check(self) {
        self.attend("Checking the exercise", async move {
            self.exercise.write().solved.project.take_date_if_undated(fresh::today());
            let mut exercise = self.exercise.get_untracked();
            let before = exercise.clone();
            exercise.write_starter(&self.python).await.map_err(|error| error.0)?;
            // She may have typed since.
            if exercise != before && *self.exercise.read_untracked() == before {
                self.exercise.set(exercise.clone());
            }
            let task = exercise.for_students(&self.python).await.map_err(|error| error.0)?;
            self.checked.set(Some((exercise, task)));
            Ok(())
        });
    }
}
