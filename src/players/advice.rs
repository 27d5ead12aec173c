//! What to tell a bot's author, chosen by the cause of the failure.

use std::path::Path;

use super::cause::{Crash, CrashKind};
use super::program::HandshakeFailure;
use super::{BotSpec, FaultCause, ForfeitReport};
use crate::ai::Builtin;
use crate::game::Reason;
use crate::sys::Ending;
use crate::text::{closest, list, shortened};

impl ForfeitReport {
    /// What the author of `spec` should look at first, if the fault itself does not make that clear.
    pub fn advice(&self, spec: &BotSpec) -> Option<String> {
        match self.cause {
            Some(FaultCause::Crash(Crash { kind: CrashKind::Ended(Ending::Code(0)), unfinished: None })) => {
                Some(
                    "It quit by itself. One copy plays many games, so it must read on until its input ends."
                        .to_owned(),
                )
            }
            _ if self.fault.reason == Reason::Timeout => {
                Some(format!("Should it have answered at once? {}.", on_timeout(spec)))
            }
            _ => None,
        }
    }
}

/// The sentences to append to the failure's own message. Each starts with ". ".
pub fn on_handshake(failure: &HandshakeFailure, spec: &BotSpec, is_sandboxed: bool) -> String {
    let mut advice = match failure {
        HandshakeFailure::NotReady { .. } => {
            r#". The answer is {"type":"ready"}, and anything else belongs on stderr"#.to_owned()
        }
        HandshakeFailure::NoLine { cause: FaultCause::Timeout(_), .. } => {
            format!(". {}. A slow starter needs --start-time", on_timeout(spec))
        }
        HandshakeFailure::NoLine { .. } => String::new(),
    };
    if is_sandboxed && !spec.is_builtin_or_script() {
        advice += ". If --sandbox hides a file that it needs, add --allow-read PATH";
    }
    advice
}

fn on_timeout(spec: &BotSpec) -> &'static str {
    if spec.is_builtin_or_script() {
        "A loop that never ends is the usual cause"
    } else {
        "Unflushed output is the usual cause: end each reply with a newline, and flush stdout"
    }
}

/// The likeliest reason that `program` was not found from `folder`, and how to fix it.
pub fn on_missing_program(program: &Path, folder: &Path) -> String {
    let word = program.to_string_lossy();
    let shown = shortened(&word, 200);
    if folder.join(program).is_file() {
        return if word.contains('/') {
            format!("the interpreter on the #! line of {shown} is missing, or that line ends in CRLF")
        } else {
            format!("`{shown}` is not on the PATH; for the file here, write ./{shown}")
        };
    }
    if word.contains(['/', '.']) {
        return format!("there is no file {shown}");
    }
    let advice = match closest(word.split(':').next().unwrap_or_default(), Builtin::NAMES.iter().copied()) {
        Some(builtin) => format!("Did you mean `{builtin}`?"),
        None => format!("The built-ins are {}", list(Builtin::NAMES, "and")),
    };
    format!("`{shown}` is not a built-in, a file or a program on the PATH. {advice}")
}
