//! The measurements of the Cost view, which outlast its being closed.

use blockwise_analysis::cost::{self, Curve};
use blockwise_project::task::Task;
use blockwise_running::errand::Subject;
use blockwise_running::runner::EngineError;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::job::Job;
use super::layout::Layout;
use crate::engine::Python;

pub const MOST_SUBJECTS: usize = 2;

#[derive(Clone, Copy)]
pub struct Costs {
    pub curves: RwSignal<Option<Result<Vec<Curve>, EngineError>>>,
    pub job: Job,
    /// What those are of.
    asked: StoredValue<(Task, Vec<Subject>)>,
    python: Python,
    layout: Layout,
}

impl Costs {
    pub fn new(python: Python, layout: Layout) -> Self {
        Self {
            curves: RwSignal::default(),
            job: Job::default(),
            asked: StoredValue::default(),
            python,
            layout,
        }
    }

    /// Measures what has been chosen, unless that has been done for this task.
    pub fn keep_up(self, task: &Task) {
        let asked = (task.clone(), self.layout.measured.get());
        if *self.asked.read_value() == asked {
            return;
        }
        self.stop();
        self.curves.set(None);
        self.asked.set_value(asked.clone());
        if asked.1.is_empty() {
            return;
        }
        let job = self.job.start(async move { cost::measure(&self.python, &asked.0, &asked.1).await });
        spawn_local(async move {
            if let Some(curves) = job.await {
                if curves.is_err() {
                    self.asked.set_value(Default::default());
                }
                self.curves.set(Some(curves));
            }
        });
    }

    pub fn stop(self) {
        if self.job.stop() {
            self.asked.set_value(Default::default());
        }
    }
}
