//! A turtle's drawing at any time of its run. All that is given out is in the window's pixels, from its centre,
//! with y going down.

mod hit;
mod svg;
mod words;

use std::collections::BTreeMap;

use blockwise_recording::Recording;
use blockwise_recording::canvas::{self, Drawn, Figure, ItemId, Mark, Window, Writing};

use crate::drawing::{Point, Rect};

/// Of a font's size: the width of an average character, and the height of a line.
const CHARACTER_WIDTH: f64 = 0.55;
const LINE_HEIGHT: f64 = 1.2;
const MARGIN: f64 = 24.0;
/// So that a small drawing is not blown up.
const LEAST_EXTENT: f64 = 240.0;

/// The marks of each item, by their places in the recording.
#[derive(Default)]
pub struct Sketch {
    items: Vec<Item>,
    windows: Vec<u32>,
    /// What to keep in sight all through the run.
    pub frame: Rect,
}

#[derive(Default)]
struct Item {
    looks: Vec<u32>,
    poses: Vec<u32>,
}

pub struct Scene<'a> {
    pub window: &'a Window,
    /// From the bottom up.
    pub shapes: Vec<Shape<'a>>,
}

#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub figure: &'a Figure,
    /// The place of the mark that drew it.
    pub mark: u32,
    /// The statement that drew it, or moved it last.
    pub step: usize,
    /// For a turtle's body, where it is and which way it faces.
    pub pose: Option<(canvas::Point, canvas::Point)>,
    window: &'a Window,
}

impl Sketch {
    pub fn of(recording: &Recording) -> Self {
        let (mut items, mut windows) = (BTreeMap::<ItemId, Item>::new(), Vec::new());
        for (at, drawn) in (0..).zip(recording.drawn()) {
            match drawn.mark {
                Mark::Show(item, _) | Mark::Remove(item) => items.entry(item).or_default().looks.push(at),
                Mark::Pose(item, ..) => items.entry(item).or_default().poses.push(at),
                Mark::Window(_) => windows.push(at),
            }
        }
        let mut items = Vec::from_iter(items.into_values());
        // Turtles stand on top of what they draw.
        items.sort_by_key(|item| !item.poses.is_empty());
        let sketch = Self { items, windows, frame: Rect::default() };
        Self { frame: sketch.frame_of(recording.drawn()).unwrap_or_default(), ..sketch }
    }

    /// The window, if the program has set that up or is a game. Else all that is ever drawn.
    fn frame_of(&self, drawn: &[Drawn]) -> Option<Rect> {
        let window = self.window_before(drawn, drawn.len())?;
        let around = |(x, y): Point, width: f64, height: f64| Rect {
            x: x - width / 2.0,
            y: y - height / 2.0,
            width,
            height,
        };
        if window.is_set_up || !window.listens_for.is_empty() {
            return Some(around((0.0, 0.0), window.size.0.max(1.0).into(), window.size.1.max(1.0).into()));
        }
        let (mut low, mut high) = ((0.0_f64, 0.0_f64), (0.0_f64, 0.0_f64));
        for item in &self.items {
            for &mark in if item.poses.is_empty() { &item.looks } else { &item.poses } {
                let bounds = match &drawn[mark as usize].mark {
                    Mark::Show(_, figure) => Shape { figure, mark, step: 0, pose: None, window }.bounds(),
                    Mark::Pose(_, at, _) => around(pixel(window, *at), MARGIN, MARGIN),
                    _ => continue,
                };
                if bounds.right().is_finite() && bounds.bottom().is_finite() {
                    low = (low.0.min(bounds.x), low.1.min(bounds.y));
                    high = (high.0.max(bounds.right()), high.1.max(bounds.bottom()));
                }
            }
        }
        let extent = |low: f64, high: f64| (high - low + MARGIN).max(LEAST_EXTENT);
        Some(around(
            (low.0.midpoint(high.0), low.1.midpoint(high.1)),
            extent(low.0, high.0),
            extent(low.1, high.1),
        ))
    }

    fn window_before<'a>(&self, drawn: &'a [Drawn], made: usize) -> Option<&'a Window> {
        let at = latest(&self.windows, made).or(self.windows.first().copied())?;
        if let Mark::Window(window) = &drawn[at as usize].mark { Some(window) } else { None }
    }

    pub fn item_count(&self) -> usize {
        self.items.len()
    }

    /// Just after a step. None if the run has no window.
    pub fn window<'a>(&self, recording: &'a Recording, step: usize) -> Option<&'a Window> {
        self.window_before(recording.drawn(), marks_made(recording, step))
    }

    /// Likewise.
    pub fn scene<'a>(&self, recording: &'a Recording, step: usize) -> Option<Scene<'a>> {
        let (drawn, made, window) =
            (recording.drawn(), marks_made(recording, step), self.window(recording, step)?);
        let shape = |item: &Item| {
            let mark = latest(&item.looks, made)?;
            let Drawn { mark: Mark::Show(_, figure), step, .. } = &drawn[mark as usize] else { return None };
            let (pose, step) = match latest(&item.poses, made).map(|at| &drawn[at as usize]) {
                Some(Drawn { mark: Mark::Pose(_, at, facing), step, .. }) => (Some((*at, *facing)), step),
                _ => (None, step),
            };
            Some(Shape { figure, mark, step: *step as usize, pose, window })
        };
        Some(Scene { window, shapes: self.items.iter().filter_map(shape).collect() })
    }
}

fn latest(marks: &[u32], made: usize) -> Option<u32> {
    marks[..marks.partition_point(|&at| (at as usize) < made)].last().copied()
}

fn marks_made(recording: &Recording, step: usize) -> usize {
    recording.drawn().partition_point(|drawn| drawn.time as usize <= step + 1)
}

/// What the program's clock reads at the last mark up to a step.
pub fn milliseconds_at(recording: &Recording, step: usize) -> u32 {
    recording.drawn()[..marks_made(recording, step)].last().map_or(0, |drawn| drawn.milliseconds)
}

/// The step after which all that was drawn by then is on show.
pub fn step_at(recording: &Recording, milliseconds: u32) -> usize {
    let drawn = recording.drawn();
    let made = drawn.partition_point(|drawn| drawn.milliseconds <= milliseconds);
    drawn[..made].last().map_or(0, |drawn| drawn.time.saturating_sub(1) as usize)
}

fn pixel(window: &Window, (x, y): canvas::Point) -> Point {
    let (centre, scale) = (window.centre, window.scale);
    (f64::from((x - centre.0) * scale.0), f64::from((centre.1 - y) * scale.1))
}

/// In the turtle's coordinates.
pub fn place_of(window: &Window, (x, y): Point) -> Point {
    let [centre, scale] = [window.centre, window.scale].map(|(x, y)| (f64::from(x), f64::from(y)));
    (centre.0 + x / scale.0, centre.1 - y / scale.1)
}

pub fn css_colour(colour: canvas::Colour) -> String {
    format!("#{colour:06x}")
}

/// A family that the reader lacks gives way to one of its kind.
pub fn css_font(writing: &Writing) -> String {
    let family =
        String::from_iter(writing.family.chars().filter(|letter| letter.is_alphanumeric() || *letter == ' '));
    let is_among = |words: &[&str]| words.iter().any(|word| family.to_lowercase().contains(word));
    let kind = match () {
        () if is_among(&["courier", "mono", "consolas"]) => "monospace",
        () if is_among(&["times", "georgia"]) => "serif",
        () => "sans-serif",
    };
    let (style, weight) =
        (if writing.is_italic { "italic " } else { "" }, if writing.is_bold { "bold " } else { "" });
    format!("{style}{weight}{:.1}px '{family}', {kind}", writing.size)
}

impl Shape<'_> {
    pub fn pixel(&self, point: canvas::Point) -> Point {
        let Some((at, facing)) = self.pose else { return pixel(self.window, point) };
        let (origin, scale) = (pixel(self.window, at), self.window.scale);
        let (sine, cosine) = f64::from(facing.1 * scale.1).atan2((facing.0 * scale.0).into()).sin_cos();
        let (side, ahead) = (f64::from(point.0), f64::from(point.1));
        (origin.0 + sine * side + cosine * ahead, origin.1 + cosine * side - sine * ahead)
    }

    /// Each line of a text, with the place of its lower edge.
    pub fn lines<'t>(&self, writing: &'t Writing) -> impl Iterator<Item = (&'t str, Point)> + use<'t> {
        let (x, y) = self.pixel(writing.at);
        let lines = writing.text.rsplit('\n').zip(0..);
        lines.map(move |(line, above)| {
            (line, (x, y - f64::from(above) * LINE_HEIGHT * f64::from(writing.size)))
        })
    }

    fn bounds(&self) -> Rect {
        let (points, width) = match self.figure {
            Figure::Stroke { from, to, width, .. } => (&[*from, *to][..], *width),
            Figure::Polygon { points, width, .. } => (&points[..], *width),
            Figure::Text(writing) => {
                let (size, lines) = (f64::from(writing.size), writing.text.split('\n'));
                let longest = lines.clone().map(|line| line.chars().count()).max().unwrap_or(0);
                let (width, height) =
                    (longest as f64 * size * CHARACTER_WIDTH, lines.count() as f64 * size * LINE_HEIGHT);
                let before = ["left", "center"].iter().position(|side| writing.align == *side).unwrap_or(2);
                let (x, y) = self.pixel(writing.at);
                return Rect { x: x - width * before as f64 / 2.0, y: y - height, width, height };
            }
        };
        let pixels = points.iter().map(|&point| self.pixel(point));
        let (x, y) = pixels.clone().fold((f64::MAX, f64::MAX), |low, at| (low.0.min(at.0), low.1.min(at.1)));
        let (right, bottom) =
            pixels.fold((f64::MIN, f64::MIN), |high, at| (high.0.max(at.0), high.1.max(at.1)));
        let pen = f64::from(width);
        Rect { x: x - pen / 2.0, y: y - pen / 2.0, width: right - x + pen, height: bottom - y + pen }
    }
}

/// Splits off each run of strokes of one pen, which can be drawn as one path.
pub fn by_pen<'a, 'b>(shapes: &'b [Shape<'a>]) -> impl Iterator<Item = &'b [Shape<'a>]> {
    let pen = |shape: &Shape<'_>| match shape.figure {
        Figure::Stroke { colour, width, .. } => Some((*colour, *width)),
        _ => None,
    };
    shapes.chunk_by(move |a, b| pen(a).is_some() && pen(a) == pen(b))
}

/// Each point of a path through these strokes, or round this polygon, and whether the pen is lifted to get there.
pub fn path(shapes: &[Shape<'_>]) -> Vec<(Point, bool)> {
    let mut path: Vec<(Point, bool)> = Vec::new();
    for shape in shapes {
        match shape.figure {
            Figure::Stroke { from, to, .. } => {
                let (from, to) = (shape.pixel(*from), shape.pixel(*to));
                path.extend(path.last().is_none_or(|last| last.0 != from).then_some((from, true)));
                // A dot is a stroke of no length, which not every browser draws.
                path.push((if from == to { (to.0 + 0.01, to.1) } else { to }, false));
            }
            Figure::Polygon { points, .. } => {
                path.extend(points.iter().enumerate().map(|(at, &point)| (shape.pixel(point), at == 0)));
            }
            Figure::Text(_) => {}
        }
    }
    path
}
