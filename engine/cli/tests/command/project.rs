//! A folder as the program.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Endpoint, Folder, says};

const PRICING: &str = include_str!("../../../../e2e/fixtures/shop/pricing.py");

fn shop() -> Folder {
    Folder::with(&[
        ("shop/shop.py", include_str!("../../../../e2e/fixtures/shop/shop.py")),
        ("shop/cart.py", include_str!("../../../../e2e/fixtures/shop/cart.py")),
        ("shop/test_shop.py", include_str!("../../../../e2e/fixtures/shop/test_shop.py")),
        ("shop/pricing.py", PRICING),
        ("shop/.venv/pyvenv.cfg", ""),
        ("shop/.venv/test_theirs.py", "assert False"),
    ])
}

#[test]
fn each_step_names_its_file() {
    let ran = shop().run("trace shop --format json");
    let trace: Value = serde_json::from_str(&ran.stdout).unwrap();
    let files = BTreeSet::from_iter(
        trace["steps"].as_array().unwrap().iter().map(|step| step["file"].as_str().unwrap()),
    );
    assert_eq!(files, ["cart.py", "pricing.py", "shop.py", "test_shop.py"].into());
    assert_eq!((ran.status, &trace["test"]), (1, &json!("test_shop.py::test_checkout_discount")));
    assert!(ran.stderr.contains(".venv (it is a virtual environment)"), "{ran:?}");
    assert_eq!(shop().run("trace shop --test test_shop.py::test_plain").status, 0);
}

#[test]
fn a_repair_gives_the_files_that_changed_and_a_diff_for_patch() {
    let mended =
        PRICING.replace("CODES[code]", "CODES.get(code, 0)").replace("- percent", "* (100 - percent) / 100");
    let (folder, endpoint) =
        (shop(), Endpoint::giving(vec![says(&format!("pricing.py\n```python\n{mended}```"))]));
    let ran =
        folder.run(&format!("repair shop --no-search --endpoint {} --model m --out out.jsonl", endpoint.url));
    assert_eq!((ran.status, &folder.results()[0]["files"]), (0, &json!({"pricing.py": mended})), "{ran:?}");
    assert!(ran.stdout.starts_with("--- shop/pricing.py\n+++ shop/pricing.py\n"), "{ran:?}");
    assert_eq!(std::fs::read_to_string(folder.path("shop/pricing.py")).unwrap(), PRICING);
}

#[test]
fn a_program_has_its_own_name_and_its_arguments() {
    let show = "import sys\nprint(sys.argv)\n";
    let folder = Folder::with(&[("p/main.py", ""), ("p/tools/show.py", show)]);
    assert!(
        folder.run("trace p/tools/show.py -- a --top 3").stderr.contains("['show.py', 'a', '--top', '3']")
    );
    assert!(folder.run("trace p --main tools/show.py").stderr.contains("['tools/show.py']"));
    assert!(folder.run("trace p --main none.py").stderr.contains("There is no file called none.py"));
}

#[test]
fn results_never_overwrite_a_file_of_the_project() {
    let folder = shop();
    assert_eq!(folder.run("test shop --out shop/pricing.py").status, 2);
    assert_eq!(std::fs::read_to_string(folder.path("shop/pricing.py")).unwrap(), PRICING);
}

#[test]
fn a_diff_keeps_the_line_ends_of_the_file_on_the_disk() {
    let windows = "def one():\r\n    return 2\r\n";
    let folder = Folder::with(&[
        ("p/main.py", ""),
        ("p/a.py", windows),
        ("p/test_a.py", "import a\nassert a.one() == 1"),
    ]);
    let diff = folder.run("repair p --endpoint none").stdout;
    assert!(diff.ends_with("\n def one():\r\n-    return 2\r\n+    return 1\r\n"), "{diff:?}");
}
