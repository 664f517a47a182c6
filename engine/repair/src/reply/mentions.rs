//! Where a text names a step or a line, in the languages that models are most often asked to write.

use std::ops::Range;

const STEP: &str = "step steps paso pasos passo etapa étape etape pas schritt stap steg trin krok kroku adım langkah bước lépés \
    шаг шаге шага шагу крок кроці βήμα خطوة الخطوة שלב चरण 步骤 步驟 ステップ 手順 단계 스텝";
const LINE: &str = "line lines línea linea linha ligne zeile riga regel rad satır baris dòng строка строке строку строки \
    рядок рядку 行";

/// Each `step 7`, with its number.
pub fn steps(text: &str) -> Vec<(Range<usize>, usize)> {
    find(text, STEP, &["步", "단계", "번째 단계", "ステップ"])
}

pub fn lines(text: &str) -> Vec<(Range<usize>, usize)> {
    find(text, LINE, &["行", "행", "번째 줄"])
}

/// Each `word 7` that opens a square bracket and has a colon after it, where the word is none that we know.
pub fn labels(text: &str) -> Vec<(Range<usize>, usize)> {
    let label = |(bracket, _): (usize, &str)| {
        let words = text[bracket + 1..]
            .split_inclusive([':', '：', '[', ']'])
            .next()?
            .strip_suffix([':', '：'])?
            .trim_end();
        let word = words.trim_end_matches(|last: char| last.is_ascii_digit());
        let number = words[word.len()..].parse().ok().filter(|&number| number > 0)?;
        let is_word = word.ends_with(char::is_whitespace) && word.trim_end().chars().all(char::is_alphabetic);
        let is_known = !steps(words).is_empty() || !lines(words).is_empty();
        (is_word && word.len() > 1 && !is_known).then_some((bracket + 1..bracket + 1 + words.len(), number))
    };
    text.match_indices('[').filter_map(label).collect()
}

/// `leads` stand before a number, and `counters` after it.
fn find(text: &str, leads: &str, counters: &[&str]) -> Vec<(Range<usize>, usize)> {
    let (mut all, mut done) = (Vec::new(), 0);
    while let Some(start) = text[done..].find(|next: char| next.is_ascii_digit()).map(|at| done + at) {
        let (before, after) =
            (&text[done..start], text[start..].trim_start_matches(|next: char| next.is_ascii_digit()));
        let end = text.len() - after.len();
        let lead = before.trim_end_matches([' ', '\u{a0}', '\u{202f}', '#', '№']);
        let led = || Some(done + lead.len() - last_word_length(lead, leads)?..end);
        let counted = || {
            let rest =
                counters.iter().find_map(|counter| after.trim_start_matches(' ').strip_prefix(counter))?;
            Some(lead.strip_suffix('第').map_or(start, |kept| done + kept.len())..text.len() - rest.len())
        };
        // As in `[9. Schritt: ...]`.
        let ordinal = || {
            let word = after.strip_prefix('.').filter(|_| before.ends_with('['))?.trim_start_matches(' ');
            let length = word.find(|next: char| !next.is_alphabetic()).unwrap_or(word.len());
            last_word_length(&word[..length], leads).map(|_| start..text.len() - word.len() + length)
        };
        let is_whole = !after.starts_with(|next: char| next.is_ascii_alphabetic() || next == '_');
        let number = text[start..end].parse().ok().filter(|&number| number > 0 && is_whole);
        let mention = led().or_else(counted).or_else(ordinal).zip(number);
        done = mention.as_ref().map_or(end, |(range, _)| range.end);
        all.extend(mention);
    }
    all
}

/// If the text ends with one of these words, in any case.
fn last_word_length(text: &str, words: &str) -> Option<usize> {
    words.split_whitespace().find_map(|word| {
        let (before, last) = text.split_at_checked(text.len().checked_sub(word.len())?)?;
        let has_no_spaces = word.starts_with(|first| first >= '\u{3040}');
        let stands_alone = has_no_spaces
            || !before.ends_with(|other: char| other.is_alphanumeric() && other < '\u{3040}' || other == '_');
        (stands_alone && last.to_lowercase() == word).then_some(word.len())
    })
}
