//! Predictions, notes and a step in words.

use blockwise_analysis::notes::Note;
use blockwise_analysis::predict::Prediction;
use blockwise_analysis::steps;

use crate::support::record;

const PROGRAM: &str = "
def double(n):
    return 2 * n
words = []
for word in ['a b']:
    if len(word) > 5:
        pass
    words.append(word)
print(double(4))
print(2 + 3)
marker = object()
long = list(range(100))
";

#[test]
fn a_step_asks_for_its_value_or_its_branch() {
    let recording = record(PROGRAM);
    let asked = (0..=recording.steps().len()).filter_map(|step| Prediction::of(&recording, step));
    assert_eq!(
        asked.map(|asked| format!("{} {}", asked.question, asked.answer)).collect::<Vec<_>>(),
        [
            "What will words be? []",
            "What will word be? 'a b'",
            "Is the condition true? False",
            "What will words be? ['a b']",
            "What does double return? 8",
            "What does it print? 5",
        ]
    );
}

#[test]
fn a_guess_is_held_to_what_the_step_really_gave() {
    let code = "print(1, 2, 3)\nx = 7 / 4\ny = 4 / 2\nprint(' *\\n**')\nprint(*range(12))\nprint()\nz = [object()]\n";
    let recording = record(code);
    let asked =
        Vec::from_iter((0..=recording.steps().len()).filter_map(|step| Prediction::of(&recording, step)));
    let guesses = ["123", "1.7", "2", " *\\n**", "0 1 2 3 4 5 6 7 8 9 10 11"];
    assert_eq!(asked.len(), guesses.len());
    assert_eq!(
        Vec::from_iter(asked.iter().zip(guesses).map(|(asked, guess)| asked.reply_to(Some(guess)))),
        [
            "Not 123, but 1 2 3. Only the spacing is wrong.",
            "Not 1.7, but 1.75.",
            "Not 2, but 2.0. Only the type is wrong: float, not int.",
            "Right:  *\\n**.",
            "Right: 0 1 2 3 4 5 6 7 8 9 10 11.",
        ]
    );
}

#[test]
fn a_note_finds_its_step_again_and_follows_an_edit() {
    let code = "def f(n):\n    n += 1\n    n += 1\n    return n\nfor i in range(3):\n    f(i)\n";
    let (before, after, shorter) =
        (record(code), record(&format!("x = 0\n{code}")), record(&code.replace('3', "1")));
    for step in 0..before.steps().len() {
        let note = Note::at(&before, "", step, "look");
        assert_eq!(note.step_in(&before, ""), Some(step));
        assert_eq!(note.step_in(&after, ""), Some(step + usize::from(step > 0)));
        assert_eq!(note.step_in(&before, "another test"), None);
    }
    assert_eq!(Note::at(&before, "", before.steps().len() - 4, "look").step_in(&shorter, ""), None);
    let mut far = Note::at(&before, "", 3, "");
    far.anchor.offset = usize::MAX;
    assert_eq!(far.step_in(&before, ""), None);
}

#[test]
fn each_step_is_a_sentence() {
    let recording = record("def f(n):\n    return n > 1\nif f(2):\n    print('yes')\nx = 1 / 0\n");
    insta::assert_snapshot!(
        Vec::from_iter((0..recording.steps().len()).map(|step| steps::narration(&recording, step)))
            .join("\n")
    );
}
