//! The screen and the keyboard, or pipes in their place.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

use anstyle::Style;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{CompletionType, Config, Context, Editor};

use super::style::{OutputStyle, wrapped};
use crate::sys::terminal::{Typed, poll_typed};
use crate::sys::{Error, Result, interrupt, read_lines};
use crate::text::{LineReader, printable};

pub struct Console {
    pub style: OutputStyle,
    pace: Duration,
    has_sound: bool,
    is_screen: bool,
    input: Input,
    /// The first write that failed. The next prompt returns it, so that printing needs no error handling.
    write_error: Option<Error>,
}

enum Input {
    Keyboard(Box<Editor<Completions, MemHistory>>),
    /// Opened when first read.
    Pipe(Option<LineReader>),
}

impl Input {
    fn keyboard() -> Result<Self> {
        let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List).build();
        let editor = Editor::with_history(config, MemHistory::new());
        Ok(Self::Keyboard(Box::new(
            editor.map_err(|cause| Error::Host(format!("cannot use the terminal: {cause}")))?,
        )))
    }
}

impl Console {
    /// `pace` is the pause after each event; by default there is one only at a terminal.
    pub fn open(pace: Option<Duration>, is_ascii: bool, has_sound: bool) -> Result<Self> {
        let is_screen = io::stdout().is_terminal();
        let is_interactive = is_screen && io::stdin().is_terminal();
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        let has_colour = is_screen && !is_dumb && !anstyle_query::no_color();
        let input = if is_interactive { Input::keyboard()? } else { Input::Pipe(None) };
        let pace = pace.unwrap_or(if is_interactive { Duration::from_millis(700) } else { Duration::ZERO });
        Ok(Self {
            style: OutputStyle { has_colour, is_ascii },
            pace,
            has_sound,
            is_screen,
            input,
            write_error: None,
        })
    }

    /// Prints text, wrapped to fit the screen.
    pub fn say(&mut self, text: &str) {
        self.show(&wrapped(text));
    }

    /// Prints lines as they are.
    pub fn show(&mut self, text: &str) {
        self.write(&format!("{}\n", self.style.transliterate(text)));
    }

    /// `word` in bold, and then the bell if sound is on.
    pub fn emphasised(&self, word: &str) -> String {
        let bell = if self.has_sound { "\x07" } else { "" };
        format!("{}{bell}", self.style.paint(Style::new().bold(), word))
    }

    /// Waits for `length` times the pace.
    pub fn pause(&self, length: u32) {
        // An interrupt only ends the pause. It is reported before the next move.
        let _ = interrupt::wait(self.pace * length);
    }

    /// Clears the screen and its scrollback, and waits for the next person. Returns `false` at the end of input.
    pub fn hand_over(&mut self, name: &str) -> Result<bool> {
        self.write(if self.is_screen { "\x1b[H\x1b[2J\x1b[3J" } else { "\n" });
        self.say(&format!("Pass the keyboard to {name}."));
        let Input::Keyboard(_) = self.input else { return Ok(true) };
        // A new editor, because the old one's history and cut text could reveal a tile.
        self.input = Input::keyboard()?;
        Ok(self.ask("Press Enter when ready. ", Vec::new())?.is_some())
    }

    /// The next line, or `None` at the end of input. Tab completes the `choices`.
    pub fn ask(&mut self, prompt: &str, choices: Vec<String>) -> Result<Option<String>> {
        self.write_error.take().map_or(Ok(()), Err)?;
        interrupt::check()?;
        let prompt = self.style.transliterate(prompt);
        let line = if let Input::Keyboard(editor) = &mut self.input {
            editor.set_helper(Some(Completions(choices)));
            self.read_keyboard(&prompt)?
        } else {
            self.write(&prompt);
            let line = self.read_pipe()?;
            self.show(&printable(line.as_deref().unwrap_or_default()));
            line
        };
        interrupt::check()?;
        Ok(line)
    }

    /// A line typed at the terminal while there was no prompt, if one is waiting. Ctrl-D reads as `quit`.
    pub fn typed_meanwhile(&self) -> Option<String> {
        let Input::Keyboard(_) = self.input else { return None };
        Some(match poll_typed()? {
            Typed::Line(line) => line,
            Typed::EndOfInput => "quit".to_owned(),
        })
    }

    fn read_keyboard(&mut self, prompt: &str) -> Result<Option<String>> {
        for is_second_try in [false, true] {
            let Input::Keyboard(editor) = &mut self.input else { break };
            match editor.readline(prompt) {
                Ok(line) => return Ok(Some(line)),
                Err(ReadlineError::Interrupted) if is_second_try => {}
                Err(ReadlineError::Interrupted) => self.say("Press Ctrl-C again to leave."),
                Err(ReadlineError::Io(cause)) if cause.kind() == io::ErrorKind::InvalidData => {
                    return Ok(Some(String::new()));
                }
                // Ctrl-D, or the terminal has gone.
                Err(_) => return Ok(None),
            }
        }
        Err(Error::Interrupted)
    }

    fn read_pipe(&mut self) -> Result<Option<String>> {
        let Input::Pipe(reader) = &mut self.input else { return Ok(None) };
        let reader = match reader {
            Some(reader) => reader,
            None => reader.insert(read_lines(Path::new("-"))?),
        };
        let line = reader.next_line().map_err(|cause| Error::Input(format!("<stdin>: {cause}")))?;
        Ok(line.map(|line| String::from_utf8_lossy(line).into_owned()))
    }

    fn write(&mut self, text: &str) {
        let mut stdout = io::stdout();
        if let Err(cause) = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            self.write_error.get_or_insert(Error::host("write to stdout", &cause));
        }
    }
}

struct Completions(Vec<String>);

impl Completer for Completions {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let typed = line[..cursor].to_ascii_lowercase();
        let word = typed.trim_start().trim_start_matches("play ");
        Ok((cursor - word.len(), self.0.iter().filter(|choice| choice.starts_with(word)).cloned().collect()))
    }
}

impl rustyline::hint::Hinter for Completions {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Completions {}
impl rustyline::validate::Validator for Completions {}
impl rustyline::Helper for Completions {}
