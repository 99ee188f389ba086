//! The command line client.

fn main() -> std::process::ExitCode {
    jarvis::cli::jarvisctl::main()
}
