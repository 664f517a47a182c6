//! Which of a project's files each of a reply's code blocks is meant for.
//!
//! A block's own title decides, such as a line that is only a path. Failing that it goes to the file that
//! defines the same names, and last to the file that the words above it mention.

use blockwise_project::fences::Fence;
use blockwise_project::paths::file_name;
use blockwise_project::project::{File, FileKind};
use blockwise_project::text::{is_name_character, words};
use blockwise_running::parser::Parser;
use blockwise_running::runner::EngineError;

use super::chunks::{self, Chunk, Chunks};
use super::program::Context;

/// What may stand beside a path in a title.
const TITLE_WORDS: &str =
    "file filename name path title python py in the updated corrected fixed new code for of version";

pub struct Router<'a, 'b> {
    context: &'b Context<'a>,
    /// Every Python file with its statements: the shown ones, the rest of the code, and last the tests.
    files: Vec<(File<'a>, Vec<Chunk>)>,
}

impl<'a, 'b> Router<'a, 'b> {
    pub async fn new(parser: &impl Parser, context: &'b Context<'a>) -> Result<Self, EngineError> {
        let mut files = context.code_files();
        files.extend(context.project.files_of_kind(FileKind::Tests));
        let parsed = parser.parse_each(&Vec::from_iter(files.iter().map(|file| &**file.text))).await?;
        let files = files
            .into_iter()
            .zip(parsed)
            .map(|(file, statements)| (file, Chunks::new(file.text, statements).all));
        Ok(Self { context, files: files.collect() })
    }

    /// Each file with its blocks, in the reply's order. Some may be test files.
    pub async fn by_file(
        &self,
        parser: &impl Parser,
        fences: Vec<(Option<File<'a>>, Fence)>,
    ) -> Result<Vec<(File<'a>, Vec<Fence>)>, EngineError> {
        let (mut routed, mut strays) = (Vec::new(), Vec::new());
        let only = (!self.context.project.has_modules()).then(|| self.context.project.main_file());
        for (title, fence) in fences {
            if let Some(file) = only.or(title) {
                routed.push((file, fence));
                continue;
            }
            let mention = fence.heading.iter().rev().find_map(|line| self.only_file_in(line));
            let pieces = self.by_owner(&fence, Chunks::parse(parser, &fence.code).await?.all, mention);
            match mention.filter(|file| file.kind == FileKind::Code) {
                _ if !pieces.is_empty() => routed.extend(pieces),
                Some(file) if fence.code.lines().count() > 1 || imports_other(&fence.code, file) => {
                    routed.push((file, fence));
                }
                _ => strays.push(fence),
            }
        }
        // Beside blocks that belong somewhere, the others are examples.
        if routed.is_empty() {
            routed.extend(strays.into_iter().map(|fence| (self.likeliest(), fence)));
        }
        let mut files: Vec<(File<'a>, Vec<Fence>)> = Vec::new();
        for (file, fence) in routed {
            match files.iter_mut().find(|(other, _)| other.id == file.id) {
                Some((_, fences)) => fences.push(fence),
                None => files.push((file, vec![fence])),
            }
        }
        Ok(files)
    }

    fn likeliest(&self) -> File<'a> {
        let defines_entry =
            |chunk: &Chunk| chunk.is_definition() && chunk.defined_name() == self.context.entry;
        let owner = self.files.iter().find(|(_, chunks)| chunks.iter().any(defines_entry));
        owner.map_or(self.context.shown[0], |(file, _)| *file)
    }

    /// By its whole path, or else by its name alone.
    fn file_called(&self, word: &str) -> Option<File<'a>> {
        let mut files = self.files.iter().map(|(file, _)| *file);
        files
            .clone()
            .find(|file| file.path == word)
            .or_else(|| files.find(|file| file_name(file.path) == file_name(word)))
    }

    /// None if the line names no file, or several.
    pub fn only_file_in(&self, line: &str) -> Option<File<'a>> {
        let mut named = words_of(line).filter_map(|word| self.file_called(word));
        let first = named.next()?;
        named.all(|other| other.id == first.id).then_some(first)
    }

    /// The file that a line names, if it says nothing else.
    fn title_of(&self, line: &str) -> Option<File<'a>> {
        let is_filler = |word: &str| TITLE_WORDS.split(' ').any(|filler| word.eq_ignore_ascii_case(filler));
        let is_bare = words_of(line).all(|word| is_filler(word) || self.file_called(word).is_some());
        self.only_file_in(line).filter(|_| is_bare)
    }

    /// A block cut at each comment that is a title, since a model may put all its files in one.
    pub fn sections(&self, fence: &Fence) -> Vec<(Option<File<'a>>, Fence)> {
        if !self.context.project.has_modules() {
            return vec![(None, fence.clone())];
        }
        let empty = Fence { code: String::new(), ..fence.clone() };
        let mut sections =
            vec![(fence.heading.iter().rev().find_map(|line| self.title_of(line)), empty.clone())];
        for line in fence.code.split_inclusive('\n') {
            let title = line.strip_prefix('#').and_then(|comment| self.title_of(comment));
            // A file may itself name another in a comment, as above an import.
            let current = sections.last().and_then(|(file, _)| *file);
            let is_part_of = |file: File<'_>| file.text.lines().any(|old| old.trim_end() == line.trim_end());
            let title = title.filter(|_| !current.is_some_and(is_part_of));
            sections.extend(title.map(|file| (Some(file), empty.clone())));
            if let Some((_, section)) = sections.last_mut().filter(|_| title.is_none_or(is_part_of)) {
                section.code += line;
            }
        }
        sections.retain(|(_, section)| !section.code.trim().is_empty());
        sections
    }

    /// A block's statements by the files that have their old versions. Empty if no file has any.
    fn by_owner(
        &self,
        fence: &Fence,
        mut written: Vec<Chunk>,
        mention: Option<File<'a>>,
    ) -> Vec<(File<'a>, Fence)> {
        // Where two files define one name, the block is for the file with which it has most in common.
        let shared = |old: &[Chunk]| {
            written.iter().filter(|chunk| old.iter().any(|before| is_version(before, chunk))).count()
        };
        let mut ranked = Vec::from_iter(self.files.iter().map(|(file, old)| (*file, old, shared(old))));
        ranked.sort_by_key(|&(file, _, shared)| {
            (file.kind != FileKind::Code, std::cmp::Reverse(shared), Some(file) != mention)
        });
        let owner = |chunk: &Chunk| {
            ranked
                .iter()
                .find(|(_, old, _)| old.iter().any(|before| is_version(before, chunk)))
                .map(|(file, ..)| *file)
        };
        let mut owners =
            Vec::from_iter(written.iter().filter(|chunk| chunk.is_definition()).filter_map(owner));
        if owners.is_empty() {
            owners.extend(written.iter().find_map(owner));
        }
        let Some(&last) = owners.last() else { return Vec::new() };
        if owners.iter().all(|file| *file == last) {
            return vec![(last, fence.clone())];
        }
        // Several files run together. What one of them has already must not be copied into another.
        let is_old = |chunk: &Chunk| {
            self.files.iter().flat_map(|(_, old)| old).any(|before| before.text.trim() == chunk.text.trim())
        };
        let (mut pieces, mut next): (Vec<(File<'a>, Vec<Chunk>)>, _) = (Vec::new(), last);
        // A new import or helper goes with the definition below it.
        while let Some(chunk) = written.pop() {
            next = owner(&chunk).unwrap_or(next);
            match pieces.iter_mut().find(|(file, _)| *file == next) {
                _ if is_old(&chunk) || chunk.is_use() => {}
                Some((_, chunks)) => chunks.insert(0, chunk),
                None => pieces.push((next, vec![chunk])),
            }
        }
        pieces
            .into_iter()
            .map(|(file, all)| (file, Fence { code: chunks::join(&all), ..fence.clone() }))
            .collect()
    }
}

/// Whether the new statement defines what the old one does, or one of its methods.
fn is_version(old: &Chunk, new: &Chunk) -> bool {
    (new.is_named() && old.kind == new.kind) || super::merge::has_method(old, new)
}

/// A line that imports the file itself is an example of its use.
fn imports_other(line: &str, file: File<'_>) -> bool {
    let module = file_name(file.path).trim_end_matches(".py");
    ["import ", "from "].iter().any(|start| line.trim_start().starts_with(start))
        && !words(line).any(|word| word == module)
}

fn words_of(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|character| !is_name_character(character) && !"./-".contains(character));
    // Some scripts put no space after a file's name.
    let words =
        words.map(|word| word.find(".py").filter(|_| !word.is_ascii()).map_or(word, |at| &word[..at + 3]));
    words.map(|word| word.trim_matches(['.', '/', '-'])).filter(|word| word.contains(char::is_alphabetic))
}
