use blockwise_folder::{Folder, FolderError, Listing, Request, UnconvertedFolder};
use blockwise_syntax::reading::InProcess;
use serde_json::{Value, json};

pub fn convert(unconverted: UnconvertedFolder) -> Folder {
    futures::executor::block_on(unconverted.convert(&InProcess)).unwrap()
}

/// With the number of bytes that were read.
pub fn collect_counting(
    files: &[(impl AsRef<str>, impl AsRef<[u8]>)],
) -> (Result<Folder, FolderError>, usize) {
    let mut bytes_read = 0;
    let mut collect = || {
        let mut listing = Listing::default();
        for (path, bytes) in files {
            listing.add_file(path.as_ref(), bytes.as_ref().len() as u64, bytes.as_ref())?;
        }
        let mut collector = listing.into_collector()?;
        while let Some(Request { source: &bytes, most_bytes }) = collector.request() {
            let start = &bytes[..most_bytes.min(bytes.len())];
            bytes_read += start.len();
            collector.feed(Ok(start))?;
        }
        Ok(convert(collector.finish()))
    };
    (collect(), bytes_read)
}

pub fn collect(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Result<Folder, FolderError> {
    collect_counting(files).0
}

pub fn paths(folder: &Folder) -> Vec<&str> {
    folder.files.keys().map(String::as_str).collect()
}

pub fn notebook(cells: &[(&str, Value)]) -> Value {
    let cell = |(kind, source): &(&str, Value)| json!({"cell_type": kind, "metadata": {}, "source": source});
    json!({
        "cells": cells.iter().map(cell).collect::<Vec<_>>(),
        "metadata": {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    })
}
