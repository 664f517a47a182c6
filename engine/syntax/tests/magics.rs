use blockwise_syntax::magics::without_magics;

#[track_caller]
fn check(cell: &str, code: &str, lines: &[u32]) {
    let plain = without_magics(cell);
    assert_eq!(plain.code, code);
    assert_eq!(plain.magics.iter().map(|magic| magic.line).collect::<Vec<_>>(), lines, "{cell}");
    assert!(ruff_python_parser::parse_module(code).is_ok(), "{code}");
    assert_eq!(code.lines().count(), cell.lines().count());
}

#[test]
fn each_kind_of_line_magic_becomes_a_comment() {
    let magics = [
        "%matplotlib inline",
        "% time f()",
        "!pip install 'it",
        "!!ls (",
        "?len",
        "len?",
        "os.path.join??",
        "str.*find*?",
        "xs.pop()?",
        "files = !ls",
        "a, b = %time f()",
        "home: str = %env HOME",
    ];
    for magic in magics {
        check(&format!("é = 1\n{magic}\ny = 2"), &format!("é = 1\n# {magic}\ny = 2"), &[2]);
        assert_eq!(without_magics(magic).magics[0].text, magic);
    }
    check("!echo a \\\n  b\nx = 1\n%who", "# !echo a \\\n#   b\nx = 1\n# %who", &[1, 4]);
}

#[test]
fn python_that_looks_like_a_magic_is_left_alone() {
    let cells = [
        "x = (7\n     % 2)",
        "x = 7 \\\n% 2",
        "same = (a\n!= b)",
        "text = '''\n%time\n!ls\nwhy?\n'''",
        "x = '%s!' % y  # why?",
        "print(f'{x!r}', f'''{y\n!s}''')",
        "x %= 2",
        "# %%time",
        "ls = [1]",
        "ls += [1]",
        "cat",
        "run (1)",
        "x = 1\nls",
        "",
    ];
    for cell in cells {
        check(cell, cell, &[]);
    }
}

#[test]
fn a_block_of_nothing_but_magics_stays_a_block() {
    check(
        "if x:\n    !ls\n    %cd a\nelse:\n    !pwd\n    y = 1",
        "if x:\n    pass  # !ls\n    # %cd a\nelse:\n    # !pwd\n    y = 1",
        &[2, 3, 5],
    );
    check(
        "try:\n\t%load_ext a\nexcept E:\n\tf?",
        "try:\n\tpass  # %load_ext a\nexcept E:\n\tpass  # f?",
        &[2, 4],
    );
    check(
        "def f():\n  for x in y:\n    z = !a \\\nb",
        "def f():\n  for x in y:\n    pass  # z = !a \\\n    # b",
        &[3],
    );
    check(
        "if x: y = !ls\nelse: z = 1; y = !ls",
        "if x: pass  # y = !ls\nelse: z = 1; pass  # y = !ls",
        &[1, 2],
    );
}

#[test]
fn a_cell_magic_takes_its_cell_unless_it_only_wraps_python() {
    check("%%bash\nls 'a\n\necho", "# %%bash\n# ls 'a\n#\n# echo", &[1]);
    check("%%timeit -n 3\nf()", "# %%timeit -n 3\n# f()", &[1]);
    check("%%time\nx = f()\n!ls", "# %%time\nx = f()\n# !ls", &[1, 3]);
    check("#@title Set up\n%%capture\n%%shell\nfi", "#@title Set up\n# %%capture\n# %%shell\n# fi", &[2, 3]);
}

#[test]
fn what_ipython_forgives_is_forgiven() {
    for bare in ["pip install numpy", "cd ..", "cd /content", "ls", "ls -l", "pwd"] {
        check(bare, &format!("# {bare}"), &[1]);
    }
    check("  !ls\n  if x:\n      y = 1", "# !ls\nif x:\n    y = 1", &[1]);
}

#[test]
fn a_syntax_error_stays_and_hides_no_magic() {
    assert_eq!(without_magics("!ls\nprint 'a'\n%who").code, "# !ls\nprint 'a'\n# %who");
    let question = "x = 1 if y? else 2";
    assert_eq!(without_magics(question).code, question);
    assert_eq!(without_magics("x?; y = 1").code, "x?; y = 1");
}
