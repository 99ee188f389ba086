//! Searching the web, and reading pages.

use super::Tool;

pub fn tools() -> Vec<Tool> {
    vec![]
}
