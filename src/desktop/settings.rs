//! The desktop's own settings. A value is the text that the desktop keeps, so that undo is exact.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use reqwest::Url;
use serde::{Deserialize, Serialize};
use zbus::{OwnedVariant, Proxy};

use super::{Session, power, proxy};

const NETWORK_MANAGER: [&str; 3] = [
    "org.freedesktop.NetworkManager",
    "/org/freedesktop/NetworkManager",
    "org.freedesktop.NetworkManager",
];
const DUNST: [&str; 3] =
    ["org.freedesktop.Notifications", "/org/freedesktop/Notifications", "org.dunstproject.cmd0"];
const PLASMA: [&str; 3] = ["org.kde.plasmashell", "/PlasmaShell", "org.kde.PlasmaShell"];
const KDE_QUIET: [&str; 6] =
    ["--file", "plasmanotifyrc", "--group", "DoNotDisturb", "--key", "Until"];

/// Something that can be read and set. This is stored.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Setting {
    /// In percent.
    Brightness,
    DarkMode,
    Wallpaper,
    DoNotDisturb,
    WiFi,
    Bluetooth,
}

/// Where a setting is kept.
enum Place {
    Backlight(PathBuf),
    /// A schema and its keys, whose values are a line each.
    GSettings(&'static str, &'static [&'static str]),
    /// It is on if all these properties are true. The first is the one to set.
    Switch(Proxy<'static>, &'static [&'static str]),
    KdeColours,
    KdeWallpaper,
    KdeQuiet,
}

impl Setting {
    /// What it is called aloud.
    pub fn name(self) -> String {
        crate::say!("setting-name", setting = format!("{self:?}"))
    }

    async fn place(self, session: &Session) -> Result<Place> {
        let (is_kde, is_gnome) = (session.is("KDE"), session.is("GNOME"));
        Ok(match self {
            Self::Brightness => {
                Place::Backlight(backlight().context("the screen has no backlight to set")?)
            }
            Self::WiFi => Place::Switch(
                proxy(&power::system().await?, NETWORK_MANAGER).await?,
                &["WirelessEnabled", "WirelessHardwareEnabled"],
            ),
            Self::Bluetooth => Place::Switch(
                adapter().await.context("there is no Bluetooth adapter")?,
                &["Powered"],
            ),
            Self::DarkMode if is_kde => Place::KdeColours,
            Self::Wallpaper if is_kde => Place::KdeWallpaper,
            Self::DoNotDisturb if is_kde => Place::KdeQuiet,
            Self::DarkMode if is_gnome => {
                Place::GSettings("org.gnome.desktop.interface", &["color-scheme"])
            }
            Self::Wallpaper if is_gnome => Place::GSettings(
                "org.gnome.desktop.background",
                &["picture-uri", "picture-uri-dark"],
            ),
            Self::DoNotDisturb if is_gnome => {
                Place::GSettings("org.gnome.desktop.notifications", &["show-banners"])
            }
            Self::DoNotDisturb if session.is_running(DUNST[0]).await => {
                Place::Switch(session.proxy(DUNST).await?, &["paused"])
            }
            _ => bail!("only GNOME and KDE offer that"),
        })
    }

    /// Its value now.
    pub async fn read(self, session: &Session) -> Result<String> {
        match self.place(session).await? {
            Place::Backlight(device) => Ok((100.0 * number(&device, "brightness")?
                / number(&device, "max_brightness")?)
            .round()
            .to_string()),
            Place::GSettings(schema, keys) => {
                let mut values = Vec::new();
                for key in keys {
                    values.push(session.text("gsettings", &["get", schema, key]).await?);
                }
                Ok(values.join("\n"))
            }
            Place::Switch(proxy, names) => {
                let mut is_on = true;
                for name in names {
                    let value = proxy.get_property::<bool>(name).await.ok();
                    is_on &= value
                        .with_context(|| format!("{} does not offer that", proxy.destination()))?;
                }
                Ok(is_on.to_string())
            }
            Place::KdeColours => {
                let key =
                    ["--group", "General", "--key", "ColorScheme", "--default", "BreezeLight"];
                session.text("kreadconfig6", &key).await
            }
            Place::KdeQuiet => session.text("kreadconfig6", &KDE_QUIET).await,
            Place::KdeWallpaper => {
                let mut all: HashMap<String, OwnedVariant> =
                    session.proxy(PLASMA).await?.call("wallpaper", &0_u32).await?;
                let image = all
                    .remove("Image")
                    .and_then(|image| String::try_from(image).ok())
                    .unwrap_or_default();
                let path = Url::parse(&image).ok().and_then(|url| url.to_file_path().ok());
                Ok(path.map_or(image, |path| path.to_string_lossy().into()))
            }
        }
    }

    /// Sets a value such as [`Self::read`] gives.
    pub async fn write(self, session: &Session, value: &str) -> Result<()> {
        match self.place(session).await? {
            Place::Backlight(device) => {
                // Never 0, at which many screens go black.
                let level = (value.parse::<f64>()? / 100.0 * number(&device, "max_brightness")?)
                    .round()
                    .max(1.0) as u32;
                let name = device.file_name().unwrap_or_default().to_string_lossy();
                power::own_session()
                    .await?
                    .call_method("SetBrightness", &("backlight", name, level))
                    .await?;
            }
            Place::GSettings(schema, keys) => {
                for (key, value) in keys.iter().zip(value.lines()) {
                    session.text("gsettings", &["set", schema, key, value]).await?;
                }
            }
            Place::Switch(proxy, names) => proxy.set_property(names[0], value == "true").await?,
            Place::KdeColours => drop(session.text("plasma-apply-colorscheme", &[value]).await?),
            Place::KdeQuiet => drop(
                session
                    .text("kwriteconfig6", &[&KDE_QUIET[..], &["--notify", value]].concat())
                    .await?,
            ),
            Place::KdeWallpaper => {
                let script = "for (const d of desktops()) { d.wallpaperPlugin = 'org.kde.image'; \
                    d.currentConfigGroup = ['Wallpaper', 'org.kde.image', 'General']; d.writeConfig('Image', image); }";
                let image = Url::from_file_path(value).map_or(value.into(), String::from);
                let script = format!("var image = {}; {script}", serde_json::json!(image));
                session.proxy(PLASMA).await?.call_method("evaluateScript", &script).await?;
            }
        }
        Ok(())
    }

    /// The value that turns it on or off.
    pub fn switched(self, session: &Session, on: bool) -> String {
        let [if_on, if_off] = match self {
            Self::DarkMode if session.is("KDE") => ["BreezeDark", "BreezeLight"],
            Self::DarkMode => ["'prefer-dark'", "'default'"],
            Self::DoNotDisturb if session.is("KDE") => ["2999,1,1,0,0,0", "2000,1,1,0,0,0"],
            Self::DoNotDisturb if session.is("GNOME") => ["false", "true"],
            _ => ["true", "false"],
        };
        if on { if_on } else { if_off }.into()
    }

    /// Whether `value` means on.
    pub fn is_on(self, session: &Session, value: &str) -> bool {
        match self {
            Self::DarkMode => value.to_lowercase().contains("dark"),
            Self::DoNotDisturb if session.is("KDE") => {
                let until = chrono::NaiveDateTime::parse_from_str(value, "%Y,%m,%d,%H,%M,%S%.f");
                until.is_ok_and(|until| until > chrono::Local::now().naive_local())
            }
            _ => value == self.switched(session, true),
        }
    }
}

/// The wallpaper's value for the picture at `path`.
pub fn wallpaper(session: &Session, path: &Path) -> String {
    let address = Url::from_file_path(path).map_or_default(String::from).replace('\'', "%27");
    if session.is("KDE") {
        path.to_string_lossy().into()
    } else {
        format!("'{address}'\n'{address}'")
    }
}

/// The kernel's documentation says to prefer them in this order.
fn backlight() -> Option<PathBuf> {
    let rank = |device: &PathBuf| {
        let kind = std::fs::read_to_string(device.join("type")).unwrap_or_default();
        ["raw", "platform", "firmware"].iter().position(|known| *known == kind.trim())
    };
    Path::new("/sys/class/backlight")
        .read_dir()
        .ok()?
        .flatten()
        .map(|entry| entry.path())
        .max_by_key(rank)
}

fn number(device: &Path, name: &str) -> Result<f64> {
    Ok(std::fs::read_to_string(device.join(name))?.trim().parse()?)
}

async fn adapter() -> Option<Proxy<'static>> {
    const ADAPTER: &str = "org.bluez.Adapter1";
    let bus = power::system().await.ok()?;
    let objects = zbus::fdo::ObjectManagerProxy::new(&bus, "org.bluez", "/")
        .await
        .ok()?
        .get_managed_objects()
        .await
        .ok()?;
    let adapters = objects
        .into_iter()
        .filter(|(_, interfaces)| interfaces.keys().any(|name| *name == ADAPTER));
    let path = adapters.map(|(path, _)| path.to_string()).min()?;
    let builder =
        zbus::proxy::Builder::new(&bus).destination("org.bluez").path(path).interface(ADAPTER);
    builder.cache_properties(zbus::proxy::CacheProperties::No).build().await.ok()
}
