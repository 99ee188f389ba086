//! Makes a conversation fit for any server, whichever models took part in it, and its calls fit
//! for the conversation.

use serde_json::{Value, json};

use super::{Answer, Message, Prompt, ToolCall, ToolSpec, address, prompted};
use crate::config::chat::{ModelSettings, ToolStyle};

/// Leaves room for a number within the 64 characters that every protocol allows.
const LONGEST_NAME: usize = 60;
const LONGEST_ID: usize = 40;
/// The only length of id that Mistral accepts.
pub const ID_LENGTH: usize = 9;

/// The translation for one request.
pub struct Wire<'a> {
    prompt: &'a Prompt,
    model: String,
    /// Each tool's own name, and the one that it is sent under.
    names: Vec<(&'a str, String)>,
}

impl<'a> Wire<'a> {
    /// For sending `prompt` to `model`.
    pub fn new(model: &ModelSettings, prompt: &'a Prompt) -> Self {
        let offered = prompt.tools.iter().map(|tool| tool.name.as_str());
        let mut names: Vec<(&str, String)> = Vec::new();
        for own in offered.chain(calls(prompt).map(|call| call.name.as_str())) {
            if names.iter().any(|(known, _)| *known == own) {
                continue;
            }
            let lead = (!own.starts_with(|sign: char| sign.is_ascii_alphabetic())).then_some('_');
            let signs = own.chars().map(|sign| if is_plain(sign) { sign } else { '_' });
            let mut sent: String = lead.into_iter().chain(signs).take(LONGEST_NAME).collect();
            while names.iter().any(|(_, taken)| *taken == sent) {
                sent = format!("{sent}_{}", names.len());
            }
            names.push((own, sent));
        }
        Self { prompt, model: address::identity(model), names }
    }

    /// The prompt with no empty message, and no two in a row from the user.
    pub fn outgoing(&self, style: ToolStyle) -> Prompt {
        let mut prompt = match style {
            ToolStyle::Native => self.native(),
            ToolStyle::Prompt => prompted::in_words(self.prompt),
        };
        prompt.messages.retain(|message| match message {
            Message::User(text) => !text.trim().is_empty(),
            Message::Model(answer) => !answer.text.trim().is_empty() || !answer.calls.is_empty(),
            Message::Result { .. } | Message::Picture(_) => true,
        });
        // Some templates refuse roles that do not alternate.
        prompt.messages.dedup_by(|next, last| match (last, next) {
            (Message::User(last), Message::User(next)) => {
                *last = format!("{last}\n{next}");
                true
            }
            _ => false,
        });
        prompt
    }

    /// Gives `new` calls their tools' own names, and ids that are unique and that any server takes.
    pub fn incoming(&self, new: impl Iterator<Item = ToolCall>) -> Vec<ToolCall> {
        let mut done: Vec<ToolCall> = Vec::new();
        for mut call in new {
            let taken = calls(self.prompt).chain(&done).any(|other| other.id == call.id);
            if taken || !(1..=LONGEST_ID).contains(&call.id.len()) || !call.id.chars().all(is_plain)
            {
                call.id = std::iter::repeat_with(fastrand::alphanumeric).take(ID_LENGTH).collect();
            }
            call.name = self.own_name(&call.name).into();
            if !call.extra.is_null() {
                call.extra = json!({ "model": self.model, "fields": call.extra });
            }
            done.push(call);
        }
        done
    }

    /// Whether any tool is offered.
    pub fn has_tools(&self) -> bool {
        !self.prompt.tools.is_empty()
    }

    /// Whether a tool is offered under `name`, in either of its forms.
    pub fn offers(&self, name: &str) -> bool {
        self.prompt.tools.iter().any(|tool| tool.name == self.own_name(name))
    }

    fn own_name<'b>(&'b self, name: &'b str) -> &'b str {
        self.names.iter().find(|(_, sent)| sent == name).map_or(name, |(own, _)| own)
    }

    fn sent_name(&self, name: &str) -> String {
        self.names.iter().find(|(own, _)| *own == name).map_or(name, |(_, sent)| sent).into()
    }

    fn native(&self) -> Prompt {
        let call = |call: &ToolCall| ToolCall {
            id: call.id.clone(),
            name: self.sent_name(&call.name),
            arguments: if call.arguments.is_object() { call.arguments.clone() } else { json!({}) },
            // One server refuses the fields that another insists on.
            extra: match call.extra["model"] == self.model {
                true => call.extra["fields"].clone(),
                false => Value::Null,
            },
        };
        let message = |message: &Message| match message.clone() {
            Message::Model(Answer { text, calls }) => {
                Message::Model(Answer { text, calls: calls.iter().map(call).collect() })
            }
            Message::Result { id, name, content } => {
                Message::Result { id, name: self.sent_name(&name), content }
            }
            user => user,
        };
        let tool = |tool: &ToolSpec| {
            let mut schema = tool.schema.as_object().cloned().unwrap_or_default();
            schema.remove("$schema");
            schema.insert("type".into(), "object".into());
            schema.entry("properties").or_insert(json!({}));
            let name = self.sent_name(&tool.name);
            ToolSpec { name, purpose: tool.purpose.clone(), schema: schema.into() }
        };
        Prompt {
            system: self.prompt.system.clone(),
            messages: self.prompt.messages.iter().map(message).collect(),
            tools: self.prompt.tools.iter().map(tool).collect(),
        }
    }
}

/// Every call that has been made in `prompt`.
pub fn calls(prompt: &Prompt) -> impl Iterator<Item = &ToolCall> {
    prompt.messages.iter().flat_map(|message| match message {
        Message::Model(answer) => &answer.calls[..],
        _ => &[],
    })
}

fn is_plain(sign: char) -> bool {
    sign.is_ascii_alphanumeric() || "_-".contains(sign)
}
