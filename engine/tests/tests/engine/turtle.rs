//! The library's turtle, on the timeline.

use blockwise_analysis::sketch::{self, Sketch};
use blockwise_python::Tracing;
use blockwise_recording::Recording;
use blockwise_recording::canvas::Figure;
use blockwise_recording::ending::Ending;
use blockwise_running::runner::{Job, Work};

use crate::support::*;

fn words(recording: &Recording, step: usize) -> String {
    Sketch::of(recording).scene(recording, step).unwrap().in_words()
}

fn last(recording: &Recording) -> usize {
    recording.steps().len() - 1
}

#[test]
fn strokes_and_positions_are_those_of_cpythons_turtle() {
    let cases = oracle("walks.py");
    assert_eq!(cases.len(), 60);
    let numbers = |list: &serde_json::Value| {
        Vec::from_iter(list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()))
    };
    with_engine(|run| {
        for case in &cases {
            let code = case["code"].as_str().unwrap();
            let recording = finished(decode(&run(&job(task(code, "")), Tracing::On)));
            let scene = Sketch::of(&recording).scene(&recording, last(&recording)).unwrap();
            let ours = Vec::from_iter(scene.shapes.iter().flat_map(|shape| match shape.figure {
                Figure::Stroke { from, to, .. } => [from.0, from.1, to.0, to.1].map(f64::from).to_vec(),
                _ => Vec::new(),
            }));
            let theirs = Vec::from_iter(case["strokes"].as_array().unwrap().iter().flat_map(numbers));
            let are_close = |a: &[f64], b: &[f64], within: f64| {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() < within)
            };
            assert!(are_close(&ours, &theirs, 1e-3), "{code}");
            let end =
                Vec::from_iter(recording.stdout().split_whitespace().map(|number| number.parse().unwrap()));
            assert!(are_close(&end, &numbers(&case["end"]), 1e-8), "{code}");
        }
    });
}

#[test]
fn a_drawing_grows_and_shrinks_and_each_part_knows_its_step() {
    let code = "
from turtle import *
tracer(0); bgcolor('light blue'); color('DarkOliveGreen3', 'green')
begin_fill(); forward(100)
left(90); forward(100)
end_fill()
other = Turtle('turtle'); other.penup(); other.goto(-100, 0); mark = other.stamp()
other.write('<Hi>', align='center', font=('Arial', 18, 'bold')); other.hideturtle()
forward(50)
undo(); other.clearstamp(mark)
clear()
exitonclick()";
    let recording = finished(record(code));
    let after = |line| {
        (0..=last(&recording))
            .rfind(|&step| recording.site_at(step).is_some() && recording.span(step).line == line)
            .unwrap()
    };
    assert_eq!(words(&recording, after(3)), "A drawing of 1 stroke. A turtle is at (100, 0), facing 0°.");
    let facing = "It says “<Hi>”. A turtle is at";
    assert_eq!(
        words(&recording, after(8)),
        format!("A drawing of 3 strokes and 2 filled shapes. {facing} (100, 150), facing 90°.")
    );
    assert_eq!(
        words(&recording, after(9)),
        format!("A drawing of 2 strokes and 1 filled shape. {facing} (100, 100), facing 90°.")
    );
    assert!(words(&recording, last(&recording)).starts_with("A drawing of 0 strokes. It says"));

    let sketch = Sketch::of(&recording);
    let scene = sketch.scene(&recording, after(8)).unwrap();
    let line_under = |point| scene.step_under(point, 5.0).map(|step| recording.span(step).line);
    assert_eq!(
        [(50.0, -3.0), (102.0, -50.0), (80.0, -30.0), (-100.0, -15.0), (0.0, -90.0)].map(line_under),
        [Some(3), Some(4), Some(5), Some(7), None]
    );
    let svg = scene.svg(sketch.frame);
    for part in [
        "fill=\"#add8e6\"",
        "M0.00 0.00L100.00 0.00L100.00 -100.00",
        "stroke=\"#a2cd5a\"",
        "fill=\"#008000\"",
        "&lt;Hi&gt;",
    ] {
        assert!(svg.contains(part), "{part}: {svg}");
    }
}

#[test]
fn a_world_has_its_own_coordinates_and_a_body_its_heading() {
    let recording = finished(record(
        "import turtle as t\nt.setup(420, 220)\nt.setworldcoordinates(0, 0, 10, 10)\nt.goto(10, 10)\nt.left(90)",
    ));
    let scene = Sketch::of(&recording).scene(&recording, last(&recording)).unwrap();
    let points = |at: usize| {
        Vec::from_iter(sketch::path(&scene.shapes[at..=at]).iter().map(|((x, y), _)| (x.round(), y.round())))
    };
    assert_eq!(points(0), [(-200.0, 100.0), (200.0, -100.0)]);
    assert_eq!(points(1), [(200.0, -100.0), (195.0, -91.0), (200.0, -93.0), (205.0, -91.0)]);
}

#[test]
fn mistakes_are_the_librarys_and_what_is_missing_is_ours() {
    let cases = [
        ("t.color('gren')", "TurtleGraphicsError: bad color string: gren", false),
        ("t.color(255, 0, 0)", "TurtleGraphicsError: bad color sequence: (255, 0, 0)", false),
        ("t.forward('10')", "TypeError: can't multiply sequence by non-int of type 'float'", false),
        ("t.onkey(print, 'up')", "TclError: bad event type or keysym \"up\"", false),
        ("t.done(); t.forward(1)", "Terminator", false),
        ("t.bgpic('sky.gif')", "NotAvailable: A picture", true),
        ("t.getcanvas().create_oval(0, 0, 1, 1)", "NotAvailable: The Tk window", true),
        ("import tkinter", "ModuleNotFoundError", true),
    ];
    with_engine(|run| {
        for (line, summary, is_ours) in cases {
            let recording = decode(&run(&job(task(&format!("import turtle as t\n{line}"), "")), Tracing::On));
            let Ending::Raised(error) = recording.ending() else {
                panic!("{line}: {:?}", recording.ending())
            };
            assert!(
                error.summary().starts_with(summary) && error.unavailable.is_some() == is_ours,
                "{line}: {error:?}"
            );
        }
    });
}

#[test]
fn events_and_timers_come_in_the_order_of_the_clock() {
    let code = "
import turtle
class Ball(turtle.Turtle):
    def __init__(self):
        super().__init__('circle')
        self.hits = 0
ball, screen = Ball(), turtle.Screen()
screen.onkeypress(lambda: print('down'), 'plus')
screen.onkey(lambda: print('up'), 'Up')
screen.onclick(lambda x, y: print('screen', x, y))
ball.onclick(lambda x, y: print('ball'))
ball.ondrag(ball.goto)
screen.ontimer(lambda: print('timer'), 250)
screen.listen()
screen.mainloop()
print(ball.pos())";
    let events =
        "100 press +\n150 press Up\n200 release Up\n400 click 50 50\n500 click 1 2\n\n600 drag 30 40\n";
    let play = |events: &str, work| {
        let mut task = task(code, "");
        events.clone_into(&mut task.project.events);
        run_job(Job { work, ..job(task) }, Tracing::On)
    };
    let said = "down\nup\ntimer\nscreen 50.0 50.0\nball\nscreen 1.0 2.0\n";
    let watched = play(events, Work::Interactive);
    assert_eq!((&*watched.stdout(), watched.ending()), (said, &Ending::NeedsEvent { is_idle: true }));
    let whole = finished(play(events, Work::Script));
    assert_eq!(whole.stdout(), format!("{said}(30.00,40.00)\n"));
    assert_eq!(
        whole.repr(whole.value_of(0, "ball", last(&whole)), last(&whole), 99),
        "Ball(xcor()=30.0, ycor()=40.0, heading()=0.0, hits=0)"
    );
    let Ending::Raised(error) = play("1 wait\n2 jump", Work::Script).ending().clone() else { panic!() };
    assert!(error.message.starts_with("Line 2 of the window's events"), "{error:?}");
}

#[test]
fn a_turtle_shows_the_heading_that_the_library_gives() {
    for turn in [
        "t.left(30)",
        "t.right(45.5)",
        "t.radians(); t.left(1)",
        "t.degrees(400); t.right(130)",
        "for _ in range(3): t.forward(80); t.right(120)",
    ] {
        for mode in ["standard", "logo"] {
            let code = format!(
                "import turtle\nturtle.mode('{mode}')\nt = turtle.Turtle()\nt.lives = 3\n{turn}\nprint(t.heading())"
            );
            let recording = record(&code);
            let step = last(&recording);
            let turtle = recording.repr(recording.value_of(recording.step(step).frame, "t", step), step, 200);
            let expected = format!("heading()={}, lives=3)", recording.stdout().trim());
            assert!(
                turtle.starts_with("Turtle(xcor()=0.0, ycor()=0.0, ") && turtle.ends_with(&expected),
                "{turtle} {expected}"
            );
        }
    }
}
