//! The Drawing view: a turtle's window after the current step.

mod painter;

use blockwise_analysis::sketch;
use blockwise_models::game;
use blockwise_models::sharing::file_stem;
use blockwise_recording::ending::Ending;
use blockwise_running::runner::Entry;
use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use painter::{Painter, Viewport};

use crate::state::cursor::Cursor;
use crate::state::notices::Notices;
use crate::state::playing::Playing;
use crate::widgets::{Glyph, Icon, download_png, download_text, observe_size, zoom_of};

/// How far from a stroke a click may be, in the screen's pixels.
const REACH: f64 = 8.0;
/// The longer side of a saved picture, in pixels.
const PICTURE_SIDE: f64 = 1600.0;
/// More keys than this get no buttons.
const MOST_KEYS: usize = 12;

#[component]
pub fn DrawingView() -> impl IntoView {
    let (cursor, playing) = (expect_context::<Cursor>(), expect_context::<Playing>());
    let (area, canvas) = (NodeRef::<html::Div>::new(), NodeRef::<html::Canvas>::new());
    let (width, height) = (RwSignal::new(0.0), RwSignal::new(0.0));
    observe_size(area, width, height);
    on_cleanup(move || playing.is_on.set(false));
    let viewport = move || {
        Some(Viewport::fitting(cursor.run.read().as_ref()?.sketch().frame, width.get(), height.get()))
    };
    Effect::new(move |painter: Option<Option<Painter>>| {
        let (mut painter, canvas) = (painter.flatten().unwrap_or_default(), canvas.get()?);
        let ((run, step), viewport) = cursor.position().zip(viewport())?;
        let scene = run.sketch().scene(&run.recording, step)?;
        let density = window().device_pixel_ratio() * zoom_of(&canvas);
        _ = canvas.set_attribute("aria-label", &scene.in_words());
        _ = painter.paint(&canvas, &run, &scene, viewport.scaled(density));
        Some(painter)
    });

    let point = move |event: &PointerEvent| {
        let bounds = canvas.get_untracked()?.get_bounding_client_rect();
        let share = |at: i32, start: f64, length: f64| (f64::from(at) - start) / length;
        let shares = (
            share(event.client_x(), bounds.left(), bounds.width()),
            share(event.client_y(), bounds.top(), bounds.height()),
        );
        Some(untrack(viewport)?.point_at(shares))
    };
    let send = move |kind: &str, event: &PointerEvent| {
        let (run, step) = untrack(|| cursor.position())?;
        let (x, y) = sketch::place_of(run.sketch().window(&run.recording, step)?, point(event)?);
        let button = Some(event.button() + 1).filter(|&button| button > 1).map(|button| format!(" {button}"));
        Some(playing.give(&format!("{kind} {x:.2} {y:.2}{}", button.unwrap_or_default())))
    };
    let press = move |event: PointerEvent| {
        if send("click", &event)? {
            return canvas.get_untracked()?.set_pointer_capture(event.pointer_id()).ok();
        }
        let (run, step) = untrack(|| cursor.position()).filter(|_| !playing.is_on.get_untracked())?;
        let reach = REACH / untrack(viewport)?.scale;
        cursor.go_to(run.sketch().scene(&run.recording, step)?.step_under(point(&event)?, reach)?);
        Some(())
    };
    let key = move |kind: &str, event: KeyboardEvent| {
        let (name, is_shortcut) = (event.key(), event.ctrl_key() || event.meta_key());
        if !playing.is_on.get_untracked() || is_shortcut || name == "Tab" {
            return;
        }
        // No key steps through the run while it is being played.
        event.prevent_default();
        if !playing.give(&format!("{kind} {}", game::key_name(&name))) && name == "Escape" {
            playing.is_on.set(false);
        }
    };
    let focus = move || _ = canvas.get_untracked().map(|canvas| canvas.focus());
    view! {
        <Tools on_play=focus />
        <div class="sketch" class:live=playing.is_on node_ref=area>
            <canvas
                role="img"
                tabindex="0"
                node_ref=canvas
                on:pointerdown=move |event| _ = press(event)
                on:pointermove=move |event| _ = (event.buttons() == 1).then(|| send("drag", &event))
                on:pointerup=move |event| _ = send("unclick", &event)
                on:contextmenu=move |event| _ = playing.is_on.get_untracked().then(|| event.prevent_default())
                on:keydown=move |event| key("press", event)
                on:keyup=move |event| key("release", event)
            ></canvas>
        </div>
        <Keys />
    }
}

#[component]
fn Tools(on_play: impl Fn() + Copy + Send + Sync + 'static) -> impl IntoView {
    let (cursor, playing) = (expect_context::<Cursor>(), expect_context::<Playing>());
    let is_game = Memo::new(move |_| {
        cursor.run.read().as_ref().is_some_and(|run| {
            let window = run.sketch().window(&run.recording, run.last_step());
            run.entry == Entry::Interactive && window.is_some_and(|window| !window.listens_for.is_empty())
        })
    });
    let hint = Memo::new(move |_| match cursor.run.get() {
        Some(_) if playing.is_on.get() && is_game.get() => "Playing".to_owned(),
        Some(run) if is_game.get() && run.task.project.events.is_empty() && !cursor.is_predicting.get() => {
            "Press New game to play.".to_owned()
        }
        Some(run) if matches!(run.recording.ending(), Ending::NeedsEvent { .. }) => {
            "The window is still open.".to_owned()
        }
        Some(run) if !run.result.is_ok() && !cursor.is_predicting.get() => run.result.summary(),
        _ => "Click a stroke to go to its step.".to_owned(),
    });
    let notices = expect_context::<Notices>();
    let download = async move |as_picture: bool| {
        let position = untrack(|| cursor.position());
        let drawn =
            position.as_ref().and_then(|(run, step)| Some((run, run.sketch().scene(&run.recording, *step)?)));
        let Some((run, scene)) = drawn else {
            notices.problem("Nothing is drawn yet at this step, so there is nothing to save.");
            return Ok(());
        };
        let (name, frame) = (file_stem(&run.task.title()), run.sketch().frame);
        if !as_picture {
            return download_text(&format!("{name}.svg"), "image/svg+xml", &scene.svg(frame));
        }
        let (canvas, scale) = (painter::new_canvas()?, PICTURE_SIDE / frame.width.max(frame.height));
        Painter::default().paint(&canvas, run, &scene, Viewport::of(frame, scale))?;
        download_png(&canvas, &format!("{name}.png")).await
    };
    let save =
        move |as_picture| spawn_local(async move { notices.report_download(download(as_picture).await) });
    let toggle = move |_| {
        if playing.is_on.get_untracked() {
            playing.is_on.set(false);
        } else {
            playing.start();
        }
        on_play();
    };
    view! {
        <div class="tools">
            <Show when=move || !cursor.is_predicting.get()>
                <Show when=move || is_game.get()>
                    <button class="small primary" on:click=move |_| { playing.start_new_game(); on_play(); }>"New game"</button>
                </Show>
                <button class="small" title="At the program's own pace" on:click=toggle>
                    {move || if playing.is_on.get() { view! { <Icon glyph=Glyph::Pause />"Hold" }.into_any() } else { view! { <Icon glyph=Glyph::Play />"Watch" }.into_any() }}
                </button>
            </Show>
            <span class="tools-title aside" title=hint>{hint}</span>
            <span class="spacer"></span>
            <button class="small quiet" aria-label="Save as SVG" on:click=move |_| save(false)><Icon glyph=Glyph::Download />"SVG"</button>
            <button class="small quiet" aria-label="Save as PNG" on:click=move |_| save(true)><Icon glyph=Glyph::Download />"PNG"</button>
        </div>
    }
}

/// The keys that the program listens for, as buttons for a screen with no keyboard.
#[component]
fn Keys() -> impl IntoView {
    let (cursor, playing) = (expect_context::<Cursor>(), expect_context::<Playing>());
    let keys = Memo::new(move |_| {
        let run = cursor.run.get().filter(|run| run.entry == Entry::Interactive);
        let keys = run
            .as_ref()
            .and_then(|run| run.sketch().window(&run.recording, run.last_step()))
            .map(game::keys_of);
        Vec::from_iter(keys.filter(|keys| keys.len() <= MOST_KEYS).into_iter().flatten().map(str::to_owned))
    });
    let button = move |key: String| {
        let events = ["press", "release"].map(|kind| format!("{kind} {key}"));
        let press = move |_| {
            if !playing.is_on.get_untracked() {
                playing.start();
            }
            events.iter().for_each(|event| _ = playing.give(event));
        };
        view! { <button class="small" on:click=press>{key}</button> }
    };
    view! {
        <div class="sketch-keys" role="group" aria-label="The program's keys" hidden=move || keys.read().is_empty()>
            {move || keys.get().into_iter().map(button).collect_view()}
        </div>
    }
}
