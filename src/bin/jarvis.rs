//! The service.

fn main() -> std::process::ExitCode {
    jarvis::web::pdf::serve_if_asked().unwrap_or_else(jarvis::cli::jarvis::main)
}
