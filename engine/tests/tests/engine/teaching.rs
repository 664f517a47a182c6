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
fn a_guess_is_judged_by_its_value_and_not_its_spelling() {
    let is_met = |answer: &str, guess| {
        Prediction { step: 0, question: String::new(), choices: None, answer: answer.into() }.is_met_by(guess)
    };
    let right = [
        ("['a', 1]", "[\"a\",1]"),
        ("'a b'", " a b"),
        ("2.0", "2"),
        ("{1, 2}", "{2,1}"),
        ("P(x=1)", "P( x = 1 )"),
        ("True", "true"),
    ];
    let wrong = [
        ("[1, 2]", "[2, 1]"),
        ("'3'", "3"),
        ("'a b'", "'ab'"),
        ("(1,)", "[1]"),
        ("1", "True"),
        ("5", "five"),
    ];
    assert_eq!(right.map(|(answer, guess)| is_met(answer, guess)), [true; 6]);
    assert_eq!(wrong.map(|(answer, guess)| is_met(answer, guess)), [false; 6]);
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
