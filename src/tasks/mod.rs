//! Work that goes on in the background: what a task is, who may do it, and each step of doing it.
//!
//! Models and the web are reached only through [`Means`]. `service::tasks` supplies those, and
//! keeps the queue.

pub mod agents;
mod author;
mod browse;
#[doc(hidden)]
pub mod evidence;
mod folder;
mod general;
pub mod grant;
mod monitor;
mod order;
mod report;
mod research;
mod task;
#[cfg(test)]
mod tests;
pub mod verify;
mod work;

pub use self::folder::Folder;
pub use self::order::Order;
#[doc(hidden)]
pub use self::research::replies;
pub use self::task::{Awaited, Budget, State, Task, Told, Whose};
pub use self::work::{Ending, Halt, Means, Model, NoAnswer, Setback, Work, Workplace};
