//! What `# hidden` marks keep from a model: the marked statements, all that uses them, and the set-up that
//! nothing visible needs.

mod needs;

use std::collections::BTreeSet;

use blockwise_project::paths;
use blockwise_project::text::comments_above;
use blockwise_recording::program::Source;
use blockwise_running::suite::{Suite, is_marked_hidden};
use ruff_python_ast::{self as ast, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::roles::{Role, Roles};
use super::set_up;
use crate::Unit;
use crate::names::{Names, is_definition};

#[derive(Default)]
pub struct Hidden {
    found: Vec<TextRange>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Test,
    SetUp,
    Program,
}

/// A statement that is hidden or shown whole.
struct Piece<'a> {
    stmt: &'a Stmt,
    kind: Kind,
    reads: BTreeSet<String>,
    binds: Vec<String>,
    is_hidden: bool,
}

struct Pieces<'a> {
    unit: &'a Unit<'a>,
    roles: &'a Roles,
    set_up: Vec<&'a Stmt>,
    all: Vec<Piece<'a>>,
}

impl Hidden {
    pub fn of(unit: &Unit<'_>, roles: &Roles) -> Self {
        if !unit.text.lines().any(is_marked_hidden) {
            return Self::default();
        }
        Self { found: Pieces::of(unit, roles).hidden().map(|piece| piece.stmt.range()).collect() }
    }

    pub fn holds(&self, node: impl Ranged) -> bool {
        self.found.iter().any(|range| range.contains_range(node.range()))
    }

    pub fn overlaps(&self, node: impl Ranged) -> bool {
        self.found.iter().any(|range| range.intersect(node.range()).is_some_and(|both| !both.is_empty()))
    }

    pub fn remove_from(&self, body: &mut ast::Suite) {
        body.retain(|stmt| !self.holds(stmt));
        for stmt in body {
            let end = TextRange::empty(stmt.end());
            let inner = match stmt {
                Stmt::FunctionDef(ast::StmtFunctionDef { body, .. })
                | Stmt::ClassDef(ast::StmtClassDef { body, .. })
                | Stmt::If(ast::StmtIf { body, .. }) => body,
                _ => continue,
            };
            self.remove_from(inner);
            if inner.is_empty() {
                inner.push(Stmt::Pass(ast::StmtPass { range: end, node_index: Default::default() }));
            }
        }
    }
}

/// Adds a file's hidden statements to the suite, with what each needs.
pub fn list_in(suite: &mut Suite, unit: &Unit<'_>) {
    let roles = Roles::of(unit);
    let pieces = Pieces::of(unit, &roles);
    for piece in pieces.hidden() {
        let listed =
            if piece.kind == Kind::Test { &mut suite.hidden_tests } else { &mut suite.hidden_set_up };
        listed.push(unit.span(piece.stmt.range()));
    }
    let needs = |is_wide| {
        needs::among(&pieces.all, is_wide).into_iter().map(|(user, used)| (unit.span(user), unit.span(used)))
    };
    suite.hidden_needs.extend(needs(false));
    suite.wider_hidden_needs.extend(needs(true));
}

impl<'a> Pieces<'a> {
    fn of(unit: &'a Unit<'a>, roles: &'a Roles) -> Self {
        let mut pieces = Self { unit, roles, set_up: set_up::statements(unit, roles), all: Vec::new() };
        pieces.add_body(&unit.module.body, false, false);
        pieces.spare_the_program();
        pieces.hide_users();
        pieces.hide_methods();
        pieces.hide_private_set_up();
        while pieces.hide_private_helper() {
            pieces.hide_private_set_up();
        }
        pieces
    }

    fn hidden(&self) -> impl Iterator<Item = &Piece<'a>> {
        self.all.iter().filter(|piece| piece.is_hidden)
    }

    /// Among tests, a mark on a line of its own is for what follows it.
    fn is_marked(&self, node: impl Ranged) -> bool {
        let is_among_tests = self.unit.source == Source::Tests;
        let above = if is_among_tests { comments_above(self.unit.text, node.start().into()) } else { "" };
        above.lines().chain(self.unit.lines_of(node).lines()).any(is_marked_hidden)
    }

    fn add_body(&mut self, body: &'a [Stmt], is_in_check: bool, is_all_hidden: bool) {
        for stmt in body {
            let is_set_up = || is_in_check || self.set_up.iter().any(|other| std::ptr::eq(*other, stmt));
            let kind = match (self.roles.role(stmt), stmt) {
                (Role::MainGuard, Stmt::If(guard)) => {
                    self.add_body(&guard.body, false, self.is_marked(&*guard.test));
                    continue;
                }
                (Role::Check, Stmt::FunctionDef(check)) => {
                    self.add_body(&check.body, true, self.is_marked(&check.name));
                    continue;
                }
                (Role::Holder, Stmt::ClassDef(class)) => {
                    self.add_class(stmt, class);
                    continue;
                }
                (Role::Dropped | Role::CheckCall, _) => continue,
                // A mark in a docstring is an example's.
                _ if crate::docstring(std::slice::from_ref(stmt)).is_some() => continue,
                (Role::Test | Role::Holder, _) => Kind::Test,
                (role, _) if role == Role::CalledTest || is_set_up() => Kind::SetUp,
                _ => Kind::Program,
            };
            self.add(stmt, kind, Names::free_in(stmt), is_all_hidden || self.is_marked(stmt));
        }
    }

    /// Its tests are hidden one by one, and all together if anything else of it is.
    fn add_class(&mut self, stmt: &'a Stmt, class: &'a ast::StmtClassDef) {
        let is_test = |member: &&Stmt| {
            member.as_function_def_stmt().is_some_and(|method| method.name.starts_with("test"))
        };
        let (tests, shared): (Vec<_>, Vec<_>) = class.body.iter().partition(is_test);
        let (classes, shared): (Vec<_>, Vec<_>) = shared.into_iter().partition(|own| own.is_class_def_stmt());
        let is_marked = self.is_marked(TextRange::new(class.start(), class.name.end()))
            || shared.iter().any(|member| self.is_marked(*member));
        let reads =
            Names::read_by_header(stmt).into_iter().chain(shared.into_iter().flat_map(Names::free_in));
        self.add(stmt, Kind::Test, reads.collect(), is_marked);
        for test in tests {
            self.add(test, Kind::Test, Names::free_in(test), self.is_marked(test));
        }
        for inner in classes {
            inner.as_class_def_stmt().inspect(|class| self.add_class(inner, class));
        }
    }

    fn add(&mut self, stmt: &'a Stmt, kind: Kind, mut reads: BTreeSet<String>, is_hidden: bool) {
        let names = Names::of(stmt);
        let binds = match is_definition(stmt) {
            true => names.defined.iter().take(1).cloned().collect(),
            false => names.bound().cloned().collect(),
        };
        // They name fixtures.
        if kind != Kind::Program && stmt.is_function_def_stmt() {
            reads.extend(names.parameters);
        }
        self.all.push(Piece { stmt, kind, reads, binds, is_hidden });
    }

    /// Its functions, and what they read, are never hidden. A comment there may say "hidden" of something else.
    fn spare_the_program(&mut self) {
        let is_programs = |piece: &Piece<'_>| piece.kind == Kind::Program && is_definition(piece.stmt);
        let own = self.all.iter().filter(|piece| is_programs(piece));
        let own: BTreeSet<String> = own.flat_map(|piece| piece.reads.clone()).collect();
        for piece in self.all.iter_mut().filter(|piece| piece.kind == Kind::Program) {
            if is_programs(piece) || piece.binds.iter().any(|name| own.contains(name)) {
                piece.is_hidden = false;
            } else if piece.is_hidden {
                piece.kind = Kind::SetUp;
            }
        }
    }

    fn hide_users(&mut self) {
        // A function may be written above what it reads.
        let mut ever: BTreeSet<String> = BTreeSet::new();
        loop {
            let (mut now, known) = (BTreeSet::new(), ever.len());
            for piece in &mut self.all {
                let is_late = is_definition(piece.stmt);
                let is_spared = is_late && piece.kind == Kind::Program;
                piece.is_hidden |= !is_spared && !piece.reads.is_disjoint(if is_late { &ever } else { &now });
                if !piece.is_hidden {
                    now.retain(|name| !piece.binds.contains(name));
                } else if piece.kind != Kind::Test || piece.stmt.is_class_def_stmt() {
                    now.extend(piece.binds.iter().cloned());
                    ever.extend(piece.binds.iter().cloned());
                }
            }
            if ever.len() == known {
                return;
            }
        }
    }

    fn hide_methods(&mut self) {
        let classes = self.all.iter().filter(|piece| piece.is_hidden && piece.stmt.is_class_def_stmt());
        let classes = Vec::from_iter(classes.map(|piece| piece.stmt.range()));
        for piece in &mut self.all {
            piece.is_hidden |= classes.iter().any(|class| class.contains_range(piece.stmt.range()));
        }
    }

    /// One function or fixture that only hidden code uses. Returns whether there was one.
    fn hide_private_helper(&mut self) -> bool {
        let is_private = |own: &Piece<'_>| {
            let mut users = self.all.iter().filter(|other| {
                !std::ptr::eq(*other, own) && own.binds.iter().any(|name| other.reads.contains(name))
            });
            own.kind == Kind::SetUp
                && !own.is_hidden
                && is_definition(own.stmt)
                && !self.unit.slice(own.stmt).contains("autouse")
                && users.clone().next().is_some()
                && users.all(|user| user.is_hidden)
        };
        // A `conftest.py` serves other files.
        let found = self
            .all
            .iter()
            .position(is_private)
            .filter(|_| paths::file_name(self.unit.path) != "conftest.py");
        found.inspect(|&at| self.all[at].is_hidden = true).is_some()
    }

    fn hide_private_set_up(&mut self) {
        let variables = set_up::variables(&Vec::from_iter(self.all.iter().map(|piece| piece.stmt)));
        let functions = self.all.iter().filter(|piece| is_definition(piece.stmt) && !piece.is_hidden);
        // What these read is needed at any time.
        let late = functions.filter(|piece| piece.kind != Kind::SetUp).flat_map(|piece| piece.reads.clone());
        let late: BTreeSet<String> = late.collect();
        let (mut for_visible, mut for_hidden) = (BTreeSet::new(), BTreeSet::new());
        for piece in self.all.iter_mut().rev() {
            let is_import = piece.stmt.is_import_stmt() || piece.stmt.is_import_from_stmt();
            if piece.kind == Kind::SetUp && !is_import && !is_definition(piece.stmt) {
                let touched = set_up::touched(piece.stmt, &variables);
                piece.is_hidden |= !touched.is_disjoint(&for_hidden)
                    && touched.is_disjoint(&for_visible)
                    && touched.is_disjoint(&late);
            }
            if piece.stmt.is_assign_stmt() && !piece.is_hidden {
                for_visible.retain(|name| !piece.binds.contains(name));
            }
            if piece.is_hidden { &mut for_hidden } else { &mut for_visible }
                .extend(piece.reads.iter().cloned());
        }
    }
}
