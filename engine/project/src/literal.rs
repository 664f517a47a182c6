//! Python's literals, as tests and models write them.

use std::fmt;

use crate::scan;
use crate::tokens;

const DEEPEST: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    None,
    Bool(bool),
    Int(i128),
    /// With the number of decimals that it was written with, unless it has an exponent.
    Float(f64, Option<usize>),
    Text(String),
    List(Vec<Literal>),
    Tuple(Vec<Literal>),
    Set(Vec<Literal>),
    Dict(Vec<(Literal, Literal)>),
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
            (Self::Float(own, decimals), Self::Float(other, _)) => {
                let scale =
                    decimals.filter(|_| own.fract() != 0.0).map(|decimals| 10f64.powi(decimals as i32));
                let is_shortened = |scale: f64| {
                    [f64::round, f64::trunc].iter().any(|cut| cut(other * scale) == (own * scale).round())
                };
                own == other || scale.is_some_and(is_shortened)
            }
            (Self::Int(whole), Self::Float(other, _)) | (Self::Float(other, _), Self::Int(whole)) => {
                *whole as f64 == *other
            }
            (Self::List(own), Self::List(other)) | (Self::Tuple(own), Self::Tuple(other)) => {
                own.len() == other.len() && own.iter().zip(other).all(|(a, b)| a.describes(b))
            }
            (Self::Set(own), Self::Set(other)) => are_alike(own, other, Self::describes),
            (Self::Dict(own), Self::Dict(other)) => {
                are_alike(own, other, |a, b| a.0.describes(&b.0) && a.1.describes(&b.1))
            }
            _ => self == truth,
        }
    }
}

fn are_alike<T>(own: &[T], other: &[T], is_alike: impl Fn(&T, &T) -> bool) -> bool {
    own.len() == other.len() && other.iter().all(|b| own.iter().any(|a| is_alike(a, b)))
}

fn read(text: &str, depth: usize) -> Option<(Literal, &str)> {
    let text = text.trim_start();
    let word = scan::leading_name(text);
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
    let (written, rest) = text.split_at(sign + tokens::leading_number(&text[sign..]).len());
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
                own @ ('\\' | '\'' | '"') => own,
                _ => return None,
            },
            own if own == quote => return Some((Literal::Text(value), characters.as_str())),
            own => own,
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
            Self::Bool(own) => write!(out, "{}", if *own { "True" } else { "False" }),
            Self::Int(own) => write!(out, "{own}"),
            Self::Float(own, _) => write!(out, "{own:?}"),
            Self::Text(own) => {
                let escapes = [("\\", "\\\\"), ("'", "\\'"), ("\n", "\\n"), ("\t", "\\t"), ("\r", "\\r")];
                write!(
                    out,
                    "'{}'",
                    escapes.iter().fold(own.clone(), |text, (from, to)| text.replace(from, to))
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
