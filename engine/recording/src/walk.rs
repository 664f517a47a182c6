//! From one step to its relatives: the same frame's, the same statement's, and the caller's.

use std::collections::BTreeSet;

use super::grouped::Grouped;
use super::{Recording, StepKind};
use crate::log::FrameId;
use crate::program::{Line, Site, SiteId, SiteKind, Source};

impl Recording {
    /// Builds now the indexes that are otherwise built when first needed.
    pub fn prepare(&self) {
        if !self.steps.is_empty() {
            self.frame_steps(0);
            self.site_steps(0);
            self.heap.prepare();
        }
    }

    /// The lines of the code on which a statement ran.
    pub fn coverage(&self) -> BTreeSet<Line> {
        let sites = &self.program().sites;
        let mut has_run = vec![false; sites.len()];
        (0..self.steps().len())
            .filter_map(|step| self.site_at(step))
            .for_each(|site| has_run[site as usize] = true);
        let covered = sites.iter().zip(has_run).filter(|(site, has_run)| {
            *has_run && site.span.source == Source::Code && site.kind != SiteKind::Declaration
        });
        covered.map(|(site, _)| self.program.line(site.span)).collect()
    }

    pub fn site_at(&self, step: usize) -> Option<SiteId> {
        if let StepKind::Site { site, .. } = self.steps[step].kind() { Some(site) } else { None }
    }

    /// The site that a step runs, unless it is a call, a return or an exception.
    pub fn site(&self, step: usize) -> Option<&Site> {
        self.site_at(step).map(|site| self.program.site(site))
    }

    /// Which way the branch at a step went.
    pub fn outcome(&self, step: usize) -> Option<bool> {
        if let StepKind::Site { outcome, .. } = self.step(step).kind { outcome } else { None }
    }

    pub fn frame_steps(&self, frame: FrameId) -> &[u32] {
        let index = || Grouped::new(self.frame_scopes.len(), self.steps().iter().map(|step| step.frame));
        self.steps_by_frame.get_or_init(index).get(frame)
    }

    pub fn site_steps(&self, site: SiteId) -> &[u32] {
        let others = self.program.sites.len();
        let key = |step: usize| self.site_at(step).unwrap_or(others as u32);
        self.steps_by_site.get_or_init(|| Grouped::new(others + 1, (0..self.steps.len()).map(key))).get(site)
    }

    /// The steps of a frame before `time`, latest first.
    pub fn frame_steps_before(&self, frame: FrameId, time: usize) -> impl Iterator<Item = usize> {
        before(self.frame_steps(frame), time)
    }

    /// The times that a frame ran a site before `time`, latest first.
    pub fn runs_before(&self, site: SiteId, frame: FrameId, time: usize) -> impl Iterator<Item = usize> {
        let first = self.frame_steps(frame).first().map_or(0, |&step| step as usize);
        before(self.site_steps(site), time)
            .take_while(move |&step| step >= first)
            .filter(move |&step| self.step(step).frame == frame)
    }

    /// The latest statement of the same frame that had started by `step`.
    pub fn statement_of(&self, step: usize) -> Option<usize> {
        match self.step(step).kind {
            StepKind::Site { .. } => Some(step),
            StepKind::Call => None,
            _ => self.frame_steps_before(self.step(step).frame, step).find(|&at| self.site_at(at).is_some()),
        }
    }

    /// The statement that called, or resumed, the frame of a step.
    pub fn calling_statement(&self, step: usize) -> Option<usize> {
        let callee = self.activation(step);
        let caller = self.activations[callee.caller? as usize].frame;
        self.statement_of(self.frame_steps_before(caller, callee.first as usize).next()?)
    }

    /// The first step of each call that a statement made itself.
    pub fn calls_of(&self, statement: usize) -> impl Iterator<Item = usize> {
        let is_call = move |&step: &usize| {
            step < self.steps.len() && self.activation_index(step) > self.activation_index(statement)
        };
        let next =
            move |&call: &usize| self.activation(call).last.map(|last| last as usize + 1).filter(is_call);
        std::iter::successors(Some(statement + 1).filter(is_call), next)
    }
}

fn before(steps: &[u32], time: usize) -> impl Iterator<Item = usize> {
    steps[..steps.partition_point(|&step| (step as usize) < time)].iter().rev().map(|&step| step as usize)
}
