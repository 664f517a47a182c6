//! The chats that are exported for NExT's self-training.

use blockwise_lab::batch_run::{BatchRun, ModelCall};
use blockwise_lab::dataset::Problem;
use blockwise_lab::self_training::{ExportKind, Exporter, HARD_BELOW};
use blockwise_project::task::Task;
use blockwise_repair::methods::Method;
use blockwise_repair::model::{Message, Role};
use serde_json::Value;

/// A run of NExT that passed, with a call for each request.
fn repaired(requests: &[&str], code: &str) -> BatchRun {
    let mut run = BatchRun::default();
    run.problem = Problem::new("one".into(), Task::new("x = 0\n", "assert x\n")).to_row();
    run.setup.settings.method = Method::Next;
    (run.score.passed, run.first_code, run.code) = (true, "x = 0\n".to_owned(), code.to_owned());
    for request in requests {
        let messages = vec![Message::new(Role::System, "Repair it."), Message::new(Role::User, *request)];
        let mut call = ModelCall { messages, ..ModelCall::default() };
        call.reply.text = "It is zero.\n\n```python\nx = 1\n```".to_owned();
        run.conversation.push(call);
    }
    run
}

fn chat_of(run: &BatchRun) -> Value {
    let mut exporter = Exporter::new(ExportKind::Training, 1, HARD_BELOW);
    exporter.add(run);
    serde_json::from_str::<Value>(&exporter.lines().concat()).unwrap()["messages"].take()
}

#[test]
fn an_edited_request_is_told_from_asking_again() {
    let mut run = repaired(&["Mend x = 0, please.", "Reply with only the whole program."], "x = 1\n");
    run.setup.prompts.set("next/request", "Mend <<program>>, please.\n");
    assert_eq!(chat_of(&run)[1]["content"], "Mend x = 0, please.");
}

#[test]
fn backticks_in_a_fix_do_not_close_its_fence() {
    let run = repaired(&["Task: set x."], "x = '```'\n");
    assert_eq!(chat_of(&run)[2]["content"], "It is zero.\n\n````python\nx = '```'\n````");
}
