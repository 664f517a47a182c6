//! The files that the run on show wrote, as they were at its end.

use blockwise_project::limits::MAX_WRITTEN_BYTES;
use blockwise_project::text::{clip_middle, count};
use blockwise_recording::log::WrittenFile;
use leptos::prelude::*;

use crate::state::cursor::Cursor;
use crate::state::sharing::Sharing;

const LONGEST_SHOWN: usize = 20_000;
const MOST_LISTED: usize = 200;

#[component]
pub fn WrittenFiles() -> impl IntoView {
    let cursor = expect_context::<Cursor>();
    move || {
        let run = cursor
            .run
            .get()
            .filter(|run| !run.recording.written_files().is_empty() && !cursor.is_predicting.get())?;
        let all = run.recording.written_files();
        let files =
            all.iter().take(MOST_LISTED).map(|file| view! { <Written file=file.clone() /> }).collect_view();
        let more = all.len().checked_sub(MOST_LISTED).filter(|&more| more > 0);
        Some(view! {
            <section class="written" aria-label="Files that the run wrote">
                <h3>"Written by this run"</h3>
                {files}
                {more.map(|more| view! { <p class="aside">{format!("It wrote {} more.", count(more, "file"))}</p> })}
            </section>
        })
    }
}

#[component]
fn Written(file: WrittenFile) -> impl IntoView {
    let sharing = expect_context::<Sharing>();
    let contents = match file.bytes.as_deref().map(std::str::from_utf8) {
        Some(Ok(text)) if !text.contains('\0') => view! { <pre tabindex="0">{clip_middle(text, LONGEST_SHOWN)}</pre> }.into_any(),
        Some(_) => view! { <p class="aside">"It is not text."</p> }.into_any(),
        None => view! { <p class="aside">{format!("It was not kept, since the run wrote more than {} MB.", MAX_WRITTEN_BYTES / 1_000_000)}</p> }.into_any(),
    };
    let WrittenFile { path, length, bytes } = file;
    let (title, label) = (path.clone(), format!("Download {path}"));
    let download = bytes.map(|bytes| view! {
        <button class="small" aria-label=label on:click=move |_| sharing.download_written(&path, &bytes)>"Download"</button>
    });
    view! {
        <div class="written-file">
            <details><summary><span class="mono">{title}</span>" "<span class="aside">{count(length, "byte")}</span></summary>{contents}</details>
            {download}
        </div>
    }
}
