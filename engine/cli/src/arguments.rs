//! The command line's grammar, and its help.

use std::path::PathBuf;

use blockwise_lab::dataset::mapping::FIELDS;
use blockwise_llm::{DEFAULT_STALL_SECONDS, Dialect};
use blockwise_project::limits::Limits;
use blockwise_repair::methods::{Method, Settings};
use blockwise_repair::model::Effort;
use blockwise_repair::trace::Granularity;
use clap::builder::{PossibleValuesParser, RangedI64ValueParser, TypedValueParser};
use clap::{Args, Parser, ValueEnum};

const EXAMPLES: &str = "\
Examples:
  blockwise trace total.py --tests tests.py
  blockwise test tasks.jsonl --out results.jsonl
  blockwise repair total.py --tests tests.py --method ldb --endpoint localhost:8080 --model local

Exit status: 0 if all passed, 1 if some did not, 2 for bad usage or input.";

const TRACE_EXAMPLES: &str = "\
Examples:
  blockwise trace total.py --tests tests.py      the first failing test, block by block
  blockwise trace total.py --format inline       the source, with each line's values
  blockwise trace shop/ --test 3                 a whole project, through all its files
  blockwise trace greet.py -- Ada --loud         with arguments for sys.argv
  blockwise trace ask.py --stdin answers.txt --format json";

const ASK_EXAMPLES: &str = "\
Examples:
  blockwise ask shop/ why                              the steps that the failure depended on
  blockwise ask shop/ 'history self.total'
  blockwise ask shop/ 'value len(items) at step 12'
  blockwise ask shop/ 'call at step 12' --test 3";

const TEST_EXAMPLES: &str = "\
Examples:
  blockwise test total.py --tests tests.py
  blockwise test ldb-humaneval-seeds.jsonl --out results.jsonl
  blockwise test humanevalfix.jsonl --only Python/3 --only Python/9";

const REPAIR_EXAMPLES: &str = "\
Examples:
  blockwise repair total.py --tests tests.py --endpoint ollama --model qwen2.5-coder > fix.diff
  blockwise repair total.py --tests tests.py --endpoint paste
  blockwise repair total.py --tests tests.py --endpoint none
  blockwise repair shop/ --endpoint ollama --model qwen2.5-coder | patch -p0
  blockwise repair gcd.cpp --tests tests.py --endpoint http://localhost:8080/v1
  BLOCKWISE_API_KEY=... blockwise repair humaneval.jsonl --method pycapsule \\
      --endpoint openai --model NAME --out results.jsonl

The key comes from BLOCKWISE_API_KEY. Your files are never changed: the repair is printed as a diff.";

/// Runs Python block by block with its real values, and has a model repair it from that recording
#[derive(Parser)]
#[command(name = "blockwise", version, after_help = EXAMPLES, max_term_width = 110)]
pub enum Command {
    /// Run a program, and print what it did
    #[command(after_help = TRACE_EXAMPLES)]
    Trace(Trace),
    /// Grade a program, or each program of a data set, by all its tests
    #[command(after_help = TEST_EXAMPLES)]
    Test(Batch),
    /// Name the mistakes in a program, or in each of a data set, with no model
    #[command(after_help = "Example:\n  blockwise explain total.py --tests tests.py")]
    Explain(Batch),
    /// Put a question to the recording of a run
    #[command(after_help = ASK_EXAMPLES)]
    Ask(crate::ask::Arguments),
    /// Print a link that opens a program in the page, at its failing step
    #[command(after_help = "Example:\n  blockwise link shop/ --base https://example.org/blockwise/")]
    Link(crate::link::Arguments),
    /// Serve this folder's tests and recordings to a coding agent, over the Model Context Protocol
    Mcp(crate::mcp::Arguments),
    /// Have a model repair, write or translate a program, or each of a data set
    #[command(after_help = REPAIR_EXAMPLES)]
    Repair(Repair),
    /// Measure, with no model, how well bugs with known fixes are located, and repaired by search
    #[command(after_help = "Example:\n  blockwise measure humanevalfix.jsonl")]
    Measure(Batch),
    /// Propose tests from a right solution, and write the exercise for students
    #[command(after_help = "Example:\n  blockwise exercise solution.py --out week1.blockwise.json")]
    Exercise(crate::classroom::exercise::Arguments),
    /// Mark a class's submissions, from a folder or a zip
    #[command(
        after_help = "Example:\n  blockwise mark submissions.zip --tests week1.blockwise.json --csv marks.csv"
    )]
    Mark(crate::classroom::mark::Arguments),
    /// Compare methods on a data set, and gather the data of NExT's self-training
    #[command(subcommand)]
    Lab(crate::lab::Command),
    /// The child process that runs Python
    #[command(hide = true)]
    Engine,
}

#[derive(Args, Clone)]
pub struct Program {
    /// A Python file, a project's folder or zip, or a notebook. `test`, `explain` and `repair` also take a data set, and
    /// `repair` takes C++
    #[arg(value_name = "PATH")]
    pub file: PathBuf,
    /// The program's tests. For a data set in C++, the same data set in Python. For samples, their tasks
    #[arg(long, value_name = "FILE")]
    pub tests: Option<PathBuf>,
    /// What the program reads as its input
    #[arg(long, value_name = "FILE")]
    pub stdin: Option<PathBuf>,
    /// A module or data file to put beside the program. May be repeated
    #[arg(long = "file", value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The file of a project to run, by its path there [default: main.py, or the likeliest]
    #[arg(long, value_name = "FILE")]
    pub main: Option<String>,
    /// Read a data set's field THEIRS as task_id, description, code, tests, suite or bug_type. May be repeated
    #[arg(long = "field", value_name = "OURS=THEIRS", value_parser = mapped_field)]
    pub fields: Vec<(String, String)>,
    /// The program's arguments, for sys.argv
    #[arg(last = true, value_name = "ARGUMENT")]
    pub argv: Vec<String>,
    #[command(flatten)]
    pub limits: LimitArguments,
}

impl Program {
    /// Every path that is read.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.file].into_iter().chain(&self.tests).chain(&self.stdin).chain(&self.files)
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Limits of one run")]
pub struct LimitArguments {
    /// Recorded steps
    #[arg(long, value_name = "N", default_value_t = Limits::default().steps, value_parser = up_to(Limits::CEILING.steps))]
    steps: u32,
    /// Time
    #[arg(long, value_name = "N", default_value_t = Limits::default().seconds, value_parser = up_to(Limits::CEILING.seconds))]
    seconds: u32,
    /// Output
    #[arg(long, value_name = "N", default_value_t = Limits::default().output_bytes, value_parser = up_to(Limits::CEILING.output_bytes))]
    output_bytes: u32,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// LDB's: each block between the variables before and after it
    Blocks,
    /// NExT's: the source, with what each line changed in a comment
    Inline,
    /// Every step
    Json,
    /// The first request of our own method, to paste into any chat
    Evidence,
}

#[derive(Args)]
pub struct Trace {
    #[arg(long, value_enum, default_value_t = Format::Blocks)]
    pub format: Format,
    /// Which test to trace, by its number from 1 or its name [default: the first that fails; for evidence, the shortest that fails, which is the one that a repair studies]
    #[arg(long, value_name = "NUMBER|ID")]
    pub test: Option<String>,
    /// What one block is
    #[arg(long, default_value = "block", value_parser = one_of::<Granularity>())]
    pub granularity: Granularity,
    /// The most blocks to print, half from each end
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = up_to(u32::MAX))]
    pub blocks: u32,
    /// Characters to a value [default: 100 for blocks, else 10000]
    #[arg(long, value_name = "N", value_parser = up_to(u32::MAX))]
    pub value_length: Option<u32>,
    #[command(flatten)]
    pub program: Program,
}

#[derive(Args)]
pub struct Batch {
    /// Write one JSON line for each task
    #[arg(long, value_name = "RESULTS.jsonl")]
    pub out: Option<PathBuf>,
    /// Only the task with this id. May be repeated
    #[arg(long, value_name = "ID")]
    pub only: Vec<String>,
    /// Tasks at a time [default: one for each core, or 1 with a model]
    #[arg(long, value_name = "N", value_parser = up_to(256))]
    pub jobs: Option<u32>,
    #[command(flatten)]
    pub program: Program,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum DialectArgument {
    /// OpenAI's Chat Completions
    Chat,
    /// Anthropic's Messages
    Messages,
}

#[derive(Args)]
pub struct Repair {
    /// A URL; a preset (openai, anthropic, gemini, openrouter, groq, deepseek, ollama, lmstudio,
    /// llama.cpp, vllm); `paste`, to carry each prompt to any chat yourself; or `none`, for the search alone
    #[arg(long, value_name = "URL")]
    pub endpoint: String,
    /// As the endpoint knows it
    #[arg(long, value_name = "NAME", default_value = "", hide_default_value = true)]
    pub model: String,
    /// [default: what the URL shows, or else chat]
    #[arg(long, value_enum)]
    pub dialect: Option<DialectArgument>,
    /// Give up a call when the endpoint has sent nothing for this long
    #[arg(long, value_name = "N", default_value_t = DEFAULT_STALL_SECONDS, value_parser = up_to(86_400))]
    pub stall_seconds: u32,
    /// What the program should do. With an empty file, the model writes it
    #[arg(long, value_name = "TEXT")]
    pub description: Option<String>,
    /// A right program, such as the teacher's. The search runs it on further inputs, and no model sees it
    #[arg(long, value_name = "FILE")]
    pub solution: Option<PathBuf>,
    /// Print every request and reply
    #[arg(long, short)]
    pub verbose: bool,
    #[command(flatten)]
    pub batch: Batch,
    #[command(flatten)]
    pub method: MethodArguments,
}

#[derive(Args)]
#[command(next_help_heading = "Method (a number that is not given is the method's own)")]
pub struct MethodArguments {
    /// [default: grounded, or ldb with --granularity]
    #[arg(long, ignore_case = true, value_parser = one_of::<Method>())]
    method: Option<Method>,
    /// Go straight to the model, without grounded's search of small edits
    #[arg(long)]
    no_search: bool,
    /// Leave out NExT's worked examples, for a model that has been tuned for it
    #[arg(long)]
    no_examples: bool,
    /// Rounds of repair; 0 grades the first program as it is [grounded: 6; ldb, plain: 10; pycapsule: 5; next: 1]
    #[arg(long, value_name = "N")]
    rounds: Option<u32>,
    /// NExT's tries in a round [32]
    #[arg(long, value_name = "N", value_parser = up_to(1000))]
    samples: Option<u32>,
    /// [grounded: 0, and 0.7 after a fresh start; ldb, plain: 0; pycapsule: 0.7; next: 0.8]
    #[arg(long, value_name = "T", value_parser = temperature)]
    temperature: Option<f64>,
    /// What LDB's model judges as one block [block]
    #[arg(long, value_parser = one_of::<Granularity>())]
    granularity: Option<Granularity>,
    /// How many blocks or lines of a trace are shown [grounded: 16; ldb: 10, or 50 lines]
    #[arg(long, value_name = "N", value_parser = up_to(1000))]
    blocks: Option<u32>,
    /// Characters to a value [grounded, ldb: 100; next: 10000]
    #[arg(long, value_name = "N", value_parser = up_to(u32::MAX))]
    value_length: Option<u32>,
    /// Tokens that a request is fitted into [grounded, ldb, plain: 3097; others: 7000]
    #[arg(long, value_name = "N", value_parser = up_to(u32::MAX))]
    prompt_tokens: Option<u32>,
    /// The most tokens in a reply [no cap]
    #[arg(long, value_name = "N", value_parser = up_to(u32::MAX))]
    reply_tokens: Option<u32>,
    /// The most tokens for one task [200000]
    #[arg(long, value_name = "N", value_parser = up_to(u32::MAX))]
    token_budget: Option<u32>,
    /// How much a model that can reason should do so [its own]
    #[arg(long, value_parser = one_of::<Effort>())]
    effort: Option<Effort>,
}

pub fn up_to(most: u32) -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=i64::from(most))
}

pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: strum::VariantNames + std::str::FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse::<T>())
}

fn mapped_field(text: &str) -> Result<(String, String), String> {
    let names = FIELDS.map(|(name, _)| name);
    let pair = text.split_once('=').filter(|(ours, _)| names.contains(ours));
    pair.map(|(ours, theirs)| (ours.to_owned(), theirs.to_owned()))
        .ok_or(format!("it must be OURS=THEIRS, where OURS is one of {}", names.join(", ")))
}

pub fn temperature(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number| (0.0..=2.0).contains(number)).ok_or("it must be a number from 0 to 2")
}

impl Batch {
    pub fn jobs_or_cores(&self) -> usize {
        jobs_or_cores(self.jobs)
    }
}

pub fn jobs_or_cores(jobs: Option<u32>) -> usize {
    jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, Into::into), |jobs| jobs as usize)
}

impl LimitArguments {
    pub fn get(&self) -> Limits {
        Limits { steps: self.steps, seconds: self.seconds, output_bytes: self.output_bytes }
    }
}

impl From<DialectArgument> for Dialect {
    fn from(dialect: DialectArgument) -> Self {
        match dialect {
            DialectArgument::Chat => Self::Chat,
            DialectArgument::Messages => Self::Messages,
        }
    }
}

impl MethodArguments {
    pub fn settings(&self) -> Settings {
        let Self {
            method,
            no_search,
            no_examples,
            granularity,
            rounds,
            samples,
            temperature,
            blocks,
            value_length,
            prompt_tokens,
            reply_tokens,
            token_budget,
            effort,
        } = *self;
        Settings {
            method: method.or(granularity.map(|_| Method::Ldb)).unwrap_or_default(),
            skips_search: no_search,
            skips_examples: no_examples,
            granularity: granularity.unwrap_or_default(),
            rounds,
            samples,
            temperature,
            blocks,
            value_length,
            prompt_tokens,
            reply_tokens,
            token_budget,
            effort,
        }
    }
}
