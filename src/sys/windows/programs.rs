//! Runs a command as it would run on Unix: from its own folder, by its `#!` line, and with `python3`.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use windows_sys::Win32::Foundation::ERROR_BAD_EXE_FORMAT;

use crate::sys::FileFormat;

pub const PROGRAM_EXTENSIONS: &[&str] = &["exe", "bat", "cmd", "sh"];
pub const HOW_TO_MAKE_EXECUTABLE: &str = "build it for Windows, as `bot.exe`";

/// Windows has no execute bit, so this goes by the name, and then by the first line.
pub fn is_executable(path: &Path) -> bool {
    is_started_by_windows(path) || matches!(&*extension_of(path), "" | "sh" | "zip") && has_shebang(path)
}

pub fn find_program(program: &Path, folder: &Path, path: Option<&OsStr>) -> Option<PathBuf> {
    let path = path.map(OsStr::to_owned).or_else(|| std::env::var_os("PATH")).unwrap_or_default();
    let all = |name: &Path, path: &OsStr| -> Vec<PathBuf> {
        let found = which::which_in_all(name, Some(path), folder).into_iter().flatten();
        found.filter(|file| is_started_by_windows(file)).collect()
    };
    if program != Path::new("python") && program != Path::new("python3") {
        let script =
            Some(folder.join(program)).filter(|file| program.iter().count() > 1 && has_shebang(file));
        return all(program, &path).into_iter().next().or(script);
    }
    // A virtualenv and conda have no `python3`, and python.org's installer may put only `py` on the `PATH`.
    let pythons = std::env::split_paths(&path)
        .flat_map(|place| ["python", "python3"].map(|name| all(name.as_ref(), place.as_os_str())))
        .chain([all("py".as_ref(), &path)]);
    // Windows comes with a `python` and a `python3` that only open its shop, unless Python was installed from there.
    pythons.flatten().min_by_key(|file| file.parent().is_some_and(|it| it.ends_with("WindowsApps")))
}

/// The same command, with the full path of a program that Windows can start.
pub fn as_windows_runs_it(mut command: Command) -> io::Result<Command> {
    let folder = std::path::absolute(Path::new(".").join(command.get_current_dir().unwrap_or("".as_ref())))?;
    let own_path = command.get_envs().find(|(name, _)| name.eq_ignore_ascii_case("PATH"));
    let (program, first) =
        program_for(command.get_program().as_ref(), &folder, own_path.and_then(|it| it.1))?;
    // The arguments of `shell::command` cannot be copied.
    if program != Path::new(command.get_program()) {
        let typed = std::mem::replace(&mut command, Command::new(program));
        command.args(first).args(typed.get_args()).current_dir(folder);
        for (name, value) in typed.get_envs() {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
    }
    // The protocol is UTF-8, but Python would read and write its pipes in the system's old code page.
    if command.get_envs().all(|(name, _)| name != "PYTHONUTF8") {
        command.env("PYTHONUTF8", "1");
    }
    Ok(command)
}

/// Also returns the arguments that must come first.
fn program_for(typed: &Path, folder: &Path, path: Option<&OsStr>) -> io::Result<(PathBuf, Vec<OsString>)> {
    let in_folder = Some(folder.join(typed)).filter(|file| typed.iter().count() > 1 && file.is_file());
    let file = find_program(typed, folder, path).or(in_folder).ok_or(io::ErrorKind::NotFound)?;
    let file = std::path::absolute(file)?;
    match FileFormat::of(&file) {
        _ if is_started_by_windows(&file) => Ok((file, Vec::new())),
        Some(FileFormat::Native) => Ok((file, Vec::new())),
        Some(FileFormat::Shebang { interpreter, arguments }) => {
            let name = interpreter.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let words = [name].into_iter().chain(arguments).map(|word| word.trim_end().to_owned());
            let mut words =
                words.filter(|word| !word.is_empty()).skip_while(|word| word == "env" || word == "-S");
            let name = words.next().unwrap_or_default();
            let missing = || io::Error::other(format!("its #! line names {name}, which is not on the PATH"));
            let interpreter = find_program(name.as_ref(), folder, path).ok_or_else(missing)?;
            Ok((interpreter, words.map(OsString::from).chain([typed.into()]).collect()))
        }
        _ => Err(io::Error::from_raw_os_error(ERROR_BAD_EXE_FORMAT as i32)),
    }
}

fn is_started_by_windows(file: &Path) -> bool {
    matches!(&*extension_of(file), "exe" | "com" | "bat" | "cmd") && file.is_file()
}

fn has_shebang(file: &Path) -> bool {
    matches!(FileFormat::of(file), Some(FileFormat::Shebang { .. }))
}

fn extension_of(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn python3_is_whichever_python_is_really_there() {
        let home = tempfile::tempdir().unwrap();
        let folders = ["WindowsApps", "venv", "system", "launcher"].map(|name| home.path().join(name));
        let path = std::env::join_paths(&folders).unwrap();
        let add = |file: PathBuf| {
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(&file, "MZ").unwrap();
            assert_eq!(find_program("python3".as_ref(), home.path(), Some(&path)), Some(file));
        };
        assert_eq!(find_program("python3".as_ref(), home.path(), Some(&path)), None);
        add(folders[0].join("python3.exe"));
        add(folders[3].join("py.exe"));
        add(folders[2].join("python3.exe"));
        add(folders[1].join("python.exe"));
    }
}
