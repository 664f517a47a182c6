//! The [`Model`] of one run of a batch.

use std::cell::{Cell, RefCell};

use blockwise_repair::model::{
    Model, ModelError, ModelErrorKind, Progress, Prompt, Reply, estimate_tokens, tokens_in,
};
use blockwise_sharing::replay::{Said, Taped};

use super::batch::{Arm, Key};
use super::trial::{Call, Halt, Host};

/// Keeps the seeds of one sample's rounds apart from the next sample's.
const SEEDS_A_SAMPLE: u32 = 1000;

/// Answers from the calls already made for as long as the requests are the same, and from the model after that.
pub struct Caller<'a, M, H> {
    model: Option<&'a M>,
    host: &'a H,
    arm: &'a Arm,
    key: Key,
    known: Vec<Call>,
    pub made: RefCell<Vec<Call>>,
    /// What the calls that it did not have to make again had taken.
    pub earlier_seconds: Cell<f64>,
    pub halt: RefCell<Option<Halt>>,
}

impl<'a, M: Model, H: Host> Caller<'a, M, H> {
    pub fn new(model: Option<&'a M>, host: &'a H, arm: &'a Arm, key: Key, known: Vec<Call>) -> Self {
        Self {
            model,
            host,
            arm,
            key,
            known,
            made: RefCell::default(),
            earlier_seconds: Cell::new(0.0),
            halt: RefCell::new(None),
        }
    }

    async fn call(&self, prompt: &Prompt, progress: &dyn Fn(Progress)) -> Result<Call, ModelError> {
        let stop = |halt: Halt| {
            ModelError::new(ModelErrorKind::Other, self.halt.borrow_mut().insert(halt).to_string())
        };
        let number = self.made.borrow().len();
        let seed = prompt.seed.map(|seed| seed.wrapping_add(self.key.sample.wrapping_mul(SEEDS_A_SAMPLE)));
        if let Some(known) = self.known.get(number).filter(|known| known.messages == prompt.messages) {
            self.earlier_seconds.set(self.earlier_seconds.get() + known.seconds);
            progress(Progress::Reasoning(known.reply.reasoning.clone()));
            return Ok(known.clone());
        }
        self.host.allows_call().map_err(stop)?;
        let model = self
            .model
            .ok_or_else(|| ModelError::new(ModelErrorKind::Other, "This request has no recorded reply."))?;
        let (said, start, prompt) = (RefCell::new(None), self.host.now(), Prompt { seed, ..prompt.clone() });
        let result =
            Taped { model, keep: |own| _ = said.replace(Some(own)) }.complete(&prompt, progress).await;
        let Some(said) = said.take() else { return result.map(|_| Call::default()) };
        let Prompt { messages, temperature, seed, reply_tokens } = prompt;
        let [text, reasoning] = [&said.text, &said.reasoning].map(|own| self.host.redact(own));
        let reply = Said { author: self.arm.model.clone().unwrap_or_default(), text, reasoning, ..said };
        let call =
            Call { messages, temperature, seed, reply_tokens, reply, seconds: self.host.now() - start };
        self.host.keep_call(self.key, number, &call).await.map_err(stop)?;
        Ok(call)
    }
}

impl<M: Model, H: Host> Model for Caller<'_, M, H> {
    fn is_chosen(&self) -> bool {
        self.arm.model.is_some()
    }

    async fn complete(&self, prompt: &Prompt, progress: &dyn Fn(Progress)) -> Result<Reply, ModelError> {
        let call = self.call(prompt, progress).await?;
        let Call { messages, reply, .. } = &call;
        let estimate = tokens_in(messages) + estimate_tokens(&reply.text) + estimate_tokens(&reply.reasoning);
        self.host.spend(if reply.was_refused { 0 } else { reply.tokens.unwrap_or(estimate) });
        let result = reply.clone().into_reply();
        self.made.borrow_mut().push(call);
        result
    }
}
