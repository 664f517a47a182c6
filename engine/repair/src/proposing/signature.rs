//! The parameters that tests give to a function or method, and how their arguments are written.

use blockwise_analysis::tree::{Kind, Node};
use blockwise_project::literal::Literal;
use blockwise_project::text::{leading_name, words};

#[derive(Default)]
pub struct Signature {
    /// Each as it is declared, or with the annotation that its use shows.
    pub parameters: Vec<String>,
    /// So many of the first need no keyword.
    positional: usize,
}

impl Signature {
    /// Without a method's own object. An option that only serves the function's own recursion is left out, with those after it.
    pub fn of(function: Node<'_>, description: &str) -> Self {
        let has_object =
            function.scope().is(Kind::Class) && function.decorators().all(|own| own != "@staticmethod");
        let is_passed_on = |at: usize| {
            let mut calls = function.all().filter(|call| call.callee() == Some(function.label()));
            calls.any(|call| {
                call.child(1 + at).is_some() || call.children().any(|part| part.is(Kind::Keyword))
            })
        };
        let is_offered = |&(at, parameter): &(usize, Node<'_>)| {
            let name = parameter.label();
            parameter.child(0).is_none()
                || words(description).any(|word| word == name)
                || !(name.starts_with('_') || is_passed_on(at))
        };
        let all = function.parameters().skip(usize::from(has_object));
        let all = all.filter(|parameter| !parameter.text().starts_with('*'));
        let positional = all.clone().take_while(|parameter| !parameter.needs_keyword()).count();
        let offered = all.enumerate().take_while(is_offered);
        Self { parameters: offered.map(|(_, parameter)| declaration(parameter)).collect(), positional }
    }

    pub fn of_fields<'a>(fields: impl Iterator<Item = Node<'a>>) -> Self {
        Self { parameters: fields.map(|field| field.text().to_owned()).collect(), positional: usize::MAX }
    }

    /// How many arguments a call must have.
    pub fn required(&self) -> usize {
        self.parameters.iter().rposition(|parameter| !parameter.contains('=')).map_or(0, |last| last + 1)
    }

    /// What stands between a call's parentheses.
    pub fn written(&self, arguments: impl IntoIterator<Item = impl ToString>) -> String {
        let one =
            |(at, argument): (usize, String)| match self.parameters.get(at).filter(|_| at >= self.positional)
            {
                Some(parameter) => format!("{}={argument}", leading_name(parameter)),
                None => argument,
            };
        Vec::from_iter(arguments.into_iter().map(|argument| argument.to_string()).enumerate().map(one))
            .join(", ")
    }

    /// The same, with this name in place of the first argument.
    pub fn written_with(&self, first: &str, arguments: &[Literal]) -> String {
        self.written([first.to_owned()].into_iter().chain(arguments.iter().skip(1).map(Literal::to_string)))
    }
}

fn declaration(parameter: Node<'_>) -> String {
    let is_it = |node: Node<'_>| node.name() == Some(parameter.text());
    let treats_as_dict = |call: Node<'_>| {
        call.argument_of("dict").is_some_and(is_it)
            || call.method().is_some_and(|(owner, name)| {
                is_it(owner) && ["items", "keys", "values", "get"].contains(&name)
            })
    };
    let annotation = if parameter.parent().all().any(treats_as_dict) { ": dict" } else { "" };
    format!("{}{annotation}", parameter.text())
}
