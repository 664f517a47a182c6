//! A plain model under signals.

use leptos::prelude::*;

use crate::widgets::Binding;

type Refresh<M> = Box<dyn Fn(&M) + Send + Sync>;

/// A view reads a part of the model, and is woken only when that part changes.
///
/// The parts are signals, and not memos. A memo's readers are all woken to check it at every change of the
/// model, and Leptos can drop a change when an effect reads both a memo and another that is made from it.
pub struct Observed<M: 'static> {
    whole: RwSignal<M>,
    parts: StoredValue<Vec<Refresh<M>>>,
}

impl<M> Clone for Observed<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for Observed<M> {}

impl<M: Send + Sync> Observed<M> {
    pub fn new(plain: M) -> Self {
        Self { whole: RwSignal::new(plain), parts: StoredValue::default() }
    }

    /// A part that is cheap to work out. Parts wake their readers in the order in which they were made.
    pub fn part<T: PartialEq + Send + Sync + 'static>(self, pick: fn(&M) -> T) -> ReadSignal<T> {
        let (part, set_part) = signal(self.peek(pick));
        self.parts.write_value().push(Box::new(move |plain| {
            let now = pick(plain);
            if *part.read_untracked() != now {
                set_part.set(now);
            }
        }));
        part
    }

    /// A part that is copied only when it has changed.
    pub fn field<T: Clone + PartialEq + Send + Sync + 'static>(self, pick: fn(&M) -> &T) -> ReadSignal<T> {
        let (part, set_part) = signal(self.peek(|plain| pick(plain).clone()));
        self.parts.write_value().push(Box::new(move |plain| {
            if *part.read_untracked() != *pick(plain) {
                set_part.set(pick(plain).clone());
            }
        }));
        part
    }

    /// A part that a widget can set as well.
    pub fn binding<T: Copy + PartialEq + Send + Sync>(
        self,
        pick: fn(&M) -> T,
        place: fn(&mut M) -> &mut T,
    ) -> Binding<T> {
        Binding::new(self.part(pick), move |value| self.update(|plain| *place(plain) = value))
    }

    /// Its caller is woken by every change of the model.
    pub fn with<R>(self, read: impl FnOnce(&M) -> R) -> R {
        self.whole.with(read)
    }

    /// Its caller is not woken.
    pub fn peek<R>(self, read: impl FnOnce(&M) -> R) -> R {
        self.whole.with_untracked(read)
    }

    pub fn update<R>(self, change: impl FnOnce(&mut M) -> R) -> R {
        self.try_update(change).expect("a model outlives its views, and is not changed while it is read")
    }

    /// None once the view that made it is gone.
    pub fn try_update<R>(self, change: impl FnOnce(&mut M) -> R) -> Option<R> {
        let result = self.whole.try_update(change)?;
        self.peek(|plain| self.parts.read_value().iter().for_each(|refresh| refresh(plain)));
        Some(result)
    }
}
