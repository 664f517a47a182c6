//! `--endpoint none`, with which a repair can only search.

use blockwise_repair::model::{Model, ModelError, ModelErrorKind, Progress, Prompt, Reply};

pub struct NoModel;

impl Model for NoModel {
    fn is_chosen(&self) -> bool {
        false
    }

    async fn complete(&self, _: &Prompt, _: &dyn Fn(Progress)) -> Result<Reply, ModelError> {
        Err(ModelError::new(ModelErrorKind::BadAddress, "There is no model. Give one with --endpoint."))
    }
}
