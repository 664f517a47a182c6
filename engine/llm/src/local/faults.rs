//! What can go wrong with a model in the browser, in words that say what to do.

use blockwise_project::text::{clip_middle, one_line};
use blockwise_repair::model::{ModelError, ModelErrorKind};

use super::files::{MAX_BYTES, size};

const LONGEST_CAUSE: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    NoAddress,
    Unreachable,
    Status(u16),
    CutDownload,
    UnreadableFile,
    NoModel,
    TooLarge(u64),
    LargerThanAgreed,
    DiskFull,
    NoStorage,
    Gone(String),
    /// With the runtime's own words.
    NoRuntime(String),
    OutOfMemory,
    Damaged(String),
    TooLong(usize),
    Failed(String),
}

impl Fault {
    /// From the runtime's error, and what llama.cpp logged before it.
    pub fn of_loading(error: &str, log: &str) -> Self {
        match log
            .lines()
            .find_map(|line| line.split_once("error loading model: ").or(line.split_once("gguf_init_from")))
        {
            _ if error.contains("llama") && (error.contains("download") || error.contains("HTTP"))
                || error.contains("offline") =>
            {
                Self::NoRuntime(error.to_owned())
            }
            _ if lacks_memory(error) || lacks_memory(log) => Self::OutOfMemory,
            Some((_, cause)) => Self::Damaged(cause.to_owned()),
            None => Self::Failed(error.to_owned()),
        }
    }

    pub fn of_call(error: &str, log: &str, context: usize) -> Self {
        if error.contains("context size") {
            Self::TooLong(context)
        } else if lacks_memory(error) || lacks_memory(log) {
            Self::OutOfMemory
        } else {
            Self::Failed(error.to_owned())
        }
    }

    pub fn message(&self) -> String {
        let short = |cause: &str| clip_middle(&one_line(cause), LONGEST_CAUSE);
        match self {
            Self::NoAddress => "That is not a web address. It should look like https://example.org/model.gguf.".to_owned(),
            Self::Unreachable => "The file could not be reached. Check your network and the address. Its server must also allow other sites to fetch it; if it does not, save the file and choose it from your disk.".to_owned(),
            Self::Status(status) => format!("The file's server answered HTTP {status}. Check the address, and that the file needs no sign-in."),
            Self::CutDownload => "The download broke off, and nothing of it was kept. Check your network, and try again.".to_owned(),
            Self::UnreadableFile => "The file could not be read to its end, and nothing of it was kept.".to_owned(),
            Self::NoModel => "That file is not a model in the GGUF format.".to_owned(),
            Self::TooLarge(bytes) => format!("That file has {}, and a browser can run one of {} at most.", size(*bytes), size(MAX_BYTES)),
            Self::LargerThanAgreed => "The file is larger than the size that you agreed to, so its download was stopped. Enter its address to see its size.".to_owned(),
            Self::DiskFull => "There is no room for the model in this browser's storage. Free some disk space, or delete another model. A private window has little room.".to_owned(),
            Self::NoStorage => "This browser gives the page no storage for a model. The page must be on https, with site data allowed.".to_owned(),
            Self::Gone(name) => format!("{name} is no longer stored in this browser. Get it again under Model."),
            Self::NoRuntime(cause) => format!("The model's runtime could not be fetched: {}.", short(cause)),
            Self::OutOfMemory => "There is too little memory for this model. Close other tabs, or choose a smaller one.".to_owned(),
            Self::Damaged(cause) => format!("The model's file is cut off, damaged, or of a kind that cannot be run here ({}).", short(cause)),
            Self::TooLong(context) => super::too_long(*context).message,
            Self::Failed(cause) => format!("The model stopped with an error: {}", short(cause)),
        }
    }
}

impl From<Fault> for ModelError {
    fn from(fault: Fault) -> Self {
        let kind = match fault {
            Fault::TooLong(_) => ModelErrorKind::PromptTooLong,
            Fault::Failed(_) => ModelErrorKind::Other,
            _ => ModelErrorKind::UnknownModel,
        };
        Self::new(kind, fault.message())
    }
}

fn lacks_memory(text: &str) -> bool {
    let text = text.to_lowercase();
    [
        "out of memory",
        "bad_alloc",
        "to allocate",
        "cannot allocate",
        "could not allocate",
        "(oom)",
        "enlarge memory",
    ]
    .iter()
    .any(|words| text.contains(words))
}
