//! The command's [`Runner`]: Python in child processes, which can be ended however stuck they are.
//!
//! A request is one line of JSON. Its answer is frames, each a kind, a 32-bit length and that many bytes.

mod child;
mod heap;
mod outbox;

use std::cell::RefCell;
use std::io;
use std::process::Stdio;
use std::time::Duration;

use blockwise_project::limits::Limits;
use blockwise_project::task::Task;
use blockwise_recording::{Decoder, Recording};
use blockwise_running::parser::{ParseRequest, Parser, RawAnswer};
use blockwise_running::runner::{Abort, EngineError, Job, Request, Runner, Tracing};
use blockwise_running::suite::Suite;
pub use child::serve;
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use crate::endpoint;

/// The child keeps its own time. After this much more silence, we conclude that it cannot.
const GRACE_SECONDS: u64 = 20;

/// The kinds of frame.
const BYTES: u8 = b'b';
const OUT_OF_TIME: u8 = b't';
const OUT_OF_MEMORY: u8 = b'm';
const OUT_OF_STACK: u8 = b's';
const CRASHED: u8 = b'c';
/// The answer is whole, and the child can take another request.
const READY: u8 = b'r';

pub struct Python {
    limits: Limits,
    /// Those without pytest and those with it. A run must not depend on what its process has served before.
    idle: [RefCell<Vec<Process>>; 2],
}

struct Process {
    _child: Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Python {
    pub fn new(limits: Limits) -> Self {
        Self { limits, idle: Default::default() }
    }

    async fn request(&self, request: &Request, seconds: u32) -> Result<RawAnswer, EngineError> {
        let pool = &self.idle[usize::from(request.uses_pytest())];
        let idle = pool.borrow_mut().pop();
        let started = idle.map_or_else(Process::start, Ok);
        let mut process =
            started.map_err(|error| EngineError(format!("Python could not be started: {error}")))?;
        let mut answer = RawAnswer::default();
        let patience = Duration::from_secs(u64::from(seconds) + GRACE_SECONDS);
        match process.ask(request, &mut answer, patience).await {
            Ok(()) => pool.borrow_mut().push(process),
            Err(error) if error.kind() == io::ErrorKind::TimedOut => {
                answer.1 = Some((Abort::Time, String::new()));
            }
            // It has ended, as it does after each request where it cannot fork.
            Err(_) => {}
        }
        Ok(answer)
    }
}

impl Process {
    fn start() -> io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command
            .arg("engine")
            .env_remove(endpoint::KEY_VARIABLE)
            .env_remove(endpoint::SECOND_KEY_VARIABLE)
            .kill_on_drop(true);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (requests, answers) =
            child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { _child: child, requests, answers: BufReader::new(answers) })
    }

    async fn ask(
        &mut self,
        request: &Request,
        (bytes, abort): &mut RawAnswer,
        patience: Duration,
    ) -> io::Result<()> {
        self.requests.write_all(format!("{}\n", serde_json::to_string(request)?).as_bytes()).await?;
        loop {
            let kind = tokio::time::timeout(patience, self.answers.read_u8()).await??;
            let mut frame = vec![0; self.answers.read_u32_le().await? as usize];
            self.answers.read_exact(&mut frame).await?;
            let reason = match kind {
                READY => return Ok(()),
                BYTES => {
                    bytes.extend(frame);
                    continue;
                }
                OUT_OF_TIME => Abort::Time,
                OUT_OF_MEMORY => Abort::Memory,
                OUT_OF_STACK => Abort::Stack,
                _ => Abort::Crash,
            };
            abort.get_or_insert((reason, String::from_utf8_lossy(&frame).into_owned()));
        }
    }
}

impl Parser for Python {
    async fn send(&self, request: ParseRequest) -> Result<RawAnswer, EngineError> {
        self.request(&Request::Parse(request), Limits::default().seconds).await
    }
}

impl Runner for Python {
    async fn discover(&self, task: &Task) -> Result<Suite, EngineError> {
        let (bytes, _) = self.request(&Request::Discover(task.clone()), self.limits.seconds).await?;
        // Source that breaks the parser has no tests, and running it says why.
        Ok(serde_json::from_slice(&bytes).unwrap_or_default())
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    async fn execute(&self, job: Job, tracing: Tracing) -> Result<Recording, EngineError> {
        let (log, abort) = self.request(&Request::Run(job.clone(), tracing), job.limits.seconds).await?;
        let mut decoder = Decoder::default();
        decoder.feed(&log);
        Ok(job.recording(decoder, abort))
    }
}
