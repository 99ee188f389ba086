//! An account in GNOME Online Accounts, whose D-Bus objects are stood in for.

use super::servers::MailServers;
use crate::rig::{JARVIS, Rig};

const ACCOUNT: &str = "/org/gnome/OnlineAccounts/Accounts/account_1";

struct Account;

#[zbus::interface(name = "org.gnome.OnlineAccounts.Account")]
impl Account {
    #[zbus(property)]
    fn id(&self) -> &str {
        "account_1"
    }

    #[zbus(property)]
    fn presentation_identity(&self) -> &str {
        "Ada's mail"
    }
}

/// With the ports of its servers.
struct Mail([u16; 4]);

#[zbus::interface(name = "org.gnome.OnlineAccounts.Mail")]
impl Mail {
    #[zbus(property)]
    fn email_address(&self) -> &str {
        "ada@example.org"
    }

    #[zbus(property)]
    fn imap_user_name(&self) -> &str {
        "ada@example.org"
    }

    #[zbus(property)]
    fn imap_host(&self) -> String {
        format!("127.0.0.1:{}", self.0[1])
    }

    #[zbus(property)]
    fn imap_use_ssl(&self) -> bool {
        true
    }

    #[zbus(property)]
    fn smtp_host(&self) -> String {
        format!("127.0.0.1:{}", self.0[2])
    }

    #[zbus(property)]
    fn smtp_use_ssl(&self) -> bool {
        false
    }
}

struct Tokens;

#[zbus::interface(name = "org.gnome.OnlineAccounts.OAuth2Based")]
impl Tokens {
    fn get_access_token(&self) -> (&str, i32) {
        ("ya29.token", 3600)
    }
}

#[tokio::test]
async fn gnome_gives_the_servers_and_the_token() {
    let rig = Rig::new();
    let servers = MailServers::start(&rig, "ya29.token", b"");
    let bus =
        zbus::connection::Builder::address(&*format!("unix:path={}", rig.path("bus").display()))
            .name("org.gnome.OnlineAccounts")
            .serve_at("/org/gnome/OnlineAccounts", zbus::fdo::ObjectManager)
            .serve_at(ACCOUNT, Account)
            .serve_at(ACCOUNT, Mail(servers.ports))
            .serve_at(ACCOUNT, Tokens);
    let _bus = bus.build().await.unwrap();
    let using = move || {
        assert!(rig.connect(&["mail"], &["gnome"]).ok().contains("Ada's mail"));
        let _service = rig.start_with(&mut rig.trusting(JARVIS));
        rig.play("any new mail -> You have no unread mail.");
        assert!(!rig.path(".config/jarvis/keys").exists());
    };
    tokio::task::spawn_blocking(using).await.unwrap();
}
