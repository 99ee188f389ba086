//! Sends the log to the journal, with its fields, or to the terminal.

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

pub fn start() {
    let level = std::env::var("JARVIS_LOG")
        .ok()
        .and_then(|level| level.parse().ok())
        .unwrap_or(LevelFilter::INFO);
    let journal =
        stderr_is_the_journal().then(tracing_journald::layer).and_then(Result::ok).map(|layer| {
            // By default a journal priority is one step more urgent than its level's name.
            let priorities = tracing_journald::PriorityMappings {
                info: tracing_journald::Priority::Informational,
                debug: tracing_journald::Priority::Debug,
                ..Default::default()
            };
            layer.with_field_prefix(None).with_priority_mappings(priorities)
        });
    let terminal = journal.is_none().then(|| {
        let layer =
            tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false);
        layer.log_internal_errors(false).with_ansi(false)
    });
    let ours = Targets::new().with_target("jarvis", level).with_default(LevelFilter::WARN);
    tracing_subscriber::registry().with(ours).with(journal).with(terminal).init();
}

/// The variable alone is not enough, because a terminal started by systemd passes it on.
fn stderr_is_the_journal() -> bool {
    let stream =
        rustix::fs::fstat(std::io::stderr()).map(|file| format!("{}:{}", file.st_dev, file.st_ino));
    stream.is_ok_and(|stream| std::env::var("JOURNAL_STREAM") == Ok(stream))
}
