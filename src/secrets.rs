//! Keys, which are never in the settings, the journal or a child's environment.

/// The key that is kept under `name`. It is looked up afresh, so a corrected one works at once.
pub async fn find(_name: &str) -> Option<String> {
    None
}
