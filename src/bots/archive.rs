//! A bot that is handed in as a zip. Each run unpacks it afresh, into a temporary folder.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::SystemTime;

use flate2::read::DeflateDecoder;
use rawzip::{
    CompressionMethod, CreatorSystem, FileReader, RECOMMENDED_BUFFER_SIZE, ZipArchive,
    ZipArchiveEntryWayfinder, ZipFileHeaderRecord,
};
use tempfile::TempDir;

use super::listing::{MAX_FILES, is_tool_folder};
use super::run_folder::RunFolder;
use crate::sys::{
    Error, FileFormat, Result, create_new, interrupt, is_executable, is_usable_name, lock, shown_path,
    with_slashes,
};
use crate::text::{io_problem, shortened};

/// The temporary folder holds every entrant's files at once, so this is less than a folder may hold.
const MAX_MEGABYTES: u64 = 512;
const MAX_NAME_BYTES: usize = 1000;
/// The upper half of code page 437, in which Windows writes names.
const DOS_LETTERS: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
                           └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";
/// Where macOS puts each file's icon and the like.
pub const MAC_FOLDER: &str = "__MACOSX";

/// A zip's files, which are removed on drop.
#[derive(Debug)]
pub struct Unpacked {
    folder: TempDir,
    _parent: Arc<RunFolder>,
}

impl PartialEq for Unpacked {
    fn eq(&self, other: &Self) -> bool {
        self.path() == other.path()
    }
}

impl Eq for Unpacked {}

pub fn is_zip(path: &Path) -> bool {
    // Python's `zipapp` makes a zip that is a program.
    let is_program =
        || is_executable(path) && matches!(FileFormat::of(path), Some(FileFormat::Shebang { .. }));
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) && path.is_file() && !is_program()
}

impl Unpacked {
    pub fn of(zip: &Path) -> Result<Self> {
        let unpacked = Self::empty().map_err(|cause| Error::host("make a temporary folder", &cause))?;
        unpack(zip, unpacked.path()).map_err(|error| match error {
            Error::Input(problem) => Error::Input(format!("cannot unpack {}: {problem}", shown_path(zip))),
            other => other,
        })?;
        Ok(unpacked)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    fn empty() -> io::Result<Self> {
        // All zips share one, since it keeps a file open.
        static PARENT: Mutex<Weak<RunFolder>> = Mutex::new(Weak::new());
        let mut shared = lock(&PARENT);
        let parent = shared.upgrade().map_or_else(|| RunFolder::new().map(Arc::new), Ok)?;
        *shared = Arc::downgrade(&parent);
        Ok(Self { folder: tempfile::tempdir_in(parent.path())?, _parent: parent })
    }
}

/// It makes only files and folders, so no entry can be written through a link.
fn unpack(zip: &Path, folder: &Path) -> Result<()> {
    let file = File::open(zip).map_err(|cause| Error::Input(io_problem(&cause)))?;
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_file(file, &mut buffer).map_err(not_a_zip)?;
    let mut links = Vec::new();
    for entry in checked_entries(&archive, &mut buffer)? {
        interrupt::check()?;
        match entry.kind {
            _ if entry.path.iter().any(|part| part == MAC_FOLDER) => {}
            Kind::Link => links.push(entry.path),
            Kind::Folder => {
                fs::create_dir_all(folder.join(&entry.path)).map_err(|it| entry.unwritable(&it))?
            }
            Kind::File => entry.write(&archive, folder)?,
        }
    }
    // Package managers make links to their commands, which a bot does without.
    let is_installed = |link: &Path| {
        let mut outer = link.ancestors().skip(1);
        outer.any(|outer| outer.ends_with("node_modules") || is_tool_folder(&folder.join(outer)))
    };
    match links.iter().find(|link| !is_installed(link)) {
        Some(link) => Err(Error::Input(format!("{} is a link; zip the file itself", quoted(link)))),
        None => Ok(()),
    }
}

/// Fails at the first entry that is unsafe or past a limit, before anything is written.
fn checked_entries(archive: &ZipArchive<FileReader>, buffer: &mut [u8]) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    // A folder needs no entry of its own, but counts all the same.
    let mut paths = HashSet::new();
    let mut bytes = 0_u64;
    let mut records = archive.entries(buffer);
    while let Some(record) = records.next_entry().map_err(not_a_zip)? {
        if record.flags().is_encrypted() {
            return Err(Error::input("it has a password; zip it without one"));
        }
        // Entries may share their compressed bytes, so those count too.
        bytes = bytes.saturating_add(record.uncompressed_size_hint().max(record.compressed_size_hint()));
        if bytes > MAX_MEGABYTES << 20 {
            return Err(Error::Input(format!(
                "its files take over {MAX_MEGABYTES} MiB; hand in a bot that large as a folder"
            )));
        }
        let entry = Entry::of(&record)?;
        for path in entry.path.ancestors().filter(|path| *path != Path::new("")) {
            if !paths.insert(path.to_owned()) {
                break;
            }
        }
        entries.push(entry);
        if entries.len().max(paths.len()) > MAX_FILES {
            return Err(Error::Input(format!("it has over {MAX_FILES} files and folders")));
        }
    }
    Ok(entries)
}

fn not_a_zip(_: rawzip::Error) -> Error {
    Error::input("it is not a zip, or not the whole of one")
}

/// macOS writes UTF-8 without saying so.
fn decoded(name: &[u8]) -> String {
    let letter = |&byte: &u8| match byte.checked_sub(128) {
        Some(nth) => DOS_LETTERS.chars().nth(nth.into()).expect("it has 128"),
        None => char::from(byte),
    };
    String::from_utf8(name.to_vec()).unwrap_or_else(|_| name.iter().map(letter).collect())
}

/// Some of Windows' tools write `\` for `/`.
fn inner_path(name: &str) -> Result<PathBuf> {
    let refuse = |problem: &str| Err(Error::Input(format!("`{}` {problem}", shortened(name, 100))));
    if name.len() > MAX_NAME_BYTES {
        return refuse("is too long a path");
    }
    let parts = name.split(['/', '\\']).filter(|part| !["", "."].contains(part));
    let is_plain = |part: &str| matches!(Path::new(part).components().next(), Some(Component::Normal(_)));
    let is_absolute = name.starts_with(['/', '\\']) || matches!(name.as_bytes(), [_, b':', b'/' | b'\\', ..]);
    if is_absolute || !parts.clone().all(is_plain) {
        return refuse("leads out of the zip's folder");
    }
    if !parts.clone().all(is_usable_name) {
        return refuse("is a name that no file can have on this system; rename it");
    }
    Ok(parts.collect())
}

enum Kind {
    File,
    Folder,
    Link,
}

/// What a zip says of one of its entries.
struct Entry {
    path: PathBuf,
    kind: Kind,
    place: ZipArchiveEntryWayfinder,
    compression: CompressionMethod,
    /// Windows does not record it.
    is_executable: Option<bool>,
    date: Option<SystemTime>,
}

impl Entry {
    fn of(record: &ZipFileHeaderRecord) -> Result<Self> {
        let name = decoded(record.file_path().as_ref());
        let kind = match record.mode() {
            mode if mode.is_symlink() => Kind::Link,
            _ if name.ends_with(['/', '\\']) => Kind::Folder,
            _ => Kind::File,
        };
        let has_mode =
            [CreatorSystem::UNIX, CreatorSystem::MACOS].contains(&record.version_made_by().creator_system());
        Ok(Self {
            path: inner_path(&name)?,
            kind,
            place: record.wayfinder(),
            compression: record.compression_method(),
            is_executable: has_mode.then(|| record.mode().permissions() & 0o111 != 0),
            date: humantime::parse_rfc3339_weak(&record.last_modified().to_string()).ok(),
        })
    }

    fn write(&self, archive: &ZipArchive<FileReader>, folder: &Path) -> Result<()> {
        let refuse = |problem: &str| Error::Input(format!("{} {problem}", quoted(&self.path)));
        let damaged = || refuse("is damaged, or is not the size that the zip says; zip it again");
        let cannot_write = |cause| self.unwritable(&cause);
        let stored = archive.get_entry(self.place).map_err(|_| damaged())?;
        let contents: Box<dyn Read> = match self.compression {
            CompressionMethod::STORE => Box::new(stored.reader()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(stored.reader())),
            _ => return Err(refuse("is compressed in an unusual way; zip it with Deflate, the usual one")),
        };
        // This fails as soon as it passes the stated size, so the limit holds for the real one.
        let mut contents = BufReader::with_capacity(1 << 16, stored.verifying_reader(contents));
        let start = contents.fill_buf().map_err(|_| damaged())?;
        let is_program = FileFormat::is_bare_program(&self.path, start);
        let path = folder.join(&self.path);
        fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(cannot_write)?;
        let mut file = create_new(&path, self.is_executable.unwrap_or(is_program)).map_err(cannot_write)?;
        while let bytes @ [_, ..] = contents.fill_buf().map_err(|_| damaged())? {
            file.write_all(bytes).map_err(cannot_write)?;
            let count = bytes.len();
            contents.consume(count);
        }
        // By its date, `make` knows whether a file is stale.
        self.date.map_or(Ok(()), |date| file.set_modified(date)).map_err(cannot_write)
    }

    fn unwritable(&self, cause: &io::Error) -> Error {
        Error::path(format_args!("make {}", quoted(&self.path)), cause)
    }
}

fn quoted(path: &Path) -> String {
    format!("`{}`", shortened(&with_slashes(path), 100))
}
