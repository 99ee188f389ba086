//! Tools for a model whose server cannot tell it of them: described in words, called in words.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::draft::Fragment;
use super::tags::{CALL, RESULT};
use super::{Answer, Message, Prompt, ToolCall, ToolSpec};

/// It comes before the list, which changes, so that it stays in the server's cache.
const INSTRUCTIONS: &str = "To use a tool, reply with only \
    <tool_call>[{\"name\": \"tool name\", \"arguments\": {\"argument\": \"value\"}}]</tool_call>\n\
    If no tool is needed, or you have its response, answer in plain words.\n\
    Tools (? marks an optional argument):";

static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""name"\s*:\s*"([^"]+)""#).expect("the pattern is valid"));

/// `prompt` with its tools at the end of the system text, and its calls and results as messages.
pub fn in_words(prompt: &Prompt) -> Prompt {
    let mut system = prompt.system.clone();
    if !prompt.tools.is_empty() {
        let lines: Vec<String> = prompt.tools.iter().map(line).collect();
        system = format!("{system}\n\n{INSTRUCTIONS}\n{}", lines.join("\n"));
    }
    Prompt { system, messages: prompt.messages.iter().map(plain).collect(), tools: vec![] }
}

fn plain(message: &Message) -> Message {
    let written = |call: &ToolCall| {
        format!(r#"{{"name": {}, "arguments": {}}}"#, Value::from(&*call.name), call.arguments)
    };
    match message {
        Message::Model(Answer { text, calls }) if !calls.is_empty() => {
            let calls = calls.iter().map(written).collect::<Vec<_>>().join(", ");
            let text = format!("{text}{}[{calls}]{}", CALL.0, CALL.1);
            Message::Model(Answer { text, calls: vec![] })
        }
        Message::Result { name, content, .. } => {
            // Outside text must not close the tag and go on as the user.
            let content = content.replace("</", "< /");
            Message::User(format!("{}{name}: {content}{}", RESULT.0, RESULT.1))
        }
        other => other.clone(),
    }
}

/// It is laid out as a call, because a small model copies whatever form it is shown.
fn line(ToolSpec { name, purpose, schema }: &ToolSpec) -> String {
    let purpose = purpose.trim_end_matches('.');
    let line = format!(r#"{purpose}: {{"name": "{name}", "arguments": {{{}}}}}"#, fields(schema));
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The required ones come first, and only they are explained.
fn fields(schema: &Value) -> String {
    let required = |name: &str| list(&schema["required"]).iter().any(|needed| needed == name);
    let mut fields: Vec<_> = schema["properties"].as_object().into_iter().flatten().collect();
    fields.sort_by_key(|(name, _)| !required(name));
    let field = |(name, field): (&String, &Value)| match field["description"].as_str() {
        _ if !required(name) => format!("\"{name}\"?: {}", kind(field)),
        Some(meaning) => format!("\"{name}\": {} ({})", kind(field), meaning.trim_end_matches('.')),
        None => format!("\"{name}\": {}", kind(field)),
    };
    fields.into_iter().map(field).collect::<Vec<_>>().join(", ")
}

fn kind(schema: &Value) -> String {
    let values = ["enum", "const"].iter().flat_map(|key| list(&schema[key])).map(Value::to_string);
    let choices = ["oneOf", "anyOf"].iter().flat_map(|key| list(&schema[key])).map(kind);
    let mut kinds: Vec<String> = values.chain(choices).collect();
    if kinds.is_empty() {
        kinds.extend(list(&schema["type"]).iter().filter_map(Value::as_str).map(
            |name| match name {
                "array" => format!("[{}]", kind(&schema["items"])),
                "object" => format!("{{{}}}", fields(schema)),
                name => name.into(),
            },
        ));
    }
    if kinds.is_empty() {
        return "any".into();
    }
    kinds.retain(|kind| !["null", ""].contains(&kind.as_str()));
    kinds.join("|")
}

/// The items of an array, or anything else as the only item.
fn list(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}

/// The calls that were written between tags. Broken JSON that names a tool becomes a call with
/// that text as its arguments, so that the model can be told of its mistake.
pub fn tagged_calls(text: &str) -> Vec<Fragment> {
    let values = serde_json::Deserializer::from_str(unfenced(text)).into_iter::<Value>();
    let values: Vec<Value> = values.map_while(Result::ok).collect();
    if !values.is_empty() {
        return values.iter().flat_map(list).filter_map(call).collect();
    }
    let named = NAME.captures(text).map(|found| found[1].to_owned());
    Vec::from_iter(named.map(|name| Fragment {
        name,
        arguments: text.into(),
        ..Fragment::default()
    }))
}

/// The calls in `text`, if it is nothing but calls.
pub fn bare_calls(text: &str) -> Option<Vec<Fragment>> {
    list(&serde_json::from_str(unfenced(text)).ok()?).iter().map(call).collect()
}

/// Whether an answer that starts with `opening` may turn out to be nothing but calls.
pub fn may_be_bare_call(opening: &str) -> bool {
    let json = unfenced(opening);
    let json = json.trim_prefix('[').trim_start();
    "```json".starts_with(opening) || ["", "]"].contains(&json) || json.starts_with('{')
}

fn unfenced(text: &str) -> &str {
    let text = text.trim();
    text.trim_prefix("```json").trim_matches('`').trim()
}

fn call(value: &Value) -> Option<Fragment> {
    let arguments = value.get("arguments").unwrap_or(&value["parameters"]);
    let name = value.get("name").filter(|name| name.is_string())?;
    Some(Fragment::new(&Value::Null, &Value::Null, name, arguments))
}
