use blockwise_project::task::TaskKind;
use blockwise_repair::methods::{Reader, Topic};
use blockwise_repair::transcript::Candidate;
use blockwise_sharing::replay::Talk;

use super::*;

fn task(code: &str) -> Task {
    Task::default().with_code(code)
}

fn repair_turn(code: &str) -> Turn {
    Turn { task: Some(task(code).into()), ..Turn::default() }
}

fn tutor_turn(code: &str) -> Turn {
    let talk =
        Talk { entry: Entry::Script, topic: Topic::Run, question: String::new(), reader: Reader::default() };
    Turn { talk: Some(talk), ..repair_turn(code) }
}

fn reply(author: &str) -> StoredReply {
    StoredReply { author: author.into(), ..StoredReply::default() }
}

fn add_round(conversation: &mut Conversation, stage: Stage, code: &str, candidate: Option<&str>) {
    let candidate = candidate.map(|code| Candidate::new(&Task::new(code, "").project, None));
    conversation
        .transcript
        .rounds
        .push(Round { candidate, ..Round::new(stage, &Task::new(code, "").project, Entry::Test(1), "") });
}

fn begun(turn: Turn, replies: Replies) -> Conversation {
    let mut conversation = Conversation::new(Partner::of(&turn));
    conversation.begin(turn, replies, || "first".into());
    conversation
}

#[test]
fn every_repair_starts_afresh() {
    let mut repair = begun(repair_turn("a"), Replies::Replayed { keeps_place: true });
    add_round(&mut repair, Stage::Search, "a", None);
    repair.begin(repair_turn("a"), Replies::Live, || "second".into());
    assert_eq!((&*repair.id, repair.turns().len(), repair.transcript.rounds.len()), ("second", 1, 0));
    assert_eq!((repair.is_replay(), repair.turns_ever_begun()), (false, 2));
}

#[test]
fn the_tutor_goes_on_until_the_program_changes() {
    let mut tutor = begun(tutor_turn("a"), Replies::Live);
    tutor.begin(tutor_turn("a"), Replies::Live, || "second".into());
    assert_eq!((&*tutor.id, tutor.turns().len()), ("first", 2));
    tutor.begin(tutor_turn("b"), Replies::Live, || "third".into());
    assert_eq!((&*tutor.id, tutor.turns().len()), ("third", 1));
}

#[test]
fn stopping_ends_only_a_turn_that_is_under_way() {
    let mut tutor = Conversation::new(Partner::Tutor);
    tutor.stop();
    assert_eq!((tutor.is_running(), tutor.outcome()), (false, None));
    tutor.begin(tutor_turn("a"), Replies::Live, String::new);
    assert!(tutor.is_running());
    tutor.stop();
    assert_eq!((tutor.is_running(), tutor.outcome()), (false, Some(&Outcome::Stopped)));
    tutor.transcript.outcome = Some(Outcome::Answered);
    tutor.stop();
    assert_eq!(tutor.outcome(), Some(&Outcome::Answered));
}

#[test]
fn a_live_turn_after_a_replay_is_not_marked_as_one() {
    let recorded = Turn { replies: vec![reply("theirs")], ..tutor_turn("a") };
    let mut tutor = begun(recorded, Replies::Replayed { keeps_place: false });
    add_round(&mut tutor, Stage::Talk(Topic::Run), "a", None);
    tutor.begin(tutor_turn("a"), Replies::Live, String::new);
    tutor.keep_reply(reply("mine"));
    assert_eq!((tutor.replayed_rounds(), tutor.replay_authors().as_deref()), (1, Some("theirs")));
    assert_eq!(tutor.summary(), "Questions and hints, 2 calls to mine and theirs");
}

#[test]
fn a_turn_with_no_reply_is_shared_only_if_it_takes_no_model() {
    let mut question = tutor_turn("a");
    question.talk.iter_mut().for_each(|talk| talk.topic = Topic::Question(0));
    assert_eq!(begun(question, Replies::Live).turns_to_share(), []);
    assert_eq!(begun(tutor_turn("a"), Replies::Live).turns_to_share(), [tutor_turn("a")]);
    assert_eq!(begun(repair_turn("a"), Replies::Live).turns_to_share(), [repair_turn("a")]);
}

#[test]
fn the_views_follow_the_first_round_that_has_a_run_unless_a_link_placed_them() {
    for (replies, expected) in [(Replies::Live, Some(1)), (Replies::Replayed { keeps_place: true }, None)] {
        let mut repair = begun(repair_turn(""), replies);
        add_round(&mut repair, Stage::Draft(TaskKind::Write), "", Some("a"));
        assert_eq!(repair.round_to_follow(), None);
        add_round(&mut repair, Stage::Repair(1), "a", None);
        assert_eq!(repair.round_to_follow(), expected);
    }
}

#[test]
fn a_rounds_run_is_a_candidates_until_the_user_applies_it() {
    let mut repair = begun(repair_turn("mine"), Replies::Live);
    add_round(&mut repair, Stage::Repair(1), "mine", Some("proposed"));
    add_round(&mut repair, Stage::Repair(2), "proposed", Some("mine"));
    let run = |round, edited| repair.run_of_round(round, None, &repair, &task(edited));
    assert_eq!(run(0, "edited"), Some(RunRequest::new(task("mine"), Entry::Test(1))));
    assert_eq!(run(1, "mine").unwrap().candidate_of_round, Some(Stage::Repair(1)));
    assert_eq!(run(1, "proposed"), Some(RunRequest::new(task("proposed"), Entry::Test(1))));
    assert_eq!(run(2, "mine"), None);
}
