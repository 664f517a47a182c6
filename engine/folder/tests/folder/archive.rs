use std::io::{Cursor, Write};

use blockwise_folder::{Folder, FolderError, Omission, archive};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::support::{convert, paths};

// Where some fields lie in an entry's record in the zip's directory.
const FLAGS: usize = 8;
const METHOD: usize = 10;
const SIZE: usize = 24;

fn zip_of(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for &(name, contents) in entries {
        let method =
            if contents.len() > 1000 { CompressionMethod::Deflated } else { CompressionMethod::Stored };
        let options = SimpleFileOptions::default().compression_method(method);
        match contents.strip_prefix(b"-> ") {
            Some(target) => writer.add_symlink(name, std::str::from_utf8(target).unwrap(), options).unwrap(),
            None => {
                writer.start_file(name, options).unwrap();
                writer.write_all(contents).unwrap();
            }
        }
    }
    writer.finish().unwrap().into_inner()
}

fn places<'a>(bytes: &'a [u8], sought: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
    (0..bytes.len()).filter(move |&at| bytes[at..].starts_with(sought))
}

/// Overwrites bytes at `offset` from each place that has `mark`.
fn patched(zip: &[u8], mark: &[u8], offset: usize, new: &[u8]) -> Vec<u8> {
    let mut changed = zip.to_vec();
    places(zip, mark).for_each(|at| changed[at + offset..][..new.len()].copy_from_slice(new));
    changed
}

fn with_field(zip: &[u8], field: usize, value: &[u8]) -> Vec<u8> {
    patched(zip, b"PK\x01\x02", field, value)
}

fn open(zip: &[u8]) -> Result<Folder, FolderError> {
    archive::read(zip).map(convert)
}

#[test]
fn zips_open_as_windows_macos_and_github_make_them() {
    let (main, data): (&[u8], &[u8]) = (b"import pkg\n", b"1\n");
    let github = zip_of(&[
        ("shop-main/", b""),
        ("shop-main/main.py", main),
        ("shop-main/pkg/", b""),
        ("shop-main/pkg/é.csv", data),
    ]);
    let powershell = zip_of(&[("pkg\\", b""), ("main.py", main), ("pkg\\é.csv", data), ("desktop.ini", b"")]);
    let explorer =
        patched(&zip_of(&[("shop/main.py", main), ("shop/pkg/~.csv", data)]), b"~.csv", 0, b"\x82");
    let finder = zip_of(&[
        ("shop/main.py", main),
        ("__MACOSX/shop/._main.py", b"\0\x05"),
        ("shop/pkg/e\u{301}.csv", data),
    ]);
    for zip in [github, powershell, explorer, with_field(&finder, FLAGS, &[0, 0])] {
        let folder = open(&zip).unwrap();
        assert_eq!(
            (paths(&folder), &*folder.files["main.py"]),
            (vec!["main.py", "pkg/é.csv"], "import pkg\n")
        );
    }
}

#[test]
fn a_path_outside_the_zip_is_refused_wherever_it_is() {
    let names = [
        "../a.py",
        "p/../../a.py",
        "/etc/a.py",
        "\\a.py",
        "..\\a.py",
        "p\\..\\..\\a",
        "C:\\a.py",
        "c:a.py",
        "./C:/a",
        "\\\\host\\a",
        "../",
        ".git/../../a",
    ];
    for name in names {
        assert_eq!(
            open(&zip_of(&[("main.py", b""), (name, b"")])),
            Err(FolderError::OutsidePath(name.into()))
        );
    }
    assert_eq!(paths(&open(&zip_of(&[("a..b.py", b""), ("..c/d", b"")])).unwrap()), ["..c/d", "a..b.py"]);
}

#[test]
fn a_link_is_left_out_and_named() {
    let folder = open(&zip_of(&[("main.py", b""), ("other.py", b"-> ../other.py")])).unwrap();
    assert_eq!((paths(&folder), &folder.left_out["other.py"]), (vec!["main.py"], &Omission::Link));
}

#[test]
fn a_zip_that_unpacks_too_large_is_refused_whatever_sizes_it_gives() {
    let honest = zip_of(&[("big.txt", &vec![b'a'; 9_000_000])]);
    let too_much = Err(FolderError::TooMuchText { largest: "big.txt".into() });
    assert_eq!(open(&honest), too_much);
    assert_eq!(open(&with_field(&honest, SIZE, &10_u32.to_le_bytes())), too_much);
    assert_eq!(
        open(&with_field(&honest, SIZE, &200_000_000_u32.to_le_bytes())),
        Err(FolderError::UnpacksTooLarge)
    );

    // Each is read to its end before it turns out not to be text, and so counts against no other limit.
    let mut one =
        zip::ZipArchive::new(Cursor::new(zip_of(&[("a", &[vec![b'a'; 3_500_000], vec![0]].concat())])))
            .unwrap();
    let mut many = ZipWriter::new(Cursor::new(Vec::new()));
    for number in 0..30 {
        many.raw_copy_file_rename(one.by_index_raw(0).unwrap(), number).unwrap();
    }
    let lying = with_field(&many.finish().unwrap().into_inner(), SIZE, &10_u32.to_le_bytes());
    assert_eq!(open(&lying), Err(FolderError::UnpacksTooLarge));
}

#[test]
fn an_encrypted_odd_or_damaged_zip_says_so() {
    let zip = zip_of(&[("main.py", b"x = 1\n")]);
    assert_eq!(open(&with_field(&zip, FLAGS, &[1])), Err(FolderError::Encrypted));
    assert!(matches!(open(&with_field(&zip, METHOD, &[12])), Err(FolderError::UnsupportedZip(_))));
    let flipped = open(&patched(&zip, b"x = 1", 4, b"2")).unwrap_err().to_string();
    assert!(flipped.starts_with("it is damaged") && flipped.contains("main.py"), "{flipped}");
    for length in 0..zip.len() - 2 {
        assert!(matches!(open(&zip[..length]), Err(FolderError::DamagedZip(_))), "{length}");
    }
}

#[test]
fn no_changed_byte_gives_other_text_or_a_panic() {
    let text = "x = 1\n".repeat(200);
    let zip = zip_of(&[("main.py", text.as_bytes())]);
    for (at, flip) in (0..zip.len()).flat_map(|at| [(at, 0x01), (at, 0xff)]) {
        let mut changed = zip.clone();
        changed[at] ^= flip;
        assert!(
            open(&changed).iter().flat_map(|folder| folder.files.values()).all(|found| *found == text),
            "{at}"
        );
    }
}

#[test]
fn a_written_zip_is_always_the_same_and_opens_as_it_was() {
    let files: [(&str, &[u8]); 2] = [("src/main.py", b"x = 1\n"), ("src/é.csv", b"1\r\n")];
    let zip = archive::write("A/B: c?", files).unwrap();
    assert_eq!(archive::write("A/B: c?", [files[1], files[0]]).as_ref(), Ok(&zip));
    let time = zip::ZipArchive::new(Cursor::new(&zip)).unwrap().by_index(0).unwrap().last_modified();
    assert_eq!(time.map(|time| time.year()), Some(1980));
    let folder = open(&zip).unwrap();
    assert_eq!(folder.name.as_deref(), Some("A-B- c-"));
    assert_eq!(Vec::from_iter(folder.files.iter().map(|(path, text)| (&**path, text.as_bytes()))), files);

    assert_eq!(open(&archive::write("..", files).unwrap()).unwrap().name.as_deref(), Some("project"));
    assert_eq!(archive::write("p", [("../a", &[][..])]), Err(FolderError::OutsidePath("../a".into())));
}

/// Each verdict is that of `git check-ignore`.
#[test]
fn a_zip_is_opened_without_what_git_ignores() {
    let files: [(&str, &[u8]); 13] = [
        (
            ".gitignore",
            b"\xef\xbb\xbf*.log\r\n/local.py\r\n# notes.txt\r\nout/\r\n!out/kept.txt\r\ndocs/**/*.csv\r\n",
        ),
        ("a.log", b""),
        ("docs/a/b/marks.csv", b""),
        ("local.py", b""),
        ("main.py", b""),
        ("notes.txt", b""),
        ("out/kept.txt", b""),
        ("pkg/.gitignore", b"!kept.log\n/own.txt"),
        ("pkg/b.log", b""),
        ("pkg/kept.log", b""),
        ("pkg/local.py", b""),
        ("pkg/out", b""),
        ("pkg/own.txt", b""),
    ];
    for zip in [zip_of(&files), archive::write("shop", files).unwrap()] {
        let folder = open(&zip).unwrap();
        assert_eq!(paths(&folder), ["main.py", "notes.txt", "pkg/kept.log", "pkg/local.py", "pkg/out"]);
        let ignored = folder.left_out.iter().filter(|(_, why)| **why == Omission::Ignored);
        assert_eq!(
            Vec::from_iter(ignored.map(|(path, _)| path)),
            ["a.log", "docs/a/b/marks.csv", "local.py", "out", "pkg/b.log", "pkg/own.txt"]
        );
        assert_eq!(folder.remarks(), ["Left out: local.py (git ignores it)."]);
    }
}
