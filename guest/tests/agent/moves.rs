//! A value that is moved from one syntax to another is the same value to a real parser of the second.

use std::process::Command;

use connection_string::AdoNetString;
use context_gateway_guest::restore::Choice;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use url::Url;
use yaml_rust2::YamlLoader;

use crate::host::{Host, placeholders};
use crate::secrets::random;

pub const SYMBOLS: &str = " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";

struct Context {
    extension: &'static str,
    template: &'static str,
    /// One way of writing a value there. Where it is wrong for a value, that value is not tried from this context.
    write: fn(&str) -> String,
    parse: fn(&str) -> Option<String>,
}

const CONTEXTS: &[Context] = &[
    Context { extension: "env", template: "DB_PASSWORD={}\n", write: str::to_owned, parse: dotenv },
    Context { extension: "env", template: "DB_PASSWORD='{}'\n", write: str::to_owned, parse: dotenv },
    Context {
        extension: "env",
        template: "DB_PASSWORD=\"{}\"\n",
        write: |value| backslashed(value, "\\\"$"),
        parse: dotenv,
    },
    Context { extension: "sh", template: "DB_PASSWORD={}\n", write: str::to_owned, parse: shell },
    Context {
        extension: "sh",
        template: "export DB_PASSWORD='{}'\n",
        write: |value| value.replace('\'', r"'\''"),
        parse: shell,
    },
    Context {
        extension: "sh",
        template: "DB_PASSWORD=\"{}\"\n",
        write: |value| backslashed(value, "\\\"$`"),
        parse: shell,
    },
    Context { extension: "json", template: "{\"password\": \"{}\"}\n", write: in_string, parse: json },
    Context { extension: "yml", template: "password: {}\n", write: str::to_owned, parse: yaml },
    Context { extension: "yml", template: "password: '{}'\n", write: |value| value.replace('\'', "''"), parse: yaml },
    Context { extension: "yml", template: "password: \"{}\" # db\n", write: in_string, parse: yaml },
    Context { extension: "toml", template: "password = \"{}\"\n", write: in_string, parse: toml },
    Context { extension: "toml", template: "password = '{}'\n", write: str::to_owned, parse: toml },
    Context { extension: "xml", template: "<password>{}</password>\n", write: entities, parse: xml },
    Context { extension: "xml", template: "<db password=\"{}\"/>\n", write: entities, parse: xml },
    Context {
        extension: "env",
        template: "DB_URL=postgres://app:{}@db/x\n",
        write: percent,
        parse: |text| url(&dotenv(text)?),
    },
    Context {
        extension: "json",
        template: "{\"url\": \"https://a.test/?password={}&b=1\"}\n",
        write: percent,
        parse: |text| url(&json(text)?),
    },
    Context {
        extension: "json",
        template: "{\"db\": \"Server=a;Password={};Pooling=true\"}\n",
        write: in_string,
        parse: |text| ado(&json(text)?),
    },
    Context {
        extension: "config",
        template: "<add connectionString=\"Server=a;Password={};\"/>\n",
        write: entities,
        parse: |text| ado(&xml(text)?),
    },
];

fn backslashed(value: &str, special: &str) -> String {
    value.chars().map(|next| if special.contains(next) { format!("\\{next}") } else { next.into() }).collect()
}

fn in_string(value: &str) -> String {
    backslashed(value, "\\\"")
}

fn entities(value: &str) -> String {
    value.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn percent(value: &str) -> String {
    utf8_percent_encode(value, NON_ALPHANUMERIC).to_string()
}

fn dotenv(text: &str) -> Option<String> {
    Some(dotenvy::from_read_iter(text.as_bytes()).next()?.ok()?.1)
}

fn shell(text: &str) -> Option<String> {
    // A value that was written without quotes may be a command or a redirection, which must do nothing.
    let script = format!("{text}printf %s \"$DB_PASSWORD\"");
    let folder = tempfile::tempdir().unwrap();
    let output = Command::new("/bin/sh")
        .args(["-c", &script])
        .env_clear()
        .env("PATH", "/dev/null")
        .current_dir(folder.path())
        .output();
    String::from_utf8(output.ok()?.stdout).ok()
}

fn json(text: &str) -> Option<String> {
    Some(serde_json::from_str::<serde_json::Value>(text).ok()?.as_object()?.values().next()?.as_str()?.into())
}

fn yaml(text: &str) -> Option<String> {
    Some(YamlLoader::load_from_str(text).ok()?.first()?["password"].as_str()?.into())
}

fn toml(text: &str) -> Option<String> {
    Some(text.parse::<toml::Table>().ok()?.get("password")?.as_str()?.into())
}

fn xml(text: &str) -> Option<String> {
    let document = roxmltree::Document::parse(text).ok()?;
    let root = document.root_element();
    Some(root.text().or(root.attributes().next().map(|attribute| attribute.value()))?.into())
}

fn url(text: &str) -> Option<String> {
    let url = Url::parse(text).ok()?;
    let login = url.password().map(|password| percent_decode_str(password).decode_utf8_lossy());
    Some(login.or(url.query_pairs().next().map(|(_, value)| value))?.into())
}

fn ado(text: &str) -> Option<String> {
    text.parse::<AdoNetString>().ok()?.get("password").cloned()
}

/// Each symbol alone, at a place that moves with it, and then mixtures.
fn values() -> Vec<String> {
    let symbol = |pick: u8| &SYMBOLS[usize::from(pick) % SYMBOLS.len()..][..1];
    let with = |label: &str, symbols: &[&str]| {
        let mut value = format!("{}7q", random(label, 16));
        for (symbol, place) in symbols.iter().zip(random(&format!("{label} places"), 8).bytes()) {
            value.insert_str(1 + usize::from(place) % 17, symbol);
        }
        value
    };
    let single = (0..SYMBOLS.len() as u8).map(|pick| with(symbol(pick), &[symbol(pick)]));
    let at_edges = (1..SYMBOLS.len() as u8)
        .step_by(3)
        .map(|pick| format!("{}{}{}", symbol(pick), with("edges", &[]), symbol(pick + 1)));
    let mixed = (0..12).map(|seed| {
        with(&seed.to_string(), &random(&format!("mix {seed}"), 4).bytes().map(symbol).collect::<Vec<_>>())
    });
    single.chain(at_edges).chain(mixed).collect()
}

#[test]
fn a_moved_value_is_the_same_to_a_real_parser_or_the_call_is_refused() {
    let (mut moves, mut refused, mut faults) = (0, 0, Vec::new());
    let values = values();
    let cases =
        values.iter().enumerate().flat_map(|value| CONTEXTS.iter().enumerate().map(move |source| (value, source)));
    for ((turn, value), (from, source)) in cases {
        let original = source.template.replace("{}", &(source.write)(value));
        if (source.parse)(&original).as_ref() != Some(value) {
            continue;
        }
        let path = format!("source.{}", source.extension);
        let mut host = Host::with(&[(&path, &original)]);
        host.choice = Some(Choice::Once);
        let shown = host.read(&path);
        let placeholder = placeholders(&shown).concat();
        if shown != source.template.replace("{}", &placeholder) {
            faults.push(format!("{original:?} was shown as {shown:?}"));
            continue;
        }
        // Each value meets every target, though not from every source.
        for (to, target) in CONTEXTS.iter().enumerate().filter(|(to, _)| *to == from || (turn + from + to) % 4 == 0) {
            let path = format!("target{to}.{}", target.extension);
            let outcome = host.write(&path, &target.template.replace("{}", &placeholder));
            moves += usize::from(from != to);
            match outcome {
                Ok(()) if (target.parse)(&host.file(&path)).as_ref() == Some(value) => {}
                Err(_) if from != to && !host.disk.contains_key(&path) => refused += 1,
                outcome => faults.push(format!("{original:?} became {:?}: {outcome:?}", host.file(&path))),
            }
        }
    }
    println!(
        "{refused} of {moves} moves to another context were refused ({:.1}%)",
        100.0 * refused as f64 / moves as f64
    );
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    assert!(moves > 3000 && refused * 10 < moves);
}
