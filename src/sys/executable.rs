//! What kind of program a file is, judged by its first bytes.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// As much of a `#!` line as Linux reads.
const HEAD_BYTES: u64 = 256;
/// ELF's `e_machine` numbers.
const PROCESSORS: [(u64, &str); 8] = [
    (3, "32-bit x86"),
    (8, "MIPS"),
    (21, "PowerPC"),
    (22, "s390"),
    (40, "32-bit ARM"),
    (62, "x86-64"),
    (183, "ARM64"),
    (243, "RISC-V"),
];
/// Each 64-bit processor, and the 32-bit one whose programs it also runs.
const COMPATIBLE: [(u64, u64); 2] = [(62, 3), (183, 40)];

/// The processor of this system's own programs, if they are ELF files.
static HOST_PROCESSOR: LazyLock<Option<u64>> = LazyLock::new(|| Elf(File::open("/bin/sh").ok()?).processor());

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileFormat {
    /// Text with a `#!` line. A carriage return is part of the last word, as it is for the kernel.
    Shebang {
        interpreter: PathBuf,
        arguments: Vec<String>,
    },
    /// Any other text.
    Text {
        first_line: String,
    },
    /// A binary for this system, with its dynamic loader if it names one.
    Native {
        loader: Option<PathBuf>,
    },
    Foreign(Foreign),
}

/// A binary that this system cannot run, unless it has an emulator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foreign {
    MacOs,
    Windows,
    Linux {
        processor: &'static str,
    },
    /// Data, an object file, or a damaged program.
    NotAProgram,
}

impl FileFormat {
    /// `None` unless it is a file that can be read.
    pub fn of(path: &Path) -> Option<Self> {
        // Opening a named pipe would block.
        let (file, mut head) = (path.is_file().then(|| File::open(path))?.ok()?, Vec::new());
        (&file).take(HEAD_BYTES).read_to_end(&mut head).ok()?;
        let line = head.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let first_line = String::from_utf8_lossy(line).into_owned();
        Some(match head[..] {
            [b'#', b'!', ..] => {
                let mut words = first_line[2..].split([' ', '\t']).filter(|word| !word.is_empty());
                match words.next() {
                    Some(word) => {
                        Self::Shebang { interpreter: word.into(), arguments: words.map(Into::into).collect() }
                    }
                    None => Self::Text { first_line },
                }
            }
            [0x7f, b'E', b'L', b'F', ..] => Elf(file).format().unwrap_or(Self::Foreign(Foreign::NotAProgram)),
            [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe | 0xbf, ..] => {
                if cfg!(target_os = "macos") {
                    Self::Native { loader: None }
                } else {
                    Self::Foreign(Foreign::MacOs)
                }
            }
            // This one is a shell script and a Windows program at once, as Cosmopolitan makes them.
            _ if head.starts_with(b"MZqFpD='") => Self::Text { first_line },
            [b'M', b'Z', ..] => Self::Foreign(Foreign::Windows),
            _ if line.contains(&0) => Self::Foreign(Foreign::NotAProgram),
            _ => Self::Text { first_line },
        })
    }

    /// The interpreter or loader that it names, if that does not exist for a process that runs in `folder`.
    pub fn missing_interpreter(&self, folder: &Path) -> Option<&Path> {
        match self {
            Self::Shebang { interpreter, .. } | Self::Native { loader: Some(interpreter) } => {
                Some(interpreter.as_path()).filter(|path| !folder.join(path).exists())
            }
            _ => None,
        }
    }
}

/// The offsets here are those of `man 5 elf`.
struct Elf(File);

impl Elf {
    /// `None` if it is damaged, or is not a program.
    fn format(&self) -> Option<FileFormat> {
        const PROGRAM_TYPES: [u64; 2] = [2, 3];
        const LOADER_SEGMENT: u64 = 3;
        let processor = self.processor()?;
        if !HOST_PROCESSOR.is_some_and(|host| host == processor || COMPATIBLE.contains(&(host, processor))) {
            let known = PROCESSORS.iter().find(|&&(number, _)| number == processor);
            let processor = known.map_or("another processor", |&(_, name)| name);
            return Some(FileFormat::Foreign(Foreign::Linux { processor }));
        }
        self.number(16, 2).filter(|kind| PROGRAM_TYPES.contains(kind))?;
        let word = if self.bytes(4, 1)? == [2] { 8 } else { 4 };
        let table = self.number(24 + word, word)?;
        let (entry_size, entries) = (self.number(30 + 3 * word, 2)?, self.number(32 + 3 * word, 2)?);
        let mut loader = None;
        for index in 0..entries {
            let entry = table.checked_add(index * entry_size)?;
            if self.number(entry, 4)? == LOADER_SEGMENT {
                let name =
                    self.bytes(self.number(entry + word, word)?, self.number(entry + 4 * word, word)?)?;
                loader = Some(String::from_utf8_lossy(&name).trim_end_matches('\0').into());
            }
        }
        (entries > 0).then_some(FileFormat::Native { loader })
    }

    fn processor(&self) -> Option<u64> {
        self.number(18, 2).filter(|_| self.bytes(0, 4).is_some_and(|magic| magic == b"\x7fELF"))
    }

    fn number(&self, offset: u64, size: u64) -> Option<u64> {
        let mut bytes = self.bytes(offset, size)?;
        let is_little_endian = self.bytes(5, 1)? == [1];
        if is_little_endian {
            bytes.reverse();
        }
        Some(bytes.into_iter().fold(0, |number, byte| number << 8 | u64::from(byte)))
    }

    fn bytes(&self, offset: u64, size: u64) -> Option<Vec<u8>> {
        let mut bytes = vec![0; size.min(4096) as usize];
        self.0.read_exact_at(&mut bytes, offset).ok().map(|()| bytes)
    }
}
