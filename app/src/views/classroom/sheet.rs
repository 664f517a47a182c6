//! The grid of students by tests. A cell opens that student's run.

use blockwise_classroom::sheet::{Cell, Mark};
use blockwise_running::suite::TestCase;
use leptos::prelude::*;

use super::classroom;
use crate::state::notices::Notices;
use crate::state::opening::Opener;
use crate::state::sharing::Sharing;
use crate::views::marks::{result_status, with_code};
use crate::widgets::CopyButton;

/// `members` are the only rows to show, if a group is chosen.
#[component]
pub fn SheetTable(members: Memo<Option<Vec<usize>>>) -> impl IntoView {
    let sheet = classroom().sheet;
    let tests = Memo::new(move |_| sheet.read().tests.clone());
    let out_of = Memo::new(move |_| sheet.read().out_of());
    let places = move || members.get().unwrap_or_else(|| (0..sheet.read().marks.len()).collect());
    let heading = |(number, test): (usize, TestCase)| view! { <th scope="col" title=test.name>{number}</th> };
    let row = move |place: usize| {
        let mark = Memo::new(move |_| sheet.read().marks.get(place).cloned());
        move || mark.get().map(|mark| view! { <StudentRow mark tests=tests.get() out_of /> })
    };
    view! {
        <div class="lab-table runs sheet">
            <h3>{move || if members.read().is_some() { "The students of that group" } else { "Every student" }}<span class="aside">"A cell opens that run in the playground."</span></h3>
            {move || sheet.read().remark_on_skipped().map(|remark| view! { <p class="aside">{remark}</p> })}
            <details><summary>"The tests"</summary><ol>{move || tests.get().into_iter().map(|test| view! { <li><code>{test.name}</code></li> }).collect_view()}</ol></details>
            <div tabindex="0">
                <table aria-label="Students by tests">
                    <thead><tr>
                        <th scope="col">"Student"</th><th scope="col">"Passed"</th>
                        {move || (1..).zip(tests.get()).map(heading).collect_view()}
                        <th scope="col">"What went wrong"</th><th scope="col">"Feedback"</th>
                    </tr></thead>
                    <tbody><For each=places key=|place| *place children=row /></tbody>
                </table>
            </div>
        </div>
    }
}

#[component]
fn StudentRow(mark: Mark, tests: Vec<TestCase>, out_of: Memo<usize>) -> impl IntoView {
    let (opener, sharing) = (expect_context::<Opener>(), expect_context::<Sharing>());
    let (name, kept) = (mark.student.name.clone(), StoredValue::new(mark.clone()));
    let button = |number: usize, cell: &Cell| {
        let (label, own) = (format!("{name}, test {number}: {}", cell.result.summary()), cell.clone());
        let open = move |_| {
            let mark = kept.get_value();
            let news =
                format!("From the class: {}, test {number}. Lab goes back to the marks.", mark.student.name);
            mark.bundle(Some(&own)).into_iter().for_each(|bundle| opener.open_bundle(&bundle, &news));
        };
        view! { <button class="quiet small" aria-label=label.clone() title=label on:click=open><span aria-hidden="true">{result_status(Some(&cell.result))}</span></button> }
    };
    let cells = (1..).zip(&tests).map(|(number, test)| view! { <td class="mark">{mark.cell(&test.id).map(|cell| button(number, cell))}</td> });
    let words = match (&mark.trouble, &mark.finding, mark.failure()) {
        _ if mark.is_provisional => "A slow test is still to be given its whole time.".into_any(),
        (Some(trouble), ..) => trouble.clone().into_any(),
        (_, Some(finding), _) => with_code(&finding.text).into_any(),
        (_, _, failure) => failure.map(|cell| cell.result.summary()).into_any(),
    };
    let notices = expect_context::<Notices>();
    // Only a press of the button reads this.
    let link = move || {
        let mark = kept.read_value();
        let report = |why| notices.problem(format!("There is no link for {}. {why}", mark.student.name));
        mark.feedback()
            .and_then(|bundle| sharing.link_to(&bundle, false).map_err(report).ok())
            .unwrap_or_default()
    };
    let detail = [&*mark.student.id, &mark.student.attempt]
        .into_iter()
        .filter(|part| !part.is_empty() && *part != name);
    view! {
        <tr>
            <th scope="row"><bdi>{name.clone()}</bdi>" "<span class="aside">{Vec::from_iter(detail).join(", ")}</span></th>
            <td>{mark.passed()}"\u{a0}of\u{a0}"{out_of}</td>
            {cells.collect_view()}
            <td class="words">{words}</td>
            <td>{mark.has_feedback().then(|| view! { <CopyButton label="Copy link" text=Signal::derive(link) small=true /> })}</td>
        </tr>
    }
}
