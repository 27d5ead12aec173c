//! The line editor, on a thread of its own, so that the game can print while a line is half typed.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::history::MemHistory;
use rustyline::{
    Cmd, ColorMode, CompletionType, ConditionalEventHandler, Config, Context, Editor, Event, EventContext,
    EventHandler, KeyCode, KeyEvent, Modifiers, RepeatCount,
};
use unicode_width::UnicodeWidthStr;

use crate::sys::terminal::{SignalHandlers, is_dumb};
use crate::sys::{Error, Result, lock};

const END_BRACKETED_PASTE: &str = "\x1b[?2004l";

pub enum Key {
    Line {
        text: String,
        /// See [`Keyboard::mark_line_as_early`].
        is_early: bool,
    },
    CtrlC,
    /// Ctrl-D, or the terminal has gone.
    End,
}

pub struct Keyboard {
    prompts: Sender<String>,
    keys: Receiver<Key>,
    line: SharedLine,
    /// Whether a prompt has been sent whose answer has not been taken.
    is_asking: bool,
}

/// The line that is being edited.
#[derive(Default)]
struct Line {
    /// `None` unless it is on the screen.
    prompt: Option<String>,
    text: String,
    cursor: usize,
    choices: Vec<String>,
    space_enters: bool,
    is_early: bool,
}

/// What the editor calls back.
#[derive(Clone)]
struct SharedLine(Arc<Mutex<Line>>, SignalHandlers);

impl Keyboard {
    pub fn open() -> Result<Self> {
        let failed = |cause: ReadlineError| Error::Host(format!("cannot use the terminal: {cause}"));
        // We add no colour, but only with it on does the editor tell us of each change to the line.
        let config = Config::builder().auto_add_history(true).color_mode(ColorMode::Forced);
        let config = config.completion_type(CompletionType::List).build();
        let (mut editor, line) = (
            Editor::with_history(config, MemHistory::new()).map_err(failed)?,
            SharedLine(Arc::default(), SignalHandlers::save()),
        );
        editor.set_helper(Some(line.clone()));
        editor.bind_sequence(KeyEvent::from(' '), EventHandler::Conditional(Box::new(line.clone())));
        // Pasted text is then read as if typed, so each of its lines counts.
        for mark in [KeyCode::BracketedPasteStart, KeyCode::BracketedPasteEnd] {
            editor.bind_sequence(KeyEvent(mark, Modifiers::NONE), Cmd::Noop);
        }
        let ((prompts, to_ask), (typed, keys), shared) = (channel::<String>(), channel(), line.clone());
        let read_lines = move || {
            for prompt in to_ask {
                let key = match editor.readline(&prompt) {
                    Ok(text) => Key::Line { text, is_early: lock(&shared.0).is_early },
                    Err(ReadlineError::Interrupted) => Key::CtrlC,
                    Err(ReadlineError::Io(cause)) if cause.kind() == io::ErrorKind::InvalidData => Key::CtrlC,
                    Err(_) => Key::End,
                };
                *lock(&shared.0) = Line::default();
                let _ = typed.send(key);
            }
        };
        std::thread::Builder::new()
            .spawn(read_lines)
            .map_err(|cause| Error::host("read the keyboard", &cause))?;
        Ok(Self { prompts, keys, line, is_asking: false })
    }

    /// Waits a `moment` for a line. `prompt` is shown unless one is open already. Tab completes the `choices`.
    pub fn poll(
        &mut self,
        prompt: &str,
        choices: &[String],
        space_enters: bool,
        moment: Duration,
    ) -> Option<Key> {
        {
            let mut line = lock(&self.line.0);
            (line.choices, line.space_enters) = (choices.to_vec(), space_enters);
            if !std::mem::replace(&mut self.is_asking, true) {
                line.prompt = Some(prompt.to_owned());
                let _ = self.prompts.send(prompt.to_owned());
            }
        }
        let key = match self.keys.recv_timeout(moment) {
            Err(RecvTimeoutError::Timeout) => return None,
            received => received.unwrap_or(Key::End),
        };
        self.is_asking = false;
        Some(key)
    }

    /// Marks the line that is half typed, if there is one. Erasing it takes the mark away.
    pub fn mark_line_as_early(&self) {
        let mut line = lock(&self.line.0);
        line.is_early = !line.text.is_empty();
    }

    /// What to write so that `text`, which ends a line, appears above an open prompt and leaves that as it was.
    // The editor's own printer is not used, as with it the editor overlooks keys that arrive together.
    pub fn above_prompt(&self, text: &str, width: usize) -> String {
        let line = lock(&self.line.0);
        let Some(prompt) = &line.prompt else { return text.to_owned() };
        if is_dumb() {
            return format!("\n{text}{prompt}");
        }
        let up = |rows: usize| if rows > 0 { format!("\x1b[{rows}A") } else { String::new() };
        let before_cursor = format!("{prompt}{}", &line.text[..line.cursor]);
        let (cursor_row, last_row) =
            (before_cursor.width() / width, (prompt.width() + line.text.width()) / width);
        // The space moves a cursor at the right edge on to the next row, where the editor expects it.
        let redrawn = format!("{prompt}{} \r{}", line.text, up(last_row - cursor_row));
        format!("\r{}\x1b[J{text}{redrawn}\x1b[{}G", up(cursor_row), before_cursor.width() % width + 1)
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        if lock(&self.line.0).prompt.is_some() && !is_dumb() {
            let _ = write!(io::stdout(), "\r\x1b[J{END_BRACKETED_PASTE}").and_then(|()| io::stdout().flush());
        }
    }
}

impl Completer for SharedLine {
    type Candidate = String;

    fn complete(
        &self,
        text: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let typed = text[..cursor].to_ascii_lowercase();
        let word = typed.trim_start().trim_start_matches("play ");
        let choices = &lock(&self.0).choices;
        Ok((cursor - word.len(), choices.iter().filter(|choice| choice.starts_with(word)).cloned().collect()))
    }
}

impl Highlighter for SharedLine {
    fn highlight_char(&self, text: &str, cursor: usize, _: CmdKind) -> bool {
        // This is first called as the prompt is drawn.
        self.1.restore();
        let mut line = lock(&self.0);
        (line.text, line.cursor) = (text.to_owned(), cursor);
        line.is_early &= !text.is_empty();
        false
    }
}

impl ConditionalEventHandler for SharedLine {
    fn handle(&self, _: &Event, _: RepeatCount, _: bool, context: &EventContext) -> Option<Cmd> {
        (context.line().is_empty() && lock(&self.0).space_enters).then_some(Cmd::AcceptLine)
    }
}

impl rustyline::hint::Hinter for SharedLine {
    type Hint = String;
}
impl rustyline::validate::Validator for SharedLine {}
impl rustyline::Helper for SharedLine {}
