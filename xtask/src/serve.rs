//! A static file server on loopback, with no special headers, like the hosts that the site is made for.
//!
//! It uses no library: tiny_http leaves some of a burst of connections unanswered, and an async server
//! would lengthen every cold build.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Component, Path};

use anyhow::{Result, anyhow};
use percent_encoding::percent_decode_str;

const LONGEST_REQUEST: u64 = 1 << 20;

pub fn serve(folder: &Path, port: u16) -> Result<()> {
    let listener = TcpListener::bind(("127.0.0.1", port))
        .map_err(|error| anyhow!("cannot listen on port {port} ({error}); choose another with --port"))?;
    println!("Blockwise is at http://{}/  (Ctrl+C stops it)", listener.local_addr()?);
    std::thread::scope(|scope| {
        for connection in listener.incoming().flatten() {
            // An error here is a browser that hung up.
            scope.spawn(move || respond(folder, &connection).ok());
        }
    });
    Ok(())
}

fn respond(folder: &Path, mut connection: &TcpStream) -> io::Result<()> {
    let lines = BufReader::new(connection.take(LONGEST_REQUEST)).split(b'\n').map_while(Result::ok);
    // All of it is read, since closing on unread bytes would cut the answer short.
    let head: Vec<_> = lines.take_while(|line| !line.trim_ascii().is_empty()).collect();
    let request = String::from_utf8_lossy(head.first().ok_or(io::ErrorKind::UnexpectedEof)?);
    let address =
        percent_decode_str(request.split([' ', '?']).nth(1).unwrap_or_default()).decode_utf8_lossy();
    let path = match address.trim_start_matches('/') {
        "" => Path::new("index.html"),
        path => Path::new(path),
    };
    let stays_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
    let path = folder.join(path);
    let (status, kind, length, mut body): (_, _, _, Box<dyn Read>) = if stays_inside && path.is_file() {
        let kind = mime_guess::from_path(&path).first_raw().unwrap_or("application/octet-stream");
        ("200 OK", kind, path.metadata()?.len(), Box::new(File::open(&path)?))
    } else {
        ("404 Not Found", "text/plain", 9, Box::new(&b"Not found"[..]))
    };
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\n\
         Cache-Control: no-cache\r\nConnection: close\r\n\r\n"
    );
    connection.write_all(head.as_bytes())?;
    if !request.starts_with("HEAD ") {
        io::copy(&mut body, &mut connection)?;
    }
    Ok(())
}
