//! Places a graph's nodes so that the distance between any two is near the number of edges between them.

use std::f64::consts::TAU;

use crate::drawing::Point;

const ROUNDS: usize = 150;

/// An edge is about 1 long. The result lies along the x axis, with the first node to the left of the middle.
pub fn place(count: usize, edges: &[(usize, usize)]) -> Vec<Point> {
    let wanted = distances(count, edges);
    // Stress majorisation finds only a local best, so it starts from a few different circles.
    let starts = [1, 2, 3, 5].map(|stride| {
        let angle = |node: usize| TAU * (node * stride) as f64 / (count as f64 + 0.37);
        settle(Vec::from_iter((0..count).map(|node| (angle(node).cos(), angle(node).sin()))), &wanted)
    });
    let stress = |points: &Vec<Point>| {
        let pairs = (0..count).flat_map(|one| (0..one).map(move |other| (one, other)));
        pairs
            .map(|(one, other)| (distance(points[one], points[other]) / wanted[one][other] - 1.0).powi(2))
            .sum::<f64>()
    };
    turned_flat(
        &starts.into_iter().min_by(|one, other| stress(one).total_cmp(&stress(other))).unwrap_or_default(),
    )
}

pub fn distance(one: Point, other: Point) -> f64 {
    (one.0 - other.0).hypot(one.1 - other.1)
}

/// Parts that are not connected count as a little further apart than any that are.
fn distances(count: usize, edges: &[(usize, usize)]) -> Vec<Vec<f64>> {
    let mut apart = vec![vec![f64::INFINITY; count]; count];
    for &(from, to) in edges {
        (apart[from][to], apart[to][from]) = (1.0, 1.0);
    }
    for (through, from, to) in
        (0..count.pow(3)).map(|at| (at / count / count, at / count % count, at % count))
    {
        apart[from][to] = apart[from][to].min(apart[from][through] + apart[through][to]);
    }
    let furthest = apart.iter().flatten().copied().filter(|steps| steps.is_finite()).fold(1.0, f64::max);
    apart.iter().map(|row| row.iter().map(|steps| steps.min(furthest + 0.5)).collect()).collect()
}

fn settle(mut points: Vec<Point>, wanted: &[Vec<f64>]) -> Vec<Point> {
    for node in (0..points.len()).cycle().take(ROUNDS * points.len()) {
        let (mut x, mut y, mut total) = (0.0, 0.0, 0.0);
        for (other, &from) in points.iter().enumerate().filter(|(other, _)| *other != node) {
            let (length, here) = (wanted[node][other], points[node]);
            let (weight, stretch) = (length.powi(-2), length / distance(here, from).max(1e-6));
            x += weight * (from.0 + (here.0 - from.0) * stretch);
            y += weight * (from.1 + (here.1 - from.1) * stretch);
            total += weight;
        }
        points[node] = (x / total, y / total);
    }
    points
}

fn turned_flat(points: &[Point]) -> Vec<Point> {
    let mean = |of: &dyn Fn(&Point) -> f64| points.iter().map(of).sum::<f64>() / points.len() as f64;
    let (x, y) = (mean(&|point| point.0), mean(&|point| point.1));
    let spread = mean(&|point| (point.0 - x).powi(2) - (point.1 - y).powi(2));
    let (sin, cos) = ((2.0 * mean(&|point| (point.0 - x) * (point.1 - y))).atan2(spread) / 2.0).sin_cos();
    let turn = |point: &Point| {
        ((point.0 - x) * cos + (point.1 - y) * sin, (point.1 - y) * cos - (point.0 - x) * sin)
    };
    let side = points.first().map_or(1.0, |first| -turn(first).0.signum());
    points.iter().map(turn).map(|(x, y)| (x * side, y)).collect()
}
