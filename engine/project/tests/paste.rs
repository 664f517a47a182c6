use blockwise_project::paste::{FileError, decode, text_of, tidy};

const CLEAN: &str = "def f():\n    '''é\n    '''\n\n    return 1\n";

#[test]
fn what_can_mean_only_one_thing_is_undone() {
    let indented: String =
        CLEAN.lines().map(|line| if line.is_empty() { "\n".into() } else { format!("\t{line}\n") }).collect();
    let pasted = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        format!("\u{feff}{CLEAN}"),
        format!("```\n{CLEAN}```"),
        format!("Here's my code:\n\n~~~python\n{CLEAN}~~~\nThanks!"),
        format!("```py\n{indented}"),
        indented,
    ];
    for text in pasted {
        assert_eq!(tidy(&text), CLEAN, "{text:?}");
    }
}

#[test]
fn no_code_is_ever_lost_to_a_fence() {
    let kept = [
        format!("{CLEAN}```\n"),
        format!("{CLEAN}```\nx = 1\n```\n"),
        format!("```\nx = 1\n```\n{CLEAN}"),
        "'''Use it so:\n```python\nf()\n```\n'''\n".to_owned(),
        "    x = 1\ny = 2\n".to_owned(),
    ];
    for text in kept {
        assert_eq!(tidy(&text), text);
    }
}

#[test]
fn lines_that_go_on_from_above_need_not_share_the_indentation() {
    for (pasted, tidied) in [
        ("    s = '''\na\n'''\n# note\n    f(s)\n", "s = '''\na\n'''\n# note\nf(s)\n"),
        ("    xs = [\n  1,\n  2\n]\n    f(xs)\n", "xs = [\n  1,\n  2\n]\nf(xs)\n"),
    ] {
        assert_eq!(tidy(pasted), tidied);
    }
}

fn utf16(unit: fn(u16) -> [u8; 2], text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn a_file_is_utf_8_or_marked_utf_16() {
    let windows = CLEAN.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    let files = [
        windows.clone().into_bytes(),
        marked.clone().into_bytes(),
        utf16(u16::to_le_bytes, &marked),
        utf16(u16::to_be_bytes, &marked),
    ];
    for bytes in files {
        assert_eq!(text_of(&bytes).as_deref(), Ok(&*windows));
        assert_eq!(decode(&bytes).as_deref(), Ok(CLEAN));
    }
    // An editor that saves as UTF-8 leaves an old coding line as it was.
    let relabelled = format!("# coding: latin-1\n{CLEAN}'\u{fffd}'");
    assert_eq!(decode(relabelled.as_bytes()), Ok(relabelled));
}

#[test]
fn any_other_file_is_refused_with_the_cure() {
    let unmarked = utf16(u16::to_le_bytes, "x = 1");
    let files: [&[u8]; 5] =
        [b"'\xe9'", b"# coding: cp932\n'\x93\xfa'", b"PK\x03\x04\x14\x00", b"\xff\xfex\x00y", &unmarked];
    for bytes in files {
        assert!(decode(bytes).unwrap_err().to_string().ends_with("save it as UTF-8"), "{bytes:?}");
    }
}

#[test]
fn the_size_limit_is_on_the_text() {
    let largest = "x".repeat(500_000);
    assert_eq!(decode(&utf16(u16::to_le_bytes, &format!("\u{feff}{largest}"))).as_ref(), Ok(&largest));
    assert_eq!(decode(format!("{largest}x").as_bytes()), Err(FileError::TooLarge));
}
