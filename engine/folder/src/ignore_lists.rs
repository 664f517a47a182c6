//! What a folder's own `.gitignore` files leave out.

use std::collections::BTreeMap;

use gix_ignore::glob::Pattern;
use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::wildmatch::Mode;

use crate::path;

pub const IGNORE_LIST: &str = ".gitignore";

/// By the folder that each is in, which is empty at the top.
#[derive(Default)]
pub struct IgnoreLists(BTreeMap<String, Vec<Pattern>>);

impl IgnoreLists {
    pub fn add(&mut self, folder: &str, list: &[u8]) {
        let patterns = gix_ignore::parse(list, false).map(|(pattern, ..)| pattern);
        self.0.insert(folder.to_owned(), patterns.collect());
    }

    /// The last pattern that matches decides, and a nearer list comes later. The folders above it are not judged.
    pub fn ignores(&self, path: &str, is_folder: bool) -> bool {
        let starts = path.rmatch_indices('/').map(|(at, _)| at + 1).chain([0]);
        let mut verdicts = starts.filter_map(|start| {
            let (patterns, inner) = (self.0.get(&path[..start.saturating_sub(1)])?, &path[start..]);
            let name_at = Some(inner.len() - path::split(inner).1.len());
            let matches = |pattern: &&Pattern| {
                let (case, mode) = (Case::Sensitive, Mode::NO_MATCH_SLASH_LITERAL);
                pattern.matches_repo_relative_path(inner.into(), name_at, Some(is_folder), case, mode)
            };
            patterns.iter().rfind(matches).map(|pattern| !pattern.is_negative())
        });
        verdicts.next() == Some(true)
    }
}
