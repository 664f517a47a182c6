//! The `blockwise` command: the page's engine and methods, for files and data sets.

mod arguments;
mod ask;
mod batch;
mod classroom;
mod endpoint;
mod engine;
mod explain;
mod folder;
mod input;
mod inspection;
mod json_trace;
mod lab;
mod link;
mod mcp;
mod measure;
mod origin;
mod output;
mod repair;
mod secrets;
mod terminal;
mod test;
mod trace;

use std::process::ExitCode;

use arguments::Command;
use clap::Parser;

/// How a command ended. One that could not start is `BadInput` too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    AllPassed = 0,
    SomeFailed = 1,
    BadInput = 2,
}

impl Status {
    fn of(is_ok: bool) -> Self {
        if is_ok { Self::AllPassed } else { Self::SomeFailed }
    }
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Trace(arguments) => block_on(trace::run(&arguments)),
        Command::Test(arguments) => block_on(test::run(&arguments)),
        Command::Explain(arguments) => block_on(explain::run(&arguments)),
        Command::Ask(arguments) => block_on(ask::run(&arguments)),
        Command::Link(arguments) => block_on(link::run(&arguments)),
        Command::Mcp(arguments) => mcp::serve(&arguments),
        Command::Repair(arguments) => block_on(repair::run(&arguments)),
        Command::Measure(arguments) => block_on(measure::run(&arguments)),
        Command::Exercise(arguments) => block_on(classroom::exercise::run(&arguments)),
        Command::Mark(arguments) => block_on(classroom::mark::run(&arguments)),
        Command::Lab(command) => block_on(lab::run(&command)),
        Command::Engine => engine::serve(),
    };
    let status = result.unwrap_or_else(|error| {
        // Whoever reads our output, such as `head`, has seen enough.
        if error
            .downcast_ref::<std::io::Error>()
            .is_none_or(|error| error.kind() != std::io::ErrorKind::BrokenPipe)
        {
            eprintln!(
                "{} {}",
                console::style("error:").red().bold().for_stderr(),
                terminal::plain(&format!("{error:#}"))
            );
        }
        Status::BadInput
    });
    ExitCode::from(status as u8)
}

fn block_on(command: impl Future<Output = anyhow::Result<Status>>) -> anyhow::Result<Status> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(command)
}
