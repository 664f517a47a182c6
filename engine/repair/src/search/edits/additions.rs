//! A statement that is missing.

use blockwise_analysis::tree::{Kind, Node};

use super::Moves;
use super::vocabulary::Sort;

/// Constants that are an answer for no items, or for nothing found.
fn plain_answers(wanted: Sort) -> &'static [&'static str] {
    match wanted {
        Sort::Int | Sort::Float => &["0", "-1", "1"],
        Sort::Bool => &["False", "True"],
        Sort::Text => &["''"],
        Sort::List => &["[]"],
        Sort::Tuple => &["()"],
        Sort::Dict => &["{}"],
        Sort::Set | Sort::Unknown => &["None", "0", "False", "True", "[]"],
    }
}

pub fn returns<'a>(node: Node<'a>, moves: &mut Moves<'a, '_>) -> Option<()> {
    let function = node
        .scope()
        .of(Kind::Function)
        .filter(|_| node.kind().is_statement() && node.parent().is(Kind::Block))?;
    let (words, wanted) = (moves.words, moves.words.wanted);
    let names = words.names_at(node.all().last()?.statement());
    let mut answers = Vec::from_iter(plain_answers(wanted).iter().map(|answer| (0.4, (*answer).to_owned())));
    for &(name, sort) in &names {
        answers.extend((wanted.distance(sort) < 1.0).then(|| (wanted.distance(sort), name.to_owned())));
        answers.extend(
            (sort.has_items() && wanted.distance(Sort::Int) < 1.0).then(|| (0.3, format!("len({name})"))),
        );
        answers.extend((sort == Sort::Int && wanted == Sort::Int).then(|| (1.2, format!("{name} + 1"))));
    }
    let is_open_end = node.next().is_none() && !node.always_leaves();
    for (cost, answer) in answers {
        let statement = format!("return {answer}");
        if is_open_end {
            moves.add(
                cost + if node.parent() == function.body() { 2.4 } else { 4.6 },
                node.insert_after(&statement),
            );
        }
        if node.kind().is_loop() && node.all_of(Kind::Break).next().is_some() {
            moves.add(cost + 4.0, node.insert_after(&format!("else:\n\t{statement}")));
        }
    }
    let is_first = node.parent() == function.body() && node.previous().is_none_or(Node::is_docstring);
    for &(name, sort) in
        names.iter().filter(|(name, _)| is_first && function.parameters().any(|own| own.label() == *name))
    {
        let cases: &[(f64, &str)] = match sort {
            Sort::Int => &[(5.2, "# == 0"), (5.4, "# < 2"), (5.6, "# < 0"), (5.8, "# == 1")],
            _ if sort.has_items() => &[(3.6, "len(#) == 0"), (5.8, "len(#) == 1")],
            _ => &[],
        };
        for (cost, case) in cases {
            let answers = plain_answers(wanted).iter().copied().chain((sort == wanted).then_some(name));
            moves.add(
                *cost,
                answers.filter_map(|answer| {
                    node.insert_before(&format!("if {}:\n\treturn {answer}", case.replace('#', name)))
                }),
            );
        }
    }
    Some(())
}

pub fn steps<'a>(node: Node<'a>, moves: &mut Moves<'a, '_>) -> Option<()> {
    (node.kind().is_statement() && node.parent().is(Kind::Block)).then_some(())?;
    let (words, in_loop) = (moves.words, node.loops().next().is_some());
    let names = words.names_at(node);
    let mut steps: Vec<(f64, String)> = Vec::new();
    for &(name, sort) in names.iter().take(8) {
        let is_counted = words
            .scope
            .all_of(Kind::For)
            .all(|looping| looping.child(0).is_none_or(|target| target.bindings(name).next().is_none()));
        match sort {
            Sort::Int if is_counted => steps.extend(
                [(5.0, "# += 1"), (5.3, "# -= 1"), (5.8, "# = 0")]
                    .map(|(cost, step)| (cost, step.replace('#', name))),
            ),
            Sort::Bool => steps.extend(["True", "False"].map(|truth| (5.2, format!("{name} = {truth}")))),
            Sort::List => steps.extend(
                [(5.4, "#.sort()"), (5.6, "#.reverse()"), (6.0, "# = []"), (6.2, "#.pop()")]
                    .map(|(cost, step)| (cost, step.replace('#', name))),
            ),
            _ => {}
        }
        for &(other, other_sort) in names.iter().take(8).filter(|(other, _)| *other != name) {
            if sort == Sort::List && words.item_sort(name).distance(other_sort) < 1.0 {
                steps.push((5.6, format!("{name}.append({other})")));
            } else if sort == Sort::List && other_sort == Sort::List && !in_loop {
                steps.push((6.2, format!("{name}.append({other}[-1])")));
            }
            steps.extend(
                (sort == other_sort && in_loop && is_counted).then(|| (6.2, format!("{name} = {other}"))),
            );
        }
    }
    let written = words.scope.all().filter(|other| {
        matches!(other.kind(), Kind::Assign | Kind::Update | Kind::Expression) && !other.is_docstring()
    });
    steps.extend(
        written
            .filter(|other| !other.text().contains('\n'))
            .take(10)
            .map(|other| (5.6, other.text().to_owned())),
    );
    if in_loop && node.next().is_none() && node.loops().next()?.body() != node.parent() {
        moves.add(
            3.4,
            ["break", "continue"]
                .into_iter()
                .filter(|_| !node.always_leaves())
                .filter_map(|word| node.insert_after(word)),
        );
    }
    let lacks_else = node.is(Kind::If) && node.children().all(|clause| !clause.is(Kind::Else));
    for (cost, step) in steps {
        match node.kind() {
            Kind::Return => moves.add(cost, node.insert_before(&step)),
            _ if node.next().is_none() && !node.always_leaves() => moves.add(cost, node.insert_after(&step)),
            _ if node.kind().is_loop() => moves.add(cost + 0.4, node.insert_before(&step)),
            _ => {}
        }
        moves.add(cost + 0.4, node.insert_after(&format!("else:\n\t{step}")).filter(|_| lacks_else));
    }
    Some(())
}
