//! A running `practice` or `review`, and plain requests to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Stdio};

use serde_json::Value;

pub struct Server {
    child: Child,
    /// The address and the port.
    pub host: String,
    pub token: String,
}

impl Server {
    pub fn start(folder: &Path, arguments: &[&str]) -> Self {
        let mut command = super::command(arguments);
        let mut child = command.current_dir(folder).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let address =
            line.trim_end().trim_end_matches('/').strip_prefix("http://").and_then(|rest| rest.split_once('/'));
        let (host, token) = address.map(|(host, token)| (host.into(), token.into())).unwrap_or_default();
        let server = Self { child, host, token };
        assert!(!server.token.is_empty(), "{arguments:?} printed {line:?}");
        server
    }

    /// The status and the body of the answer. `head` is the first line and the headers.
    pub fn request(&self, head: &str, body: &str) -> (u16, String) {
        let (mut stream, mut answer) = (TcpStream::connect(&self.host).unwrap(), String::new());
        let request = format!("{head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(request.as_bytes()).and_then(|()| stream.read_to_string(&mut answer)).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), body.into())
    }

    pub fn post(&self, call: &Value) -> (u16, String) {
        self.request(&format!("POST /{}/call HTTP/1.1\r\nHost: {}", self.token, self.host), &call.to_string())
    }

    #[track_caller]
    pub fn call(&self, call: Value) -> Value {
        let (status, body) = self.post(&call);
        assert_eq!(status, 200, "{call}: {body}");
        serde_json::from_str(&body).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}
