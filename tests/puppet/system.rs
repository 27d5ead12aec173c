//! Files, processes and time.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{Command, exit};
use std::time::Duration;

use rhai::{Array, Engine, EvalAltResult};

type Fallible<T> = Result<T, Box<EvalAltResult>>;

pub fn register(engine: &mut Engine) {
    engine
        .register_fn("exists", |path: &str| Path::new(path).exists())
        .register_fn("text_of", |path: &str| checked(fs::read_to_string(path)))
        .register_fn("touch", |path: &str| append(path, ""))
        .register_fn("append", append)
        .register_fn("remove", |path: &str| _ = fs::remove_file(path))
        .register_fn("copy", |from: &str, to: &str| checked(fs::copy(from, to).map(drop)))
        .register_fn("date_of", |path: &str| {
            let date = checked(fs::metadata(path).and_then(|file| file.modified()))?;
            Fallible::Ok(date.duration_since(std::time::UNIX_EPOCH).unwrap_or_default().as_secs_f64())
        })
        .register_fn("lock", lock)
        .register_fn("wait_for", |path: &str| {
            while !Path::new(path).exists() {
                sleep(0.01);
            }
        })
        .register_fn("sleep", sleep)
        .register_fn("sleep", |seconds: i64| sleep(seconds as f64))
        .register_fn("variable", |name: &str| std::env::var(name).unwrap_or("unset".to_owned()))
        .register_fn("here", || checked(std::env::current_dir().map(|it| it.display().to_string())))
        .register_fn("pid", || i64::from(std::process::id()))
        .register_fn("hold", |bytes: i64| _ = std::hint::black_box(vec![1_u8; bytes as usize].leak()))
        .register_fn("quit", |status: i64| -> () { exit(status as i32) })
        .register_fn("start", |words: Array| checked(detached(command(words)).spawn().map(drop)))
        .register_fn("turn_into", |words: Array| -> Fallible<()> {
            exit(checked(command(words).status())?.code().unwrap_or(1))
        })
        .register_fn("close_stdout", close_stdout);
    #[cfg(windows)]
    engine.register_fn("press_ctrl_c", press_ctrl_c);
}

fn checked<T>(result: std::io::Result<T>) -> Fallible<T> {
    result.map_err(|cause| cause.to_string().into())
}

fn append(path: &str, text: &str) -> Fallible<()> {
    checked(
        File::options().create(true).append(true).open(path).and_then(|mut it| it.write_all(text.as_bytes())),
    )
}

/// Returns whether it got the lock, which it then has for as long as it lives.
fn lock(path: &str) -> Fallible<bool> {
    Ok(Box::leak(Box::new(checked(File::create(path))?)).try_lock().is_ok())
}

fn sleep(seconds: f64) {
    std::thread::sleep(Duration::from_secs_f64(seconds));
}

fn command(words: Array) -> Command {
    let mut command = Command::new(words[0].to_string());
    command.args(words[1..].iter().map(ToString::to_string));
    command
}

/// It keeps our streams, but leaves our process group.
fn detached(mut command: Command) -> Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        &mut command,
        windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP,
    );
    command
}

#[cfg(unix)]
fn close_stdout() {
    rustix::stdio::dup2_stdout(File::open("/dev/null").unwrap()).unwrap();
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library never closes it")]
fn close_stdout() {
    use std::os::windows::io::{AsRawHandle, FromRawHandle};
    // SAFETY: it is open, and nothing writes to it afterwards.
    drop(unsafe { File::from_raw_handle(std::io::stdout().as_raw_handle()) });
    // SAFETY: it takes no argument. Wine's console has a copy of the pipe.
    unsafe { windows_sys::Win32::System::Console::FreeConsole() };
}

/// At the console of that process. Only a process of that console can, so a test cannot do it itself.
#[cfg(windows)]
#[expect(unsafe_code, reason = "no safe wrapper has these calls")]
fn press_ctrl_c(process: i64) {
    use windows_sys::Win32::System::Console::{
        AttachConsole, CTRL_C_EVENT, FreeConsole, GenerateConsoleCtrlEvent, SetConsoleCtrlHandler,
    };
    // SAFETY: they take no pointer.
    unsafe {
        FreeConsole();
        // The process may have ended.
        if AttachConsole(process as u32) != 0 {
            SetConsoleCtrlHandler(None, 1);
            GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
        }
    }
}
