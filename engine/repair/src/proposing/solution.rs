//! What a solution's source tells: whether it is a script, which functions to test, and how they are called.

use blockwise_analysis::tree::{Edit, Kind, Node, Tree};
use blockwise_project::task::Task;
use blockwise_running::errand::Call;
use blockwise_running::runner::{EngineError, Runner};

use super::bench::Watch;
use super::sorting;
use crate::distrust::calls_in;

/// The calls of the solution that the teacher has written.
pub struct Examples {
    /// Those in her tests.
    pub tested: Vec<Call>,
    /// With those in the description and the docstrings.
    pub all: Vec<Call>,
}

/// Whether it is tested by what it prints, and not by calling `functions`.
pub fn is_script(root: Node<'_>, task: &Task, examples: &[Call], functions: &[Node<'_>]) -> bool {
    let is_bare =
        |statement: &Node<'_>| !statement.is(Kind::Function) && !statement.text().contains("__main__");
    let has_nothing_to_call = functions.is_empty() && !root.children().any(|node| node.is(Kind::Class));
    !task.cases.is_empty()
        || (examples.is_empty() && (has_nothing_to_call || root.children().filter(is_bare).any(reads_input)))
}

pub fn is_definition(node: &Node<'_>) -> bool {
    matches!(node.kind(), Kind::Function | Kind::Class)
}

fn reads_input(statement: Node<'_>) -> bool {
    statement.all().any(|call| call.callee() == Some("input"))
}

/// A solution of functions and classes, without the statements that only show them off.
pub async fn without_demonstration(runner: &impl Runner, task: &Task) -> Result<Task, EngineError> {
    let trees = Tree::of_each(runner, &[task.project.main_file()]).await?;
    let statements = Vec::from_iter(trees.iter().flat_map(|tree| tree.root().children()));
    let mut shown =
        Vec::from_iter(statements.iter().filter(|node| is_definition(node)).map(|node| node.label()));
    let mut cuts = Vec::new();
    for &statement in statements.iter().filter(|node| !is_definition(node) && !node.is(Kind::Import)) {
        let targets = statement.all().filter(|node| node.is_target()).map(Node::label);
        let is_needed = |name| {
            statements.iter().any(|other| {
                is_definition(other) && other.reads(name) && other.bindings(name).next().is_none()
            })
        };
        if reads_input(statement)
            || (shown.iter().any(|name| statement.reads(name)) && !targets.clone().any(is_needed))
        {
            shown.extend(targets);
            cuts.push(statement.replace("pass"));
        }
    }
    Ok(Edit::all(cuts).map_or_else(|| task.clone(), |cuts| task.with_project(cuts.apply(&task.project))))
}

pub async fn examples(runner: &impl Runner, task: &Task) -> Result<Examples, EngineError> {
    let files = [task.project.main_file()];
    let defined = task.code().lines().filter_map(|line| line.strip_prefix("def ")?.split('(').next());
    let mut mentions = Vec::new();
    for (name, text) in defined.flat_map(|name| [(name, &*task.description), (name, task.code())]) {
        let is_no_recursion =
            |at: usize| text[..at].rsplit('\n').next().is_some_and(|lead| !lead.contains("return"));
        for (at, _) in text.match_indices(&format!("{name}(")).filter(|&(at, _)| is_no_recursion(at)) {
            let rest = blockwise_project::prose::bracketed(&text[at + name.len()..]).map(|(_, rest)| rest);
            mentions.extend(rest.map(|rest| &text[at..text.len() - rest.len()]));
        }
    }
    let tested = calls_in(runner, &[task.tests()], &files).await?.concat();
    let mut all = tested.clone();
    for call in calls_in(runner, &mentions, &files).await?.concat() {
        all.extend((!call.arguments.is_empty() && !all.contains(&call)).then_some(call));
    }
    Ok(Examples { tested, all })
}

/// A function that another one calls is the solution's own helper, unless students are shown a call of it.
pub fn functions_to_test<'a>(root: Node<'a>, examples: &[Call], description: &str) -> Vec<Node<'a>> {
    let all = root.children().filter(|node| node.is(Kind::Function) && node.parameters().next().is_some());
    let is_wanted = |function: &Node<'a>| {
        let name = function.label();
        let is_helper =
            all.clone().any(|other| other != *function && other.reads(name)) || name.starts_with('_');
        !is_helper
            || description.contains(&format!("{name}("))
            || examples.iter().any(|call| call.function == name)
    };
    all.clone().filter(is_wanted).collect()
}

/// One that only another part of the solution makes, as a list makes its nodes, is a helper too.
pub fn classes_to_test<'a>(root: Node<'a>, description: &str) -> Vec<Node<'a>> {
    let is_wanted = |class: &Node<'a>| {
        let (name, header) = (class.label(), class.header());
        let is_helper = root
            .all()
            .any(|call| call.callee() == Some(name) && call.scope() != root && !class.contains(call));
        let is_error = header.contains("Error") || header.contains("Exception");
        !is_error && !name.starts_with('_') && (!is_helper || description.contains(name))
    };
    root.children().filter(|node| node.is(Kind::Class)).filter(is_wanted).collect()
}

pub fn watch_for(function: Node<'_>) -> Watch {
    let mut results = function.all_of(Kind::Return).filter_map(|statement| statement.child(0));
    let is_set = |node: Node<'_>| {
        node.argument_of("set").is_some()
            || (node.is(Kind::Comprehension) && node.text().starts_with('{') && !node.text().contains(':'))
    };
    match results.next_back() {
        None => Watch::FirstArgument,
        Some(result)
            if result.callee() == Some("list")
                && function.all().any(is_set)
                && !sorting::calls_a_sort(function) =>
        {
            Watch::ResultInAnyOrder
        }
        Some(_) => Watch::Result,
    }
}
