//! Playing a turtle's window in real time. A key or a click joins the task's events, and the program is run again
//! with them, so that a game replays.

use blockwise_analysis::sketch;
use blockwise_recording::canvas::Window;
use blockwise_recording::ending::Ending;

use crate::run::Run;

/// In milliseconds: the longest pause of the page's that a running game makes up for.
const LONGEST_TICK: f64 = 100.0;
/// In milliseconds, between two points of a drag.
const DRAG_GAP: u32 = 15;
const ARROWS: [&str; 4] = ["Left", "Up", "Down", "Right"];
/// The browser's name for a key, and Tk's.
const KEYS: [(&str, &str); 12] = [
    ("ArrowUp", "Up"),
    ("ArrowDown", "Down"),
    ("ArrowLeft", "Left"),
    ("ArrowRight", "Right"),
    (" ", "space"),
    ("Enter", "Return"),
    ("Backspace", "BackSpace"),
    ("PageUp", "Prior"),
    ("PageDown", "Next"),
    ("Shift", "Shift_L"),
    ("Control", "Control_L"),
    ("Alt", "Alt_L"),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Game {
    /// On the program's clock.
    milliseconds: f64,
    /// The real time that has passed while the program was being run again.
    stalled: f64,
    /// The time of the player's last event, which may lie ahead.
    latest: u32,
    /// Those that the program has yet to be given, as lines.
    pending: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub enum Tick {
    Show(usize),
    /// With these events.
    RunAgain(String),
    End,
}

pub fn key_name(browser_name: &str) -> &str {
    KEYS.iter().find(|(name, _)| *name == browser_name).map_or(browser_name, |(_, name)| name)
}

/// Each key that a window has a use for, once.
pub fn keys_of(window: &Window) -> Vec<&str> {
    let mut keys = Vec::from_iter(window.listens_for.iter().filter_map(|kind| Some(kind.split_once(' ')?.1)));
    keys.sort_by_key(|key| (ARROWS.iter().position(|arrow| arrow == key).unwrap_or(ARROWS.len()), *key));
    keys.dedup();
    keys
}

/// Whether the new events lack something that the player did.
pub fn drops_play(old: &str, new: &str) -> bool {
    let played = |line: &&str| !line.ends_with("wait");
    let mut new = new.lines().filter(played);
    old.lines().filter(played).any(|line| new.next() != Some(line))
}

pub fn is_wanted(window: &Window, event: &str) -> bool {
    let takes =
        |kind: &str| event.strip_prefix(kind).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
    // What is dragged or let go of is what was clicked.
    window
        .listens_for
        .iter()
        .any(|kind| takes(kind) || (takes("click") && ["drag", "unclick"].contains(&&**kind)))
}

fn time_of(line: &str) -> Option<u32> {
    line.split_whitespace().next()?.parse().ok()
}

impl Game {
    /// From a step, or from the start if nothing more would happen there.
    pub fn start(run: &Run, step: usize) -> Self {
        let is_over = step >= run.last_step() && !matches!(run.recording.ending(), Ending::NeedsEvent { .. });
        let milliseconds = if is_over { 0 } else { sketch::milliseconds_at(&run.recording, step) };
        Self { milliseconds: milliseconds.into(), ..Self::default() }
    }

    pub fn give(&mut self, event: &str) {
        let time = ((self.milliseconds + self.stalled) as u32).max(self.latest) + 1;
        if !(event.starts_with("drag ") && time < self.latest + DRAG_GAP) {
            self.latest = time;
            self.pending.push(format!("{time} {event}"));
        }
    }

    /// In place of a tick, while the program is being run again. Events that come meanwhile keep their distance.
    pub fn stall(&mut self, elapsed: f64) {
        self.stalled += elapsed;
    }

    /// `elapsed` is the real time since the last tick.
    pub fn tick(&mut self, run: &Run, elapsed: f64) -> Tick {
        let (recording, events) = (&run.recording, &run.task.project.events);
        let end = sketch::milliseconds_at(recording, run.last_step());
        // The past stays, and whatever was played from here on before gives way.
        let with = |lines: Vec<String>, now: u32| {
            let is_past =
                |line: &&str| time_of(line).is_none_or(|time| time <= now) && !line.ends_with("wait");
            let kept = events.lines().filter(is_past).map(str::to_owned);
            Tick::RunAgain(kept.chain(lines).map(|line| line + "\n").collect())
        };
        // A program that only waits for the player misses nothing, so its clock never stands still.
        let (is_idle, stalled) =
            (*recording.ending() == Ending::NeedsEvent { is_idle: true }, std::mem::take(&mut self.stalled));
        self.milliseconds += if is_idle { stalled + elapsed } else { elapsed.min(LONGEST_TICK) };
        if let Some(first) = self.pending.first().and_then(|line| time_of(line)) {
            return with(std::mem::take(&mut self.pending), first - 1);
        }
        match recording.ending() {
            _ if self.milliseconds < f64::from(end) => {
                Tick::Show(sketch::step_at(recording, self.milliseconds as u32))
            }
            Ending::NeedsEvent { is_idle: true } => Tick::Show(run.last_step()),
            // Ever further ahead, so that a long game is not run again too often.
            Ending::NeedsEvent { is_idle: false } => with(vec![format!("{} wait", end + end / 4)], u32::MAX),
            _ => Tick::End,
        }
    }
}
