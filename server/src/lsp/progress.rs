//! Long work is shown to the user only after it has gone on for a while.

use std::time::{Duration, Instant};

use lsp_server::{RequestId, Response};
use lsp_types::*;
use serde_json::{Value, json};

use super::client::Client;

/// A report that ends sooner than this would only flicker, and so would a count that changes more often.
const QUICK: Duration = Duration::from_millis(300);

/// A `Progress` reports one kind of work to the client, each time with a new token.
pub struct Progress {
    title: &'static str,
    token_prefix: &'static str,
    tokens_made: u32,
    state: ProgressState,
}

#[derive(Default, PartialEq)]
enum ProgressState {
    #[default]
    Idle,
    ShowAt(Instant),
    /// The client has been asked to create a token, and has not answered.
    Asked(RequestId),
    Shown {
        updated: Instant,
    },
}

impl Progress {
    pub fn new(title: &'static str, token_prefix: &'static str) -> Self {
        Self { title, token_prefix, tokens_made: 0, state: ProgressState::Idle }
    }

    pub fn begin(&mut self) {
        if self.state == ProgressState::Idle {
            self.state = ProgressState::ShowAt(Instant::now() + QUICK);
        }
    }

    pub fn is_shown(&self) -> bool {
        matches!(self.state, ProgressState::Shown { .. })
    }

    pub fn time_to_show(&self) -> Option<Duration> {
        let ProgressState::ShowAt(due) = self.state else { return None };
        Some(due.saturating_duration_since(Instant::now()))
    }

    pub fn ask_if_due(&mut self, client: &mut Client) {
        if self.time_to_show() == Some(Duration::ZERO) {
            self.tokens_made += 1;
            let params = WorkDoneProgressCreateParams { token: self.token() };
            self.state = ProgressState::Asked(client.request::<WorkDoneProgressCreateRequest>(Some(params)));
        }
    }

    /// Begins the report if `response` accepts its token.
    pub fn show_if_accepted(&mut self, response: &Response, client: &Client) {
        if self.state != ProgressState::Asked(response.id.clone()) {
            return;
        }
        self.state = ProgressState::Idle;
        if response.response_result.is_ok() {
            self.state = ProgressState::Shown { updated: Instant::now() };
            self.send(
                json!(WorkDoneProgressBegin { title: self.title.to_owned(), ..Default::default() }),
                client,
            );
        }
    }

    pub fn count_files(&mut self, done: usize, total: usize, client: &Client) {
        if matches!(self.state, ProgressState::Shown { updated } if updated.elapsed() >= QUICK) {
            self.state = ProgressState::Shown { updated: Instant::now() };
            let message = Some(format!("{done} of {total} files"));
            self.send(json!(WorkDoneProgressReport { message, ..Default::default() }), client);
        }
    }

    pub fn end(&mut self, client: &Client) {
        if self.is_shown() {
            self.send(json!(WorkDoneProgressEnd::default()), client);
        }
        self.state = ProgressState::Idle;
    }

    fn token(&self) -> ProgressToken {
        ProgressToken::String(format!("{}/{}", self.token_prefix, self.tokens_made))
    }

    fn send(&self, value: Value, client: &Client) {
        client.notify::<ProgressNotification>(ProgressParams { token: self.token(), value });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_shown_without_an_accepted_token() {
        let mut client = Client::default();
        let asked = || Progress { state: ProgressState::Asked(1.into()), ..Progress::new("", "") };
        for response in [Response::new_err(1.into(), 0, String::new()), Response::new_ok(2.into(), ())] {
            let mut progress = asked();
            progress.show_if_accepted(&response, &client);
            assert!(!progress.is_shown());
        }
        let mut ended_early = asked();
        ended_early.end(&client);
        ended_early.show_if_accepted(&Response::new_ok(1.into(), ()), &client);
        ended_early.ask_if_due(&mut client);
        assert!(ended_early.state == ProgressState::Idle);
    }
}
