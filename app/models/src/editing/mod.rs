//! Help with a file while it is being typed. None of the user's code is run for it.

mod completion;
mod flaws;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use blockwise_project::limits::Limits;
use blockwise_project::paths;
use blockwise_project::project::Project;
use blockwise_project::task::Task;
use blockwise_recording::ending::Ending;
use blockwise_recording::log::Answer;
use blockwise_running::errand::Errand;
use blockwise_running::parser::Outline;
use blockwise_running::runner::{EngineError, Job, Runner, Tracing, Work};
pub use completion::Completions;
pub use flaws::Flaw;

/// The attributes that the engine has listed so far, by dotted path. None stands for what it does not have.
#[derive(Default)]
pub struct Library(RefCell<HashMap<String, Option<Rc<[String]>>>>);

/// One file of a project, and what answers questions about it.
pub struct Editing<'a, R> {
    pub runner: &'a R,
    pub library: &'a Library,
    pub project: &'a Project,
    pub path: &'a str,
}

impl<R: Runner> Editing<'_, R> {
    fn text(&self) -> &str {
        self.project.text(self.path).unwrap_or_default()
    }

    async fn outline_of(&self, text: &str) -> Result<Outline, EngineError> {
        Ok(self.runner.parse(text).await?.pop().unwrap_or_default())
    }

    /// The entry point and the appended tests have their names in common. This is of the other of the two.
    async fn companion(&self) -> Result<Outline, EngineError> {
        self.outline_of(match self.path {
            path if path == self.project.main_path() => self.project.tests(),
            path if Some(path) == self.project.tests_path() => self.project.code(),
            _ => "",
        })
        .await
    }

    /// The names that the file has and does not bind itself, and whether those are surely all.
    async fn names_from_outside(&self, outline: &Outline) -> Result<(Vec<String>, bool), EngineError> {
        let companion = self.companion().await?;
        let mut names = Vec::from_iter(companion.globals().iter().map(|global| global.name.clone()));
        let mut are_all = true;
        let imported = outline.imported_whole.iter().chain(&companion.imported_whole);
        for module in imported.map(String::as_str).chain(["builtins"]) {
            let attributes = self.attributes(module).await?;
            are_all &= attributes.is_some();
            names.extend(attributes.iter().flat_map(|attributes| attributes.iter().cloned()));
        }
        Ok((names, are_all))
    }

    /// Of a module of the project's, or of anything in the library. None if they cannot all be known.
    async fn attributes(&self, path: &str) -> Result<Option<Rc<[String]>>, EngineError> {
        let folder = self.path.strip_suffix(paths::file_name(self.path)).unwrap_or_default();
        let stem = path.strip_prefix('.').unwrap_or(path).replace('.', "/");
        let places =
            [folder, ""].map(|folder| [format!("{folder}{stem}.py"), format!("{folder}{stem}/__init__.py")]);
        if let Some(text) = places.as_flattened().iter().find_map(|place| self.project.text(place)) {
            let outline =
                Some(self.outline_of(text).await?).filter(|outline| outline.imported_whole.is_empty());
            return Ok(
                outline.map(|outline| outline.globals().iter().map(|global| global.name.clone()).collect())
            );
        }
        if let Some(known) = self.library.0.borrow().get(path) {
            return Ok(known.clone());
        }
        let work = Work::Errand(Errand::ListAttributes(path.to_owned()));
        let listed =
            self.runner.execute(Job::new(&Task::new("", ""), work, Limits::default()), Tracing::Off).await?;
        let name = |answer: &Answer| if let Answer::Value(name) = answer { Some(name.clone()) } else { None };
        let attributes: Option<Rc<[String]>> = match listed.ending() {
            Ending::Finished => Some(listed.answers().iter().filter_map(name).collect()),
            Ending::Raised(_) => None,
            // It was stopped, and may do better another time.
            _ => return Ok(None),
        };
        self.library.0.borrow_mut().insert(path.to_owned(), attributes.clone());
        Ok(attributes)
    }
}
