//! A small HTTP server on the loopback interface. It also plays a proxy that leads to itself.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use serde_json::Value;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub path: String,
    pub query: HashMap<String, String>,
    pub authorization: Option<String>,
    pub json: Value,
    pub is_proxied: bool,
}

#[derive(Clone)]
pub struct Response {
    /// Zero hangs up without an answer.
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
}

impl Response {
    pub fn new(status: u16, body: impl ToString) -> Self {
        Self {
            status,
            headers: Vec::new(),
            body: body.to_string(),
        }
    }

    /// Changes a body that is JSON.
    pub fn edit(&mut self, change: impl FnOnce(&mut Value)) {
        let mut json = serde_json::from_str(&self.body).unwrap();
        change(&mut json);
        self.body = json.to_string();
    }

    pub fn with(mut self, header: &'static str, value: impl ToString) -> Self {
        self.headers.push((header, value.to_string()));
        self
    }
}

/// Serves until the process ends, and gives the server's origin.
pub fn serve(answer: impl Fn(Request) -> Response + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let answer = Arc::new(answer);
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let answer = Arc::clone(&answer);
            // An error here is a client that has left, which some tests bring about.
            std::thread::spawn(move || exchange(&stream, &*answer).ok());
        }
    });
    origin
}

fn exchange(mut stream: &TcpStream, answer: &dyn Fn(Request) -> Response) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    let (mut first_line, mut headers) = read_head(&mut reader)?;
    let is_proxied = first_line.starts_with("CONNECT") || first_line.contains(" http://");
    if first_line.starts_with("CONNECT") {
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        (first_line, headers) = read_head(&mut reader)?;
    }
    let length = headers.get("content-length");
    let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body)?;
    let target: ureq::http::Uri = first_line.split(' ').nth(1).unwrap().parse().unwrap();
    let pairs = target.query().unwrap_or("").split('&');
    let response = answer(Request {
        path: target.path().to_owned(),
        query: pairs
            .filter_map(|pair| pair.split_once('='))
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .collect(),
        authorization: headers.remove("authorization"),
        json: serde_json::from_slice(&body).unwrap_or_default(),
        is_proxied,
    });
    if response.status == 0 {
        return Ok(());
    }
    let (status, length) = (response.status, response.body.len());
    let mut out =
        format!("HTTP/1.1 {status} -\r\nConnection: close\r\nContent-Length: {length}\r\n");
    for (name, value) in response.headers {
        out += &format!("{name}: {value}\r\n");
    }
    stream.write_all(format!("{out}\r\n{}", response.body).as_bytes())
}

fn read_head(reader: &mut impl BufRead) -> io::Result<(String, HashMap<String, String>)> {
    let mut lines = reader.lines();
    let first_line = lines.next().ok_or(io::ErrorKind::UnexpectedEof)??;
    let mut headers = HashMap::new();
    for line in lines {
        match line?.split_once(':') {
            Some((name, value)) => headers.insert(name.to_lowercase(), value.trim().to_owned()),
            None => break,
        };
    }
    Ok((first_line, headers))
}
