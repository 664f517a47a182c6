//! Constructors for the syntax that instrumentation adds. Each node takes the range of the code
//! that it serves, so errors still point at the user's text.

use ruff_python_ast::{self as ast, AtomicNodeIndex, ExceptHandler, Expr, Stmt, Suite};
use ruff_text_size::{Ranged, TextRange};

use crate::probe::Probe;

const NO_INDEX: fn() -> AtomicNodeIndex = AtomicNodeIndex::default;

/// The probes of one compilation. The tree holds a marked string for each, which
/// [`super::compile`] swaps for the callable, so no name is added to any namespace.
#[derive(Default)]
pub struct Probes(std::cell::RefCell<Vec<Probe>>);

const MARK: &str = "\0blockwise probe ";

impl Probes {
    pub fn call(&self, probe: Probe, arguments: Vec<Expr>, range: TextRange) -> Expr {
        let mut probes = self.0.borrow_mut();
        let mark = constant(ast::ConstantValue::Str(format!("{MARK}{}", probes.len()).into()), range);
        probes.push(probe);
        match probe {
            // To negate it is the interpreter's shortest way into native code, and every statement and call takes it.
            Probe::Step(_) | Probe::Enter(_) | Probe::Leave if arguments.is_empty() => {
                Expr::UnaryOp(ast::ExprUnaryOp {
                    node_index: NO_INDEX(),
                    range,
                    op: ast::UnaryOp::USub,
                    operand: Box::new(mark),
                })
            }
            _ => call(mark, arguments),
        }
    }

    pub fn statement(&self, probe: Probe, range: TextRange) -> Stmt {
        statement(self.call(probe, Vec::new(), range))
    }

    /// `expr` becomes `probe(expr)`.
    pub fn wrap(&self, probe: Probe, expr: &mut Expr) {
        let range = expr.range();
        *expr = self.call(probe, vec![take(expr)], range);
    }

    /// `expr` becomes `probe() or expr`: the probe gives None, and `expr` is tested no more often than before.
    pub fn precede(&self, probe: Probe, expr: &mut Expr) {
        let range = expr.range();
        let values = vec![self.call(probe, Vec::new(), range), take(expr)];
        *expr = Expr::BoolOp(ast::ExprBoolOp {
            node_index: NO_INDEX(),
            range,
            op: ast::BoolOp::Or,
            values,
            runtime_values: None,
        });
    }

    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    pub fn called_by(&self, expr: &Expr) -> Option<Probe> {
        let callee = match expr {
            Expr::UnaryOp(negation) => &negation.operand,
            _ => &expr.as_call_expr()?.func,
        };
        let ast::ConstantValue::Str(mark) = &callee.as_constant_expr()?.value else { return None };
        self.marked_by(mark)
    }

    pub fn marked_by(&self, constant: &str) -> Option<Probe> {
        self.0.borrow().get(constant.strip_prefix(MARK)?.parse::<usize>().ok()?).copied()
    }
}

pub fn constant(value: ast::ConstantValue, range: TextRange) -> Expr {
    Expr::Constant(ast::ExprConstant { node_index: NO_INDEX(), range, value, kind: None, invalid_type: None })
}

pub fn name(id: &str, range: TextRange) -> Expr {
    let id = ast::name::Name::new(id);
    Expr::Name(ast::ExprName { node_index: NO_INDEX(), range, id, ctx: ast::ExprContext::Load })
}

pub fn call(function: Expr, arguments: Vec<Expr>) -> Expr {
    let range = function.range();
    Expr::Call(ast::ExprCall {
        node_index: NO_INDEX(),
        range_start: range.start(),
        func: Box::new(function),
        arguments: ast::Arguments {
            range,
            node_index: NO_INDEX(),
            args: arguments.into(),
            keywords: Default::default(),
            runtime_args: None,
            runtime_bases: None,
        },
    })
}

pub fn statement(value: Expr) -> Stmt {
    Stmt::Expr(ast::StmtExpr { node_index: NO_INDEX(), range: value.range(), value: Box::new(value) })
}

pub fn take(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, constant(ast::ConstantValue::None, expr.range()))
}

pub fn list(elts: Vec<Expr>, range: TextRange) -> Expr {
    Expr::List(ast::ExprList {
        node_index: NO_INDEX(),
        range,
        elts,
        ctx: ast::ExprContext::Load,
        runtime_elts: None,
    })
}

pub fn assignment(target: Expr, value: Expr, range: TextRange) -> Stmt {
    Stmt::Assign(ast::StmtAssign {
        node_index: NO_INDEX(),
        range,
        targets: vec![target],
        value: Box::new(value),
        runtime_targets: None,
        runtime_type_comment: None,
        runtime_type_comment_bytes: None,
    })
}

pub fn pass(range: TextRange) -> Stmt {
    Stmt::Pass(ast::StmtPass { node_index: NO_INDEX(), range })
}

pub fn reraise(range: TextRange) -> Stmt {
    Stmt::Raise(ast::StmtRaise { node_index: NO_INDEX(), range, exc: None, cause: None })
}

/// `try: body`, with a bare `except: on_error` and `finally: finalbody` unless they are empty.
pub fn attempt(body: Suite, on_error: Vec<Stmt>, finalbody: Vec<Stmt>, range: TextRange) -> Stmt {
    let handler = (!on_error.is_empty()).then(|| {
        ExceptHandler::ExceptHandler(ast::ExceptHandlerExceptHandler {
            range,
            node_index: NO_INDEX(),
            type_: None,
            name: None,
            body: on_error.into(),
            runtime_body: None,
        })
    });
    Stmt::Try(ast::StmtTry {
        node_index: NO_INDEX(),
        range,
        body,
        handlers: Vec::from_iter(handler),
        orelse: Suite::new(),
        finalbody: finalbody.into(),
        is_star: false,
        runtime_body: None,
        runtime_handlers: None,
        runtime_orelse: None,
        runtime_finalbody: None,
    })
}

/// `case _ if guard: pass`.
pub fn guard_case(guard: Expr) -> ast::MatchCase {
    let range = guard.range();
    ast::MatchCase {
        range,
        node_index: NO_INDEX(),
        pattern: ast::Pattern::MatchAs(ast::PatternMatchAs {
            range,
            node_index: NO_INDEX(),
            pattern: None,
            name: None,
        }),
        guard: Some(Box::new(guard)),
        body: vec![pass(range)].into(),
        runtime_body: None,
    }
}

pub fn otherwise(stmt: Stmt, range: TextRange) -> ast::ElifElseClause {
    ast::ElifElseClause {
        node_index: NO_INDEX(),
        range,
        test: None,
        body: vec![stmt].into(),
        runtime_body: None,
        runtime_orelse: None,
    }
}
