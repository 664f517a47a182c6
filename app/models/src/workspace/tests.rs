use std::sync::atomic::{AtomicU32, Ordering};

use blockwise_project::task::TaskKind;
use blockwise_recording::program::Line;

use super::*;

const MAIN: &str = "main.py";

pub(super) fn new_id() -> String {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed).to_string()
}

fn bundle(code: &str) -> Bundle {
    Task::default().with_code(code).into()
}

fn editing(bundle: Bundle) -> Workspace {
    Workspace::new(Draft::new(new_id(), bundle), new_id)
}

fn proposal(original: &str, candidate: &str) -> Proposal {
    Proposal { original: bundle(original).task.project, candidate: bundle(candidate).task.project }
}

fn stamp(time: u64) -> Stamp {
    Stamp { writer: "this tab".into(), time }
}

#[test]
fn an_edit_that_changes_nothing_is_none() {
    let mut workspace = editing(bundle("a = 1"));
    assert!(!workspace.edit(|task| task.project.set_code("a = 1")));
    assert!(workspace.edit(|task| task.project.seed = 2));
}

#[test]
fn the_first_example_keeps_its_tests_through_any_edit_of_its_own_code() {
    let example = draft::first_example();
    for code in [
        example.code().replace("total", "add_up"),
        String::new(),
        "def total(xs):\n    return sum(xs)".into(),
    ] {
        let mut workspace = editing(example.clone().into());
        workspace.edit(|task| task.project.set_code(&code));
        assert!(!workspace.leave_example());
        assert_eq!(workspace.draft().task, example.with_code(&code));
    }
}

#[test]
fn another_program_is_not_judged_by_its_tests_and_an_undo_brings_them_back() {
    let (example, own) = (draft::first_example(), "total = 0\nresult = 0\nprint(total)");
    let pasted = || {
        let mut workspace = editing(example.clone().into());
        workspace.edit(|task| task.project.set_code(own));
        workspace.stamp(stamp(1));
        assert!(workspace.leave_example());
        workspace.stamp(stamp(2));
        assert_eq!(workspace.draft().task, bundle(own).task);
        workspace
    };
    let mut in_the_editor = pasted();
    in_the_editor.edit(|task| task.project.set_code(example.code()));
    assert_eq!(in_the_editor.draft().task, example);
    let mut by_the_page = pasted();
    assert!(by_the_page.step_through_history(false) && !by_the_page.leave_example());
    assert_eq!(by_the_page.draft().task, example.with_code(own));
}

#[test]
fn a_function_that_its_tests_could_not_call_is_another_program() {
    let mut workspace = editing(draft::first_example().into());
    workspace.edit(|task| task.project.set_code("def total(price, count):\n    return price * count"));
    assert!(workspace.leave_example());
}

#[test]
fn every_change_is_undone_and_redone_and_typing_counts_as_one() {
    let changes: [fn(&mut Workspace); 6] = [
        |workspace| _ = workspace.edit(|task| task.project.seed = 5),
        |workspace| _ = workspace.edit(|task| task.project.set_tests("assert f(1)")),
        |workspace| _ = workspace.edit(|task| task.cases.push(Default::default())),
        |workspace| _ = workspace.rename_file("a.py", "z.py"),
        |workspace| _ = workspace.edit(|task| task.project.remove("b.py")),
        |workspace| _ = workspace.edit(|task| task.description.push('a')),
    ];
    let mut workspace = editing(three_files().into());
    let mut versions = vec![three_files()];
    for (time, change) in (1..).zip(changes) {
        change(&mut workspace);
        workspace.stamp(stamp(time));
        versions.push(workspace.draft().task.clone());
    }
    workspace.edit(|task| task.description.push('b'));
    workspace.stamp(stamp(900));
    versions[6].description.push('b');
    for (is_forward, at) in (0..6).rev().map(|at| (false, at)).chain((1..7).map(|at| (true, at))) {
        assert!(workspace.step_through_history(is_forward));
        workspace.stamp(stamp(1000));
        assert_eq!(workspace.draft().task, versions[at]);
    }
    assert_eq!(workspace.history_reach(), [true, false]);
}

#[test]
fn breakpoints_stay_with_their_lines_through_an_edit_and_an_apply() {
    let mut workspace = editing(bundle("a = 1\nb = 2\nc = 3\n"));
    [2, 3].into_iter().for_each(|line| workspace.breakpoints.toggle(Line::new(MAIN, line)));
    workspace.edit(|task| task.project.set_code(&format!("import math\n{}", task.code())));
    assert_eq!(workspace.breakpoints.lines_in(MAIN), [3, 4]);
    workspace.apply(&proposal("original", "import math\na = 1\nc = 3\n"));
    assert_eq!(workspace.breakpoints.lines_in(MAIN), [3]);
}

#[test]
fn undoing_an_apply_brings_back_the_code_and_the_kind_once() {
    let task = Task { kind: TaskKind::Write, ..Task::new("def f():", "") };
    let mut workspace = editing(task.clone().into());
    assert!(workspace.apply(&proposal("original", "def f(): return 1")));
    assert_eq!(workspace.draft().task.kind, TaskKind::Repair);
    assert!(workspace.undo_apply());
    assert_eq!(workspace.draft().task, task);
    assert!(!workspace.undo_apply());
}

#[test]
fn nothing_of_one_task_can_be_undone_into_the_next() {
    let mut workspace = editing(bundle("old"));
    workspace.apply(&proposal("original", "fixed"));
    workspace.breakpoints.toggle(Line::new(MAIN, 1));
    workspace.open_draft(Draft::new(new_id(), bundle("new")));
    workspace.forget_task();
    assert!(!workspace.undo_apply());
    assert!(workspace.breakpoints.is_empty());
    assert_eq!((workspace.draft().task.code(), workspace.opened()), ("new", 2));
}

#[test]
fn only_the_users_own_edits_are_at_stake_in_an_apply() {
    let fit = |workspace: &Workspace, candidate| {
        proposal("original", candidate).fit(&workspace.draft().task, workspace.applied().as_ref())
    };
    let mut workspace = editing(bundle("original"));
    assert_eq!(fit(&workspace, "first"), Fit::Applies);
    workspace.apply(&proposal("original", "first"));
    assert_eq!([fit(&workspace, "first"), fit(&workspace, "second")], [Fit::IsApplied, Fit::Applies]);
    workspace.edit(|task| task.project.set_code("mine"));
    assert_eq!(fit(&workspace, "second"), Fit::WouldReplaceEdits);
}

#[test]
fn the_draft_is_kept_apart_through_several_links() {
    let mut workspace = editing(bundle("mine"));
    let mine = workspace.draft().clone();
    for fragment in ["#one", "#two"] {
        workspace.open_link(fragment.into(), bundle("theirs"), None);
        workspace.edit(|task| task.project.set_code("edited"));
        assert_eq!((workspace.link().as_deref(), workspace.draft().label.kind), (Some(fragment), Kind::Link));
        assert_ne!(workspace.draft().label.id, mine.label.id);
    }
    workspace.open_draft(workspace.set_aside().clone());
    assert_eq!((workspace.link().as_deref(), workspace.draft()), (None, &mine));
}

#[test]
fn edits_come_back_with_their_own_link_only() {
    let edits =
        |code| Some(LinkEdits { fragment: "#one".into(), draft: Draft::new("e".into(), bundle(code)) });
    let mut workspace = editing(bundle("mine"));
    assert!(workspace.open_link("#one".into(), bundle("theirs"), edits("edited")));
    assert_eq!((workspace.draft().task.code(), &*workspace.draft().label.id), ("edited", "e"));
    assert!(!workspace.open_link("#one".into(), bundle("theirs"), edits("theirs")));
    assert!(!workspace.open_link("#two".into(), bundle("theirs"), edits("edited")));
    assert_eq!(workspace.draft().task.code(), "theirs");
}

#[test]
fn a_draft_is_saved_only_once_its_latest_version_is_written() {
    let mut workspace = editing(bundle("a = 1\nb = 2\n"));
    assert!(!workspace.is_unsaved());
    workspace.stamp(stamp(1));
    let first = workspace.to_write();
    assert_eq!((&*first.label.title, &*first.label.detail), ("a = 1", "2 lines"));
    workspace.stamp(stamp(2));
    let second = workspace.to_write();
    assert_eq!(workspace.finish_write(&first, &first.label.id), Written::InPlace);
    assert!(workspace.is_unsaved());
    workspace.finish_write(&second, &second.label.id);
    assert!(!workspace.is_unsaved());
}

#[test]
fn a_draft_that_another_tab_has_goes_on_as_a_copy() {
    let mut workspace = editing(bundle("a = 1"));
    workspace.rename(" Week 1 ".into());
    workspace.stamp(stamp(1));
    let write = workspace.to_write();
    assert_eq!(workspace.finish_write(&write, &write.spare.id), Written::AsCopy);
    let next = workspace.to_write();
    assert_eq!((&next.label.id, &*next.label.name), (&write.spare.id, "Week 1 (copy)"));
    assert_ne!(next.spare.id, next.label.id);
}

#[test]
fn a_late_write_leaves_the_next_draft_alone() {
    let mut workspace = editing(bundle("old"));
    workspace.stamp(stamp(1));
    let write = workspace.to_write();
    let next = Draft::new(new_id(), bundle("new"));
    workspace.open_draft(next.clone());
    assert_eq!(workspace.finish_write(&write, &write.spare.id), Written::OtherDraft);
    assert_eq!(workspace.draft(), &next);
}

fn three_files() -> Task {
    Task::new("main", "").with_file("a.py", "a").with_file("b.py", "b")
}

fn texts(workspace: &Workspace) -> Vec<&str> {
    workspace.draft().task.project.files().map(|file| &**file.text).collect()
}

fn changing(changes: &[(&str, &str)]) -> Proposal {
    let candidate =
        changes.iter().fold(three_files().project, |project, (path, text)| project.with_file(path, text));
    Proposal { original: three_files().project, candidate }
}

#[test]
fn one_apply_and_one_undo_cover_every_changed_file_and_no_other() {
    let mut workspace = editing(three_files().with_code("edited since").into());
    let both = changing(&[("a.py", "A"), ("b.py", "B")]);
    assert_eq!(both.fit(&workspace.draft().task, None), Fit::Applies);
    workspace.apply(&both);
    assert_eq!(texts(&workspace), ["A", "B", "edited since"]);
    workspace.undo_apply();
    assert_eq!(texts(&workspace), ["a", "b", "edited since"]);
}

#[test]
fn two_candidates_are_never_mixed() {
    let mut workspace = editing(three_files().into());
    workspace.apply(&changing(&[("a.py", "A")]));
    workspace.apply(&changing(&[("b.py", "B")]));
    assert_eq!(texts(&workspace), ["a", "B", "main"]);
}

#[test]
fn a_renamed_file_keeps_its_breakpoints_its_tab_and_its_undo() {
    let (mut workspace, fix) = (editing(three_files().into()), changing(&[("a.py", "A")]));
    workspace.apply(&fix);
    workspace.choose_file("a.py");
    workspace.breakpoints.toggle(Line::new("a.py", 1));
    assert!(workspace.rename_file("a.py", "B.py").is_err());
    workspace.rename_file("a.py", " z.py").unwrap();
    assert_eq!((&*workspace.open_file(), workspace.breakpoints.lines_in("z.py")), ("z.py", vec![1]));
    assert_eq!(fix.fit(&workspace.draft().task, workspace.applied().as_ref()), Fit::LacksFile("a.py".into()));
    workspace.undo_apply();
    assert_eq!(texts(&workspace), ["b", "main", "a"]);
    workspace.edit(|task| task.project.remove("z.py"));
    assert_eq!(workspace.open_file(), MAIN);
}

#[test]
fn a_draft_that_reads_the_date_follows_the_calendar_and_a_link_keeps_its_own() {
    assert!(!editing(bundle("a = 1")).take_date(5));
    let mut workspace = editing(bundle("date.today()"));
    assert!(workspace.take_date(5) && !workspace.take_date(5) && workspace.take_date(6));
    workspace.open_link("#v2=".to_owned(), workspace.draft().task.clone().into(), None);
    assert!(!workspace.take_date(7));
}
