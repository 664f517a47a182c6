use blockwise_sharing::bundle::Bundle;
use blockwise_sharing::link;

use crate::support::*;

pub fn bundle_in(text: &str) -> Bundle {
    link::open(text.trim().rsplit_once('#').unwrap().1).unwrap().unwrap().bundle
}

fn files(bundle: &Bundle) -> String {
    Vec::from_iter(bundle.task.project.files().map(|file| file.path)).join(" ")
}

#[test]
fn a_link_holds_what_the_run_needs_and_opens_at_its_failure() {
    let ran = Folder::shop().run("link . --base https://example.org/b/");
    assert!(ran.stdout.starts_with("https://example.org/b/#v2="), "{ran:?}");
    let bundle = bundle_in(&ran.stdout);
    assert_eq!(
        files(&bundle),
        "data/prices.json shop/__init__.py shop/cart.py shop/prices.py tests/conftest.py tests/test_cart.py"
    );
    assert!(ran.stderr.contains(&files(&bundle).replace(' ', ", ")), "{ran:?}");
    assert_eq!(bundle.place.at.unwrap().statement, "assert cart.due() == 90");
}

#[test]
fn no_key_and_no_ignored_file_is_taken_even_if_the_run_reads_it() {
    let keys = [
        format!("sk-{}", "a1".repeat(15)),
        format!("ghp_{}", "Zz".repeat(18)),
        "correct-horse-42".to_owned(),
        "s3cret".to_owned(),
        "MIIEvQ".to_owned(),
        "plainword".to_owned(),
    ];
    let settings = format!(
        "A = '{}'\nB = '{}'\nDB_PASSWORD = \"{}\"\nURL = 'db://me:{}@host'\ntoken = next_token_of_the_parser\npw = 'plainword'\nD = {{'password': 'plainword'}}\nask = lambda: input('Password: ').split(',')\n",
        keys[0], keys[1], keys[2], keys[3]
    );
    let main = "next_token_of_the_parser = 1\nexec(open('settings.txt').read())\nfor name in ['.env', 'local.txt', 'alias.txt', 'server.pem', 'credentials.json', 'inline.txt']:\n    try: print(open(name).read())\n    except OSError: pass\n1 / 0\n";
    let folder = Folder::with(&[
        ("main.py", main),
        ("settings.txt", &settings),
        (".env", "X=private"),
        (".gitignore", "local.txt"),
        ("local.txt", "private"),
        ("server.pem", "private"),
        ("credentials.json", "private"),
        ("inline.txt", "-----BEGIN RSA PRIVATE KEY-----\nMIIEvQ\n-----END RSA PRIVATE KEY-----\n"),
    ]);
    #[cfg(unix)]
    std::os::unix::fs::symlink(".env", folder.path("alias.txt")).unwrap();
    let ran = folder.run("link .");
    let text = bundle_in(&ran.stdout).to_file();
    assert!(keys.iter().all(|key| !text.contains(key)) && !text.contains("private"), "{text}");
    assert!(
        text.contains("token = next_token_of_the_parser") && text.contains("db://me:[key removed]@host"),
        "{text}"
    );
    assert!(text.contains("input('Password: ').split(',')"), "{text}");
    assert!(
        ran.stderr.contains("server.pem is left out") && ran.stderr.contains("taken out of settings.txt"),
        "{ran:?}"
    );
    assert_eq!(folder.run("link .env").status, 2);
}

#[test]
fn what_is_too_long_for_a_link_becomes_a_file_and_overwrites_none() {
    let noise = String::from_iter(
        (0..20_000_u64).map(|n| format!("{}\n", n.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40)),
    );
    let folder = Folder::with(&[
        ("main.py", "1 / len(open('n.txt').read()) / 0\n"),
        ("n.txt", &noise),
        ("failure.blockwise.json", "mine"),
    ]);
    let ran = folder.run("link .");
    assert!(ran.stdout == "failure-2.blockwise.json\n" && ran.stderr.contains("too long"), "{ran:?}");
    let text = std::fs::read_to_string(folder.path(ran.stdout.trim())).unwrap();
    assert_eq!(files(&Bundle::from_file("", &text).unwrap().unwrap()), "main.py n.txt");
}

#[test]
fn the_evidence_to_paste_has_no_key() {
    let folder = Folder::with(&[("main.py", "URL = 'db://me:s3cret@host'\nint(URL)\n")]);
    let ran = folder.run("trace . --format evidence");
    assert!(ran.stdout.contains("db://me:[key removed]@host") && !ran.stdout.contains("s3cret"), "{ran:?}");
}

#[test]
fn a_test_that_misses_what_git_ignores_is_not_judged() {
    let tests = "import os\ndef test_file(): assert os.path.exists('conf.txt') == True\ndef test_folder(): open('data/a.csv')\ndef test_wrong(): assert 1 == 2\ndef test_optional():\n    try: open('data/none.csv')\n    except FileNotFoundError: pass\ndef test_writes():\n    if not os.path.exists('data'): os.makedirs('data')\n    open('data/b.csv', 'w')\n    assert 1 == 2\n";
    let folder = Folder::with(&[
        ("main.py", "n = 1"),
        ("test_it.py", tests),
        (".gitignore", "conf.txt\ndata/"),
        ("conf.txt", "5"),
        ("data/a.csv", "5"),
    ]);
    let ran = folder.run("test .");
    let missed =
        Vec::from_iter(ran.stdout.lines().skip(1).filter_map(|line| line.split_once(", which was left out")));
    assert!(
        matches!(missed[..], [(file, _), (folder, _)] if file.ends_with("conf.txt") && folder.ends_with("data")),
        "{ran:?}"
    );
    assert!(ran.stdout.contains("1 of 5 pass") && !ran.stderr.contains("Left out"), "{ran:?}");
}
