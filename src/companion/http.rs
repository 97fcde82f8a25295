//! As much of an HTTP server as the extension needs: one POST of JSON on each connection.
//!
//! Any web page can send a request to a local port, but its browser then names it as the `Origin`.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use crate::cancel::Cancel;

const MOST_HEAD: u64 = 32 << 10;
const MOST_BODY: u64 = 8 << 20;
/// How long a client has for its whole request.
const PATIENCE: Duration = Duration::from_secs(10);
const LOOK_EVERY: Duration = Duration::from_millis(20);
const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

pub struct Listener(TcpListener);

/// A status line, and the reason in words.
struct Refusal(&'static str, String);

impl Listener {
    /// Only programs on this machine can connect. Port 0 takes any that is free.
    pub fn bind(port: u16) -> Result<Self> {
        let listener = match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => bail!(
                "port {port} is in use, perhaps by another `refute listen` or an editor. End that, \
                 or give another --port that the extension sends to, such as 10045"
            ),
            bound => bound.with_context(|| format!("cannot listen on port {port}"))?,
        };
        listener.set_nonblocking(true)?;
        Ok(Self(listener))
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }

    /// Hands each body to `take`, and tells `complain` why a request was refused.
    pub fn serve(
        &self,
        cancel: Cancel,
        take: &(dyn Fn(&[u8]) -> Result<()> + Sync),
        complain: &(dyn Fn(&str) + Sync),
    ) {
        thread::scope(|scope| {
            while !cancel.is_set() {
                let Ok((stream, _)) = self.0.accept() else {
                    thread::sleep(LOOK_EVERY);
                    continue;
                };
                // A browser may open a connection and never use it, which must hold up no other.
                let client = Client { stream, cancel, deadline: Instant::now() + PATIENCE };
                // A client that has gone needs no answer.
                scope.spawn(move || _ = answer(client, take, complain));
            }
        });
    }
}

fn answer(
    client: Client,
    take: &dyn Fn(&[u8]) -> Result<()>,
    complain: &dyn Fn(&str),
) -> io::Result<()> {
    client.stream.set_nonblocking(false)?;
    client.stream.set_read_timeout(Some(LOOK_EVERY))?;
    let (mut to, mut from) = (client.stream.try_clone()?, BufReader::new(client));
    let mut head = Vec::new();
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
        let room = MOST_HEAD - head.len() as u64;
        if from.by_ref().take(room).read_until(b'\n', &mut head)? == 0 {
            break;
        }
    }
    if head.is_empty() {
        return Ok(());
    }
    let taken = match body_length(&head) {
        Ok(length) => {
            let mut body = vec![0; length];
            from.read_exact(&mut body)?;
            take(&body).map_err(|error| Refusal("400 Bad Request", format!("{error:#}")))
        }
        Err(refusal) => Err(refusal),
    };
    let Refusal(status, why) =
        taken.inspect_err(|it| complain(&it.1)).err().unwrap_or(Refusal("200 OK", String::new()));
    let fields = "Content-Type: text/plain; charset=utf-8\r\nConnection: close";
    write!(to, "HTTP/1.1 {status}\r\n{fields}\r\nContent-Length: {}\r\n\r\n{why}", why.len())?;
    to.shutdown(Shutdown::Write)?;
    // Closing with a body unread would reset the connection, and the client would miss the answer.
    io::copy(&mut from, &mut io::sink()).map(drop)
}

/// The length of the body, if the request is one to take.
fn body_length(head: &[u8]) -> Result<usize, Refusal> {
    let refuse = |status, why: &str| Err(Refusal(status, why.to_owned()));
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    if !request.parse(head).is_ok_and(|it| it.is_complete()) {
        return refuse("400 Bad Request", "it is not HTTP");
    }
    let field = |name: &str| {
        let found = request.headers.iter().find(|it| it.name.eq_ignore_ascii_case(name))?;
        Some(String::from_utf8_lossy(found.value).to_lowercase())
    };
    let is_page = |origin: &String| !EXTENSION_SCHEMES.iter().any(|it| origin.starts_with(it));
    let is_json = |kind: String| kind.split(';').next().map(str::trim) == Some("application/json");
    if let Some(origin) = field("origin").filter(is_page) {
        return refuse("403 Forbidden", &format!("it came from the web page {origin}"));
    }
    if request.method != Some("POST") {
        return refuse("405 Method Not Allowed", "it is no POST");
    }
    if !field("content-type").is_some_and(is_json) {
        return refuse("415 Unsupported Media Type", "its Content-Type is not application/json");
    }
    match field("content-length").and_then(|it| it.parse::<u64>().ok()) {
        Some(length @ ..=MOST_BODY) => Ok(length as usize),
        Some(_) => {
            refuse("413 Content Too Large", &format!("it holds over {} MiB", MOST_BODY >> 20))
        }
        None => refuse("411 Length Required", "it has no Content-Length"),
    }
}

/// A connection that can be read until its deadline, or until refute is told to stop.
struct Client<'a> {
    stream: TcpStream,
    cancel: Cancel<'a>,
    deadline: Instant,
}

impl Read for Client<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while Instant::now() < self.deadline && !self.cancel.is_set() {
            match self.stream.read(buffer) {
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
                read => return read,
            }
        }
        Err(ErrorKind::TimedOut.into())
    }
}
