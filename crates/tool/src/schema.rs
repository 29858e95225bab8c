//! Argument schemas in the small, flat form that every provider accepts.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Value, json};

pub(crate) fn of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    trim(&mut schema);
    if let Some(root) = schema.as_object_mut() {
        root.shift_remove("description");
        root.entry("properties").or_insert(json!({}));
    }
    schema
}

/// An argument that is an object like an earlier one refers to that, to save its bytes.
pub(crate) fn without_repeats(mut schema: Value) -> Value {
    let mut earlier: Vec<(String, Value)> = Vec::new();
    for (name, property) in schema["properties"].as_object_mut().into_iter().flatten() {
        let object = if property["items"].is_object() { &mut property["items"] } else { property };
        match earlier.iter().find(|(_, other)| other == object) {
            Some((first, _)) => {
                *object = json!({ "type": "object", "description": format!("As {first}.") })
            }
            None if object["properties"].is_object() => {
                earlier.push((name.clone(), object.clone()))
            }
            None => {}
        }
    }
    schema
}

/// Every request pays for each byte, so keywords that tell a model nothing are dropped.
fn trim(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    for noise in ["title", "format", "default", "minimum", "maximum"] {
        keywords.shift_remove(noise);
    }
    // Some local servers let a model write only the properties that are listed, unless told otherwise.
    keywords.retain(|keyword, value| keyword != "additionalProperties" || *value == true);
    if let Some(Value::Array(types)) = keywords.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = types.as_slice() {
            keywords["type"] = only.clone();
        }
    }
    if let Some(Value::Array(values)) = keywords.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(Value::String(description)) = keywords.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    if let Some(Value::Object(properties)) = keywords.get_mut("properties") {
        properties.values_mut().for_each(trim);
    }
    if let Some(items) = keywords.get_mut("items") {
        trim(items);
    }
}

/// Holds arguments to the schema's names and types, which serde cannot do through flattened
/// structs. A null stands for an absent argument, and a scalar of the wrong type is converted
/// where that loses nothing, since models often write `"5"` for 5 and the reverse. One text
/// stands for a list of one.
pub(crate) fn conform(value: &mut Value, schema: &Value, path: &str) -> Result<(), String> {
    let Some(expected) = schema["type"].as_str() else { return Ok(()) };
    match (expected, &mut *value) {
        ("object", Value::Object(members)) => {
            let Some(properties) = schema["properties"].as_object() else { return Ok(()) };
            members.retain(|_, member| !member.is_null());
            for (name, member) in members {
                let path = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
                let Some(property) = properties.get(name) else {
                    if schema["additionalProperties"] == true {
                        continue;
                    }
                    return Err(format!("there is no argument `{}`", crate::shorten(&path, 60)));
                };
                conform(member, property, &path)?;
            }
        }
        ("array", Value::Array(items)) => {
            for (index, item) in items.iter_mut().enumerate() {
                conform(item, &schema["items"], &format!("{path}[{index}]"))?;
            }
        }
        ("string", Value::String(_))
        | ("boolean", Value::Bool(_))
        | ("number", Value::Number(_)) => {}
        ("integer", Value::Number(number)) if !number.is_f64() => {}
        ("string", Value::Number(_) | Value::Bool(_)) => *value = value.to_string().into(),
        ("boolean" | "number" | "integer" | "array" | "object", Value::String(text))
            if let Ok(parsed) = text.parse::<Value>()
                && !parsed.is_string()
                && (expected != "array" || parsed.is_array()) =>
        {
            *value = parsed;
            conform(value, schema, path)?;
        }
        ("array", Value::String(_)) if schema["items"]["type"] == "string" => {
            *value = Value::Array(vec![value.take()])
        }
        _ if path.is_empty() => return Err("the arguments must be a JSON object".into()),
        _ => return Err(format!("`{path}` must be of type {expected}")),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(JsonSchema)]
    #[expect(dead_code, reason = "only the schema is used")]
    struct Args {
        /// What to
        /// type.
        text: String,
        clicks: Option<u8>,
        paths: Option<Vec<String>>,
    }

    #[test]
    fn a_schema_holds_only_what_a_model_needs() {
        assert_eq!(
            of::<Args>(),
            json!({"type": "object", "required": ["text"], "properties": {
                "text": {"type": "string", "description": "What to type."},
                "clicks": {"type": "integer"},
                "paths": {"type": "array", "items": {"type": "string"}},
            }})
        );
    }

    #[test]
    fn arguments_are_converted_without_loss_or_refused_by_name() {
        let check = |mut value| conform(&mut value, &of::<Args>(), "").map(|()| value);
        assert_eq!(
            check(json!({"text": 42, "clicks": "2", "paths": null})),
            Ok(json!({"text": "42", "clicks": 2}))
        );
        assert_eq!(check(json!({"paths": "a"})), Ok(json!({"paths": ["a"]})));
        assert_eq!(check(json!({"clicks": "1.5"})), Err("`clicks` must be of type integer".into()));
        assert_eq!(check(json!({"paths": [{}]})), Err("`paths[0]` must be of type string".into()));
        assert_eq!(check(json!({"txt": "a"})), Err("there is no argument `txt`".into()));
        assert_eq!(check(json!([])), Err("the arguments must be a JSON object".into()));
    }
}
