//! The service.

fn main() -> std::process::ExitCode {
    jarvis::cli::jarvis::main()
}
