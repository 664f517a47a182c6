//! PyCapsule's signature converter: how a function is called, read from a test of it.

use std::collections::HashMap;

use blockwise_project::scan::{self, Region};

/// What tests wrap around the call that they try.
const WRAPPERS: &str = "abs all and any approx assert bool callable dict enumerate filter float frozenset if in int is \
    isclose isinstance iter len list map max min next not or print raises range repr return reversed round set \
    sorted str sum tuple type zip";

/// `assert pick([1, 2], 3) == 2` gives `pick(arg_list: List[int], arg_int: int)`.
pub fn signature_in(test: &str) -> Option<String> {
    let (name, arguments) = first_call(test)?;
    let mut seen: HashMap<String, usize> = HashMap::new();
    let parameter = |argument: &str| {
        let keyword = scan::leading_name(argument);
        let value =
            argument[keyword.len()..].trim_start().strip_prefix('=').filter(|rest| !rest.starts_with('='));
        if let Some(value) = value {
            return format!("{keyword}: {}", type_of(value.trim()));
        }
        let kind = type_of(argument);
        let name = format!("arg_{}", scan::leading_name(&kind).to_lowercase());
        match *seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => format!("{name}: {kind}"),
            count => format!("{name}_{count}: {kind}"),
        }
    };
    Some(format!("{name}({})", arguments.into_iter().map(parameter).collect::<Vec<_>>().join(", ")))
}

/// The first call of a name that neither Python nor the test provides, with its arguments. A name
/// such as `sum` may be the task's own, so failing that it is the innermost call on the left.
pub fn first_call(test: &str) -> Option<(&str, Vec<&str>)> {
    let code = scan::regions(test).into_iter().filter(|(region, _)| *region == Region::Code);
    let brackets = code.flat_map(|(_, range)| range.filter(|&at| test.as_bytes()[at] == b'('));
    let is_defined =
        |name: &str| ["def ", "class "].iter().any(|word| test.contains(&format!("{word}{name}(")));
    let calls: Vec<(&str, usize)> = brackets
        .filter_map(|at| {
            let before = test[..at].trim_end_matches(' ');
            let owner = before.trim_end_matches(scan::is_name_character);
            let name = &before[owner.len()..];
            (!name.is_empty() && !owner.ends_with('.') && !is_defined(name)).then_some((name, at))
        })
        .collect();
    let own = calls.iter().find(|(name, _)| !WRAPPERS.split_whitespace().any(|wrapper| wrapper == *name));
    let shadowing = || {
        calls
            .iter()
            .rfind(|(name, at)| !["assert", "not", "in"].contains(name) && !test[..*at].contains("=="))
    };
    let &(name, at) = own.or_else(shadowing)?;
    Some((name, scan::bracketed(&test[at..])?.0))
}

/// A literal's type. What is not a literal is `Any`.
fn type_of(literal: &str) -> String {
    let is_string = literal.trim_start_matches(['r', 'b', 'f', 'u']).starts_with(['"', '\'']);
    let number = literal.trim_start_matches(['-', '+', ' ']).replace('_', "");
    let is_number = number.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    match (literal.chars().next(), scan::bracketed(literal)) {
        (Some('['), Some((items, ""))) => {
            return items.first().map_or("List".to_owned(), |first| format!("List[{}]", type_of(first)));
        }
        (Some('('), Some((items, "")))
            if items.len() == 1 && !literal.trim_end_matches([')', ' ']).ends_with(',') =>
        {
            return type_of(items[0]);
        }
        (Some('('), Some((_, ""))) => "tuple",
        (Some('{'), Some((items, "")))
            if items.first().is_none_or(|first| scan::code_only(first).contains(':')) =>
        {
            "dict"
        }
        (Some('{'), Some((_, ""))) => "set",
        (Some('b'), _) if is_string => "bytes",
        _ if is_string => "str",
        _ if literal == "True" || literal == "False" => "bool",
        _ if literal == "None" => "NoneType",
        _ if is_number && number.ends_with('j') => "complex",
        _ if is_number && (number.starts_with("0x") || number.chars().all(|c| c.is_ascii_digit())) => "int",
        _ if is_number && number.parse::<f64>().is_ok() => "float",
        _ => "Any",
    }
    .to_owned()
}
