//! A grid whose rows are all one list.

use blockwise_project::literal::Literal;
use blockwise_recording::log::Value;

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Subscript]),
    needs: Needs::Nothing,
    weight: 94,
    advice: "Each row needs a list of its own. Make a new one for every row.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (grid, _) = seen.node.pair()?;
    let row = seen.object(seen.node).filter(|&row| seen.edits(row))?;
    let rows = seen
        .recording()
        .items(seen.object(grid)?, seen.step)
        .into_iter()
        .filter(|item| *item == Value::Object(row))
        .count();
    let changed =
        seen.show(&seen.after(grid).filter(|_| rows > 1 && seen.recording().class_of(row).1 == "list")?);
    let maker = seen.origin(seen.node).or(seen.origin(grid)).unwrap_or(seen);
    let part = if matches!(seen.value(grid), Some(Literal::Dict(_))) { "value" } else { "row" };
    let text = format!(
        "Line {} changes one {part} of {} and {rows} {part}s change, to {changed}, since line {} made them all the same list.",
        seen.line(),
        seen.code(grid),
        maker.line()
    );
    let repeated = maker.node.all_of(Kind::Binary).find_map(|product| {
        let (list, times) = product.pair().filter(|_| product.label() == "*")?;
        Some(product.replace(format!(
            "[{} for _ in range({})]",
            list.of(Kind::List)?.child(0)?.text(),
            times.text()
        )))
    });
    let copied = maker
        .node
        .all()
        .find(|call| call.method().is_some())
        .and_then(|call| call.child(1))
        .map(|row| row.replace(format!("list({})", row.text())));
    Some(seen.at(maker.node).finding(text).fix(repeated).fix(copied))
}

pub const EXAMPLE: &str = "grid = [[0] * 2] * 2\ngrid[0][0] = 1";
pub const NEAR_MISS: &str = "grid = [[0] * 2 for _ in range(2)]\ngrid[0][0] = 1";
