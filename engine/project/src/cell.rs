//! A notebook's code cell, once IPython's own syntax is out of it.

use serde::{Deserialize, Serialize};

/// It has as many lines as the cell had.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlainCell {
    pub code: String,
    pub magics: Vec<Magic>,
}

/// A line such as `%matplotlib inline` or `!ls`, which is kept as a comment and is not run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Magic {
    /// Counted from 1.
    pub line: u32,
    /// Its first line, if it has several.
    pub text: String,
}

pub fn as_comment(line: &str) -> String {
    format!("# {line}").trim_end().to_owned()
}
