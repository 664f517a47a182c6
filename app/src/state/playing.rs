//! Playing a turtle's window: the timer, and the runs that the player's events set off.

use blockwise_models::game::{self, Game, Tick};
use blockwise_models::run::RunRequest;
use blockwise_running::runner::Entry;
use gloo::timers::callback::Interval;
use leptos::prelude::*;

use super::cursor::Cursor;
use super::runs::Runs;
use super::workspace::Workspace;

const TICK_MS: u32 = 16;

#[derive(Clone, Copy)]
pub struct Playing {
    pub is_on: RwSignal<bool>,
    game: StoredValue<Game>,
    /// Where the last tick left the cursor. If it is elsewhere, the user has taken over.
    step: StoredValue<Option<usize>>,
    workspace: Workspace,
    cursor: Cursor,
    runs: Runs,
}

impl Playing {
    pub fn new(workspace: Workspace, cursor: Cursor, runs: Runs) -> Self {
        let (is_on, game, step) = (RwSignal::new(false), StoredValue::default(), StoredValue::default());
        let playing = Self { is_on, game, step, workspace, cursor, runs };
        // The effect holds the timer, and so ends it when it runs again.
        Effect::new(move |_: Option<Option<Interval>>| {
            let mut before = js_sys::Date::now();
            let tick = move || {
                let now = js_sys::Date::now();
                untrack(|| playing.tick(now - std::mem::replace(&mut before, now)));
            };
            is_on.get().then(|| Interval::new(TICK_MS, tick))
        });
        playing
    }

    pub fn start(self) {
        if let Some((run, step)) = untrack(|| self.cursor.position()) {
            self.begin(Game::start(&run, step));
        }
    }

    /// Forgets the events so far.
    pub fn start_new_game(self) {
        if !self.workspace.task.read_untracked().project.events.is_empty() {
            self.workspace.edit_undoably("Started a new game.".to_owned(), |project| project.events.clear());
        }
        self.run_again(0);
        self.begin(Game::default());
    }

    fn begin(self, game: Game) {
        self.game.set_value(game);
        self.step.set_value(None);
        self.is_on.set(true);
    }

    /// Returns whether the program has a use for it.
    pub fn give(self, event: &str) -> bool {
        let position = untrack(|| self.cursor.position()).filter(|_| self.is_on.get_untracked());
        let is_wanted = position.is_some_and(|(run, step)| {
            let window = run.sketch().window(&run.recording, step);
            run.entry == Entry::Interactive && window.is_some_and(|window| game::is_wanted(window, event))
        });
        if is_wanted {
            self.game.write_value().give(event);
        }
        is_wanted
    }

    fn tick(self, elapsed: f64) {
        if self.runs.is_running.get() || self.runs.is_going_inside.get() {
            self.game.write_value().stall(elapsed);
            return self.step.set_value(None);
        }
        let is_ours = |&(_, step): &(_, usize)| self.step.get_value().is_none_or(|ours| ours == step);
        let Some((run, step)) = self.cursor.position().filter(is_ours) else { return self.is_on.set(false) };
        let tick = self.game.write_value().tick(&run, elapsed);
        match tick {
            Tick::Show(next) => {
                self.step.set_value(Some(next));
                if next != step {
                    self.cursor.go_to(next);
                }
            }
            Tick::RunAgain(events) if self.cursor.is_current.get() => {
                if game::drops_play(&run.task.project.events, &events) {
                    let news = "Playing on from here replaced the rest of the game.".to_owned();
                    self.workspace.edit_undoably(news, |project| project.events = events);
                } else {
                    self.workspace.edit(|task| task.project.events = events);
                }
                self.run_again(run.ordinary_number(step));
            }
            Tick::RunAgain(_) | Tick::End => {
                self.cursor.go_to(usize::MAX);
                self.is_on.set(false);
            }
        }
    }

    fn run_again(self, step: usize) {
        self.step.set_value(None);
        self.runs
            .inspect(RunRequest::new(self.workspace.task.get_untracked(), Entry::Interactive), Some(step));
    }
}
