//! The names that could stand at the caret. What is before a dot is known from the text, or else from the last run.

use std::collections::BTreeSet;

use blockwise_project::text::{byte_offset, is_name_character, utf16_offset};
use blockwise_recording::Recording;
use blockwise_recording::log::{ObjectKind, Value};
use blockwise_running::parser::{NameBinding, NameScopeKind, Origin, Outline};
use blockwise_running::runner::{EngineError, Runner};
use serde::Serialize;

use super::Editing;

const KEYWORDS: &str = "and assert async await break class continue elif else except finally from global import lambda \
                        nonlocal not pass raise return while with yield def del for try";
/// Names may be defined by each other, and classes be each other's bases.
const MOST_HOPS: usize = 8;

#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Completions {
    /// Where the word starts that they would replace, in UTF-16 units.
    pub from: usize,
    /// The user's own.
    pub near: BTreeSet<String>,
    pub far: BTreeSet<String>,
}

/// What has attributes.
enum Owner {
    /// By its dotted path.
    Imported(String),
    /// By its scope in the outline.
    Class(usize),
}

impl<R: Runner> Editing<'_, R> {
    /// `last_run` may be of an earlier text.
    pub async fn completions(
        &self,
        utf16_caret: usize,
        last_run: Option<&Recording>,
    ) -> Result<Completions, EngineError> {
        let caret = byte_offset(self.text(), utf16_caret);
        let before = self.text()[..caret].trim_end_matches(is_name_character);
        let (typed, outline) = (&self.text()[before.len()..caret], self.outline_of(self.text()).await?);
        let scope = outline.scope_at(caret);
        let mut found =
            Completions { from: utf16_offset(self.text(), before.len()), ..Completions::default() };
        let line = Vec::from_iter(before.rsplit('\n').next().unwrap_or_default().split_whitespace());
        match (before.strip_suffix('.'), &line[..]) {
            (_, ["from", module, "import", ..]) => {
                self.add_members(&mut found, &outline, Owner::Imported((*module).to_owned())).await?;
            }
            (_, ["import" | "from", ..] | [.., "def" | "class" | "as" | "for"]) => {}
            (Some(receiver), _) => {
                let name = &receiver
                    [receiver.trim_end_matches(|letter| is_name_character(letter) || letter == '.').len()..];
                if name.starts_with(|first: char| first.is_ascii_digit()) {
                    return Ok(found);
                }
                let written =
                    receiver.ends_with(['"', '\'']).then(|| Owner::Imported("builtins.str".to_owned()));
                let seen = || owner_in(last_run?, &outline, scope, name);
                for owner in [written.or_else(|| resolve(&outline, name, scope, caret, 0)), seen()]
                    .into_iter()
                    .flatten()
                {
                    if !found.has_public_name() {
                        self.add_members(&mut found, &outline, owner).await?;
                    }
                }
                if !found.has_public_name() {
                    found.near.extend(outline.attributes.iter().filter(|name| *name != typed).cloned());
                }
            }
            (None, _) => {
                let bindings = outline.seen_from(scope).flat_map(|(_, scope)| &scope.bindings);
                found.near.extend(
                    bindings.filter(|binding| binding.at != before.len()).map(|binding| binding.name.clone()),
                );
                found.far.extend(self.names_from_outside(&outline).await?.0);
                found.far.extend(KEYWORDS.split_whitespace().map(str::to_owned));
            }
        }
        let is_offered =
            |name: &String| !name.is_empty() && (!name.starts_with('_') || typed.starts_with('_'));
        found.near.retain(is_offered);
        found.far.retain(|name| is_offered(name) && !found.near.contains(name));
        Ok(found)
    }

    async fn add_members(
        &self,
        found: &mut Completions,
        outline: &Outline,
        owner: Owner,
    ) -> Result<(), EngineError> {
        for owner in with_bases(outline, owner) {
            match owner {
                Owner::Imported(path) => {
                    found.far.extend(self.attributes(&path).await?.unwrap_or_default().iter().cloned());
                }
                Owner::Class(class) => {
                    found.near.extend(members(outline, class).map(|member| member.name.clone()));
                }
            }
        }
        Ok(())
    }
}

impl Completions {
    fn has_public_name(&self) -> bool {
        self.near.iter().chain(&self.far).any(|name| !name.starts_with('_'))
    }
}

fn members(outline: &Outline, class: usize) -> impl Iterator<Item = &NameBinding> {
    outline.scopes[class].bindings.iter().chain(&outline.scopes[class].fields)
}

fn with_bases(outline: &Outline, owner: Owner) -> Vec<Owner> {
    let mut owners = vec![owner];
    for next in 0..MOST_HOPS {
        if let Some(&Owner::Class(class)) = owners.get(next) {
            let class = &outline.scopes[class];
            let outer = class.parent.unwrap_or(0);
            owners.extend(
                class.bases.iter().filter_map(|base| resolve(outline, base, outer, class.range.start, 0)),
            );
        }
    }
    owners
}

/// What a dotted name stands for at an offset in a scope.
fn resolve(outline: &Outline, dotted: &str, scope: usize, at: usize, hops: usize) -> Option<Owner> {
    let owner_of = |binding: &NameBinding| match &binding.origin {
        Origin::Import(path) => Some(Owner::Imported(path.clone())),
        Origin::Class(class) => Some(Owner::Class(*class)),
        Origin::Like(other) if hops < MOST_HOPS => {
            resolve(outline, other, outline.scope_at(binding.at), binding.at, hops + 1)
        }
        Origin::Like(_) | Origin::Function | Origin::Unknown => None,
    };
    let mut names = dotted.split('.');
    let first = names.next().filter(|first| !first.is_empty())?;
    let binds = |binding: &&NameBinding| binding.name == first && binding.at != at;
    let home = outline
        .seen_from(scope)
        .map(|(_, scope)| &scope.bindings)
        .find(|bindings| bindings.iter().any(|binding| binds(&binding)));
    let owner = match home {
        Some(bindings) => {
            let mut all = bindings.iter().filter(binds);
            owner_of(all.clone().rfind(|binding| binding.at < at).or(all.next())?)?
        }
        None => Owner::Imported(format!("builtins.{first}")),
    };
    names.try_fold(owner, |owner, name| match owner {
        Owner::Imported(path) => Some(Owner::Imported(format!("{path}.{name}"))),
        Owner::Class(class) => {
            let known = |member: &&NameBinding| member.name == name && member.origin != Origin::Unknown;
            members(outline, class).find(known).and_then(owner_of)
        }
    })
}

/// By what the variable last held in a function of the same name.
fn owner_in(recording: &Recording, outline: &Outline, scope: usize, name: &str) -> Option<Owner> {
    let (_, scope) = outline
        .seen_from(scope)
        .find(|(_, scope)| scope.bindings.iter().any(|binding| binding.name == name))?;
    let is_in_it = |frame| match scope.kind {
        NameScopeKind::Module => recording.globals_of(frame) == frame,
        _ => recording.scope_of(frame).name == scope.name,
    };
    let steps = recording.steps().iter().enumerate().rev().filter(|(_, step)| is_in_it(step.frame));
    let mut values = steps.map(|(time, step)| recording.value_of(step.frame, name, time));
    let built_in = |class: &str| Some(Owner::Imported(format!("builtins.{class}")));
    match values.find(|value| !matches!(value, Value::Unbound | Value::None))? {
        Value::Text(text) if recording.text(text).starts_with(['"', '\'']) => built_in("str"),
        Value::Int(_) => built_in("int"),
        Value::Float(_) => built_in("float"),
        Value::Object(object) => {
            let (kind, class) = recording.class_of(object);
            let own = outline
                .scopes
                .iter()
                .position(|scope| scope.kind == NameScopeKind::Class && scope.name == class);
            own.map(Owner::Class).or_else(|| match (kind, class) {
                (_, "deque" | "Counter" | "defaultdict" | "OrderedDict") => {
                    Some(Owner::Imported(format!("collections.{class}")))
                }
                (ObjectKind::Fields | ObjectKind::Class | ObjectKind::Cell, _) => None,
                _ => built_in(class),
            })
        }
        _ => None,
    }
}
