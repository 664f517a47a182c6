//! How saved work is listed, and the rule that keeps one tab from writing over another's work.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Draft,
    /// Edits to a link or an example. They are kept as a draft is, and never opened unasked.
    Link,
    Run,
    Conversation,
}

/// Which load of the page wrote something, and when, in milliseconds since 1970.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stamp {
    pub writer: String,
    pub time: u64,
}

/// All that a list needs of a saved bundle. A field is never renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Label {
    pub id: String,
    pub kind: Kind,
    /// The user's own, if they gave one.
    pub name: String,
    pub title: String,
    pub detail: String,
    /// Its time is 0 until it is first edited.
    pub stamp: Stamp,
}

impl Label {
    pub fn heading(&self) -> &str {
        if self.name.trim().is_empty() { &self.title } else { self.name.trim() }
    }
}

/// The versions that a tab's copy of a draft grew from: for each writer, the latest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lineage(Vec<Stamp>);

impl Lineage {
    pub fn add(&mut self, stamp: Stamp) {
        self.0.retain(|other| other.writer != stamp.writer);
        self.0.push(stamp);
    }

    /// Whether writing over this version would lose nothing.
    pub fn includes(&self, saved: &Stamp) -> bool {
        self.0.iter().any(|known| known.writer == saved.writer && known.time >= saved.time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_may_replace_only_what_it_grew_from() {
        let stamp = |writer: &str, time| Stamp { writer: writer.to_owned(), time };
        let mut lineage = Lineage::default();
        [stamp("a", 5), stamp("b", 7), stamp("b", 9)].into_iter().for_each(|stamp| lineage.add(stamp));
        let saved = [stamp("a", 5), stamp("b", 8), stamp("a", 6), stamp("c", 1)];
        assert_eq!(saved.map(|stamp| lineage.includes(&stamp)), [true, true, false, false]);
    }
}
