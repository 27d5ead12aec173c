//! `--sandbox`: each copy under bubblewrap, able to see only the files that it needs.

mod mounts;
mod programs;

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use self::mounts::Mounts;
use self::programs::{
    files_needed_by, in_real_folder, needed_if_on_path, python_user_base, shebang_interpreter,
};
use super::BotSpec;
use crate::sys::{Error, FileFormat, Result, check_executable, expand_home, find_program, search_path};
use crate::text::{io_problem, shortened};

const SYSTEM: [&str; 9] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/nix/store"];
const TEMPORARY: [&str; 2] = ["/tmp", "/var/tmp"];
const TEMPORARY_BYTES: &str = "268435456";
/// The rest of the environment may hold secrets.
const KEPT_VARIABLES: [&str; 5] = ["PATH", "LANG", "LC_ALL", "TZ", "PYENV_VERSION"];
/// What bubblewrap says when it may not use a user namespace.
const APPARMOR_SYMPTOMS: [&str; 4] = [
    "setting up uid map: Permission denied",
    "RTM_NEWADDR: Operation not permitted",
    "Creating new namespace failed: Permission denied",
    "No permissions to creat",
];
const APPARMOR_REMEDY: &str = "
On Ubuntu 24.04, AppArmor forbids user namespaces to a program without a profile. Load the one for bubblewrap:
  sudo apt install apparmor-profiles
  sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
  sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict";

#[derive(Clone, Debug)]
pub struct Sandbox {
    bubblewrap: PathBuf,
    /// What every bot can read: the system's files, and `--allow-read`.
    shared: Mounts,
    secrets: Vec<PathBuf>,
}

/// Where a sandboxed command runs.
#[derive(Clone, Copy)]
enum Folder<'a> {
    ReadOnly(&'a Path),
    Writable(&'a Path),
}

impl Sandbox {
    /// Bots will be able to read `allowed`, and never `secrets`, which must exist by now.
    pub fn new(allowed: &[PathBuf], secrets: &[PathBuf]) -> Result<Self> {
        let bubblewrap = search_path(Path::new("bwrap")).and_then(|file| in_real_folder(&file).ok()).ok_or_else(|| {
            Error::input("--sandbox needs bubblewrap (Linux), and `bwrap` is not on the PATH; try `apt install bubblewrap`")
        })?;
        // bwrap would pass our open files on to the bot.
        crate::sys::close_files_on_exec()
            .map_err(|cause| Error::host("hide our open files from the bots", &cause))?;
        let mut shared = Mounts::default();
        SYSTEM.iter().for_each(|path| shared.add(path.as_ref()));
        for typed in allowed {
            let path = expand_home(typed, Path::new(""));
            let path = path.metadata().and_then(|_| std::path::absolute(&path));
            shared
                .add(&path.map_err(|cause| {
                    Error::path(format_args!("--allow-read {}", typed.display()), &cause)
                })?);
        }
        // Our own streams may be files too, as in `--log - >games.jsonl`.
        let streams = (0..3).map(|stream| PathBuf::from(format!("/proc/self/fd/{stream}")));
        let secrets = secrets.iter().cloned().chain(streams).filter_map(|path| path.canonicalize().ok());
        let sandbox = Self {
            bubblewrap,
            shared,
            secrets: secrets.filter(|path| path.is_file() || path.is_dir()).collect(),
        };
        let cause = match sandbox
            .bubblewrap_command(Folder::ReadOnly(Path::new("/")), &[], &[], ["true".into()])
            .output()
        {
            Ok(trial) if trial.status.success() => return Ok(sandbox),
            Ok(trial) => shortened(String::from_utf8_lossy(&trial.stderr).trim(), 300),
            Err(cause) => io_problem(&cause),
        };
        let remedy = if APPARMOR_SYMPTOMS.iter().any(|it| cause.contains(it)) { APPARMOR_REMEDY } else { "" };
        Err(Error::Input(format!("--sandbox: bubblewrap cannot run here: {cause}{remedy}")))
    }

    /// The command that runs `program` in the sandbox. A missing or non-executable program fails as it would outside.
    pub fn command_for(&self, spec: &BotSpec, program: &Path, arguments: &[String]) -> io::Result<Command> {
        let folder = Path::new(".").join(&spec.folder).canonicalize()?;
        let is_on_path = program.components().count() == 1;
        let path = spec.environment.iter().find(|(name, _)| name == "PATH").map(|(_, path)| OsStr::new(path));
        let found = if is_on_path {
            find_program(program, &folder, path).ok_or(io::ErrorKind::NotFound)?
        } else {
            folder.join(program)
        };
        let program = in_real_folder(&found)?;
        check_executable(&program)?;
        // Inside, the shell that starts it would try to read a binary that the kernel refuses.
        if let Some(format) = FileFormat::of(&program).filter(|_| !spec.is_builtin_or_script()) {
            format.check_runnable(&folder)?;
        }

        if spec.source.is_some() {
            // Its author wrote its command, so that can ask for nothing but its folder and the user's own programs.
            let programs = shebang_interpreter(&program, &folder, None).into_iter().chain([found]);
            let readable =
                Vec::from_iter(programs.flat_map(|it| needed_if_on_path(&it)).chain([folder.clone()]));
            let words = [program.into_os_string()].into_iter().chain(arguments.iter().map(OsString::from));
            return Ok(self.bubblewrap_command(
                Folder::ReadOnly(&folder),
                &readable,
                &spec.environment,
                words,
            ));
        }
        let mut readable = Vec::from_iter(spec.owns_folder.then(|| folder.clone()));
        let is_interpreter = is_on_path
            || spec.is_builtin_or_script()
            || program.parent().is_some_and(|it| it.ends_with("bin"));
        let mut has_own_folder = !is_interpreter;
        if has_own_folder {
            readable.extend(program.parent().map(Path::to_owned));
        }
        for program in shebang_interpreter(&program, &folder, path).iter().chain([&found]) {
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
        let real: Vec<PathBuf> = readable.iter().filter_map(|path| path.canonicalize().ok()).collect();
        if let Some(hidden) =
            self.secrets.iter().find(|it| it.is_dir() && real.iter().any(|path| path.starts_with(it)))
        {
            let hidden = hidden.display();
            return Err(io::Error::other(format!(
                "--sandbox hides {hidden}, where it lives; give --bot-logs a folder of its own"
            )));
        }
        Ok(self.bubblewrap_command(Folder::ReadOnly(&folder), &readable, &spec.environment, words))
    }

    /// The command that runs a shell `script` in `folder`, which is the only lasting place that it can write.
    pub fn build_command(&self, folder: &Path, script: &str) -> Command {
        let programs = script
            .split_whitespace()
            .filter(|word| !word.contains('/'))
            .filter_map(|word| search_path(word.as_ref()));
        let readable = Vec::from_iter(programs.flat_map(|it| needed_if_on_path(&it)));
        self.bubblewrap_command(
            Folder::Writable(folder),
            &readable,
            &[],
            ["/bin/sh", "-c", script].map(OsString::from),
        )
    }

    /// What every bot can read.
    pub fn readable(&self) -> impl std::fmt::Debug {
        &self.shared
    }

    fn bubblewrap_command(
        &self,
        folder: Folder,
        own: &[PathBuf],
        environment: &[(String, String)],
        words: impl IntoIterator<Item = OsString>,
    ) -> Command {
        let mut mounts = self.shared.clone();
        own.iter().for_each(|path| mounts.add(path));
        // A bot that is directly in /tmp gets /var/tmp to write in.
        let temporary = TEMPORARY.map(Path::new).into_iter().find(|path| !mounts.can_read(path));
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
        mounts.mount(&mut command, temporary);
        for secret in self.secrets.iter().filter(|secret| mounts.can_read(secret)) {
            if secret.is_dir() {
                command.arg("--tmpfs").arg(secret).arg("--remount-ro").arg(secret);
            } else if secret.exists() {
                command.args(["--ro-bind", "/dev/null"]).arg(secret);
            }
        }
        command.args(["--proc", "/proc", "--dev", "/dev", "--size", TEMPORARY_BYTES, "--tmpfs", "/dev/shm"]);
        let (Folder::ReadOnly(path) | Folder::Writable(path)) = folder;
        match folder {
            Folder::ReadOnly(_) => command.arg("--dir").arg(path),
            Folder::Writable(_) => command.arg("--bind").args([path, path]),
        };
        command.arg("--chdir").arg(path).args(["--remount-ro", "/dev", "--remount-ro", "/"]);
        let kept = KEPT_VARIABLES.iter().filter_map(|&name| Some((name.into(), std::env::var_os(name)?)));
        let private = ["HOME", "TMPDIR"].map(|name| (name.into(), temporary.into()));
        // Python would look for the user's packages under the private HOME.
        let packages = python_user_base().filter(|base| mounts.shows_part_of(base));
        let packages = packages.map(|base| ("PYTHONUSERBASE".into(), base.into()));
        let given = environment.iter().map(|(name, value)| (name.into(), value.into()));
        for (name, value) in kept.chain(private).chain(packages).chain(given) {
            command.arg("--setenv").args::<_, OsString>([name, value]);
        }
        command.args(["--", "/bin/sh", "-c", r#"exec "$@" >&3 3>&-"#, "sh"]).args(words);
        command
    }
}
