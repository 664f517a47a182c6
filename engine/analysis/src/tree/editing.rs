//! Changes to a tree's text that leave the rest of its layout, and its comments, as they were.

use std::ops::Range;
use std::sync::Arc;

use blockwise_project::project::Project;
use blockwise_project::text::{indentation, with_margin};

use super::{Kind, Node};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    pub path: Arc<str>,
    /// Bytes with what replaces them, in order and apart.
    pub splices: Vec<(Range<usize>, String)>,
}

impl Edit {
    /// None if they overlap.
    pub fn and(&self, other: &Self) -> Option<Self> {
        let mut splices = [&self.splices[..], &other.splices].concat();
        splices.sort_by_key(|(range, _)| (range.start, range.end));
        let is_apart = splices.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start);
        (is_apart && self.path == other.path).then(|| Self { path: Arc::clone(&self.path), splices })
    }

    /// All of them, unless there are none or they overlap.
    pub fn all(edits: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut edits = edits.into_iter();
        let first = edits.next()?;
        edits.try_fold(first, |all, edit| all.and(&edit))
    }

    pub fn apply(&self, project: &Project) -> Project {
        let mut text = project.text(&self.path).unwrap_or_default().to_owned();
        self.splices.iter().rev().for_each(|(range, new)| text.replace_range(range.clone(), new));
        project.with_file(&self.path, &text)
    }
}

/// How tightly an expression holds together.
fn precedence(kind: Kind, operator: &str) -> u8 {
    match (kind, operator) {
        (Kind::Tuple | Kind::Yield | Kind::Lambda, _) => 0,
        (Kind::Choice, _) => 1,
        (Kind::Logic, "or") => 2,
        (Kind::Logic, _) => 3,
        (Kind::Unary, "not") => 4,
        (Kind::Compare, _) => 5,
        (Kind::Binary, "+" | "-") => 7,
        (Kind::Binary, "*" | "/" | "//" | "%") => 8,
        (Kind::Binary, "**") => 10,
        (Kind::Binary, _) => 6,
        (Kind::Unary, _) => 9,
        _ => 11,
    }
}

impl<'a> Node<'a> {
    pub fn splice(self, range: Range<usize>, text: impl Into<String>) -> Edit {
        Edit { path: Arc::clone(&self.tree.path), splices: vec![(range, text.into())] }
    }

    /// For a statement, or an expression that needs no parentheses.
    pub fn replace(self, text: impl Into<String>) -> Edit {
        self.splice(self.range(), text)
    }

    /// With an expression whose outermost operator is this one.
    pub fn replace_as(self, kind: Kind, operator: &str, text: &str) -> Edit {
        let parent = self.parent();
        let is_first = parent.child(0) == Some(self);
        let needed = match parent.kind() {
            Kind::Binary | Kind::Logic => {
                precedence(parent.kind(), parent.label()) + u8::from(!is_first && parent.is(Kind::Binary))
            }
            Kind::Compare | Kind::Choice => precedence(parent.kind(), "") + 1,
            Kind::Unary => precedence(Kind::Unary, parent.label()),
            Kind::Attribute | Kind::Subscript | Kind::Call if is_first => precedence(Kind::Name, ""),
            _ => 0,
        };
        let is_loose = precedence(kind, operator) < needed && self.outer() == self.range();
        self.replace(if is_loose { format!("({text})") } else { text.to_owned() })
    }

    pub fn replace_with(self, other: Node<'_>) -> Edit {
        let kind =
            if other.text().starts_with('(') && other.is(Kind::Tuple) { Kind::List } else { other.kind() };
        self.replace_as(kind, other.label(), other.text())
    }

    /// Its text, fit to stand beside this operator.
    pub fn beside(self, kind: Kind, operator: &str) -> String {
        let is_loose = precedence(self.kind(), self.label()) < precedence(kind, operator)
            && !(self.is(Kind::Tuple) && self.text().starts_with('('));
        if is_loose { format!("({})", self.text()) } else { self.text().to_owned() }
    }

    /// Its text, fit to have a dot or an index after it.
    pub fn atom(self) -> String {
        self.beside(Kind::Name, "")
    }

    /// Its range, with the parentheses around it that lie inside its parent and are not a call's.
    pub fn outer(self) -> Range<usize> {
        let (mut range, bounds, text) = (self.range(), self.parent().range(), &self.tree.text);
        let is_argument = self.parent().is(Kind::Call) && self.previous().is_some();
        while let (Some(before), Some(after)) = (
            text[bounds.start.min(range.start)..range.start].trim_end().strip_suffix('('),
            text[range.end..bounds.end.max(range.end)]
                .trim_start()
                .strip_prefix(')')
                .filter(|_| !is_argument),
        ) {
            range = bounds.start + before.len()..bounds.end - after.len();
        }
        range
    }

    /// Replaces the operator that follows it.
    pub fn replace_operator(self, old: &str, new: &str) -> Option<Edit> {
        let gap = self.range().end..self.next()?.range().start;
        let start = gap.start + self.tree.text[gap.clone()].rfind(old)?;
        let is_crowded = new.starts_with(char::is_alphabetic) && start == gap.start;
        Some(
            self.splice(
                start..start + old.len(),
                if is_crowded { format!(" {new} ") } else { new.to_owned() },
            ),
        )
    }

    /// Replaces the name of an attribute.
    pub fn rename(self, new: &str) -> Edit {
        self.splice(self.range().end - self.label().len()..self.range().end, new)
    }

    pub fn swap(self, other: Self) -> Option<Edit> {
        if self.kind().is_expression() {
            return self.replace_with(other).and(&other.replace_with(self));
        }
        let moved = |from: Self, to: Self| {
            let text = with_margin(&from.tree.text[from.lines()?], from.margin(), to.margin());
            Some(to.splice(to.lines()?, format!("{}\n", text.trim_end_matches('\n'))))
        };
        moved(self, other)?.and(&moved(other, self)?)
    }

    /// `x + 1` or `x - 1`, in place of `x`.
    pub fn offset(self, operator: &str) -> Edit {
        let is_undone =
            self.is(Kind::Binary) && self.label() != operator && ["+", "-"].contains(&self.label());
        let shifted = self.literal().and_then(|_| self.text().parse::<i64>().ok());
        match (self.pair().filter(|(_, right)| is_undone && right.text() == "1"), shifted) {
            (Some((left, _)), _) => self.replace_with(left),
            (_, Some(number)) => {
                self.replace(number.saturating_add(if operator == "+" { 1 } else { -1 }).to_string())
            }
            _ => self.replace_as(
                Kind::Binary,
                "+",
                &format!("{} {operator} 1", self.beside(Kind::Binary, "+")),
            ),
        }
    }

    /// The opposite condition.
    pub fn negate(self) -> Option<Edit> {
        const OPPOSITES: [[&str; 2]; 5] =
            [["==", "!="], ["<", ">="], [">", "<="], ["in", "not in"], ["is", "is not"]];
        let pair = OPPOSITES.iter().find(|pair| pair.contains(&self.label()));
        match (self.kind(), pair) {
            (Kind::Compare, Some(pair)) => {
                self.child(0)?.replace_operator(self.label(), pair[usize::from(pair[0] == self.label())])
            }
            (Kind::Unary, _) if self.label() == "not" => Some(self.replace_with(self.child(0)?)),
            _ => {
                Some(self.replace_as(Kind::Unary, "not", &format!("not {}", self.beside(Kind::Unary, "not"))))
            }
        }
    }

    /// Takes an item out of a list of them, with its comma or its operator.
    pub fn remove_item(self) -> Option<Edit> {
        let earlier =
            self.previous().filter(|earlier| !self.parent().is(Kind::Call) || earlier.previous().is_some());
        match (earlier, self.next()) {
            (Some(earlier), _) => Some(self.splice(earlier.outer().end..self.outer().end, "")),
            (_, Some(later)) => Some(self.splice(self.outer().start..later.outer().start, "")),
            _ => None,
        }
    }

    fn line_start(self) -> usize {
        self.tree.text[..self.range().start].rfind('\n').map_or(0, |at| at + 1)
    }

    pub fn margin(self) -> &'a str {
        indentation(&self.tree.text[self.line_start()..])
    }

    /// The whole lines that it has to itself, with a comment at their end.
    pub fn lines(self) -> Option<Range<usize>> {
        let (text, range) = (&self.tree.text, self.range());
        let rest = text[range.end..].split_inclusive('\n').next().unwrap_or_default();
        let is_alone = self.line_start() + self.margin().len() == range.start
            && rest
                .trim_start_matches([' ', '\t', ';', '\r', '\n'])
                .chars()
                .next()
                .is_none_or(|next| next == '#');
        is_alone.then(|| self.line_start()..range.end + rest.len())
    }

    /// Statements at its margin. A tab at the start of a line stands for one level of this file's indentation.
    fn laid_out(self, statements: &str) -> String {
        let mut blocks = self.tree.root().all_of(Kind::Block).skip(1);
        let level = blocks.find_map(|block| {
            block.margin().strip_prefix(block.parent().margin()).filter(|level| !level.is_empty())
        });
        let line = |line: &str| {
            line.strip_prefix('\t')
                .map_or(line.to_owned(), |rest| format!("{}{rest}", level.unwrap_or("    ")))
        };
        statements.lines().map(|text| format!("{}{}\n", self.margin(), line(text))).collect()
    }

    /// Above the comment that stands over it.
    fn put_before(self, lines: String) -> Option<Edit> {
        let mut start = self.lines()?.start;
        let above = self.tree.text[..start].split_inclusive('\n').rev();
        let is_comment =
            |line: &&str| line.strip_prefix(self.margin()).is_some_and(|rest| rest.starts_with('#'));
        start -= above.take_while(is_comment).map(str::len).sum::<usize>();
        Some(self.splice(start..start, lines))
    }

    fn put_after(self, lines: String) -> Option<Edit> {
        let end = self.lines()?.end;
        Some(self.splice(
            end..end,
            if self.tree.text[..end].ends_with('\n') { lines } else { format!("\n{lines}") },
        ))
    }

    pub fn insert_before(self, statements: &str) -> Option<Edit> {
        self.put_before(self.laid_out(statements))
    }

    pub fn insert_after(self, statements: &str) -> Option<Edit> {
        self.put_after(self.laid_out(statements))
    }

    /// At the start of a function, below its docstring.
    pub fn insert_first(self, statements: &str) -> Option<Edit> {
        self.body().children().find(|statement| !statement.is_docstring())?.insert_before(statements)
    }

    /// A block that it would leave empty goes with it, if that is an `else`.
    pub fn delete(self) -> Option<Edit> {
        let is_only = self.parent().is(Kind::Block) && self.parent().child(1).is_none();
        match self.parent().parent() {
            clause if is_only && clause.is(Kind::Else) => clause.delete(),
            _ if is_only => Some(self.replace("pass")),
            _ => Some(self.splice(self.lines()?, "")),
        }
    }

    fn lines_at(self, margin: &str) -> Option<String> {
        let text = with_margin(&self.tree.text[self.lines()?], self.margin(), margin);
        Some(format!("{}\n", text.trim_end_matches('\n')))
    }

    pub fn move_before(self, anchor: Self) -> Option<Edit> {
        anchor.put_before(self.lines_at(anchor.margin())?)?.and(&self.delete()?)
    }

    pub fn move_after(self, anchor: Self) -> Option<Edit> {
        let (lines, mut deletion) = (self.lines_at(anchor.margin())?, self.delete()?);
        let (end, removed) = (anchor.lines()?.end, deletion.splices[0].0.clone());
        // Only its indentation changes, so no line end is needed before it.
        if removed.end == end && deletion.splices[0].1.is_empty() {
            deletion.splices[0].1 = lines;
            return Some(deletion);
        }
        anchor.put_after(lines)?.and(&deletion)
    }

    /// Its first block, in place of itself.
    pub fn unwrap_body(self) -> Option<Edit> {
        Some(self.splice(self.lines()?, self.body().lines_at(self.margin())?))
    }

    /// Puts it under a header such as `if x:`.
    pub fn put_under(self, header: &str) -> Option<Edit> {
        let opening = self.laid_out(&format!("{header}\n\t#"));
        let (header, inner) = opening.trim_end().split_once('\n')?;
        Some(self.splice(self.lines()?, format!("{header}\n{}", self.lines_at(inner.trim_end_matches('#'))?)))
    }
}
