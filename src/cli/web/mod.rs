//! Serving one page to this machine alone. Its requests are answered in turn, on the thread that asked for that.

use std::io::Read;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::mpsc::{self, Sender};

use itertools::Itertools;
use oxhttp::Server;
use oxhttp::model::header::{CONTENT_TYPE, HOST, ORIGIN};
use oxhttp::model::{Body, Method, Request, Response, StatusCode};
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::{complain, print};
use crate::diagnostic::{Code, Diagnostic};
use crate::report::document::Templates;
use crate::report::render;

const LARGEST_REQUEST: u64 = 16 << 20;
/// The page may run its own script files and no other code, and reach no other address.
const POLICY: &str = "default-src 'none'; script-src 'self'; connect-src 'self'; font-src 'self'; \
    style-src 'self' 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const TEXT: &str = "text/plain; charset=utf-8";

pub struct Page {
    html: &'static str,
    script: &'static str,
}

pub const DESK: Page = Page { html: include_str!("desk.html"), script: include_str!("desk.js") };
pub const PRACTICE: Page = Page { html: include_str!("practice.html"), script: include_str!("practice.js") };

/// A request's body, and where its answer goes.
type Call = (Vec<u8>, Sender<Result<Json, Diagnostic>>);

struct Site {
    page: Page,
    style: String,
    token: String,
    hosts: [String; 2],
    calls: Sender<Call>,
}

fn response(status: StatusCode, kind: &str, body: impl Into<Body>) -> Response<Body> {
    let headers = [
        ("content-security-policy", POLICY),
        ("referrer-policy", "no-referrer"),
        ("x-content-type-options", "nosniff"),
        ("cache-control", "no-store"),
    ];
    let start = Response::builder().status(status).header(CONTENT_TYPE, kind);
    headers
        .into_iter()
        .fold(start, |response, (name, value)| response.header(name, value))
        .body(body.into())
        .expect("the headers are valid")
}

/// It takes as long wherever they differ.
fn is_same_secret(given: &str, secret: &str) -> bool {
    given.len() == secret.len() && given.bytes().zip(secret.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b)) == 0
}

impl Site {
    /// Another site could reach this port through the browser, by a name of its own or from a page of its own.
    fn is_local(&self, request: &Request<Body>) -> bool {
        let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        let host = header(HOST).filter(|host| self.hosts.iter().any(|own| own == host));
        host.is_some() && header(ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == host)
    }

    fn call(&self, request: &mut Request<Body>) -> Response<Body> {
        let (mut body, (sender, receiver)) = (Vec::new(), mpsc::channel());
        if request.body_mut().take(LARGEST_REQUEST + 1).read_to_end(&mut body).is_err()
            || body.len() as u64 > LARGEST_REQUEST
        {
            return response(StatusCode::PAYLOAD_TOO_LARGE, TEXT, "This request is too large.");
        }
        match self.calls.send((body, sender)).ok().and_then(|()| receiver.recv().ok()) {
            Some(Ok(answer)) => response(StatusCode::OK, "application/json", answer.to_string()),
            Some(Err(fault)) => {
                let hint = fault.hint.iter().map(|hint| format!("; {hint}")).join("");
                response(StatusCode::UNPROCESSABLE_ENTITY, TEXT, format!("{fault}{hint}"))
            }
            None => response(StatusCode::SERVICE_UNAVAILABLE, TEXT, "The program is ending."),
        }
    }

    fn answer(&self, request: &mut Request<Body>) -> Response<Body> {
        let path = request.uri().path().trim_start_matches('/').to_string();
        let (token, file) = path.split_once('/').unwrap_or_default();
        if !self.is_local(request) || !is_same_secret(token, &self.token) {
            return response(StatusCode::FORBIDDEN, TEXT, "Open the whole address that pulsecheck printed.");
        }
        let found = |kind, body: &'static [u8]| response(StatusCode::OK, kind, body);
        match (request.method().clone(), file) {
            (Method::GET, "") => found("text/html; charset=utf-8", self.page.html.as_bytes()),
            (Method::GET, "page.js") => found(SCRIPT, self.page.script.as_bytes()),
            (Method::GET, "common.js") => found(SCRIPT, include_bytes!("common.js")),
            (Method::GET, "math.woff2") => found("font/woff2", render::FONT),
            (Method::GET, "style.css") => response(StatusCode::OK, "text/css; charset=utf-8", self.style.clone()),
            (Method::POST, "call") => self.call(request),
            _ => response(StatusCode::NOT_FOUND, TEXT, "There is no such page."),
        }
    }
}

/// Prints the page's address, and answers its calls until the program is ended. Port 0 is any free one.
pub fn serve<C: DeserializeOwned>(
    page: Page,
    port: u16,
    templates: &Templates,
    mut answer: impl FnMut(C) -> Result<Json, Diagnostic>,
) -> Result<(), Diagnostic> {
    let fault = |error: std::io::Error| {
        Diagnostic::new(Code::Parameter, format!("cannot listen on port {port}: {}", error.kind()))
            .hint("choose another with --port, or leave that out")
    };
    // The server does not tell which port it was given, so a free one is found first.
    let address = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).and_then(|probe| probe.local_addr()).map_err(fault)?;
    let mut secret = [0_u8; 16];
    getrandom::fill(&mut secret)
        .map_err(|error| Diagnostic::new(Code::File, format!("there is no source of randomness: {error}")))?;
    let (token, (calls, received)) = (secret.iter().map(|byte| format!("{byte:02x}")).join(""), mpsc::channel());
    let site = Site {
        page,
        style: templates.fill("page.css", &json!({}))? + include_str!("style.css"),
        token: token.clone(),
        hosts: [address.to_string(), format!("localhost:{}", address.port())],
        calls,
    };
    let _listening = Server::new(move |request| site.answer(request)).bind(address).spawn().map_err(fault)?;
    print(&format!("http://{address}/{token}/\n"))?;
    complain("Open this address in a browser on this computer. Ctrl-C stops.\n");
    for (body, reply) in received {
        let call = serde_json::from_slice(&body)
            .map_err(|error| Diagnostic::new(Code::Parameter, format!("this is not a request of the page: {error}")));
        // The tab may have been closed since.
        let _ = reply.send(call.and_then(&mut answer));
    }
    Ok(())
}
