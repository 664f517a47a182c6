//! HTTP and timers. Neither side follows a redirect, which would carry `x-api-key` to another origin.

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(not(target_arch = "wasm32"))]
mod native;

use bytes::Bytes;
use futures::stream::LocalBoxStream;
use url::{Host, Url};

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
    /// The server is on the user's computer or network, and the page is from elsewhere.
    LocalNetwork {
        is_page_secure: bool,
    },
}

impl Fault {
    /// Why a browser may not have let a page reach a server at all.
    pub fn between(page: &Url, server: &Url) -> Self {
        let is_page_secure = page.scheme() == "https";
        match (is_local(page), is_local(server)) {
            (false, true) => Self::LocalNetwork { is_page_secure },
            (true, true) if is_page_secure => Self::LocalNetwork { is_page_secure },
            _ if is_page_secure && server.scheme() == "http" => Self::MixedContent,
            _ => Self::Unreachable("the connection was refused or blocked".to_owned()),
        }
    }
}

/// Whether a browser can tell from the URL alone that it is on the user's computer or network.
fn is_local(url: &Url) -> bool {
    crate::endpoint::is_loopback(url)
        || match url.host() {
            Some(Host::Domain(name)) => name.ends_with(".local"),
            Some(Host::Ipv4(address)) => address.is_private() || address.is_link_local(),
            Some(Host::Ipv6(address)) => address.is_unique_local() || address.is_unicast_link_local(),
            None => false,
        }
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
