//! Inserts the probes that give comprehensions, generator expressions and lambdas their steps, into a tree that has
//! the statements' already. No frame is added, so the program cannot tell.

use std::cell::Cell;

use blockwise_recording::program::{FileId, ScopeId, SiteId};
use blockwise_syntax::graph::Graph;
use ruff_python_ast::visitor::transformer::{self, Transformer};
use ruff_python_ast::{self as ast, Expr};
use ruff_text_size::Ranged;

use super::nodes::{self, Probes};
use crate::probe::Probe;
use crate::recorder::inner::InnerProbe;

pub fn step_inside(module: &mut ast::ModModule, graph: &Graph, file: FileId, probes: &Probes) {
    Inserter { graph, file, probes, site: Cell::new(None) }.visit_body(&mut module.body);
}

struct Inserter<'a> {
    graph: &'a Graph,
    file: FileId,
    probes: &'a Probes,
    /// The comprehension's site that is being visited.
    site: Cell<Option<SiteId>>,
}

impl Inserter<'_> {
    fn binds(&self, site: SiteId) -> &[String] {
        &self.graph.site_facts[site as usize].binds
    }

    fn visit_in(&self, site: Option<SiteId>, expr: &mut Expr) {
        let outer = self.site.replace(site);
        self.visit_expr(expr);
        self.site.set(outer);
    }

    fn start_with_step(&self, site: SiteId, expr: &mut Expr) {
        self.visit_in(Some(site), expr);
        self.probes.precede(Probe::Inner(InnerProbe::Step(site)), expr);
    }

    fn lambda(&self, lambda: &mut ast::ExprLambda, scope: ScopeId, site: SiteId) {
        lambda.parameters.iter_mut().for_each(|parameters| self.visit_parameters(parameters));
        self.visit_in(None, &mut lambda.body);
        self.probes.precede(Probe::Step(site), &mut lambda.body);
        self.probes.precede(Probe::Enter(scope), &mut lambda.body);
        self.probes.wrap(Probe::Return, &mut lambda.body);
        self.probes.wrap(Probe::Leave, &mut lambda.body);
    }

    fn comprehension(&self, expr: &mut Expr, first: SiteId) {
        let (key, item, loops) = match expr {
            Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::SetComp(ast::ExprSetComp { elt, generators, .. })
            | Expr::Generator(ast::ExprGenerator { elt, generators, .. }) => (None, elt, generators),
            Expr::DictComp(dict) => (dict.key.as_mut(), &mut dict.value, &mut dict.generators),
            _ => return,
        };
        let mut site = first;
        for clause in loops {
            let (header, range) = (site, clause.target.range());
            // The first iterable is worked out by the statement around the comprehension.
            if header == first {
                self.visit_expr(&mut clause.iter);
            } else {
                self.start_with_step(header, &mut clause.iter);
            }
            self.probes.wrap(
                Probe::Inner(InnerProbe::Loop { header, is_outermost: header == first }),
                &mut clause.iter,
            );
            for test in &mut clause.ifs {
                site += 1;
                self.start_with_step(site, test);
            }
            let targets = self.binds(header).iter().map(|name| nodes::name(name, range)).collect();
            clause.ifs.insert(0, self.probes.call(Probe::Inner(InnerProbe::Targets(header)), targets, range));
            site += 1;
        }
        match key {
            Some(key) => {
                self.start_with_step(site, key);
                self.probes.wrap(Probe::Inner(InnerProbe::Key(site)), key);
                self.visit_in(Some(site), item);
            }
            None => self.start_with_step(site, item),
        }
        self.probes.wrap(Probe::Inner(InnerProbe::Item(site)), item);
    }
}

impl Transformer for Inserter<'_> {
    fn visit_expr(&self, expr: &mut Expr) {
        let is_set = matches!(self.probes.called_by(expr), Some(Probe::Set(_)));
        match (self.graph.inner_scope(self.file, expr.range()), &mut *expr) {
            (Some((scope, site)), Expr::Lambda(lambda)) => self.lambda(lambda, scope, site),
            (Some((_, site)), Expr::Generator(_)) => self.comprehension(expr, site),
            (Some((scope, site)), Expr::ListComp(_) | Expr::DictComp(_)) => {
                self.comprehension(expr, site);
                self.probes.wrap(Probe::Inner(InnerProbe::Finish(scope)), expr);
            }
            // By now a set comprehension is the argument of a probe.
            (Some((scope, site)), Expr::Call(set)) if is_set => {
                self.comprehension(&mut set.arguments.args[0], site);
                self.probes.wrap(Probe::Inner(InnerProbe::Finish(scope)), expr);
            }
            (_, Expr::Named(assignment)) => {
                self.visit_expr(&mut assignment.value);
                let is_target =
                    |name: &String| assignment.target.as_name_expr().is_some_and(|own| own.id == **name);
                let place = self
                    .site
                    .get()
                    .and_then(|site| Some((site, self.binds(site).iter().position(is_target)?)));
                if let Some((site, place)) = place {
                    self.probes.wrap(Probe::Inner(InnerProbe::Assigned(site, place)), &mut assignment.value);
                }
            }
            _ => transformer::walk_expr(self, expr),
        }
    }

    // These are read back as text, or allow no calls.
    fn visit_annotation(&self, _: &mut Expr) {}
    fn visit_type_params(&self, _: &mut ast::TypeParams) {}
    fn visit_pattern(&self, _: &mut ast::Pattern) {}
}
