//! Long-lived threads that are restarted if they panic, and noticed if they hang.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread::{self, Thread};
use std::time::Duration;

/// How a part is doing.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// It works, using this.
    Working(String),
    /// This is wrong, but the part may still be used.
    Impaired(String),
    /// It cannot be used, for this reason.
    Broken(String),
}

impl Condition {
    /// Whether nothing is wrong.
    pub fn is_working(&self) -> bool {
        matches!(self, Self::Working(_))
    }

    /// What the part is using, or what is wrong and how to put it right.
    pub fn detail(&self) -> &str {
        let (Self::Working(detail) | Self::Impaired(detail) | Self::Broken(detail)) = self;
        detail
    }
}

/// A thread's sign of life. Resting counts as alive, so an idle thread need not wake to give one.
#[derive(Default)]
pub struct Pulse(AtomicU64);

impl Pulse {
    /// Records a piece of work as finished.
    pub fn beat(&self) {
        self.0.fetch_add(2, Relaxed);
    }

    /// Waits for work with `wait`, for as long as it takes.
    pub fn rest<T>(&self, wait: impl FnOnce() -> T) -> T {
        // The count is odd while resting.
        self.0.fetch_add(1, Relaxed);
        let work = wait();
        self.0.fetch_add(1, Relaxed);
        work
    }
}

/// Sends orders to a worker, and wakes it if it is parked.
pub struct Mailbox<T> {
    orders: mpsc::Sender<T>,
    thread: Thread,
}

impl<T> Clone for Mailbox<T> {
    fn clone(&self) -> Self {
        Self { orders: self.orders.clone(), thread: self.thread.clone() }
    }
}

impl<T> Mailbox<T> {
    /// Never blocks.
    pub fn send(&self, order: T) {
        // A worker ends only once its mailbox is gone.
        self.orders.send(order).ok();
        self.thread.unpark();
    }

    /// The worker's thread, for others that have work for it.
    pub fn thread(&self) -> Thread {
        self.thread.clone()
    }
}

/// The threads under supervision.
#[derive(Default)]
pub struct Workers(Vec<Watched>);

struct Watched {
    name: &'static str,
    pulse: Arc<Pulse>,
    last_seen: Option<u64>,
}

impl Workers {
    /// Runs `work` on a new thread, and again if it panics.
    pub fn spawn<T: Send + 'static>(
        &mut self,
        name: &'static str,
        mut work: impl FnMut(&mpsc::Receiver<T>, &Pulse) + Send + 'static,
    ) -> Mailbox<T> {
        let ((orders, inbox), pulse) = (mpsc::channel(), Arc::new(Pulse::default()));
        self.0.push(Watched { name, pulse: pulse.clone(), last_seen: None });
        let supervise = move || {
            while catch_unwind(AssertUnwindSafe(|| work(&inbox, &pulse))).is_err() {
                tracing::error!(part = name, "the {name} thread failed and will start again");
                pulse.rest(|| thread::sleep(Duration::from_secs(1)));
            }
        };
        let handle = thread::Builder::new()
            .name(name.into())
            .spawn(supervise)
            .expect("a thread can be started");
        Mailbox { orders, thread: handle.thread().clone() }
    }

    /// The threads that have been on one piece of work ever since this was last called.
    pub fn stuck(&mut self) -> Vec<&'static str> {
        let check = |worker: &mut Watched| {
            let count = worker.pulse.0.load(Relaxed);
            (worker.last_seen.replace(count) == Some(count) && count.is_multiple_of(2))
                .then_some(worker.name)
        };
        self.0.iter_mut().filter_map(check).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn block(ready: &mpsc::Sender<()>, orders: &mpsc::Receiver<()>) {
        ready.send(()).unwrap();
        orders.recv().ok();
    }

    #[test]
    fn a_hung_thread_is_stuck_and_a_resting_one_is_not() {
        let (mut workers, (ready, started)) = (Workers::default(), mpsc::channel());
        let also_ready = ready.clone();
        let _hung = workers.spawn::<()>("hung", move |orders, _| block(&ready, orders));
        let _resting = workers.spawn::<()>("resting", move |orders, pulse| {
            pulse.rest(|| block(&also_ready, orders));
        });
        assert_eq!(started.iter().take(2).count(), 2);
        assert_eq!([workers.stuck(), workers.stuck()], [vec![], vec!["hung"]]);
    }

    #[test]
    fn a_thread_that_panics_takes_its_next_order() {
        let (done, results) = mpsc::channel();
        let worker = Workers::default().spawn("divider", move |orders, _| {
            orders.iter().for_each(|divisor: u32| done.send(6 / divisor).unwrap());
        });
        worker.send(0);
        worker.send(2);
        assert_eq!(results.recv(), Ok(3));
    }
}
