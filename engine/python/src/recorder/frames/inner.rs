//! The frames of comprehensions and generator expressions. The interpreter runs a comprehension in the frame around
//! it, so two of ours may have one address, and its variables are told to us and not read.

use blockwise_recording::log::{Event, FrameId};
use blockwise_recording::program::{Inner, SO_FAR, ScopeId, SiteId};
use rustpython_vm::builtins::{PyBaseException, PyList};
use rustpython_vm::{Py, PyObject, VirtualMachine};

use super::{Frame, Recorder};
use crate::recorder::live_frame::LiveFrame;
use crate::recorder::touch::Touch;
use crate::recorder::variables::{Ledger, Name, Variable};

impl Recorder {
    pub(super) fn top_inner(&self) -> Option<Inner> {
        self.scopes[self.stack.last()?.scope as usize].inner
    }

    pub(in crate::recorder) fn running_frame(&mut self, vm: &VirtualMachine) -> Option<FrameId> {
        self.align(vm).and(self.stack.last()).map(|frame| frame.id)
    }

    /// It is not, if its start came while the recorder was muted.
    pub(in crate::recorder) fn is_in_frame_of(&mut self, site: SiteId, vm: &VirtualMachine) -> bool {
        self.is_in_scope(self.sites[site as usize].scope, vm)
    }

    fn is_in_scope(&mut self, scope: ScopeId, vm: &VirtualMachine) -> bool {
        self.align(vm).and(self.stack.last()).is_some_and(|frame| frame.scope == scope)
    }

    pub(in crate::recorder) fn enter_inner(
        &mut self,
        header: SiteId,
        host: Option<FrameId>,
        passes: &PyObject,
        vm: &VirtualMachine,
    ) -> Option<FrameId> {
        self.align(vm);
        let live = LiveFrame::current(vm)?;
        self.push_frame(self.sites[header as usize].scope, live, vm);
        host.inspect(|&host| self.shadow.writer.write(&Event::Host(host)));
        // The interpreter keeps the collection that it is filling just under the outermost iterator.
        if self.top_inner() == Some(Inner::Comprehension)
            && let Some(so_far) = self.offset.and_then(|offset| live.operand_under(passes, offset))
        {
            self.bind(vm.ctx.intern_str(SO_FAR), so_far, vm);
        }
        self.log_call();
        self.stack.last().map(|frame| frame.id)
    }

    /// One of its loops asks for an item, so the last pass is over.
    pub(in crate::recorder) fn resume_inner(&mut self, frame: FrameId, vm: &VirtualMachine) {
        if let Some(frame) = self.paused.remove(&frame) {
            self.align(vm);
            self.resume(frame);
        } else if let Some(Frame { adding, locals, .. }) = self.stack.last_mut().filter(|top| top.id == frame)
            && let (Some(touch), Some(so_far)) =
                (adding.take(), locals.first().and_then(|it| it.held.clone()))
        {
            self.shadow.touch(&so_far, touch, vm);
        }
    }

    /// A generator expression has been freed before its end.
    pub(in crate::recorder) fn abandon(&mut self, frame: FrameId) {
        let variables = self.paused.remove(&frame).into_iter().flat_map(|frame| frame.locals);
        self.shadow.release_later(variables.filter_map(|variable| variable.held));
    }

    pub(in crate::recorder) fn bind_inner(
        &mut self,
        site: SiteId,
        place: usize,
        value: &PyObject,
        vm: &VirtualMachine,
    ) {
        if self.is_in_frame_of(site, vm) {
            self.bind(self.sites[site as usize].binds[place], value, vm);
        }
    }

    fn bind(&mut self, name: Name, value: &PyObject, vm: &VirtualMachine) {
        let Some(Frame { id, locals, .. }) = self.stack.last_mut() else { return };
        let place =
            locals.iter().position(|variable| std::ptr::eq(variable.name, name)).unwrap_or_else(|| {
                locals.push(Variable::new(name));
                locals.len() - 1
            });
        let mut ledger = Ledger { shadow: &mut self.shadow, declared: &mut self.variables, frame: *id };
        locals[place].update(Some(value), &mut ledger, vm);
        self.shadow.settle(vm);
    }

    pub(in crate::recorder) fn keep_key(&mut self, site: SiteId, key: &PyObject, vm: &VirtualMachine) {
        if let (true, Some(frame)) = (self.is_in_frame_of(site, vm), self.stack.last_mut()) {
            frame.key = Some(key.to_owned());
        }
    }

    pub(in crate::recorder) fn add_item(&mut self, site: SiteId, value: &PyObject, vm: &VirtualMachine) {
        if !self.is_in_frame_of(site, vm) {
            return;
        }
        if self.top_inner() == Some(Inner::Generator) {
            self.last_yield = self.shadow.glimpse(value, vm);
            self.log_step(&Event::Suspend(self.last_yield));
            return self.paused.extend(self.stack.pop().map(|frame| (frame.id, frame)));
        }
        let Some(Frame { locals, key, adding, .. }) = self.stack.last_mut() else { return };
        let is_list = locals
            .first()
            .and_then(|so_far| so_far.held.as_ref())
            .is_some_and(|it| it.downcastable::<PyList>());
        *adding = Some(match key.take() {
            Some(key) => Touch::Entry(key, Some(value.to_owned())),
            None if is_list => Touch::Tail,
            None => Touch::Entry(value.to_owned(), None),
        });
    }

    /// The outermost `for` has no more items.
    pub(in crate::recorder) fn run_out(&mut self, header: SiteId, vm: &VirtualMachine) {
        match (self.is_in_frame_of(header, vm), self.top_inner(), &mut self.stack[..]) {
            (true, Some(Inner::Generator), _) => self.leave(vm),
            // In a class's body it has had a frame of its own, and its result is seen after that has ended.
            (true, _, [.., host, own]) => own.address = host.address,
            _ => {}
        }
    }

    pub(in crate::recorder) fn finish_comprehension(
        &mut self,
        scope: ScopeId,
        result: &PyObject,
        vm: &VirtualMachine,
    ) {
        if self.is_in_scope(scope, vm) {
            self.returning(result, vm);
            self.leave(vm);
        }
    }

    /// An exception has come to a handler of the frame that they run in.
    pub(super) fn unwind_comprehensions(&mut self, error: &Py<PyBaseException>, vm: &VirtualMachine) {
        while self.top_inner() == Some(Inner::Comprehension) {
            self.close_top(Some(error), vm);
        }
    }
}
