//! Fits a file's syntax tree to a run: which of its bare assertions stay, and how each is treated.

use blockwise_running::runner::SessionRun;
use blockwise_running::suite::TestId;
use ruff_python_ast::{Stmt, Suite};
use ruff_text_size::{Ranged, TextSize};
use rustc_hash::FxHashMap;

use super::hidden::Hidden;
use super::roles::{Role, Roles};
use super::statements::{self, each_test};
use crate::Unit;
use crate::names::Names;

/// What a file with tests in it is loaded for.
#[derive(Clone, Copy)]
pub enum Use<'a> {
    /// To run as the program, without its tests.
    Program,
    /// To have its functions.
    Definitions,
    /// For the tests of another session than its own.
    Import(&'a SessionRun),
    /// To run its own. The list is the code's top-level functions and classes.
    Script(&'a SessionRun, &'a [String]),
}

/// How a test runs that the script goes on after, even if it fails.
#[derive(Clone, Debug, PartialEq)]
pub enum Treatment {
    Graded(TestId),
    /// It runs for what it leaves behind, and has no steps.
    Muted,
    /// It has steps, since the traced test uses its variables.
    Shown,
}

#[derive(Default)]
pub struct Arrangement {
    /// By where each starts.
    pub tests: FxHashMap<TextSize, Treatment>,
    /// `check`'s parameter, and what stands for it.
    pub candidate: Option<(String, String)>,
    /// Whether `check` is still to be called, once the file has run.
    pub calls_check: bool,
}

struct Pruner<'a> {
    roles: &'a Roles,
    purpose: Use<'a>,
    treated: &'a FxHashMap<TextSize, Treatment>,
    traced: Option<TextSize>,
    keeps_check_call: bool,
    is_traced_in_check: bool,
}

pub fn arrange(unit: &mut Unit<'_>, purpose: Use<'_>) -> Arrangement {
    let roles = Roles::of(unit);
    let (mut arrangement, mut traced, mut hidden) = (Arrangement::default(), None, Hidden::default());
    if let Use::Import(run) | Use::Script(run, _) = purpose {
        let defined = if let Use::Script(_, defined) = purpose { defined } else { &[] };
        if run.without_hidden {
            hidden = Hidden::of(unit, &roles);
        }
        let mut related = Vec::new();
        let mut all = Vec::new();
        each_test(unit, &roles, defined, |id, body, index| {
            let stmt = &body.statements[index];
            if [&run.traced, &run.only].iter().any(|chosen| chosen.as_ref() == Some(&id)) {
                let names = Vec::from_iter(body.statements.iter().map(Names::of));
                related = statements::set_up(unit, &roles, &body.statements[..=index], &names, body.check).1;
            }
            if let (Some((parameter, argument)), Use::Script(..)) = (body.check, purpose) {
                arrangement.candidate = Some((parameter.to_owned(), argument.to_owned()));
            }
            all.push((id, stmt.start(), hidden.holds(stmt)));
        });
        for (id, start, is_withheld) in all {
            let is_related = related.contains(&start);
            let treatment = match (&run.traced, &run.only) {
                _ if is_withheld || run.left_out.contains(&id) => continue,
                (Some(chosen), _) if *chosen == id => {
                    traced = Some(start);
                    continue;
                }
                (_, Some(chosen)) if *chosen != id && !is_related => continue,
                (Some(_), _) if is_related => Treatment::Shown,
                (None, _) if matches!(purpose, Use::Script(..)) => Treatment::Graded(id),
                _ => Treatment::Muted,
            };
            arrangement.tests.insert(start, treatment);
        }
    }
    // Where nothing follows the call, it makes no difference that it comes after the file's end.
    let is_called = roles
        .flattened(&unit.module.body)
        .iter()
        .any(|stmt| stmt.is_expr_stmt() && roles.role(stmt) == Role::CheckCall);
    let is_last = || {
        let all = roles.flattened(&unit.module.body);
        let last = all
            .iter()
            .rfind(|stmt| !matches!(roles.role(stmt), Role::Dropped | Role::Holder | Role::CalledTest));
        last.is_some_and(|stmt| roles.role(stmt) == Role::CheckCall)
    };
    let keeps_check_call = matches!(purpose, Use::Script(..)) && is_called && !is_last();
    let mut pruner = Pruner {
        roles: &roles,
        purpose,
        treated: &arrangement.tests,
        traced,
        keeps_check_call,
        is_traced_in_check: false,
    };
    let is_cut = pruner.prune(&mut unit.module.body);
    hidden.remove_from(&mut unit.module.body);
    arrangement.calls_check = arrangement.candidate.is_some() && !keeps_check_call && !is_cut;
    arrangement
}

/// For a file that is pytest's to run.
pub fn leave_out_hidden(unit: &mut Unit<'_>) {
    Hidden::of(unit, &Roles::of(unit)).remove_from(&mut unit.module.body);
}

impl Pruner<'_> {
    /// Returns whether the body was cut off after the traced test.
    fn prune(&mut self, body: &mut Suite) -> bool {
        let is_script = matches!(self.purpose, Use::Script(..));
        for mut stmt in std::mem::take(body) {
            let (role, start) = (self.roles.role(&stmt), stmt.start());
            let mut is_last = self.traced == Some(start);
            let is_kept = match (role, &mut stmt) {
                (Role::MainGuard, Stmt::If(guard)) if is_script || matches!(self.purpose, Use::Program) => {
                    is_last = self.prune(&mut guard.body);
                    !guard.body.is_empty()
                }
                (Role::Check, Stmt::FunctionDef(check)) if is_script => {
                    self.is_traced_in_check = self.prune(&mut check.body);
                    true
                }
                (Role::Test, stmt) if matches!(self.purpose, Use::Program) => {
                    !stmt.is_assert_stmt() && !stmt.is_expr_stmt()
                }
                (Role::Test, _) => is_last || self.treated.contains_key(&start),
                (Role::CheckCall, stmt) => {
                    is_last = self.keeps_check_call && self.is_traced_in_check && stmt.is_expr_stmt();
                    self.keeps_check_call
                }
                (Role::Dropped | Role::MainGuard, _) => false,
                (Role::Other | Role::Check | Role::Holder | Role::CalledTest, _) => true,
            };
            if is_kept {
                body.push(stmt);
            }
            if is_last {
                return true;
            }
        }
        false
    }
}
