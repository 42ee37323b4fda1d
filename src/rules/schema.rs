//! The JSON Schema of a rule file, made from the lists that the loader reads.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

use super::RunTable;
use super::keys::{KEYS, action_keys};
use super::packs::{PACKS, PREFIX};
use crate::actions::KINDS;
use crate::select::Target;

/// The schema with which editors complete and check rule files. It is draft 7, which their TOML plugins read.
pub fn schema() -> Value {
    let mut generator = generator();
    let packs = Vec::from_iter(PACKS.iter().map(|(name, _)| format!("{PREFIX}{name}")));
    let import = json!({ "type": "string", "examples": packs });
    let mut schema = json!({
        "$schema": generator.settings().meta_schema,
        "title": "classweave rules",
        "type": "object",
        "additionalProperties": false,
        "properties": {
            "import": {
                "description": "Other rule files, built-in rule packs, access wideners and access transformers to \
                    load. Their rules come before those of this file.",
                "anyOf": [import, { "type": "array", "items": import }],
            },
            "run": generator.subschema_for::<RunTable>(),
            "rule": {
                "description": "The rules, in order. Where two rules add code to one method, the earlier rule's code \
                    goes around the later rule's.",
                "type": "array",
                "items": rule_schema(&mut generator),
            },
        },
    });
    if let Ok(schema) = <&mut Schema>::try_from(&mut schema) {
        schemars::transform::Transform::transform(&mut RecursiveTransform(without_null), schema);
    }
    schema
}

fn generator() -> SchemaGenerator {
    SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true).into_generator()
}

fn rule_schema(generator: &mut SchemaGenerator) -> Value {
    let mut properties = action_properties(generator);
    for key in KEYS {
        let mut schema = (key.schema)(generator);
        schema.insert("description".into(), key.description.into());
        properties.insert(key.name.into(), schema.into());
    }
    let one_of =
        |keys: Vec<&str>| json!({ "anyOf": Vec::from_iter(keys.iter().map(|key| json!({ "required": [key] }))) });
    json!({
        "type": "object",
        "additionalProperties": false,
        "properties": properties,
        "allOf": [one_of(Target::ALL.map(Target::key).into()), one_of(action_keys().collect())],
    })
}

fn action_properties(generator: &mut SchemaGenerator) -> Map<String, Value> {
    let properties =
        KINDS.iter().filter_map(|kind| (kind.schema)(generator).remove("properties")?.as_object().cloned());
    properties.flatten().collect()
}

/// TOML has no null: an optional key is just left out.
fn without_null(schema: &mut Schema) {
    for (keyword, null) in [("type", json!("null")), ("enum", Value::Null), ("anyOf", json!({ "type": "null" }))] {
        if let Some(Value::Array(choices)) = schema.get_mut(keyword) {
            choices.retain(|choice| *choice != null);
        }
    }
    if schema.get("default") == Some(&Value::Null) {
        schema.remove("default");
    }
}

/// The action whose table takes this option.
pub(super) fn option_owner(option: &str) -> Option<String> {
    fn takes(schema: &Value, option: &str) -> bool {
        let mut forms = schema["anyOf"].as_array().into_iter().flatten();
        schema["properties"].get(option).is_some() || forms.any(|form| takes(form, option))
    }
    action_properties(&mut generator()).into_iter().find(|(_, schema)| takes(schema, option)).map(|(key, _)| key)
}
