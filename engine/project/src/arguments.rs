//! A script's arguments as one line, quoted as a POSIX shell would have them.

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("A quotation mark is not closed.")]
pub struct UnclosedQuote;

pub fn split(line: &str) -> Result<Vec<String>, UnclosedQuote> {
    shell_words::split(line).map_err(|_| UnclosedQuote)
}

pub fn join(arguments: &[String]) -> String {
    shell_words::join(arguments)
}
