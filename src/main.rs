//! The `dekabes` command.

fn main() -> std::process::ExitCode {
    dekabes::cli_main()
}
