//! `--sandbox`: each copy under bubblewrap, able to see only the files that it needs.

mod programs;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use self::programs::{files_needed_by, find_on_path, in_real_folder, shebang_interpreter};
use super::BotSpec;
use crate::sys::{Error, Result, check_executable};
use crate::text::{io_problem, shortened};

const SYSTEM: [&str; 9] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/nix/store"];
const TEMPORARY: [&str; 2] = ["/tmp", "/var/tmp"];
const TEMPORARY_BYTES: &str = "268435456";
/// The rest of the environment may hold secrets.
const KEPT_VARIABLES: [&str; 5] = ["PATH", "LANG", "LC_ALL", "TZ", "PYENV_VERSION"];

#[derive(Clone, Debug)]
pub struct Sandbox {
    bubblewrap: PathBuf,
    allowed: Vec<PathBuf>,
    secrets: Vec<PathBuf>,
}

impl Sandbox {
    /// Bots will be able to read `allowed`, and never `secrets`, which must exist by now.
    pub fn new(allowed: &[PathBuf], secrets: &[PathBuf]) -> Result<Self> {
        let bubblewrap = find_on_path(Path::new("bwrap")).ok_or_else(|| {
            Error::input("--sandbox needs bubblewrap (Linux), and `bwrap` is not on the PATH; try `apt install bubblewrap`")
        })?;
        // bwrap would pass our open files on to the bot.
        crate::sys::close_files_on_exec()
            .map_err(|cause| Error::host("hide our open files from the bots", &cause))?;
        let real = |path: &PathBuf| {
            path.canonicalize()
                .map_err(|cause| Error::path(format_args!("--allow-read {}", path.display()), &cause))
        };
        // Our own streams may be files too, as in `--log - >games.jsonl`.
        let streams = (0..3).map(|stream| PathBuf::from(format!("/proc/self/fd/{stream}")));
        let secrets = secrets.iter().cloned().chain(streams).filter_map(|path| path.canonicalize().ok());
        let sandbox = Self {
            bubblewrap,
            allowed: allowed.iter().map(real).collect::<Result<_>>()?,
            secrets: secrets.filter(|path| path.is_file() || path.is_dir()).collect(),
        };
        let cause = match sandbox.bubblewrap_command(Path::new("/"), &[], &[], ["true".into()]).output() {
            Ok(trial) if trial.status.success() => return Ok(sandbox),
            Ok(trial) => shortened(String::from_utf8_lossy(&trial.stderr).trim(), 300),
            Err(cause) => io_problem(&cause),
        };
        Err(Error::Input(format!("--sandbox: bubblewrap cannot run here: {cause}")))
    }

    /// The command that runs `program` in the sandbox. A missing or non-executable program fails as it would outside.
    pub fn command_for(&self, spec: &BotSpec, program: &Path, arguments: &[String]) -> io::Result<Command> {
        let folder = Path::new(".").join(&spec.folder).canonicalize()?;
        let is_on_path = program.components().count() == 1;
        let program = if is_on_path {
            find_on_path(program).ok_or(io::ErrorKind::NotFound)?
        } else {
            in_real_folder(&folder.join(program))?
        };
        check_executable(&program)?;

        let mut readable = Vec::from_iter(spec.owns_folder.then(|| folder.clone()));
        let is_interpreter = is_on_path
            || spec.is_builtin_or_script()
            || program.parent().is_some_and(|it| it.ends_with("bin"));
        let mut has_own_folder = !is_interpreter;
        if has_own_folder {
            readable.extend(program.parent().map(Path::to_owned));
        }
        for program in shebang_interpreter(&program).iter().chain([&program]) {
            readable.extend(files_needed_by(program));
        }
        let mut words = vec![program.into_os_string()];
        for argument in arguments {
            let Some(file) = in_real_folder(&folder.join(argument)).ok().filter(|file| file.is_file()) else {
                words.push(argument.into());
                continue;
            };
            let file = file.canonicalize()?;
            let is_the_bot = !std::mem::replace(&mut has_own_folder, true);
            readable.push(file.parent().filter(|_| is_the_bot).unwrap_or(&file).to_owned());
            words.push(file.into());
        }
        if let Some(hidden) =
            self.secrets.iter().find(|it| it.is_dir() && readable.iter().any(|path| path.starts_with(it)))
        {
            let hidden = hidden.display();
            return Err(io::Error::other(format!(
                "--sandbox hides {hidden}, where it lives; give --bot-logs a folder of its own"
            )));
        }
        Ok(self.bubblewrap_command(&folder, &readable, &spec.environment, words))
    }

    fn bubblewrap_command(
        &self,
        folder: &Path,
        own: &[PathBuf],
        environment: &[(String, String)],
        words: impl IntoIterator<Item = OsString>,
    ) -> Command {
        let system = SYSTEM.iter().map(PathBuf::from).filter(|path| path.exists());
        let mut readable: Vec<PathBuf> = system.chain(own.iter().chain(&self.allowed).cloned()).collect();
        readable.sort();
        readable.dedup_by(|inner, outer| inner.starts_with(outer));
        let is_readable = |path: &Path| readable.iter().any(|outer| path.starts_with(outer));
        // A bot that is directly in /tmp gets /var/tmp to write in.
        let temporary = TEMPORARY.map(Path::new).into_iter().find(|path| !is_readable(path));
        let temporary = temporary.unwrap_or(Path::new("/dev/shm"));

        // bwrap would hold stdout open, and hide that the bot has closed it. So stdout is passed as fd 3.
        let mut command = Command::new("/bin/sh");
        command.args(["-c", r#"exec "$@" 3>&1 >/dev/null"#, "sh"]).arg(&self.bubblewrap).env_clear();
        command.args([
            "--unshare-all",
            "--unshare-user",
            "--die-with-parent",
            "--new-session",
            "--cap-drop",
            "ALL",
        ]);
        command.args(["--size", TEMPORARY_BYTES, "--tmpfs"]).arg(temporary);
        for path in &readable {
            command.arg("--ro-bind").args([path, path]);
        }
        for secret in self.secrets.iter().filter(|secret| is_readable(secret)) {
            if secret.is_dir() {
                command.arg("--tmpfs").arg(secret).arg("--remount-ro").arg(secret);
            } else if secret.exists() {
                command.args(["--ro-bind", "/dev/null"]).arg(secret);
            }
        }
        command.args(["--proc", "/proc", "--dev", "/dev", "--size", TEMPORARY_BYTES, "--tmpfs", "/dev/shm"]);
        command.arg("--dir").arg(folder).arg("--chdir").arg(folder).args([
            "--remount-ro",
            "/dev",
            "--remount-ro",
            "/",
        ]);
        let kept = KEPT_VARIABLES.iter().filter_map(|&name| Some((name.into(), std::env::var_os(name)?)));
        let private = ["HOME", "TMPDIR"].map(|name| (name.into(), temporary.into()));
        let given = environment.iter().map(|(name, value)| (name.into(), value.into()));
        for (name, value) in kept.chain(private).chain(given) {
            command.arg("--setenv").args::<_, OsString>([name, value]);
        }
        command.args(["--", "/bin/sh", "-c", r#"exec "$@" >&3 3>&-"#, "sh"]).args(words);
        command
    }
}
