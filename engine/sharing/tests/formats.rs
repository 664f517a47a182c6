//! What users keep: links, and the envelope of what is saved. The fixtures must open whole in every later release.

use blockwise_project::task::{OutputCase, Task, TaskKind};
use blockwise_sharing::envelope::{self, EnvelopeError};
use blockwise_sharing::link::{self, LinkError};

fn task() -> Task {
    let code = "def greet():\n    return open('word.txt').read()\n\nif __name__ == '__main__':\n    print(greet(), input())\n";
    let mut project = Task::new(code, "assert greet() == 'hi'\n").with_file("word.txt", "hi").project;
    (project.stdin, project.seed) = ("you\n".into(), 7);
    Task {
        description: "Greet 世界.".into(),
        cases: vec![OutputCase {
            stdin: "all".into(),
            expected: "hi all".into(),
            hidden: true,
            veiled: false,
        }],
        skip_doctests: true,
        ..project.into()
    }
}

fn translation() -> Task {
    Task {
        kind: TaskKind::Translate,
        cpp: "int one() { return 1; }\n".into(),
        ..Task::new("", "assert one() == 1\n")
    }
}

fn to_link(task: &Task) -> Result<String, LinkError> {
    link::pack(&task.clone().into())
}

fn from_link(fragment: &str) -> Option<Result<Task, LinkError>> {
    Some(link::open(fragment)?.map(|opened| opened.bundle.task))
}

#[test]
fn version_1_opens_whole() {
    assert_eq!(from_link(include_str!("fixtures/link-v1-translate.txt")), Some(Ok(translation())));
    assert_eq!(from_link(include_str!("fixtures/link-v1.txt")), Some(Ok(task())));
}

#[test]
fn what_is_written_reads_back() {
    for task in [task(), translation(), Task::default()] {
        assert_eq!(envelope::PLAIN.decode(&envelope::PLAIN.encode(&task)), Ok(task.clone()));
        assert_eq!(from_link(&to_link(&task).unwrap()), Some(Ok(task)));
    }
}

#[test]
fn a_link_cut_anywhere_says_so() {
    let link = to_link(&task()).unwrap();
    for end in "v1".len()..link.len() {
        assert_eq!(from_link(&link[..end]), Some(Err(LinkError::CutOff)), "cut at {end}");
    }
}

#[test]
fn a_changed_link_never_opens_as_another_task() {
    let link = to_link(&task()).unwrap();
    for at in "v1=".len()..link.len() {
        let changed =
            format!("{}{}{}", &link[..at], if &link[at..=at] == "A" { "B" } else { "A" }, &link[at + 1..]);
        assert!(from_link(&changed).unwrap().map_or(true, |opened| opened == task()), "changed at {at}");
    }
}

#[test]
fn a_link_survives_mail() {
    let link = to_link(&task()).unwrap();
    assert_eq!(
        from_link(&format!("#{}%0A%20{}).", link[..40].replace('=', "%3D"), &link[40..])),
        Some(Ok(task()))
    );
}

#[test]
fn other_fragments_are_not_links() {
    assert_eq!(["", "#", "#top", "#variables"].map(from_link), [None, None, None, None]);
}

#[test]
fn newer_and_oversized_are_named() {
    use base64::Engine;
    let bomb = miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; 6_000_000], 1);
    let bomb = base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(bomb);
    assert_eq!(from_link(&format!("v1={bomb}")), Some(Err(LinkError::TooLarge)));
    assert_eq!(to_link(&task().with_code("x".repeat(6_000_000))), Err(LinkError::TooLarge));
    assert_eq!(from_link("v3=anything"), Some(Err(LinkError::Newer)));
    assert_eq!(envelope::PLAIN.decode::<Task>(r#"{"version": 2, "data": 0}"#), Err(EnvelopeError::Newer));
    assert_eq!(envelope::PLAIN.decode::<Task>("{"), Err(EnvelopeError::Damaged));
}

#[test]
fn a_lesson_of_version_2_loses_no_field() {
    let file = include_str!("fixtures/file-v2-lesson.blockwise.json");
    let bundle = blockwise_sharing::bundle::Bundle::from_file("", file).unwrap().unwrap();
    assert_eq!(bundle.fields(), serde_json::from_str::<serde_json::Value>(file).unwrap()["data"]);
}

#[test]
fn a_file_of_version_2_keeps_its_date() {
    let file = include_str!("fixtures/file-v2-dated.blockwise.json");
    let bundle = blockwise_sharing::bundle::Bundle::from_file("", file).unwrap().unwrap();
    assert_eq!((bundle.task.project.today, bundle.to_file()), (Some(21243), file.to_owned()));
}
