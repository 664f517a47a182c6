//! Whether a guess is the answer. Only spelling that cannot change the meaning is forgiven.

use blockwise_project::literal::Literal;
use blockwise_project::prose::leading_number;
use blockwise_project::text::{leading_name, straight_quote};

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Right,
    /// Of the value, or of the first part of it that differs.
    WrongType {
        guessed: String,
        real: String,
    },
    WrongSpacing,
    Wrong,
}

/// A value as it is written, such as `deque([1, 2])`.
struct Written {
    /// The class, if that is named around the literal.
    class: Option<String>,
    literal: Literal,
}

/// Their contents are written in an order that `==` ignores.
const UNORDERED_CLASSES: [&str; 2] = ["frozenset", "Counter"];

/// Spaces at the end of a line cannot be seen, and so do not count.
pub fn output(guess: &str, answer: &str) -> Verdict {
    let lines = |text: &str| Vec::from_iter(text.split("\\n").map(|line| line.trim_end().to_owned()));
    let unspaced = |text: &str| text.replace("\\n", "").split_whitespace().collect::<String>();
    if lines(guess) == lines(answer) || lines(&straightened(guess)) == lines(answer) {
        Verdict::Right
    } else if unspaced(guess) == unspaced(answer) {
        Verdict::WrongSpacing
    } else {
        Verdict::Wrong
    }
}

pub fn value(guess: &str, answer: &str) -> Verdict {
    match value_as_typed(guess.trim(), answer) {
        Verdict::Wrong => value_as_typed(&straightened(guess.trim()), answer),
        verdict => verdict,
    }
}

/// A tablet's keyboard curls every quote, and some make a minus into a dash.
fn straightened(text: &str) -> String {
    text.replace(['−', '–'], "-").chars().map(|letter| straight_quote(letter).unwrap_or(letter)).collect()
}

fn value_as_typed(guess: &str, answer: &str) -> Verdict {
    // Python has no literal for these, and shows them bare.
    let as_call = ["inf", "-inf", "nan"].contains(&answer).then(|| format!("float('{answer}')"));
    if as_call.as_deref().into_iter().chain([answer]).any(|spelling| tokens(guess) == tokens(spelling)) {
        return Verdict::Right;
    }
    let Some(real) = Written::read(answer) else { return Verdict::Wrong };
    let guessed = Written::read(guess);
    // Bare words can only be text. `3` and `True` are values of their own.
    let is_value = guessed.as_ref().is_some_and(|guessed| match guessed.literal {
        Literal::Bool(_) | Literal::None => guess == guessed.literal.to_string(),
        _ => guessed.class.is_none(),
    });
    if !is_value && real.class.is_none() && matches!(&real.literal, Literal::Text(text) if text == guess) {
        return Verdict::Right;
    }
    match guessed {
        Some(guessed) if real.class.is_none() && guessed.class.is_none() => {
            if matches!(&real.literal, Literal::Text(text) if text == guess) {
                return wrong_type(&guessed.literal, &real.literal);
            }
            compare(&guessed.literal, &real.literal)
        }
        Some(guessed) => guessed.compare_with_class(&real),
        None => Verdict::Wrong,
    }
}

impl Written {
    fn read(text: &str) -> Option<Self> {
        let tokens = tokens(text);
        let literal = |tokens: &[String]| Literal::parse(&joined(tokens));
        // A tuple needs no brackets.
        let whole = literal(&[&["(".to_owned()], &tokens[..], &[")".to_owned()]].concat());
        match (whole, &tokens[..]) {
            (Some(literal), [_, ..]) => Some(Self { class: None, literal }),
            (_, [class, open, ..]) if open == "(" && leading_name(class) == class => {
                Some(Self { class: Some(class.clone()), literal: literal(&tokens[1..])? })
            }
            _ => None,
        }
    }

    fn type_name(&self) -> &str {
        self.class.as_deref().unwrap_or_else(|| type_name(&self.literal))
    }

    fn compare_with_class(&self, real: &Self) -> Verdict {
        match compare(&self.literal, &real.literal) {
            Verdict::Right if self.class != real.class => {
                Verdict::WrongType { guessed: self.type_name().to_owned(), real: real.type_name().to_owned() }
            }
            Verdict::Right if UNORDERED_CLASSES.contains(&real.type_name()) => Verdict::Right,
            Verdict::Right if self.literal == real.literal => Verdict::Right,
            _ => Verdict::Wrong,
        }
    }
}

/// With a space only where two tokens would otherwise run together.
fn joined(tokens: &[String]) -> String {
    let is_bracket = |token: &str| ["(", ")"].contains(&token);
    let spaced = tokens.iter().enumerate().map(|(at, token)| {
        let is_tight = at == 0 || is_bracket(token) || is_bracket(&tokens[at - 1]);
        if is_tight { token.clone() } else { format!(" {token}") }
    });
    spaced.collect()
}

fn compare(guess: &Literal, real: &Literal) -> Verdict {
    use Literal::{Bool, Dict, Float, Int, List, Set, Text, Tuple};
    let number = |literal: &Literal| match *literal {
        Bool(truth) => Some(f64::from(u8::from(truth))),
        Int(whole) if whole as f64 as i128 == whole => Some(whole as f64),
        Float(number, _) => Some(number),
        _ => None,
    };
    let pairs = |entries: &[(Literal, Literal)]| {
        Vec::from_iter(entries.iter().map(|(key, value)| Tuple(vec![key.clone(), value.clone()])))
    };
    let inside = match (guess, real) {
        (List(ours) | Tuple(ours), List(theirs) | Tuple(theirs)) if ours.len() == theirs.len() => {
            worst(ours.iter().zip(theirs).map(|(ours, theirs)| compare(ours, theirs)))
        }
        (List(ours) | Tuple(ours) | Set(ours), List(theirs) | Tuple(theirs) | Set(theirs))
            if matches!(guess, Set(_)) || matches!(real, Set(_)) =>
        {
            compare_in_any_order(ours, theirs)
        }
        (Dict(ours), Dict(theirs)) => compare_in_any_order(&pairs(ours), &pairs(theirs)),
        (Dict(entries), Set(items)) | (Set(items), Dict(entries))
            if entries.is_empty() && items.is_empty() =>
        {
            Verdict::Right
        }
        _ if guess == real || number(guess).is_some_and(|ours| Some(ours) == number(real)) => Verdict::Right,
        (Text(text), other) | (other, Text(text))
            if !matches!(other, Text(_)) && *text == other.to_string() =>
        {
            Verdict::Right
        }
        _ => Verdict::Wrong,
    };
    if inside != Verdict::Wrong && type_name(guess) != type_name(real) {
        wrong_type(guess, real)
    } else {
        inside
    }
}

fn compare_in_any_order(guess: &[Literal], real: &[Literal]) -> Verdict {
    let best = |theirs| guess.iter().map(|ours| compare(ours, theirs)).min_by_key(badness);
    let is_there = |ours| real.iter().any(|theirs| compare(ours, theirs) != Verdict::Wrong);
    if guess.len() != real.len() || !guess.iter().all(is_there) {
        return Verdict::Wrong;
    }
    worst(real.iter().filter_map(best))
}

fn worst(verdicts: impl DoubleEndedIterator<Item = Verdict>) -> Verdict {
    // Of equals, `max_by_key` gives the last.
    verdicts.rev().max_by_key(badness).unwrap_or(Verdict::Right)
}

fn badness(verdict: &Verdict) -> u8 {
    match verdict {
        Verdict::Right => 0,
        Verdict::WrongType { .. } | Verdict::WrongSpacing => 1,
        Verdict::Wrong => 2,
    }
}

fn wrong_type(guess: &Literal, real: &Literal) -> Verdict {
    Verdict::WrongType { guessed: type_name(guess).to_owned(), real: type_name(real).to_owned() }
}

fn type_name(literal: &Literal) -> &'static str {
    match literal {
        Literal::None => "None",
        Literal::Bool(_) => "bool",
        Literal::Int(_) => "int",
        Literal::Float(..) => "float",
        Literal::Text(_) => "str",
        Literal::List(_) => "list",
        Literal::Tuple(_) => "tuple",
        Literal::Set(_) => "set",
        Literal::Dict(_) => "dict",
    }
}

/// Strings, numbers, names and signs, each in one spelling.
pub fn tokens(text: &str) -> Vec<String> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let (token, after) = match first {
            '"' | '\'' => string(rest, first),
            _ => number(rest).unwrap_or_else(|| word_or_sign(rest, first)),
        };
        tokens.push(token);
        rest = after.trim_start();
    }
    tokens
}

fn string(text: &str, quote: char) -> (String, &str) {
    if let Some((literal, rest)) = Literal::leading(text) {
        return (literal.to_string(), rest);
    }
    // It has a rare escape, such as `\x00`, which is compared as it is written.
    let (inside, rest) = text[1..].split_once(quote).unwrap_or((text, ""));
    (format!("'{inside}'"), rest)
}

fn number(text: &str) -> Option<(String, &str)> {
    let (sign, unsigned) = text.strip_prefix('-').map_or(("", text), |rest| ("-", rest.trim_start()));
    let point = usize::from(unsigned.starts_with('.'));
    unsigned[point..].chars().next().filter(char::is_ascii_digit)?;
    let mut end = point + leading_number(&unsigned[point..]).len();
    end += usize::from(unsigned[end..].starts_with('.'));
    let written = format!("{sign}{}", unsigned[..end].replace('_', ""));
    let float = written.parse::<f64>().ok().filter(|_| written.contains(['.', 'e', 'E']));
    Some((float.map_or(written, |float| format!("{float:?}")), &unsigned[end..]))
}

fn word_or_sign(text: &str, first: char) -> (String, &str) {
    let (word, rest) = text.split_at(leading_name(text).len().max(first.len_utf8()));
    let constant = ["True", "False", "None"].into_iter().find(|name| name.eq_ignore_ascii_case(word));
    (constant.unwrap_or(word).to_owned(), rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_that_cannot_change_a_value_is_forgiven() {
        for (answer, guess) in [
            ("['a', 1]", "[\"a\",1,]"),
            ("'a b'", " a b"),
            ("'true'", "true"),
            ("\"it's\"", "it’s"),
            ("'hi'", "“hi”"),
            ("'“hi”'", "'“hi”'"),
            ("{1, 2}", "{2,1}"),
            ("{'a': 1, 'b': [2]}", "{'b':[2],'a':1}"),
            ("set()", "set( )"),
            ("(1, 2)", "1, 2"),
            ("P(x=1.5, y='a b')", "P( x = 1.50, y = \"a b\" )"),
            ("Counter({'a': 2, 'b': 1})", "Counter({'b': 1, 'a': 2})"),
            ("[True, None]", "[true, none]"),
            ("-0.5", "−.5"),
            ("2.0", "2."),
            ("1e+20", "100000000000000000000.0"),
            ("1000000", "1_000_000"),
            ("b'\\x00'", "b\"\\x00\""),
            ("inf", "inf"),
            ("inf", "float(\"inf\")"),
        ] {
            assert_eq!(value(guess, answer), Verdict::Right, "{guess} for {answer}");
        }
    }

    #[test]
    fn another_value_is_wrong_however_near() {
        for (answer, guess) in [
            ("1.75", "1.7"),
            ("1.75", "1.8"),
            ("0.30000000000000004", "0.3"),
            ("12", "1 2"),
            ("9007199254740993", "9007199254740992.0"),
            ("[1, 2]", "[2, 1]"),
            ("'a b'", "'ab'"),
            ("'a '", "a"),
            ("'Hi'", "hi"),
            ("\"'a'\"", "'a '"),
            ("{1, 2}", "{1, 1}"),
            ("{'a': 1, 'b': 2}", "{'a': 2, 'b': 1}"),
            ("P(y='a b')", "P(y='ab')"),
            ("OrderedDict({1: 1, 2: 2})", "OrderedDict({2: 2, 1: 1})"),
            ("(1,)", "1"),
            ("()", ""),
            ("5", "five"),
        ] {
            assert_eq!(value(guess, answer), Verdict::Wrong, "{guess} for {answer}");
        }
    }

    #[test]
    fn a_wrong_type_is_named() {
        for (answer, guess, real, guessed) in [
            ("2.0", "2", "float", "int"),
            ("'3'", "3", "str", "int"),
            ("'1.50'", "1.50", "str", "float"),
            ("3", "'3'", "int", "str"),
            ("1", "True", "int", "bool"),
            ("'None'", "None", "str", "None"),
            ("(1,)", "[1]", "tuple", "list"),
            ("['1', 2.0]", "[1, 2]", "str", "int"),
            ("{'a': 1.0}", "{'a': 1}", "float", "int"),
            ("{1, 2}", "[2, 1]", "set", "list"),
            ("set()", "{}", "set", "dict"),
            ("deque([1, 2])", "[1, 2]", "deque", "list"),
        ] {
            let expected = Verdict::WrongType { guessed: guessed.to_owned(), real: real.to_owned() };
            assert_eq!(value(guess, answer), expected, "{guess} for {answer}");
        }
    }

    #[test]
    fn output_is_text() {
        for (answer, guess, verdict) in [
            ("1 2 3", "1 2 3 ", Verdict::Right),
            ("it's\\n2", "it’s \\n2", Verdict::Right),
            ("1 2 3", "123", Verdict::WrongSpacing),
            ("  *", "*", Verdict::WrongSpacing),
            ("[1, 2]", "[1,2]", Verdict::WrongSpacing),
            ("1\\n2", "1 2", Verdict::WrongSpacing),
            ("2.0", "2", Verdict::Wrong),
            ("True", "true", Verdict::Wrong),
            ("hi", "'hi'", Verdict::Wrong),
            ("['a']", "[\"a\"]", Verdict::Wrong),
        ] {
            assert_eq!(output(guess, answer), verdict, "{guess} for {answer}");
        }
    }
}
