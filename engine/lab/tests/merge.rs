//! Exports that are opened together.

use blockwise_lab::batch_run::BatchRun;
use blockwise_lab::merge::Merger;
use blockwise_project::limits::Limits;

fn line(task: &str, change: impl FnOnce(&mut BatchRun)) -> String {
    let mut run = BatchRun::from_line(include_str!("fixtures/run-v1.jsonl")).unwrap();
    (run.score.task_id, run.score.position.sample) = (task.into(), 0);
    change(&mut run);
    run.to_line()
}

/// The task's place, the sample, and whether it is finished, for each run that is kept.
fn read(merger: &mut Merger, name: &str, text: &str, piece_bytes: usize) -> Vec<(usize, u32, bool)> {
    merger.begin_file(name.into());
    let mut runs: Vec<BatchRun> =
        text.as_bytes().chunks(piece_bytes).flat_map(|piece| merger.feed(piece)).collect();
    runs.extend(merger.end_file());
    runs.iter()
        .map(|run| (run.score.position.task, run.score.position.sample, run.score.is_finished()))
        .collect()
}

#[test]
fn files_make_one_batch_however_they_are_cut() {
    let fail = |run: &mut BatchRun| run.score.endpoint_failure = Some("No.".into());
    let first = format!("\u{feff}{}\n{}", line("é", |_| ()), line("b", fail)).replace('\n', "\r\n");
    let second = line("é", fail) + &line("b", |_| ()) + line("é", |run| run.score.position.sample = 2).trim();
    for piece_bytes in [1, 7, 1 << 20] {
        let mut merger = Merger::default();
        assert_eq!(read(&mut merger, "1.jsonl", &first, piece_bytes), [(0, 0, true), (1, 0, false)]);
        assert_eq!(read(&mut merger, "2.jsonl", &second, piece_bytes), [(1, 0, true), (0, 2, true)]);
        assert_eq!(merger.complaint(), None);
        let batch = merger.into_batch().unwrap();
        assert_eq!((&*batch.name, &*batch.tasks.join(" "), batch.size()), ("1.jsonl, 2.jsonl", "é b", 6));
    }
}

#[test]
fn a_line_that_does_not_belong_is_left_out_and_named() {
    let good = line("a", |_| ());
    let cases = [
        (good[..99].to_owned(), "it is cut off"),
        (line("b", |run| run.setup.settings.rounds = Some(77)), "has other settings"),
        (line("a", |run| run.problem["code"] = "x = 1".into()), "a is another task"),
        (line("b", |run| run.score.position.sample = u32::MAX), "too many samples"),
    ];
    for (bad, why) in cases {
        let mut merger = Merger::default();
        assert_eq!(read(&mut merger, "runs.jsonl", &format!("{good}{bad}"), 500).len(), 1);
        let complaint = merger.complaint().unwrap();
        assert!(complaint.starts_with("1 line left out. The first is runs.jsonl, line 2: "), "{complaint}");
        assert!(complaint.contains(why), "{complaint}");
    }
    assert_eq!(Merger::default().into_batch(), None);
}

#[test]
fn a_file_cannot_raise_the_limits_past_the_ceiling() {
    let mut merger = Merger::default();
    read(&mut merger, "runs.jsonl", &line("a", |run| run.limits.steps = u32::MAX), 500);
    assert_eq!(merger.into_batch().unwrap().limits.steps, Limits::CEILING.steps);
}
