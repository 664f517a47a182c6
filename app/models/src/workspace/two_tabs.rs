//! Two tabs on one store, which edit, reload and close in any order while their writes are still under way.

use std::collections::{BTreeMap, VecDeque};

use blockwise_sharing::label::Label;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::tests::new_id;
use super::*;

#[derive(Default)]
struct Browser {
    store: BTreeMap<String, (Label, Bundle)>,
    /// What closing tabs have left.
    left: Vec<Draft>,
    tabs: [Option<Tab>; 2],
    time: u64,
    typed: Vec<String>,
}

struct Tab {
    workspace: Workspace,
    writer: String,
    writes: VecDeque<DraftWrite>,
    lock: Option<String>,
}

impl Browser {
    fn put(&mut self, write: &DraftWrite, has_lock: bool) -> String {
        let saved = |id: &str| self.store.get(id).map(|(label, _)| label);
        let label = write.destination(saved(&write.label.id), has_lock).clone();
        if !saved(&label.id).is_some_and(|saved| write.is_covered_by(saved)) {
            self.store.insert(label.id.clone(), (label.clone(), write.bundle.clone()));
        }
        label.id
    }

    fn is_locked_by_other(&self, at: usize, id: &str) -> bool {
        self.tabs[1 - at].as_ref().is_some_and(|other| other.lock.as_deref() == Some(id))
    }

    /// `own` is what the tab's storage holds.
    fn load(&mut self, at: usize, own: Option<Draft>) {
        for draft in std::mem::take(&mut self.left) {
            let write = DraftWrite::of(&draft, new_id());
            self.put(&write, !self.is_locked_by_other(at, &write.label.id));
        }
        let last = self.store.values().max_by_key(|(label, _)| label.stamp.time).cloned();
        let draft = own.or(last.map(|(label, bundle)| Draft::saved(label, bundle)));
        let workspace =
            Workspace::new(draft.unwrap_or_else(|| Draft::new(new_id(), Bundle::default())), new_id);
        let writes = workspace.is_unsaved().then(|| workspace.to_write()).into_iter().collect();
        let lock = Some(workspace.draft().label.id.clone()).filter(|id| !self.is_locked_by_other(at, id));
        self.tabs[at] = Some(Tab { workspace, writer: new_id(), writes, lock });
    }

    fn close(&mut self, at: usize) -> Option<Draft> {
        let Tab { workspace, .. } = self.tabs[at].take()?;
        self.left.extend(workspace.is_unsaved().then(|| workspace.draft().clone()));
        Some(workspace.draft().clone())
    }

    fn act(&mut self, at: usize, action: u8) {
        self.time += 1;
        let Some(mut tab) = self.tabs[at].take() else {
            let duplicated = self.tabs[1 - at].as_ref().map(|other| other.workspace.draft().clone());
            return self.load(at, duplicated.filter(|_| action.is_multiple_of(2)));
        };
        if action < 3 {
            let line = format!("line {};", self.time);
            tab.workspace.edit(|task| task.project.set_code(&(task.code().to_owned() + &line)));
            tab.workspace.stamp(Stamp { writer: tab.writer.clone(), time: self.time });
            tab.writes.push_back(tab.workspace.to_write());
            self.typed.push(line);
        } else if action < 6
            && let Some(write) = tab.writes.pop_front()
        {
            let id = self.put(&write, !self.is_locked_by_other(at, &write.label.id));
            tab.workspace.finish_write(&write, &id);
            tab.lock = Some(id).filter(|id| !self.is_locked_by_other(at, id));
        }
        self.tabs[at] = Some(tab);
        if action >= 6
            && let (own, 6) = (self.close(at), action)
        {
            self.load(at, own);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn all_that_was_typed_is_in_some_saved_draft(actions in prop::collection::vec((0..2usize, 0..8u8), 1..40)) {
        let mut browser = Browser::default();
        actions.into_iter().for_each(|(tab, action)| browser.act(tab, action));
        _ = [0, 1].map(|tab| browser.close(tab));
        browser.load(0, None);
        for line in &browser.typed {
            prop_assert!(browser.store.values().any(|(_, bundle)| bundle.task.code().contains(line)), "{line} is lost");
        }
    }
}
