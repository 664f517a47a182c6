//! Tells the service worker which files make up the release, so that it keeps all of them or none.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

const SERVICE_WORKER: &str = "service-worker.js";
const DECLARATION: &str = "const release = ";

/// A browser looks for a new release by whether the script has changed, which it now does with any file.
pub fn seal(folder: &Path) -> Result<()> {
    let path = folder.join(SERVICE_WORKER);
    let script =
        fs::read_to_string(&path).with_context(|| format!("{} is not a built site", folder.display()))?;
    let script: Vec<&str> = script.lines().filter(|line| !line.starts_with(DECLARATION)).collect();
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if is_part(&entry.path()) && name != SERVICE_WORKER {
            files.insert(name, integrity(&fs::read(entry.path())?));
        }
    }
    let id = integrity(format!("{files:?}{script:?}").as_bytes());
    let release = serde_json::json!({ "id": id, "files": files });
    Ok(fs::write(path, format!("{DECLARATION}{release};\n{}\n", script.join("\n")))?)
}

/// A school's own models are not: nobody gets them unasked, and a build leaves them there.
pub fn is_part(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.is_file() && !name.starts_with('.') && name != "models.json" && !name.ends_with(".gguf")
}

pub fn integrity(bytes: &[u8]) -> String {
    format!("sha256-{}", STANDARD.encode(Sha256::digest(bytes)))
}

/// For a file's name.
pub fn short_hash(bytes: &[u8]) -> String {
    format!("{:.12x}", Sha256::digest(bytes))
}
