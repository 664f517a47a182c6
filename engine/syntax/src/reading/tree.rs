//! ruff's tree, as plain nodes.

use blockwise_running::parser::{Kind, SyntaxNode};
use ruff_python_ast::token::{TokenKind, Tokens};
use ruff_python_ast::visitor::source_order::{self, SourceOrderVisitor};
use ruff_python_ast::{self as ast, Expr, ExprContext, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};

/// Its readers recurse, and have only the page's stack.
const DEEPEST: usize = 100;

pub fn find(text: &str) -> Vec<SyntaxNode> {
    let Ok(parsed) = ruff_python_parser::parse_module(text) else { return Vec::new() };
    let mut builder =
        Builder { text, tokens: parsed.tokens(), nodes: Vec::new(), open: Vec::new(), is_too_deep: false };
    let whole = TextRange::up_to(TextSize::of(text));
    builder
        .add((Kind::Block, String::new()), whole, |builder| source_order::walk_body(builder, parsed.suite()));
    if builder.is_too_deep { Vec::new() } else { builder.nodes }
}

struct Builder<'a> {
    text: &'a str,
    tokens: &'a Tokens,
    nodes: Vec<SyntaxNode>,
    open: Vec<usize>,
    is_too_deep: bool,
}

impl Builder<'_> {
    fn add(&mut self, (kind, label): (Kind, String), range: TextRange, children: impl FnOnce(&mut Self)) {
        self.is_too_deep |= self.open.len() > DEEPEST;
        let parent = self.open.last().copied().unwrap_or(0);
        self.open.push(self.nodes.len());
        self.nodes.push(SyntaxNode {
            kind,
            range: range.to_std_range(),
            parent,
            label,
            is_target: false,
            heading: Vec::new(),
            needs_keyword: false,
        });
        if !self.is_too_deep {
            children(self);
        }
        self.open.pop();
    }
}

fn listed<'a>(words: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(words).join(",")
}

fn of_statement(stmt: &Stmt) -> (Kind, String) {
    let kind = match stmt {
        Stmt::FunctionDef(function) => return (Kind::Function, function.name.to_string()),
        Stmt::ClassDef(class) => return (Kind::Class, class.name.to_string()),
        Stmt::AugAssign(update) => return (Kind::Update, format!("{}=", update.op.as_str())),
        Stmt::Global(ast::StmtGlobal { names, .. }) | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
            return (Kind::Global, listed(names.iter().map(ast::Identifier::as_str)));
        }
        Stmt::Assign(_) | Stmt::AnnAssign(ast::StmtAnnAssign { value: Some(_), .. }) => Kind::Assign,
        Stmt::For(_) => Kind::For,
        Stmt::While(_) => Kind::While,
        Stmt::If(_) => Kind::If,
        Stmt::Return(_) => Kind::Return,
        Stmt::Expr(_) => Kind::Expression,
        Stmt::Break(_) => Kind::Break,
        Stmt::Continue(_) => Kind::Continue,
        Stmt::Pass(_) => Kind::Pass,
        Stmt::Delete(_) => Kind::Delete,
        Stmt::Import(_) | Stmt::ImportFrom(_) => Kind::Import,
        Stmt::Assert(_) => Kind::Assert,
        Stmt::Raise(_) => Kind::Raise,
        _ => Kind::OtherStatement,
    };
    (kind, String::new())
}

fn heading(stmt: &Stmt, text: &str, tokens: &Tokens) -> Option<Vec<String>> {
    let (decorators, body) = match stmt {
        Stmt::FunctionDef(function) => (&function.decorator_list, &function.body),
        Stmt::ClassDef(class) => (&class.decorator_list, &class.body),
        _ => return None,
    };
    let start = decorators.last().map_or(stmt.start(), Ranged::end);
    let own = tokens.in_range(TextRange::new(start, body.first()?.start()));
    let first = own
        .iter()
        .find(|token| matches!(token.kind(), TokenKind::Async | TokenKind::Def | TokenKind::Class))?;
    let colon = own.iter().rfind(|token| token.kind() == TokenKind::Colon)?;
    let ranges = decorators.iter().map(Ranged::range).chain([TextRange::new(first.start(), colon.start())]);
    let without_comments = |range: TextRange| {
        let (mut kept, mut from) = (String::new(), range.start());
        for comment in tokens.in_range(range).iter().filter(|token| token.kind() == TokenKind::Comment) {
            kept.push_str(text[TextRange::new(from, comment.start())].trim_end());
            from = comment.end();
        }
        kept + &text[TextRange::new(from, range.end())]
    };
    Some(ranges.map(without_comments).collect())
}

fn of_expression(expr: &Expr) -> (Kind, String) {
    let kind = match expr {
        Expr::Name(name) => return (Kind::Name, name.id.to_string()),
        Expr::Attribute(attribute) => return (Kind::Attribute, attribute.attr.to_string()),
        Expr::BinOp(binary) => return (Kind::Binary, binary.op.as_str().to_owned()),
        Expr::UnaryOp(unary) => return (Kind::Unary, unary.op.as_str().to_owned()),
        Expr::BoolOp(logic) => return (Kind::Logic, logic.op.as_str().to_owned()),
        Expr::Compare(compare) => return (Kind::Compare, listed(compare.ops.iter().map(ast::CmpOp::as_str))),
        Expr::Slice(slice) => {
            let parts = [(&slice.lower, 'l'), (&slice.upper, 'u'), (&slice.step, 's')];
            return (
                Kind::Slice,
                parts.iter().filter(|(part, _)| part.is_some()).map(|(_, letter)| letter).collect(),
            );
        }
        Expr::NumberLiteral(_) => Kind::Number,
        Expr::StringLiteral(_) => Kind::Text,
        Expr::FString(_) => Kind::Format,
        Expr::BooleanLiteral(_) | Expr::NoneLiteral(_) => Kind::Constant,
        Expr::List(_) => Kind::List,
        Expr::Tuple(_) => Kind::Tuple,
        Expr::Set(_) => Kind::Set,
        Expr::Dict(_) => Kind::Dict,
        Expr::Call(_) => Kind::Call,
        Expr::Subscript(_) => Kind::Subscript,
        Expr::If(_) => Kind::Choice,
        Expr::Lambda(_) => Kind::Lambda,
        Expr::ListComp(_) | Expr::SetComp(_) | Expr::DictComp(_) | Expr::Generator(_) => Kind::Comprehension,
        Expr::Yield(_) | Expr::YieldFrom(_) => Kind::Yield,
        _ => Kind::OtherExpression,
    };
    (kind, String::new())
}

impl<'a> SourceOrderVisitor<'a> for Builder<'_> {
    fn visit_body(&mut self, body: &'a [Stmt]) {
        if let Some((first, last)) = body.first().zip(body.last()) {
            let range = first.range().cover(last.range());
            self.add((Kind::Block, String::new()), range, |this| source_order::walk_body(this, body));
        }
    }

    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        let at = self.nodes.len();
        self.add(of_statement(stmt), stmt.range(), |this| source_order::walk_stmt(this, stmt));
        self.nodes[at].heading = heading(stmt, self.text, self.tokens).unwrap_or_default();
    }

    fn visit_elif_else_clause(&mut self, clause: &'a ast::ElifElseClause) {
        let kind = if clause.test.is_some() { Kind::Elif } else { Kind::Else };
        self.add((kind, String::new()), clause.range, |this| {
            source_order::walk_elif_else_clause(this, clause);
        });
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        let at = self.nodes.len();
        self.add(of_expression(expr), expr.range(), |this| source_order::walk_expr(this, expr));
        self.nodes[at].is_target = matches!(
            expr,
            Expr::Name(ast::ExprName { ctx, .. })
                | Expr::Attribute(ast::ExprAttribute { ctx, .. })
                | Expr::Subscript(ast::ExprSubscript { ctx, .. })
                | Expr::Tuple(ast::ExprTuple { ctx, .. })
                | Expr::List(ast::ExprList { ctx, .. })
                if *ctx != ExprContext::Load
        );
    }

    fn visit_parameters(&mut self, parameters: &'a ast::Parameters) {
        for parameter in parameters.iter_source_order() {
            let default =
                |this: &mut Self| parameter.default().into_iter().for_each(|value| this.visit_expr(value));
            let at = self.nodes.len();
            self.add((Kind::Parameter, parameter.name().to_string()), parameter.range(), default);
            self.nodes[at].needs_keyword =
                parameters.kwonlyargs.first().is_some_and(|first| first.start() <= parameter.start());
        }
    }

    fn visit_keyword(&mut self, keyword: &'a ast::Keyword) {
        let name = keyword.arg.as_ref().map(ToString::to_string).unwrap_or_default();
        self.add((Kind::Keyword, name), keyword.range, |this| this.visit_expr(&keyword.value));
    }

    fn visit_comprehension(&mut self, clause: &'a ast::Comprehension) {
        self.add((Kind::Clause, String::new()), clause.range, |this| {
            source_order::walk_comprehension(this, clause);
        });
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}
    fn visit_decorator(&mut self, _: &'a ast::Decorator) {}
    fn visit_type_params(&mut self, _: &'a ast::TypeParams) {}
    fn visit_pattern(&mut self, _: &'a ast::Pattern) {}
}
