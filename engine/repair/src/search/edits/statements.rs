//! Another kind of statement, none at all, or the same one in another place.

use blockwise_analysis::tree::{Kind, Node};

use super::Moves;
use super::operators::further_conditions;

pub fn change<'a>(node: Node<'a>, moves: &mut Moves<'a, '_>) -> Option<()> {
    node.kind().is_statement().then_some(())?;
    let keyword = |old: &str, new: &str| node.splice(node.range().start..node.range().start + old.len(), new);
    let is_simple = node.body() == node;
    if !node.is(Kind::Pass) {
        moves.add(if is_simple { 2.8 } else { 3.0 + (node.all().count() as f64).ln() / 3.0 }, node.delete());
    }
    let in_loop = node.loops().next().is_some();
    match node.kind() {
        Kind::Break => moves.one(2.0, node.replace("continue")),
        Kind::Continue | Kind::Pass if in_loop => moves.one(2.0, node.replace("break")),
        Kind::Return if in_loop => moves.add(3.6, ["continue", "break"].map(|word| node.replace(word))),
        Kind::Elif => moves.one(2.8, keyword("elif", "if")),
        Kind::While => moves.one(3.2, keyword("while", "if")),
        Kind::If => {
            moves.one(3.2, keyword("if", "while"));
            moves.add(4.0, node.unwrap_body());
            moves.add(
                2.4,
                node.previous().filter(|before| before.is(Kind::If)).map(|_| keyword("if", "elif")),
            );
            moves.add(
                2.4,
                node.children()
                    .last()
                    .filter(|last| last.is(Kind::Else))
                    .and_then(|last| last.body().swap(node.body())),
            );
        }
        Kind::Expression => {
            let call = node.child(0)?;
            let shown = call.argument_of("print").unwrap_or(call);
            moves.one(3.2, node.replace(format!("return {}", shown.text())));
            let first = call
                .method()
                .map(|(owner, _)| owner)
                .or(call.child(1))
                .filter(|first| first.base().is_some() && shown == call);
            moves.add(3.4, first.map(|first| node.replace(format!("{} = {}", first.text(), call.text()))));
        }
        Kind::Assign | Kind::Update => {
            let (target, value) = node.assignment()?;
            moves.one(4.0, node.replace(format!("{}.append({})", target.text(), value.text())));
            moves.one(4.4, node.replace(format!("return {}", value.text())));
        }
        _ => {}
    }
    if is_simple && in_loop {
        let conditions = further_conditions(node, moves);
        conditions
            .into_iter()
            .for_each(|(cost, condition)| moves.add(cost - 0.5, node.put_under(&format!("if {condition}:"))));
    }
    Some(())
}

pub fn relocate<'a>(node: Node<'a>, moves: &mut Moves<'a, '_>) -> Option<()> {
    if let Some((own, other)) = node.of(Kind::Elif).and_then(Node::condition).zip(node.parent().condition()) {
        moves.add(
            2.8,
            own.swap(other).and_then(|conditions| conditions.and(&node.body().swap(node.parent().body())?)),
        );
    }
    (node.kind().is_statement() && node.parent().is(Kind::Block)).then_some(())?;
    let holders = node.upwards().skip(1).take_while(|outer| *outer != node.scope());
    for (depth, holder) in
        (0..).zip(holders.filter(|outer| outer.kind().is_statement() && !outer.is(Kind::Elif)))
    {
        let (far, is_last) = (0.5 * f64::from(depth), holder.range().end == node.range().end);
        moves.add(if is_last { 2.2 } else { 3.8 } + far, node.move_after(holder));
        moves.add(3.2 + far, node.move_before(holder));
    }
    let is_open = |other: &Node<'_>| matches!(other.kind(), Kind::If | Kind::For | Kind::While);
    if let Some(before) = node.previous().filter(|before| !before.is_docstring()) {
        moves.add(3.2, before.swap(node));
        let ends = std::iter::successors(Some(before), |outer| {
            Some(*outer).filter(is_open).map(Node::last_statement)
        });
        (0..)
            .zip(ends.skip(1))
            .for_each(|(depth, last)| moves.add(2.6 + 0.5 * f64::from(depth), node.move_after(last)));
        if before.is(Kind::If) && before.children().all(|clause| !clause.is(Kind::Else)) {
            moves.add(3.4, node.put_under("else:"));
        }
    }
    moves.add(3.4, node.next().filter(is_open).and_then(|next| node.move_before(next.body().child(0)?)));
    let further = node
        .parent()
        .children()
        .filter(|other| *other != node && other.next() != Some(node) && !other.is_docstring());
    moves.add(4.6, further.take(10).filter_map(|other| node.move_after(other)));
    Some(())
}
