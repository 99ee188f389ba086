//! What a model may ask of the browser. The comments on these are what it is told.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::llm::{ToolCall, ToolSpec};
use crate::tools::{self, Description, Effect};

const AREA: &str = "page.";

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Opens an address.
    Go { url: String },
    /// Clicks a control by its number; a link to a file downloads it. Set pause to have the user confirm first.
    Click { control: usize, pause: Option<bool> },
    /// Replaces the text in a field, and perhaps presses Enter.
    Type { control: usize, text: String, enter: Option<bool> },
    /// Chooses an option in a select.
    Select { control: usize, option: String },
    /// Puts a saved detail or file of the user's, by its name, into a field, select or file control.
    Fill { control: usize, saved: String },
    /// Shows the next part of the page, or the part with this number, or the next that has these words.
    Scroll { part: Option<usize>, words: Option<String> },
    /// Changes to the tab with this number.
    Tab { number: usize },
    /// Goes back a page.
    Back {},
    /// Waits a moment for the page.
    Wait {},
    /// Keeps a finding, since earlier pages are forgotten.
    Note { text: String },
    /// Asks the user for a missing detail, or to sign in or solve a CAPTCHA, and waits.
    Ask { question: String },
}

impl Action {
    /// A tool for each.
    pub fn specs() -> Vec<ToolSpec> {
        let all = schemars::schema_for!(Self).to_value();
        let spec = |variant: &serde_json::Value| {
            let (name, schema) = variant["properties"].as_object()?.iter().next()?;
            let (name, purpose) =
                (format!("{AREA}{name}"), variant["description"].as_str()?.into());
            Some(tools::brief(Description {
                name,
                purpose,
                effect: Effect::Unknown,
                schema: schema.clone(),
            }))
        };
        all["oneOf"].as_array().into_iter().flatten().filter_map(spec).collect()
    }

    pub fn read(call: &ToolCall) -> serde_json::Result<Self> {
        let name = call.name.trim_prefix(AREA);
        serde_json::from_value(json!({name: tools::Call::from(call).arguments}))
    }
}
