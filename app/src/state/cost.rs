//! The measurements of the Cost view, which outlast its being closed.

use blockwise_analysis::cost::{self, Curve};
use blockwise_project::task::Task;
use blockwise_running::errand::Subject;
use blockwise_running::runner::EngineError;
use futures::future::{AbortHandle, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::layout::Layout;
use crate::engine::Python;

pub const MOST_SUBJECTS: usize = 2;

#[derive(Clone, Copy)]
pub struct Costs {
    pub curves: RwSignal<Option<Result<Vec<Curve>, EngineError>>>,
    pub job: RwSignal<Option<AbortHandle>>,
    /// What those are of.
    asked: StoredValue<(Task, Vec<Subject>)>,
    python: Python,
    layout: Layout,
}

impl Costs {
    pub fn new(python: Python, layout: Layout) -> Self {
        Self {
            curves: RwSignal::default(),
            job: RwSignal::default(),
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
        let (job, handle) = abortable(async move { cost::measure(&self.python, &asked.0, &asked.1).await });
        self.job.set(Some(handle));
        spawn_local(async move {
            if let Ok(curves) = job.await {
                self.job.set(None);
                if curves.is_err() {
                    self.asked.set_value(Default::default());
                }
                self.curves.set(Some(curves));
            }
        });
    }

    pub fn stop(self) {
        if let Some(job) = self.job.try_update(Option::take).flatten() {
            job.abort();
            self.asked.set_value(Default::default());
        }
    }
}
