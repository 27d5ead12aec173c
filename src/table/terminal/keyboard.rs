//! The line editor, on a thread of its own, so that the game can print while a line is half typed.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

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
        /// The time from its prompt to its Enter.
        typed_in: Duration,
    },
    CtrlC,
    /// Ctrl-D, or the terminal has gone.
    End,
}

pub struct Keyboard {
    prompts: Sender<String>,
    /// Each line, with the time that it took.
    typed: Receiver<(rustyline::Result<String>, Duration)>,
    line: Arc<Mutex<Line>>,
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
struct Hooks {
    line: Arc<Mutex<Line>>,
    signal_handlers: SignalHandlers,
}

impl Keyboard {
    pub fn open() -> Result<Self> {
        let failed = |cause: ReadlineError| Error::Host(format!("cannot use the terminal: {cause}"));
        // We add no colour, but only with it on does the editor tell us of each change to the line.
        let config = Config::builder().auto_add_history(true).color_mode(ColorMode::Forced);
        let config = config.completion_type(CompletionType::List).build();
        let mut editor = Editor::with_history(config, MemHistory::new()).map_err(failed)?;
        let line = Arc::new(Mutex::new(Line::default()));
        let hooks = Hooks { line: Arc::clone(&line), signal_handlers: SignalHandlers::save() };
        editor.set_helper(Some(hooks.clone()));
        editor.bind_sequence(KeyEvent::from(' '), EventHandler::Conditional(Box::new(hooks.clone())));
        // Pasted text is then read as if typed, so each of its lines counts.
        for mark in [KeyCode::BracketedPasteStart, KeyCode::BracketedPasteEnd] {
            editor.bind_sequence(KeyEvent(mark, Modifiers::NONE), Cmd::Noop);
        }
        let (prompts, to_ask) = channel::<String>();
        let (sender, typed) = channel();
        let read_lines = move || {
            for prompt in to_ask {
                let asked_at = Instant::now();
                let text = editor.readline(&prompt);
                lock(&hooks.line).prompt = None;
                let _ = sender.send((text, asked_at.elapsed()));
            }
        };
        std::thread::Builder::new()
            .spawn(read_lines)
            .map_err(|cause| Error::host("read the keyboard", &cause))?;
        Ok(Self { prompts, typed, line, is_asking: false })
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
            let mut line = lock(&self.line);
            line.choices = choices.to_vec();
            line.space_enters = space_enters;
            if !std::mem::replace(&mut self.is_asking, true) {
                line.prompt = Some(prompt.to_owned());
                let _ = self.prompts.send(prompt.to_owned());
            }
        }
        let (text, typed_in) = match self.typed.recv_timeout(moment) {
            Ok(typed) => typed,
            Err(RecvTimeoutError::Timeout) => return None,
            Err(RecvTimeoutError::Disconnected) => return Some(Key::End),
        };
        self.is_asking = false;
        let Line { is_early, .. } = std::mem::take(&mut *lock(&self.line));
        Some(match text {
            Ok(text) => Key::Line { text, is_early, typed_in },
            Err(ReadlineError::Interrupted) => Key::CtrlC,
            Err(ReadlineError::Io(cause)) if cause.kind() == io::ErrorKind::InvalidData => Key::CtrlC,
            Err(_) => Key::End,
        })
    }

    /// Marks the line that is half typed, or entered and not yet taken. Erasing it takes the mark away.
    pub fn mark_line_as_early(&self) {
        let mut line = lock(&self.line);
        let is_entered = self.is_asking && line.prompt.is_none();
        line.is_early = is_entered || !line.text.is_empty();
    }

    /// What to write so that `text`, which ends a line, appears above an open prompt and leaves that as it was.
    // The editor's own printer is not used, as with it the editor overlooks keys that arrive together.
    pub fn above_prompt(&self, text: &str, width: usize) -> String {
        let line = lock(&self.line);
        let Some(prompt) = &line.prompt else { return text.to_owned() };
        if is_dumb() {
            return format!("\n{text}{prompt}");
        }
        let up = |rows: usize| if rows > 0 { format!("\x1b[{rows}A") } else { String::new() };
        let before_cursor = format!("{prompt}{}", &line.text[..line.cursor]);
        let cursor_row = before_cursor.width() / width;
        let last_row = (prompt.width() + line.text.width()) / width;
        // The space moves a cursor at the right edge on to the next row, where the editor expects it.
        let redrawn = format!("{prompt}{} \r{}", line.text, up(last_row - cursor_row));
        format!("\r{}\x1b[J{text}{redrawn}\x1b[{}G", up(cursor_row), before_cursor.width() % width + 1)
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        if lock(&self.line).prompt.is_some() && !is_dumb() {
            let _ = write!(io::stdout(), "\r\x1b[J{END_BRACKETED_PASTE}").and_then(|()| io::stdout().flush());
        }
    }
}

impl Completer for Hooks {
    type Candidate = String;

    fn complete(
        &self,
        text: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let typed = text[..cursor].to_ascii_lowercase();
        let word = typed.trim_start().trim_start_matches("play ");
        let choices = &lock(&self.line).choices;
        Ok((cursor - word.len(), choices.iter().filter(|choice| choice.starts_with(word)).cloned().collect()))
    }
}

impl Highlighter for Hooks {
    fn highlight_char(&self, text: &str, cursor: usize, _: CmdKind) -> bool {
        // This is first called as the prompt is drawn.
        self.signal_handlers.restore();
        let mut line = lock(&self.line);
        text.clone_into(&mut line.text);
        line.cursor = cursor;
        line.is_early &= !text.is_empty();
        false
    }
}

impl ConditionalEventHandler for Hooks {
    fn handle(&self, _: &Event, _: RepeatCount, _: bool, context: &EventContext) -> Option<Cmd> {
        (context.line().is_empty() && lock(&self.line).space_enters).then_some(Cmd::AcceptLine)
    }
}

impl rustyline::hint::Hinter for Hooks {
    type Hint = String;
}
impl rustyline::validate::Validator for Hooks {}
impl rustyline::Helper for Hooks {}
