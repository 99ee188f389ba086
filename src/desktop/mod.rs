//! The user's desktop, through its own interfaces.

pub mod keys;

/// The name of Jarvis's desktop entry, by which the portals know it.
pub const APP_ID: &str = "org.jarvis.Assistant";

/// A connection of its own to the portals, since they must be told who is calling before any call.
pub async fn portals() -> zbus::Result<zbus::Connection> {
    let connection = zbus::Connection::session().await?;
    let id = APP_ID.try_into().expect("it is a valid id");
    // Portals before 1.19.4 have no registry, and need none.
    ashpd::register_host_app_with_connection(connection.clone(), id).await.ok();
    Ok(connection)
}
