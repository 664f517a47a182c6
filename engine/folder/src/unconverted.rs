//! The last step: making programs of a folder's notebooks.

use std::collections::BTreeMap;

use blockwise_project::cell::PlainCell;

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

    /// `without_magics` is given one notebook's code cells at a time, and is not called if there is no notebook.
    pub async fn convert<E>(
        self,
        without_magics: impl AsyncFn(Vec<String>) -> Result<Vec<PlainCell>, E>,
    ) -> Result<Folder, E> {
        let mut folder = self.folder;
        for (path, notebook) in self.notebooks {
            let program = notebook.program(without_magics(notebook.code_cells()).await?);
            folder.files.insert(path.clone(), program.code);
            folder.magics.insert(path, program.magics);
        }
        Ok(folder)
    }
}
