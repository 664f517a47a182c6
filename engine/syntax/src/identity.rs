//! Tells whether two sources are the same program, whatever their layout, comments and docstrings.

use std::hash::{DefaultHasher, Hash, Hasher};

use blockwise_project::project::{FileKind, Project};
use ruff_python_ast::comparable::ComparableModModule;
use ruff_python_ast::visitor::transformer::{self, Transformer};
use ruff_python_ast::{Stmt, Suite};

struct DocstringRemover;

impl Transformer for DocstringRemover {
    fn visit_stmt(&self, stmt: &mut Stmt) {
        match stmt {
            Stmt::FunctionDef(function) => remove_docstring(&mut function.body),
            Stmt::ClassDef(class) => remove_docstring(&mut class.body),
            _ => {}
        }
        transformer::walk_stmt(self, stmt);
    }

    fn visit_expr(&self, _: &mut ruff_python_ast::Expr) {}
}

fn remove_docstring(body: &mut Suite) {
    if super::docstring(body).is_some() {
        body.remove(0);
    }
}

/// None if the code does not parse.
pub fn tree_hash(code: &str) -> Option<u64> {
    let mut module = ruff_python_parser::parse_module(code).ok()?.into_syntax();
    remove_docstring(&mut module.body);
    DocstringRemover.visit_body(&mut module.body);
    let mut hasher = DefaultHasher::new();
    ComparableModModule::from(&module).hash(&mut hasher);
    Some(hasher.finish())
}

/// Of all the files that a repair may change. None if the entry point does not parse; another that
/// does not may never be imported, and counts by its text.
pub fn project_hash(project: &Project) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    for file in project.files_of_kind(FileKind::Code) {
        match tree_hash(file.text) {
            Some(tree) => tree.hash(&mut hasher),
            None if file.path == project.main_path() => return None,
            None => file.text.hash(&mut hasher),
        }
    }
    Some(hasher.finish())
}
