use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Glyph {
    Tick,
    Cross,
    Dash,
    Warning,
    Play,
    Square,
    First,
    Back,
    Forward,
    Last,
    Down,
    Pause,
    Over,
    Out,
    Plus,
    Plot,
    Eye,
    EyeShut,
    Sliders,
    Question,
    Book,
    Folder,
    File,
    Clock,
    Screen,
    Corners,
    Pin,
    Download,
    Away,
    Undo,
    Redo,
}

impl Glyph {
    /// Strokes on a 16 by 16 grid.
    fn path(self) -> &'static str {
        match self {
            Self::Tick => "M3 8.5l3.3 3.3L13 4.5",
            Self::Cross => "M4 4l8 8M12 4l-8 8",
            Self::Dash => "M4 8h8",
            Self::Warning => "M8 2.2l6.3 11.3H1.7zM8 6.6v3M8 11.6v.1",
            Self::Play => "M4.5 2.8v10.4L13 8z",
            Self::Square => "M4 4h8v8H4z",
            Self::First => "M4 3.5v9M12 3.5L7.5 8l4.5 4.5",
            Self::Back => "M10 3.5L5.5 8l4.5 4.5",
            Self::Forward => "M6 3.5L10.5 8 6 12.5",
            Self::Down => "M4 6l4 4 4-4",
            Self::Pause => "M5.5 3.5v9M10.5 3.5v9",
            Self::Over => "M2.5 9a5.5 5.5 0 0110.6-1.5M13.5 4v3.8H9.8M8 12.3v.1",
            Self::Out => "M8 10V2.8M4.8 6L8 2.8 11.2 6M8 13.2v.1",
            Self::Plus => "M4 8h8M8 4v8",
            Self::Plot => "M2.5 11.5L6 6.5l3.5 3L13.5 4",
            Self::Last => "M12 3.5v9M4 3.5L8.5 8 4 12.5",
            Self::Eye => {
                "M1.5 8C3 5 5.3 3.7 8 3.7S13 5 14.5 8C13 11 10.7 12.3 8 12.3S3 11 1.5 8zM8 6.5a1.5 1.5 0 100 3 1.5 1.5 0 000-3z"
            }
            Self::EyeShut => "M2 6.5c1.5 2.3 3.5 3.5 6 3.5s4.5-1.2 6-3.5M8 10v2.3M4.3 9L3 11M11.7 9l1.3 2",
            Self::Sliders => "M2.5 4.5h11M2.5 11.5h11M6 2.5v4M10 9.5v4",
            Self::Book => {
                "M8 4.2C6.5 3 4.5 2.8 2 3v9.3c2.5-.2 4.5 0 6 1.2 1.5-1.2 3.5-1.4 6-1.2V3c-2.5-.2-4.5 0-6 1.2v9.3"
            }
            Self::Folder => "M2 4v8.5h12V5.5H7.8L6.3 3.5H2z",
            Self::File => "M3.5 2h6l3 3v9h-9zM9.3 2v3.2h3.2",
            Self::Clock => "M8 2.2a5.8 5.8 0 100 11.6A5.8 5.8 0 008 2.2zM8 5v3.2l2 1.3",
            Self::Screen => "M2 3h12v8H2zM8 11v2.5M5.5 13.5h5",
            Self::Corners => "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
            Self::Pin => "M5.5 2.5h5M6.3 2.5v4L4 9.5h8L9.7 6.5v-4M8 9.5V14",
            Self::Download => "M8 2.5v7.5M4.8 7L8 10.2 11.2 7M3 13.2h10",
            Self::Away => "M5 11l6-6M6 5h5v5",
            Self::Undo => "M5.5 3L2.5 6l3 3M2.8 6h6.7a3.5 3.5 0 010 7H6",
            Self::Redo => "M10.5 3l3 3-3 3M13.2 6H6.5a3.5 3.5 0 000 7H10",
            Self::Question => "M5.5 5.7a2.5 2.5 0 114 2c-1 .7-1.5 1.2-1.5 2.3M8 13v.1",
        }
    }
}

/// Decoration only: whatever it means must also be said in words.
#[component]
pub fn Icon(glyph: Glyph) -> impl IntoView {
    view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=glyph.path() /></svg> }
}

#[component]
pub fn IconButton(glyph: Glyph, label: &'static str) -> impl IntoView {
    view! { <button type="button" class="icon-button" aria-label=label title=label><Icon glyph /></button> }
}
