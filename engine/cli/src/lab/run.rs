//! `blockwise lab run` and `replay`.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use blockwise_lab::batch::{self, Arm, Batch, Key};
use blockwise_lab::dataset::Problem;
use blockwise_lab::trial::{Assignment, Call, Halt, Host, Trial};
use blockwise_llm::Client;
use blockwise_project::text::{count, thousands};
use blockwise_repair::methods::Settings;
use blockwise_sharing::bundle::redact;
use futures::StreamExt;

use super::files::{self, Index, Name};
use super::{Run, report};
use crate::engine::Python;
use crate::{Status, endpoint, input, terminal};

/// A line of the file that holds the calls of runs that have not ended.
type KeptCall = (Name, usize, Call);

struct Stint<'a> {
    batch: &'a Batch,
    start: Instant,
    spent: Cell<usize>,
    halt: RefCell<Option<Halt>>,
    /// None in a replay, which makes no call.
    calls: Option<&'a File>,
    keys: Vec<&'a str>,
}

impl<'a> Stint<'a> {
    fn new(batch: &'a Batch) -> Self {
        Self {
            batch,
            start: Instant::now(),
            spent: Cell::new(0),
            halt: RefCell::new(None),
            calls: None,
            keys: Vec::new(),
        }
    }

    fn add_line(&self, mut file: &File, line: &str) -> Result<(), Halt> {
        let line = self.keys.iter().fold(line.to_owned(), |line, key| line.replace(key, &redact(key, key)));
        file.write_all(line.as_bytes()).map_err(|error| Halt::Store(error.to_string()))
    }
}

impl Host for Stint<'_> {
    fn now(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    fn allows_call(&self) -> Result<(), Halt> {
        let is_spent = self.batch.token_budget.is_some_and(|budget| self.spent.get() >= budget);
        self.halt.borrow().clone().or(is_spent.then_some(Halt::OutOfTokens)).map_or(Ok(()), Err)
    }

    fn halt(&self, halt: Halt) {
        self.halt.borrow_mut().get_or_insert(halt);
    }

    fn redact(&self, text: &str) -> String {
        self.keys.iter().fold(text.to_owned(), |text, key| redact(&text, key))
    }

    fn spend(&self, tokens: usize) {
        self.spent.set(self.spent.get().saturating_add(tokens));
    }

    async fn keep_call(&self, key: Key, number: usize, call: &Call) -> Result<(), Halt> {
        let line = format!("{}\n", serde_json::json!((name_in(self.batch, key), number, call)));
        self.calls.map_or(Ok(()), |file| self.add_line(file, &line))
    }
}

fn name_in(batch: &Batch, key: Key) -> Name {
    (batch.tasks[key.task].clone(), batch.arms[key.arm].name.clone(), key.sample)
}

pub async fn run(arguments: &Run) -> Result<Status> {
    let mut dataset = input::problems(&arguments.program, &arguments.only)?;
    crate::batch::name_bad_rows(&dataset, &arguments.program.file)?;
    dataset.problems.truncate(arguments.tasks.map_or(usize::MAX, |most| most as usize));
    let (problems, clients) = (&dataset.problems, clients(arguments)?);
    let batch = plan(arguments, problems, &clients);
    batch.check(problems)?;
    let is_ours = |task: usize| task % arguments.shard.1 == arguments.shard.0 - 1;
    let ours: Vec<Problem> =
        (0..problems.len()).filter(|&task| is_ours(task)).map(|task| problems[task].clone()).collect();
    eprintln!("{}", batch.outlook(&ours));
    if arguments.dry_run {
        return Ok(Status::AllPassed);
    }

    let paths = [arguments.out.clone()];
    let earlier = if arguments.out.exists() {
        Index::of(&paths, belongs_to(&batch, problems))?
    } else {
        Index::default()
    };
    let calls_path = PathBuf::from(format!("{}.calls", arguments.out.display()));
    let (out, calls) = (files::open_to_add(&arguments.out)?, files::open_to_add(&calls_path)?);
    let known = RefCell::new(unfinished_calls(&calls_path, &earlier)?);
    let mut left: Vec<Key> = batch
        .keys()
        .filter(|&key| is_ours(key.task) && earlier.finished(&name_in(&batch, key)).is_none())
        .collect();
    left.sort_by_key(|&key| earlier.has(&name_in(&batch, key)));
    let session = Stint {
        calls: Some(&calls),
        keys: clients.iter().map(|own| &*own.endpoint.key).collect(),
        ..Stint::new(&batch)
    };
    earlier
        .scores()
        .iter()
        .filter(|own| own.endpoint_failure.is_none())
        .for_each(|own| session.spend(own.tokens));
    let (python, bar) = (Python::new(batch.limits), crate::batch::bar_of(left.len()));
    let work = async |key: Key| {
        let (arm, known) =
            (&batch.arms[key.arm], known.borrow_mut().remove(&name_in(&batch, key)).unwrap_or_default());
        let assignment = Assignment { batch: &batch, key, problem: &problems[key.task], known };
        let trial =
            assignment.run(&python, clients.get(usize::from(arm.is_on_second_endpoint)), &session).await?;
        session.add_line(&out, &trial.to_line())?;
        bar.suspend(|| eprintln!("{}", terminal::plain(&report::line_about(&trial.score))));
        bar.set_message(format!("{} tokens", thousands(session.spent.get())));
        bar.inc(1);
        Ok::<(), Halt>(())
    };
    let queue = futures::stream::iter(left.iter().copied().take_while(|_| session.halt.borrow().is_none()));
    let note_halt = async |key| work(key).await.unwrap_or_else(|halt| session.halt(halt));
    queue.for_each_concurrent(batch.jobs as usize, &note_halt).await;
    bar.finish_and_clear();

    let all = Index::of(&paths, |_| Ok(()))?;
    let status = report::print(&all)?;
    let unfinished = left.iter().filter(|&&key| all.finished(&name_in(&batch, key)).is_none()).count();
    let rest = format!("{} unfinished: the same command goes on from here.", count(unfinished, "run"));
    match session.halt.take() {
        None if unfinished == 0 && known.borrow().is_empty() => std::fs::remove_file(calls_path)?,
        None if unfinished == 0 => {}
        None => eprintln!("The endpoint failed. {rest}"),
        Some(Halt::OutOfTokens) => eprintln!("{} {rest}", Halt::OutOfTokens),
        Some(halt) => bail!("{halt} {rest}"),
    }
    Ok(if dataset.bad_rows.is_empty() {
        status.max(if unfinished == 0 { Status::AllPassed } else { Status::SomeFailed })
    } else {
        Status::BadInput
    })
}

fn clients(arguments: &Run) -> Result<Vec<Client>> {
    let named = [
        (&arguments.endpoint, &arguments.model, arguments.dialect, endpoint::KEY_VARIABLE),
        (&arguments.second_endpoint, &arguments.second_model, None, endpoint::SECOND_KEY_VARIABLE),
    ];
    let given = named.into_iter().filter_map(|(url, model, dialect, key)| {
        Some((url.as_deref().filter(|url| *url != "none")?, model, dialect, key))
    });
    let client = |(url, model, dialect, key): (&str, &String, _, _)| {
        ensure!(url != "paste", "a batch needs an endpoint that it can call, and not `paste`");
        Ok(Client::new(endpoint::named(url, model, dialect, key)?, arguments.stall_seconds))
    };
    given.map(client).collect()
}

fn plan(arguments: &Run, problems: &[Problem], clients: &[Client]) -> Batch {
    let Run {
        rounds,
        tries,
        temperature,
        reply_tokens,
        no_search,
        no_examples,
        samples,
        jobs,
        token_budget,
        ..
    } = *arguments;
    let settings = Settings {
        rounds,
        samples: tries,
        temperature,
        reply_tokens,
        skips_search: no_search,
        skips_examples: no_examples,
        ..Settings::default()
    };
    let models: Vec<(bool, String)> =
        clients.iter().enumerate().map(|(place, own)| (place > 0, own.endpoint.model.clone())).collect();
    let (tasks, arms) =
        (batch::distinct_names(problems), Arm::all(&arguments.method, &models, settings, samples));
    Batch {
        name: String::new(),
        tasks,
        arms,
        samples,
        jobs,
        token_budget,
        limits: arguments.program.limits.get(),
    }
}

/// A file may gain tasks, methods and samples, but a run in it must not stand in for a different one.
fn belongs_to(batch: &Batch, problems: &[Problem]) -> impl Fn(&Trial) -> Result<()> {
    let by_name: BTreeMap<&String, &Problem> = batch.tasks.iter().zip(problems).collect();
    move |trial| {
        let (task, arm) = (&trial.score.task_id, &trial.score.arm);
        let is_same_arm = batch
            .arms
            .iter()
            .filter(|own| own.name == *arm)
            .all(|own| own.settings == trial.setup.settings && batch.limits == trial.limits);
        ensure!(is_same_arm, "{arm} was run with other settings. Give the same ones, or another --out");
        ensure!(
            by_name.get(task).is_none_or(|own| own.to_row() == trial.problem),
            "{task} was another task then. Give another --out"
        );
        Ok(())
    }
}

fn unfinished_calls(path: &PathBuf, earlier: &Index) -> Result<BTreeMap<Name, Vec<Call>>> {
    let mut known = BTreeMap::<Name, Vec<Call>>::new();
    for trial in earlier.failed_trials() {
        let trial = trial?;
        known.insert(files::name_of(&trial.score), trial.conversation);
    }
    let lines = BufReader::new(File::open(path)?).split(b'\n').map_while(Result::ok);
    for (name, number, call) in lines.filter_map(|line| serde_json::from_slice::<KeptCall>(&line).ok()) {
        if earlier.finished(&name).is_none() {
            let calls = known.entry(name).or_default();
            calls.truncate(number);
            calls.push(call);
        }
    }
    Ok(known)
}

pub async fn replay(files: &[PathBuf]) -> Result<Status> {
    let (index, mut python, mut all, mut differing) = (Index::of(files, |_| Ok(()))?, None, 0, 0);
    for trial in index.trials() {
        let trial = trial?;
        let (old, problem) = (&trial.score, trial.problem());
        if old.endpoint_failure.is_some() {
            continue;
        }
        python.take_if(|(limits, _)| *limits != trial.limits);
        let (_, python) = python.get_or_insert_with(|| (trial.limits, Python::new(trial.limits)));
        let batch = Batch {
            tasks: vec![old.task_id.clone()],
            arms: vec![trial.setup.clone()],
            limits: trial.limits,
            ..Batch::default()
        };
        let assignment = Assignment {
            batch: &batch,
            key: Key { task: 0, arm: 0, ..old.key },
            problem: &problem,
            known: trial.conversation.clone(),
        };
        let new = assignment.run(python, None::<&Client>, &Stint::new(&batch)).await?;
        all += 1;
        if (&new.code, new.score.passed, new.score.calls) != (&trial.code, old.passed, old.calls) {
            differing += 1;
            terminal::print(&terminal::plain(&format!(
                "was {}\nnow {}",
                report::line_about(old),
                report::line_about(&new.score)
            )))?;
        }
    }
    terminal::print(&format!(
        "{} of {} replayed as recorded",
        thousands(all - differing),
        count(all, "run")
    ))?;
    Ok(if differing == 0 { Status::AllPassed } else { Status::SomeFailed })
}
