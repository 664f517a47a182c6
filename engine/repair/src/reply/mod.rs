//! Reads what models write: verdicts, claims, questions, prose and code.

mod chunks;
pub mod claims;
mod edits;
mod example_calls;
pub mod hint;
pub mod imports;
pub mod layout;
mod leftovers;
pub mod markdown;
pub mod mentions;
mod merge;
pub mod program;
pub mod queries;
mod routing;
pub mod verdicts;

use blockwise_project::fences;
use blockwise_project::prose::looks_like_code;
use blockwise_project::text::is_name_character;

const REASONING_TAGS: [&str; 3] = ["think", "thinking", "reasoning"];

/// The reasoning that some models put in tags before their answer, and the answer. The opening tag
/// may be missing, and so may the closing one in a reply that is cut off or still arriving.
pub fn split_reasoning(reply: &str) -> (&str, &str) {
    let opened = REASONING_TAGS.iter().find_map(|tag| reply.trim_start().strip_prefix(&format!("<{tag}>")));
    let rest = opened.unwrap_or(reply);
    // A tag inside a fence, with none opened, is part of the program.
    let is_outside_code =
        |(before, _): &(&str, &str)| opened.is_some() || before.matches("```").count() % 2 == 0;
    match REASONING_TAGS.iter().find_map(|tag| rest.split_once(&format!("</{tag}>"))).filter(is_outside_code)
    {
        Some(parts) => parts,
        None if opened.is_some() => (rest, ""),
        None => ("", reply),
    }
}

pub fn without_reasoning(reply: &str) -> &str {
    split_reasoning(reply).1
}

/// What a reply says in words: no code, headings, questions or list of requirements.
pub fn prose(reply: &str) -> String {
    let answer = without_reasoning(reply);
    let has_fence = answer.contains("```") || answer.lines().any(fences::is_marker);
    let (mut is_code, mut is_listing) = (false, false);
    let mut lines = Vec::new();
    for line in answer.lines().take_while(|line| has_fence || !looks_like_code(line)) {
        if fences::is_marker(line) || line.matches("```").count() == 1 {
            lines.extend((!is_code).then(|| line.split("```").next().unwrap_or_default().trim_matches('~')));
            is_code = !is_code;
        } else if let Some((title, rest)) = heading(line).filter(|_| !is_code) {
            is_listing = title == "requirements";
            lines.extend((!is_listing).then_some(rest));
        } else if !is_code && !is_listing && !queries::is_query(line) {
            lines.push(line);
        }
    }
    lines.dedup_by(|line, before| line.trim().is_empty() && before.trim().is_empty());
    lines.join("\n").trim().to_owned()
}

/// The words before a reply's last code block. Those after it are about the new program.
pub fn diagnosis(reply: &str) -> String {
    let answer = without_reasoning(reply);
    let last = answer.match_indices("```").map(|(at, _)| at).step_by(2).last();
    prose(&answer[..last.unwrap_or(answer.len())])
}

/// The modules that a reply lists under its `Requirements` heading.
pub fn requirements(reply: &str) -> Vec<String> {
    let mut lines = without_reasoning(reply).lines();
    let Some((_, first)) = lines.by_ref().filter_map(heading).find(|(title, _)| title == "requirements")
    else {
        return Vec::new();
    };
    let listed = [first]
        .into_iter()
        .chain(lines.take_while(|line| heading(line).is_none() && !fences::is_marker(line)));
    let module = |item: &str| {
        let item = item.split(['(', '=', '>', '<']).next()?.trim_matches(|c: char| !is_name_character(c));
        let is_name = item.chars().all(|c| is_name_character(c) || ".-".contains(c));
        let is_nothing = ["none", "no", "python", "python3"].contains(&item.to_lowercase().as_str());
        (is_name && !is_nothing && item.starts_with(char::is_alphabetic)).then(|| item.replace('-', "_"))
    };
    listed.flat_map(|line| line.split(',')).filter_map(module).collect()
}

/// A heading's title in lower case, and what follows its colon on the same line.
fn heading(line: &str) -> Option<(String, &str)> {
    let (title, rest) = line.split_once(':').unwrap_or((line, ""));
    let bare = title.trim_matches(['#', '*', ' ']).to_lowercase();
    let is_ours = ["reasoning", "analysis", "requirements", "code"].contains(&bare.as_str());
    (is_ours || (line.starts_with("##") && rest.is_empty()))
        .then(|| (bare, rest.trim_start_matches(['*', ' '])))
}
