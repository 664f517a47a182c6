//! Inputs that a task often rules out, though its solution answers them. Another right program may answer otherwise.

use blockwise_analysis::findings::values::number;
use blockwise_analysis::tree::{Kind, Node};
use blockwise_project::literal::Literal;
use blockwise_project::text::leading_name;
use blockwise_running::errand::Call;

use super::bench::Trial;
use super::signature::Signature;
use super::sorting::rank;

const FEWEST_ORDERS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    Unsorted,
    Negative,
    Ties,
    Ragged,
    /// With the places of the year, the month and the day among the arguments.
    NoSuchDate([Option<usize>; 3]),
}

impl Doubt {
    /// Order and ties can only matter to a solution that compares items. If it answers alike in any order, they
    /// matter only where it compares items with each other, and not with an argument.
    pub fn all_for(root: Node<'_>, signature: &Signature, trials: &[Trial]) -> Vec<Self> {
        let comparisons = Vec::from_iter(root.all_of(Kind::Compare).filter(|test| {
            test.label().contains(['<', '>'])
                && test.children().all(|side| side.literal().is_none() && side.callee() != Some("len"))
        }));
        let is_argument =
            |side: Node<'_>| root.all_of(Kind::Parameter).any(|own| side.name() == Some(own.label()));
        let follows_order = !comparisons.is_empty() && !answers_alike_in_any_order(trials);
        let ranks = root.all().any(|node| node.is(Kind::Keyword) && node.label() == "key")
            || comparisons.iter().any(|test| !test.children().any(is_argument));
        let date = places_of_date(signature);
        let all = [
            (Self::Unsorted, follows_order),
            (Self::Negative, true),
            (Self::Ties, follows_order || ranks),
            (Self::Ragged, true),
            (Self::NoSuchDate(date), date[1].is_some()),
        ];
        all.into_iter().filter_map(|(doubt, matters)| matters.then_some(doubt)).collect()
    }

    pub fn is_about(self, call: &Call) -> bool {
        self.is_about_any(&call.arguments)
    }

    pub fn is_about_any(self, arguments: &[Literal]) -> bool {
        if let Self::NoSuchDate(places) = self {
            return !is_a_date(places.map(|at| number(arguments.get(at?)?)));
        }
        arguments.iter().any(|argument| match (self, argument) {
            (Self::Unsorted, Literal::List(items) | Literal::Tuple(items)) => *items != sorted(items),
            (Self::Ties, Literal::List(items) | Literal::Tuple(items)) => *items != distinct(items),
            (Self::Ragged, Literal::List(rows)) => rows.windows(2).any(
                |pair| matches!(pair, [Literal::List(one), Literal::List(next)] if one.len() != next.len()),
            ),
            (Self::Negative, _) => number(argument).is_some_and(|number| number < 0.0),
            _ => false,
        })
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::Unsorted => "Tick it only if the items may come in any order.",
            Self::Negative => "Tick it only if the task allows negative numbers.",
            Self::Ragged => "Tick it only if the rows may differ in length.",
            Self::NoSuchDate(_) => {
                "Tick it only if the task allows a date that does not exist, or not in every year."
            }
            Self::Ties => "Tick it only if the task says what to do with equal items.",
        }
    }
}

/// A lone `m` is no month, but one between `y` and `d` is.
fn places_of_date(signature: &Signature) -> [Option<usize>; 3] {
    let place = |word: &str| {
        signature.parameters.iter().position(|own| leading_name(own).split('_').any(|part| part == word))
    };
    match ["y", "m", "d"].map(place) {
        short @ [Some(_), Some(_), Some(_)] => short,
        _ => ["year", "month", "day"].map(place),
    }
}

fn is_a_date([year, month, day]: [Option<f64>; 3]) -> bool {
    let days = match month.map(|month| month as u8) {
        Some(2) => 28.0,
        Some(4 | 6 | 9 | 11) => 30.0,
        _ => 31.0,
    };
    [(year, 9999.0), (month, 12.0), (day, days)]
        .into_iter()
        .all(|(value, most)| value.is_none_or(|value| (1.0..=most).contains(&value)))
}

/// Judged by the inputs without ties that were also tried in order.
fn answers_alike_in_any_order(trials: &[Trial]) -> bool {
    let shuffled = trials
        .iter()
        .filter(|trial| Doubt::Unsorted.is_about(&trial.call) && !Doubt::Ties.is_about(&trial.call));
    let agreements = Vec::from_iter(shuffled.filter_map(|trial| {
        let [_, in_order] = tamed(&trial.call);
        Some(trials.iter().find(|other| other.call == in_order)?.answer == trial.answer)
    }));
    agreements.len() >= FEWEST_ORDERS && agreements.into_iter().all(|agrees| agrees)
}

fn sorted(items: &[Literal]) -> Vec<Literal> {
    let mut items = items.to_vec();
    items.sort_by(|one, other| rank(one).unwrap_or(0.0).total_cmp(&rank(other).unwrap_or(0.0)));
    items
}

fn distinct(items: &[Literal]) -> Vec<Literal> {
    let ties =
        |one: &Literal, other: &Literal| one == other || (rank(one).is_some() && rank(one) == rank(other));
    let is_first = |(at, item): &(usize, &Literal)| !items[..*at].iter().any(|earlier| ties(earlier, item));
    items.iter().enumerate().filter(is_first).map(|(_, item)| item.clone()).collect()
}

/// The call without its ties, and that in order too.
pub fn tamed(call: &Call) -> [Call; 2] {
    let with = |change: fn(&[Literal]) -> Vec<Literal>| {
        let mut call = call.clone();
        for argument in &mut call.arguments {
            if let Literal::List(items) | Literal::Tuple(items) = argument {
                *items = change(items);
            }
        }
        call
    };
    [with(distinct), with(|items| sorted(&distinct(items)))]
}
