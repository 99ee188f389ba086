//! The accounts that the user has added to GNOME Online Accounts.

use zbus::Connection;
use zbus::fdo::ObjectManagerProxy;

use super::login::Secret;
use super::{Result, Service, Trouble};

const NAME: &str = "org.gnome.OnlineAccounts";
const ROOT: &str = "/org/gnome/OnlineAccounts";

/// An account that offers a service.
pub struct Offer {
    pub id: String,
    /// What GNOME's settings show it as.
    pub label: String,
    pub user: String,
    /// The mail address and the IMAP and SMTP servers, or else only a DAV server.
    pub addresses: Vec<String>,
}

/// There are none where GNOME Online Accounts does not run.
pub async fn offers(bus: &Connection, service: Service) -> Vec<Offer> {
    let objects = async {
        let manager = ObjectManagerProxy::builder(bus).destination(NAME).path(ROOT).build().await;
        manager.ok()?.get_managed_objects().await.ok()
    };
    let mut offers = Vec::new();
    for interfaces in objects.await.unwrap_or_default().values() {
        let value = |interface: &str, property: &str| {
            let name = format!("{NAME}.{interface}");
            let (_, properties) = interfaces.iter().find(|(own, _)| own.as_str() == name)?;
            properties.get(property)?.try_clone().ok()
        };
        let text = |interface, property| String::try_from(value(interface, property)?).ok();
        let server = |scheme: &str, host, has_tls| {
            let has_tls = bool::try_from(value("Mail", has_tls)?).ok()?;
            Some(format!("{scheme}{}://{}", if has_tls { "s" } else { "" }, text("Mail", host)?))
        };
        let offer = || {
            let identity = || text("Account", "Identity");
            let (user, addresses) = match service {
                Service::Mail => {
                    let imap = server("imap", "ImapHost", "ImapUseSsl")?;
                    let smtp = server("smtp", "SmtpHost", "SmtpUseSsl")?;
                    (text("Mail", "ImapUserName")?, vec![text("Mail", "EmailAddress")?, imap, smtp])
                }
                Service::Calendar => (identity()?, vec![text("Calendar", "Uri")?]),
                _ => (identity()?, vec![text("Contacts", "Uri")?]),
            };
            let (id, label) = (text("Account", "Id")?, text("Account", "PresentationIdentity")?);
            Some(Offer { id, label, user, addresses })
        };
        offers.extend(offer());
    }
    offers.sort_by(|one, other| one.label.cmp(&other.label));
    offers
}

/// GNOME renews a token itself, so none is kept here.
pub async fn secret(bus: &Connection, account: &str, service: Service) -> Result<Secret> {
    let path = format!("{ROOT}/Accounts/{account}");
    let (tokens, passwords) = (format!("{NAME}.OAuth2Based"), format!("{NAME}.PasswordBased"));
    let token = bus.call_method(Some(NAME), &*path, Some(&*tokens), "GetAccessToken", &()).await;
    if let Ok((token, _lifetime)) = token.and_then(|got| got.body().deserialize::<(String, i32)>())
    {
        return Ok(Secret::Token(token));
    }
    let id = (if service == Service::Mail { "imap-password" } else { "password" },);
    let password = bus.call_method(Some(NAME), &*path, Some(&*passwords), "GetPassword", &id).await;
    let password = password.and_then(|got| got.body().deserialize::<String>());
    password.map(Secret::Password).map_err(|_| Trouble::NoKey)
}
