//! Lines that stand for code which a reply leaves out, such as `# ... rest unchanged`.

use super::lines::Line;
use super::phrases;

/// `old` is the program's text, whose own comments stand for nothing.
pub fn is_elision(line: &Line<'_>, old: &str) -> bool {
    let (code, comment) = line.text.split_once('#').unwrap_or((line.text, ""));
    let code = code.trim();
    let is_said = has_dots(comment) || phrases::says_unchanged(comment);
    let is_marker = match code.trim_matches(['"', '\'', '(', ')', '[', ']', '<', '>']) {
        "..." | "…" | "……" => !code.starts_with(['"', '\'']) || line.is_docstring,
        _ => ["", "pass"].contains(&code) && is_said && !line.is_docstring,
    };
    is_marker && old.lines().all(|other| other.trim() != line.text.trim())
}

pub fn has_dots(text: &str) -> bool {
    text.contains("...") || text.contains('…')
}

/// The stretches between the elisions that have code in them.
pub fn runs<'a, 'b>(lines: &'b [Line<'a>], old: &str) -> Vec<&'b [Line<'a>]> {
    lines.split(|line| is_elision(line, old)).filter(|run| run.iter().any(Line::is_code)).collect()
}
