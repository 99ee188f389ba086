//! Every setting, with its default and its limits. `config/config.toml` documents them for users.

use std::collections::BTreeMap;

use chrono::NaiveTime;
use serde::{Deserialize, Deserializer, Serialize};

use super::browser::{BrowserSettings, CodeSettings};
use super::chat::{McpSettings, ModelSettings, Policy, WebSettings};
pub use super::checks::one_or_more;
use super::checks::*;
use super::desktop::{DesktopSettings, FileSettings};
use super::engines::{LiveSettings, Synthesiser};
use super::hardware::{PanelSettings, RespeakerSettings};
use super::hearing::{ArraySettings, HearingSettings};
use super::http::{DashboardSettings, HttpSettings};
use super::memory::{ActivitySettings, MemorySettings};
use super::network::{RoomSettings, WyomingSettings};
use super::tasks::TaskSettings;

/// The whole settings file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The `[audio]` table.
    pub audio: AudioSettings,
    /// The `[hearing]` table.
    pub hearing: HearingSettings,
    /// The `[array]` table.
    pub array: ArraySettings,
    /// The `[respeaker]` table.
    pub respeaker: RespeakerSettings,
    /// The `[panel]` table.
    pub panel: PanelSettings,
    /// The `[speaking]` table.
    pub speaking: SpeakingSettings,
    /// The `[clock]` table.
    pub clock: ClockSettings,
    /// The `[journal]` table.
    pub journal: JournalSettings,
    /// The `[routines]` table.
    pub routines: RoutineSettings,
    /// The `[tasks]` table.
    pub tasks: TaskSettings,
    /// The `[memory]` table.
    pub memory: MemorySettings,
    /// The `[activity]` table.
    pub activity: ActivitySettings,
    /// The `[desktop]` table.
    pub desktop: DesktopSettings,
    /// The `[files]` table.
    pub files: FileSettings,
    /// The `[http]` table.
    pub http: HttpSettings,
    /// The `[dashboard]` table.
    pub dashboard: DashboardSettings,
    /// The `[live]` table.
    pub live: LiveSettings,
    /// The `[wyoming]` table.
    pub wyoming: WyomingSettings,
    /// The `[room]` table.
    pub room: RoomSettings,
    /// The `[weather]` table.
    pub weather: WeatherSettings,
    /// The `[news]` table.
    pub news: NewsSettings,
    /// The `[[phrases]]` tables.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub phrases: Vec<Phrase>,
    /// The `[[models]]` tables, in the order to try them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub models: Vec<ModelSettings>,
    /// The `[web]` table.
    pub web: WebSettings,
    /// The `[connections]` table.
    #[serde(skip_serializing_if = "super::connections::Connected::is_empty")]
    pub connections: super::connections::Connected,
    /// The `[browser]` table.
    pub browser: BrowserSettings,
    /// The `[code]` table.
    pub code: CodeSettings,
    /// The `[[mcp]]` tables.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mcp: Vec<McpSettings>,
    /// The `[tools]` table: a policy for a tool's name, or for an area.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub tools: BTreeMap<String, Policy>,
}

/// Which devices to use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct AudioSettings {
    /// The microphone.
    #[serde(deserialize_with = "device")]
    pub input: String,
    /// The speaker.
    #[serde(deserialize_with = "device")]
    pub output: String,
}

impl Default for AudioSettings {
    fn default() -> Self {
        Self { input: "default".into(), output: "default".into() }
    }
}

/// How Jarvis sounds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct SpeakingSettings {
    /// The name of a Piper voice.
    #[serde(deserialize_with = "voice")]
    pub voice: String,
    /// A multiple of the voice's own pace.
    #[serde(deserialize_with = "speed")]
    pub speed: f64,
    /// Whether a chime shows that Jarvis is waiting for a request.
    #[serde(deserialize_with = "switch")]
    pub chime: bool,
    /// What makes the sound. Piper stands in for it, and espeak-ng for Piper.
    pub engine: Synthesiser,
    /// That engine's model, or empty for its default.
    pub engine_model: String,
    /// That engine's voice, or empty for its default.
    pub engine_voice: String,
}

impl Default for SpeakingSettings {
    fn default() -> Self {
        let (voice, (engine, engine_model, engine_voice)) =
            ("en_US-ljspeech-medium".into(), Default::default());
        Self { voice, speed: 1.0, chime: true, engine, engine_model, engine_voice }
    }
}

/// How times are given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct ClockSettings {
    /// 12 or 24.
    #[serde(deserialize_with = "hours")]
    pub hours: i64,
}

impl Default for ClockSettings {
    fn default() -> Self {
        Self { hours: 12 }
    }
}

/// What is logged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct JournalSettings {
    /// Whether the user's words and the replies are.
    #[serde(deserialize_with = "switch")]
    pub transcripts: bool,
}

/// When Jarvis keeps quiet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct RoutineSettings {
    /// "22:00-07:00", or empty for none.
    #[serde(deserialize_with = "quiet_hours")]
    pub quiet_hours: String,
}

impl RoutineSettings {
    /// When the quiet hours end, if `time` is within them.
    pub fn quiet_until(&self, time: NaiveTime) -> Option<NaiveTime> {
        let (from, until) = span(&self.quiet_hours)?;
        let within = if from <= until {
            (from..until).contains(&time)
        } else {
            !(until..from).contains(&time)
        };
        within.then_some(until)
    }
}

impl Default for RoutineSettings {
    fn default() -> Self {
        Self { quiet_hours: "22:00-07:00".into() }
    }
}

/// Whose weather, and from where.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct WeatherSettings {
    /// The user's town, or empty to be asked.
    pub city: String,
    /// For temperature and wind.
    #[serde(deserialize_with = "units")]
    pub units: Units,
    /// An Open-Meteo server.
    #[serde(deserialize_with = "address")]
    pub server: String,
    /// An Open-Meteo geocoding server.
    #[serde(deserialize_with = "address")]
    pub geocoder: String,
}

/// A system of measures.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Units {
    /// Celsius and kilometres an hour.
    Metric,
    /// Fahrenheit and miles an hour.
    Imperial,
}

impl Default for WeatherSettings {
    fn default() -> Self {
        Self {
            city: String::new(),
            units: Units::Metric,
            server: "https://api.open-meteo.com".into(),
            geocoder: "https://geocoding-api.open-meteo.com".into(),
        }
    }
}

/// The feeds of each topic. A topic that the user leaves out keeps its default.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NewsSettings(pub BTreeMap<String, Vec<String>>);

impl Default for NewsSettings {
    fn default() -> Self {
        let sections = [
            ("top", "news"),
            ("world", "news/world"),
            ("business", "news/business"),
            ("technology", "news/technology"),
            ("science", "news/science_and_environment"),
            ("sport", "sport"),
        ];
        let feed = |(topic, path): (&str, _)| {
            (topic.into(), vec![format!("https://feeds.bbci.co.uk/{path}/rss.xml")])
        };
        Self(sections.map(feed).into())
    }
}

impl<'de> Deserialize<'de> for NewsSettings {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Feeds(#[serde(deserialize_with = "feeds")] Vec<String>);
        let (mut all, own) = (Self::default(), BTreeMap::<String, Feeds>::deserialize(input)?);
        all.0.extend(own.into_iter().map(|(topic, feeds)| (topic.to_lowercase(), feeds.0)));
        Ok(all)
    }
}

/// Something of the user's own to say, and the call that it makes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct Phrase {
    /// One or more patterns.
    #[serde(deserialize_with = "one_or_more")]
    pub say: Vec<String>,
    /// The tool's name.
    pub tool: String,
    /// The arguments that no slot gives.
    #[serde(default)]
    pub with: serde_json::Map<String, serde_json::Value>,
}
