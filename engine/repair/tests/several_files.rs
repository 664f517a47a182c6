//! Which file a reply's code is for. All of these replies are model-written for the tests.

use blockwise_project::patch::Patch;
use blockwise_project::project::Project;
use blockwise_recording::program::{Source, Span};
use blockwise_repair::reply::program::{Context, Unusable, candidate};
use blockwise_running::suite::{Suite, TestCase, TestKind};
use blockwise_syntax::reading::InProcess;
use futures::executor::block_on;

const CART: &str =
    "from shop.rates import tax\n\n\nclass Cart:\n    def total(self):\n        return tax(1)\n";
const RATES: &str = "RATE = 2\n\n\ndef tax(n):\n    return n + RATE\n";
const TAX: &str = "def tax(n):\n    return n * RATE\n";
const TOTAL: &str = "class Cart:\n    def total(self):\n        return tax(5)\n";

/// Each changed file, with its new text.
fn changes(reply: &str) -> Result<Vec<(String, String)>, Unusable> {
    let project = &Project::new("main.py", "import cart\nprint(cart.Cart().total())\n")
        .with_file("cart.py", CART)
        .with_file("shop/rates.py", RATES)
        .with_file("test_cart.py", "def test_total():\n    assert Cart().total() == 2\n");
    let kind = TestKind::Written(Span { file: 3, source: Source::Tests, start: 0, end: 0, line: 1 });
    let tests = vec![TestCase {
        id: Default::default(),
        session: None,
        name: String::new(),
        kind,
        text: String::new(),
        hidden: false,
    }];
    let shown = ["cart.py", "shop/rates.py"].map(|path| project.file(path).unwrap()).to_vec();
    let context = Context {
        ran: Default::default(),
        project,
        shown,
        suite: &Suite { tests, ..Suite::default() },
        entry: Some("Cart"),
        broke_at: None,
    };
    let next = block_on(candidate(&InProcess, reply, false, &context)).unwrap()?;
    assert_eq!(next.text("test_cart.py"), project.text("test_cart.py"));
    Ok(Patch::between(project, &next).new_texts().into_iter().collect())
}

fn mended_rates() -> (String, String) {
    ("shop/rates.py".to_owned(), RATES.replace('+', "*"))
}

#[test]
fn a_function_goes_to_its_file_however_that_is_named() {
    for (above, info, comment) in [
        ("File `shop/rates.py`:", "python", ""),
        ("### **rates.py**", "python", ""),
        ("", "python title=\"shop/rates.py\"", ""),
        ("", "python:shop/rates.py", ""),
        ("", "python", "# shop/rates.py\n"),
        ("", "python", "# --- File: ./rates.py ---\n"),
        ("", "python", ""),
        ("This makes test_cart.py pass:", "python", ""),
        ("The function that cart.py calls must multiply:", "python", ""),
        ("solution.py", "python", ""),
    ] {
        let reply = format!("It adds.\n\n{above}\n```{info}\n{comment}{TAX}```\n");
        assert_eq!(changes(&reply), Ok(vec![mended_rates()]), "{reply}");
    }
}

#[test]
fn one_reply_changes_several_files() {
    let both = vec![("cart.py".to_owned(), CART.replace("(1)", "(5)")), mended_rates()];
    for reply in [
        format!("cart.py\n```python\n{TOTAL}```\nshop/rates.py\n```python\n{TAX}```"),
        format!("```python\n{TOTAL}```\n```python\n{TAX}```\nThen:\n```python\nprint(tax(3))\n```"),
        format!("```python\n# shop/rates.py\n{TAX}\n# cart.py\n{TOTAL}```"),
        format!("```python\nRATE = 2\n{TAX}\nfrom shop.rates import tax\n{TOTAL}```"),
        format!("```python\n{TAX}\ndef total(self):\n    return tax(5)\n```"),
    ] {
        assert_eq!(changes(&reply), Ok(both.clone()), "{reply}");
    }
}

#[test]
fn a_constant_goes_to_the_file_that_has_it() {
    assert_eq!(
        changes("```python\nRATE = 3\n```"),
        Ok(vec![("shop/rates.py".to_owned(), RATES.replace('2', "3"))])
    );
}

#[test]
fn the_tests_are_never_changed() {
    let cheat = "def test_total():\n    assert True\n";
    assert_eq!(changes(&format!("test_cart.py\n```python\n{cheat}```")), Err(Unusable::OnlyTests));
    assert_eq!(changes(&format!("```python\n{cheat}```")), Err(Unusable::OnlyTests));
    assert_eq!(changes(&format!("```python\n{TAX}{cheat}```")), Ok(vec![mended_rates()]));
}
