//! A model's words as a tree with no place in it for HTML, an image or an address to follow.

use pulldown_cmark::{Event, Parser, Tag, TextMergeStream};

/// What is nested deeper is flattened, so that drawing the tree cannot overflow the stack.
const DEEPEST: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Paragraph,
    Heading,
    Quote,
    CodeBlock,
    Bullets,
    /// From this number.
    Numbered(u64),
    Item,
    Emphasis,
    Strong,
    Code,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Text(String),
    Styled(Style, Vec<Node>),
}

pub fn parse(text: &str) -> Vec<Node> {
    // Each open element: its style, what it holds so far, and words to follow it.
    let mut open: Vec<(Option<Style>, Vec<Node>, Option<String>)> = vec![(None, Vec::new(), None)];
    for event in TextMergeStream::new(Parser::new(text)) {
        let nodes = match event {
            Event::Start(tag) => {
                let address = match &tag {
                    Tag::Link { dest_url, .. } => Some(format!(" ({dest_url})")),
                    _ => None,
                };
                open.push((style_of(&tag).filter(|_| open.len() < DEEPEST), Vec::new(), address));
                continue;
            }
            Event::End(_) => match open.pop() {
                Some((Some(style), children, _)) => vec![Node::Styled(style, children)],
                Some((None, children, address)) => {
                    children.into_iter().chain(address.map(Node::Text)).collect()
                }
                None => continue,
            },
            Event::Code(code) => vec![Node::Styled(Style::Code, vec![Node::Text(code.into_string())])],
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                vec![Node::Text(text.into_string())]
            }
            Event::SoftBreak | Event::HardBreak => vec![Node::Text("\n".to_owned())],
            _ => continue,
        };
        open.last_mut().into_iter().for_each(|(_, children, _)| children.extend(nodes.iter().cloned()));
    }
    open.into_iter().flat_map(|(_, children, _)| children).collect()
}

fn style_of(tag: &Tag<'_>) -> Option<Style> {
    Some(match tag {
        Tag::Paragraph | Tag::HtmlBlock => Style::Paragraph,
        Tag::Heading { .. } => Style::Heading,
        Tag::BlockQuote(_) => Style::Quote,
        Tag::CodeBlock(_) => Style::CodeBlock,
        Tag::List(first) => first.map_or(Style::Bullets, Style::Numbered),
        Tag::Item => Style::Item,
        Tag::Emphasis => Style::Emphasis,
        Tag::Strong => Style::Strong,
        _ => return None,
    })
}
