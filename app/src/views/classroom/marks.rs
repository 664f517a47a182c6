//! Marking a class: choosing its files, the progress, and the groups of like mistakes.

use std::sync::Arc;

use blockwise_classroom::groups::{self, Group};
use blockwise_models::files::Destination;
use blockwise_project::text::count;
use leptos::html;
use leptos::prelude::*;

use super::sheet::SheetTable;
use super::{Activity, classroom};
use crate::state::files::open_files;
use crate::state::opening::Opener;
use crate::state::picked;
use crate::state::sharing::Sharing;
use crate::state::workspace::Workspace;
use crate::views::marks::with_code;
use crate::widgets::{FileButton, FileInput, Glyph, Icon};

const FIRST_GROUPS: usize = 5;

#[component]
pub fn ClassFields() -> impl IntoView {
    let (classroom, opener, workspace) =
        (classroom(), expect_context::<Opener>(), expect_context::<Workspace>());
    let (folder, open) = (NodeRef::<html::Input>::new(), move |files: web_sys::FileList| {
        open_files(opener, picked::chosen(&files), Destination::ByName);
    });
    let is_own = move || classroom.other_tests.read().is_none();
    let tests = move || match classroom.tests() {
        Some(task) => view! { <p>"Marking by the tests of: "<strong>{task.title()}</strong></p> }.into_any(),
        None if is_own() => view! { <p class="warning-text">"The exercise has no tests yet."</p> }.into_any(),
        None => view! { <p class="warning-text">"The playground's task has no tests."</p> }.into_any(),
    };
    view! {
        <div class="form">
            <p class="inline" role="group" aria-label="Tests to mark by">
                <button class="toggle" aria-pressed=move || is_own().to_string() on:click=move |_| classroom.other_tests.set(None)>"The exercise"</button>
                <button class="toggle" aria-pressed=move || (!is_own()).to_string() on:click=move |_| classroom.other_tests.set(Some(Arc::new(workspace.task.get_untracked())))>"The playground's tests"</button>
            </p>
            {tests}
            <p class="inline">
                <FileButton class="primary" on_files=open>"Choose a zip or files"</FileButton>
                <button on:click=move |_| folder.get_untracked().into_iter().for_each(|input| input.click())>"Choose a folder"</button>
                <FileInput input=folder takes_folder=true on_files=open />
            </p>
            <p class="aside">"Or drop them here, as Moodle, Canvas, Blackboard or Brightspace exports them: a file, a folder, a zip or a notebook for each student. Nothing leaves this browser."</p>
        </div>
    }
}

#[component]
pub fn Marks() -> impl IntoView {
    let (classroom, sharing) = (classroom(), expect_context::<Sharing>());
    let (sheet, only) = (classroom.sheet, RwSignal::new(None::<(bool, String)>));
    classroom.restore_class();
    let size = Memo::new(move |_| sheet.read().submissions);
    Effect::new(move || _ = classroom.job.is_busy().then(|| only.set(None)));
    let groups = Memo::new(move |_| [groups::by_finding(&sheet.read()), groups::by_failure(&sheet.read())]);
    let members = Memo::new(move |_| {
        let (is_by_failure, title) = only.get()?;
        groups.read()[usize::from(is_by_failure)]
            .iter()
            .find(|group| group.title == title)
            .map(|group| group.members.clone())
    });
    let figures = move || {
        let sheet = sheet.read();
        let full = sheet.full_marks();
        format!(
            "Marked {} of {}. Passing every test: {full}.",
            sheet.settled(),
            count(sheet.submissions, "submission")
        )
    };
    let outdated = move || match () {
        () if classroom.job.is_busy() => None,
        () if sheet.read().settled() < size.get() => Some("Marking stopped before the end."),
        () => (classroom.marked_by.get() != classroom.tests())
            .then_some("The tests have changed since these marks were made."),
    };
    let list = move |is_by_failure: bool, title: &'static str| {
        let (all, shows_all) =
            (move || groups.read()[usize::from(is_by_failure)].clone(), RwSignal::new(false));
        // The button takes as much room as one group, so it never stands for only one.
        let is_cut = move || !shows_all.get() && all().len() > FIRST_GROUPS + 1;
        let item = move |group: Group| {
            let own = Some((is_by_failure, group.title.clone()));
            let is_chosen = only.get() == own;
            view! {
                <li><button class="card" aria-pressed=is_chosen.to_string() on:click=move |_| only.set(own.clone().filter(|_| !is_chosen))>
                    <strong>{group.members.len()}</strong><span>{with_code(&group.title)}<span class="aside">{with_code(&group.example)}</span></span>
                </button></li>
            }
        };
        view! {
            <div class="lab-table" hidden=move || all().is_empty()>
                <h3>{title}</h3>
                <ul aria-label=title>{move || all().into_iter().take(if is_cut() { FIRST_GROUPS } else { usize::MAX }).map(item).collect_view()}</ul>
                <p hidden=move || !is_cut()>
                    <button class="link" on:click=move |_| shows_all.set(true)>{move || format!("Show all {}", all().len())}</button>
                </p>
            </div>
        }
    };
    view! {
        <div class="lab-head">
            <h2>"Marks"</h2><span class="spacer"></span><Activity />
            <button hidden=move || size.get() == 0 disabled=move || classroom.job.is_busy() on:click=move |_| classroom.export_csv(sharing)>"Gradebook as CSV"</button>
            <button class="quiet" hidden=move || size.get() == 0 title="Removes the submissions from this browser" on:click=move |_| classroom.forget_class()>"Forget this class"</button>
        </div>
        <Show when=move || { size.get() > 0 } fallback=|| view! {
            <div class="empty">
                <p><strong>"What should you teach tomorrow?"</strong></p>
                <p>"Each submission is run on the tests. Those that go wrong alike are grouped, and each student gets a link with hints."</p>
            </div>
        }>
            <div class="lab-progress">
                <progress aria-label="Submissions marked" max=size value=move || sheet.read().settled()></progress>
                <p class="aside" role="status">{figures}</p>
            </div>
            {move || outdated().map(|why| view! {
                <div class="outcome-box warning" role="alert"><Icon glyph=Glyph::Warning /><p>{why}</p>
                    <button class="small" on:click=move |_| classroom.mark_again()>"Mark again"</button>
                </div>
            })}
            <div class="groups">{list(false, "By finding")}{list(true, "By how they fail")}</div>
            <SheetTable members />
        </Show>
    }
}
