use blockwise_folder::notebook::NotebookError;
use blockwise_folder::{Folder, FolderError, Omission, UnconvertedFolder};
use serde_json::{Value, json};

use crate::support::{collect, convert, notebook, paths};

fn open(file: impl ToString) -> Result<Folder, FolderError> {
    UnconvertedFolder::of_notebook("Week 1.ipynb", file.to_string().as_bytes()).map(convert)
}

fn program(file: impl ToString) -> String {
    open(file).unwrap().files.remove("Week 1.py").unwrap()
}

fn one_cell() -> Value {
    notebook(&[("code", json!("x = 1"))])
}

#[test]
fn a_notebook_is_a_program_cell_after_cell() {
    let file = notebook(&[
        ("markdown", json!(["# Sums\n", "\n", "Add `xs`.\rquit()"])),
        ("code", json!(["%matplotlib inline\r\n", "xs = [1, 2]\r\n"])),
        ("code", json!([])),
        ("raw", json!("As it is.")),
        ("code", json!("\n\nfor x in xs:\n    !echo {x}\n\n")),
    ]);
    let folder = open(file).unwrap();
    let expected = "\
# %% [markdown]
# # Sums
#
# Add `xs`.
# quit()

# %%
# %matplotlib inline
xs = [1, 2]

# %% [raw]
# As it is.

# %%
for x in xs:
    pass  # !echo {x}
";
    assert_eq!(folder.files["Week 1.py"], expected);
    let magics = Vec::from_iter(folder.magics["Week 1.py"].iter().map(|magic| (magic.line, &*magic.text)));
    assert_eq!(magics, [(8, "%matplotlib inline"), (16, "!echo {x}")]);
}

#[test]
fn it_reads_the_same_however_it_was_saved() {
    let version_3 = json!({"metadata": {"name": ""}, "nbformat": 3, "worksheets": [{"cells": [
        {"cell_type": "code", "input": ["x = 1"], "language": "python", "outputs": []},
    ]}]});
    let mut colab = one_cell();
    colab["metadata"] = json!({"colab": {}, "kernelspec": {"name": "python3"}, "language_info": null});
    colab["cells"][0]["outputs"] =
        json!([{"data": {"image/png": "A".repeat(5_000_000), "text/plain": "HALF"}}]);
    let files = [
        version_3.to_string(),
        colab.to_string().replace("HALF", "\\ud83d"),
        format!("\u{feff}{:#}", one_cell()).replace('\n', "\r\n"),
        json!({"cells": [{"cell_type": "code", "source": "x = 1"}]}).to_string(),
    ];
    for file in files {
        assert_eq!(program(file), "# %%\nx = 1\n");
    }
}

#[test]
fn a_title_is_not_taken_for_a_coding_line() {
    let file = notebook(&[("markdown", json!("Huffman coding: a tour")), ("code", json!("x = 1"))]);
    assert!(program(file).starts_with("# %% [markdown]\n#\n# Huffman coding: a tour\n"));
}

#[test]
fn a_notebook_that_cannot_be_run_is_refused_with_the_cause() {
    let with = |field: &str, value: Value| {
        let mut file = one_cell();
        file[field] = value;
        file.to_string()
    };
    let cases = [
        (with("metadata", json!({"kernelspec": {"language": "julia"}})), "a notebook in julia"),
        (
            with("metadata", json!({"kernelspec": {"name": "ir"}, "language_info": {"name": "R"}})),
            "a notebook in R,",
        ),
        (with("nbformat", json!(5)), "version 5"),
        (with("cells", json!([{"cell_type": "markdown", "source": "Hi"}])), "no code"),
        (with("cells", json!([{"cell_type": "code", "source": 1}])), "a cell's source must be text"),
        (with("cells", json!([{"cell_type": "code", "source": "#".repeat(500_001)}])), "500 KB"),
        (one_cell().to_string()[..40].to_owned(), "damaged"),
        ("<!DOCTYPE html>".to_owned(), "not a Jupyter notebook"),
        ("{}".to_owned(), "no cells"),
    ];
    for (file, cause) in cases {
        let message = open(file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn in_a_folder_it_becomes_a_python_file_unless_that_exists() {
    let good = one_cell().to_string();
    let files = [
        ("a.ipynb", &*good),
        ("a.py", "mine"),
        ("sub/b.IPYNB", &good),
        ("sub/.ipynb_checkpoints/b-checkpoint.ipynb", &good),
        ("c.ipynb", r#"{"cells": []}"#),
    ];
    let folder = collect(&files).unwrap();
    assert_eq!((paths(&folder), &*folder.files["a.py"]), (vec!["a.py", "sub/b.py"], "mine"));
    assert_eq!(folder.left_out["a.ipynb"], Omission::ProgramExists("a.py".into()));
    assert_eq!(folder.left_out["c.ipynb"], Omission::Notebook(NotebookError::NoCode));
}
