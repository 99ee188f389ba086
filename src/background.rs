//! Work that must never slow hearing or speaking.

/// Such a thread gets a tenth of a core that another wants, which still lets it finish.
const NICENESS: i32 = 10;
/// Readers of markup recurse.
const STACK_BYTES: usize = 16 << 20;

/// Runs `work` at low priority, on a thread of its own that the program's exit does not wait for.
/// There is no result if it panics, or if no thread can be started.
pub async fn run<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let (sender, result) = tokio::sync::oneshot::channel();
    let thread = std::thread::Builder::new().name("background".into()).stack_size(STACK_BYTES);
    let run = move || {
        stand_back();
        sender.send(work()).is_ok()
    };
    thread.spawn(run).ok()?;
    result.await.ok()
}

/// Lowers the priority of the calling thread, which cannot raise it again.
pub fn stand_back() {
    rustix::process::setpriority_process(Some(rustix::thread::gettid()), NICENESS).ok();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn only_the_work_loses_priority() {
        let niceness = || rustix::process::getpriority_process(None).unwrap();
        let before = niceness();
        assert_eq!((run(niceness).await, niceness()), (Some(NICENESS.max(before)), before));
    }
}
