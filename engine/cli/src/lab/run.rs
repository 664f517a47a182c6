//! `blockwise lab run` and `replay`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use blockwise_lab::batch::{self, Arm, Batch};
use blockwise_lab::batch_run::{BatchRun, Score};
use blockwise_lab::dataset::{Dataset, Problem};
use blockwise_lab::progress::BatchProgress;
use blockwise_lab::scheduler::{self, Frontend, Halt, Scheduler};
use blockwise_llm::Client;
use blockwise_project::text::{count, thousands};
use blockwise_repair::methods::Settings;
use indicatif::ProgressBar;

use super::files::Index;
use super::store::{FileStore, name_in};
use super::{Run, prompts, report};
use crate::engine::Python;
use crate::{Status, endpoint, input, terminal};

struct Terminal {
    start: Instant,
    bar: ProgressBar,
}

impl Frontend for Terminal {
    fn now(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    /// The user pauses the command by ending it.
    fn is_paused(&self) -> bool {
        false
    }

    fn show_progress(&self, progress: BatchProgress) {
        self.bar.set_message(format!("{} tokens", thousands(progress.tokens)));
    }

    fn show_score(&self, score: Score) {
        self.bar.suspend(|| terminal::tell(&report::line_about(&score)));
        self.bar.inc(1);
    }
}

pub async fn run(arguments: &Run) -> Result<Status> {
    let (mut dataset, _) = input::problems(&arguments.program, &arguments.only).await?;
    crate::batch::name_bad_rows(&dataset, &arguments.program.file)?;
    dataset.problems =
        Dataset::first_tasks(&dataset.problems, arguments.tasks.map_or(usize::MAX, |most| most as usize));
    let (problems, clients) = (&dataset.problems, clients(arguments)?);
    let mut batch = batch_of(arguments, problems, &clients);
    let edited = arguments.prompts.as_deref().map(prompts::read).transpose()?.unwrap_or_default();
    batch.arms = Arm::priced_and_varied(batch.arms, [arguments.prices, arguments.second_prices], &edited);
    let is_varied = batch.arms.iter().any(|arm| !arm.prompts.is_empty());
    ensure!(
        is_varied || arguments.prompts.is_none(),
        "no prompt that these methods send to a model is edited in --prompts"
    );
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
    let api_keys = clients.iter().map(|client| &*client.endpoint.key).collect();
    let store = FileStore::open(&arguments.out, &batch, problems, &earlier, api_keys)?;
    let positions = batch.positions().filter(|position| is_ours(position.task));
    let queue = scheduler::queue(positions, |position| earlier.score(&name_in(&batch, position)));
    let frontend = Terminal { start: Instant::now(), bar: terminal::progress_bar(queue.len()) };
    let python = Python::new(batch.limits);
    let scheduler =
        Scheduler { batch: &batch, runner: &python, models: &clients, store: &store, frontend: &frontend };
    let stop = scheduler.run(&queue, BatchProgress::of(earlier.scores())).await;
    frontend.bar.finish_and_clear();

    let all = Index::of(&paths, |_| Ok(()))?;
    let status = report::print(&all)?;
    let unfinished = queue.iter().filter(|&&position| !all.is_finished(&name_in(&batch, position))).count();
    let rest = format!("{} unfinished: the same command goes on from here.", count(unfinished, "run"));
    match stop.halt {
        None if unfinished == 0 => store.remove_spent_calls()?,
        None => eprintln!("The endpoint failed. {rest}"),
        Some(Halt::OutOfTokens) => eprintln!("{} {rest}", Halt::OutOfTokens),
        Some(halt) => bail!("{halt} {rest}"),
    }
    Ok(if dataset.bad_rows.is_empty() { status.max(Status::of(unfinished == 0)) } else { Status::BadInput })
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

fn batch_of(arguments: &Run, problems: &[Problem], clients: &[Client]) -> Batch {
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
        effort: arguments.effort,
        ..Settings::default()
    };
    let models: Vec<(bool, String)> = clients
        .iter()
        .enumerate()
        .map(|(place, client)| (place > 0, client.endpoint.model.clone()))
        .collect();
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
fn belongs_to(batch: &Batch, problems: &[Problem]) -> impl Fn(&BatchRun) -> Result<()> {
    let by_name: BTreeMap<&String, &Problem> = batch.tasks.iter().zip(problems).collect();
    move |run| {
        let (task, arm) = (&run.score.task_id, &run.score.arm);
        let is_same_arm =
            batch.arms.iter().filter(|known| known.name == *arm).all(|known| known.is_like(&run.setup));
        ensure!(
            is_same_arm && batch.limits == run.limits,
            "{arm} was run with other settings. Give the same ones, or another --out"
        );
        ensure!(
            by_name.get(task).is_none_or(|problem| is_task_of(run, problem)),
            "{task} was another task then. Give another --out"
        );
        Ok(())
    }
}

/// A run that version 1 made has its imports untraced, and is of the same task all the same.
fn is_task_of(run: &BatchRun, problem: &Problem) -> bool {
    let mut problem = problem.clone();
    problem.task.project.untraced_imports = run.problem().task.project.untraced_imports;
    problem.to_row() == run.problem
}

pub async fn replay(files: &[PathBuf]) -> Result<Status> {
    let (index, mut python, mut all, mut differing) = (Index::of(files, |_| Ok(()))?, None, 0, 0);
    for run in index.runs() {
        let run = run?;
        if !run.score.is_finished() {
            continue;
        }
        python.take_if(|(limits, _)| *limits != run.limits);
        let (_, python) = python.get_or_insert_with(|| (run.limits, Python::new(run.limits)));
        let new = scheduler::replay(&run, python).await?;
        all += 1;
        if !new.ends_like(&run) {
            differing += 1;
            terminal::print(&terminal::plain(&format!(
                "was {}\nnow {}",
                report::line_about(&run.score),
                report::line_about(&new.score)
            )))?;
        }
    }
    terminal::print(&format!(
        "{} of {} replayed as recorded",
        thousands(all - differing),
        count(all, "run")
    ))?;
    Ok(Status::of(differing == 0))
}
