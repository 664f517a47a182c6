//! pytest functions and classes, and unittest classes.

use blockwise_recording::program::Source;
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::Ranged;

use super::{Found, Plan};
use crate::names::Names;
use crate::{Unit, last_name};

const BUILT_IN_FIXTURES: [&str; 3] = ["capsys", "monkeypatch", "tmp_path"];

pub fn find(unit: &Unit<'_>, stmt: &Stmt) -> Vec<Found> {
    match stmt {
        // In the code, a function may be called `test_x` and be the program itself.
        Stmt::FunctionDef(function) if unit.source == Source::Tests || Names::of(stmt).asserts => {
            of_function(unit, None, unit, function)
        }
        Stmt::ClassDef(class) if is_test_class(unit, class) => methods(unit, class)
            .into_iter()
            .flat_map(|(home, method)| of_function(unit, Some(class), home, method))
            .collect(),
        _ => Vec::new(),
    }
}

pub fn classes<'a>(unit: &'a Unit<'_>) -> impl Iterator<Item = &'a ast::StmtClassDef> {
    unit.module.body.iter().filter_map(Stmt::as_class_def_stmt)
}

/// Each with the file that defines it.
fn bases<'a>(unit: &'a Unit<'a>, class: &'a ast::StmtClassDef) -> Vec<(&'a Unit<'a>, &'a ast::StmtClassDef)> {
    let earlier = classes(unit).filter(|other| other.start() < class.start()).map(|other| (unit, other));
    let imported = unit.base_files.iter().flat_map(|home| classes(home).map(move |other| (home, other)));
    let is_base = |other: &ast::StmtClassDef| {
        class.bases().iter().any(|base| last_name(base) == Some(other.name.as_str()))
    };
    earlier.chain(imported).filter(|(_, other)| is_base(other)).collect()
}

fn is_test_class(unit: &Unit<'_>, class: &ast::StmtClassDef) -> bool {
    class.bases().iter().filter_map(last_name).any(|base| base.ends_with("TestCase"))
        || bases(unit, class).into_iter().any(|(home, base)| is_test_class(home, base))
        || (class.name.starts_with("Test") && (unit.stands_alone || Names::of_body(&class.body).asserts))
}

/// Inherited ones too, each with the file that defines it.
fn methods<'a>(
    unit: &'a Unit<'a>,
    class: &'a ast::StmtClassDef,
) -> Vec<(&'a Unit<'a>, &'a ast::StmtFunctionDef)> {
    let mut all =
        Vec::from_iter(class.body.iter().filter_map(Stmt::as_function_def_stmt).map(|method| (unit, method)));
    for (home, inherited) in bases(unit, class).into_iter().flat_map(|(home, base)| methods(home, base)) {
        if all.iter().all(|(_, method)| method.name.id != inherited.name.id) {
            all.push((home, inherited));
        }
    }
    all
}

/// `home` is the file that the function is written in.
fn of_function(
    unit: &Unit<'_>,
    class: Option<&ast::StmtClassDef>,
    home: &Unit<'_>,
    function: &ast::StmtFunctionDef,
) -> Vec<Found> {
    if !function.name.starts_with("test")
        || is_fixture(function)
        || !can_be_called(unit, class.is_some(), function)
    {
        return Vec::new();
    }
    let name =
        class.map_or_else(|| function.name.to_string(), |class| format!("{}.{}", class.name, function.name));
    let mut text = home.lines_of(function).to_owned();
    if let Some(class) = class {
        let set_up = class
            .body
            .iter()
            .filter_map(Stmt::as_function_def_stmt)
            .filter(|method| method.name.to_lowercase().starts_with("setup"));
        let set_up: String = set_up.map(|method| format!("{}\n\n", unit.lines_of(method))).collect();
        text = format!("{}\n{set_up}{text}", unit.lines_of(&class.name));
    }
    let found = |name: &str, parameters| {
        let plan = Plan::Function {
            file: unit.file,
            class: class.map(|class| class.name.to_string()),
            name: function.name.to_string(),
            parameters,
        };
        Found::written(home, function.range, name, text.clone(), plan)
    };
    match parameter_sets(home, function) {
        Some(sets) => sets
            .iter()
            .enumerate()
            .map(|(index, set)| found(&format!("{name}[{set}]"), Some(index)))
            .collect(),
        None => vec![found(&name, None)],
    }
}

fn decorator_name(decorator: &ast::Decorator) -> Option<&str> {
    last_name(decorator.expression.as_call_expr().map_or(&decorator.expression, |call| &call.func))
}

fn is_fixture(function: &ast::StmtFunctionDef) -> bool {
    function.decorator_list.iter().any(|decorator| decorator_name(decorator) == Some("fixture"))
}

fn can_be_called(unit: &Unit<'_>, is_method: bool, function: &ast::StmtFunctionDef) -> bool {
    let is_provided = |name: &str| {
        let fixtures = unit.module.body.iter().filter_map(Stmt::as_function_def_stmt);
        BUILT_IN_FIXTURES.contains(&name)
            || fixtures.filter(|other| is_fixture(other)).any(|fixture| fixture.name.as_str() == name)
    };
    let mut required = function.parameters.args.iter().filter(|parameter| parameter.default.is_none());
    // A decorator may supply arguments, as `parametrize` and `mock.patch` do, and so may a conftest.py.
    is_method
        || unit.stands_alone
        || !function.decorator_list.is_empty()
        || required.all(|parameter| is_provided(parameter.name()))
}

/// The text of each combination of `parametrize` values, the top decorator's changing slowest.
/// None if there are none, or if they cannot be counted without running the code.
fn parameter_sets(unit: &Unit<'_>, function: &ast::StmtFunctionDef) -> Option<Vec<String>> {
    let mut sets: Option<Vec<String>> = None;
    for decorator in
        function.decorator_list.iter().filter(|decorator| decorator_name(decorator) == Some("parametrize"))
    {
        let values = literal_items(unit, decorator.expression.as_call_expr()?.arguments.args.get(1)?)?;
        let texts = values.iter().map(|value| match value {
            Expr::Tuple(tuple) => tuple.iter().map(|item| unit.slice(item)).collect::<Vec<_>>().join(", "),
            _ => unit.slice(value).to_owned(),
        });
        sets = Some(match sets {
            None => texts.collect(),
            Some(sets) => {
                sets.iter().flat_map(|set| texts.clone().map(move |text| format!("{set}, {text}"))).collect()
            }
        });
    }
    sets
}

fn literal_items<'a>(unit: &'a Unit<'_>, values: &'a Expr) -> Option<&'a [Expr]> {
    let items = match values {
        Expr::List(list) => &list.elts,
        Expr::Tuple(tuple) => &tuple.elts,
        Expr::Name(name) => {
            // Only a name that one statement sets and none changes.
            let named = [name.id.to_string()].into();
            let mut uses = unit
                .module
                .body
                .iter()
                .filter(|stmt| stmt.end() < values.start() && !stmt.is_function_def_stmt());
            let first = uses.find(|stmt| Names::of(stmt).mentions_any(&named))?;
            let value = &first
                .as_assign_stmt()
                .filter(|_| !uses.any(|stmt| Names::of(stmt).mentions_any(&named)))?
                .value;
            return literal_items(unit, value);
        }
        _ => return None,
    };
    (!items.is_empty() && !items.iter().any(Expr::is_starred_expr)).then_some(items)
}
