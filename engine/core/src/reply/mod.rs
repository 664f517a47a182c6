//! Reads what models write: verdicts on blocks, and code.

mod chunks;
pub mod fences;
pub mod program;
pub mod verdicts;

pub(crate) use chunks::looks_like_code;

/// The answer, without the reasoning that some models put before it. The opening tag may be missing.
pub fn without_reasoning(reply: &str) -> &str {
    match ["</think>", "</thinking>", "</reasoning>"].iter().find_map(|tag| reply.rsplit_once(tag)) {
        Some((_, answer)) => answer,
        None if reply.trim_start().starts_with("<think") => "",
        None => reply,
    }
}
