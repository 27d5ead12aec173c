//! What kind of program a file is, judged by its first bytes.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// As much of a `#!` line as Linux reads.
const HEAD_BYTES: u64 = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileFormat {
    /// Text with a `#!` line. A carriage return is part of the last word, as it is for the kernel.
    Shebang { interpreter: PathBuf, arguments: Vec<String> },
    /// Any other text.
    Text { first_line: String },
    /// A binary of the same kind as this system's own.
    Native,
    /// Any other binary. The system can run it only if it has an emulator.
    Foreign,
}

impl FileFormat {
    /// Whether a file with this name and these first bytes is of use only with an execute bit.
    pub fn is_bare_program(name: &Path, head: &[u8]) -> bool {
        name.extension().is_none_or(|it| it == "sh")
            && (head.starts_with(b"#!") || head.starts_with(b"\x7fELF"))
    }

    /// This is the same on every system, which an execute bit is not.
    pub fn looks_like_a_program(path: &Path) -> bool {
        head_of(path).is_some_and(|head| Self::is_bare_program(path, &head))
    }

    /// `None` unless it is a file that can be read.
    pub fn of(path: &Path) -> Option<Self> {
        let head = head_of(path)?;
        let line = head.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let first_line = String::from_utf8_lossy(line).into_owned();
        if let Some(command) = first_line.strip_prefix("#!") {
            let mut words = command.split([' ', '\t']).filter(|word| !word.is_empty());
            if let Some(interpreter) = words.next() {
                let arguments = words.map(str::to_owned).collect();
                return Some(Self::Shebang { interpreter: interpreter.into(), arguments });
            }
        }
        // Shells tell a binary from a script in the same way.
        Some(if !line.contains(&0) {
            Self::Text { first_line }
        } else if is_native(&head) {
            Self::Native
        } else {
            Self::Foreign
        })
    }
}

fn head_of(path: &Path) -> Option<Vec<u8>> {
    // Opening a named pipe would block.
    if !path.is_file() {
        return None;
    }
    let mut head = Vec::new();
    File::open(path).ok()?.take(HEAD_BYTES).read_to_end(&mut head).ok()?;
    Some(head)
}

fn is_native(head: &[u8]) -> bool {
    const ELF_PROCESSOR: std::ops::Range<usize> = 18..20;
    if cfg!(windows) {
        return head.starts_with(b"MZ");
    }
    if cfg!(target_os = "macos") {
        return head.starts_with(b"\xcf\xfa\xed\xfe") || head.starts_with(b"\xca\xfe\xba\xbe");
    }
    let shell = head_of(Path::new("/bin/sh")).unwrap_or_default();
    head.starts_with(b"\x7fELF") && head.get(ELF_PROCESSOR) == shell.get(ELF_PROCESSOR)
}
