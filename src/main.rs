//! The `dekabes` command.

#[global_allocator]
static ALLOCATOR: dekabes::CountingAllocator = dekabes::CountingAllocator;

fn main() -> std::process::ExitCode {
    dekabes::cli_main()
}
