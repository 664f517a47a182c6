//! The Lab's two tabs for teachers. Each has its fields on the left and its results on the right.

mod exercise;
mod handout;
mod marks;
mod sheet;

pub use exercise::{ExerciseFields, ExerciseTests};
use leptos::prelude::*;
pub use marks::{ClassFields, Marks};

use crate::state::classroom::Classroom;
use crate::state::lab::Lab;

fn classroom() -> Classroom {
    expect_context::<Lab>().classroom
}

/// What is under way, with the button that stops it.
#[component]
fn Activity() -> impl IntoView {
    let classroom = classroom();
    let stop = move |_| {
        classroom.job.stop();
        classroom.sheet.notify();
    };
    move || {
        classroom.job.is_busy().then(|| view! { <span class="aside working">{classroom.activity}</span><button on:click=stop>"Stop"</button> })
    }
}
