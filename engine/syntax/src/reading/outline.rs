//! Reads an [`Outline`], from whatever the parser can recover of a text that is being typed.

use blockwise_running::parser::{NameBinding, NameRead, NameScope, NameScopeKind, Origin, Outline};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, ExceptHandler, Expr, Pattern, PySourceType, Stmt};
use ruff_text_size::Ranged;

use crate::has_decorator;
use crate::names::Names;

pub fn of(text: &str) -> Outline {
    let module = ruff_python_parser::parse_unchecked_source(text, PySourceType::Python).into_syntax();
    let mut reader = Reader::default();
    reader.outline.scopes.push(NameScope { range: 0..text.len(), ..NameScope::default() });
    reader.visit_body(&module.body);
    reader.outline
}

#[derive(Default)]
struct Reader {
    outline: Outline,
    scope: usize,
    /// Each name of a `global` statement, with the scope that has the statement.
    globals: Vec<(usize, String)>,
    expects_name_error: bool,
}

impl Reader {
    fn bind(&mut self, name: &str, at: impl Ranged, origin: Origin) {
        let is_global = self.globals.iter().any(|(scope, global)| *scope == self.scope && global == name);
        let binding = NameBinding { name: name.to_owned(), at: at.start().into(), origin };
        self.outline.scopes[if is_global { 0 } else { self.scope }].bindings.push(binding);
    }

    fn read(&mut self, name: &ast::ExprName) {
        let read = NameRead { name: name.id.to_string(), range: name.range.into(), scope: self.scope };
        self.outline
            .reads
            .extend(Some(read).filter(|read| !self.expects_name_error && !read.name.is_empty()));
    }

    fn assign(&mut self, target: &Expr, origin: Origin) {
        match target {
            Expr::Name(name) => return self.bind(&name.id, name, origin),
            Expr::Attribute(field) => {
                let owner = field.value.as_name_expr().map(|owner| owner.id.as_str());
                let first = self.outline.scopes[self.scope].bindings.first();
                if let Some(&NameBinding { origin: Origin::Class(class), .. }) =
                    first.filter(|first| Some(&*first.name) == owner)
                {
                    let field =
                        NameBinding { name: field.attr.to_string(), at: field.start().into(), origin };
                    self.outline.scopes[class].fields.push(field);
                }
            }
            _ => {}
        }
        self.visit_expr(target);
    }

    fn inside(&mut self, kind: NameScopeKind, name: &str, node: impl Ranged, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.scope, self.outline.scopes.len());
        let (name, range) = (name.to_owned(), node.range().into());
        self.outline.scopes.push(NameScope {
            name,
            kind,
            range,
            parent: Some(outer),
            ..NameScope::default()
        });
        visit(self);
        self.scope = outer;
    }

    fn visit_defaults(&mut self, parameters: &ast::Parameters) {
        parameters.iter().filter_map(ast::AnyParameterRef::default).for_each(|value| self.visit_expr(value));
    }

    fn bind_parameters(&mut self, parameters: &ast::Parameters, mut class: Option<usize>) {
        for parameter in parameters {
            let said = parameter.annotation().filter(|_| !parameter.is_variadic()).map(annotated);
            let origin = class.take().map(Origin::Class).or(said).or(parameter.default().map(origin_of));
            self.bind(parameter.name(), parameter, origin.unwrap_or(Origin::Unknown));
        }
    }

    fn bind_type_parameters(&mut self, parameters: Option<&ast::TypeParams>) {
        for parameter in parameters.into_iter().flat_map(|parameters| parameters.iter()) {
            // In the module, since methods see those of their class.
            let binding = NameBinding { name: parameter.name().to_string(), at: 0, origin: Origin::Unknown };
            self.outline.scopes[0].bindings.push(binding);
        }
    }

    fn visit_function(&mut self, function: &ast::StmtFunctionDef) {
        function.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
        self.visit_defaults(&function.parameters);
        self.bind_type_parameters(function.type_params.as_deref());
        self.bind(&function.name, function, Origin::Function);
        let is_method = self.outline.scopes[self.scope].kind == NameScopeKind::Class
            && !has_decorator(function, &["staticmethod"]);
        let class = is_method.then_some(self.scope);
        self.inside(NameScopeKind::Function, &function.name, function, |reader| {
            reader.bind_parameters(&function.parameters, class);
            reader.visit_body(&function.body);
        });
    }

    fn visit_class(&mut self, class: &ast::StmtClassDef) {
        class.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
        class.arguments.iter().for_each(|arguments| self.visit_arguments(arguments));
        self.bind_type_parameters(class.type_params.as_deref());
        self.bind(&class.name, class, Origin::Class(self.outline.scopes.len()));
        self.inside(NameScopeKind::Class, &class.name, class, |reader| {
            reader.outline.scopes[reader.scope].bases = class.bases().iter().filter_map(dotted).collect();
            reader.visit_body(&class.body);
        });
    }

    /// What the first clause loops over is worked out in the scope around it.
    fn visit_clauses<'a>(
        &mut self,
        whole: &Expr,
        clauses: &[ast::Comprehension],
        made: impl IntoIterator<Item = &'a Expr>,
    ) {
        clauses.first().inspect(|first| self.visit_expr(&first.iter));
        self.inside(NameScopeKind::Comprehension, "", whole, |reader| {
            clauses.iter().skip(1).for_each(|clause| reader.visit_expr(&clause.iter));
            clauses
                .iter()
                .flat_map(|clause| clause.ifs.iter().chain([&clause.target]))
                .for_each(|part| reader.visit_expr(part));
            made.into_iter().for_each(|part| reader.visit_expr(part));
        });
    }

    fn visit_import_from(&mut self, import: &ast::StmtImportFrom) {
        let module = ".".repeat(import.level as usize) + import.module.as_deref().unwrap_or_default();
        for alias in &import.names {
            match alias.asname.as_ref().unwrap_or(&alias.name).as_str() {
                "*" => self.outline.imported_whole.push(module.clone()),
                name => self.bind(name, alias, Origin::Import(format!("{module}.{}", alias.name))),
            }
        }
    }
}

impl<'a> Visitor<'a> for Reader {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::FunctionDef(function) => self.visit_function(function),
            Stmt::ClassDef(class) => self.visit_class(class),
            Stmt::Assign(assign) => {
                self.visit_expr(&assign.value);
                assign.targets.iter().for_each(|target| self.assign(target, origin_of(&assign.value)));
            }
            Stmt::AnnAssign(assign) => {
                assign.value.iter().for_each(|value| self.visit_expr(value));
                self.assign(&assign.target, annotated(&assign.annotation));
            }
            // `count += 1` cannot be what gives `count` its first value.
            Stmt::AugAssign(ast::StmtAugAssign { target, value, .. }) if target.is_name_expr() => {
                target.as_name_expr().inspect(|name| self.read(name));
                self.visit_expr(value);
            }
            Stmt::TypeAlias(alias) => self.assign(&alias.name, Origin::Unknown),
            Stmt::Global(global) => {
                self.globals.extend(global.names.iter().map(|name| (self.scope, name.to_string())));
            }
            Stmt::Import(import) => {
                for alias in &import.names {
                    let package = alias.name.split('.').next().unwrap_or_default();
                    let (name, module) =
                        alias.asname.as_deref().map_or((package, package), |name| (name, &alias.name));
                    self.bind(name, alias, Origin::Import(module.to_owned()));
                }
            }
            Stmt::ImportFrom(import) => self.visit_import_from(import),
            Stmt::Try(attempt) => {
                let outer = self.expects_name_error;
                self.expects_name_error |= attempt.handlers.iter().any(catches_name_error);
                self.visit_body(&attempt.body);
                self.expects_name_error = outer;
                attempt.handlers.iter().for_each(|handler| self.visit_except_handler(handler));
                self.visit_body(&attempt.orelse);
                self.visit_body(&attempt.finalbody);
            }
            _ => visitor::walk_stmt(self, stmt),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Name(name) if name.ctx.is_store() => self.bind(&name.id, name, Origin::Unknown),
            Expr::Name(name) => self.read(name),
            Expr::Attribute(attribute) => {
                self.outline.attributes.insert(attribute.attr.to_string());
                self.visit_expr(&attribute.value);
            }
            Expr::Named(named) => {
                self.visit_expr(&named.value);
                let inner = self.scope;
                while let NameScope { kind: NameScopeKind::Comprehension, parent: Some(outer), .. } =
                    self.outline.scopes[self.scope]
                {
                    self.scope = outer;
                }
                self.assign(&named.target, origin_of(&named.value));
                self.scope = inner;
            }
            Expr::Lambda(lambda) => {
                lambda.parameters.iter().for_each(|parameters| self.visit_defaults(parameters));
                self.inside(NameScopeKind::Function, "<lambda>", lambda, |reader| {
                    lambda.parameters.iter().for_each(|parameters| reader.bind_parameters(parameters, None));
                    reader.visit_expr(&lambda.body);
                });
            }
            Expr::ListComp(ast::ExprListComp { generators, elt, .. })
            | Expr::SetComp(ast::ExprSetComp { generators, elt, .. })
            | Expr::Generator(ast::ExprGenerator { generators, elt, .. }) => {
                self.visit_clauses(expr, generators, [&**elt]);
            }
            Expr::DictComp(ast::ExprDictComp { generators, key, value, .. }) => {
                self.visit_clauses(expr, generators, key.as_deref().into_iter().chain([&**value]));
            }
            _ => visitor::walk_expr(self, expr),
        }
    }

    fn visit_with_item(&mut self, item: &'a ast::WithItem) {
        self.visit_expr(&item.context_expr);
        item.optional_vars.iter().for_each(|target| self.assign(target, origin_of(&item.context_expr)));
    }

    fn visit_except_handler(&mut self, handler: &'a ExceptHandler) {
        let ExceptHandler::ExceptHandler(clause) = handler;
        if let Some(name) = &clause.name {
            self.bind(name, name, clause.type_.as_deref().map_or(Origin::Unknown, annotated));
        }
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        crate::names::captured_by(pattern).inspect(|name| self.bind(name, name, Origin::Unknown));
        visitor::walk_pattern(self, pattern);
    }
}

fn catches_name_error(ExceptHandler::ExceptHandler(clause): &ExceptHandler) -> bool {
    clause.type_.as_ref().is_some_and(|caught| Names::of_expression(caught).read.contains("NameError"))
}

fn dotted(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Name(name) => Some(name.id.to_string()),
        Expr::Attribute(attribute) => Some(format!("{}.{}", dotted(&attribute.value)?, attribute.attr)),
        _ => None,
    }
}

fn annotated(annotation: &Expr) -> Origin {
    let class = dotted(annotation.as_subscript_expr().map_or(annotation, |generic| &generic.value));
    match class.as_deref() {
        Some(alias @ ("List" | "Dict" | "Set" | "Tuple")) => built_in(&alias.to_lowercase()),
        _ => class.map_or(Origin::Unknown, Origin::Like),
    }
}

fn origin_of(value: &Expr) -> Origin {
    match value {
        Expr::List(_) | Expr::ListComp(_) => built_in("list"),
        Expr::Dict(_) | Expr::DictComp(_) => built_in("dict"),
        Expr::Set(_) | Expr::SetComp(_) => built_in("set"),
        Expr::Tuple(_) => built_in("tuple"),
        Expr::StringLiteral(_) | Expr::FString(_) => built_in("str"),
        Expr::BinOp(operation) if operation.left.is_list_expr() => built_in("list"),
        Expr::Call(call) => match dotted(&call.func).as_deref() {
            Some("input") => built_in("str"),
            Some("sorted") => built_in("list"),
            Some("open") => Origin::Import("io.TextIOWrapper".to_owned()),
            _ if crate::last_name(&call.func) == Some("split") => built_in("list"),
            called => called.map_or(Origin::Unknown, |called| Origin::Like(called.to_owned())),
        },
        _ => dotted(value).map_or(Origin::Unknown, Origin::Like),
    }
}

fn built_in(class: &str) -> Origin {
    Origin::Import(format!("builtins.{class}"))
}
