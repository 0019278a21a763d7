//! The queue holds the events that are not handled yet. Looking ahead avoids work that a later message makes useless.

use std::collections::{HashMap, VecDeque};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use lsp_server::{Message, RequestId};
use lsp_types::{DidChangeTextDocumentParams, Uri};

use super::transport::Event;

pub struct Queue {
    arrivals: Receiver<Event>,
    waiting: VecDeque<Event>,
    /// This counts the waiting edits of each document.
    edits: HashMap<Uri, usize>,
}

impl Queue {
    pub fn new(arrivals: Receiver<Event>) -> Self {
        Self { arrivals, waiting: VecDeque::new(), edits: HashMap::new() }
    }

    /// Returns the next event, or `None` if nothing arrives in time.
    pub fn next(&mut self, timeout: Duration) -> Option<Event> {
        if self.waiting.is_empty() {
            match self.arrivals.recv_timeout(timeout) {
                Ok(event) => self.add(event),
                Err(RecvTimeoutError::Timeout) => return None,
                Err(RecvTimeoutError::Disconnected) => return Some(Event::Closed),
            }
        }
        while let Ok(event) = self.arrivals.try_recv() {
            self.add(event);
        }
        self.pop()
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn has_edit_of(&self, uri: &Uri) -> bool {
        self.edits.contains_key(uri)
    }

    /// Takes the next event, if it is an edit of `uri`.
    pub fn next_edit_of(&mut self, uri: &Uri) -> Option<DidChangeTextDocumentParams> {
        if !matches!(self.waiting.front(), Some(Event::Edit(edit)) if edited(edit) == uri) {
            return None;
        }
        let Some(Event::Edit(edit)) = self.pop() else { return None };
        Some(edit)
    }

    fn add(&mut self, event: Event) {
        match &event {
            Event::Edit(edit) => *self.edits.entry(edited(edit).clone()).or_default() += 1,
            Event::Cancel(id) => {
                // A request that is no longer here has had its answer.
                if self.remove_request(id) {
                    self.waiting.push_front(event);
                }
                return;
            }
            _ => {}
        }
        self.waiting.push_back(event);
    }

    fn remove_request(&mut self, id: &RequestId) -> bool {
        let is_it =
            |event: &Event| matches!(event, Event::Message(Message::Request(request)) if request.id == *id);
        self.waiting.iter().rposition(is_it).and_then(|index| self.waiting.remove(index)).is_some()
    }

    fn pop(&mut self) -> Option<Event> {
        let event = self.waiting.pop_front()?;
        if let Event::Edit(edit) = &event
            && let Some(count) = self.edits.get_mut(edited(edit))
        {
            *count -= 1;
            if *count == 0 {
                self.edits.remove(edited(edit));
            }
        }
        Some(event)
    }
}

fn edited(edit: &DidChangeTextDocumentParams) -> &Uri {
    &edit.text_document.text_document_identifier.uri
}
