//! Tells a bot's author what confinement refused it, when that may be why it failed.

use crate::sys::confine::Denial;
use crate::sys::{Child, Ending};

const MOST_SHOWN: usize = 3;
/// Runtimes try these as a matter of course, and do without them.
const ROUTINE: [&str; 8] = [
    "/__pycache__",
    "/hsperfdata_",
    "/sys/",
    "/proc/",
    "/dev/tty",
    "/run/",
    "/.python-version",
    "/package.json",
];

/// Java opens a socket as it starts, so the network is blamed only for output that speaks of it.
const NETWORK_WORDS: [&str; 8] =
    ["socket", "connect", "network", "resol", "getaddr", "://", "denied", "eacces"];

/// A line for each denial that may be why a `child` failed with this `output`.
pub fn denial_notes(child: &Child, output: &str) -> Vec<String> {
    let mut causes: Vec<String> =
        suspects(child.trail().denials(), output).iter().map(Denial::to_string).collect();
    if child.ending().is_some_and(Ending::is_by_forbidden_call) {
        causes.push(
            "a 32-bit program cannot be confined; build it for 64 bits, or add --no-sandbox".to_owned(),
        );
    }
    causes.iter().map(|cause| format!("[dekabes: {cause}]")).collect()
}

pub fn with_notes(output: &str, notes: &[String]) -> String {
    let lines: Vec<&str> = output.lines().chain(notes.iter().map(String::as_str)).collect();
    lines.join("\n")
}

/// Those that ended the process or that its `output` names, or else the latest.
fn suspects(mut denials: Vec<Denial>, output: &str) -> Vec<Denial> {
    let is_certain = |denial: &Denial| {
        let name = denial.path().and_then(|path| path.file_name()?.to_str());
        denial.is_fatal() || name.is_some_and(|name| output.contains(name))
    };
    let is_routine = |denial: &Denial| {
        if *denial == Denial::Network {
            return !output.is_empty()
                && !NETWORK_WORDS.iter().any(|word| output.to_lowercase().contains(word));
        }
        denial.path().is_some_and(|path| ROUTINE.iter().any(|part| path.to_string_lossy().contains(part)))
    };
    if denials.iter().any(is_certain) {
        denials.retain(is_certain);
    } else {
        denials.retain(|denial| !is_routine(denial));
    }
    denials = denials.into_iter().map(widened).collect();
    denials.dedup();
    denials.split_off(denials.len().saturating_sub(MOST_SHOWN))
}

/// A virtualenv is of use only as a whole.
fn widened(denial: Denial) -> Denial {
    let Denial::Read(path) = &denial else { return denial };
    let virtualenv = path.ancestors().find(|folder| folder.join("pyvenv.cfg").exists());
    Denial::Read(virtualenv.unwrap_or(path).to_owned())
}
