//! This module turns an input into a file that the rules can check.

use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::inputs::InputContents;
use super::record::FileRecord;
use super::{Engine, Input, Loaded, LoadedText};
use crate::analysis::{Context, Language};
use crate::ide::{File, must_report_limit};
use crate::limits;
use crate::source::{FileId, Sources, lock};
use crate::tools::TOOLBOX;

/// Large files are checked one at a time, so that more cores do not take more memory.
static LARGE_FILE: Mutex<()> = Mutex::new(());

impl Engine {
    pub(super) fn record(&self, input: &Input) -> Arc<FileRecord> {
        let read = |sources: &Sources| self.load(sources, input, false, |loaded| FileRecord::of(&loaded));
        self.sources.remember(&self.records, &input.file, |sources| {
            Arc::new(read(sources).unwrap_or_else(|_| FileRecord::unreadable()))
        })
    }

    /// Reads an input, and hands it to `work`. All that is read for it is noted in `sources`.
    ///
    /// A file that holds no item `is_needed` all the same if another file has a finding or an edit for it.
    pub(super) fn load<T>(
        &self,
        sources: &Sources,
        input: &Input,
        is_needed: bool,
        work: impl FnOnce(Loaded) -> T,
    ) -> Result<T> {
        tracing::trace!("reading {} as {:?}", input.name, input.language);
        sources.watch(input.file.path());
        let bytes = input.bytes(self.workspace.sources())?;
        let bare_context = Context::new(input.file.clone(), input.language, sources.clone());
        let is_relevant = |text: &str| is_needed || TOOLBOX.may_hold_items(&bare_context, text);
        let loaded = match InputContents::of(&bytes, is_relevant) {
            InputContents::Text(text, encoding) => {
                tracing::trace!("parsing {} as {:?}", input.name, input.language);
                let _turn = takes_much_memory(input.language, &text).then(|| lock(&LARGE_FILE));
                let (file, base_error) = self.open(sources, input, text);
                return Ok(work(Loaded::Text(LoadedText { file, bytes, encoding, base_error })));
            }
            InputContents::Undecodable { reason, text }
                if must_report_limit(&*TOOLBOX.reader(&bare_context, &text), &text) =>
            {
                Loaded::Undecodable(self.open(sources, input, String::new()).0, reason)
            }
            InputContents::Undecodable { .. } | InputContents::Irrelevant => Loaded::Irrelevant,
            InputContents::Binary => Loaded::Binary,
        };
        Ok(work(loaded))
    }

    /// Returns a file as the engine would check it alone.
    pub fn open_file(&self, file: &FileId) -> Option<File> {
        let into_file = |loaded| if let Loaded::Text(text) = loaded { Some(text.file) } else { None };
        self.load(&self.sources.start_another(), &Input::unnamed(file)?, true, into_file).ok()?
    }

    fn open(&self, sources: &Sources, input: &Input, text: String) -> (File, Option<String>) {
        let context = self.workspace.complete_context(sources, &input.file, input.language);
        match if input.is_named { self.workspace.base(sources, &input.file) } else { Ok(None) } {
            Ok(base) => (File::new(text, context, base), None),
            Err(error) => (File::new(text, context, None), Some(error)),
        }
    }
}

fn takes_much_memory(language: Language, text: &str) -> bool {
    // A syntax tree takes far more memory than values do.
    let share = if language.is_yaml() { 1 } else { 4 };
    text.len() > limits::WHOLE_DOCUMENT_BYTES / share
}
