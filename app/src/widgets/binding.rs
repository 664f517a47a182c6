use leptos::prelude::*;

/// A value that a widget shows, with the way to ask for another.
#[derive(Clone, Copy)]
pub struct Binding<T: Send + Sync + 'static> {
    value: ReadSignal<T>,
    choose: Callback<T>,
}

impl<T: Copy + Send + Sync> Binding<T> {
    pub fn new(value: ReadSignal<T>, choose: impl Fn(T) + Send + Sync + 'static) -> Self {
        Self { value, choose: Callback::new(choose) }
    }

    pub fn get(self) -> T {
        self.value.get()
    }

    pub fn get_untracked(self) -> T {
        self.value.get_untracked()
    }

    pub fn set(self, value: T) {
        self.choose.run(value);
    }
}

impl<T: Copy + Send + Sync> From<RwSignal<T>> for Binding<T> {
    fn from(signal: RwSignal<T>) -> Self {
        Self::new(signal.read_only(), move |value| signal.set(value))
    }
}
