//! The left pane: what the program should do, its code, and its tests, input, output and files.

mod code_bar;
mod file_tabs;
mod files;
mod input;
mod output;
mod problem;
mod prompt;
mod source;
mod tests;
mod written;

use blockwise_models::layout::TaskTab;
use blockwise_project::task::{Task, TaskKind};
pub use file_tabs::StageTabs;
use leptos::prelude::*;
pub use output::Output;
pub use problem::Problem;
pub use source::CodeEditor;
pub use tests::Tests;

use super::findings::FindingList;
use crate::state::cursor::Cursor;
use crate::state::layout::Layout;
use crate::state::workspace::Workspace;
use crate::widgets::{Edge, Splitter, TabList, TabPanel};

const TABS: [(TaskTab, &str); 4] = [
    (TaskTab::Tests, "Tests"),
    (TaskTab::Input, "Input"),
    (TaskTab::Output, "Output"),
    (TaskTab::Files, "Files"),
];

#[component]
pub fn TaskPane() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let layout = expect_context::<Layout>();
    let (selected, task, lower) = (layout.task_tab, workspace.task, RwSignal::new(42.0));
    let has_cpp = move || task.with(|task| task.kind == TaskKind::Translate || !task.cpp.is_empty());
    let cursor = expect_context::<Cursor>();
    // A test's findings stand beside the test.
    let is_script_shown = move || cursor.run.read().as_ref().is_some_and(|run| run.test().is_none());
    view! {
        <label class="description">
            <span>"What should it do?"</span>
            <TextField read=|task| Some(&task.description) write=|task| Some(&mut task.description) attr:rows="1" attr:placeholder="Say it in a sentence, or say what is wrong." />
        </label>
        <Show when=has_cpp>
            <label class="description cpp">
                <span>"C++ to match"</span>
                <TextField read=|task| Some(&task.cpp) write=|task| Some(&mut task.cpp) attr:rows="3" attr:wrap="off" attr:placeholder="Paste the C++ here. It is read, and never run." />
            </label>
        </Show>
        <div class="code-area">
            <code_bar::CodeBar />
            <file_tabs::FileTabs />
            <CodeEditor />
            <Problem />
            <Show when=is_script_shown><FindingList /></Show>
        </div>
        <Splitter label="Height of the tabs" edge=Edge::Bottom share=lower />
        <div class="task-tabs" style:flex-basis=move || format!("{}%", lower.get())>
            <div class="bar"><TabList label="Task" tabs=&TABS selected /><span class="spacer"></span><tests::Score /></div>
            <TabPanel tab=TABS[0] selected><Tests /></TabPanel>
            <TabPanel tab=TABS[1] selected><input::Input /></TabPanel>
            <TabPanel tab=TABS[2] selected><Output /></TabPanel>
            <TabPanel tab=TABS[3] selected><files::Files /></TabPanel>
        </div>
    }
}

/// A text area bound to one field of the task. The field is None once its row has been removed.
#[component]
fn TextField(
    read: impl Fn(&Task) -> Option<&String> + Send + Sync + 'static,
    write: impl Fn(&mut Task) -> Option<&mut String> + 'static,
) -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let text = Memo::new(move |_| read(&workspace.task.read()).cloned().unwrap_or_default());
    let edit = move |event| {
        workspace.edit(|task| write(task).into_iter().for_each(|field| *field = event_target_value(&event)));
    };
    view! { <textarea class="of-task" spellcheck="false" prop:value=text on:input=edit></textarea> }
}
