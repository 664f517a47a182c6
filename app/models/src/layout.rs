//! What is in sight: the page's tabs, and the stage. The stage shows the code beside one view, in Present mode
//! and when the page is embedded.

use blockwise_recording::ending::Ending;
use blockwise_sharing::bundle::{Bookmark, Mode, Panel, View};

use crate::run::Run;

const ZOOMS: [f64; 7] = [1.0, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0];
/// The width that the stage is laid out for, which its first zoom is chosen by.
const LAID_OUT_WIDTH: f64 = 850.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskTab {
    Tests,
    Input,
    Output,
    Files,
}

/// On a phone, one pane shows at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Task,
    Trace,
    Repair,
}

/// What the stage shows beside the code.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    View(View),
    Panel(Panel),
}

/// The views' names, in the order of the page's tabs.
pub const VIEWS: [(View, &str); 9] = [
    (View::Drawing, "Drawing"),
    (View::Blocks, "Blocks"),
    (View::Line, "Line"),
    (View::Graph, "Graph"),
    (View::Table, "Table"),
    (View::Calls, "Calls"),
    (View::Why, "Why"),
    (View::Compare, "Compare"),
    (View::Cost, "Cost"),
];

const fn side_of(view: View) -> (Side, &'static str) {
    let mut at = 0;
    while VIEWS[at].0 as usize != view as usize {
        at += 1;
    }
    (Side::View(view), VIEWS[at].1)
}

static SIDES: [(Side, &str); 13] = [
    side_of(View::Blocks),
    (Side::Panel(Panel::Variables), "Variables"),
    (Side::Panel(Panel::Output), "Output"),
    side_of(View::Graph),
    side_of(View::Table),
    side_of(View::Calls),
    side_of(View::Why),
    side_of(View::Compare),
    (Side::Panel(Panel::Tests), "Tests"),
    (Side::Panel(Panel::Model), "Model"),
    side_of(View::Line),
    side_of(View::Cost),
    side_of(View::Drawing),
];
/// These do not give away what comes next.
static SIDES_WHILE_PREDICTING: [(Side, &str); 4] = [SIDES[0], SIDES[1], SIDES[2], SIDES[12]];

pub fn sides(is_predicting: bool) -> &'static [(Side, &'static str)] {
    if is_predicting { &SIDES_WHILE_PREDICTING } else { &SIDES }
}

pub struct Layout {
    pub view: View,
    pub task_tab: TaskTab,
    pub pane: Pane,
    pub is_blank: bool,
    side: Side,
    is_presenting: bool,
    is_embedded: bool,
    /// A place in `ZOOMS`, once the user has chosen one.
    zoom_level: Option<usize>,
    /// Whether the last run had a drawing.
    has_drawing: bool,
}

impl Layout {
    pub fn new(is_embedded: bool) -> Self {
        Self {
            view: View::Blocks,
            task_tab: TaskTab::Tests,
            pane: Pane::Task,
            is_blank: false,
            side: Side::View(View::Blocks),
            is_presenting: false,
            is_embedded,
            zoom_level: None,
            has_drawing: false,
        }
    }

    pub fn side(&self) -> Side {
        self.side
    }

    pub fn is_presenting(&self) -> bool {
        self.is_presenting
    }

    pub fn is_staged(&self) -> bool {
        self.is_presenting || self.is_embedded
    }

    /// What is in sight, as a link names it.
    pub fn place(&self) -> Bookmark {
        let panel =
            if let (Side::Panel(panel), true) = (self.side, self.is_staged()) { Some(panel) } else { None };
        Bookmark { view: self.view, panel, ..Bookmark::default() }
    }

    /// The page's tabs follow the stage, so that leaving it changes nothing but the size.
    pub fn choose_side(&mut self, side: Side, is_predicting: bool) {
        self.side = side;
        match side {
            _ if !self.is_staged() => {}
            _ if sides(is_predicting).iter().all(|(allowed, _)| *allowed != side) => {
                self.side = Side::Panel(Panel::Variables);
            }
            Side::View(view) => self.view = view,
            Side::Panel(Panel::Output) => self.task_tab = TaskTab::Output,
            Side::Panel(_) => {}
        }
    }

    /// Shows a view, wherever that is: in its pane, or on the stage.
    pub fn bring_up(&mut self, view: View, is_predicting: bool) {
        (self.view, self.pane) = (view, Pane::Trace);
        self.choose_side(Side::View(view), is_predicting);
    }

    /// Brings the output into sight if the run has something to say there, and a drawing when one first comes.
    pub fn make_room_for(&mut self, run: &Run, is_predicting: bool) {
        let had_drawing = std::mem::replace(&mut self.has_drawing, run.has_drawing());
        let view = match self.view {
            View::Blocks if self.has_drawing && !had_drawing => Some(View::Drawing),
            // A run that does not compile has drawn nothing yet.
            View::Drawing if !self.has_drawing && !run.recording.steps().is_empty() => Some(View::Blocks),
            _ => None,
        };
        if let Some(view) = view {
            if self.side == Side::View(self.view) {
                self.choose_side(Side::View(view), is_predicting);
            }
            self.view = view;
            if view == View::Drawing {
                self.pane = Pane::Trace;
            }
        }
        if run.has_console_output() {
            self.task_tab = TaskTab::Output;
        }
        if *run.recording.ending() == Ending::NeedsInput {
            self.choose_side(Side::Panel(Panel::Output), is_predicting);
        }
    }

    pub fn open_at(&mut self, place: &Bookmark, mode: Mode, is_predicting: bool) {
        let is_placed = place.names_step() || place.view != View::default();
        self.has_drawing = is_placed;
        self.view = place.view;
        self.pane = match place.panel {
            Some(Panel::Model) => Pane::Repair,
            _ if is_placed => Pane::Trace,
            _ => Pane::Task,
        };
        if mode != Mode::Page {
            self.is_presenting = !self.is_embedded;
        }
        self.choose_side(place.panel.map_or(Side::View(self.view), Side::Panel), is_predicting);
    }

    pub fn present(&mut self, is_predicting: bool) {
        self.is_presenting = true;
        self.choose_side(Side::View(self.view), is_predicting);
    }

    pub fn stop_presenting(&mut self) {
        (self.is_presenting, self.is_blank) = (false, false);
    }

    pub fn chosen_zoom_level(&self) -> Option<usize> {
        self.zoom_level
    }

    fn zoom_level(&self, window_width: f64) -> usize {
        self.zoom_level.or(ZOOMS.iter().rposition(|zoom| zoom * LAID_OUT_WIDTH <= window_width)).unwrap_or(0)
    }

    pub fn zoom(&self, window_width: f64) -> f64 {
        if self.is_presenting { ZOOMS[self.zoom_level(window_width)] } else { 1.0 }
    }

    pub fn resize(&mut self, by: isize, window_width: f64) {
        self.zoom_level = Some(self.zoom_level(window_width).saturating_add_signed(by).min(ZOOMS.len() - 1));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pages_tabs_follow_the_stage_only_while_it_is_up() {
        let mut layout = Layout::new(false);
        layout.choose_side(Side::Panel(Panel::Output), false);
        assert_eq!((layout.task_tab, layout.place().panel), (TaskTab::Tests, None));
        layout.view = View::Table;
        layout.present(false);
        assert_eq!(layout.side(), Side::View(View::Table));
        layout.choose_side(Side::View(View::Calls), false);
        layout.choose_side(Side::Panel(Panel::Output), false);
        assert_eq!(
            layout.place(),
            Bookmark { view: View::Calls, panel: Some(Panel::Output), ..Bookmark::default() }
        );
        assert_eq!(layout.task_tab, TaskTab::Output);
    }

    #[test]
    fn predicting_shows_no_side_that_gives_the_answer_away() {
        let mut layout = Layout::new(true);
        for &(side, name) in sides(false) {
            layout.choose_side(side, true);
            let expected = if ["Blocks", "Output", "Drawing"].contains(&name) {
                side
            } else {
                Side::Panel(Panel::Variables)
            };
            assert_eq!(layout.side(), expected);
        }
    }

    #[test]
    fn a_link_opens_the_same_whatever_view_the_tab_had() {
        let mut layout = Layout::new(false);
        layout.bring_up(View::Graph, false);
        layout.open_at(&Bookmark::default(), Mode::Page, false);
        assert_eq!((layout.view, layout.pane), (View::Blocks, Pane::Task));
        layout.open_at(&Bookmark { step: Some(3), ..Bookmark::default() }, Mode::Present, false);
        assert_eq!((layout.view, layout.pane, layout.is_presenting()), (View::Blocks, Pane::Trace, true));
    }

    #[test]
    fn a_link_to_a_hint_opens_at_the_hint_on_a_phone() {
        let mut layout = Layout::new(false);
        layout.open_at(&Bookmark { panel: Some(Panel::Model), ..Bookmark::default() }, Mode::Page, false);
        assert_eq!(layout.pane, Pane::Repair);
    }

    #[test]
    fn an_embed_is_staged_and_never_presents() {
        let mut layout = Layout::new(true);
        layout.open_at(&Bookmark::default(), Mode::Present, false);
        assert_eq!((layout.is_staged(), layout.is_presenting(), layout.zoom(3000.0)), (true, false, 1.0));
    }

    #[test]
    fn the_zoom_fits_the_window_until_the_user_chooses() {
        let mut layout = Layout::new(false);
        layout.present(false);
        assert_eq!([400.0, 1280.0, 9000.0].map(|width| layout.zoom(width)), [1.0, 1.5, 3.0]);
        let zooms = [1, 99, -99].map(|by| {
            layout.resize(by, 1280.0);
            layout.zoom(400.0)
        });
        assert_eq!(zooms, [1.75, 3.0, 1.0]);
    }
}
