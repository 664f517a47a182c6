//! A clicker blanks the screen by sending B or a full stop, which people type too. This tells the two apart
//! while the guess or the editor has the keyboard.

pub const BLANK_KEYS: [&str; 3] = ["b", "B", "."];
/// Keys that follow each other within this many milliseconds are being typed.
const PAUSE: f64 = 1500.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Guess,
    Other,
}

#[derive(Debug, PartialEq)]
pub enum Reading {
    /// The key means what it always does.
    Usual,
    Blank,
    /// This earlier key blanked the screen, and has turned out to be the start of a word.
    TypeFirst(String),
}

#[derive(Default)]
pub struct Clicker {
    /// Where the last key was typed, and when.
    typed: Option<(Field, f64)>,
    held: Option<(String, f64)>,
}

impl Clicker {
    /// `field` is what would take the key as text, and `now` is in milliseconds.
    pub fn read(&mut self, key: &str, field: Option<Field>, is_blank: bool, now: f64) -> Reading {
        if key == "Shift" {
            return Reading::Usual;
        }
        let (held, typed) = (self.held.take(), self.typed.take());
        let Some(field) = field else { return Reading::Usual };
        let is_character = key.chars().count() == 1;
        if is_blank {
            // A stray key does no harm in a guess, so there a slow typist loses nothing.
            let goes_on = |(first, at): &(String, f64)| {
                let is_guessing = field == Field::Guess && key != " ";
                key != first
                    && (is_character || (is_guessing && key == "Enter"))
                    && (is_guessing || now - at < PAUSE)
            };
            let Some((first, _)) = held.filter(goes_on) else { return Reading::Usual };
            self.typed = Some((field, now));
            return Reading::TypeFirst(first);
        }
        if BLANK_KEYS.contains(&key) && typed.is_none_or(|(place, at)| place != field || now - at >= PAUSE) {
            self.held = Some((key.to_owned(), now));
            return Reading::Blank;
        }
        let edits = is_character || key == "Backspace" || (key == "Enter" && field == Field::Other);
        self.typed = edits.then_some((field, now));
        Reading::Usual
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is typed, and whether the screen ends blank. Each key comes with the pause before it.
    fn play(field: Field, keys: &[(f64, &str)]) -> (String, bool) {
        let (mut clicker, mut text, mut is_blank, mut now) = (Clicker::default(), String::new(), false, 0.0);
        for &(pause, key) in keys {
            now += pause;
            let typed = if key.len() == 1 { key } else { "" };
            match clicker.read(key, Some(field), is_blank, now) {
                Reading::Blank => is_blank = true,
                Reading::TypeFirst(first) => (text, is_blank) = (text + &first + typed, false),
                Reading::Usual if is_blank => is_blank = false,
                Reading::Usual => text += typed,
            }
        }
        (text, is_blank)
    }

    #[test]
    fn a_clicker_blanks_and_restores_and_types_nothing() {
        for field in [Field::Guess, Field::Other] {
            for key in BLANK_KEYS {
                assert_eq!(play(field, &[(0.0, key)]), (String::new(), true));
                assert_eq!(play(field, &[(0.0, key), (9.0, key)]), (String::new(), false));
                assert_eq!(play(field, &[(0.0, key), (9000.0, " ")]), (String::new(), false));
                assert_eq!(play(field, &[(0.0, "4"), (9000.0, key)]), ("4".to_owned(), true));
                assert_eq!(play(field, &[(0.0, "4"), (9.0, "PageDown"), (9.0, key)]), ("4".to_owned(), true));
            }
        }
        assert_eq!(play(Field::Other, &[(0.0, "b"), (9000.0, "x")]), (String::new(), false));
    }

    #[test]
    fn typing_in_the_guess_is_not_typing_in_the_editor() {
        let mut clicker = Clicker::default();
        clicker.read("4", Some(Field::Guess), false, 0.0);
        assert_eq!(clicker.read("b", Some(Field::Other), false, 9.0), Reading::Blank);
    }

    #[test]
    fn a_word_arrives_whole_wherever_its_b_stands() {
        for word in ["banana", "Bob", ".5", "1.75", "b = a.b"] {
            let letters = Vec::from_iter(word.chars().map(String::from));
            let keys = Vec::from_iter(letters.iter().map(|letter| (200.0, letter.as_str())));
            assert_eq!(play(Field::Other, &keys), (word.to_owned(), false));
        }
        assert_eq!(
            play(Field::Guess, &[(0.0, "1"), (4000.0, "."), (4000.0, "5")]),
            ("1.5".to_owned(), false)
        );
        assert_eq!(play(Field::Guess, &[(0.0, "b"), (4000.0, "Enter")]), ("b".to_owned(), false));
    }
}
