//! The wording of every request, from the files in `prompts/`.

use blockwise_project::task::Task;
use blockwise_running::suite::TestCase;

use crate::model::{Message, Role};

macro_rules! templates {
    ($($name:ident = $file:literal;)*) => {
        $(pub const $name: &str = include_str!(concat!("../../prompts/", $file, ".md"));)*

        /// Each with its name.
        pub const ALL: &[(&str, &str)] = &[$(($file, $name)),*];
    };
}

templates! {
    SYSTEM = "system";
    TASK = "task";
    NO_DESCRIPTION = "no-description";
    CPP = "cpp";
    FILE = "file";
    OTHER_FILES = "other-files";
    SEVERAL_FILES = "several-files";
    START = "start";
    MUST_PASS = "must-pass";
    WRITE = "write";
    TRANSLATE = "translate";
    FAILED_TEST = "failed-test";
    FAILED_SCRIPT = "failed-script";
    PASSED_TEST = "passed-test";
    PASSED_SCRIPT = "passed-script";
    FIX = "fix";
    NO_CODE = "no-code";
    LDB_JUDGE = "ldb/judge";
    NEXT_SYSTEM = "next/system";
    NEXT_REQUEST = "next/request";
    NEXT_EXAMPLES = "next/examples";
    PYCAPSULE_FORMAT = "pycapsule/format";
    PYCAPSULE_GENERATE_SYSTEM = "pycapsule/generate-system";
    PYCAPSULE_SIGNATURE = "pycapsule/signature";
    PYCAPSULE_FIX_SYSTEM = "pycapsule/fix-system";
    PYCAPSULE_FIX = "pycapsule/fix";
    PYCAPSULE_MEMORY = "pycapsule/memory";
    PYCAPSULE_ASSERTION = "pycapsule/error-assertion";
    PYCAPSULE_NAME = "pycapsule/error-name";
    PYCAPSULE_RECURSION = "pycapsule/error-recursion";
    PYCAPSULE_TIMEOUT = "pycapsule/error-timeout";
    PYCAPSULE_OTHER = "pycapsule/error-other";
    PYCAPSULE_MODULES = "pycapsule/error-modules";
    GROUNDED_ANSWERS = "grounded/answers";
    GROUNDED_ASK = "grounded/ask";
    GROUNDED_BLANKED = "grounded/blanked";
    GROUNDED_CORRECTIONS = "grounded/corrections";
    GROUNDED_GO_ON = "grounded/go-on";
    GROUNDED_FINDINGS = "grounded/findings";
    GROUNDED_HELPERS = "grounded/helpers";
    GROUNDED_PARTING = "grounded/parting";
    GROUNDED_PROGRAM = "grounded/program";
    GROUNDED_REFUSAL = "grounded/refusal";
    GROUNDED_RESTART = "grounded/restart";
    GROUNDED_RULED_OUT = "grounded/ruled-out";
    GROUNDED_STEPS = "grounded/steps";
    TUTOR_AGAIN = "tutor/again";
    TUTOR_BEGINNER = "tutor/beginner";
    TUTOR_BLOCK = "tutor/block";
    TUTOR_ERROR = "tutor/error";
    TUTOR_EXPERT = "tutor/expert";
    TUTOR_OUTSIDE = "tutor/outside";
    TUTOR_PLACE = "tutor/place";
    TUTOR_QUESTION = "tutor/question";
    TUTOR_RUN = "tutor/run";
    TUTOR_SYSTEM = "tutor/system";
    TUTOR_TESTS = "tutor/tests";
    TUTOR_WHAT = "tutor/what";
    TUTOR_WHERE = "tutor/where";
    TUTOR_WHY = "tutor/why";
}

/// Fills each `<<name>>` in one pass, so that nothing in a value is ever taken for a blank.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let template = super::edited_prompts::current(template);
    let mut parts = template.trim_end().split("<<");
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let blank = part
            .split_once(">>")
            .and_then(|(name, rest)| Some([values.iter().find(|(blank, _)| *blank == name)?.1, rest]));
        // An edited prompt may well have a shift in it.
        filled.extend(blank.unwrap_or(["<<", part]));
    }
    filled
}

/// Those that are not blank, with an empty line between them.
pub fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    let parts: Vec<String> = parts.into_iter().filter(|part| !part.trim().is_empty()).collect();
    parts.join("\n\n")
}

pub fn has_brief(task: &Task) -> bool {
    !task.description.trim().is_empty() || !task.cpp.trim().is_empty()
}

/// What the program is for: its description, and the C++ that it must match.
pub fn brief(task: &Task) -> String {
    let cpp = (!task.cpp.trim().is_empty()).then(|| fill(CPP, &[("cpp", &fenced_as("cpp", &task.cpp))]));
    match paragraphs([task.description.trim().to_owned()].into_iter().chain(cpp)) {
        brief if brief.is_empty() => fill(NO_DESCRIPTION, &[]),
        brief => brief,
    }
}

/// Nothing, if there are no tests.
pub fn must_pass<'a>(tests: impl IntoIterator<Item = &'a TestCase>) -> String {
    let mut texts: Vec<&str> = tests.into_iter().map(|test| test.text.as_str()).collect();
    // A parametrised test has one text for all its cases.
    texts.dedup();
    if texts.is_empty() { String::new() } else { fill(MUST_PASS, &[("tests", &fenced(&texts.join("\n")))]) }
}

/// A conversation's first request, under the system message that the methods share.
pub fn opening(request: String) -> Vec<Message> {
    vec![Message::new(Role::System, fill(SYSTEM, &[])), Message::new(Role::User, request)]
}

pub fn fenced(code: &str) -> String {
    fenced_as("python", code)
}

/// In a fence that nothing in the code can close.
pub fn fenced_as(language: &str, code: &str) -> String {
    let fence = blockwise_project::text::fence_for(code);
    format!("{fence}{language}\n{}\n{fence}", code.trim_start_matches('\n').trim_end())
}
