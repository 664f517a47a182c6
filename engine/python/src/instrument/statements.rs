//! Inserts the probes that make steps: one before each site, and those that open and close frames.

use std::mem::take;

use blockwise_recording::log::Assertion;
use blockwise_recording::program::{FileId, ScopeId, SiteId};
use blockwise_syntax::discovery::conditional;
use blockwise_syntax::graph::Graph;
use blockwise_syntax::{Unit, preamble_length};
use ruff_python_ast::visitor::transformer::Transformer;
use ruff_python_ast::{self as ast, ExceptHandler, Stmt, Suite};
use ruff_text_size::{Ranged, TextRange, TextSize};
use rustc_hash::FxHashMap;

use super::assertion;
use super::expressions::Rewriter;
use super::nodes::{self, Probes};
use crate::probe::Probe;
use crate::testing::statements::Edge;

pub struct Options {
    /// Or only tallied.
    pub is_recorded: bool,
    /// The bare assertions that the script goes on after, by where each starts, with its number in the run.
    pub tests: FxHashMap<TextSize, usize>,
    /// None if the caller opens and closes the frame.
    pub scope: Option<ScopeId>,
}

pub fn instrument(
    unit: &mut Unit<'_>,
    graph: &Graph,
    options: &Options,
    assertions: &mut Vec<Assertion>,
) -> Probes {
    let (probes, body) = (Probes::default(), &mut unit.module.body);
    let mut inserter = Inserter {
        probes: &probes,
        graph,
        file: unit.file,
        text: unit.text,
        tests: &options.tests,
        assertions,
        loops: Vec::new(),
    };
    inserter.unguarded_scope(body, options.scope, TextRange::default());
    Rewriter { probes: &probes, is_recorded: options.is_recorded }.visit_body(body);
    probes
}

/// The statements of one of a doctest's examples, as a part of the frame that they all share.
pub fn example(body: Suite, scope: ScopeId, probes: &Probes, range: TextRange) -> Suite {
    let rejoin = || probes.statement(Probe::Rejoin(scope), range);
    let on_error = vec![probes.statement(Probe::Raised, range), nodes::reraise(range)];
    vec![rejoin(), nodes::attempt(body, on_error, Vec::new(), range), rejoin()].into()
}

struct Inserter<'a> {
    probes: &'a Probes,
    graph: &'a Graph,
    file: FileId,
    text: &'a str,
    tests: &'a FxHashMap<TextSize, usize>,
    assertions: &'a mut Vec<Assertion>,
    loops: Vec<Loop>,
}

#[derive(Default)]
struct Loop {
    /// None for `while`, whose probe is in its condition.
    header: Option<SiteId>,
    /// How many `with` or `finally` clean-ups lie between here and the loop.
    cleanups: usize,
    /// Some `continue` runs a clean-up before it reaches the header.
    defers: bool,
}

impl Inserter<'_> {
    fn step(&self, start: TextSize) -> Probe {
        Probe::Step(self.graph.site_at(self.file, start))
    }

    /// A module or class. A `try` around either would change how its annotations are kept, so the
    /// recorder notices for itself when one ends by an exception.
    fn unguarded_scope(&mut self, body: &mut Suite, scope: Option<ScopeId>, range: TextRange) {
        let mut inner = body.split_off(preamble_length(body));
        self.body(&mut inner);
        body.extend(scope.map(|scope| self.probes.statement(Probe::Enter(scope), range)));
        body.extend(inner);
        body.extend(scope.map(|_| self.probes.statement(Probe::Leave, range)));
    }

    fn function(&mut self, function: &mut ast::StmtFunctionDef) {
        let range = function.name.range();
        let mut inner = function.body.split_off(preamble_length(&function.body));
        self.body(&mut inner);
        inner.push(nodes::pass(range));
        let on_error = vec![self.probes.statement(Probe::Escape, range), nodes::reraise(range)];
        function.body.extend([
            self.probes.statement(Probe::Enter(self.graph.scope_at(self.file, function.start())), range),
            nodes::attempt(inner, on_error, vec![self.probes.statement(Probe::Leave, range)], range),
        ]);
    }

    fn body(&mut self, body: &mut Suite) {
        for stmt in take(body) {
            let range = stmt.range();
            let Some(&test) = self.tests.get(&range.start()) else {
                self.statement(stmt, body);
                continue;
            };
            let (mut probed, may_be_bypassed) = (Suite::new(), conditional::may_check_nothing(&stmt));
            self.statement(stmt, &mut probed);
            let probe = |edge| self.probes.statement(Probe::Test(test, edge), range);
            if let (true, Some(Stmt::If(branching))) = (may_be_bypassed, probed.last_mut()) {
                branching.elif_else_clauses.push(nodes::otherwise(probe(Edge::Bypass), range));
            }
            let [start, failure, end] = [Edge::Start, Edge::Failure, Edge::End].map(probe);
            let on_error = vec![self.probes.statement(Probe::Raised, range), failure];
            body.extend([start, nodes::attempt(probed, on_error, Vec::new(), range), end]);
        }
    }

    fn statement(&mut self, mut stmt: Stmt, out: &mut Suite) {
        let range = stmt.range();
        if !matches!(stmt, Stmt::While(_) | Stmt::Try(_)) {
            out.push(self.probes.statement(self.step(range.start()), range));
        }
        let site = || self.graph.site_at(self.file, range.start());
        self.assertions.extend(assertion::instrument(&mut stmt, site, self.text, self.probes));
        match &mut stmt {
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => {
                let scope = self.graph.scope_at(self.file, range.start());
                self.unguarded_scope(&mut class.body, Some(scope), class.name.range());
            }
            Stmt::If(branching) => {
                self.body(&mut branching.body);
                for clause in &mut branching.elif_else_clauses {
                    if let Some(test) = &mut clause.test {
                        self.probes.precede(self.step(clause.range.start()), test);
                    }
                    self.body(&mut clause.body);
                }
            }
            Stmt::While(looping) => {
                self.probes.precede(self.step(range.start()), &mut looping.test);
                self.loop_body(&mut looping.body, None, range);
                self.body(&mut looping.orelse);
            }
            Stmt::For(looping) => {
                self.loop_body(&mut looping.body, Some(self.graph.site_at(self.file, range.start())), range);
                self.body(&mut looping.orelse);
            }
            Stmt::With(with) => {
                self.under_cleanup(true, |this| this.body(&mut with.body));
                self.report_exceptions(&mut with.body, range);
            }
            Stmt::Match(matching) => {
                for mut case in take(&mut matching.cases) {
                    self.body(&mut case.body);
                    let probe = self.probes.call(self.step(case.start()), Vec::new(), case.pattern.range());
                    matching.cases.extend([nodes::guard_case(probe), case]);
                }
            }
            Stmt::Try(_) => return self.attempt(stmt, out),
            Stmt::Return(returning) => match &mut returning.value {
                Some(value) => self.probes.wrap(Probe::Return, value),
                None => out.push(self.probes.statement(Probe::Return, range)),
            },
            Stmt::Continue(_) => {
                if let Some(Loop { header: Some(header), cleanups, defers }) = self.loops.last_mut() {
                    *defers |= *cleanups > 0;
                    let probe =
                        if *cleanups > 0 { Probe::Defer(Some(*header)) } else { Probe::Step(*header) };
                    out.push(self.probes.statement(probe, range));
                }
            }
            // In a `finally`, it overrules the `continue` that led there.
            Stmt::Break(_) if self.loops.last().is_some_and(|open_loop| open_loop.defers) => {
                out.push(self.probes.statement(Probe::Defer(None), range));
            }
            _ => {}
        }
        out.push(stmt);
    }

    fn loop_body(&mut self, body: &mut Suite, header: Option<SiteId>, range: TextRange) {
        self.loops.push(Loop { header, ..Loop::default() });
        self.body(body);
        let closed_loop = self.loops.pop().unwrap_or_default();
        let Some(header) = header else { return };
        body.push(self.probes.statement(Probe::Step(header), range));
        if closed_loop.defers {
            let deferred = self.probes.statement(Probe::Deferred(header), range);
            *body = vec![nodes::attempt(take(body), self.on_error(range), vec![deferred], range)].into();
        }
    }

    fn attempt(&mut self, mut stmt: Stmt, out: &mut Suite) {
        let Stmt::Try(attempt) = &mut stmt else { return };
        let range = attempt.range;
        let mut finalbody = take(&mut attempt.finalbody);
        self.under_cleanup(!finalbody.is_empty(), |this| {
            this.body(&mut attempt.body);
            for ExceptHandler::ExceptHandler(clause) in &mut attempt.handlers {
                this.body(&mut clause.body);
                let step = this.step(clause.range.start());
                match &mut clause.type_ {
                    Some(class) => this.probes.precede(step, class),
                    None => clause.body.insert(0, this.probes.statement(step, clause.range)),
                }
            }
            this.body(&mut attempt.orelse);
        });
        self.body(&mut finalbody);
        let handled = if attempt.handlers.is_empty() {
            take(&mut attempt.body)
        } else {
            self.report_exceptions(&mut attempt.body, range);
            vec![stmt].into()
        };
        if finalbody.is_empty() {
            out.extend(handled);
        } else {
            out.push(nodes::attempt(handled, self.on_error(range), finalbody.into(), range));
        }
    }

    fn under_cleanup(&mut self, has_cleanup: bool, build: impl FnOnce(&mut Self)) {
        let outer = self.loops.last().map(|open_loop| open_loop.cleanups);
        self.loops
            .last_mut()
            .into_iter()
            .for_each(|open_loop| open_loop.cleanups += usize::from(has_cleanup));
        build(self);
        self.loops
            .last_mut()
            .into_iter()
            .zip(outer)
            .for_each(|(open_loop, outer)| open_loop.cleanups = outer);
    }

    /// Records an exception from `body` before anything of the user's can handle it.
    fn report_exceptions(&self, body: &mut Suite, range: TextRange) {
        *body = vec![nodes::attempt(take(body), self.on_error(range), Vec::new(), range)].into();
    }

    fn on_error(&self, range: TextRange) -> Vec<Stmt> {
        vec![self.probes.statement(Probe::Raised, range), nodes::reraise(range)]
    }
}
