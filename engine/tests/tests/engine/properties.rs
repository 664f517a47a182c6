//! Properties that hold for every program.

use std::cell::Cell;
use std::collections::HashMap;

use blockwise_analysis::alignment::{Alignment, Track};
use blockwise_analysis::moves::Move;
use blockwise_analysis::slice::Slice;
use blockwise_python::Tracing;
use blockwise_recording::ending::Ending;
use blockwise_recording::log::Value;
use blockwise_recording::program::{EdgeKind, SiteId, Target};
use blockwise_recording::question::{self, Question};
use blockwise_recording::{Recording, StepKind};
use blockwise_running::runner::Job;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::generated;
use crate::support::*;

pub fn check<S: Strategy>(cases: u32, strategy: S, property: impl Fn(S::Value) -> Result<(), TestCaseError>) {
    let config = Config { cases, failure_persistence: None, max_shrink_iters: 300, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]));
    if let Err(failure) = runner.run(&strategy, property) {
        panic!("{}", failure.to_string().replace("\\n", "\n"));
    }
}

/// Where a frame last was, which way it went if that was a branch, and whether it has raised since.
#[derive(Clone, Copy)]
struct Place {
    site: SiteId,
    outcome: Option<bool>,
    raised: bool,
}

pub fn follows_the_graph(recording: &Recording) -> Result<(), String> {
    let program = recording.program();
    let mut places: HashMap<u32, Place> = HashMap::new();
    for (at, step) in recording.steps().iter().enumerate() {
        let next = match step.kind {
            StepKind::Site { site, .. } => Some(site),
            StepKind::Return => None,
            StepKind::Raise(_) => {
                places.entry(step.frame).and_modify(|place| place.raised = true);
                continue;
            }
            StepKind::Call | StepKind::Resume | StepKind::Suspend | StepKind::Unwind(_) => continue,
        };
        let leads_there = |target| match target {
            Target::Block(block) => Some(program.block(block).sites[0]) == next,
            Target::Exit => next.is_none(),
        };
        let is_allowed = match places.get(&step.frame) {
            None => leads_there(recording.scope_of(step.frame).entry),
            Some(&Place { site, outcome, raised }) => {
                let block = program.block(program.site(site).block);
                let is_last = block.sites.last() == Some(&site);
                let by_edge =
                    block.edges.iter().filter(|edge| leads_there(edge.to)).any(|edge| match edge.kind {
                        EdgeKind::Exception => raised,
                        EdgeKind::True => is_last && outcome == Some(true),
                        EdgeKind::False => is_last && outcome != Some(true),
                        EdgeKind::Next | EdgeKind::Loop | EdgeKind::Resume => is_last && !raised,
                    });
                by_edge || (!is_last && !raised && next == Some(site + 1))
            }
        };
        if !is_allowed {
            return Err(format!("step {at}, on line {}, follows no edge", recording.span(at).line));
        }
        if let StepKind::Site { site, outcome } = step.kind {
            places.insert(step.frame, Place { site, outcome, raised: false });
        }
    }
    Ok(())
}

#[test]
fn tracing_changes_nothing_and_every_step_follows_an_edge() {
    with_engine(|run| {
        let (raised, steps) = (Cell::new(0), Cell::new(0));
        check(400, generated::program(), |code| {
            let job = job(task(&code, ""));
            let [traced, untraced] = [Tracing::On, Tracing::Off].map(|tracing| decode(&run(&job, tracing)));
            prop_assert_eq!(traced.stdout(), untraced.stdout());
            prop_assert_eq!(traced.ending(), untraced.ending());
            prop_assert!(!traced.steps().is_empty(), "it did not compile: {:?}", traced.ending());
            follows_the_graph(&traced).map_err(TestCaseError::fail)?;
            raised.set(raised.get() + u32::from(*traced.ending() != Ending::Finished));
            steps.set(steps.get() + traced.steps().len());
            Ok(())
        });
        // Or the programs would be too tame to show anything.
        assert!(
            (20..380).contains(&raised.get()) && steps.get() > 10_000,
            "{raised:?} raised, in {steps:?} steps"
        );
    });
}

#[test]
fn every_view_of_a_run_is_sound() {
    with_engine(|run| {
        check(150, (generated::program(), any::<prop::sample::Index>()), |(code, pick)| {
            let job = job(task(&code, ""));
            let recording = decode(&run(&job, Tracing::On));
            let step = pick.index(recording.steps().len());
            crate::drawing::assert_graphs_are_sound(&recording);
            // A slice holds nothing that started after its first step was over.
            let end = recording.statement_of(step).map_or(step, |statement| recording.completion(statement));
            let mut slice = recording
                .statement_of(step)
                .into_iter()
                .flat_map(|statement| Slice::from_step(&recording, statement));
            prop_assert!(slice.all(|link| link.step < end));
            for way in [Move::Into, Move::Over, Move::Out, Move::Block] {
                prop_assert!(way.from(&recording, step, true).is_none_or(|next| next > step));
                prop_assert!(way.from(&recording, step, false).is_none_or(|next| next < step));
            }
            let itself = Alignment::new([&recording; 2], [&Track::of(&recording, None); 2], true);
            prop_assert!(
                itself.parting.is_none()
                    && (0..itself.row_count).all(|row| itself.pair(row)[0] == itself.pair(row)[1])
            );
            // Running again finds the values that were recorded.
            let frame = recording.step(step).frame;
            let Question::Value { time, .. } = Question::value_at(&recording, step, "") else {
                unreachable!()
            };
            for (name, value) in recording
                .variables(frame, time as usize)
                .filter(|(_, value)| matches!(value, Value::Int(_)))
                .take(1)
            {
                let asked = Job { question: Some(Question::value_at(&recording, step, name)), ..job.clone() };
                prop_assert_eq!(
                    question::value_in(&decode(&run(&asked, Tracing::On))),
                    Ok(recording.repr(value, 0, 99))
                );
            }
            Ok(())
        });
    });
}

#[test]
fn recorded_values_are_the_real_ones_after_every_change() {
    with_engine(|run| {
        check(60, prop::collection::vec(generated::mutation(), 1..30), |mutations| {
            let code = generated::LARGE_COLLECTIONS.to_owned()
                + &mutations.iter().map(|mutation| format!("{mutation}\nshow()\n")).collect::<String>();
            let recording = decode(&run(&job(task(&code, "")), Tracing::On));
            prop_assert_eq!(recording.ending(), &Ending::Finished);
            prop_assert_eq!(recording.outputs().len(), mutations.len());
            for output in recording.outputs() {
                let time = recording.activation(output.step as usize).first as usize;
                let recorded: HashMap<_, _> = recording
                    .variables(0, time)
                    .map(|(name, value)| (name, recording.repr(value, time, usize::MAX)))
                    .collect();
                let names = [
                    "xs", "d", "seen", "heap", "line", "order", "groups", "grid", "flags", "own", "box",
                    "Box", "tally", "view", "inner", "queued",
                ];
                for (name, real) in names.into_iter().zip(recording.output_text(output).lines()) {
                    prop_assert_eq!(
                        &recorded[name],
                        real,
                        "{} on line {}",
                        name,
                        recording.span(time - 1).line
                    );
                }
            }
            Ok(())
        });
    });
}
