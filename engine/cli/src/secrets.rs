//! Keys and passwords, known by a file's name or by their own shape.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use blockwise_project::paths;
use blockwise_project::task::Task;
use blockwise_sharing::redaction::{KEY_REMOVED, redact, without_provider_keys};
use regex::{Captures, Regex};

use crate::endpoint::{KEY_VARIABLE, SECOND_KEY_VARIABLE};

static FILE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) ^( \.env(rc|\..*)? | .*\.(env|pem|key|p12|pfx|ppk|keystore) | id_(rsa|dsa|ecdsa|ed25519).*
        | \.(netrc|pypirc|npmrc|pgpass|git-credentials) | (.*[._-])?(secrets?|credentials?|api[_-]?keys?)(\..*)? | token\.(txt|json) )$",
    )
});

/// Wider than the page's rule, since nobody looks over what an agent sends. The first group that took part is the secret.
static SECRET: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x) -----BEGIN\ [A-Z\ ]*PRIVATE\ KEY-----\s* ((?s:.*?)) \s*-----END
        | \b( (?:sk|rk|pk)[-_][\w-]*[0-9][\w-]{15,} | sk-[\w-]{20,} | (?:gh[pousr]|github_pat|hf|gsk|npm)_\w{20,} | (?:glpat|xox[a-z]|pypi)-[\w-]{15,}
            | (?:AKIA|ASIA)[A-Z0-9]{16} | AIza[\w-]{30,} | eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]{10,} )
        | ://[^\s/:@'"]+: ([^\s/@'"{}]+) @
        | (?i: (?:api|access|secret|private|auth)[_-]?key | secret | token | passw(?:or)?d | bearer ) \w* ['"\]]* (?:\s*:\s*str)? [\ \t]*[:=\ ][\ \t]*
            (?: ['"] ([\w+/=.!@\#$%^&*~-]{12,}) ['"] | ([\w+/=-]{20,}) (?m:['"]|\ *$) )
        | (?i: passw(?:or)?d | passphrase | (?:\b|_)pwd? ) ['"\]]* (?:\s*:\s*str)? [\ \t]*[:=][\ \t]* ['"] ([^\s'"(){}+%,.] [^\s'"(){}]{3,}) ['"]"#,
    )
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is a constant")
}

/// Python is run, so it is kept whatever its name, with its keys taken out.
pub fn is_secret_name(path: &str) -> bool {
    !paths::is_python(path) && FILE_NAME.is_match(paths::file_name(path))
}

pub fn without_keys(text: &str) -> String {
    let replace = |found: &Captures<'_>| {
        let (whole, secret) = (found.get_match(), found.iter().skip(1).flatten().next());
        // A name of another variable, or a plain word, has no digit. A password need have none.
        let is_password = whole.as_str().to_lowercase().starts_with("passw");
        let is_named = found.get(5).is_some() || (found.get(4).is_some() && !is_password);
        match secret
            .filter(|secret| !is_named || secret.as_str().contains(|letter: char| letter.is_ascii_digit()))
        {
            Some(secret) => {
                [&text[whole.start()..secret.start()], KEY_REMOVED, &text[secret.end()..whole.end()]].concat()
            }
            None => whole.as_str().to_owned(),
        }
    };
    let own_keys =
        [KEY_VARIABLE, SECOND_KEY_VARIABLE].into_iter().filter_map(|name| std::env::var(name).ok());
    own_keys.fold(without_provider_keys(&SECRET.replace_all(text, replace)), |text, key| redact(&text, &key))
}

/// From 1. [`without_keys`] knows such a key by the lines around it, which an excerpt of the text may lack.
pub fn lines_of_private_keys(text: &str) -> Vec<RangeInclusive<u32>> {
    let line_at = |offset: usize| text[..offset].matches('\n').count() as u32 + 1;
    let blocks = SECRET.captures_iter(text).filter(|found| found.get_match().as_str().contains('\n'));
    blocks.filter_map(|found| found.get(1)).map(|key| line_at(key.start())..=line_at(key.end())).collect()
}

/// With a sentence about each file that is left out or changed.
pub fn removed_from(task: &Task) -> (Task, Vec<String>) {
    let (mut clean, mut remarks) = (task.clone(), Vec::new());
    for file in task.project.files() {
        let text = without_keys(file.text);
        if is_secret_name(file.path) {
            clean.project.remove(file.path);
            clean.project.left_out.push(file.path.to_owned());
            remarks.push(format!("{} is left out, since it may hold keys.", file.path));
        } else if text != **file.text {
            clean.project.write(file.path, &text);
            remarks.push(format!("What looks like a key is taken out of {}.", file.path));
        }
    }
    let project = &mut clean.project;
    project.argv.iter_mut().chain([&mut project.stdin]).for_each(|text| *text = without_keys(text));
    if (&project.argv, &project.stdin) != (&task.project.argv, &task.project.stdin) {
        remarks.push("What looks like a key is taken out of the arguments or the input.".to_owned());
    }
    (clean, remarks)
}
