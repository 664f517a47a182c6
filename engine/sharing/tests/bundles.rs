//! Links and files that hold more than a task. The fixtures must open whole in every later release.

use blockwise_analysis::anchor::Anchor;
use blockwise_analysis::notes::Note;
use blockwise_project::project::Project;
use blockwise_project::task::Task;
use blockwise_repair::methods::{Method, Reader, Rung, Settings, Topic};
use blockwise_running::runner::Entry;
use blockwise_sharing::bundle::{Bookmark, Bundle, BundleError, Help, Mode, Panel, STORED, View};
use blockwise_sharing::envelope;
use blockwise_sharing::examples::{EXAMPLES, Example};
use blockwise_sharing::label::{Kind, Label, Stamp};
use blockwise_sharing::link::{self, LinkError};
use blockwise_sharing::redaction::redact;
use blockwise_sharing::replay::{StoredReply, Talk, Turn};

const FILE: &str = include_str!("fixtures/file-v1.blockwise.json");

fn bundle() -> Bundle {
    let task = Task::new("def one():\n    return 2\n", "assert one() == 1\n");
    let said =
        |text: &str| StoredReply { author: "scripted".into(), text: text.into(), ..StoredReply::default() };
    let talk = |topic, question: &str| {
        let reader = Reader { is_expert: true, language: "Welsh".into() };
        Some(Talk { entry: Entry::Test(0), topic, question: question.into(), reader })
    };
    let fix = StoredReply {
        reasoning: "Hm.".into(),
        is_truncated: true,
        tokens: Some(9),
        ..said("```python\ndef one():\n    return 1\n```")
    };
    let conversation = vec![
        Turn { talk: talk(Topic::Hint(Rung::Where), ""), replies: vec![said("Line 2.")], ..Turn::default() },
        Turn { talk: talk(Topic::Question(6), "Why?"), replies: vec![said("It is 2.")], ..Turn::default() },
        Turn {
            task: Some(task.with_code("def one():\n    return 3\n").into()),
            settings: Settings { method: Method::Plain, rounds: Some(2), ..Settings::default() },
            talk: None,
            prompts: Default::default(),
            replies: vec![StoredReply { was_refused: true, ..said("") }, fix],
        },
    ];
    let note = Note {
        text: "Here.".into(),
        test: "assert one() == 1".into(),
        anchor: Anchor { statement: "return 2".into(), offset: 1, ..Anchor::default() },
    };
    let (entry, at) = (Some(Entry::Test(0)), Some(Anchor::default()));
    let place = Bookmark { entry, at, view: View::Graph, panel: Some(Panel::Output), ..Bookmark::default() };
    Bundle { place, mode: Mode::Predict, notes: vec![note], conversation, ..task.into() }
}

/// With all that version 2 added.
fn project() -> Bundle {
    let mut project =
        Project::new("shop/run.py", "from . import rates\n").with_file("shop/rates.py", "RATE = 2\n");
    project.append_tests("checks.py", "assert rates.RATE == 3\n");
    project.argv = vec!["--top".into(), String::new(), "two words".into()];
    let at =
        Anchor { file: "shop/rates.py".into(), statement: "RATE = 2".into(), offset: 1, ..Anchor::default() };
    let place = Bookmark {
        entry: Some(Entry::Test(0)),
        test: "assert rates.RATE == 3".into(),
        at: Some(at),
        ..Bookmark::default()
    };
    Bundle { place, ..Task::from(project).into() }
}

fn from_link(fragment: &str) -> Result<(Bundle, bool), LinkError> {
    link::open(fragment).unwrap().map(|opened| (opened.bundle, opened.was_wrapped))
}

#[test]
fn version_1_opens_whole() {
    assert_eq!(from_link(include_str!("fixtures/link-v1-bundle.txt")), Ok((bundle(), false)));
    assert_eq!(Bundle::from_file("a.blockwise.json", FILE), Some(Ok(bundle())));
    assert_eq!(STORED.decode(include_str!("fixtures/stored-bundle-v1.json")), Ok(bundle()));
    let stamp = Stamp { writer: "w".into(), time: 1_798_000_000_000 };
    let label = Label {
        id: "a".into(),
        kind: Kind::Conversation,
        name: "Week 1".into(),
        title: "one".into(),
        detail: "2 lines".into(),
        stamp,
    };
    assert_eq!(envelope::PLAIN.decode(include_str!("fixtures/stored-label-v1.json")), Ok(label));
}

#[test]
fn version_2_opens_whole() {
    assert_eq!(from_link(include_str!("fixtures/link-v2.txt")), Ok((project(), false)));
    assert_eq!(
        Bundle::from_file("a.json", include_str!("fixtures/file-v2.blockwise.json")),
        Some(Ok(project()))
    );
    assert_eq!(STORED.decode(include_str!("fixtures/stored-bundle-v2.json")), Ok(project()));
}

#[test]
fn replies_of_version_1_keep_the_steps_that_they_cite_when_shared_again() {
    let task = r#""code": "import a", "files": [{"name": "a.py", "text": "x = 1"}]"#;
    let stored = format!(
        r#"{{"version": 1, "data": {{{task}, "conversation": [{{}}, {{"task": {{{task}, "seed": 1}}}}]}}}}"#
    );
    let old: Bundle = STORED.decode(&stored).unwrap();
    for bundle in [from_link(&link::pack(&old).unwrap()).unwrap().0, old] {
        assert!(!bundle.task.project.untraced_imports);
        let untraced = bundle.turns().into_iter().map(|turn| turn.task.unwrap().project.untraced_imports);
        assert_eq!(Vec::from_iter(untraced), [true, true]);
    }
}

#[test]
fn what_is_written_reads_back() {
    for bundle in EXAMPLES.iter().map(Example::bundle).chain([bundle(), project(), Bundle::default()]) {
        assert_eq!(from_link(&link::pack(&bundle).unwrap()), Ok((bundle.clone(), false)));
        assert_eq!(Bundle::from_file("renamed.txt", &bundle.to_file()), Some(Ok(bundle)));
    }
}

#[test]
fn thirty_lines_with_tests_and_a_step_fit_in_a_thousand_characters() {
    let task = Task {
        description: "Lend and take back books, and work out the fine for a late one.".into(),
        ..Task::new(
            include_str!("fixtures/thirty-lines.txt"),
            "shelf = Library(['Emma', 'Ulysses'])\nassert shelf.lend('Emma', 'Ada', 3) == True\nassert shelf.lend('Emma', 'Bo', 4) == False\nassert shelf.give_back('Emma', 20) == 75\nassert shelf.overdue(40) == []\n",
        )
    };
    assert_eq!(task.code().lines().count(), 30);
    let link = link::pack(&Bundle { place: project().place, ..task.into() }).unwrap();
    let length = "https://someone.github.io/blockwise/#".len() + link.len();
    assert!(length <= 1000, "{length}");
}

#[test]
fn a_wrapped_link_is_mended_or_named() {
    let link = link::pack(&bundle()).unwrap();
    let lines: Vec<&str> =
        link.as_bytes().chunks(72).map(|line| std::str::from_utf8(line).unwrap()).collect();
    for joint in ["\n", "%20", "%0D%0A", "\r\n> ", "%20%3E%20%3e%20", "=\r\n", "%C2%A0"] {
        assert_eq!(from_link(&lines.join(joint)), Ok((bundle(), true)), "{joint:?}");
        assert_eq!(from_link(&lines[..3].join(joint)), Err(LinkError::Wrapped), "{joint:?}");
        assert_eq!(from_link(&[lines[0], &lines[2..].join(joint)].join(joint)), Err(LinkError::Wrapped));
    }
    assert_eq!(from_link(&format!("{}>.", link.replace('=', "=3D"))), Ok((bundle(), false)));
    assert_eq!(from_link(lines[0]), Err(LinkError::CutOff));
}

#[test]
fn a_limit_on_help_leaves_out_what_it_bars() {
    let kept = |help| from_link(&link::pack(&Bundle { help, ..bundle() }).unwrap()).unwrap().0.conversation;
    assert_eq!(kept(Help::Hints), bundle().conversation[..1]);
    assert_eq!(kept(Help::None), []);
    assert_eq!(Bundle { help: Help::None, ..bundle() }.turns(), []);
}

#[test]
fn a_key_is_taken_out_of_every_text_but_a_plain_word_is_not() {
    let (key, mut leaky) = ("sk-or-0123456789", bundle());
    leaky.task.project.write("keys.py", key);
    leaky.notes[0].text += key;
    leaky.conversation[2].replies[1].reasoning += key;
    let clean = leaky.without(key).to_file();
    assert_eq!((clean.contains(key), clean.matches("[key removed]").count()), (false, 3));
    assert_eq!(redact("k = 'sk-or-0123456...789' é", key), "k = '[key removed]...789' é");
    assert_eq!([bundle().without("return"), bundle().without("")], [bundle(), bundle()]);
}

#[test]
fn a_bad_file_says_what_is_wrong_and_other_files_are_left_alone() {
    let open = |name, text: &str| Bundle::from_file(name, text).map(Result::unwrap_err);
    assert_eq!(open("download.txt", &FILE[..200]), Some(BundleError::CutOff));
    assert_eq!(open("a.blockwise (1).json", ""), Some(BundleError::CutOff));
    assert_eq!(open("a.json", &FILE.replace("\"version\": 1", "\"version\": 3")), Some(BundleError::Newer));
    assert!(matches!(open("a.json", &FILE.replace("\"graph\"", "7")), Some(BundleError::Damaged(_))));
    assert!(matches!(open("a.blockwise.json", "[]"), Some(BundleError::Damaged(_))));
    assert_eq!([open("data.json", "{\"format\": \"csv\"}"), open("words.txt", "blockwise")], [None, None]);
}
