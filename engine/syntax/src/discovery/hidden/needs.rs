//! Which hidden statements another cannot run as written without.

use std::collections::{BTreeMap, BTreeSet};

use ruff_python_ast::Stmt;
use ruff_text_size::{Ranged, TextRange};

use super::{Kind, Piece};
use crate::discovery::set_up;
use crate::names::{Names, is_definition};
use crate::unit::for_each_expression;

/// Stands for the state that no variable holds, such as a random seed.
const UNNAMED: &str = "";

/// Each hidden statement, with the hidden ones that last made or changed what it reads. If `is_wide`, a call may
/// change its arguments too.
pub(super) fn among(pieces: &[Piece<'_>], is_wide: bool) -> Vec<(TextRange, TextRange)> {
    let variables = set_up::variables(&Vec::from_iter(pieces.iter().map(|piece| piece.stmt)));
    let (mut latest, mut needs) = (BTreeMap::<String, TextRange>::new(), Vec::new());
    let mut note = |piece: &Piece<'_>, latest: &BTreeMap<String, TextRange>| {
        let read = piece.reads.iter().map(String::as_str).chain([UNNAMED]);
        needs.extend(read.filter_map(|name| latest.get(name)).map(|&used| (piece.stmt.range(), used)));
    };
    for piece in pieces {
        if !piece.is_hidden {
            if piece.stmt.is_assign_stmt() {
                latest.retain(|name, _| !piece.binds.contains(name));
            }
            continue;
        }
        let mut changed = BTreeSet::from_iter(piece.binds.iter().cloned());
        if !is_definition(piece.stmt) {
            note(piece, &latest);
            changed.extend(&in_calls(piece.stmt, is_wide) & &variables);
            if piece.kind != Kind::Test {
                changed.extend(set_up::touched(piece.stmt, &variables));
            }
        }
        if changed.is_empty() && piece.kind != Kind::Test {
            changed.insert(UNNAMED.to_owned());
        }
        latest.extend(changed.into_iter().map(|name| (name, piece.stmt.range())));
    }
    // A function may be written above what it reads.
    latest.remove(UNNAMED);
    for piece in pieces.iter().filter(|piece| piece.is_hidden && is_definition(piece.stmt)) {
        note(piece, &latest);
    }
    needs
}

/// The names whose methods it calls.
fn in_calls(stmt: &Stmt, with_arguments: bool) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for_each_expression(std::slice::from_ref(stmt), |expr| {
        if let Some(call) = expr.as_call_expr() {
            names.extend(Names::of_expression(if with_arguments { expr } else { &call.func }).read);
        }
    });
    names
}
