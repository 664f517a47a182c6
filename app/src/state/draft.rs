//! A tab's own copy of a draft, and which one a tab starts with.

use blockwise_analysis::notes::Note;
use blockwise_project::task::Task;
use blockwise_sharing::bundle::{Bundle, Help};
use blockwise_sharing::saved::{Kind, Label, Lineage};
use futures::future::{Either, select};
use gloo::timers::future::TimeoutFuture;
use serde::{Deserialize, Serialize};

use super::database::StoreError;
use super::notices::Notices;
use super::shelf::{self, Shelf};
use super::{address, storage};

/// Some browsers never answer a page whose storage they block.
const STORE_WAIT_MS: u32 = 5000;
const EXAMPLE_FUNCTION: &str = "total";

/// The tab's storage holds it, so a field is never renamed.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    pub task: Task,
    pub notes: Vec<Note>,
    pub help: Help,
    pub label: Label,
    pub lineage: Lineage,
    /// Whether the shelf is known to have had this very version.
    pub is_shelved: bool,
}

impl Draft {
    /// It is stored once it is edited.
    pub fn new(Bundle { task, notes, help, .. }: Bundle) -> Self {
        let label = Label { id: shelf::new_id(), title: task.title(), ..Label::default() };
        Self { task, notes, help, label, ..Self::default() }
    }

    pub fn stored(label: Label, bundle: Bundle) -> Self {
        let mut lineage = Lineage::default();
        lineage.add(label.stamp.clone());
        Self { label, lineage, is_shelved: true, ..Self::new(bundle) }
    }

    pub fn bundle(&self) -> Bundle {
        Bundle { notes: self.notes.clone(), help: self.help, ..self.task.clone().into() }
    }

    /// The one that this tab had before a reload, or else the last that any tab edited.
    pub async fn latest(shelf: Shelf, notices: Notices) -> Self {
        let find = async move {
            let (own, imported) = (storage::TAB_DRAFT.load::<Self>(notices), import(shelf, notices).await);
            match (own, imported) {
                (Some(own), Some(imported)) if imported.is_shelved && own.label.id != imported.label.id => {
                    Ok(Some(imported))
                }
                (Some(draft), _) | (_, Some(draft)) => Ok(Some(draft)),
                (None, None) if address::is_embedded() => Ok(None),
                (None, None) => last_edited(shelf).await,
            }
        };
        let found = match select(Box::pin(find), TimeoutFuture::new(STORE_WAIT_MS)).await {
            Either::Left((found, _)) => found,
            Either::Right((_, find)) => {
                // A transaction that has begun must be seen to its end.
                wasm_bindgen_futures::spawn_local(async move { _ = find.await });
                Err(StoreError::Blocked)
            }
        };
        let found = found.unwrap_or_else(|error| {
            match error {
                StoreError::Full | StoreError::Blocked => shelf.report(error),
                _ => notices.problem(format!("Your last draft could not be opened: {error}.")),
            }
            None
        });
        found.unwrap_or_else(|| Self::new(first_visit().into()))
    }
}

async fn last_edited(shelf: Shelf) -> Result<Option<Draft>, StoreError> {
    let Some(last) = shelf.list().await?.into_iter().find(|label| label.kind == Kind::Draft) else {
        return Ok(None);
    };
    shelf.get(&last.id).await.map(|(label, bundle)| Some(Draft::stored(label, bundle)))
}

/// Moves the one draft of local storage to the shelf. It stays where it is until that has worked.
async fn import(shelf: Shelf, notices: Notices) -> Option<Draft> {
    let task: Task = storage::SINGLE_DRAFT.load(notices)?;
    let label = Label {
        id: shelf::id_of("imported", &task),
        title: task.title(),
        stamp: shelf.stamp(),
        ..Label::default()
    };
    let (label, bundle) = shelf.get(&label.id).await.unwrap_or((label, task.into()));
    let draft = Draft::stored(label, bundle);
    let is_shelved =
        shelf.keep_draft(&draft.label, &draft.bundle(), &draft.lineage, &draft.label).await.is_some();
    if is_shelved {
        storage::SINGLE_DRAFT.clear();
    }
    Some(Draft { is_shelved, ..draft })
}

pub(super) fn first_visit() -> Task {
    Task {
        description: "Add up the scores above zero.".to_owned(),
        code: include_str!("../../../static/examples/total.py").to_owned(),
        tests: include_str!("../../../static/examples/total_tests.py").to_owned(),
        ..Task::default()
    }
}

/// Someone who pastes their own program over the first example does not want it judged by that one's tests.
pub fn drop_what_is_left_of_the_example(task: &mut Task) {
    let example = first_visit();
    if task.tests == example.tests && task.kind == example.kind && !task.code.contains(EXAMPLE_FUNCTION) {
        task.tests.clear();
        if task.description == example.description {
            task.description.clear();
        }
    }
}
