//! Markdown code fences, read more loosely than Markdown allows: models open them after prose on
//! the same line, close them after code, and forget to close them at all.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fence {
    /// The last line of words above it, and then its own opening line. Either may name a file.
    pub heading: [String; 2],
    pub language: String,
    pub code: String,
    pub is_closed: bool,
}

impl Fence {
    pub fn may_be_python(&self) -> bool {
        self.language.is_empty()
            || self.language.ends_with(".py")
            || self.language.starts_with("py")
            || self.language.starts_with("ipython")
    }
}

pub fn is_marker(line: &str) -> bool {
    line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~")
}

pub fn find(text: &str) -> Vec<Fence> {
    let mut fences: Vec<Fence> = Vec::new();
    // The open fence's marker, and how far it is indented.
    let mut open: Option<(&str, usize)> = None;
    let mut words_above = "";
    for line in text.lines() {
        let margin = crate::text::indentation(line).len();
        // A small model may put its whole reply in a fence, and its code in another inside that.
        let reopens = |&(marker, fence_margin): &(&str, usize)| {
            margin <= fence_margin
                && line
                    .trim_start()
                    .strip_prefix(marker)
                    .is_some_and(|rest| rest.starts_with(char::is_alphabetic))
        };
        match (open.filter(|fence| !reopens(fence)), fences.last_mut()) {
            (Some((marker, fence_margin)), Some(fence)) => {
                // One indented far deeper is inside a docstring.
                let is_alone = line.trim_start().starts_with(marker);
                let last_line = line.trim_end().strip_suffix(marker).filter(|_| !is_alone);
                fence.is_closed = (is_alone && margin < fence_margin + 4) || last_line.is_some();
                if let Some(code) = if fence.is_closed { last_line } else { Some(line) } {
                    fence.code += &format!("{code}\n");
                }
                open = open.filter(|_| !fence.is_closed);
            }
            _ => {
                if let Some((marker, language)) = opening(line) {
                    open = Some((marker, margin));
                    fences.push(Fence {
                        heading: [std::mem::take(&mut words_above), line].map(str::to_owned),
                        language: language.to_lowercase(),
                        code: String::new(),
                        is_closed: false,
                    });
                } else if !line.trim().is_empty() {
                    words_above = line;
                }
            }
        }
    }
    fences
}

/// The blocks of a text that sets its code off by indenting it. There are none if any code starts at the edge.
pub fn indented(text: &str) -> Vec<Fence> {
    let (mut blocks, mut words_above) = (Vec::<Fence>::new(), None);
    for line in text.lines() {
        let is_blank = line.trim().is_empty();
        if !is_blank && !line.starts_with([' ', '\t']) {
            if crate::prose::looks_like_code(line) {
                return Vec::new();
            }
            blocks.last_mut().into_iter().for_each(|block| block.is_closed = true);
            words_above = Some(line);
            continue;
        }
        if let Some(words) = words_above.take_if(|_| !is_blank) {
            blocks.push(Fence { heading: [words, "    "].map(str::to_owned), ..Fence::default() });
        }
        if let Some(block) = blocks.last_mut().filter(|_| words_above.is_none()) {
            block.code += &format!("{line}\n");
        }
    }
    blocks
}

fn opening(line: &str) -> Option<(&str, &str)> {
    let start = line.find("```").or_else(|| line.find("~~~").filter(|&at| line[..at].trim().is_empty()))?;
    let info = line[start..].trim_start_matches(['`', '~']);
    let language = info.trim().trim_matches(['{', '}', '.']).split([' ', ':']).next().unwrap_or_default();
    (!info.contains("```")).then_some((&line[start..line.len() - info.len()], language))
}
