//! The command line client.

fn main() -> std::process::ExitCode {
    jarvis::web::document::serve_if_asked().unwrap_or_else(jarvis::cli::jarvisctl::main)
}
