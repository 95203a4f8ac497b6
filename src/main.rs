//! The `doorsrv` command.

fn main() -> std::process::ExitCode {
    doorsrv::cli::main()
}
