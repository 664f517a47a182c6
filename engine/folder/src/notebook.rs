//! A Jupyter notebook, in nbformat 3 or 4, as one Python file.

use blockwise_project::cell::{Magic, PlainCell, as_comment};
use blockwise_project::limits::MAX_SOURCE_BYTES;
use blockwise_project::paste::{self, FileError};
use blockwise_project::text::{clip_middle, plain_lines};
use serde::Deserialize;
use serde_json::Value;

use crate::MAX_NOTEBOOK_BYTES;

const LONGEST_LANGUAGE: usize = 40;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NotebookError {
    #[error("it is over the size limit of {} MB. Clear its outputs", MAX_NOTEBOOK_BYTES / 1_000_000)]
    TooLarge,
    #[error("its cells are over the size limit of {} KB", MAX_SOURCE_BYTES / 1000)]
    CellsTooLarge,
    #[error(transparent)]
    File(#[from] FileError),
    #[error("it is damaged, or not a Jupyter notebook ({0})")]
    Damaged(String),
    #[error("it is in version {0} of the notebook format, and Blockwise reads versions 3 and 4")]
    Version(u32),
    #[error("it is a notebook in {0}, and Blockwise runs only Python")]
    Language(String),
    #[error("it has no code in it")]
    NoCode,
}

/// Its cells that are not empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Notebook(Vec<Cell>);

#[derive(Clone, Debug, PartialEq)]
enum Cell {
    Code(String),
    /// Its lines are comments already.
    Prose(String),
}

impl Notebook {
    pub fn read(bytes: &[u8]) -> Result<Self, NotebookError> {
        if bytes.len() > MAX_NOTEBOOK_BYTES {
            return Err(NotebookError::TooLarge);
        }
        let file: NotebookFile = serde_json::from_str(&paste::plain_text_of(bytes)?)
            .map_err(|error| NotebookError::Damaged(error.to_string()))?;
        if let Some(language) = file.language().filter(|name| !name.to_lowercase().contains("python")) {
            return Err(NotebookError::Language(clip_middle(language, LONGEST_LANGUAGE)));
        }
        let cells = match file.nbformat {
            Some(3) => file.worksheets.into_iter().flat_map(|sheet| sheet.cells).collect(),
            Some(4) | None => file.cells.ok_or(NotebookError::Damaged("it has no cells".to_owned()))?,
            Some(version) => return Err(NotebookError::Version(version)),
        };
        let notebook = Self(cells.into_iter().filter_map(FileCell::into_cell).collect());
        if !notebook.0.iter().any(|cell| matches!(cell, Cell::Code(_))) {
            return Err(NotebookError::NoCode);
        }
        if notebook.text_bytes() > MAX_SOURCE_BYTES {
            Err(NotebookError::CellsTooLarge)
        } else {
            Ok(notebook)
        }
    }

    /// The length of its program, but for the marks that make magics into comments.
    pub fn text_bytes(&self) -> usize {
        let length = |cell: &Cell| match cell {
            Cell::Code(code) => "# %%\n".len() + code.len() + 2,
            Cell::Prose(comments) => comments.len() + 2,
        };
        self.0.iter().map(length).sum()
    }

    pub fn code_cells(&self) -> Vec<String> {
        let code = |cell: &Cell| if let Cell::Code(code) = cell { Some(code.clone()) } else { None };
        self.0.iter().filter_map(code).collect()
    }

    /// `plain_cells` are the [`Self::code_cells`] without their magics, whose lines are then counted in the whole.
    pub fn program(&self, plain_cells: Vec<PlainCell>) -> PlainCell {
        let (mut plain_cells, mut texts, mut magics, mut lines) =
            (plain_cells.into_iter(), Vec::new(), Vec::new(), 0);
        for cell in &self.0 {
            let text = match cell {
                Cell::Prose(comments) => format!("{comments}\n"),
                Cell::Code(code) => {
                    let plain = plain_cells
                        .next()
                        .unwrap_or_else(|| PlainCell { code: code.clone(), magics: Vec::new() });
                    magics.extend(
                        plain.magics.into_iter().map(|magic| Magic { line: lines + 1 + magic.line, ..magic }),
                    );
                    format!("# %%\n{}\n", plain.code)
                }
            };
            lines += text.matches('\n').count() as u32 + 1;
            texts.push(text);
        }
        PlainCell { code: texts.join("\n"), magics }
    }
}

/// The outputs, which are most of a file, are skipped unread.
#[derive(Deserialize)]
struct NotebookFile {
    nbformat: Option<u32>,
    #[serde(default)]
    metadata: Metadata,
    cells: Option<Vec<FileCell>>,
    /// Where version 3 has its cells.
    #[serde(default)]
    worksheets: Vec<Worksheet>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    kernelspec: Value,
    language_info: Value,
    language: Value,
}

#[derive(Deserialize)]
struct Worksheet {
    cells: Vec<FileCell>,
}

#[derive(Deserialize)]
struct FileCell {
    cell_type: String,
    #[serde(alias = "input")]
    source: Option<Source>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a cell's source must be text, or a list of lines")]
enum Source {
    Text(String),
    Lines(Vec<String>),
}

impl NotebookFile {
    /// Many notebooks name none.
    fn language(&self) -> Option<&str> {
        let Metadata { kernelspec, language_info, language } = &self.metadata;
        let names = [&kernelspec["language"], &language_info["name"], language];
        names.into_iter().filter_map(Value::as_str).find(|name| !name.is_empty())
    }
}

impl FileCell {
    fn into_cell(self) -> Option<Cell> {
        let source = plain_lines(&match self.source? {
            Source::Text(text) => text,
            Source::Lines(lines) => lines.concat(),
        });
        let source = source.trim_start_matches('\n').trim_end();
        let kind = match &*self.cell_type {
            _ if source.is_empty() => return None,
            "code" => return Some(Cell::Code(source.to_owned())),
            "raw" => "raw",
            _ => "markdown",
        };
        let mut lines: Vec<String> = source.lines().map(as_comment).collect();
        // On a file's second line, Python would take "Huffman coding: a tour" for the name of an encoding.
        if lines[0].contains("coding:") || lines[0].contains("coding=") {
            lines.insert(0, as_comment(""));
        }
        Some(Cell::Prose(format!("# %% [{kind}]\n{}", lines.join("\n"))))
    }
}
