//! Turning IPython's own syntax in a notebook's cell into comments.

use blockwise_project::cell::{Magic, PlainCell, as_comment};
use blockwise_project::text::indentation;
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_body, walk_stmt};
use ruff_python_ast::token::{Token, TokenKind};
use ruff_python_ast::{Expr, ModModule, PySourceType, Stmt};
use ruff_python_parser::Parsed;
use ruff_text_size::{Ranged, TextRange};

/// These run the rest of their cell once, as Python, and later cells may need what it defines.
const WRAPPING_MAGICS: [&str; 3] = ["%%time", "%%capture", "%%prun"];
/// In a cell of one line, IPython takes these for magics even with no `%`.
const BARE_MAGICS: [&str; 11] =
    ["pip", "conda", "mamba", "cd", "ls", "pwd", "mkdir", "cat", "run", "time", "timeit"];

/// `cell` has plain line ends. A syntax error in it is left for the run to report.
pub fn without_magics(cell: &str) -> PlainCell {
    // IPython takes the first line's indentation off every line that has it.
    let margin = cell.lines().find(|line| !line.trim().is_empty()).map_or("", indentation);
    let mut lines: Vec<String> =
        cell.split('\n').map(|line| line.strip_prefix(margin).unwrap_or(line).to_owned()).collect();
    let mut magics = Vec::new();
    comment_out_cell_magics(&mut lines, &mut magics);
    comment_out_bare_magic(&mut lines, &mut magics);
    let code = comment_out_line_magics(&lines.join("\n"), &mut magics);
    PlainCell { code, magics }
}

fn is_code(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

fn first_word(line: &str) -> &str {
    line.split_whitespace().next().unwrap_or_default()
}

fn magic_at(index: usize, text: &str) -> Magic {
    Magic { line: index as u32 + 1, text: text.lines().next().unwrap_or_default().trim().to_owned() }
}

/// Colab allows comments above one, and one may wrap another.
fn comment_out_cell_magics(lines: &mut [String], magics: &mut Vec<Magic>) {
    for index in 0..lines.len() {
        let name = first_word(&lines[index]);
        if name.starts_with("%%") {
            let end = if WRAPPING_MAGICS.contains(&name) { index + 1 } else { lines.len() };
            magics.push(magic_at(index, &lines[index]));
            lines[index..end].iter_mut().for_each(|line| *line = as_comment(line));
        } else if is_code(&lines[index]) {
            return;
        }
    }
}

fn comment_out_bare_magic(lines: &mut [String], magics: &mut Vec<Magic>) {
    let mut code = lines.iter_mut().enumerate().filter(|(_, line)| is_code(line));
    let (Some((index, line)), None) = (code.next(), code.next()) else { return };
    if !BARE_MAGICS.contains(&first_word(line)) {
        return;
    }
    let parsed = parse(line);
    // These few are Python too, which would do nothing even if the names were defined.
    let is_shell =
        matches!(line.trim(), "ls" | "pwd") || line.starts_with("cd /") || line.starts_with("ls -");
    let is_expression = matches!(&parsed.suite()[..], [Stmt::Expr(_)]);
    if parsed.has_invalid_syntax() || (is_shell && is_expression) {
        magics.push(magic_at(index, line));
        *line = as_comment(line);
    }
}

fn comment_out_line_magics(source: &str, magics: &mut Vec<Magic>) -> String {
    let parsed = parse(&with_help_marks_in_front(source));
    let mut finder = MagicFinder { source, found: Vec::new() };
    walk_body(&mut finder, parsed.suite());
    let (mut code, mut done, mut line) = (String::new(), 0, 0);
    for (range, stands_for_block) in finder.found {
        let start = range.start().to_usize();
        line += source[done..start].matches('\n').count();
        let before = source[..start].rsplit('\n').next().unwrap_or_default();
        let is_alone = before.trim().is_empty();
        magics.push(magic_at(line, &source[range]));
        code += &source[done..start];
        code += if stands_for_block || !is_alone { "pass  # " } else { "# " };
        code += &source[range].replace('\n', &format!("\n{}# ", indentation(before)));
        line += source[range].matches('\n').count();
        done = range.end().to_usize();
    }
    code + &source[done..]
}

fn parse(source: &str) -> Parsed<ModModule> {
    ruff_python_parser::parse_unchecked_source(source, PySourceType::Ipynb)
}

/// IPython takes any line that ends in `?` for a call for help, such as `np.*load*?`, and the parser takes only
/// some. It takes all that begin with one, so the mark is moved there. Every line keeps its place and its length.
fn with_help_marks_in_front(source: &str) -> String {
    let (parsed, mut moved) = (parse(source), source.to_owned());
    let is_layout =
        |kind: TokenKind| kind.is_trivia() || matches!(kind, TokenKind::Indent | TokenKind::Dedent);
    let tokens: Vec<&Token> = parsed.tokens().iter().filter(|token| !is_layout(token.kind())).collect();
    for line in tokens.split(|token| token.kind() == TokenKind::Newline) {
        if let [first, .., last] = line
            && last.kind() == TokenKind::Question
        {
            let before_mark = &source[TextRange::new(first.start(), last.start())];
            moved.replace_range(first.start().to_usize()..last.end().to_usize(), &format!("?{before_mark}"));
        }
    }
    moved
}

struct MagicFinder<'a> {
    source: &'a str,
    /// In order. With each, whether its block would be empty unless it left a `pass`.
    found: Vec<(TextRange, bool)>,
}

impl MagicFinder<'_> {
    fn is_magic(&self, statement: &Stmt) -> bool {
        let is_command = match statement {
            Stmt::IpyEscapeCommand(_) => true,
            Stmt::Assign(assignment) => assignment.value.is_ipy_escape_command_expr(),
            Stmt::AnnAssign(assignment) => {
                assignment.value.as_deref().is_some_and(Expr::is_ipy_escape_command_expr)
            }
            _ => false,
        };
        // A comment would swallow any code that follows on the line.
        is_command && !self.source[statement.end().to_usize()..].lines().next().is_some_and(is_code)
    }
}

impl<'a> StatementVisitor<'a> for MagicFinder<'_> {
    fn visit_body(&mut self, body: &'a [Stmt]) {
        let first = self.found.len();
        walk_body(self, body);
        if !body.is_empty() && body.iter().all(|statement| self.is_magic(statement)) {
            self.found[first].1 = true;
        }
    }

    fn visit_stmt(&mut self, statement: &'a Stmt) {
        if self.is_magic(statement) {
            self.found.push((statement.range(), false));
        } else {
            walk_stmt(self, statement);
        }
    }
}
