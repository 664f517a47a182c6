//! `blockwise mcp`: the tools that a coding agent is offered. Programs run in child processes whose output is part of
//! their recording, so nothing but the protocol reaches standard output.

mod answers;
mod pages;
mod patching;
mod requests;
mod workspace;

use std::rc::Rc;

use anyhow::Result;
use clap::Args;
use futures::lock::Mutex;
use requests::{AboutProject, AboutTest, Ask, ReadFile, TryPatch};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{Implementation, ServerCapabilities, ServerConfig};
use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use workspace::Workspace;

use crate::Status;
use crate::arguments::LimitArguments;
use crate::link::Site;
use crate::secrets;

const INSTRUCTIONS: &str = "Blockwise runs this folder's Python tests in a sandbox and records every step, so that you can \
    look values up in place of guessing them. Start with run_tests. Then get the evidence of a failing test, ask about its \
    steps, and check your fix with try_patch. Nothing is ever written to disk. Only the standard library and pytest are there.";

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    site: Site,
    #[command(flatten)]
    limits: LimitArguments,
}

#[derive(Clone)]
struct Server(Rc<Mutex<Workspace>>);

pub fn serve(Arguments { site, limits }: &Arguments) -> Result<Status> {
    let server = Server(Rc::new(Mutex::new(Workspace::new(limits.get(), site.clone())?)));
    let serving = async {
        server.serve(rmcp::transport::stdio()).await?.waiting().await?;
        Ok(Status::AllPassed)
    };
    crate::block_on(tokio::task::LocalSet::new().run_until(serving))
}

/// An agent's model is on someone else's computer, so no key goes into an answer.
fn reply(answer: Result<String>, page: Option<usize>) -> Result<String, String> {
    let text = answer.map_err(|error| pages::clipped(&secrets::without_keys(&format!("{error:#}"))))?;
    pages::page_of(&secrets::without_keys(&text), page.unwrap_or(1))
}

#[tool_router]
impl Server {
    /// Runs the project's tests (pytest, unittest, doctests or bare asserts), or its script if it has none. Lists each test that does not pass.
    #[tool(annotations(read_only_hint = true))]
    async fn run_tests(&self, Parameters(request): Parameters<AboutProject>) -> Result<String, String> {
        reply(self.0.lock().await.tests(&request.project).await, request.page)
    }

    /// Names the common mistakes that the recordings show, the likeliest cause first. Many bugs are of no known kind.
    #[tool(annotations(read_only_hint = true))]
    async fn findings(&self, Parameters(request): Parameters<AboutProject>) -> Result<String, String> {
        reply(self.0.lock().await.findings(&request.project).await, request.page)
    }

    /// Shows what one test's run really did: the steps that led to its result with their values, and what each helper returned.
    #[tool(annotations(read_only_hint = true))]
    async fn evidence(&self, Parameters(request): Parameters<AboutTest>) -> Result<String, String> {
        reply(self.0.lock().await.evidence(&request).await, request.page)
    }

    /// Answers a question from the recording of one test's run. Step numbers are those of that test.
    #[tool(annotations(read_only_hint = true))]
    async fn ask(&self, Parameters(request): Parameters<Ask>) -> Result<String, String> {
        reply(self.0.lock().await.ask(&request).await, request.run.page)
    }

    /// Gives one of the project's files with line numbers, or lists them all.
    #[tool(annotations(read_only_hint = true))]
    async fn read_file(&self, Parameters(request): Parameters<ReadFile>) -> Result<String, String> {
        reply(self.0.lock().await.read_file(&request).await, request.page)
    }

    /// Applies a change in memory, and runs all the tests on it. It goes on the files as they are on disk or, with `patched`, on top of the last patch. Tests cannot be changed. Gives what it mends and breaks, and its diff.
    #[tool(annotations(read_only_hint = true))]
    async fn try_patch(&self, Parameters(request): Parameters<TryPatch>) -> Result<String, String> {
        reply(self.0.lock().await.try_patch(&request).await, request.page)
    }

    /// Makes a link that opens one test's run in the Blockwise page at its failing step, for a person to step through. It holds only the files that the run needs.
    #[tool(annotations(read_only_hint = true))]
    async fn link(&self, Parameters(request): Parameters<AboutTest>) -> Result<String, String> {
        // A link is of no use in parts.
        let packed = self.0.lock().await.link(&request).await;
        packed.or_else(|error| reply(Err(error), None))
    }
}

#[tool_handler]
impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("blockwise", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }
}
