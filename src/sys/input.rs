//! Reads any input file as UTF-8, even if it is compressed, or is UTF-16 with a byte-order mark.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Codec, Error, Result};
use crate::text::{BYTE_ORDER_MARK, LineReader, MAX_TEXT, printable};

/// The name to show for a path that may be `-`.
pub fn shown_path(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".to_owned() } else { printable(&path.to_string_lossy()) }
}

/// A whole small file as text with `\n` line ends.
pub fn read_text(path: &Path) -> Result<String> {
    let name = shown_path(path);
    let mut bytes = Vec::new();
    as_utf8(open(path)?)
        .and_then(|source| source.take(MAX_TEXT as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::reading(&name, &cause))?;
    if bytes.len() > MAX_TEXT {
        return Err(Error::Input(format!("{name} is larger than 1 MiB")));
    }
    let text = std::str::from_utf8(&bytes).map_err(|error| {
        let line = 1 + memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count();
        Error::Input(format!("{name}:{line}: this is not UTF-8 or UTF-16 text; save it as UTF-8"))
    })?;
    Ok(text.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n").replace('\r', "\n"))
}

/// The lines of a file, or of stdin for `-`.
pub fn read_lines(path: &Path) -> Result<LineReader> {
    Ok(lines_of(shown_path(path), open(path)?))
}

/// The lines of `bytes`, decompressed and decoded as a file would be.
pub fn lines_of_bytes(name: &str, bytes: Vec<u8>) -> LineReader {
    lines_of(name.to_owned(), Box::new(Cursor::new(bytes)))
}

fn lines_of(name: String, source: Box<dyn Read + Send>) -> LineReader {
    match as_utf8(source) {
        Ok(source) => LineReader::new(name, source),
        Err(cause) => LineReader::damaged(name, cause),
    }
}

fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    let file = if path.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { File::open(path) };
    Ok(Box::new(file.map_err(|cause| Error::reading(shown_path(path), &cause))?))
}

/// The first bytes of `source`, and a reader that still yields all of it.
fn peek(mut source: Box<dyn Read + Send>) -> io::Result<(Vec<u8>, Box<dyn Read + Send>)> {
    let mut head = Vec::new();
    Codec::read_first_bytes(&mut source, &mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(source))))
}

fn as_utf8(source: Box<dyn Read + Send>) -> io::Result<Box<dyn Read + Send>> {
    let (head, source) = peek(source)?;
    let (head, source) = match Codec::for_first_bytes(&head) {
        Some(codec) => peek(codec.reader(source)?)?,
        None => (head, source),
    };
    match head[..] {
        [0xff, 0xfe] | [0xfe, 0xff] => {
            Ok(Box::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(source)))
        }
        [1..=127, 0] | [0, 1..=127] => {
            Err(io::Error::other("it is not text, or is UTF-16 with no byte-order mark; save it as UTF-8"))
        }
        // UTF-8 keeps its mark, since `--resume` counts the file's bytes. The decoder would also wait for a third
        // byte, which a driver that has piped `1\n` to a prompt never sends.
        _ => Ok(source),
    }
}
