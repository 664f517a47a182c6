//! The literals in a text, and what the code does with each.

use std::cmp::Reverse;

use blockwise_running::parser::{LiteralRole, LiteralSite};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, MatchCase, Pattern, Stmt};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashMap;

use super::Lexed;

/// Each comes before those inside it.
pub fn find(text: &str) -> Vec<LiteralSite> {
    let mut finder = Finder::default();
    finder.visit_body(Lexed::new(text).into_tree().1.suite());
    finder.literals.sort_by_key(|range| (range.start(), Reverse(range.end())));
    finder.literals.dedup();
    let site = |range: &TextRange| LiteralSite {
        range: range.to_std_range(),
        role: finder.roles.get(range).copied().unwrap_or(LiteralRole::Other),
    };
    finder.literals.iter().map(site).collect()
}

#[derive(Default)]
struct Finder {
    literals: Vec<TextRange>,
    /// Of any expression or pattern, a literal or not.
    roles: FxHashMap<TextRange, LiteralRole>,
}

impl Finder {
    fn compared(&mut self, node: impl Ranged) {
        self.roles.insert(node.range(), LiteralRole::Compared);
    }
}

impl<'a> Visitor<'a> for Finder {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        if let Some(value) = stmt.as_return_stmt().and_then(|stmt| stmt.value.as_deref()) {
            let first_choice = value.as_if_expr().map_or(value, |choice| &choice.body);
            self.roles.insert(first_choice.range(), LiteralRole::Returned);
        }
        visitor::walk_stmt(self, stmt);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::UnaryOp(signed) if signed.op.is_u_sub() && signed.operand.is_number_literal_expr() => {
                return self.literals.push(expr.range());
            }
            Expr::Compare(compare) => {
                let lefts = [&*compare.left].into_iter().chain(&compare.comparators);
                for ((left, right), op) in lefts.zip(&compare.comparators).zip(&compare.ops) {
                    if op.is_eq() || op.is_not_eq() {
                        self.compared(left);
                        self.compared(right);
                    }
                }
            }
            Expr::Dict(dict) => {
                dict.iter_keys().flatten().for_each(|key| self.compared(key));
                self.literals.push(expr.range());
            }
            Expr::Call(call) if call.arguments.is_empty() => {
                let is_empty_set = call.func.as_name_expr().is_some_and(|name| name.id == "set");
                self.literals.extend(is_empty_set.then(|| expr.range()));
            }
            Expr::List(_) | Expr::Tuple(_) | Expr::Set(_) => self.literals.push(expr.range()),
            _ if expr.is_literal_expr() => self.literals.push(expr.range()),
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }

    fn visit_match_case(&mut self, case: &'a MatchCase) {
        match &case.pattern {
            Pattern::MatchOr(choices) => choices.patterns.iter().for_each(|choice| self.compared(choice)),
            pattern => self.compared(pattern),
        }
        visitor::walk_match_case(self, case);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        if matches!(
            pattern,
            Pattern::MatchSingleton(_) | Pattern::MatchSequence(_) | Pattern::MatchMapping(_)
        ) {
            self.literals.push(pattern.range());
        }
        visitor::walk_pattern(self, pattern);
    }
}
