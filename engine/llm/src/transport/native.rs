//! reqwest and tokio, for the command.

use std::time::Duration;

use futures::{StreamExt, future};

use super::{Fault, Request, Response, Transport, Web};

const CONNECT_TIME: Duration = Duration::from_secs(20);

/// The innermost cause is the one that says something, and it never holds the URL's query.
fn unreachable(error: reqwest::Error) -> Fault {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    Fault::Unreachable(causes.last().map(ToString::to_string).unwrap_or_default())
}

impl Transport for Web {
    async fn send(&self, Request { url, headers, body }: Request) -> Result<Response, Fault> {
        // It fails only if a provider is installed already.
        #[allow(
            deprecated,
            reason = "the other provider is a long C build, for post-quantum key exchange alone"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut client = reqwest::Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(CONNECT_TIME);
        if crate::endpoint::is_loopback(&url) {
            client = client.no_proxy();
        }
        if url.scheme() == "http" {
            // So that a local model works on a machine that has no certificates.
            client = client.tls_certs_only([]);
        }
        let client = client.build().map_err(unreachable)?;
        let request = match body {
            Some(body) => client.post(url).header("content-type", "application/json").body(body),
            None => client.get(url),
        };
        let request = headers.into_iter().fold(request, |request, (name, value)| request.header(name, value));
        let response = request.send().await.map_err(unreachable)?;
        Ok(Response {
            status: response.status().as_u16(),
            retry_after: response
                .headers()
                .get("retry-after")
                .and_then(|header| super::seconds_in(header.to_str().ok()?)),
            body: response.bytes_stream().scan((), |(), chunk| future::ready(chunk.ok())).boxed_local(),
        })
    }

    async fn sleep(&self, seconds: u32) {
        tokio::time::sleep(Duration::from_secs(seconds.into())).await;
    }
}
