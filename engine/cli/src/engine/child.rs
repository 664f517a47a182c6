//! The child process. It starts an interpreter once, and gives each request a clean copy by forking.

use std::io::BufRead;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use blockwise_project::limits::Limits;
use blockwise_python::{Engine, Host, MemoryHost};
use blockwise_running::runner::Request;

use super::{CRASHED, OUT_OF_TIME, heap, outbox};
use crate::Status;

/// Python's recursion limit may be raised, and the interpreter recurses on this stack.
const STACK_BYTES: usize = 256 << 20;

/// Of the request that this copy answers.
static START: LazyLock<Instant> = LazyLock::new(Instant::now);
static TEST_STARTED_MS: AtomicU64 = AtomicU64::new(0);

pub fn serve() -> Result<Status> {
    std::panic::set_hook(Box::new(|info| outbox::exit(CRASHED, info.payload_as_str().unwrap_or("a panic"))));
    let server = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| {
        let engine = std::mem::ManuallyDrop::new(Engine::start());
        if cfg!(unix) {
            engine.warm_up();
        }
        let mut has_pytest = false;
        for line in std::io::stdin().lock().lines() {
            let request: Request = serde_json::from_str(&line?)?;
            if request.uses_pytest() && !std::mem::replace(&mut has_pytest, true) {
                engine.warm_up_pytest(Box::new(MemoryHost::default()));
            }
            in_a_copy(|| answer(&engine, &request))?;
        }
        Ok(Status::AllPassed)
    })?;
    server.join().map_err(|_| anyhow!("the engine failed"))?
}

struct Parent;

impl Host for Parent {
    fn write(&self, bytes: &[u8]) {
        outbox::write(bytes);
    }

    fn restart_clock(&self) {
        TEST_STARTED_MS.store(START.elapsed().as_millis() as u64, Relaxed);
        outbox::flush();
    }

    fn finish(&self) {
        outbox::exit(super::BYTES, "")
    }
}

fn answer(engine: &Engine, request: &Request) -> ! {
    let seconds =
        if let Request::Run(job, _) = request { job.limits.seconds } else { Limits::default().seconds };
    LazyLock::force(&START);
    std::thread::spawn(move || {
        let deadline = || Duration::from_millis(TEST_STARTED_MS.load(Relaxed) + 1000 * u64::from(seconds));
        while let Some(left) = deadline().checked_sub(START.elapsed()) {
            std::thread::sleep(left);
        }
        outbox::exit(OUT_OF_TIME, "");
    });
    heap::start_counting();
    match request {
        Request::Discover(task) => {
            outbox::write(serde_json::json!(blockwise_python::discover(task)).to_string().as_bytes());
        }
        Request::Parse(request) => outbox::write(&blockwise_python::parse(request)),
        Request::Run(job, tracing) => engine.run(job, *tracing, Box::new(Parent)),
    }
    outbox::exit(super::BYTES, "")
}

#[cfg(unix)]
fn in_a_copy(act: impl FnOnce()) -> std::io::Result<()> {
    // SAFETY: the only other thread is waiting to join this one, and holds no lock.
    let copy = unsafe { libc::fork() };
    if copy == 0 {
        act();
    }
    let mut status = 0;
    // SAFETY: `status` outlives the call.
    if copy < 0 || unsafe { libc::waitpid(copy, &raw mut status, 0) } < 0 {
        return Err(std::io::Error::last_os_error());
    }
    match libc::WIFSIGNALED(status).then(|| libc::WTERMSIG(status)) {
        // Rust aborts on a stack overflow.
        Some(libc::SIGABRT | libc::SIGSEGV | libc::SIGBUS) => outbox::send(super::OUT_OF_STACK, &[])?,
        Some(signal) => outbox::send(CRASHED, format!("it was ended by signal {signal}").as_bytes())?,
        None => {}
    }
    outbox::send(super::READY, &[])
}

/// With no `fork`, the process itself is the copy, and ends with its one answer.
#[cfg(not(unix))]
fn in_a_copy(act: impl FnOnce()) -> std::io::Result<()> {
    act();
    Ok(())
}
