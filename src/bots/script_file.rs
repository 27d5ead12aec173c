//! A script's text, and the files that it imports. The referee reads them, since a script can open nothing.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use rhai::{ASTNode, Engine, Expr, OptimizationLevel, Position, Stmt};
use serde::{Deserialize, Serialize};

use crate::sys::{Error, Result, read_text};
use crate::text::{io_problem, shortened};

const MAX_IMPORTS: usize = 100;
/// A script and its imports share one numbering of lines, and Rhai counts no further than this.
const MAX_LINES: usize = 65_000;
/// Each process gets a copy, and a number takes several times its text's room once it is loaded.
const MAX_DATA_BYTES: u64 = 16 << 20;
pub const LOAD_JSON: &str = "load_json";

/// It is read once, so that saving the file cannot change a run in progress.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptFile {
    /// Relative to the bot's folder.
    pub path: PathBuf,
    pub text: Arc<str>,
    pub imports: Arc<[Import]>,
}

impl ScriptFile {
    pub fn read(folder: &Path, path: PathBuf) -> Result<Self> {
        let text = read_text(&folder.join(&path))?;
        let imports = read_imports(&folder.join(&path), &text)?;
        Ok(Self { path, text: text.into(), imports: imports.into() })
    }

    /// Its own file, and then those that it imports.
    pub fn paths(&self) -> Vec<PathBuf> {
        let imported = self.imports.iter().map(|import| self.path.with_file_name(&import.name));
        [self.path.clone()].into_iter().chain(imported).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Import {
    /// As [`import_name`] or [`name_within_folder`] gives it.
    pub name: String,
    pub text: String,
}

impl Import {
    /// Whether it is for `load_json`.
    pub fn is_data(&self) -> bool {
        !self.name.ends_with(".rhai")
    }
}

/// The file that `import "path"` means, from the script's folder; `None` if it may lie outside.
pub fn import_name(path: &str) -> Option<String> {
    name_within_folder(path).map(|name| if name.ends_with(".rhai") { name } else { format!("{name}.rhai") })
}

/// The same for `load_json("path")`.
pub fn name_within_folder(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for component in Path::new(path).components() {
        match component {
            Component::Normal(part) => parts.push(part.to_str()?),
            Component::CurDir => {}
            _ => return None,
        }
    }
    Some(parts.join("/"))
}

/// A parser that changes nothing in the program, with the limits that keep it within the stack.
pub fn plain_parser() -> Engine {
    let mut engine = Engine::new_raw();
    engine
        .set_optimization_level(OptimizationLevel::None)
        .set_max_expr_depths(128, 128)
        .set_max_functions(1000)
        .disable_symbol("eval");
    engine
}

/// All that the script at `path` imports, each after those that it imports itself.
fn read_imports(path: &Path, text: &str) -> Result<Vec<Import>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let folder = Path::new(".").join(path.parent().unwrap_or(Path::new("")));
    let mut reader =
        Reader { folder, open: Vec::new(), done: Vec::new(), lines: text.lines().count(), data_bytes: 0 };
    reader.follow(&name, text)?;
    Ok(reader.done)
}

struct Reader {
    folder: PathBuf,
    /// The chain of files that led to the one being read.
    open: Vec<String>,
    done: Vec<Import>,
    lines: usize,
    data_bytes: u64,
}

/// A place where a script names a file.
struct Mention {
    purpose: Purpose,
    /// `None` unless it is a literal.
    path: Option<String>,
    place: Position,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Import,
    Data,
    /// It would be parsed again at every call.
    DataInFunction,
}

impl Reader {
    fn follow(&mut self, importer: &str, text: &str) -> Result<()> {
        self.open.push(importer.to_owned());
        for Mention { purpose, path, place } in mentions(text) {
            let line = place.line().unwrap_or(1);
            let found = self.read(purpose, path.as_deref());
            let found = found
                .map_err(|problem| Error::Input(format!("{}:{line}: {problem}", shortened(importer, 200))))?;
            if let Some(import) = found {
                if !import.is_data() {
                    self.follow(&import.name, &import.text)?;
                }
                self.done.push(import);
            }
        }
        self.open.pop();
        Ok(())
    }

    /// `None` if it has been read already.
    fn read(&mut self, purpose: Purpose, path: Option<&str>) -> Result<Option<Import>, String> {
        let is_data = purpose != Purpose::Import;
        let (word, verb) = if is_data { (LOAD_JSON, "load") } else { ("import", "import") };
        let path = path.ok_or_else(|| {
            format!("`{word}` takes a path in quotes, since files are loaded before the script runs")
        })?;
        let refusal = |reason: &str| format!("cannot {verb} \"{}\": {reason}", shortened(path, 200));
        let outside = || refusal(&format!("a script may {verb} only from its own folder and below"));
        let name = if is_data { name_within_folder(path) } else { import_name(path) }.ok_or_else(outside)?;
        if purpose == Purpose::DataInFunction {
            return Err(refusal(
                "`load_json` works only at the top level, as in `const WEIGHTS = load_json(...);`",
            ));
        }
        if is_data && name.ends_with(".rhai") {
            return Err(refusal("that is a script, so `import` it"));
        }
        if self.done.iter().any(|import| import.name == name) {
            return Ok(None);
        }
        if self.open.contains(&name) {
            return Err(refusal("files may not import each other in a circle"));
        }
        if self.open.len() + self.done.len() > MAX_IMPORTS {
            return Err(refusal(&format!("a script may import at most {MAX_IMPORTS} files")));
        }
        let unreadable = |cause| refusal(&format!("{}: {}", shortened(&name, 200), io_problem(&cause)));
        let file = self.folder.join(&name).canonicalize().map_err(unreadable)?;
        if !file.starts_with(self.folder.canonicalize().map_err(unreadable)?) {
            return Err(outside());
        }
        if !file.is_file() {
            return Err(refusal("it is not a file"));
        }
        if is_data {
            self.data_bytes += file.metadata().map_err(unreadable)?.len();
            if self.data_bytes > MAX_DATA_BYTES {
                return Err(refusal(&format!("a script may load {} MiB in all", MAX_DATA_BYTES >> 20)));
            }
        }
        let text = read_text(&self.folder.join(&name)).map_err(|error| refusal(&error.to_string()))?;
        if !is_data {
            self.lines += text.lines().count() + 1;
            if self.lines > MAX_LINES {
                return Err(refusal(&format!("a script and its imports may have {MAX_LINES} lines in all")));
            }
        }
        Ok(Some(Import { name, text }))
    }
}

/// A file that does not parse has none, and fails when it is loaded.
fn mentions(text: &str) -> Vec<Mention> {
    let may_have_one = text.contains("import") || text.contains(LOAD_JSON);
    let Some(Ok(program)) = may_have_one.then(|| plain_parser().compile(without_shebang(text))) else {
        return Vec::new();
    };
    let has_its_own = program.iter_functions().any(|it| it.name == LOAD_JSON && it.params.len() == 1);
    let mut found = Vec::new();
    for (part, for_data) in [
        (program.clone_statements_only(), Purpose::Data),
        (program.clone_functions_only(), Purpose::DataInFunction),
    ] {
        part.walk(&mut |path: &[ASTNode]| {
            let (purpose, argument, place) = match path {
                [.., ASTNode::Stmt(Stmt::Import(parts, place))] => (Purpose::Import, &parts.0, place),
                [.., ASTNode::Stmt(Stmt::FnCall(call, place)) | ASTNode::Expr(Expr::FnCall(call, place))]
                    if call.name == LOAD_JSON
                        && call.args.len() == 1
                        && !call.is_qualified()
                        && !has_its_own =>
                {
                    (for_data, &call.args[0], place)
                }
                _ => return true,
            };
            let path =
                if let Expr::StringConstant(text, _) = argument { Some(text.to_string()) } else { None };
            found.push(Mention { purpose, path, place: *place });
            true
        });
    }
    found
}

/// With a `#!` line made a comment.
pub fn without_shebang(text: &str) -> String {
    text.strip_prefix("#!").map_or_else(|| text.to_owned(), |rest| format!("//{rest}"))
}
