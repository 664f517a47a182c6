//! Nothing in a drawing lies on top of anything else.

use blockwise_analysis::drawing::graph::Graph;
use blockwise_analysis::drawing::picture::{Folds, Picture};
use blockwise_analysis::drawing::{Point, Rect};
use blockwise_analysis::flow;
use blockwise_recording::program::Target;
use blockwise_recording::{Recording, RowKind};

use crate::support::*;

fn overlap(a: Rect, b: Rect) -> bool {
    a.x < b.right() - 0.01 && b.x < a.right() - 0.01 && a.y < b.bottom() - 0.01 && b.y < a.bottom() - 0.01
}

fn crosses(points: &[Point], rect: Rect) -> bool {
    let between = |a: Point, b: Point| Rect {
        x: a.0.min(b.0),
        y: a.1.min(b.1),
        width: (a.0 - b.0).abs(),
        height: (a.1 - b.1).abs(),
    };
    points.windows(2).any(|ends| overlap(between(ends[0], ends[1]), rect))
}

/// Every scope's graph is clear, and its counts add up to what the run did.
pub fn assert_graphs_are_sound(recording: &Recording) {
    let code = &recording.program().files[0].text;
    for (scope, counts) in (0..).zip(flow::counts(recording)) {
        let graph = Graph::of(recording, scope, &counts);
        for node in &graph.nodes {
            assert!(
                graph.edges.iter().all(|edge| !crosses(&edge.points, node.rect)),
                "an edge runs through {node:?} in\n{code}"
            );
            assert!(
                node.rect.x >= 0.0 && node.rect.right() <= graph.width && node.rect.bottom() <= graph.height
            );
            if let Some(Target::Block(block)) = node.target {
                assert_eq!(
                    node.visits,
                    recording.rows().filter(|row| row.kind == RowKind::Block(block)).count(),
                    "{code}"
                );
            }
        }
        for (passage, count) in counts {
            assert!(
                graph.edges.iter().any(|edge| (edge.passage, edge.count) == (passage, count)),
                "{passage:?} is not drawn in\n{code}"
            );
        }
    }
}

#[test]
fn no_panel_overlaps_another_and_no_arrow_runs_through_one() {
    let code = "
import random
class Node:
    pass
nodes = [Node() for _ in range(6)]
table = {'grid': [[0] * 30 for _ in range(30)], 'set': {1, (2, 3)}, 'empty': [], 'text': '日本' * 40}
def wire(a, b, i):
    a.left, b.right = b, random.choice(nodes + [table, table['grid'][i]])
    table['grid'][i][i] = i
for i in range(25):
    wire(random.choice(nodes), random.choice(nodes), i)";
    let recording = finished(record(code));
    for step in 0..recording.steps().len() {
        let Picture { panels, arrows, width, height } = Picture::at(&recording, step, &Folds::default());
        for (index, panel) in panels.iter().enumerate() {
            assert!(panel.rect.right() <= width && panel.rect.bottom() <= height);
            assert!(panels[..index].iter().all(|other| !overlap(other.rect, panel.rect)), "step {step}");
            // An arrow's first stretch starts inside the panel that it leaves.
            assert!(arrows.iter().all(|arrow| !crosses(&arrow.points[1..], panel.rect)), "step {step}");
            for (at, item) in panel.items.iter().enumerate() {
                assert!(
                    panel.items[..at].iter().all(|other| !overlap(other.rect, item.rect)),
                    "step {step}: {item:?}"
                );
            }
        }
    }
}

#[test]
fn a_clipped_number_keeps_its_exponent() {
    let clip = blockwise_analysis::drawing::clip;
    assert_eq!(
        [clip("-1.4210854715202004e-14", 12), clip("'a long sentence'", 8)],
        ["-1.4210…e-14", "'a long…"]
    );
}

#[test]
fn a_set_of_objects_is_drawn_without_indexes() {
    let recording = finished(record("class A: pass\nall = {A(), A()}\npass"));
    let picture = Picture::at(&recording, recording.steps().len() - 1, &Folds::default());
    let set = picture.panels.iter().find(|panel| panel.name == "all").unwrap();
    let texts = set.items.iter().map(|item| item.text.as_str()).filter(|text| !text.is_empty());
    assert_eq!(Vec::from_iter(texts), ["set", "•", "•"]);
}
