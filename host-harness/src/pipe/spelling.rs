//! A WIT value as JSON, in the two ways that its bindings spell it.
//!
//! | WIT | [`Serde`], on Wasmtime's bindings | [`Jco`] |
//! |---|---|---|
//! | A field `call-id` | `"call_id"` | `"callId"`, left out if it is `none` |
//! | An enum's case `session-log` | `"SessionLog"` | `"session-log"` |
//! | A variant's case `path(p)` | `{"Path": p}` | `{"tag": "path", "val": p}` |
//! | A variant's case `later` | `"Later"` | `{"tag": "later"}` |

use heck::{ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};
use serde_json::{Map, Value};
use wasmtime::component::Type;

pub trait Spelling {
    fn field(name: &str) -> String;
    fn case(name: &str) -> String;
    /// A variant's case, as it is spelt here, and its payload.
    fn read_variant(value: Value) -> Option<(String, Value)>;
    fn write_variant(case: String, payload: Option<Value>) -> Value;
}

pub struct Serde;
pub struct Jco;

impl Spelling for Serde {
    fn field(name: &str) -> String {
        name.to_snake_case()
    }

    fn case(name: &str) -> String {
        name.to_upper_camel_case()
    }

    fn read_variant(value: Value) -> Option<(String, Value)> {
        match value {
            Value::String(case) => Some((case, Value::Null)),
            Value::Object(members) => members.into_iter().next(),
            _ => None,
        }
    }

    fn write_variant(case: String, payload: Option<Value>) -> Value {
        match payload {
            Some(payload) => Map::from_iter([(case, payload)]).into(),
            None => case.into(),
        }
    }
}

impl Spelling for Jco {
    fn field(name: &str) -> String {
        name.to_lower_camel_case()
    }

    fn case(name: &str) -> String {
        name.to_owned()
    }

    fn read_variant(value: Value) -> Option<(String, Value)> {
        let Value::Object(mut members) = value else { return None };
        let payload = members.remove("val").unwrap_or_default();
        Some((members.get("tag")?.as_str()?.to_owned(), payload))
    }

    fn write_variant(case: String, payload: Option<Value>) -> Value {
        let members = [("tag", Some(case.into())), ("val", payload)];
        members.into_iter().filter_map(|(name, member)| Some((name, member?))).collect()
    }
}

/// None if the value is not laid out as its type says. Strings are moved, never copied.
pub fn respell<From: Spelling, To: Spelling>(value: Value, ty: &Type) -> Option<Value> {
    let inner = respell::<From, To>;
    match (ty, value) {
        (Type::Option(_), Value::Null) => Some(Value::Null),
        (Type::Option(option), value) => inner(value, &option.ty()),
        (Type::List(list), Value::Array(items)) => items.into_iter().map(|item| inner(item, &list.ty())).collect(),
        (Type::Tuple(tuple), Value::Array(items)) => {
            items.into_iter().zip(tuple.types()).map(|(item, ty)| inner(item, &ty)).collect()
        }
        (Type::Record(record), Value::Object(mut members)) => {
            let mut respelt = Map::new();
            for field in record.fields() {
                let member = inner(members.remove(&From::field(field.name)).unwrap_or_default(), &field.ty)?;
                if !member.is_null() {
                    respelt.insert(To::field(field.name), member);
                }
            }
            Some(respelt.into())
        }
        (Type::Enum(cases), Value::String(spelt)) => {
            cases.names().find(|name| From::case(name) == spelt).map(|name| To::case(name).into())
        }
        (Type::Variant(variant), value) => {
            let (spelt, payload) = From::read_variant(value)?;
            let case = variant.cases().find(|case| From::case(case.name) == spelt)?;
            let payload = match case.ty {
                Some(ty) => Some(inner(payload, &ty)?),
                None => None,
            };
            Some(To::write_variant(To::case(case.name), payload))
        }
        (_, scalar @ (Value::Bool(_) | Value::Number(_) | Value::String(_))) => Some(scalar),
        _ => None,
    }
}
