//! What the fragment of the page's address names.

use blockwise_sharing::examples::Example;
use blockwise_sharing::link::{self, Opened};

const EXAMPLE_PREFIX: &str = "#example=";

pub enum Target {
    Example(&'static Example),
    Link(Box<Opened>),
    /// It is meant as one of those, and cannot be opened for this reason.
    Broken(String),
    Nothing,
}

impl Target {
    pub fn of(fragment: &str) -> Self {
        if let Some(example) = example_in(fragment) {
            return Self::Example(example);
        }
        match link::open(fragment) {
            Some(Ok(opened)) => Self::Link(Box::new(opened)),
            Some(Err(error)) => Self::Broken(error.to_string()),
            None if fragment.starts_with(EXAMPLE_PREFIX) => Self::Broken(
                "This link names an example that is not here. It may be cut off, or from a newer version."
                    .to_owned(),
            ),
            None => Self::Nothing,
        }
    }
}

pub fn example_in(fragment: &str) -> Option<&'static Example> {
    // Prose runs its punctuation into a link.
    Example::named(
        fragment.strip_prefix(EXAMPLE_PREFIX)?.trim_end_matches(|last: char| !last.is_alphanumeric()),
    )
}

pub fn fragment_of(example: &Example) -> String {
    format!("{EXAMPLE_PREFIX}{}", example.id)
}

#[cfg(test)]
mod tests {
    use blockwise_sharing::examples::EXAMPLES;

    use super::*;

    #[test]
    fn every_example_opens_from_its_address_even_in_prose() {
        for example in Example::all() {
            let target = Target::of(&format!("{}).", fragment_of(example)));
            assert!(matches!(target, Target::Example(found) if found.id == example.id), "{}", example.id);
        }
    }

    #[test]
    fn a_broken_link_says_why_and_an_anchor_is_no_link() {
        let bundle = EXAMPLES[0].bundle();
        let packed = format!("#{}", link::pack(&bundle).unwrap());
        assert!(matches!(Target::of(&packed), Target::Link(opened) if opened.bundle.task == bundle.task));
        assert!(matches!(Target::of(&packed[..40]), Target::Broken(why) if why.contains("cut off")));
        assert!(matches!(Target::of("#example=none"), Target::Broken(why) if why.contains("not here")));
        assert!(["", "#top"].into_iter().all(|fragment| matches!(Target::of(fragment), Target::Nothing)));
    }
}
