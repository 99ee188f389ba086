//! Asks rtkit to favour an audio thread, so that inference on every core cannot starve it.

/// The most that rtkit grants by default. Unlike real-time scheduling, it cannot get us killed.
const NICENESS: i32 = -11;

/// Asks on behalf of the calling thread, without waiting for the answer.
pub fn raise(runtime: &tokio::runtime::Handle) {
    let thread = rustix::thread::gettid().as_raw_nonzero().get() as u64;
    runtime.spawn(async move {
        if let Err(error) = ask(thread).await {
            tracing::debug!("audio runs at normal priority: {error}");
        }
    });
}

async fn ask(thread: u64) -> zbus::Result<zbus::Message> {
    let name = Some("org.freedesktop.RealtimeKit1");
    let bus = zbus::Connection::system().await?;
    bus.call_method(
        name,
        "/org/freedesktop/RealtimeKit1",
        name,
        "MakeThreadHighPriority",
        &(thread, NICENESS),
    )
    .await
}
