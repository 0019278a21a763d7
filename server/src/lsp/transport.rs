//! This module reads and writes message frames on standard input and output.

use std::io::{self, BufRead, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::Sender;

use lsp_server::{ErrorCode, Message, RequestId, Response};
use lsp_types::{self as lsp, Notification as _};
use serde::{Deserialize, Serialize};

use super::project_run::RunEvent;
use crate::source::Notice;
use crate::text::json_strings;

pub enum Event {
    Message(Message),
    Edit(lsp::DidChangeTextDocumentParams),
    Cancel(RequestId),
    Notice(Notice),
    /// The run with this number has news.
    Run(u64, RunEvent),
    /// A look at the disk has ended, and says whether a file has changed.
    Polled(bool),
    SchemasFetched,
    Malformed,
    Closed,
}

pub fn read_stdin(events: Sender<Event>) {
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Ok(Some(body)) = read_frame(&mut input) {
            if events.send(parse(&body).map_or(Event::Malformed, event_of)).is_err() {
                return;
            }
        }
        events.send(Event::Closed).ok();
    });
}

/// Parses edits and cancellations early, since the queue looks ahead at them. A malformed one stays a plain message.
fn event_of(message: Message) -> Event {
    let Message::Notification(note) = &message else { return Event::Message(message) };
    let known = match lsp::LspNotificationMethod::from(note.method.as_str()) {
        lsp::DidChangeTextDocumentNotification::METHOD => {
            Deserialize::deserialize(&note.params).ok().map(Event::Edit)
        }
        lsp::CancelNotification::METHOD => {
            Deserialize::deserialize(&note.params["id"]).ok().map(Event::Cancel)
        }
        _ => None,
    };
    known.unwrap_or(Event::Message(message))
}

fn parse(body: &[u8]) -> Option<Message> {
    serde_json::from_slice(body).or_else(|_| serde_json::from_str(&without_lone_surrogates(body))).ok()
}

/// Replaces each lone surrogate, which an editor's text and JSON can hold but a Rust string cannot. The replacement
/// character is as wide, so later edits still line up.
fn without_lone_surrogates(body: &[u8]) -> String {
    let text = String::from_utf8_lossy(body);
    let mut mended = String::with_capacity(text.len());
    let mut rest = &*text;
    while let Some(at) = rest.find('\\') {
        let (before, escape) = rest.split_at(at);
        let length = json_strings::unescape(escape).map(|(_, length)| length);
        let is_lone = length.is_none() && escape.starts_with("\\u") && escape.is_char_boundary(6);
        let length = length.unwrap_or(if is_lone { 6 } else { 1 });
        mended.extend([before, if is_lone { "\u{FFFD}" } else { &escape[..length] }]);
        rest = &escape[length..];
    }
    mended + rest
}

/// Skips whatever comes before the next length header, so that one bad frame does not end the stream.
fn read_frame(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse::<u64>().ok();
        } else if let Some(length) = length
            && line.trim().is_empty()
        {
            let mut body = Vec::new();
            input.by_ref().take(length).read_to_end(&mut body)?;
            return Ok(Some(body));
        }
    }
}

/// Writes a message. A failed write means that the client is gone, which the reading thread notices too.
pub fn write(message: &impl Serialize) {
    #[derive(Serialize)]
    struct Envelope<'a, T> {
        jsonrpc: &'static str,
        #[serde(flatten)]
        message: &'a T,
    }
    if let Ok(body) = serde_json::to_string(&Envelope { jsonrpc: "2.0", message }) {
        let mut output = io::stdout().lock();
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        output.write_all(frame.as_bytes()).and_then(|()| output.flush()).ok();
    }
}

pub fn reject_malformed() {
    write(
        &serde_json::json!({"id": null, "error": {"code": ErrorCode::ParseError as i32, "message": "not a JSON-RPC message"}}),
    );
}

/// Returns the response of `answer`, or an internal error if `answer` panics.
pub fn guarded(id: RequestId, answer: impl FnOnce() -> Response) -> Response {
    let failure =
        |_| Response::new_err(id, ErrorCode::InternalError as i32, "this is a bug in iac-ls".to_owned());
    catch_unwind(AssertUnwindSafe(answer)).unwrap_or_else(failure)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_that_requests_error() {
        let response = guarded(7.into(), || panic!("on purpose"));
        assert_eq!(
            (response.id, response.response_result.unwrap_err().code),
            (7.into(), ErrorCode::InternalError as i32)
        );
    }
}
