//! A [`Bundle`] in a URL's fragment: `v2=` and its JSON, zlib-compressed, in URL-safe base64.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use crate::bundle::{Bundle, STORED, VERSION};

const MAX_UNPACKED_BYTES: usize = 5_000_000;
/// What a mail client puts where it breaks a line or quotes one, as an address bar then writes it.
const ESCAPED_BREAKS: [&str; 6] = ["%20", "%09", "%0A", "%0D", "%3E", "%C2%A0"];

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LinkError {
    #[error(
        "This link is cut off. If it stood on several lines, paste them all into the address bar; else ask for it again."
    )]
    CutOff,
    #[error(
        "This link was wrapped over several lines, as mail clients do, and a part was lost. Ask for it again, or for a file."
    )]
    Wrapped,
    #[error("This link is damaged: some of it has been changed. Ask for it again.")]
    Changed,
    #[error(
        "This link was made by a newer version of Blockwise. Reload the page while online, and accept the update."
    )]
    Newer,
    #[error("This is too large for a link: unpacked, it is over the limit of {} MB.", MAX_UNPACKED_BYTES / 1_000_000)]
    TooLarge,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Opened {
    pub bundle: Bundle,
    /// It had been broken over lines, and its checksum shows that it is whole again.
    pub was_wrapped: bool,
}

/// The fragment, without its `#`.
pub fn pack(bundle: &Bundle) -> Result<String, LinkError> {
    let json = bundle.fields().to_string();
    if json.len() > MAX_UNPACKED_BYTES {
        return Err(LinkError::TooLarge);
    }
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(json.as_bytes(), 10);
    Ok(format!("v{VERSION}={}", URL_SAFE_NO_PAD.encode(packed)))
}

/// None if the fragment is not a link at all.
pub fn open(fragment: &str) -> Option<Result<Opened, LinkError>> {
    let either_case = |text: String, (escape, plain): (&str, &str)| {
        text.replace(escape, plain).replace(&escape.to_lowercase(), plain)
    };
    let escapes = ESCAPED_BREAKS.map(|escape| (escape, " ")).into_iter().chain([("%3D", "=")]);
    let unescaped = escapes.fold(fragment.to_owned(), either_case);
    // Prose runs its punctuation into a link.
    let trimmed =
        unescaped.trim_end_matches(|last: char| last.is_whitespace() || ".,;:!?)]>='\"".contains(last));
    let versioned = trimmed.trim_start().trim_start_matches('#').strip_prefix('v')?;
    let (version, packed) = versioned.split_once('=').unwrap_or((versioned, ""));
    // Quoted-printable mail writes `=` as `=3D`, and ends each line with a bare one.
    let packed = packed.strip_prefix("3D").unwrap_or(packed);
    let joined = packed.replace(|mark: char| mark.is_whitespace() || mark == '>' || mark == '=', "");
    let was_wrapped = joined != packed;
    Some(match version.trim().parse::<u32>().ok()? {
        version @ 1..=VERSION => match unpack(version, &joined) {
            Ok(bundle) => Ok(Opened { bundle, was_wrapped }),
            Err(LinkError::CutOff | LinkError::Changed) if was_wrapped => Err(LinkError::Wrapped),
            Err(error) => Err(error),
        },
        0 => Err(LinkError::Changed),
        _ => Err(LinkError::Newer),
    })
}

fn unpack(version: u32, packed: &str) -> Result<Bundle, LinkError> {
    // A cut rarely falls between groups of four, and what is left must still be recognised as cut.
    let whole_groups =
        || packed.get(..packed.len() / 4 * 4).and_then(|whole| URL_SAFE_NO_PAD.decode(whole).ok());
    let bytes = URL_SAFE_NO_PAD.decode(packed).ok().or_else(whole_groups).ok_or(LinkError::Changed)?;
    let json = decompress_to_vec_zlib_with_limit(&bytes, MAX_UNPACKED_BYTES).map_err(|error| match error
        .status
    {
        TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => LinkError::CutOff,
        TINFLStatus::HasMoreOutput => LinkError::TooLarge,
        _ => LinkError::Changed,
    })?;
    serde_json::from_slice(&json)
        .and_then(|fields| STORED.read(version, fields))
        .map_err(|_| LinkError::Changed)
}
