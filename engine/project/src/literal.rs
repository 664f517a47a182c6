//! Python's values, as tests and models write them and as recordings show them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::prose::leading_number;
use crate::text::leading_name;

const DEEPEST: usize = 32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Literal {
    None,
    Bool(bool),
    Int(i128),
    /// With the number of decimals that it was written with, unless it has an exponent.
    Float(#[serde(with = "bits")] f64, Option<usize>),
    Text(String),
    List(Vec<Literal>),
    Tuple(Vec<Literal>),
    Set(Vec<Literal>),
    Dict(Vec<(Literal, Literal)>),
}

/// A float by its bits, since JSON has no infinity and may change the last digit.
mod bits {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(number.to_bits())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
        u64::deserialize(deserializer).map(f64::from_bits)
    }
}

impl Literal {
    pub fn parse(text: &str) -> Option<Self> {
        Self::leading(text).filter(|(_, rest)| rest.trim().is_empty()).map(|(literal, _)| literal)
    }

    /// The literal that opens a text, and what follows it.
    pub fn leading(text: &str) -> Option<(Self, &str)> {
        read(text, 0)
    }

    /// Whether this, as someone wrote it, describes `truth`. A number may be rounded, and order counts
    /// only where it does in Python.
    pub fn describes(&self, truth: &Self) -> bool {
        match (self, truth) {
            (Self::Float(written, decimals), Self::Float(other, _)) => {
                let scale =
                    decimals.filter(|_| written.fract() != 0.0).map(|decimals| 10f64.powi(decimals as i32));
                let is_shortened = |scale: f64| {
                    [f64::round, f64::trunc].iter().any(|cut| cut(other * scale) == (written * scale).round())
                };
                written == other || scale.is_some_and(is_shortened)
            }
            (Self::Int(whole), Self::Float(other, _)) | (Self::Float(other, _), Self::Int(whole)) => {
                *whole as f64 == *other
            }
            (Self::List(written), Self::List(other)) | (Self::Tuple(written), Self::Tuple(other)) => {
                written.len() == other.len() && written.iter().zip(other).all(|(a, b)| a.describes(b))
            }
            (Self::Set(written), Self::Set(other)) => are_alike(written, other, Self::describes),
            (Self::Dict(written), Self::Dict(other)) => {
                are_alike(written, other, |a, b| a.0.describes(&b.0) && a.1.describes(&b.1))
            }
            _ => self == truth,
        }
    }
}

fn are_alike<T>(written: &[T], other: &[T], is_alike: impl Fn(&T, &T) -> bool) -> bool {
    written.len() == other.len() && other.iter().all(|b| written.iter().any(|a| is_alike(a, b)))
}

fn read(text: &str, depth: usize) -> Option<(Literal, &str)> {
    let text = text.trim_start();
    let word = leading_name(text);
    let literal = match text.chars().next().filter(|_| depth < DEEPEST)? {
        quote @ ('"' | '\'') => return string(&text[1..], quote),
        '[' | '(' | '{' => return collection(text, depth),
        '-' | '0'..='9' => return number(text),
        _ if word == "None" => Literal::None,
        _ if word.eq_ignore_ascii_case("true") => Literal::Bool(true),
        _ if word.eq_ignore_ascii_case("false") => Literal::Bool(false),
        _ => return text.strip_prefix("set()").map(|rest| (Literal::Set(Vec::new()), rest)),
    };
    Some((literal, &text[word.len()..]))
}

fn number(text: &str) -> Option<(Literal, &str)> {
    let sign = usize::from(text.starts_with('-'));
    let (written, rest) = text.split_at(sign + leading_number(&text[sign..]).len());
    let plain = written.replace('_', "");
    let decimals =
        plain.split_once('.').filter(|_| !plain.contains(['e', 'E'])).map(|(_, after)| after.len());
    let is_float = plain.contains(['.', 'e', 'E']);
    let literal = if is_float {
        Literal::Float(plain.parse().ok()?, decimals)
    } else {
        Literal::Int(plain.parse().ok()?)
    };
    Some((literal, rest))
}

fn string(text: &str, quote: char) -> Option<(Literal, &str)> {
    let (mut value, mut characters) = (String::new(), text.chars());
    loop {
        value.push(match characters.next()? {
            '\n' => return None,
            '\\' => match characters.next()? {
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                escaped @ ('\\' | '\'' | '"') => escaped,
                _ => return None,
            },
            character if character == quote => return Some((Literal::Text(value), characters.as_str())),
            character => character,
        });
    }
}

fn collection(text: &str, depth: usize) -> Option<(Literal, &str)> {
    let close = [("[", ']'), ("(", ')'), ("{", '}')].into_iter().find(|(open, _)| text.starts_with(open))?.1;
    let (mut rest, mut items, mut values, mut has_comma) =
        (text[1..].trim_start(), Vec::new(), Vec::new(), false);
    while !rest.starts_with(close) {
        let (item, after) = read(rest, depth + 1)?;
        items.push(item);
        rest = after.trim_start();
        if let Some(after) = rest.strip_prefix(':').filter(|_| close == '}') {
            let (value, after) = read(after, depth + 1)?;
            values.push(value);
            rest = after.trim_start();
        }
        has_comma |= rest.starts_with(',');
        rest = rest.strip_prefix(',').or(rest.starts_with(close).then_some(rest))?.trim_start();
    }
    let literal = match close {
        ']' => Literal::List(items),
        ')' if items.len() == 1 && !has_comma => items.pop()?,
        ')' => Literal::Tuple(items),
        _ if items.len() == values.len() => Literal::Dict(items.into_iter().zip(values).collect()),
        _ if values.is_empty() => Literal::Set(items),
        _ => return None,
    };
    Some((literal, &rest[1..]))
}

pub fn joined<'a>(items: impl IntoIterator<Item = &'a Literal>) -> String {
    items.into_iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Literal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => write!(out, "None"),
            Self::Bool(truth) => write!(out, "{}", if *truth { "True" } else { "False" }),
            Self::Int(number) => write!(out, "{number}"),
            Self::Float(number, _) => write!(out, "{number:?}"),
            Self::Text(text) => {
                let escapes = [("\\", "\\\\"), ("'", "\\'"), ("\n", "\\n"), ("\t", "\\t"), ("\r", "\\r")];
                write!(
                    out,
                    "'{}'",
                    escapes.iter().fold(text.clone(), |text, (from, to)| text.replace(from, to))
                )
            }
            Self::List(items) => write!(out, "[{}]", joined(items)),
            Self::Tuple(items) if items.len() == 1 => write!(out, "({},)", items[0]),
            Self::Tuple(items) => write!(out, "({})", joined(items)),
            Self::Set(items) if items.is_empty() => write!(out, "set()"),
            Self::Set(items) => write!(out, "{{{}}}", joined(items)),
            Self::Dict(entries) => {
                let entries: Vec<String> =
                    entries.iter().map(|(key, value)| format!("{key}: {value}")).collect();
                write!(out, "{{{}}}", entries.join(", "))
            }
        }
    }
}
