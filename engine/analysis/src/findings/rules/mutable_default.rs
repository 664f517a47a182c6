//! A default that still holds what earlier calls put in it.

use blockwise_project::literal::Literal;

use crate::findings::values::kind_of;
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Exit,
    needs: Needs::NoPass,
    weight: 93,
    advice: "A default is made once, when the function is defined. Make a fresh one inside each call.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (function, recording) = (seen.node.scope(), seen.recording());
    let site = recording.site(recording.calling_statement(seen.step)?)?;
    let calls = site
        .callees
        .iter()
        .filter(|call| call.function.last_name() == Some(function.label()) || function.label() == "__init__");
    let passed =
        calls.map(|call| call.arguments.len()).min()? + usize::from(function.scope().is(Kind::Class));
    function.parameters().skip(passed).find_map(|parameter| {
        let (name, default) = (parameter.label(), parameter.child(0)?);
        let fresh = default
            .literal()
            .or(Literal::parse(default.text()))
            .filter(|_| !recording.program().text(site.span).contains(&format!("{name}=")))?;
        let given = |call: Seen<'_>| recording.value_of(call.frame(), name, call.call());
        // Two instances may both be made before either changes what they share.
        let is_kept = function.label() == "__init__"
            && seen.run.runs_of(seen.node).any(|other| other.step < seen.step && given(other) == given(seen));
        let at_start = seen.read(given(seen), seen.call())?;
        let now = if is_kept && at_start == fresh {
            seen.read(given(seen), recording.steps().len())?
        } else {
            at_start.clone()
        };
        (now != fresh
            && kind_of(&now) == kind_of(&fresh)
            && matches!(now, Literal::List(_) | Literal::Dict(_) | Literal::Set(_)))
        .then_some(())?;
        let (shown, line) = (seen.show(&now), parameter.line());
        let text = match now == at_start {
            true => format!(
                "`{name}` starts this call as {shown} and not {}, \
                 since every call shares the one default that line {line} made.",
                seen.code(default)
            ),
            false => format!(
                "Every `{}` gets the one default that line {line} made for `{name}`, \
                 so it becomes {shown} for them all.",
                function.scope().label()
            ),
        };
        let fix = function
            .insert_first(&format!("if {name} is None:\n\t{name} = {}", default.text()))
            .and_then(|fresh| fresh.and(&default.replace("None")));
        // A dict is often there to be shared, as a cache.
        let is_cache =
            function.all_of(Kind::Compare).any(|test| test.label().ends_with("in") && test.reads(name))
                && matches!(now, Literal::Dict(_));
        Some(
            Seen { step: seen.call(), ..seen.at(parameter) }
                .finding(text)
                .fix(fix)
                .needs_if(is_cache, Needs::Proof),
        )
    })
}

pub const EXAMPLE: &str = "def add(item, basket=[]):\n    basket.append(item)\n    return basket\nassert add('a') == ['a']\nassert add('b') == ['b']";
pub const NEAR_MISS: &str =
    "def add(item, basket=[]):\n    basket.append(item)\n    return basket\nprint(add('b', ['a']))";
