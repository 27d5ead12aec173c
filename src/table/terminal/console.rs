//! The screen and the keyboard, or pipes in their place.

use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use anstyle::Style;

use super::command::is_for_the_lobby;
use super::keyboard::{Key, Keyboard};
use super::style::OutputStyle;
use crate::language::tr;
use crate::sys::terminal::{self, HiddenTyping};
use crate::sys::{Error, Result, interrupt, read_lines};
use crate::text::printable;

pub const PLAIN_PROMPT: &str = "> ";
const POLL_TIME: Duration = Duration::from_millis(50);
/// Longer than a keyboard waits before it repeats a key. After this much silence, no key is being held down.
const RELEASE_TIME: Duration = Duration::from_millis(700);

pub struct Console {
    /// As it was at the last prompt.
    style: OutputStyle,
    pace: Duration,
    has_sound: bool,
    /// Opened when first read.
    source: Option<Source>,
    hidden_typing: Option<HiddenTyping>,
    /// The prompt that was last shown, until it is answered.
    shown_prompt: Option<String>,
    has_had_ctrl_c: bool,
    was_typed_early: bool,
    /// The first write that failed. The next prompt returns it, so that printing needs no error handling.
    write_error: Option<Error>,
}

enum Source {
    Keyboard(Box<Keyboard>),
    Pipe(PipedLines),
}

/// What a person is asked.
pub struct Question {
    /// `None` if nothing is asked, though they may still type a command.
    pub prompt: Option<String>,
    /// What Tab completes.
    pub choices: Vec<String>,
    /// Whether Space alone answers it, as Enter does.
    pub space_enters: bool,
}

impl Question {
    pub fn new(question: &str, choices: Vec<String>) -> Self {
        Self { prompt: Some(format!("{question} ")), choices, space_enters: false }
    }
}

pub enum Input {
    Line(String),
    /// The terminal has a new width.
    Resized,
    End,
}

impl Console {
    /// `pace` is the pause after each event; by default there is one only at a terminal.
    pub fn open(pace: Option<Duration>, is_ascii: bool, has_sound: bool) -> Self {
        let pace = pace.unwrap_or(Duration::from_millis(if terminal::is_interactive() { 700 } else { 0 }));
        Self {
            style: OutputStyle::of_stdout(is_ascii),
            pace,
            has_sound,
            source: None,
            hidden_typing: None,
            shown_prompt: None,
            has_had_ctrl_c: false,
            was_typed_early: false,
            write_error: None,
        }
    }

    /// Call it if a person will type, so that it does not show in the middle of what we print.
    pub fn expect_typing(&mut self) {
        if terminal::is_interactive() && !terminal::is_dumb() {
            self.hidden_typing = HiddenTyping::start();
        }
    }

    pub fn has_keyboard(&self) -> bool {
        terminal::is_interactive()
    }

    pub fn style(&self) -> OutputStyle {
        OutputStyle::of_stdout(self.style.is_ascii)
    }

    /// Prints text, wrapped to fit the screen.
    pub fn say(&mut self, text: &str) {
        self.show(&self.style().wrap(text));
    }

    pub fn say_each(&mut self, texts: &[String]) {
        for text in texts {
            self.say(text);
        }
    }

    /// Prints lines as they are.
    pub fn show(&mut self, text: &str) {
        let text = format!("{}\n", self.style.transliterate(text));
        let text = match &self.source {
            Some(Source::Keyboard(keyboard)) => keyboard.above_prompt(&text, self.style().width),
            _ if self.shown_prompt.take().is_some() => format!("\n{text}"),
            _ => text,
        };
        self.write(&text);
    }

    /// `word` in bold, and then the bell if sound is on.
    pub fn emphasised(&self, word: &str) -> String {
        let bell = if self.has_sound { "\x07" } else { "" };
        format!("{}{bell}", self.style.paint(Style::new().bold(), word))
    }

    /// Rings the bell if sound is on.
    pub fn ring(&mut self) {
        if self.has_sound {
            self.write("\x07");
        }
    }

    /// The pause after one event.
    pub fn pace(&self) -> Duration {
        self.pace
    }

    /// Clears the screen and its scrollback, and waits for the next person. Returns `false` at the end of input.
    pub fn hand_over(&mut self, name: &str) -> Result<bool> {
        self.write(if terminal::is_screen() { "\x1b[H\x1b[2J\x1b[3J" } else { "\n" });
        self.start_afresh();
        self.say(&tr!("pass-the-keyboard", name));
        if !self.has_keyboard() {
            return Ok(true);
        }
        let is_ready = self.ask_line(&tr!("press-enter-when-ready"))?.is_some();
        self.start_afresh();
        Ok(is_ready)
    }

    /// Leaves nothing of the keys so far, even of one that is still down.
    fn start_afresh(&mut self) {
        if self.has_keyboard() {
            // The editor's history and cut text could reveal a tile, and it holds the rest of a paste.
            self.source = None;
            discard_until_released(RELEASE_TIME, terminal::discard_keys);
        }
    }

    /// Drops what has been typed since the last prompt was answered, as it was not meant for the next one.
    pub fn drop_early_typing(&mut self) {
        if self.has_keyboard() {
            discard_until_released(Duration::ZERO, terminal::discard_keys);
        }
    }

    /// Call it when the question changes under an open prompt. See [`Console::was_typed_early`].
    pub fn change_question(&mut self) {
        if let Some(Source::Keyboard(keyboard)) = &self.source {
            keyboard.mark_line_as_early();
        }
    }

    /// Whether the last line was begun before the question that it now answers.
    pub fn was_typed_early(&self) -> bool {
        self.was_typed_early
    }

    /// Whether a pipe has a line, or its end, waiting for the next question.
    pub fn has_piped_answer(&self) -> bool {
        matches!(&self.source, Some(Source::Pipe(pipe)) if pipe.next.is_some())
    }

    /// The answer to `prompt`, or `None` at the end of input.
    pub fn ask_line(&mut self, prompt: &str) -> Result<Option<String>> {
        loop {
            match self.ask(&Question::new(prompt, Vec::new()))? {
                Input::Line(line) => return Ok(Some(line)),
                Input::End => return Ok(None),
                Input::Resized => {}
            }
        }
    }

    /// Waits for input.
    pub fn ask(&mut self, question: &Question) -> Result<Input> {
        loop {
            if let Some(input) = self.wait_for_input(question, POLL_TIME, true)? {
                return Ok(input);
            }
        }
    }

    /// Does not wait, and the `question` may change from call to call. A pipe's lines are kept until something is
    /// asked, except for lobby commands.
    pub fn poll(&mut self, question: &Question) -> Result<Option<Input>> {
        self.wait_for_input(question, Duration::ZERO, false)
    }

    fn wait_for_input(
        &mut self,
        question: &Question,
        moment: Duration,
        is_fixed: bool,
    ) -> Result<Option<Input>> {
        if let Some(error) = self.write_error.take() {
            return Err(error);
        }
        interrupt::check()?;
        if self.source.is_none() {
            self.source = Some(match self.has_keyboard() {
                true => Source::Keyboard(Box::new(Keyboard::open()?)),
                false => Source::Pipe(PipedLines::open()?),
            });
        }
        let style = self.style();
        if std::mem::replace(&mut self.style, style).width != style.width {
            return Ok(Some(Input::Resized));
        }
        if self.has_keyboard() {
            self.read_keyboard(question, moment, is_fixed)
        } else {
            self.read_pipe(question, moment)
        }
    }

    fn read_keyboard(
        &mut self,
        question: &Question,
        moment: Duration,
        is_fixed: bool,
    ) -> Result<Option<Input>> {
        let asked = self.style.transliterate(question.prompt.as_deref().unwrap_or(PLAIN_PROMPT));
        // An open prompt cannot be changed or wrapped, so a question that may need that gets a line of its own.
        let is_own_line = asked != PLAIN_PROMPT && (!is_fixed || !self.style.fits(&format!("{asked}yes")));
        let is_new = self.shown_prompt.as_ref() != Some(&asked);
        self.shown_prompt = Some(asked.clone());
        if is_new && is_own_line {
            self.say(asked.trim_end());
        }
        let Some(Source::Keyboard(keyboard)) = &mut self.source else { return Ok(None) };
        let prompt = if is_own_line { PLAIN_PROMPT } else { &asked };
        let Some(key) = keyboard.poll(prompt, &question.choices, question.space_enters, moment) else {
            return Ok(None);
        };
        // Between fixed questions, a key that is held down is discarded. Here the editor reads all the time, so we
        // know a held Enter by its empty lines, which each come as soon as the last is done.
        if let Key::Line { text, is_early, typed_in } = &key
            && !is_fixed
            && text.is_empty()
            && (*is_early || *typed_in < RELEASE_TIME)
        {
            return Ok(None);
        }
        self.shown_prompt = None;
        let is_second_ctrl_c = std::mem::replace(&mut self.has_had_ctrl_c, matches!(key, Key::CtrlC));
        match key {
            Key::Line { text, is_early, .. } => {
                self.was_typed_early = is_early;
                return Ok(Some(Input::Line(text)));
            }
            Key::End => return Ok(Some(Input::End)),
            Key::CtrlC if is_second_ctrl_c => return Err(Error::Interrupted),
            Key::CtrlC => self.say(&tr!("press-ctrl-c-again")),
        }
        Ok(None)
    }

    fn read_pipe(&mut self, question: &Question, moment: Duration) -> Result<Option<Input>> {
        if let Some(prompt) = &question.prompt
            && self.shown_prompt != question.prompt
        {
            let gap = if self.shown_prompt.replace(prompt.clone()).is_some() { "\n" } else { "" };
            self.write(&format!("{gap}{} ", self.style.wrap(prompt.trim_end())));
        }
        let Some(Source::Pipe(pipe)) = &mut self.source else { return Ok(None) };
        let is_wanted = |line: Option<&str>| question.prompt.is_some() || line.is_some_and(is_for_the_lobby);
        let Some(line) = pipe.take_if(moment, is_wanted).transpose()? else { return Ok(None) };
        let prompt = if self.shown_prompt.take().is_some() { "" } else { PLAIN_PROMPT };
        self.show(&format!("{prompt}{}", printable(line.as_deref().unwrap_or_default())));
        Ok(Some(line.map_or(Input::End, Input::Line)))
    }

    fn write(&mut self, text: &str) {
        let mut stdout = io::stdout();
        if let Err(cause) = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            self.write_error.get_or_insert(Error::host("write to stdout", &cause));
        }
    }
}

/// Lines piped in place of a keyboard. A thread reads them, so that waiting for one holds up nothing else.
struct PipedLines {
    lines: Receiver<Result<String>>,
    /// What has been read and not yet taken. The inner `None` is the end of input.
    next: Option<Result<Option<String>>>,
}

impl PipedLines {
    fn open() -> Result<Self> {
        let (sender, lines) = sync_channel(0);
        let read = move || {
            if let Err(error) = read_stdin(|line| sender.send(Ok(line)).is_ok()) {
                let _ = sender.send(Err(error));
            }
        };
        std::thread::Builder::new().spawn(read).map_err(|cause| Error::host("read stdin", &cause))?;
        Ok(Self { lines, next: None })
    }

    /// Waits a `moment` for the next line, and takes it if it `is_wanted`.
    fn take_if(
        &mut self,
        moment: Duration,
        is_wanted: impl FnOnce(Option<&str>) -> bool,
    ) -> Option<Result<Option<String>>> {
        if self.next.is_none() {
            self.next = match self.lines.recv_timeout(moment) {
                Ok(line) => Some(line.map(Some)),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => Some(Ok(None)),
            };
        }
        self.next.take_if(|next| is_wanted(next.as_ref().ok().and_then(Option::as_deref)))
    }
}

/// Goes on for as long as `take` returns true.
fn read_stdin(take: impl Fn(String) -> bool) -> Result<()> {
    let mut reader = read_lines(Path::new("-"))?;
    while let Some(line) = reader.next_line().map_err(|cause| Error::Input(format!("<stdin>: {cause}")))? {
        if !take(String::from_utf8_lossy(line).into_owned()) {
            break;
        }
    }
    Ok(())
}

/// Waits up to `first_wait` for a key. If one comes it may be held down, so this goes on until they stop coming.
fn discard_until_released(first_wait: Duration, mut discard_keys: impl FnMut(Duration) -> bool) {
    let mut wait = first_wait;
    while !interrupt::is_requested() && discard_keys(wait) {
        wait = RELEASE_TIME;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_key_is_discarded_until_it_is_released_and_a_later_press_is_not() {
        // How many milliseconds each key comes after the one before, and how many of the keys are left.
        let cases: [(Duration, &[u64], usize); 3] = [
            (RELEASE_TIME, &[660, 40, 40, 40, 2000], 1),
            (Duration::ZERO, &[0, 40, 40, 2000], 1),
            (Duration::ZERO, &[300, 40], 2),
        ];
        for (first_wait, gaps, left) in cases {
            let mut keys = gaps.iter().copied().map(Duration::from_millis).peekable();
            discard_until_released(first_wait, |wait| keys.next_if(|&gap| gap <= wait).is_some());
            assert_eq!(keys.count(), left, "{gaps:?}");
        }
    }
}
