//! Where tests take one name from two places, as they do to compare a program with a reference.

use std::collections::BTreeSet;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, Stmt};

use crate::names::Names;

/// A name of a module, and how the tests write it.
struct Taken {
    module: String,
    name: String,
    spelling: String,
}

#[derive(Default)]
struct Collector {
    taken: Vec<Taken>,
    /// By `import`: the name that each has here, and its own.
    modules: Vec<(String, String)>,
    attributes: BTreeSet<(String, String)>,
}

impl Visitor<'_> for Collector {
    fn visit_stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Import(import) => self.modules.extend(import.names.iter().map(|alias| {
                (alias.asname.as_ref().unwrap_or(&alias.name).to_string(), alias.name.to_string())
            })),
            Stmt::ImportFrom(import) => self.taken.extend(import.names.iter().map(|alias| Taken {
                module: import.module.as_deref().unwrap_or(".").to_owned(),
                name: alias.name.to_string(),
                spelling: alias.asname.as_ref().unwrap_or(&alias.name).to_string(),
            })),
            _ => visitor::walk_stmt(self, stmt),
        }
    }

    fn visit_expr(&mut self, expr: &Expr) {
        if let Expr::Attribute(attribute) = expr
            && let (Expr::Name(owner), true) = (&*attribute.value, attribute.ctx.is_load())
        {
            self.attributes.insert((owner.id.to_string(), attribute.attr.to_string()));
        }
        visitor::walk_expr(self, expr);
    }
}

/// Each other module that gives a name which `module` gives too under another spelling, with that name. The module is
/// empty for a name that is read with no import.
pub fn rivals_of(module: &str, text: &str) -> Vec<(String, String)> {
    let Ok(parsed) = ruff_python_parser::parse_module(text) else { return Vec::new() };
    let (mut collector, names) = (Collector::default(), Names::of_body(parsed.suite()));
    collector.visit_body(parsed.suite());
    let Collector { mut taken, modules, attributes } = collector;
    for (owner, name) in &attributes {
        taken.extend(modules.iter().filter(|(here, _)| here == owner).map(|(_, module)| Taken {
            module: module.clone(),
            name: name.clone(),
            spelling: format!("{owner}.{name}"),
        }));
    }
    let is_free =
        |name: &&String| !names.parameters.contains(*name) && !names.bound().any(|own| own == *name);
    let starred =
        taken.iter().find(|star| star.name == "*").map(|star| star.module.clone()).unwrap_or_default();
    let bare = |name: &String| Taken { module: starred.clone(), name: name.clone(), spelling: name.clone() };
    taken.extend(names.read.iter().filter(|name| !name.starts_with("__")).filter(is_free).map(bare));
    let (own, others): (Vec<_>, Vec<_>) = taken.into_iter().partition(|taken| taken.module == module);
    let is_rival =
        |other: &Taken| own.iter().any(|own| own.name == other.name && own.spelling != other.spelling);
    others.into_iter().filter(is_rival).map(|other| (other.module, other.name)).collect()
}
