//! Dovecot, an SMTP server, Radicale and Mosquitto, each on loopback and in a folder of its own.

use std::fs;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::json;
use tempfile::TempDir;

use super::CERTIFICATE;
use super::api::Api;
use crate::rig::{Process, Ran, Rig, eventually, python};

pub const PASSWORD: &str = "correct horse \"battery\"";

const DOVECOT: &str = "/usr/sbin/dovecot";

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

pub fn script(name: &str) -> String {
    format!("{}/tests/jarvis/connections/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Starts a server, and waits until it listens.
pub fn listening(command: &mut Command, port: u16) -> Process {
    let process = Process::spawn(command.stdout(Stdio::null()).stderr(Stdio::null()));
    eventually(&format!("{command:?} listens"), || TcpStream::connect(("127.0.0.1", port)).is_ok());
    process
}

/// Started as root, these servers go on as another user.
fn open_folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
    folder
}

/// Writes a `certificate` for 127.0.0.1 and its `key` to `folder`, and returns the first.
pub fn certify(folder: &Path) -> String {
    let own = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    fs::write(folder.join("certificate"), own.cert.pem()).unwrap();
    fs::write(folder.join("key"), own.signing_key.serialize_pem()).unwrap();
    own.cert.pem()
}

/// The settings that differ between Dovecot 2.3, which takes a token for a password, and 2.4, which
/// asks the server at `tokens`.
fn dovecot_dialect(at: &Path, owner: &str, owners: &str, tokens: &str) -> String {
    let version = Ran::of(Command::new(DOVECOT).arg("--version"), b"").ok();
    let at = at.display();
    if version.starts_with("2.3") {
        return format!(
            "ssl_cert = <{at}/certificate\nssl_key = <{at}/key
            mail_location = mbox:{at}/mail:INBOX={at}/inbox
            passdb {{\n driver = passwd-file\n args = {at}/users\n}}
            userdb {{\n driver = static\n args = uid={owner} gid={owners} home={at}\n}}"
        );
    }
    format!(
        "dovecot_config_version = 2.4.0\ndovecot_storage_version = 2.4.0
        ssl_server_cert_file = {at}/certificate\nssl_server_key_file = {at}/key
        mail_driver = mbox\nmail_path = {at}/mail\nmail_inbox_path = {at}/inbox
        oauth2 {{\n introspection_mode = post\n introspection_url = {tokens}\n username_attribute = email\n}}
        passdb passwd-file {{\n passwd_file_path = {at}/users\n}}
        userdb static {{\n fields {{\n uid = {owner}\n gid = {owners}\n home = {at}\n}}\n}}"
    )
}

pub struct MailServers {
    /// IMAP and then SMTP, each with STARTTLS and with TLS.
    pub ports: [u16; 4],
    pub dovecot: Option<Process>,
    _smtp: Process,
    folder: TempDir,
}

impl MailServers {
    /// The inbox of ada@example.org is `mbox`. The rig comes to trust their certificate.
    pub fn start(rig: &Rig, password: &str, mbox: &[u8]) -> Self {
        let (folder, ports) = (open_folder(), [(); 4].map(|()| free_port()));
        let (at, [imap, imaps, smtp, smtps]) = (folder.path().display(), ports);
        let path = |name: &str| folder.path().join(name);
        rig.write(CERTIFICATE, certify(folder.path()));
        let id = |flag| Ran::of(Command::new("id").arg(flag), b"").ok().trim().to_owned();
        let [login, inner, group, owner, owners] = match &*id("-u") {
            "0" => ["dovenull", "dovecot", "dovecot", "nobody", "nogroup"].map(String::from),
            _ => ["-un", "-un", "-gn", "-un", "-gn"].map(id),
        };
        let good = password.to_owned();
        let tokens = Api::start(move |request| match request.fields["token"] == good {
            true => Some((200, json!({"active": true, "email": "ada@example.org"}))),
            false => Some((401, json!({"active": false}))),
        });
        let dialect = dovecot_dialect(folder.path(), &owner, &owners, &tokens.address);
        let config = format!(
            "{dialect}
            base_dir = {at}/run\nstate_dir = {at}/state\nlog_path = {at}/log\nlisten = 127.0.0.1\nprotocols = imap
            default_login_user = {login}\ndefault_internal_user = {inner}\ndefault_internal_group = {group}
            auth_mechanisms = plain xoauth2\nauth_failure_delay = 0\nfirst_valid_uid = 1
            mail_fsync = never\nmbox_write_locks = fcntl
            service anvil {{\n chroot =\n unix_listener anvil-auth-penalty {{\n mode = 0\n}}\n}}
            service imap-login {{\n chroot =
            inet_listener imap {{\n port = {imap}\n}}\ninet_listener imaps {{\n port = {imaps}\n}}\n}}\n"
        );
        fs::write(path("config"), config).unwrap();
        fs::write(path("users"), format!("ada@example.org:{{PLAIN}}{password}\n")).unwrap();
        fs::write(path("inbox"), mbox).unwrap();
        fs::set_permissions(path("inbox"), fs::Permissions::from_mode(0o666)).unwrap();
        fs::create_dir(path("out")).unwrap();
        let dovecot = listening(Command::new(DOVECOT).arg("-Fc").arg(path("config")), imaps);
        let mut command = Command::new(python());
        command
            .args([script("smtp.py"), smtp.to_string(), smtps.to_string()])
            .args(["out", "certificate", "key"].map(path));
        let _smtp = listening(command.arg(password), smtps);
        Self { ports, dovecot: Some(dovecot), _smtp, folder }
    }

    /// Has Dovecot index the inbox, as a server in use has long since done.
    pub fn index(&self, password: &str) {
        let mut server = TcpStream::connect(("127.0.0.1", self.ports[0])).unwrap();
        write!(server, "1 LOGIN ada@example.org {password}\r\n2 SELECT INBOX\r\n3 LOGOUT\r\n")
            .unwrap();
        server.read_to_end(&mut Vec::new()).unwrap();
    }

    pub fn addresses(&self) -> [String; 4] {
        let schemes = ["imap", "imaps", "smtp", "smtps"];
        std::array::from_fn(|at| format!("{}://127.0.0.1:{}", schemes[at], self.ports[at]))
    }

    /// What the SMTP server has taken, in order: each is a line of recipients, and then the message.
    pub fn sent(&self) -> Vec<String> {
        let mut files: Vec<PathBuf> = self
            .folder
            .path()
            .join("out")
            .read_dir()
            .unwrap()
            .map(|one| one.unwrap().path())
            .collect();
        files.sort();
        files.iter().map(|file| fs::read_to_string(file).unwrap()).collect()
    }

    /// A file of Dovecot's, such as "log" or "mail/Sent".
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap_or_default()
    }
}

impl Drop for MailServers {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("Dovecot's log:\n{}", self.read("log"));
        }
        // It has children to stop.
        self.dovecot.take().map(Process::terminate);
    }
}

/// Its user "ada" has the calendars Home and Work, the task list Tasks, and an address book.
pub struct Radicale {
    pub address: String,
    _process: Process,
    _folder: TempDir,
}

impl Radicale {
    pub fn start() -> Self {
        let (folder, port) = (tempfile::tempdir().unwrap(), free_port());
        let at = folder.path().display();
        let config = format!(
            "[server]\nhosts = 127.0.0.1:{port}\n[storage]\nfilesystem_folder = {at}/data\n\
             [auth]\ntype = htpasswd\nhtpasswd_filename = {at}/users\nhtpasswd_encryption = plain\ndelay = 0\n"
        );
        fs::write(folder.path().join("config"), config).unwrap();
        fs::write(folder.path().join("users"), "ada:secret\n").unwrap();
        let _process = listening(
            Command::new(python()).args(["-m", "radicale", "-C", &format!("{at}/config")]),
            port,
        );
        let server =
            Self { address: format!("http://127.0.0.1:{port}"), _process, _folder: folder };
        for (name, component) in [("Home", "VEVENT"), ("Work", "VEVENT"), ("Tasks", "VTODO")] {
            let body = format!(
                r#"<C:mkcalendar xmlns="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav"><set><prop>
                <displayname>{name}</displayname><C:supported-calendar-component-set><C:comp name="{component}"/>
                </C:supported-calendar-component-set></prop></set></C:mkcalendar>"#
            );
            server.request("MKCALENDAR", &format!("{name}/"), &body);
        }
        let book = r#"<mkcol xmlns="DAV:" xmlns:A="urn:ietf:params:xml:ns:carddav"><set><prop>
            <resourcetype><collection/><A:addressbook/></resourcetype></prop></set></mkcol>"#;
        server.request("MKCOL", "People/", book);
        server
    }

    /// `path` is below the user's own. It must succeed.
    #[track_caller]
    pub fn request(&self, method: &str, path: &str, body: &str) -> String {
        let mut server = TcpStream::connect(self.address.trim_start_matches("http://")).unwrap();
        let head =
            format!("Authorization: Basic YWRhOnNlY3JldA==\r\nContent-Length: {}", body.len());
        write!(server, "{method} /ada/{path} HTTP/1.0\r\n{head}\r\n\r\n{body}").unwrap();
        let mut answer = String::new();
        server.read_to_string(&mut answer).unwrap();
        assert!(answer.starts_with("HTTP/1.0 20"), "{answer}");
        answer
    }

    /// Connects its calendars, with Work for new events and Tasks for the to-do list.
    pub fn connect(&self, rig: &Rig, subscriptions: &[&str]) {
        let answers =
            [&["password", &self.address, "ada", "secret", "Work", "Tasks"], subscriptions, &[""]];
        rig.connect(&["calendar"], &answers.concat()).ok();
    }
}

pub struct Mosquitto {
    pub port: u16,
    pub tls_port: u16,
    pub certificate: String,
    pub process: Option<Process>,
    folder: TempDir,
}

impl Mosquitto {
    /// It lets anyone in, and checks the password of its user "ada".
    pub fn start() -> Self {
        let (folder, port, tls_port) = (open_folder(), free_port(), free_port());
        let certificate = certify(folder.path());
        let mut broker = Self { port, tls_port, certificate, process: None, folder };
        let users = broker.folder.path().join("users");
        Ran::of(
            Command::new("mosquitto_passwd").args(["-c", "-b"]).arg(&users).args(["ada", PASSWORD]),
            b"",
        )
        .ok();
        fs::set_permissions(&users, fs::Permissions::from_mode(0o644)).unwrap();
        let at = broker.folder.path().display();
        let config = format!(
            "allow_anonymous true\npassword_file {at}/users\nlistener {tls_port} 127.0.0.1\n\
             certfile {at}/certificate\nkeyfile {at}/key\nlistener {port} 127.0.0.1\n"
        );
        fs::write(broker.folder.path().join("config"), config).unwrap();
        broker.restart();
        broker
    }

    pub fn restart(&mut self) {
        self.process = None;
        let mut command = Command::new("/usr/sbin/mosquitto");
        self.process =
            Some(listening(command.arg("-c").arg(self.folder.path().join("config")), self.port));
    }

    pub fn address(&self) -> String {
        format!("mqtt://127.0.0.1:{}", self.port)
    }

    /// `mosquitto_pub` or `mosquitto_sub`.
    pub fn client(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.args(["-h", "127.0.0.1", "-p", &self.port.to_string()]);
        command
    }
}
