//! A run that steps inside statements has all the steps of the ordinary run, and between them the inner ones:
//! those of its comprehensions, generator expressions and lambdas.

use super::{Recording, StepKind};
use crate::log::FrameId;

impl Recording {
    pub fn is_inner(&self, step: usize) -> bool {
        self.scope_of(self.step(step).frame).inner.is_some()
            || (matches!(self.step(step).kind, StepKind::Suspend | StepKind::Resume)
                && self.program.scopes.iter().any(|scope| scope.inner.is_some())
                && self.ordinary_steps().binary_search(&(step as u32)).is_err())
    }

    /// The frame whose variables a comprehension or a generator expression sees.
    pub fn host_of(&self, frame: FrameId) -> Option<FrameId> {
        Some(self.hosts[self.hosts.binary_search_by_key(&frame, |&(inner, _)| inner).ok()?].1)
    }

    /// The number that a step has in the ordinary run. An inner one stands for the ordinary step before it.
    pub fn ordinary_number(&self, step: usize) -> usize {
        self.ordinary_steps().partition_point(|&other| other as usize <= step).saturating_sub(1)
    }

    /// The step that has this number in the ordinary run, or the last if this recording ends sooner.
    pub fn step_numbered(&self, ordinary: usize) -> usize {
        self.ordinary_steps().get(ordinary).map_or(self.steps.len().saturating_sub(1), |&step| step as usize)
    }

    /// So many inner steps after an ordinary one, or as many as there are.
    pub fn go_inside(&self, step: usize, count: usize) -> usize {
        step + (step + 1..self.steps.len()).take(count).take_while(|&next| self.is_inner(next)).count()
    }

    fn ordinary_steps(&self) -> &[u32] {
        self.ordinary_steps.get_or_init(|| {
            let mut ordinary: Vec<u32> = Vec::new();
            for step in
                (0..self.steps.len()).filter(|&step| self.scope_of(self.step(step).frame).inner.is_none())
            {
                let is_undone =
                    |last: &mut u32| *last as usize + 1 < step && self.is_round_trip(*last as usize, step);
                if ordinary.pop_if(is_undone).is_none() {
                    ordinary.push(step as u32);
                }
            }
            ordinary
        })
    }

    /// A frame in a `yield from` is seen to leave and to come back only if something else has a step meanwhile.
    fn is_round_trip(&self, there: usize, back: usize) -> bool {
        let [first, second] = [there, back].map(|step| self.step(step));
        let suspension = match (first.kind, second.kind) {
            (StepKind::Suspend, StepKind::Resume) => there,
            (StepKind::Resume, StepKind::Suspend) => back,
            _ => return false,
        };
        let site = self.statement_of(suspension).and_then(|statement| self.site(statement));
        first.frame == second.frame && site.is_some_and(|site| site.wording.delegates)
    }
}
