//! What a model said, and what the recording says to that.

use blockwise_repair::checking::{Answered, Citation, Judgement};
use blockwise_repair::reply::markdown::{self, Node, Style};
use blockwise_repair::reply::mentions;
use blockwise_running::runner::Entry;
use leptos::prelude::*;

use crate::views::marks::Status;
use crate::widgets::Glyph;

/// Goes to a step of the round's run, or of another test's.
pub type GoTo = Callback<(Option<Entry>, Option<usize>)>;

/// With `go_to`, each "step 7" in the text leads there.
pub fn markdown_view(text: &str, go_to: Option<GoTo>) -> Vec<AnyView> {
    nodes_view(markdown::parse(text), go_to)
}

fn nodes_view(nodes: Vec<Node>, go_to: Option<GoTo>) -> Vec<AnyView> {
    let node_view = |node| match node {
        Node::Text(text) => text_view(&text, go_to),
        Node::Styled(style, children) => {
            let inner = nodes_view(children, go_to.filter(|_| style != Style::CodeBlock));
            match style {
                Style::Paragraph => view! { <p>{inner}</p> }.into_any(),
                Style::Heading => view! { <h4>{inner}</h4> }.into_any(),
                Style::Quote => view! { <blockquote>{inner}</blockquote> }.into_any(),
                Style::CodeBlock => view! { <pre tabindex="0">{inner}</pre> }.into_any(),
                Style::Bullets => view! { <ul>{inner}</ul> }.into_any(),
                Style::Numbered(first) => view! { <ol start=first.to_string()>{inner}</ol> }.into_any(),
                Style::Item => view! { <li>{inner}</li> }.into_any(),
                Style::Emphasis => view! { <em>{inner}</em> }.into_any(),
                Style::Strong => view! { <strong>{inner}</strong> }.into_any(),
                Style::Code => view! { <code>{inner}</code> }.into_any(),
            }
        }
    };
    nodes.into_iter().map(node_view).collect()
}

fn text_view(text: &str, go_to: Option<GoTo>) -> AnyView {
    let Some(go_to) = go_to else { return text.to_owned().into_any() };
    let (mut parts, mut done) = (Vec::new(), 0);
    for (range, number) in mentions::steps(text) {
        // A line may break before a button, which would strand a citation's bracket.
        let start = range.start - usize::from(text[..range.start].ends_with('['));
        let link = view! {
            <span class="unbroken">
                {text[start..range.start].to_owned()}
                <button class="link" on:click=move |_| go_to.run((None, Some(number - 1)))>{text[range.clone()].to_owned()}</button>
            </span>
        };
        parts.push((text[done..start].to_owned(), link));
        done = range.end;
    }
    (parts, text[done..].to_owned()).into_any()
}

pub fn citations_view(citations: Vec<Citation>, go_to: GoTo) -> Option<impl IntoView> {
    let item = move |Citation { claim, judgement, entry, step }| {
        let (tone, glyph, word, detail) = match judgement {
            Judgement::Confirmed => ("passed", Glyph::Tick, "Confirmed", String::new()),
            Judgement::Contradicted(truth) => ("failed", Glyph::Cross, "Contradicted", format!(": {truth}")),
            Judgement::Unchecked(reason) => ("muted", Glyph::Dash, "Unchecked", format!(": {reason}")),
        };
        let place = step.map(|step| format!(" at step {}", step + 1)).unwrap_or_default();
        view! {
            <button class=format!("citation {tone}") disabled=step.is_none() on:click=move |_| go_to.run((Some(entry), step))>
                <span aria-hidden="true"><Status tone glyph word /></span>
                <span><code>{claim}</code>" "<span class="aside">{format!("{word}{place}{detail}")}</span></span>
            </button>
        }
    };
    (!citations.is_empty()).then(|| view! { <div class="citations" role="group" aria-label="Values checked">{citations.into_iter().map(item).collect_view()}</div> })
}

pub fn caveat_view<'a>(citations: impl IntoIterator<Item = &'a Citation>) -> Option<AnyView> {
    let has_confirmed = citations.into_iter().any(|citation| citation.judgement == Judgement::Confirmed);
    has_confirmed.then(|| view! { <p class="aside">"A confirmed value is in the recording. It does not prove the reasoning."</p> }.into_any())
}

pub fn answered_view(Answered { question, answer }: Answered, go_to: GoTo) -> impl IntoView {
    view! {
        <div class="answered" role="group" aria-label="A question to the recording">
            <p class="aside">"The model asked "<code>{question.trim_start_matches("ASK ").to_owned()}</code></p>
            {steps_view(&answer, go_to)}
        </div>
    }
}

/// Our own account of some steps, in which each leads to its step.
pub fn steps_view(text: &str, go_to: GoTo) -> impl IntoView + use<> {
    view! { <pre tabindex="0">{text_view(text, Some(go_to))}</pre> }
}
