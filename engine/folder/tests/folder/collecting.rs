use blockwise_folder::{FolderError, Listing, Omission};
use blockwise_project::paste::FileError;

use crate::support::{collect, collect_counting, paths};

fn of_paths(all: &[&str]) -> blockwise_folder::Folder {
    collect(&Vec::from_iter(all.iter().map(|path| (path, "x = 1\n")))).unwrap()
}

fn numbered(pattern: &str, count: usize, contents: &[u8]) -> Vec<(String, Vec<u8>)> {
    (0..count).map(|number| (pattern.replace('*', &number.to_string()), contents.to_vec())).collect()
}

#[test]
fn one_top_folder_is_taken_off_and_no_more() {
    let cases: [(&[&str], Option<&str>, &[&str]); 7] = [
        (&["shop/src/a.py", "shop/src/b.py"], Some("shop"), &["src/a.py", "src/b.py"]),
        (&["./shop//a.py", "shop\\pkg\\b.py"], Some("shop"), &["a.py", "pkg/b.py"]),
        (&["shop/a.py", "__MACOSX/shop/._a.py", ".DS_Store"], Some("shop"), &["a.py"]),
        (&["site-packages/a.py"], Some("site-packages"), &["a.py"]),
        (&["main.py", "shop/a.py"], None, &["main.py", "shop/a.py"]),
        (&["shop/a.py", "shopping/a.py"], None, &["shop/a.py", "shopping/a.py"]),
        (&["main.py"], None, &["main.py"]),
    ];
    for (given, name, kept) in cases {
        let folder = of_paths(given);
        assert_eq!((folder.name.as_deref(), &*paths(&folder)), (name, kept));
    }
}

#[test]
fn environments_and_caches_are_neither_counted_nor_read() {
    let mut files = numbered("p/anything/lib/m*.py", 6000, b"\xff");
    files.extend(numbered("p/web/node_modules/*.js", 6000, b"x"));
    let others = [
        "anything/pyvenv.cfg",
        "ml/conda-meta/history",
        "ml/a.py",
        "pkg/__pycache__/a.pyc",
        ".git/HEAD",
        ".env",
        "venv/mine.py",
    ];
    files.extend(others.map(|path| (format!("p/{path}"), b"x".to_vec())));
    let (folder, bytes_read) = collect_counting(&files);
    let folder = folder.unwrap();
    assert_eq!((paths(&folder), bytes_read), (vec!["venv/mine.py"], 1));
    let left_out = [
        (".env", Omission::Secrets),
        (".git", Omission::Clutter),
        ("anything", Omission::Environment),
        ("ml", Omission::Environment),
        ("pkg/__pycache__", Omission::Clutter),
        ("web/node_modules", Omission::Clutter),
    ];
    assert_eq!(folder.left_out, left_out.map(|(path, why)| (path.to_owned(), why)).into());
}

#[test]
fn a_project_that_is_its_own_environment_keeps_its_files() {
    let folder = of_paths(&["p/pyvenv.cfg", "p/bin/activate", "p/Lib/a.py", "p/main.py", "p/pkg/lib/b.py"]);
    assert_eq!(paths(&folder), ["main.py", "pkg/lib/b.py"]);
}

#[test]
fn python_gets_plain_lines_and_data_keeps_its_own() {
    let windows = "\u{feff}a = 'é'\r\nb = 2\r\n";
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files =
        [("a.py", windows.as_bytes()), ("b.PY", &utf16), ("c.csv", windows.as_bytes()), ("d.py", b"")];
    let texts = Vec::from_iter(collect(&files).unwrap().files.into_values());
    assert_eq!(texts, ["a = 'é'\nb = 2\n", "a = 'é'\nb = 2\n", windows, ""]);
}

#[test]
fn what_is_not_text_is_named_and_hardly_read() {
    let late_fault = [vec![b'a'; 50_000], vec![0xe9]].concat();
    let mut files = numbered("sprites/*.png", 600, b"\x89PNG\r\n");
    files.extend([
        ("film.mp4".into(), vec![0; 20_000_000]),
        ("old.csv".into(), late_fault),
        ("a.py".into(), Vec::new()),
    ]);
    let (folder, bytes_read) = collect_counting(&files);
    let folder = folder.unwrap();
    assert_eq!((paths(&folder), folder.left_out.len()), (vec!["a.py"], 602));
    assert!(folder.left_out.values().all(|why| *why == Omission::File(FileError::NotText)));
    assert!(bytes_read < 100_000, "{bytes_read}");
}

#[test]
fn long_text_is_kept_whole_wherever_its_first_piece_ends() {
    for padding in 0..4 {
        let text = "a".repeat(padding) + &"🐍".repeat(9000);
        let folder = collect(&[("a.txt", text.as_bytes())]).unwrap();
        assert_eq!(Vec::from_iter(folder.files.values()), [&text]);
    }
}

#[test]
fn a_python_file_that_cannot_be_read_is_an_error() {
    let message = |bytes: &[u8]| collect(&[("p/pkg/a.py", bytes)]).unwrap_err().to_string();
    assert_eq!(message(b"'\xe9'"), "pkg/a.py: it is not text in UTF-8. If it is text, save it as UTF-8");
    for size in [500_001, 2_000_000] {
        assert_eq!(message(&vec![b'#'; size]), "pkg/a.py: it is over the size limit of 500 KB");
    }

    let mut listing = Listing::default();
    for path in ["a.txt", "b.py"] {
        listing.add_file(path, 1, ()).unwrap();
    }
    let mut collector = listing.into_collector().unwrap();
    assert_eq!(collector.feed(Err("no leave".into())), Ok(()));
    let error = collector.feed(Err("no leave".into())).unwrap_err();
    assert_eq!(error.to_string(), "b.py: it could not be read (no leave)");
}

#[test]
fn the_limits_are_500_files_and_4_mb() {
    assert_eq!(collect(&numbered("*.txt", 500, &[b'a'; 8000])).unwrap().files.len(), 500);
    assert_eq!(collect(&numbered("*.txt", 501, b"a")), Err(FolderError::TooManyFiles));
    assert_eq!(collect_counting(&numbered("*.py", 501, b"a")), (Err(FolderError::TooManyFiles), 0));
    assert_eq!(collect_counting(&numbered("*.png", 5001, b"\0")), (Err(FolderError::TooManyListed), 0));
    for size in [4_000_000, 30_000_000] {
        let (folder, bytes_read) =
            collect_counting(&[("big.csv", vec![b'a'; size]), ("main.py", vec![b'a'])]);
        assert_eq!(folder, Err(FolderError::TooMuchText { largest: "big.csv".into() }));
        assert!(bytes_read < 9_000_000);
    }
}

#[test]
fn a_path_names_one_thing() {
    assert_eq!(collect(&[("a/b.py", ""), ("a\\b.py", "")]), Err(FolderError::RepeatedPath("a/b.py".into())));
    assert_eq!(collect(&[("a", ""), ("a/b/c.py", "")]), Err(FolderError::RepeatedPath("a".into())));
}
