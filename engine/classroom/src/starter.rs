//! The code that students start from.

use blockwise_analysis::tree::{Kind, Node};
use blockwise_project::project::FileKind;
use blockwise_project::task::Task;
use blockwise_project::text::words;
use blockwise_repair::proposing::classes;

/// Any other decorator may be the solution's own, or tell how it is done.
const KEPT_DECORATORS: [&str; 5] = ["property", "setter", "dataclass", "staticmethod", "classmethod"];

/// The header of each function and class that the tests use. A docstring may well tell how it is done, so none is kept.
pub fn starter(root: Node<'_>, task: &Task) -> String {
    let tests = String::from_iter(task.project.files_of_kind(FileKind::Tests).map(|file| &**file.text));
    let stubs = stubs_in(root, &tests).join("\n\n");
    if stubs.is_empty() {
        return "# Write your program here.\n".to_owned();
    }
    let is_needed = |import: &Node<'_>| {
        let mut names = words(import.text()).skip_while(|word| *word != "import").skip(1);
        names.any(|name| words(&stubs).any(|word| word == name))
    };
    let imports = root.children().filter(|node| node.is(Kind::Import)).filter(is_needed);
    let imports = String::from_iter(imports.map(|import| format!("{}\n", import.text())));
    if imports.is_empty() { stubs } else { format!("{imports}\n\n{stubs}") }
}

fn stubs_in(block: Node<'_>, tests: &str) -> Vec<String> {
    let is_named = |node: Node<'_>| {
        let (name, is_property) = (node.label(), classes::is_getter(node) || classes::is_setter(node));
        name.starts_with("__")
            || tests.contains(&format!("{name}("))
            || tests.contains(&format!("except {name}:"))
            || (is_property && words(tests).any(|word| word == name))
    };
    let used = block.children().filter(|node| node.is(Kind::Class) && is_named(*node));
    let used_classes = Vec::from_iter(used.flat_map(classes::lineage));
    let is_wanted =
        |node: &Node<'_>| used_classes.contains(node) || (node.is(Kind::Function) && is_named(*node));
    block.children().filter(is_wanted).map(|node| stub(node, tests)).collect()
}

fn stub(definition: Node<'_>, tests: &str) -> String {
    let margin = definition.margin();
    let is_kept = |decorator: &&str| words(decorator).any(|word| KEPT_DECORATORS.contains(&word));
    let decorators =
        definition.decorators().filter(is_kept).map(|decorator| format!("{margin}{decorator}\n"));
    let heading = format!("{}{margin}{}:\n", String::from_iter(decorators), definition.header());
    if definition.is(Kind::Function) {
        return format!("{heading}{margin}    pass\n");
    }
    let fields = String::from_iter(
        classes::fields(definition).map(|field| format!("{}{}\n", field.margin(), field.text())),
    );
    let mut parts = [vec![fields], stubs_in(definition.body(), tests)].concat();
    parts.retain(|part| !part.is_empty());
    let body = if parts.is_empty() { format!("{margin}    pass\n") } else { parts.join("\n") };
    heading + &body
}
