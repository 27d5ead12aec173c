//! What to tell a bot's author, chosen by the cause of the failure.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::cause::{Crash, CrashKind, LATE_ANSWER_WAIT, Timeout};
use super::languages::Language;
use super::program::HandshakeFailure;
use super::spec::Kind;
use super::words::assignment;
use super::{BotSpec, FaultCause, ForfeitReport};
use crate::ai::Builtin;
use crate::game::Reason;
use crate::protocol::{NotReady, ObjectError};
use crate::sys::{Ending, FileFormat, find_program, is_executable};
use crate::text::{closest, list, shortened};

const CRLF: &str = "ends in CRLF; save it with Unix line endings";
const ENDLESS_LOOP: &str = "A loop that never ends is the usual cause";
const UNFLUSHED: &str =
    "Unflushed output is the usual cause: end each reply with a newline, and flush stdout";

impl ForfeitReport {
    /// What the author of `spec` should look at first, if the fault itself does not make that clear.
    pub fn advice(&self, spec: &BotSpec) -> Option<String> {
        if self.is_in_batch {
            return Some(
                "That turn was in a batch. If the bot answers it alone, `dekabes check` tests its batches."
                    .to_owned(),
            );
        }
        match self.cause {
            Some(FaultCause::Crash(Crash { kind: CrashKind::Ended(Ending::Code(0)), unfinished: None })) => {
                Some(
                    "It quit by itself. One process plays many games, so it must read on until its input ends."
                        .to_owned(),
                )
            }
            _ if self.fault.reason != Reason::Timeout => None,
            Some(FaultCause::Timeout(timeout)) if !spec.is_builtin_or_script() => {
                Some(on_timeout(timeout))
            }
            _ => Some(format!("Should it have answered at once? {ENDLESS_LOOP}.")),
        }
    }
}

fn on_timeout(timeout: Timeout) -> String {
    const MORE_TIME: &str =
        "Keep within the turn's `time_ms`, or give this bot longer with --move-time NAME=TIME.";
    const LOAD_FIRST: &str = "do that before `ready`, or allow for it with --time-bank";
    let took = |time: Duration| format!("Its first answer came after {:.2}s", time.as_secs_f64());
    match timeout {
        Timeout::SilentAtFirstTurn => format!(
            "This was that process's first move, and we waited up to {} more in vain. Flush stdout after each \
             reply. If it does, it is stuck or very slow, and --move-time none shows which.",
            humantime::format_duration(LATE_ANSWER_WAIT)
        ),
        Timeout::SlowAtFirst(time) => format!(
            "{}, but asked again it was in time. If it loads or warms up at its first move, {LOAD_FIRST}.",
            took(time)
        ),
        Timeout::AlwaysSlow(time) => format!(
            "{}, and asked again it was late again, so it is too slow for this clock. {MORE_TIME}",
            took(time)
        ),
        Timeout::Slow(time) => format!("{}. {MORE_TIME} If it only loads then, {LOAD_FIRST}.", took(time)),
        Timeout::Silent => {
            format!("It answered earlier turns, so it was slow or stuck on this one. {MORE_TIME}")
        }
        Timeout::Blank => "It wrote only white space. Answer each turn with one line of JSON.".to_owned(),
        Timeout::LineUnfinished => "End each reply with a newline, and flush stdout.".to_owned(),
        Timeout::NotReading | Timeout::BacklogFull => {
            "It must keep reading stdin, and with `events` it must read them as they come.".to_owned()
        }
    }
}

/// The sentences to append to the failure's own message. Each starts with ". ".
pub fn on_handshake(failure: &HandshakeFailure, spec: &BotSpec) -> String {
    match failure {
        HandshakeFailure::NotReady {
            problem:
                NotReady::OtherType | NotReady::Malformed(ObjectError::NotAnObject | ObjectError::NotUtf8),
            ..
        } => {
            let is_batch = |file: &PathBuf| file.extension().is_some_and(|it| it == "bat" || it == "cmd");
            let echo =
                if spec.files().iter().any(is_batch) { ". Begin a batch file with `@echo off`" } else { "" };
            format!(r#". The answer is {{"type":"ready"}}, and anything else belongs on stderr{echo}"#)
        }
        // It did try to answer, and the problem says what is wrong with the answer.
        HandshakeFailure::NotReady { .. } => String::new(),
        HandshakeFailure::NoLine { cause: FaultCause::Timeout(_), .. } => {
            let usual = if spec.is_builtin_or_script() { ENDLESS_LOOP } else { UNFLUSHED };
            format!(". {usual}. A slow starter needs --start-time")
        }
        // As in `#!/usr/bin/env python3\r`, where `env` starts and then finds no such program.
        HandshakeFailure::NoLine { .. } if has_crlf_shebang(spec) => format!(". Its #! line {CRLF}"),
        HandshakeFailure::NoLine { .. } => String::new(),
    }
}

fn has_crlf_shebang(spec: &BotSpec) -> bool {
    let Kind::Program { program, .. } = &spec.kind else { return false };
    let format = find_program(program, &spec.folder, None).and_then(|file| FileFormat::of(&file));
    matches!(format, Some(FileFormat::Shebang { arguments, .. }) if arguments.iter().any(|it| it.ends_with('\r')))
}

/// A line to append, if the label and the missing program of a bot that cannot start may be a variable and its value.
pub fn on_label(spec: &BotSpec) -> Option<String> {
    let (Some(label), Kind::Program { program, arguments }) = (&spec.label, &spec.kind) else { return None };
    let can_run = |word: &Path| find_program(word, &spec.folder, None).is_some();
    let next = Path::new(arguments.first()?);
    let is_a_bot = can_run(next) || (spec.folder.join(next).is_file() && !label.contains(char::is_lowercase));
    let typed = shortened(&spec.typed(), 200);
    (is_a_bot && !can_run(program) && assignment(&typed).is_some())
        .then(|| format!("\n  If `{label}` is meant as a variable, put a label before it: \"mybot={typed}\""))
}

/// Why `program` cannot run from `folder`, if its contents show that.
pub fn on_contents(program: &Path, folder: &Path) -> Option<String> {
    let file = find_program(program, folder, None).unwrap_or_else(|| folder.join(program));
    let shown = shortened(&program.to_string_lossy(), 200);
    match FileFormat::of(&file)? {
        FileFormat::Foreign => Some(match Language::of(&file) {
            Some(language) => language.how_to_run(&program.to_string_lossy(), &[]),
            None => format!(
                "{shown} is not a program for this machine; build it here, or give the command that runs it"
            ),
        }),
        FileFormat::Shebang { interpreter, .. } if !folder.join(&interpreter).exists() => {
            let interpreter = interpreter.to_string_lossy();
            Some(if interpreter.ends_with('\r') {
                format!("the #! line of {shown} {CRLF}")
            } else {
                format!("the #! line of {shown} names {}, which does not exist", shortened(&interpreter, 200))
            })
        }
        _ => None,
    }
}

/// Why we may not execute `program` from `folder`, and how to fix it.
pub fn on_not_executable(program: &Path, folder: &Path) -> String {
    let shown = shortened(&program.to_string_lossy(), 200);
    match folder.join(program).metadata() {
        Ok(file) if file.is_dir() => format!("{shown} is a folder; name the bot's program or script"),
        Ok(_) if is_executable(&folder.join(program)) => format!(
            "permission to run {shown} was denied; check its owner and its interpreter, and that its disk is not mounted noexec"
        ),
        _ if program
            .extension()
            .is_some_and(|it| ["rar", "7z", "tar", "gz", "tgz"].iter().any(|kind| it == *kind)) =>
        {
            format!("{shown} is an archive of a kind that cannot be played; unpack it, or make a zip")
        }
        _ => format!("{shown} is not executable; `chmod +x` it, or give the command that runs it, in quotes"),
    }
}

/// The likeliest reason that `program` was not found from `folder`, and how to fix it.
pub fn on_missing_program(program: &Path, folder: &Path) -> String {
    let word = program.to_string_lossy();
    let shown = shortened(&word, 200);
    if folder.join(program).is_file() {
        return format!("the loader or interpreter that {shown} needs is missing; build it on this machine");
    }
    if word.contains(['/', '\\', '.']) {
        return format!("there is no file {shown}");
    }
    let advice = match closest(word.split(':').next().unwrap_or_default(), Builtin::NAMES.iter().copied()) {
        Some(builtin) => format!("Did you mean `{builtin}`?"),
        None => format!("The built-ins are {}", list(Builtin::NAMES, "and")),
    };
    format!("`{shown}` is not a built-in, a file or a program on the PATH. {advice}")
}
