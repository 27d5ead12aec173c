//! gzip and zstd. A file is a series of frames, and stays valid if it is truncated after any of them.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use flate2::bufread::{GzDecoder, MultiGzDecoder};
use flate2::write::GzEncoder;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    Gzip,
    Zstd,
}

/// The part of a file that is whole frames.
#[derive(Clone, Copy, Default)]
pub struct WholeFrames {
    pub file_bytes: u64,
    /// How much text they hold.
    pub text_bytes: u64,
}

impl Codec {
    pub fn for_name(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "gz" => Some(Self::Gzip),
            "zst" => Some(Self::Zstd),
            _ => None,
        }
    }

    /// Reads the bytes that [`Self::for_first_bytes`] needs. That is only two of ordinary text, so that a line as
    /// short as `1\n` from a pipe is not kept waiting.
    pub fn read_first_bytes(mut source: impl Read, head: &mut Vec<u8>) -> io::Result<()> {
        source.by_ref().take(2).read_to_end(head)?;
        if matches!(head[..], [0x50..=0x5f, 0x2a]) {
            source.take(2).read_to_end(head)?;
        }
        Ok(())
    }

    pub fn for_first_bytes(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            // The second is a skippable frame, as `pzstd` writes first. Its first two bytes could also be text.
            [0x28, 0xb5, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    pub fn frame(self, text: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip => {
                let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::new(3));
                encoder.write_all(text)?;
                encoder.finish()
            }
            Self::Zstd => {
                let mut encoder = zstd::bulk::Compressor::new(3)?;
                encoder.include_checksum(true)?;
                encoder.compress(text)
            }
        }
    }

    pub fn reader(self, source: Box<dyn Read + Send>) -> io::Result<Box<dyn Read + Send>> {
        Ok(match self {
            Self::Gzip => Box::new(MultiGzDecoder::new(BufReader::new(source))),
            Self::Zstd => Box::new(zstd::Decoder::new(source)?),
        })
    }

    pub fn whole_frames(self, mut file: impl Read + Seek) -> io::Result<WholeFrames> {
        let length = length_without_zeros(&mut file)?;
        file.rewind()?;
        let mut source = BufReader::new(file).take(length);
        let mut whole = WholeFrames::default();
        while !source.fill_buf()?.is_empty() {
            let copied = match self {
                Self::Gzip => io::copy(&mut GzDecoder::new(&mut source), &mut io::sink()),
                Self::Zstd => {
                    io::copy(&mut zstd::Decoder::with_buffer(&mut source)?.single_frame(), &mut io::sink())
                }
            };
            match copied {
                // A skippable frame at the end describes frames that are lost, or about to be added to.
                Ok(0) => {}
                Ok(text_bytes) => {
                    whole.file_bytes = length - source.limit();
                    whole.text_bytes += text_bytes;
                }
                Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => break,
                Err(cause) => return Err(cause),
            }
        }
        Ok(whole)
    }
}

/// The file's length without the zeros that a power cut can leave in place of the last writes.
pub fn length_without_zeros(file: &mut (impl Read + Seek)) -> io::Result<u64> {
    // A whole frame may end in a few zeros, but not in this many.
    const MIN_ZEROS: u64 = 8;
    let length = file.seek(SeekFrom::End(0))?;
    let mut end = length;
    let mut block = [0; 4096];
    while end > 0 {
        let block = &mut block[..end.min(4096) as usize];
        end = file.seek(SeekFrom::Start(end - block.len() as u64))?;
        file.read_exact(block)?;
        if let Some(last) = block.iter().rposition(|&byte| byte != 0) {
            end += last as u64 + 1;
            break;
        }
    }
    Ok(if length - end < MIN_ZEROS { length } else { end })
}
