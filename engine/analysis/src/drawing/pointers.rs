//! Which variables are positions in which lists, as the code of the current function shows.

use std::collections::HashMap;

use blockwise_recording::Recording;
use blockwise_recording::log::{FrameId, ObjectId, Value};
use blockwise_recording::program::{SiteKind, Term};

/// A list, and whether it is the list's own items that are indexed, or those of its rows.
pub type Axis = (ObjectId, bool);

/// For each axis, the variables that index it, with their values.
pub fn find(recording: &Recording, frame: FrameId, time: usize) -> HashMap<Axis, Vec<(String, i64)>> {
    let program = recording.program();
    let sites: Vec<_> = program.sites_in(recording.scope_of(frame)).map(|site| program.site(site)).collect();
    // `lo` and `hi` are positions too, if `mid` is worked out from them and they from it.
    let sources = |name: &str| -> Vec<&str> {
        let assigns = sites.iter().filter(|site| {
            site.kind == SiteKind::Statement && site.writes.iter().any(|term| variable_in(term) == Some(name))
        });
        assigns.flat_map(|site| &site.reads).filter_map(|read| variable_in(&read.term)).collect()
    };
    let mut pointers: HashMap<Axis, Vec<(String, i64)>> = HashMap::new();
    let mut point = |list: &Term, is_inner: bool, index: &Term| {
        let (Some(name), Some(Value::Object(object))) =
            (variable_in(index), recording.resolve(list, frame, time).map(|resolved| resolved.value))
        else {
            return;
        };
        let bounds = sources(name).into_iter().filter(|other| sources(other).contains(&name));
        for name in [name].into_iter().chain(bounds) {
            let at_list = pointers.entry((object, is_inner)).or_default();
            if let (Value::Int(at), false) =
                (recording.value_of(frame, name, time), at_list.iter().any(|(known, _)| known == name))
            {
                at_list.push((name.to_owned(), at));
            }
        }
    };
    for term in sites.iter().flat_map(|site| site.terms()) {
        if let Term::Item(owner, index) = term {
            point(owner, false, index);
            if let Term::Item(grid, _) = &**owner {
                point(grid, true, index);
            }
        }
    }
    pointers
}

/// `i`, of `i` or `i + 1`.
fn variable_in(term: &Term) -> Option<&str> {
    match term {
        Term::Name(name) => Some(name),
        Term::Arithmetic(left, _, right) if matches!(**right, Term::Int(0..=2)) => variable_in(left),
        _ => None,
    }
}
