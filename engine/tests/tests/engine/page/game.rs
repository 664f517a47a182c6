use blockwise_models::game::{self, Game, Tick};
use blockwise_models::layout::Layout;
use blockwise_running::runner::Entry;
use blockwise_sharing::bundle::View;

use super::{run_of, script};

const GAME: &str = "
import time, turtle
turtle.tracer(0)
turtle.onkeypress(lambda: turtle.left(90), 'Left')
turtle.listen()
while True:
    turtle.forward(1)
    turtle.update()
    time.sleep(0.1)";

#[test]
fn a_key_joins_the_events_and_the_past_stays_as_it_was() {
    let (run, mut layout) = (script(GAME), Layout::new(false));
    layout.make_room_for(&run, false);
    assert_eq!(layout.view, View::Drawing);
    let window = run.sketch().window(&run.recording, run.last_step()).unwrap();
    assert_eq!(
        ["press Left", "release Left", "press Leftmost", "click 1 1"]
            .map(|event| game::is_wanted(window, event)),
        [true, false, false, false]
    );

    let mut game = Game::default();
    let Some(Tick::Show(step)) = (0..10).map(|_| game.tick(&run, 100.0)).last() else { panic!() };
    game.give("press Left");
    let mut task = run.task.clone();
    let Tick::RunAgain(events) = game.tick(&run, 16.0) else { panic!() };
    assert_eq!(events, "1001 press Left\n");
    task.project.events = events;
    let turned = run_of(task, Entry::Interactive);
    let words =
        |run: &blockwise_models::run::Run, step| run.sketch().scene(&run.recording, step).unwrap().in_words();
    assert_eq!(words(&turned, step), words(&run, step));
    assert!(words(&turned, turned.last_step()).ends_with("facing 90°."));

    let is_over = |tick: &Tick| !matches!(tick, Tick::Show(_));
    let Some(Tick::RunAgain(events)) = (0..99).map(|_| game.tick(&turned, 100.0)).find(is_over) else {
        panic!()
    };
    assert!(events.starts_with("1001 press Left\n") && events.ends_with(" wait\n"), "{events}");
    // A key that is pressed earlier takes the place of what was played from there on.
    let mut game = Game::start(&turned, 0);
    game.give("press Left");
    assert_eq!(game.tick(&turned, 16.0), Tick::RunAgain("1 press Left\n".to_owned()));
}

#[test]
fn events_keep_their_real_distance_while_the_program_is_run_again() {
    let run = script("import turtle\nturtle.onkey(print, 'Up')\nturtle.listen()\nturtle.exitonclick()");
    assert!(game::is_wanted(run.sketch().window(&run.recording, run.last_step()).unwrap(), "click 0 0"));
    let mut game = Game::default();
    game.tick(&run, 3000.0);
    game.give("release Up");
    for _ in 0..2 {
        game.stall(300.0);
        game.give("release Up");
    }
    let events = "3001 release Up\n3301 release Up\n3601 release Up\n";
    assert_eq!(game.tick(&run, 0.0), Tick::RunAgain(events.to_owned()));
    game.give("release Up");
    assert_eq!(game.tick(&run, 0.0), Tick::RunAgain("3602 release Up\n".to_owned()));
}

#[test]
fn only_playing_on_from_the_past_drops_what_was_played() {
    let played = "100 press Up\n200 click 0 0\n900 wait\n";
    assert!(!game::drops_play(played, "100 press Up\n200 click 0 0\n300 press Up\n1000 wait\n"));
    assert!(game::drops_play(played, "100 press Up\n150 press Down\n900 wait\n"));
}
