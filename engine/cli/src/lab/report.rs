//! `blockwise lab report` and `export`.

use std::io::{BufWriter, Write};

use anyhow::{Context, Result, ensure};
use blockwise_lab::batch_run::Score;
use blockwise_lab::results::{self, Results, Table};
use blockwise_lab::self_training::Exporter;
use blockwise_project::text::{count, one_line};
use console::{Alignment, measure_text_width, pad_str, style};

use super::files::Index;
use super::{Export, Report};
use crate::{Status, terminal};

pub fn line_about(score: &Score) -> String {
    let word = match (&score.endpoint_failure, score.passed) {
        (Some(why), _) => return format!("ENDPOINT  {}  {}  {why}", score.task_id, score.arm),
        _ if score.not_run.is_some() => "not run",
        (None, true) => "passed",
        (None, false) => "FAILED",
    };
    format!(
        "{word}  {}  {}  sample {}, {}",
        score.task_id,
        score.arm,
        score.position.sample + 1,
        count(score.calls, "call")
    )
}

pub fn print(index: &Index) -> Result<Status> {
    let scores = index.scores();
    let results = Results::of(scores.iter().copied());
    results.shortfall().map(|words| terminal::print(&format!("{words}\n\n"))).transpose()?;
    for table in results.tables() {
        terminal::print(&format!(
            "{}\n\n{}\n{}\n\n",
            style(table.title).bold(),
            columns(&table),
            table.note
        ))?;
    }
    Ok(Status::of(scores.iter().all(|score| score.passed)))
}

/// As Markdown, which reads well in a terminal too.
fn columns(table: &Table) -> String {
    let plain = |cell: &String| terminal::plain(&one_line(cell)).replace('|', "\\|");
    let mut rows: Vec<Vec<String>> = table.rows.iter().map(|row| row.iter().map(plain).collect()).collect();
    let width = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    let line = |row: &Vec<String>| {
        let cells: Vec<_> = row
            .iter()
            .zip(&widths)
            .map(|(cell, &width)| pad_str(cell, width, Alignment::Left, None))
            .collect();
        format!("| {} |\n", cells.join(" | "))
    };
    rows.iter().map(line).collect()
}

pub fn report(Report { files, merged, csv, plots }: &Report) -> Result<Status> {
    let index = Index::of(files, |_| Ok(()))?;
    ensure!(!index.scores().is_empty(), "there is no run in {}", files[0].display());
    if let Some(path) = merged {
        let mut out = BufWriter::new(index.create(path)?);
        for run in index.runs() {
            out.write_all(run?.to_line().as_bytes())?;
        }
        out.flush()?;
    }
    if let Some(path) = csv {
        index.create(path)?.write_all(results::csv(index.scores()).as_bytes())?;
    }
    if let Some(folder) = plots {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        for plot in Results::of(index.scores()).plots() {
            index.create(&folder.join(format!("{}.svg", plot.name)))?.write_all(plot.svg().as_bytes())?;
        }
    }
    print(&index)
}

pub fn export(Export { kind, files, out, cap, below }: &Export) -> Result<Status> {
    let index = Index::of(files, |_| Ok(()))?;
    let mut exporter = Exporter::new(*kind, cap.map_or(kind.usual_cap(), |cap| cap as usize), *below);
    for run in index.runs() {
        exporter.add(&run?);
    }
    let lines = exporter.lines();
    if lines.is_empty() {
        eprintln!("{} Nothing was written.", kind.lack());
        return Ok(Status::SomeFailed);
    }
    index.create(out)?.write_all(lines.concat().as_bytes())?;
    eprintln!("Wrote {} to {}.", count(lines.len(), "line"), out.display());
    Ok(Status::AllPassed)
}
