//! `save FILE`.

use std::path::Path;

use crate::language::tr;
use crate::sys::{Result, shown_path};

/// Returns what to tell the person.
pub fn save_copy(path: &Path, may_replace: bool, write: impl FnOnce(&Path) -> Result<()>) -> String {
    let file = shown_path(path);
    if path == Path::new("-") {
        return tr!("save-needs-a-file");
    }
    if path.symlink_metadata().is_ok() && !may_replace {
        return tr!("save-exists", file);
    }
    if let Some(folder) = path.parent().filter(|folder| *folder != Path::new("") && !folder.is_dir()) {
        return tr!("save-no-folder", folder = shown_path(folder));
    }
    write(path).map_or_else(|error| tr!("save-failed", error), |()| tr!("saved-to", file))
}
