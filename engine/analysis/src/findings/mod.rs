//! Mistakes that can be named from the syntax tree and a recording, with no model.

mod context;
mod rules;
mod seen;
pub mod values;

use std::collections::BTreeSet;

use blockwise_recording::program::{Line, Span};
pub use rules::EXAMPLES;
pub use seen::{Run, Seen};

use crate::tree::{Edit, Kind};

/// Of one kind. Each is at another place.
const MOST_OF_A_KIND: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// Result files hold it, so a rule's file is never renamed.
    pub kind: &'static str,
    /// One sentence, with code between backticks.
    pub text: String,
    /// What kind of change is needed, without the change itself.
    pub advice: &'static str,
    pub line: Line,
    pub span: Span,
    pub step: usize,
    /// Each may mend it.
    pub fixes: Vec<Edit>,
    /// The greater, the likelier it is to be the cause.
    pub weight: u32,
    pub needs: Needs,
    /// Whether one of its fixes has been seen to pass every test.
    pub mends: bool,
}

/// What it takes, besides what the rule saw, for a finding to be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Needs {
    Nothing,
    /// The run fails, or has no test to vouch for it.
    NoPass,
    Failure,
    /// One of its fixes makes a failing test pass, and breaks none.
    Proof,
}

/// Where a rule looks.
enum On {
    /// Each time that such a node ran.
    Each(&'static [Kind]),
    /// The expression that raised the run's error.
    Crash,
    /// The last statement of each call that returned.
    Exit,
    /// The statement that gave the test its answer, or else the last of all.
    Answer,
}

struct Rule {
    on: On,
    needs: Needs,
    weight: u32,
    advice: &'static str,
    find: fn(Seen<'_>) -> Option<Finding>,
}

impl Finding {
    fn fix(mut self, fixes: impl IntoIterator<Item = Edit>) -> Self {
        self.fixes.extend(fixes);
        self
    }

    /// For a sighting that is weaker than the rule's usual one.
    fn needs_if(self, is_weak: bool, needs: Needs) -> Self {
        Self { needs: if is_weak { needs } else { self.needs }, ..self }
    }
}

/// The weightiest first. Those that need proof have yet to be given it.
pub fn find(run: &Run<'_>) -> Vec<Finding> {
    let mut all = Vec::new();
    for (kind, rule) in rules::RULES.iter().filter(|(_, rule)| run.meets(rule.needs)) {
        let mut places = BTreeSet::new();
        let found =
            run.sightings(&rule.on).into_iter().filter_map(rule.find).filter(|found| run.meets(found.needs));
        let new = found.filter(|found| places.insert((found.span.file, found.span.start, found.span.end)));
        all.extend(new.take(MOST_OF_A_KIND).map(|found| Finding {
            kind,
            advice: rule.advice,
            weight: rule.weight,
            needs: rule.needs.max(found.needs),
            ..found
        }));
    }
    all.sort_by_key(|finding| std::cmp::Reverse(finding.weight));
    all
}
