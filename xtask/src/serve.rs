//! A static file server on loopback, with no special headers, like the hosts that the site is made for.

use std::fs::File;
use std::path::{Component, Path};

use anyhow::{Result, anyhow};
use tiny_http::{Header, Request, Response, Server};

pub fn serve(folder: &Path, port: u16) -> Result<()> {
    let server = Server::http(("127.0.0.1", port))
        .map_err(|error| anyhow!("cannot listen on port {port} ({error}); choose another with --port"))?;
    println!("Blockwise is at http://{}/  (Ctrl+C stops it)", server.server_addr());
    std::thread::scope(|scope| {
        for request in server.incoming_requests() {
            // An error here is a browser that hung up.
            scope.spawn(move || respond(folder, request).ok());
        }
    });
    Ok(())
}

fn respond(folder: &Path, request: Request) -> std::io::Result<()> {
    let path = match request.url().split('?').next().unwrap_or_default().trim_start_matches('/') {
        "" => Path::new("index.html"),
        path => Path::new(path),
    };
    let stays_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
    let path = folder.join(path);
    if !stays_inside || !path.is_file() {
        return request.respond(Response::from_string("Not found").with_status_code(404));
    }
    let mut response = Response::from_file(File::open(&path)?);
    let kind = mime_guess::from_path(path).first_or_octet_stream();
    for (name, value) in [("Content-Type", kind.essence_str()), ("Cache-Control", "no-cache")] {
        Header::from_bytes(name, value).into_iter().for_each(|header| response.add_header(header));
    }
    request.respond(response)
}
