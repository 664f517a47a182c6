//! The calls in a text, with their arguments.

use blockwise_running::parser::{Argument, CallSite};
use ruff_python_ast::{self as ast, ArgOrKeyword, Expr, Number};
use ruff_text_size::Ranged;

use super::Lexed;
use crate::last_name;
use crate::names::Names;
use crate::unit::for_each_expression;

pub fn find(text: &str) -> Vec<CallSite> {
    let (lines, parsed) = Lexed::new(text).into_tree();
    let equality = lines.iter().flat_map(|line| &line.tokens).find(|token| token.text == "==");
    let (defined, mut calls) = (Names::of_body(parsed.suite()).defined, Vec::new());
    for_each_expression(parsed.suite(), |expr| calls.extend(expr.as_call_expr()));
    calls.sort_by_key(|call| call.arguments.start());
    let site = |call: &ast::ExprCall| {
        let name = last_name(&call.func)?.to_owned();
        Some(CallSite {
            is_attribute: call.func.is_attribute_expr(),
            is_defined_here: defined.contains(&name),
            follows_equality: equality.is_some_and(|token| token.start < call.arguments.start().to_usize()),
            arguments: call.arguments.iter_source_order().map(argument).collect(),
            name,
        })
    };
    calls.into_iter().filter_map(site).collect()
}

fn argument(written: ArgOrKeyword<'_>) -> Argument {
    let (keyword, value, annotation) = match written {
        ArgOrKeyword::Arg(value) => (None, value.range(), annotation(value)),
        ArgOrKeyword::Keyword(ast::Keyword { arg: Some(name), value, .. }) => {
            (Some(name.to_string()), value.range(), annotation(value))
        }
        ArgOrKeyword::Keyword(unpacked) => (None, unpacked.range(), "Any".to_owned()),
    };
    Argument { keyword, value: value.to_std_range(), annotation }
}

fn annotation(value: &Expr) -> String {
    match value {
        Expr::List(list) => match list.elts.first() {
            Some(first) => return format!("List[{}]", annotation(first)),
            None => "List",
        },
        Expr::ListComp(_) => "List[Any]",
        Expr::Tuple(_) => "tuple",
        Expr::Dict(_) | Expr::DictComp(_) => "dict",
        Expr::Set(_) | Expr::SetComp(_) => "set",
        Expr::BytesLiteral(_) => "bytes",
        Expr::StringLiteral(_) | Expr::FString(_) => "str",
        Expr::BooleanLiteral(_) => "bool",
        Expr::NoneLiteral(_) => "NoneType",
        Expr::NumberLiteral(number) => match number.value {
            Number::Int(_) => "int",
            Number::Float(_) => "float",
            Number::Complex { .. } => "complex",
        },
        Expr::UnaryOp(signed) if !signed.op.is_not() && signed.operand.is_number_literal_expr() => {
            return annotation(&signed.operand);
        }
        Expr::BinOp(operation) => match [&operation.left, &operation.right].map(|side| annotation(side)) {
            [left, _] if left == "str" => "str",
            [_, right] if right == "complex" => "complex",
            _ => "Any",
        },
        _ => "Any",
    }
    .to_owned()
}
