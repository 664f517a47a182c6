//! The stage, which shows the code and one view: in Present mode, and when the page is embedded.

use blockwise_recording::ending::Ending;
use blockwise_sharing::bundle::{Panel, View};
use leptos::prelude::*;

use super::{Pane, State, TaskTab, address};

const ZOOMS: [f64; 7] = [1.0, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0];
/// The width that the stage is laid out for, which its first zoom is chosen by.
const LAID_OUT_WIDTH: f64 = 850.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    View(View),
    Panel(Panel),
}

pub static SIDES: [(Side, &str); 10] = [
    (Side::View(View::Blocks), "Blocks"),
    (Side::Panel(Panel::Variables), "Variables"),
    (Side::Panel(Panel::Output), "Output"),
    (Side::View(View::Graph), "Graph"),
    (Side::View(View::Table), "Table"),
    (Side::View(View::Calls), "Calls"),
    (Side::View(View::Why), "Why"),
    (Side::View(View::Compare), "Compare"),
    (Side::Panel(Panel::Tests), "Tests"),
    (Side::Panel(Panel::Model), "Model"),
];
/// So many of them, from the first, can be shown without giving away what comes next.
const SIDES_THAT_KEEP_A_SECRET: usize = 3;

#[derive(Clone, Copy)]
pub struct Presenting {
    pub is_on: RwSignal<bool>,
    pub side: RwSignal<Side>,
    pub shows_code: RwSignal<bool>,
    pub is_blank: RwSignal<bool>,
    /// A place in `ZOOMS`, once the user has chosen one.
    size: RwSignal<Option<usize>>,
}

impl Presenting {
    pub fn new() -> Self {
        Self {
            is_on: RwSignal::new(false),
            side: RwSignal::new(SIDES[0].0),
            shows_code: RwSignal::new(true),
            is_blank: RwSignal::new(false),
            size: RwSignal::new(None),
        }
    }

    pub fn is_staged(self) -> bool {
        self.is_on.get() || address::is_embedded()
    }

    pub fn show(self, view: View, panel: Option<Panel>) {
        self.side.set(panel.map_or(Side::View(view), Side::Panel));
    }

    pub fn panel(self) -> Option<Panel> {
        if let (Side::Panel(panel), true) = (self.side.get(), self.is_staged()) { Some(panel) } else { None }
    }

    fn size(self) -> usize {
        let width = window().inner_width().ok().and_then(|width| width.as_f64()).unwrap_or_default();
        self.size.get().unwrap_or(ZOOMS.iter().rposition(|zoom| zoom * LAID_OUT_WIDTH <= width).unwrap_or(0))
    }

    pub fn zoom(self) -> f64 {
        if self.is_on.get() { ZOOMS[self.size()] } else { 1.0 }
    }

    pub fn resize(self, by: isize) {
        self.size.set(Some(untrack(|| self.size()).saturating_add_signed(by).min(ZOOMS.len() - 1)));
    }

    pub fn toggle_full_screen(self) {
        match (document().fullscreen_element(), document().document_element()) {
            (None, Some(page)) if document().fullscreen_enabled() => _ = page.request_fullscreen(),
            (Some(_), _) => document().exit_fullscreen(),
            _ => {}
        }
    }
}

impl State {
    pub fn sides(self) -> &'static [(Side, &'static str)] {
        if self.exploring.predicting.is_on.get() { &SIDES[..SIDES_THAT_KEEP_A_SECRET] } else { &SIDES }
    }

    pub fn present(self) {
        self.presenting.show(self.exploring.view.get_untracked(), None);
        self.lab.is_open.set(false);
        self.presenting.is_on.set(true);
    }

    pub fn stop_presenting(self) {
        if document().fullscreen_element().is_some() {
            document().exit_fullscreen();
        }
        for flag in [self.presenting.is_on, self.presenting.is_blank, self.exploring.predicting.is_on] {
            flag.set(false);
        }
    }

    /// Shows a view, wherever that is: in its pane, or on the stage.
    pub fn bring_up(self, view: View) {
        self.exploring.view.set(view);
        self.presenting.show(view, None);
        self.pane.set(Pane::Trace);
    }

    /// Keeps the stage's side and the page's tabs in step.
    pub(super) fn follow_side(self) {
        let side = self.presenting.side;
        Effect::new(move || {
            let own = side.get();
            match own {
                _ if !self.presenting.is_staged() => {}
                _ if self.sides().iter().all(|(other, _)| *other != own) => {
                    side.set(Side::Panel(Panel::Variables));
                }
                Side::View(view) => self.exploring.view.set(view),
                Side::Panel(Panel::Output) => self.task_tab.set(TaskTab::Output),
                Side::Panel(_) => {}
            }
        });
        Effect::new(move || {
            if self
                .runs
                .shown
                .read()
                .as_ref()
                .is_some_and(|own| *own.recording.ending() == Ending::NeedsInput)
            {
                side.set(Side::Panel(Panel::Output));
            }
        });
    }
}
