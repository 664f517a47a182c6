//! Routes each reference's arrow through the gaps between the panels.

use blockwise_recording::log::ObjectId;

use super::{Arrow, COLUMN_GAP, Panel};

const CLEARANCE: f64 = 5.0;
/// How many arrows can run side by side down one gap between columns.
const TRACKS: usize = 5;

pub fn route(panels: &[Panel]) -> Vec<Arrow> {
    let columns = panels.iter().map(|panel| panel.column + 1).max().unwrap_or(0);
    let right_of = |column: usize| {
        panels
            .iter()
            .filter(|panel| panel.column == column)
            .map(|panel| panel.rect.right())
            .fold(0.0, f64::max)
    };
    let rights: Vec<f64> = (0..columns).map(right_of).collect();
    // The objects whose arrows run down the gap right of each column. Arrows to one object run together.
    let mut tracks: Vec<Vec<ObjectId>> = vec![Vec::new(); columns];
    let mut track = |gap: usize, object: ObjectId| {
        let users = &mut tracks[gap];
        let at = users.iter().position(|user| *user == object).unwrap_or(users.len());
        users.extend((at == users.len()).then_some(object));
        rights[gap] + COLUMN_GAP - 12.0 - CLEARANCE * (at % TRACKS) as f64
    };
    let (mut arrows, mut channels) = (Vec::new(), Vec::<(f64, ObjectId)>::new());
    for (source, item) in panels.iter().flat_map(|panel| panel.items.iter().map(move |item| (panel, item))) {
        let Some((name, object)) = item.target() else { continue };
        let inlet = |panel: &Panel| {
            panel.inlets.iter().find(|(shown, _)| *shown == object).map(|(_, y)| panel.rect.y + y)
        };
        let Some((target, y)) = panels.iter().find_map(|panel| Some((panel, inlet(panel)?))) else {
            continue;
        };
        let start = (
            source.rect.x + item.rect.x + item.rect.width / 2.0,
            source.rect.y + item.rect.y + item.rect.height / 2.0,
        );
        let (out, back) = (track(source.column, object), track(target.column - 1, object));
        let crossed = if target.column > source.column {
            source.column + 1..target.column
        } else {
            target.column..source.column + 1
        };
        let obstacles: Vec<_> =
            panels.iter().filter(|panel| crossed.contains(&panel.column)).map(|panel| panel.rect).collect();
        let is_free = |&level: &f64| {
            obstacles.iter().all(|rect| level <= rect.y - CLEARANCE || level >= rect.bottom() + CLEARANCE)
                && (obstacles.is_empty()
                    || channels
                        .iter()
                        .all(|&(used, user)| user == object || (used - level).abs() >= CLEARANCE))
        };
        let beneath = obstacles
            .iter()
            .flat_map(|rect| (0..=channels.len()).map(|lane| rect.bottom() + 7.0 + CLEARANCE * lane as f64));
        let detour = |level: &f64| ((level - start.1).abs() + (level - y).abs()) as u32;
        let level = [y, start.1].into_iter().chain(beneath).filter(is_free).min_by_key(detour).unwrap_or(y);
        channels.extend((!obstacles.is_empty()).then_some((level, object)));
        let points =
            vec![start, (out, start.1), (out, level), (back, level), (back, y), (target.rect.x - 1.0, y)];
        arrows.push(Arrow { points, from: name.to_owned(), to: target.name.clone(), changed: item.changed });
    }
    arrows
}
