//! What must hold of our own parsers, whatever text they are given. Above all, none may panic or hang.

use blockwise_project::patch::Patch;
use blockwise_project::project::Project;
use blockwise_recording::program::{Source, Span};
use blockwise_repair::reply::program::{self, Context};
use blockwise_repair::reply::{self, claims, hint, layout, markdown, mentions, queries, verdicts};
use blockwise_running::suite::{Suite, TestCase, TestKind};
use blockwise_sharing::bundle::Bundle;
use blockwise_sharing::link;
use blockwise_syntax::reading::InProcess;
use futures::executor::block_on;

/// Stands between a program and a reply to it.
const DIVIDER: char = '\u{c}';

/// A text with a form feed in it is a program and a reply. Any other is read in every way that one text can be.
pub fn check(input: &str) {
    match input.split_once(DIVIDER) {
        Some((code, reply)) => fix(code, reply),
        None if input.starts_with(['{', '#']) => bundle(input),
        None => remark(input),
    }
}

fn remark(text: &str) {
    for line in text.lines() {
        let cited = claims::citations(line).into_iter().map(|(range, _)| range);
        let mentioned =
            [mentions::steps(line), mentions::lines(line)].into_iter().flatten().map(|(range, _)| range);
        assert!(cited.chain(mentioned).all(|range| line.get(range).is_some()));
    }
    for claim in claims::find(text) {
        claims::readings(&claim.value).iter().for_each(|value| drop(value.to_string()));
    }
    drop((
        markdown::parse(text),
        verdicts::parse(text),
        queries::find(text),
        hint::without_new_code(text, &[]),
    ));
    drop((reply::prose(text), reply::diagnosis(text), reply::requirements(text)));
}

fn fix(code: &str, reply: &str) {
    let old = Project::new("main.py", code);
    patch(&old, &Project::new("main.py", reply));
    let test = TestCase {
        id: Default::default(),
        session: None,
        name: String::new(),
        kind: TestKind::Written(Span { file: 1, source: Source::Tests, start: 0, end: 0, line: 1 }),
        text: String::new(),
        hidden: false,
    };
    let suite =
        Suite { tests: Vec::from_iter(code.len().is_multiple_of(2).then_some(test)), ..Suite::default() };
    let context = Context {
        project: &old,
        shown: vec![old.main_file()],
        suite: &suite,
        entry: None,
        broke_at: None,
        ran: Default::default(),
    };
    if let Ok(Ok(new)) =
        block_on(program::candidate(&InProcess, reply, reply.len().is_multiple_of(7), &context))
    {
        drop(block_on(layout::keep_layout(&InProcess, old.code(), new.code())));
    }
}

fn patch(old: &Project, new: &Project) {
    let patch = Patch::between(old, new);
    assert_eq!(patch.with_hunks(old, &[]).code(), old.code());
    assert_eq!(patch.with_hunks(old, &Vec::from_iter(0..patch.hunk_count())).code(), new.code());
}

/// Whatever opens can be shared again, and then opens the same.
fn bundle(text: &str) {
    let opened = link::open(text).and_then(Result::ok).map(|opened| opened.bundle);
    let Some(bundle) = opened.or_else(|| Bundle::from_file("a.blockwise.json", text)?.ok()) else { return };
    let again = link::pack(&bundle).ok().and_then(|fragment| link::open(&fragment));
    assert_eq!(again.map(|opened| opened.map(|opened| opened.bundle.fields())), Some(Ok(bundle.fields())));
}
