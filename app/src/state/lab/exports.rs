//! The files that the Lab saves. Each is gathered from the store a portion at a time.

use blockwise_lab::batch::RunPosition;
use blockwise_lab::batch_run::BatchRun;
use blockwise_lab::dataset::Dataset;
use blockwise_lab::plot::Plot;
use blockwise_lab::results;
use blockwise_lab::self_training::{ExportKind, Exporter, HARD_BELOW};
use gloo::file::Blob;
use leptos::prelude::*;

use super::{Lab, store};
use crate::state::database::StoreError;
use crate::widgets::{download_blob, download_text};

impl Lab {
    pub fn export_runs(self) {
        self.attend("Gathering the runs", async move {
            // The browser keeps the parts of a large blob on disk.
            let parts = js_sys::Array::new();
            self.visit(|runs| {
                let lines = self.settings.redact(&runs.iter().map(BatchRun::to_line).collect::<String>());
                parts.push(Blob::new(lines.as_str()).as_ref());
            })
            .await?;
            self.notices.report_download(
                web_sys::Blob::new_with_blob_sequence(&parts)
                    .and_then(|all| download_blob("runs.jsonl", all.into())),
            );
            Ok(())
        });
    }

    pub fn export_csv(self) {
        self.save("runs.csv", "text/csv", &results::csv(self.scores.read_untracked().values()));
    }

    pub fn export_plot(self, plot: &Plot) {
        self.save(&format!("{}.svg", plot.name), "image/svg+xml", &plot.svg());
    }

    /// Saves it, or makes it the data set of the next batch.
    pub fn export_for_training(self, kind: ExportKind, cap: usize, is_for_next_batch: bool) {
        self.attend("Going through the runs", async move {
            let mut exporter = Exporter::new(kind, cap, HARD_BELOW);
            self.visit(|runs| runs.iter().for_each(|run| exporter.add(run))).await?;
            let (name, text) = (format!("{}.jsonl", <&str>::from(kind)), exporter.lines().concat());
            match is_for_next_batch {
                _ if text.is_empty() => self.notices.tell(kind.lack()),
                true => self.adopt_dataset(
                    name,
                    Dataset::read(&self.python, text.as_bytes(), &Default::default()).await,
                ),
                false => self.save(&name, "application/jsonl", &text),
            }
            Ok(())
        });
    }

    async fn visit(self, mut visit: impl FnMut(&[BatchRun])) -> Result<(), StoreError> {
        let stored = self.open_batch.get_untracked().ok_or(StoreError::Gone)?;
        let positions: Vec<RunPosition> = self.scores.read_untracked().keys().copied().collect();
        for portion in positions.chunks(store::PORTION) {
            visit(&store::runs(&stored.id, portion).await?);
        }
        Ok(())
    }

    fn save(self, name: &str, media_type: &str, text: &str) {
        self.notices.report_download(download_text(name, media_type, &self.settings.redact(text)));
    }
}
