//! What a model is told of a tool.

use serde_json::Value;

use super::Description;
use crate::llm::ToolSpec;

const LONGEST_PURPOSE: usize = 300;

/// Those of `all` that have one of these `names`.
pub fn named(all: Vec<Description>, names: &[String]) -> Vec<ToolSpec> {
    all.into_iter().filter(|tool| names.contains(&tool.name)).map(brief).collect()
}

/// Without what tells a model nothing.
pub fn brief(Description { name, mut purpose, mut schema, .. }: Description) -> ToolSpec {
    purpose.truncate(purpose.floor_char_boundary(LONGEST_PURPOSE));
    if let Some(schema) = schema.as_object_mut() {
        schema.retain(|key, _| !["$schema", "title", "description"].contains(&key.as_str()));
        schema.entry("properties").or_insert(Value::Object(Default::default()));
    }
    let arguments =
        schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten();
    for argument in arguments.filter_map(|(_, argument)| argument.as_object_mut()) {
        argument.retain(|key, _| !["format", "title", "minimum"].contains(&key.as_str()));
        // That an argument may be left out is already said by `required`.
        if let Some([kind, null]) =
            argument.get("type").and_then(Value::as_array).map(Vec::as_slice)
            && null == "null"
        {
            argument["type"] = kind.clone();
            argument
                .get_mut("enum")
                .and_then(Value::as_array_mut)
                .map(|values| values.pop_if(|last| last.is_null()));
        }
    }
    ToolSpec { name, purpose, schema }
}
