//! The last step: making programs of a folder's notebooks.

use std::collections::BTreeMap;

use blockwise_project::cell::PlainCell;
use blockwise_running::parser::Parser;

use crate::notebook::Notebook;
use crate::{Folder, FolderError, path};

/// A folder that has been read, and whose notebooks are still cells.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UnconvertedFolder {
    pub(crate) folder: Folder,
    /// By the path of the program that each becomes.
    pub(crate) notebooks: BTreeMap<String, Notebook>,
}

impl UnconvertedFolder {
    /// A notebook that is opened alone, so that a fault in it is an error.
    pub fn of_notebook(file_name: &str, bytes: &[u8]) -> Result<Self, FolderError> {
        let notebooks = [(path::program_of(&path::normalise(file_name)?), Notebook::read(bytes)?)].into();
        Ok(Self { folder: Folder::default(), notebooks })
    }

    pub async fn convert(self, parser: &impl Parser) -> Result<Folder, FolderError> {
        let mut folder = self.folder;
        for (path, notebook) in self.notebooks {
            let cells = notebook.code_cells();
            let parsed = parser.parse_each(&Vec::from_iter(cells.iter().map(String::as_str))).await?;
            // A cell that broke the parser is left for the run to report.
            let plain = |(code, mut parsed): (String, Vec<PlainCell>)| {
                parsed.pop().unwrap_or(PlainCell { code, magics: Vec::new() })
            };
            let program = notebook.program(cells.into_iter().zip(parsed).map(plain).collect());
            folder.files.insert(path.clone(), program.code);
            folder.magics.insert(path, program.magics);
        }
        Ok(folder)
    }
}
