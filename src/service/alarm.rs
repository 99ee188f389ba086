//! Waits for a moment on the wall clock. Unlike tokio's timers, it counts time spent suspended.

use std::io;
use std::os::fd::OwnedFd;

use chrono::{DateTime, Utc};
use rustix::time::{
    Itimerspec, TimerfdClockId, TimerfdFlags, TimerfdTimerFlags, Timespec, timerfd_create,
    timerfd_settime,
};
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;

pub struct Alarm(AsyncFd<OwnedFd>);

/// Why a wait ended.
pub enum Woken {
    OnTime,
    /// That includes waking from suspend.
    ClockSet,
}

impl Alarm {
    #[expect(unsafe_code, reason = "tokio has no safe way to wait on a descriptor")]
    pub fn new() -> io::Result<Self> {
        let timer = timerfd_create(
            TimerfdClockId::Realtime,
            TimerfdFlags::NONBLOCK | TimerfdFlags::CLOEXEC,
        )?;
        // SAFETY: the descriptor is owned, so it stays open and the same until it is dropped.
        Ok(Self(unsafe { AsyncFd::register_with_interest(timer, Interest::READABLE) }?))
    }

    /// Returns at `moment` or when the clock is set. With no moment, it never returns.
    pub async fn wait(&self, moment: Option<DateTime<Utc>>) -> io::Result<Woken> {
        let Some(moment) = moment else { return std::future::pending().await };
        let it_value = Timespec {
            tv_sec: moment.timestamp(),
            tv_nsec: moment.timestamp_subsec_nanos().into(),
        };
        let flags = TimerfdTimerFlags::ABSTIME | TimerfdTimerFlags::CANCEL_ON_SET;
        let rang = async {
            timerfd_settime(
                self.0.get_ref(),
                flags,
                &Itimerspec { it_value, it_interval: Timespec::default() },
            )?;
            self.0
                .async_io(Interest::READABLE, |timer| Ok(rustix::io::read(timer, &mut [0; 8])?))
                .await
        };
        match rang.await {
            Err(error)
                if error.raw_os_error() == Some(rustix::io::Errno::CANCELED.raw_os_error()) =>
            {
                Ok(Woken::ClockSet)
            }
            outcome => outcome.map(|_| Woken::OnTime),
        }
    }
}
