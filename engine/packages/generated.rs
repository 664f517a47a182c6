//! Data that the engine needs, written as Python modules so that each is fetched only when it is imported.

use std::fmt::Write as _;
use std::io::{self, Read};
use std::{fs, path::Path};

/// The native modules whose docstrings a course may ask for.
const DOCUMENTED: [&str; 16] = [
    "_bisect",
    "_collections",
    "_functools",
    "_heapq",
    "_io",
    "_operator",
    "_random",
    "_struct",
    "array",
    "builtins",
    "cmath",
    "collections",
    "itertools",
    "math",
    "sys",
    "time",
];

/// `ZONES` has each time zone's file by its name.
pub fn time_zones(tzdata: &Path) -> io::Result<String> {
    let mut module = String::from("ZONES = {\n");
    for name in fs::read_to_string(tzdata.join("zones"))?.lines() {
        let bytes = fs::read(tzdata.join("zoneinfo").join(name))?;
        _ = writeln!(module, "{name:?}: b'{}',", bytes.escape_ascii());
    }
    Ok(module + "}\n")
}

/// `DOCSTRINGS` has CPython's text for each dotted name.
pub fn docstrings() -> io::Result<String> {
    let mut all = String::new();
    xz::read::XzDecoder::new(rustpython_doc::BLOB).read_to_string(&mut all)?;
    let mut module = String::from("DOCSTRINGS = {\n");
    for (name, place) in rustpython_doc::DB {
        if DOCUMENTED.contains(&name.split('.').next().unwrap_or_default()) {
            let text = &all[place.offset as usize..][..place.len as usize];
            _ = writeln!(module, "{name:?}: b'{}',", text.as_bytes().escape_ascii());
        }
    }
    Ok(module + "}\n")
}
