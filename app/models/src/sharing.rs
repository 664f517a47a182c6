//! What leaves the page in a link, a file or a report.

use blockwise_analysis::anchor::Anchor;
use blockwise_repair::transcript::Transcript;
use blockwise_running::runner::Entry;
use blockwise_sharing::bundle::{self, Bookmark, Bundle};
use blockwise_sharing::replay;

use crate::conversation::{Conversation, Partner};
use crate::results::Results;
use crate::run::Run;

const LONGEST_FILE_NAME: usize = 40;

/// `in_sight`, with the run and the step only if pressing Run would show others. A quiz starts elsewhere.
pub fn place_at(in_sight: Bookmark, run: &Run, step: usize, results: &Results, is_quiz: bool) -> Bookmark {
    let first_failure = results.report.first_failure();
    let usual =
        if run.suite.tests.is_empty() { Entry::Interactive } else { Entry::Test(first_failure.unwrap_or(0)) };
    let at = (is_quiz || step != run.opening_step()).then(|| Anchor::at(&run.recording, step));
    let is_veiled = run.test().is_some_and(|test| test.is_veiled(&run.task));
    if run.entry == usual && at.is_none() && !is_veiled {
        return in_sight;
    }
    let test = run.test().map(|test| test.name.clone()).unwrap_or_default();
    Bookmark { entry: Some(run.entry), test, at, ..in_sight }
}

/// As much of a conversation as the bundle shares and its `help` allows.
pub fn transcript_in(bundle: &Bundle, conversation: &Conversation) -> Option<Transcript> {
    bundle.turns().iter().any(|turn| Partner::of(turn) == conversation.partner).then(|| {
        let mut transcript = conversation.transcript.clone();
        transcript.rounds.retain(|round| bundle.help.allows(round.stage.topic()));
        transcript
    })
}

/// With no `author`, the conversation is left out. Its replies keep their authors unless another is named.
pub fn with_replies_by(whole: &Bundle, author: Option<String>) -> Bundle {
    let mut shared = whole.clone();
    match author {
        None => shared.conversation.clear(),
        Some(author) if Some(&author) == replay::authors(&whole.conversation).as_ref() => {}
        Some(author) => {
            let replies = shared.conversation.iter_mut().flat_map(|turn| &mut turn.replies);
            replies.for_each(|reply| reply.author.clone_from(&author));
        }
    }
    shared
}

pub fn file_name(heading: &str) -> String {
    file_stem(heading) + bundle::FILE_SUFFIX
}

pub fn file_stem(heading: &str) -> String {
    let heading = heading.to_lowercase();
    let words: Vec<&str> =
        heading.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem: String = words.join("-").chars().take(LONGEST_FILE_NAME).collect();
    Some(stem.trim_end_matches('-')).filter(|stem| !stem.is_empty()).unwrap_or("task").to_owned()
}

#[cfg(test)]
mod tests {
    use blockwise_repair::methods::{Reader, Rung, Topic};
    use blockwise_repair::transcript::{Round, Stage};
    use blockwise_sharing::bundle::Help;
    use blockwise_sharing::replay::{StoredReply, Talk, Turn};

    use super::*;

    #[test]
    fn replies_are_shared_under_the_name_that_the_user_gives() {
        let replies =
            ["a", "b"].map(|author| StoredReply { author: author.into(), ..StoredReply::default() }).into();
        let whole = Bundle { conversation: vec![Turn { replies, ..Turn::default() }], ..Bundle::default() };
        assert_eq!(with_replies_by(&whole, None), Bundle::default());
        assert_eq!(with_replies_by(&whole, Some("a and b".into())), whole);
        assert_eq!(replay::authors(&with_replies_by(&whole, Some("c".into())).conversation).unwrap(), "c");
    }

    #[test]
    fn a_file_is_named_by_its_words() {
        let (long, cut) = (format!("{} b", "a".repeat(39)), "a".repeat(39));
        for (heading, stem) in [("../Week 1: 世界!", "week-1-世界"), ("…", "task"), (&*long, &*cut)] {
            assert_eq!(file_name(heading), format!("{stem}.blockwise.json"));
        }
    }

    #[test]
    fn a_report_that_allows_hints_only_has_nothing_else() {
        let (hint, mut tutor) = (Topic::Hint(Rung::Where), Conversation::new(Partner::Tutor));
        tutor.transcript.rounds = [Topic::Run, hint]
            .map(|topic| Round::new(Stage::Talk(topic), &Default::default(), Entry::Script, ""))
            .into();
        let talk =
            Talk { entry: Entry::Script, topic: hint, question: String::new(), reader: Reader::default() };
        let conversation = vec![Turn::default(), Turn { talk: Some(talk), ..Turn::default() }];
        let bundle = Bundle { help: Help::Hints, conversation, ..Bundle::default() };
        assert_eq!(transcript_in(&bundle, &tutor).unwrap().rounds, tutor.transcript.rounds[1..]);
        assert_eq!(transcript_in(&bundle, &Conversation::new(Partner::Repair)), None);
        assert_eq!(transcript_in(&Bundle::default(), &tutor), None);
    }
}
