//! A running `gridwright serve`, and plain HTTP/1.0 requests to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::test_dir::TestDir;

pub struct Server {
    child: Child,
    pub port: u16,
    pub token: String,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    head: String,
    pub body: String,
}

/// Records a run of eight seeds in `runs/`, the first with these shifts; 0 is a wrong answer.
pub fn record_run(dir: &TestDir, name: &str, costs: &[u64]) {
    let line = |(index, &cost): (usize, &u64)| {
        let is_wrong = cost == 0;
        let record = json!({
            "index": index, "case": format!("{:04}", index + 1), "size": 20 + index,
            "input_sha1": format!("input {index}"),
            "verdict": if is_wrong { "wrong" } else { "accepted" },
            "detail": if is_wrong { "</script><img>\u{1b}[31m" } else { "" },
            "score": if is_wrong { 0 } else { 100 - cost }, "cost": (!is_wrong).then_some(cost),
            "wall_ms": 5, "cpu_ms": 4, "peak_bytes": 1 << 20,
        });
        format!("{record}\n")
    };
    let results: String = costs.iter().enumerate().map(line).collect();
    dir.write(&format!("runs/{name}/run.json"), include_str!("../fixtures/format-1/run.json"))
        .write(&format!("runs/{name}/results.jsonl"), results);
}

impl Server {
    pub fn start(dir: &TestDir, arguments: &str) -> Self {
        let mut server = Self { child: dir.start(arguments), port: 0, token: String::new() };
        let mut line = String::new();
        BufReader::new(server.child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let rest = line.trim_end().strip_prefix("http://127.0.0.1:");
        let (port, token) = rest.and_then(|rest| rest.split_once("/?token=")).expect(&line);
        (server.port, server.token) = (port.parse().unwrap(), token.into());
        server
    }

    /// The header that a browser sends once it has opened the printed address.
    pub fn cookie(&self) -> String {
        format!("Cookie: gridwright-{}={}\r\n", self.port, self.token)
    }

    pub fn connect(&self) -> TcpStream {
        TcpStream::connect(("127.0.0.1", self.port)).unwrap()
    }

    fn request(&self, line: &str, headers: &str, body: &str) -> String {
        format!(
            "{line} HTTP/1.0\r\nHost: 127.0.0.1:{}\r\nContent-Type: application/json\r\n\
             Content-Length: {}\r\n{}{headers}\r\n{body}",
            self.port,
            body.len(),
            self.cookie()
        )
    }

    pub fn send_raw(&self, request: &str) -> Reply {
        let mut stream = self.connect();
        stream.write_all(request.as_bytes()).unwrap();
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        let status = head.split(' ').nth(1).unwrap().parse().unwrap();
        Reply { status, head: head.into(), body: body.into() }
    }

    pub fn send(&self, line: &str, headers: &str, body: &str) -> Reply {
        self.send_raw(&self.request(line, headers, body))
    }

    pub fn get(&self, address: &str) -> Reply {
        self.send(&format!("GET {address}"), "", "")
    }

    pub fn post(&self, address: &str, body: &Value) -> Reply {
        self.send(&format!("POST {address}"), "", &body.to_string())
    }

    /// Returns the open connection as soon as the request has been accepted.
    pub fn begin_post(&self, address: &str, body: &Value) -> TcpStream {
        let mut stream = self.connect();
        let request = self.request(&format!("POST {address}"), "", &body.to_string());
        stream.write_all(request.as_bytes()).unwrap();
        let mut start = [0; 12];
        stream.read_exact(&mut start).unwrap();
        assert_eq!(&start, b"HTTP/1.0 200");
        stream
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Reply {
    #[track_caller]
    pub fn is(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{self:?}");
        self
    }

    #[track_caller]
    pub fn has(self, text: &str) -> Self {
        assert!(self.body.contains(text), "no {text:?} in {self:?}");
        self
    }

    #[track_caller]
    pub fn lacks(self, text: &str) -> Self {
        assert!(!self.body.contains(text), "{text:?} in {self:?}");
        self
    }

    #[track_caller]
    pub fn has_header(self, text: &str) -> Self {
        assert!(self.head.contains(text), "no {text:?} in {self:?}");
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }
}
