//! The examples. Each is a file as Share saves it, in engine/sharing/gallery/, with its entry here.

use crate::bundle::Bundle;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    First,
    Further,
    Hard,
    /// A right program, which is there to be watched.
    Tour,
}

impl Level {
    pub const ALL: [Self; 4] = [Self::First, Self::Further, Self::Hard, Self::Tour];

    pub fn title(self) -> &'static str {
        match self {
            Self::First => "First steps",
            Self::Further => "Further on",
            Self::Hard => "Harder",
            Self::Tour => "To watch",
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Example {
    /// Links name it, so it is never changed or removed.
    pub id: &'static str,
    pub level: Level,
    pub title: &'static str,
    pub lesson: &'static str,
    /// How the first failing test's result begins: of the program or, if there is none yet, of the first draft.
    /// Empty if that draft passes.
    pub symptom: &'static str,
    file: &'static str,
}

macro_rules! example {
    ($id:literal, $level:ident, $title:literal, $lesson:literal, $symptom:literal) => {
        Example {
            id: $id,
            level: Level::$level,
            title: $title,
            lesson: $lesson,
            symptom: $symptom,
            file: include_str!(concat!("../gallery/", $id, ".blockwise.json")),
        }
    };
}

/// Each has a bug or is to be written, and has a replay.
pub static EXAMPLES: [Example; 18] = [
    example!(
        "off-by-one",
        First,
        "Off by one",
        "A range stops before its end, so a for loop misses the last number.",
        "sum_to(3) gave 3, expected 6"
    ),
    example!(
        "wrong-accumulator",
        First,
        "The wrong accumulator",
        "A sum starts at 0 before its loop, and a product must not.",
        "product([2, 3, 4]) gave 0, expected 24"
    ),
    example!(
        "early-return",
        First,
        "Returning too early",
        "A return in both branches ends the loop on its first pass.",
        "all_short([\"owl\", \"heron\"], 4) gave True, expected False"
    ),
    example!(
        "input-is-text",
        First,
        "A script with input()",
        "What input() gives is a string, and a number times a string repeats it.",
        "the program gave Price: Tickets: Cost: 222"
    ),
    example!(
        "endless-loop",
        First,
        "An endless loop",
        "A while loop ends only if its body changes what it tests.",
        "Stopped at the"
    ),
    example!(
        "missing-key",
        First,
        "Counting with a dictionary",
        "A key must be there before it can be added to.",
        "KeyError: 'to'"
    ),
    example!(
        "write-run-lengths",
        First,
        "A task to write",
        "The model writes the program from a description, and the tests judge it.",
        ""
    ),
    example!(
        "aliased-rows",
        Further,
        "Aliased rows",
        "Multiplying a list copies references, so a grid has one row many times.",
        "board_with_mark(2, 0, 1) gave [['.', 'X'], ['.', 'X']]"
    ),
    example!(
        "mutable-default",
        Further,
        "A mutable default",
        "A default argument is made once, and every call then shares it.",
        "second was ['tea', 'rice'], expected ['rice']"
    ),
    example!(
        "removing-while-looping",
        Further,
        "Changing a list while looping",
        "Removing an item moves the rest down, and the loop skips one.",
        "drop_negatives([4, -1, -2, 7]) gave [4, -2, 7]"
    ),
    example!(
        "missing-base-case",
        Further,
        "A missing base case",
        "Recursion needs a smallest problem that it answers without a call.",
        "RecursionError"
    ),
    example!(
        "shared-class-attribute",
        Further,
        "A class that shares too much",
        "An attribute set in the class body belongs to every object at once.",
        "evening.add(\"Nocturne\") gave 2, expected 1"
    ),
    example!(
        "false-claim",
        Further,
        "A false claim, caught",
        "The model cites a value that the run never had, and the recording corrects it.",
        "longest_wet_spell([4, 0, 1, 2]) gave 1, expected 2"
    ),
    example!(
        "spent-generator",
        Hard,
        "A generator, used up",
        "A generator yields its values once, and is empty from then on.",
        "ZeroDivisionError"
    ),
    example!(
        "binary-search",
        Hard,
        "Binary search",
        "When the two bounds meet, one item is still left to look at.",
        "search([2, 5, 8, 13, 21], 21) gave -1, expected 4"
    ),
    example!(
        "coin-change",
        Hard,
        "Dynamic programming",
        "The order of two loops decides whether the table counts sets of coins or sequences.",
        "ways_to_pay(3, [1, 2]) gave 3, expected 2"
    ),
    example!(
        "linked-list",
        Hard,
        "Reversing a linked list",
        "Once a reference is overwritten, the nodes behind it are out of reach.",
        "values(reverse(Node(1, Node(2, Node(3))))) gave [1]"
    ),
    example!(
        "translate-division",
        Hard,
        "A task to translate",
        "C++ divides towards zero, and Python's // rounds down.",
        "mean_reading([-3, -4]) gave -4, expected -3"
    ),
];

static TOURS: [Example; 8] = [
    example!(
        "precedence",
        Tour,
        "Which operator goes first",
        "A line is worked out one operator at a time.",
        ""
    ),
    example!(
        "short-circuit",
        Tour,
        "Short-circuiting",
        "A condition stops as soon as its answer is known.",
        ""
    ),
    example!(
        "comprehension",
        Tour,
        "Inside a comprehension",
        "It is a loop, with a variable of its own.",
        ""
    ),
    example!(
        "turtle-tree",
        Tour,
        "A recursive drawing",
        "Each branch is a smaller tree. Click one to see its call.",
        ""
    ),
    example!("two-sorts", Tour, "What two sorts cost", "One grows like n², and the other like n log n.", ""),
    example!(
        "search-tree",
        Tour,
        "A search tree",
        "Each key goes left or right until it finds a free place.",
        ""
    ),
    example!(
        "breadth-first",
        Tour,
        "Breadth-first search",
        "A queue makes the search visit near nodes before far ones.",
        ""
    ),
    example!(
        "insertion-sort",
        Tour,
        "A sort as bars",
        "Each number moves left until the one before it is no larger.",
        ""
    ),
];

impl Example {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        EXAMPLES.iter().chain(&TOURS)
    }

    pub fn named(id: &str) -> Option<&'static Self> {
        Self::all().find(|example| example.id == id)
    }

    pub fn bundle(&self) -> Bundle {
        Bundle::from_file(self.id, self.file).and_then(Result::ok).expect("the tests open every example")
    }

    /// The title of the method that its replay repairs it by.
    pub fn method(&self) -> Option<&'static str> {
        let repair = self.bundle().conversation.into_iter().find(|turn| turn.talk.is_none());
        repair.map(|repair| repair.settings.method.title())
    }

    /// Whether each word stands somewhere in what is said of it, or in its code.
    pub fn matches(&self, query: &str) -> bool {
        let task = self.bundle().task;
        let told = [
            self.title,
            self.lesson,
            self.symptom,
            self.level.title(),
            self.method().unwrap_or_default(),
            self.id,
        ];
        let all =
            [told.join("\n"), task.description.clone(), task.code().to_owned()].join("\n").to_lowercase();
        query.to_lowercase().split_whitespace().all(|word| all.contains(word))
    }
}
