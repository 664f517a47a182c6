//! One scope's flow from site to site, built in a single pass in source order.

use std::collections::VecDeque;
use std::mem::take;

use blockwise_recording::program::{EdgeKind, Scope, ScopeKind, SiteId, SiteKind, Target};
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, ExceptHandler, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::{Graph, Pending, SiteFacts};
use crate::names::Names;
use crate::{Unit, preamble_length};

/// A scope's sites, which are numbered consecutively from `first`. A target of None is the exit.
pub struct Flow {
    pub first: SiteId,
    pub nodes: Vec<Node>,
}

#[derive(Default)]
pub struct Node {
    pub edges: Vec<(EdgeKind, Option<SiteId>)>,
    /// A jump, or a place where the frame may suspend.
    pub ends_block: bool,
}

/// Edges whose target is not known yet.
type Loose = Vec<(SiteId, EdgeKind)>;

#[derive(Clone, Copy, PartialEq)]
enum Jump {
    Break,
    Continue,
    Return,
    Raise,
}

/// A construct around the current statement that may catch a jump out of it.
#[derive(Default)]
struct Enclosure {
    kind: EnclosureKind,
    caught: Loose,
    /// The jumps that a `finally` holds up, and must send on.
    delayed: Vec<Jump>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum EnclosureKind {
    Loop(SiteId),
    #[default]
    Handlers,
    With,
    Finally,
}

pub struct Builder<'a, 'b> {
    graph: &'b mut Graph,
    unit: &'b Unit<'b>,
    all_names: &'b Names,
    building: Pending<'a>,
    pending: &'b mut VecDeque<Pending<'a>>,
    flow: Flow,
    loose: Loose,
    enclosures: Vec<Enclosure>,
    globals: Vec<String>,
}

impl<'a, 'b> Builder<'a, 'b> {
    pub(super) fn new(
        graph: &'b mut Graph,
        unit: &'b Unit<'b>,
        all_names: &'b Names,
        building: Pending<'a>,
        pending: &'b mut VecDeque<Pending<'a>>,
    ) -> Self {
        let flow = Flow { first: graph.program.sites.len() as SiteId, nodes: Vec::new() };
        Self {
            graph,
            unit,
            all_names,
            building,
            pending,
            flow,
            loose: vec![],
            enclosures: vec![],
            globals: vec![],
        }
    }

    pub fn build(mut self) -> Flow {
        let body = self.building.body;
        self.body(&body[preamble_length(body)..]);
        self.jump(Jump::Return);
        self.flow
    }

    fn body(&mut self, body: &'a [Stmt]) {
        body.iter().for_each(|stmt| self.statement(stmt));
    }

    fn statement(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::If(branching) => self.branches(branching),
            Stmt::While(looping) => {
                let names = Names::of_expression(&looping.test);
                let header = self.header(SiteKind::While, stmt.start(), looping.test.end(), &names);
                let endless = matches!(&*looping.test, Expr::BooleanLiteral(literal) if literal.value);
                self.looping(header, &looping.body, &looping.orelse, endless);
            }
            Stmt::For(looping) => {
                let mut names = Names::of_header(|names| names.visit_stmt(stmt));
                names.suspends |= looping.is_async;
                let header = self.header(SiteKind::For, stmt.start(), looping.iter.end(), &names);
                self.looping(header, &looping.body, &looping.orelse, false);
            }
            Stmt::With(with) => {
                let mut names = Names::of_header(|names| names.visit_stmt(stmt));
                names.suspends |= with.is_async;
                let suppressed = self.inside(EnclosureKind::With, |this| {
                    let items_end = with.items.last().map_or(stmt.start(), Ranged::end);
                    this.header(SiteKind::With, stmt.start(), items_end, &names);
                    this.body(&with.body);
                });
                self.loose.extend(suppressed.caught);
            }
            Stmt::Match(matching) => self.cases(matching),
            Stmt::Try(attempt) => self.attempt(attempt),
            Stmt::FunctionDef(function) => {
                let end =
                    function.returns.as_ref().map_or(function.parameters.end(), |returns| returns.end());
                let parameters =
                    function.parameters.iter().map(|parameter| self.mangle(parameter.name())).collect();
                self.definition(stmt, ScopeKind::Function, &function.name, end, parameters, &function.body);
            }
            Stmt::ClassDef(class) => {
                let parameters_end = class.type_params.as_ref().map_or(class.name.end(), |types| types.end());
                let end = class.arguments.as_ref().map_or(parameters_end, |arguments| arguments.end());
                self.definition(stmt, ScopeKind::Class, &class.name, end, Vec::new(), &class.body);
            }
            _ => self.simple(stmt),
        }
    }

    fn simple(&mut self, stmt: &Stmt) {
        let kind = match stmt {
            Stmt::Import(_) | Stmt::ImportFrom(_) | Stmt::Global(_) | Stmt::Nonlocal(_) => {
                SiteKind::Declaration
            }
            Stmt::Expr(expression) if expression.value.is_literal_expr() => SiteKind::Declaration,
            _ => SiteKind::Statement,
        };
        let site = self.site(kind, stmt.start(), stmt.range(), &Names::of(stmt));
        let jump = match stmt {
            Stmt::Break(_) => Jump::Break,
            Stmt::Continue(_) => Jump::Continue,
            Stmt::Return(_) => Jump::Return,
            Stmt::Raise(_) => Jump::Raise,
            Stmt::Global(global) => return self.globals.extend(global.names.iter().map(ToString::to_string)),
            _ => return,
        };
        self.node(site).ends_block = true;
        self.jump(jump);
    }

    fn definition(
        &mut self,
        stmt: &Stmt,
        kind: ScopeKind,
        name: &'a ast::Identifier,
        signature_end: TextSize,
        parameters: Vec<String>,
        body: &'a [Stmt],
    ) {
        // The statement's own range starts at its decorators.
        let line = self.unit.lines_of(name);
        let keyword = line.trim_start().as_ptr().addr() - self.unit.text.as_ptr().addr();
        let range = self.up_to_colon(TextSize::new(keyword as u32).max(stmt.start()), signature_end);
        self.site(
            SiteKind::Declaration,
            stmt.start(),
            range,
            &Names::of_header(|names| names.visit_stmt(stmt)),
        );
        let parent = self.graph.program.scope(self.building.scope);
        let scope = self.graph.declare_scope(Scope {
            kind,
            name: if parent.kind == ScopeKind::Class {
                format!("{}.{name}", parent.name)
            } else {
                name.to_string()
            },
            span: self.unit.span(range),
            parameters,
            is_cached: stmt
                .as_function_def_stmt()
                .is_some_and(|function| crate::has_decorator(function, &["cache", "lru_cache"])),
            inner: None,
            entry: Target::Exit,
            blocks: Vec::new(),
        });
        self.graph.scopes.insert((self.unit.file, stmt.start()), scope);
        self.graph.scope_facts[scope as usize].suspends =
            stmt.as_function_def_stmt().is_some_and(|def| def.is_async);
        let class = if kind == ScopeKind::Class { Some(name.as_str()) } else { self.building.class };
        self.pending.push_back(Pending { scope, body, class });
    }

    fn branches(&mut self, branching: &'a ast::StmtIf) {
        let first = (branching.start(), Some(&*branching.test), &branching.body);
        let others = branching
            .elif_else_clauses
            .iter()
            .map(|clause| (clause.start(), clause.test.as_ref(), &clause.body));
        let mut done = Loose::new();
        for (start, test, body) in std::iter::once(first).chain(others) {
            let Some(test) = test else {
                self.body(body);
                break;
            };
            let site = self.header(SiteKind::If, start, test.end(), &Names::of_expression(test));
            done.extend(self.arm(site, body, true));
        }
        self.loose.extend(done);
    }

    fn cases(&mut self, matching: &'a ast::StmtMatch) {
        let names = Names::of_expression(&matching.subject);
        self.header(SiteKind::Match, matching.start(), matching.subject.end(), &names);
        let mut done = Loose::new();
        for case in &matching.cases {
            let end = case.guard.as_ref().map_or(case.pattern.end(), |guard| guard.end());
            let site = self.header(
                SiteKind::Case,
                case.start(),
                end,
                &Names::of_header(|names| names.visit_match_case(case)),
            );
            done.extend(self.arm(site, &case.body, case.guard.is_some() || !case.pattern.is_irrefutable()));
        }
        self.loose.extend(done);
    }

    /// Builds a branch's body and returns the edges out of it, leaving loose the branch's false edge.
    fn arm(&mut self, branch: SiteId, body: &'a [Stmt], can_fail: bool) -> Loose {
        self.loose = vec![(branch, EdgeKind::True)];
        self.body(body);
        std::mem::replace(&mut self.loose, Vec::from_iter(can_fail.then_some((branch, EdgeKind::False))))
    }

    fn looping(&mut self, header: SiteId, body: &'a [Stmt], orelse: &'a [Stmt], endless: bool) {
        let breaks = self.inside(EnclosureKind::Loop(header), |this| {
            this.loose = vec![(header, EdgeKind::True)];
            this.body(body);
            this.jump(Jump::Continue);
        });
        self.loose.extend((!endless).then_some((header, EdgeKind::False)));
        self.body(orelse);
        self.loose.extend(breaks.caught);
    }

    fn attempt(&mut self, attempt: &'a ast::StmtTry) {
        if attempt.finalbody.is_empty() {
            return self.handled(attempt);
        }
        let finally = self.inside(EnclosureKind::Finally, |this| this.handled(attempt));
        let falls_through = !self.loose.is_empty();
        self.loose.extend(finally.caught);
        self.body(&attempt.finalbody);
        let after = take(&mut self.loose);
        for jump in finally.delayed {
            self.loose = after.clone();
            self.jump(jump);
        }
        if falls_through {
            self.loose = after;
        }
    }

    fn handled(&mut self, attempt: &'a ast::StmtTry) {
        if attempt.handlers.is_empty() {
            return self.body(&attempt.body);
        }
        let raised = self.inside(EnclosureKind::Handlers, |this| this.body(&attempt.body)).caught;
        self.body(&attempt.orelse);
        let mut done = std::mem::replace(&mut self.loose, raised);
        for handler in &attempt.handlers {
            let ExceptHandler::ExceptHandler(clause) = handler;
            let end = clause.type_.as_ref().map_or(clause.start(), |class| class.end());
            let names = Names::of_header(|names| names.visit_except_handler(handler));
            let site = self.header(SiteKind::Except, clause.start(), end, &names);
            let fleeting = clause.name.as_ref().map(|name| self.mangle(name));
            self.graph.scope_facts[self.building.scope as usize].fleeting.extend(fleeting);
            if attempt.is_star {
                // Every `except*` gets its turn, however the one before it ended.
                let mut finished = Loose::new();
                let raised = self
                    .inside(EnclosureKind::Handlers, |this| finished = this.arm(site, &clause.body, true));
                self.loose.extend(finished.into_iter().chain(raised.caught));
            } else {
                done.extend(self.arm(site, &clause.body, clause.type_.is_some()));
            }
        }
        if attempt.is_star {
            done.extend(&self.loose);
        }
        self.jump(Jump::Raise);
        self.loose = done;
    }

    fn inside(&mut self, kind: EnclosureKind, build: impl FnOnce(&mut Self)) -> Enclosure {
        self.enclosures.push(Enclosure { kind, ..Enclosure::default() });
        build(self);
        self.enclosures.pop().unwrap_or_default()
    }

    /// Sends the loose edges wherever this kind of jump lands from here.
    fn jump(&mut self, jump: Jump) {
        let mut edges = take(&mut self.loose);
        if jump == Jump::Raise {
            rename(&mut edges, EdgeKind::Exception);
        }
        match self.catch(&edges, jump) {
            Some(EnclosureKind::Loop(header)) if jump == Jump::Continue => {
                rename(&mut edges, EdgeKind::Loop);
                self.connect(edges, Some(header));
            }
            Some(_) => {}
            None => self.connect(edges, None),
        }
    }

    fn catch(&mut self, edges: &Loose, jump: Jump) -> Option<EnclosureKind> {
        for enclosure in self.enclosures.iter_mut().rev() {
            match (enclosure.kind, jump) {
                (EnclosureKind::Loop(_), Jump::Continue) => return Some(enclosure.kind),
                // A context manager may swallow the exception, or let it go on.
                (EnclosureKind::With, Jump::Raise) => enclosure.caught.extend(edges),
                (EnclosureKind::Loop(_), Jump::Break)
                | (EnclosureKind::Handlers, Jump::Raise)
                | (EnclosureKind::Finally, _) => {
                    enclosure.caught.extend(edges);
                    if !edges.is_empty() && !enclosure.delayed.contains(&jump) {
                        enclosure.delayed.push(jump);
                    }
                    return Some(enclosure.kind);
                }
                _ => {}
            }
        }
        None
    }

    fn connect(&mut self, edges: Loose, to: Option<SiteId>) {
        for (from, kind) in edges {
            let node = self.node(from);
            if !node.edges.contains(&(kind, to)) {
                node.edges.push((kind, to));
            }
        }
    }

    fn header(&mut self, kind: SiteKind, start: TextSize, last_part_end: TextSize, names: &Names) -> SiteId {
        self.site(kind, start, self.up_to_colon(start, last_part_end), names)
    }

    fn up_to_colon(&self, start: TextSize, last_part_end: TextSize) -> TextRange {
        let mut offset = usize::from(last_part_end);
        for line in self.unit.text[offset..].split_inclusive('\n') {
            if let Some(colon) = line.split('#').next().and_then(|code| code.find(':')) {
                return TextRange::new(start, TextSize::new((offset + colon + 1) as u32));
            }
            offset += line.len();
        }
        TextRange::new(start, last_part_end)
    }

    fn site(&mut self, kind: SiteKind, key: TextSize, range: TextRange, names: &Names) -> SiteId {
        let site = self.graph.declare_site(kind, self.unit.span(range), self.facts(names));
        self.graph.sites.insert((self.unit.file, key), site);
        self.graph.scope_facts[self.building.scope as usize].suspends |= names.suspends;
        self.flow.nodes.push(Node { edges: Vec::new(), ends_block: names.suspends });
        let onward = if names.suspends { EdgeKind::Resume } else { EdgeKind::Next };
        let incoming = std::mem::replace(&mut self.loose, vec![(site, onward)]);
        self.connect(incoming, Some(site));
        self.catch(&vec![(site, EdgeKind::Exception)], Jump::Raise);
        site
    }

    fn facts(&self, names: &Names) -> SiteFacts {
        // Of all that `import *` brings from a library, only the names that the program also assigns are variables to it.
        let assigned = self.all_names.assigned.iter().chain(&self.all_names.parameters);
        let starred = assigned.take_while(|_| names.imports_all);
        let mut facts = SiteFacts { imports_all: names.imports_all, ..SiteFacts::default() };
        for name in names.bound().chain(starred) {
            let list = if self.globals.contains(name) { &mut facts.binds_globals } else { &mut facts.binds };
            list.push(self.mangle(name));
        }
        facts
    }

    fn mangle(&self, name: &str) -> String {
        match self.building.class.map(|class| class.trim_start_matches('_')) {
            Some(class) if !class.is_empty() && name.starts_with("__") && !name.ends_with("__") => {
                format!("_{class}{name}")
            }
            _ => name.to_owned(),
        }
    }

    fn node(&mut self, site: SiteId) -> &mut Node {
        &mut self.flow.nodes[(site - self.flow.first) as usize]
    }
}

/// Plain edges take the jump's name; a branch's edges keep theirs, which says more.
fn rename(edges: &mut Loose, kind: EdgeKind) {
    for (_, old_kind) in edges.iter_mut().filter(|(_, old_kind)| *old_kind == EdgeKind::Next) {
        *old_kind = kind;
    }
}
