//! `window.blockwise`, for embedding and automation. docs/api.md is its contract.

use blockwise_project::task::Task;
use blockwise_recording::Recording;
use blockwise_recording::ending::Ending;
use blockwise_running::runner::{Job, Runner, Tracing, Work};
use blockwise_sharing::bundle::Bundle;
use js_sys::{Object, Promise, Reflect};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::engine::Python;
use crate::state::fresh;
use crate::state::sharing::Sharing;

const LONGEST_REPR: usize = 10_000;

#[derive(Deserialize)]
struct Options {
    #[expect(dead_code, reason = "a task may lack its code, and a call may not")]
    code: String,
    #[serde(default)]
    statements: usize,
    record: Option<bool>,
}

#[derive(Serialize)]
struct RunResult<'a> {
    exception: Option<&'a str>,
    limit: Option<&'static str>,
    stdout: String,
    steps: usize,
    statements: Vec<(u32, Variables<'a>)>,
}

struct Variables<'a>(Vec<(&'a str, String)>);

impl Serialize for Variables<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, repr)| (name, repr)))
    }
}

pub fn install(python: Python, sharing: Sharing) {
    let run = Closure::<dyn Fn(JsValue) -> Promise>::new(move |request: JsValue| {
        future_to_promise(async move {
            let (task, options) = (read::<Task>(&request)?, read::<Options>(&request)?);
            let job = Job::new(&task.tidied(), Work::Script, python.limits());
            let tracing = if options.record == Some(false) { Tracing::Off } else { Tracing::On };
            let recording = python.execute(job, tracing).await.map_err(JsError::from)?;
            Ok(summarise(&recording, options.statements)
                .serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
        })
    });
    let link = Closure::<dyn Fn(JsValue) -> Promise>::new(move |request: JsValue| {
        future_to_promise(async move {
            read::<Options>(&request)?;
            let mut bundle: Bundle = read(&request)?;
            bundle.task.project.take_date_if_undated(fresh::today());
            Ok(sharing.link_to(&bundle, false).map_err(JsError::from)?.into())
        })
    });
    let api = Object::new();
    for (name, function) in [("run", run), ("link", link)] {
        Reflect::set(&api, &name.into(), &function.into_js_value()).unwrap_throw();
    }
    Reflect::set(&js_sys::global(), &"blockwise".into(), &api).unwrap_throw();
}

/// By way of JSON, which leaves out the fields that are `undefined`.
fn read<T: DeserializeOwned>(request: &JsValue) -> Result<T, JsValue> {
    let json = js_sys::JSON::stringify(request)?.as_string().unwrap_or_else(|| "null".to_owned());
    let parsed = serde_json::from_str(&json).and_then(serde_json::from_value);
    parsed.map_err(|error| {
        js_sys::TypeError::new(&format!("blockwise takes {{ code, tests, stdin }}: {error}")).into()
    })
}

fn summarise(recording: &Recording, statements: usize) -> RunResult<'_> {
    let before = |(step, line): (usize, u32)| {
        let variables = recording.variables(recording.step(step).frame, step);
        (
            line,
            Variables(
                variables.map(|(name, value)| (name, recording.repr(value, step, LONGEST_REPR))).collect(),
            ),
        )
    };
    RunResult {
        exception: match recording.ending() {
            Ending::Raised(error) => Some(&error.class),
            Ending::Crashed(_) => Some("SystemError"),
            Ending::Stopped => Some("KeyboardInterrupt"),
            _ => None,
        },
        limit: if let Ending::Limit(limit) = recording.ending() { Some(limit.name()) } else { None },
        stdout: recording.stdout(),
        steps: recording.steps().len(),
        statements: recording.statements().take(statements).map(before).collect(),
    }
}
