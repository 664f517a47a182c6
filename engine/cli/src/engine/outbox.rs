//! The child's log on its way to the parent. The allocator and the watchdog both end a run through
//! here, so nothing here allocates while it holds the lock.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::BYTES;

const CAPACITY: usize = 1 << 16;

struct Outbox {
    length: usize,
    bytes: [u8; CAPACITY],
}

static OUTBOX: Mutex<Outbox> = Mutex::new(Outbox { length: 0, bytes: [0; CAPACITY] });

fn lock() -> MutexGuard<'static, Outbox> {
    OUTBOX.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn send(kind: u8, bytes: &[u8]) -> io::Result<()> {
    let mut parent = io::stdout().lock();
    parent.write_all(&[kind])?;
    parent.write_all(&(bytes.len() as u32).to_le_bytes())?;
    parent.write_all(bytes)?;
    parent.flush()
}

impl Outbox {
    fn send(&mut self) {
        if send(BYTES, &self.bytes[..std::mem::take(&mut self.length)]).is_err() {
            std::process::exit(1);
        }
    }
}

/// What has been sent outlives a stack overflow, which ends the process at once.
pub fn flush() {
    lock().send();
}

pub fn write(bytes: &[u8]) {
    let outbox = &mut *lock();
    for part in bytes.chunks(CAPACITY) {
        if outbox.length + part.len() > CAPACITY {
            outbox.send();
        }
        outbox.bytes[outbox.length..][..part.len()].copy_from_slice(part);
        outbox.length += part.len();
    }
}

/// Sends the rest of the log and one last frame, and ends the process.
pub fn exit(kind: u8, message: &str) -> ! {
    let outbox = lock();
    let sent = send(BYTES, &outbox.bytes[..outbox.length]).and_then(|()| send(kind, message.as_bytes()));
    std::process::exit(sent.is_err().into())
}
