//! New ids, seeds and dates, from the browser's clock and random numbers.

use blockwise_project::task::Task;
use blockwise_sharing::bundle::Bundle;

/// It begins with the time, so ids sort by age.
pub fn id() -> String {
    format!("{:x}-{:x}", js_sys::Date::now() as u64, (js_sys::Math::random() * 2f64.powi(48)) as u64)
}

pub fn seed() -> u32 {
    1 + (js_sys::Math::random() * 999_999.0) as u32
}

/// The user's own date, in days since 1970.
pub fn today() -> u16 {
    let now = js_sys::Date::new_0();
    ((now.get_time() / 60_000.0 - now.get_timezone_offset()) / (24.0 * 60.0)) as u16
}

/// With a seed of its own, so that a guessing game does not have the same secret for everyone.
pub fn bundle(mut task: Task) -> Bundle {
    task.project.seed = seed();
    task.into()
}
