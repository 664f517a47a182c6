//! Model files: those on offer, and what can be told of one before it is loaded.

use serde::Deserialize;
use url::Url;

use super::faults::Fault;

/// The runtime takes no larger file.
pub const MAX_BYTES: u64 = 1 << 31;
const MAGIC: &[u8] = b"GGUF";

/// A host's `models.json` is a list of these.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Offer {
    pub name: String,
    pub url: String,
    /// None if its server does not say.
    pub bytes: Option<u64>,
    pub licence: String,
    pub note: String,
}

pub fn listed() -> [Offer; 3] {
    let offer = |name: &str, repository: &str, file: &str, bytes, note: &str| Offer {
        name: name.to_owned(),
        url: format!("https://huggingface.co/{repository}/resolve/main/{file}"),
        bytes: Some(bytes),
        licence: "Apache-2.0".to_owned(),
        note: note.to_owned(),
    };
    [
        offer(
            "Qwen2.5 Coder 0.5B",
            "Qwen/Qwen2.5-Coder-0.5B-Instruct-GGUF",
            "qwen2.5-coder-0.5b-instruct-q4_k_m.gguf",
            491_000_000,
            "The quickest",
        ),
        offer(
            "Qwen2.5 Coder 1.5B",
            "Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF",
            "qwen2.5-coder-1.5b-instruct-q4_k_m.gguf",
            1_117_320_768,
            "Made for code",
        ),
        offer(
            "Granite 3.3 2B",
            "ibm-granite/granite-3.3-2b-instruct-GGUF",
            "granite-3.3-2b-instruct-Q4_K_M.gguf",
            1_545_303_328,
            "The one that Blockwise is measured with",
        ),
    ]
}

impl Offer {
    /// Of an address as it was typed, which may be relative to the page's.
    pub fn at(typed: &str, page: &str) -> Result<Self, Fault> {
        let url = Url::parse(page).and_then(|page| page.join(typed.trim())).ok();
        let mut url = url
            .filter(|url| url.scheme().starts_with("http") && !typed.trim().is_empty())
            .ok_or(Fault::NoAddress)?;
        // People copy the address of the page about a file.
        if url.host_str() == Some("huggingface.co") {
            url.set_path(&url.path().replacen("/blob/", "/resolve/", 1));
        }
        Ok(Self {
            name: name_of(url.path().rsplit('/').next().unwrap_or_default()),
            url: url.into(),
            ..Self::default()
        })
    }

    /// A little more than was agreed to, since a listed size is rounded.
    pub fn most_bytes(&self) -> u64 {
        self.bytes.map_or(MAX_BYTES, |bytes| bytes.saturating_add(bytes / 20))
    }

    pub fn host(&self) -> String {
        Url::parse(&self.url)
            .ok()
            .and_then(|url| Some(url.host_str()?.to_owned()))
            .unwrap_or_else(|| "this site".to_owned())
    }

    pub fn size(&self) -> String {
        self.bytes.map_or_else(|| format!("up to {}", size(MAX_BYTES)), size)
    }

    pub fn summary(&self) -> String {
        let memory = self
            .bytes
            .map(|bytes| format!("needs {} of memory", size(memory_for(bytes))))
            .unwrap_or_default();
        let parts = [self.size(), memory, self.licence.clone()];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(", ")
    }
}

pub fn name_of(file_name: &str) -> String {
    Some(file_name.trim_end_matches(".gguf")).filter(|name| !name.is_empty()).unwrap_or("model").to_owned()
}

/// So that a new file never takes the place of one that works.
pub fn free_name(wanted: &str, taken: &[&str]) -> String {
    let mut names = [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{wanted} ({number})")));
    names.find(|name| !taken.contains(&&**name)).unwrap_or_default()
}

/// The weights, their context, and the page. docs/endpoints.md has the measurement.
pub fn memory_for(bytes: u64) -> u64 {
    bytes.saturating_add(bytes / 4).saturating_add(600_000_000)
}

pub fn size(bytes: u64) -> String {
    match bytes as f64 / 1e6 {
        megabytes if megabytes < 1000.0 => format!("{megabytes:.0} MB"),
        megabytes => format!("{:.1} GB", megabytes / 1000.0),
    }
}

/// Looks at a file as it arrives, so that a wrong one is refused at its first bytes.
pub struct Intake {
    pub received: u64,
    most: u64,
}

impl Intake {
    pub fn new(most: u64) -> Self {
        Self { received: 0, most }
    }

    /// `start` is the first few of a chunk's bytes.
    pub fn take(&mut self, start: &[u8], length: u64) -> Result<(), Fault> {
        let expected = MAGIC.get(self.received.min(MAGIC.len() as u64) as usize..).unwrap_or_default();
        self.received += length;
        match start.iter().zip(expected).all(|(actual, expected)| actual == expected) {
            false => Err(Fault::NoModel),
            true if self.received > self.most => Err(Fault::LargerThanAgreed),
            true => Ok(()),
        }
    }
}
