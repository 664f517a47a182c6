//! What a test shows of the function that it tries: its name and, as PyCapsule's signature converter
//! gives it, how it is called.

use std::collections::HashMap;

use blockwise_project::project::File;
use blockwise_project::text::leading_name;
use blockwise_running::parser::{Argument, CallSite, LogicalLine, Parser, Statement, StatementKind};
use blockwise_running::runner::EngineError;

/// What tests wrap around the call that they try.
const WRAPPERS: &str = "abs all any approx bool callable dict enumerate filter float frozenset int isclose \
    isinstance iter len list map max min next print raises range repr reversed round set sorted str sum tuple \
    type zip";

/// The first of the program's top-level functions or classes that a test names.
pub async fn entry_of(
    parser: &impl Parser,
    files: &[File<'_>],
    test: &str,
) -> Result<Option<String>, EngineError> {
    let texts = Vec::from_iter(files.iter().map(|file| &**file.text));
    let (statements, lines) =
        (parser.parse_each::<Statement>(&texts).await?.concat(), parser.parse::<LogicalLine>(test).await?);
    let is_defined = |word: &String| {
        statements.iter().any(|statement| {
            matches!(&statement.kind, StatementKind::Function(name) | StatementKind::Class(name) if name == word)
        })
    };
    let is_header =
        |line: &LogicalLine| line.tokens.iter().take(2).any(|token| ["def", "class"].contains(&&*token.text));
    let tokens = lines.into_iter().filter(|line| !is_header(line)).flat_map(|line| line.tokens);
    Ok(tokens.map(|token| token.text).find(is_defined))
}

/// The first call of a name that neither Python nor the test provides. A name such as `sum` may be
/// the task's own, so failing that it is the innermost call on the left.
pub async fn first_call(parser: &impl Parser, test: &str) -> Result<Option<CallSite>, EngineError> {
    let mut calls = parser.parse::<CallSite>(test).await?;
    calls.retain(|call| !call.is_attribute && !call.is_defined_here);
    let unknown = calls.iter().find(|call| !WRAPPERS.split_whitespace().any(|wrapper| wrapper == call.name));
    Ok(unknown.or_else(|| calls.iter().rfind(|call| !call.follows_equality)).cloned())
}

/// `assert pick([1, 2], 3) == 2` gives `pick(arg_list: List[int], arg_int: int)`.
pub async fn signature_in(parser: &impl Parser, test: &str) -> Result<Option<String>, EngineError> {
    let Some(call) = first_call(parser, test).await? else { return Ok(None) };
    let mut seen: HashMap<String, usize> = HashMap::new();
    let parameter = |Argument { keyword, annotation, .. }| {
        let name = keyword.unwrap_or_else(|| {
            let name = format!("arg_{}", leading_name(&annotation).to_lowercase());
            match *seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
                1 => name,
                count => format!("{name}_{count}"),
            }
        });
        format!("{name}: {annotation}")
    };
    let parameters: Vec<String> = call.arguments.into_iter().map(parameter).collect();
    Ok(Some(format!("{}({})", call.name, parameters.join(", "))))
}
