//! HTTP and timers. Neither side follows a redirect, which would carry `x-api-key` to another origin.

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(not(target_arch = "wasm32"))]
mod native;

use bytes::Bytes;
use futures::stream::LocalBoxStream;
use url::Url;

/// The real network.
pub struct Web;

/// It has no `Debug`, since a header holds the key.
pub struct Request {
    pub url: Url,
    pub headers: Vec<(&'static str, String)>,
    /// JSON to post. With none, it is a GET.
    pub body: Option<String>,
}

pub struct Response {
    pub status: u16,
    pub retry_after: Option<u32>,
    /// It ends where the connection does, for whatever reason. Dropping it hangs up.
    pub body: LocalBoxStream<'static, Bytes>,
}

/// Why no response came.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    Unreachable(String),
    Cors,
    MixedContent,
}

#[allow(async_fn_in_trait, reason = "browser futures are not Send")]
pub trait Transport {
    async fn send(&self, request: Request) -> Result<Response, Fault>;

    async fn sleep(&self, seconds: u32);
}

/// A `Retry-After` that is a date gives None.
fn seconds_in(header: &str) -> Option<u32> {
    header.trim().parse::<f64>().ok().map(|seconds| seconds.ceil() as u32)
}
