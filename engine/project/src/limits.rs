//! The bounds on a run, and what the user is told on reaching one.

use serde::{Deserialize, Serialize};

use crate::text::thousands;

pub const MAX_SOURCE_BYTES: usize = 500_000;
pub const MAX_MEMORY_BYTES: usize = 1 << 30;
pub const MAX_DATASET_BYTES: usize = 100_000_000;
/// What is kept of the files that one run writes.
pub const MAX_WRITTEN_BYTES: usize = 20_000_000;
/// The page holds the whole recording. This bounds it as decoded; see `Event::decoded_bytes`.
pub const MAX_RECORDING_BYTES: usize = 512 << 20;

/// The limits that the user may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Limits {
    pub steps: u32,
    pub seconds: u32,
    pub output_bytes: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 1_000_000, seconds: 10, output_bytes: 1_000_000 }
    }
}

impl Limits {
    /// The most that a browser tab holds safely.
    pub const CEILING: Self = Self { steps: 10_000_000, seconds: 300, output_bytes: 20_000_000 };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Steps(u32),
    Seconds(u32),
    OutputBytes(u32),
    Memory,
    RecordingSize,
    SourceSize,
    Nesting,
}

impl Limit {
    /// The name in `window.blockwise.run`'s result.
    pub fn name(self) -> &'static str {
        match self {
            Self::Steps(_) => "steps",
            Self::Seconds(_) => "time",
            Self::OutputBytes(_) => "output",
            Self::Memory | Self::RecordingSize => "memory",
            Self::SourceSize | Self::Nesting => "size",
        }
    }

    pub fn is_raisable(self) -> bool {
        matches!(self, Self::Steps(_) | Self::Seconds(_) | Self::OutputBytes(_))
    }

    /// For a test that came to its end when it was graded, which takes less than recording it.
    pub fn note_on_recording(self) -> String {
        match self {
            Self::Steps(steps) => {
                format!("Only its first {} steps are recorded.", thousands(steps as usize))
            }
            _ => format!("Its recording stops short, at the {} limit.", self.name()),
        }
    }

    pub fn message(self) -> String {
        match self {
            Self::Steps(steps) => {
                format!("Stopped at the limit of {} steps. A loop may never end.", thousands(steps as usize))
            }
            Self::Seconds(seconds) => {
                format!(
                    "Stopped at the time limit of {seconds} s. A loop may never end, or one step be too slow."
                )
            }
            Self::OutputBytes(bytes) => {
                format!("Stopped at the output limit of {} bytes.", thousands(bytes as usize))
            }
            Self::Memory => {
                format!("Stopped at the memory limit of {} GB.", MAX_MEMORY_BYTES >> 30)
            }
            Self::RecordingSize => format!(
                "Stopped at the memory limit: the recorded values passed {} MB.",
                MAX_RECORDING_BYTES >> 20
            ),
            Self::SourceSize => {
                format!("Not run: the source is over the size limit of {} KB.", MAX_SOURCE_BYTES / 1000)
            }
            Self::Nesting => "Not run: the source is nested too deeply to compile.".to_owned(),
        }
    }
}
