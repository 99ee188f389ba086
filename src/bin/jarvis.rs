//! The service.

fn main() -> std::process::ExitCode {
    jarvis::web::document::serve_if_asked()
        .or_else(jarvis::service::memory::focus::serve_if_asked)
        .or_else(jarvis::desktop::x11::serve_if_asked)
        .unwrap_or_else(jarvis::cli::jarvis::main)
}
