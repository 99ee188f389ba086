//! Gives freed memory back to the system, of which glibc would keep tens of megabytes.
#![expect(unsafe_code, reason = "the allocator's controls are C functions")]

use std::time::Duration;

use tokio::sync::watch;

use crate::conversation::State;
use crate::frontend::Snapshot;

/// Checking a sound for the wake word, a typed turn and a task all take memory while Jarvis is idle.
const BETWEEN_TRIMS: Duration = Duration::from_secs(2);

/// Has all threads share one heap, since only the first heap can be shrunk. Call it before any start.
pub fn share() {
    // SAFETY: it takes no pointer.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
}

/// Does it now.
pub fn trim() {
    // SAFETY: it takes no pointer, and may be called from any thread.
    unsafe { libc::malloc_trim(0) };
}

/// Ends only if the service does.
pub async fn trim_when_idle(mut snapshot: watch::Receiver<Snapshot>) -> anyhow::Result<()> {
    loop {
        trim();
        let busy = snapshot.wait_for(|now| now.state != State::Idle);
        tokio::time::timeout(BETWEEN_TRIMS, busy).await.ok();
        snapshot.wait_for(|now| now.state == State::Idle).await?;
    }
}
