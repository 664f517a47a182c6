//! A name that nothing has been given.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::{Edit, Kind, Node};

pub const RULE: Rule = Rule {
    on: On::Crash,
    needs: Needs::Failure,
    weight: 94,
    advice: "Check how this name is spelt, against the names that the program gives values to.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let name = seen.node.name().filter(|_| seen.run.raised("NameError", "not defined"))?;
    let scopes = [seen.node.scope(), seen.node.tree.root()];
    let known =
        scopes[0].all().chain(scopes[1].children().flat_map(|top| {
            if top.is(Kind::Function) { top.all().take(1) } else { top.all().take(usize::MAX) }
        }));
    let known = known.filter(|node| {
        matches!(node.kind(), Kind::Parameter | Kind::Function | Kind::Class)
            || (node.is(Kind::Name) && node.is_target())
    });
    let mut known = Vec::from_iter(
        known
            .map(Node::label)
            .chain(["True", "False", "None", "len", "print", "range"])
            .filter(|other| *other != name),
    );
    let likeness =
        |other: &str| similar::TextDiff::from_chars(name.to_lowercase(), other.to_lowercase()).ratio();
    known.sort_by(|one, other| likeness(other).total_cmp(&likeness(one)));
    known.dedup();
    let elsewhere = scopes[1].bindings(name).next();
    let hint = match (elsewhere, known.first().filter(|near| likeness(near) > 0.7)) {
        (Some(binding), _) if binding.scope() == scopes[0] => {
            format!("line {} has not yet given it a value", binding.line())
        }
        (Some(binding), _) => format!(
            "the `{name}` of line {} exists only inside `{}`",
            binding.line(),
            binding.scope().label()
        ),
        (_, Some(near)) => format!("the program only has `{near}`"),
        _ if seen.run.raised("NameError", "import") => "that module has not been imported".to_owned(),
        _ => "nothing has that name".to_owned(),
    };
    let text = format!("Line {} uses `{name}`, but {hint}.", seen.line());
    let renamed = known.iter().take(5).filter_map(|other| {
        Edit::all(scopes[0].all().filter(|node| node.name() == Some(name)).map(|node| node.replace(*other)))
    });
    let module = LIBRARY
        .iter()
        .find(|(_, names)| names.split(' ').any(|own| own == name))
        .map(|(module, _)| format!("from {module} import {name}"));
    let import = module
        .or(seen.node.parent().is(Kind::Attribute).then(|| format!("import {name}")))
        .and_then(|import| scopes[1].insert_first(&import));
    Some(seen.finding(text).fix(renamed).fix(import))
}

const LIBRARY: [(&str, &str); 4] = [
    ("math", "sqrt floor ceil pi gcd factorial log sin cos"),
    ("collections", "Counter OrderedDict defaultdict deque"),
    ("functools", "reduce"),
    ("random", "randint choice shuffle"),
];

pub const EXAMPLE: &str = "total = 1\nprint(totl)";
pub const NEAR_MISS: &str = "total = 1\nprint(total.sum)";
