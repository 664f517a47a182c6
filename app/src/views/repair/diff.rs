//! What one program changes in another, file by file.

use blockwise_project::diff::{self, DiffLine, Mark};
use blockwise_project::patch::{FileChange, Patch};
use blockwise_project::project::Project;
use leptos::prelude::*;

pub fn diff_view(old: &Project, new: &Project, label: &'static str) -> impl IntoView + use<> {
    let names_files = old.other_files().next().is_some();
    let hunk = |lines: Vec<DiffLine>| view! { <div class="hunk">{lines.into_iter().map(diff_line).collect_view()}</div> };
    let file = |FileChange { path, old, new }: &FileChange| {
        let hunks = diff::hunks(old, new);
        let title =
            (names_files && !hunks.is_empty()).then(|| view! { <p class="diff-file">{path.clone()}</p> });
        (title, hunks.into_iter().map(hunk).collect_view())
    };
    let files = Patch::between(old, new).files().iter().map(file).collect_view();
    view! { <div class="diff" role="group" aria-label=label tabindex="0">{files}</div> }
}

fn diff_line(line: DiffLine) -> impl IntoView {
    let number = view! { <span class="number">{line.number}</span> };
    match line.mark {
        Mark::Kept => view! { <div>{number}"  "{line.text}</div> }.into_any(),
        Mark::Removed => view! { <del>{number}"- "{line.text}</del> }.into_any(),
        Mark::Added => view! { <ins>{number}"+ "{line.text}</ins> }.into_any(),
    }
}
