//! Where everything goes in the graph, the picture of the variables and the diagrams, in pixels. All their text
//! is monospaced, so they can be laid out without a browser.

pub mod diagram;
pub mod graph;
pub mod picture;
mod pointers;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Of the 12-pixel monospaced font.
pub const CHARACTER: f64 = 7.2;
const CORNER: f64 = 6.0;

pub type Point = (f64, f64);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn right(self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(self) -> f64 {
        self.y + self.height
    }
}

pub fn width_of(text: &str) -> f64 {
    text.width() as f64 * CHARACTER
}

/// At most `columns` wide.
pub fn clip(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.to_owned();
    }
    // Without its exponent, a number would read as another.
    let exponent = text
        .rfind('e')
        .filter(|&at| text.len() - at < columns && text.parse::<f64>().is_ok())
        .map_or("", |at| &text[at..]);
    let mut used = exponent.len();
    let fits = |character: &char| {
        used += character.width().unwrap_or(0);
        used < columns
    };
    text.chars().take_while(fits).chain(['…']).chain(exponent.chars()).collect()
}

/// An SVG path through points that lie in lines across and down, with its corners rounded.
pub fn rounded_path(points: &[Point]) -> String {
    let mut points = points.to_vec();
    points.dedup();
    let Some((first, last)) = points.first().zip(points.last()) else { return String::new() };
    let mut path = format!("M{:.1} {:.1}", first.0, first.1);
    for corner in points.windows(3) {
        let (x, y) = corner[1];
        let [from, to] = [corner[0], corner[2]].map(|other| {
            let toward = |from: f64, other: f64| from + ((other - from) / 2.0).clamp(-CORNER, CORNER);
            (toward(x, other.0), toward(y, other.1))
        });
        path += &format!("L{:.1} {:.1}Q{x:.1} {y:.1} {:.1} {:.1}", from.0, from.1, to.0, to.1);
    }
    path + &format!("L{:.1} {:.1}", last.0, last.1)
}
