//! The plugin's counters, summed over sessions.

use context_gateway::types::Snapshot;
use heck::ToLowerCamelCase;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::terminal::name;

/// A tree of counts with camel-case keys. The totals stand at its root, and each list of names is an object.
#[derive(Debug, Default, Serialize)]
pub struct Telemetry(Value);

impl Telemetry {
    pub fn of(snapshot: &Snapshot) -> Self {
        let mut tree = camel_case(json!(snapshot.total));
        add(&mut tree, camel_case(json!(snapshot)));
        tree["byClass"] =
            snapshot.by_class.iter().map(|row| (name(row.class), camel_case(json!(row.counters)))).collect();
        tree.as_object_mut().map(|root| root.shift_remove("total"));
        Self(tree)
    }

    pub fn merge(&mut self, other: Self) {
        add(&mut self.0, other.0);
        self.0.sort_all_objects();
    }

    /// A count at the root.
    pub fn total(&self, counter: &str) -> u64 {
        self.0[counter].as_u64().unwrap_or(0)
    }
}

fn camel_case(value: Value) -> Value {
    match value {
        Value::Object(fields) => {
            fields.into_iter().map(|(key, value)| (key.to_lower_camel_case(), camel_case(value))).collect()
        }
        Value::Array(tallies) => {
            let count = |tally: &Value| Some((tally["name"].as_str()?.to_owned(), tally["count"].clone()));
            Value::Object(tallies.iter().filter_map(count).collect::<Map<_, _>>())
        }
        count => count,
    }
}

fn add(total: &mut Value, other: Value) {
    match other {
        Value::Object(fields) if total.is_object() => {
            fields.into_iter().for_each(|(key, value)| add(&mut total[key], value))
        }
        Value::Number(count) => *total = (total.as_u64().unwrap_or(0) + count.as_u64().unwrap_or(0)).into(),
        Value::Null => {}
        first => *total = first,
    }
}
