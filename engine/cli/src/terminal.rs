//! Text and progress on their way to a terminal.

use std::io::{IsTerminal, Write};
use std::time::Duration;

use console::style;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Programs and models write what we print, and an escape sequence of theirs must stay text.
pub fn plain(text: &str) -> String {
    let shown = |character: char| match character {
        '\n' | '\t' => character.to_string(),
        _ if character.is_control() => character.escape_default().to_string(),
        _ => character.to_string(),
    };
    text.chars().map(shown).collect()
}

/// To standard output. Unlike `println!`, it does not panic when the reader has gone.
pub fn print(text: &str) -> std::io::Result<()> {
    writeln!(std::io::stdout(), "{text}")
}

/// To standard error, as [`plain`] text.
pub fn tell(text: &str) {
    eprintln!("{}", plain(text));
}

/// In colour for a terminal, and exact for a file or `patch`.
pub fn diff(unified: &str) -> String {
    if !std::io::stdout().is_terminal() {
        return unified.trim_end_matches('\n').to_owned();
    }
    let line = |line: &str| match line.as_bytes() {
        [b'+', b'+', b'+', b' ', ..] | [b'-', b'-', b'-', b' ', ..] => style(line).bold().to_string(),
        [b'+', ..] => style(line).green().to_string(),
        [b'-', ..] => style(line).red().to_string(),
        [b'@', ..] => style(line).cyan().to_string(),
        _ => line.to_owned(),
    };
    plain(unified).lines().map(line).collect::<Vec<_>>().join("\n")
}

/// A spinner if there is only one thing to do.
pub fn progress_bar(length: usize) -> ProgressBar {
    let template = if length > 1 {
        "{bar:24} {pos}/{len}  {eta} left  {wide_msg}"
    } else {
        "{spinner} {elapsed}  {wide_msg}"
    };
    let style = ProgressStyle::with_template(template).expect("the templates are well-formed");
    let bar = ProgressBar::new(length as u64).with_style(style);
    bar.enable_steady_tick(Duration::from_millis(200));
    bar.with_finish(ProgressFinish::AndClear)
}
