//! A made-up disk, git and user, which meet the needs of the plugin's tasks.

use std::collections::BTreeMap;

use context_gateway_guest::flow::{Answer, Exit, Need, Saving};
use context_gateway_guest::restore::Choice;

pub const HOME: &str = "/home/ann";
pub const PROJECT: &str = "/home/ann/shop";
const KEY: &str = "/home/ann/.config/context-gateway/key";
const CONFIG: &str = "/home/ann/.config/context-gateway/config.jsonc";
const GRANTS: &str = "/home/ann/.config/context-gateway/grants.json";

/// What git makes of the project's paths.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tracking {
    /// It ignores `.env*` but for the example, `*.tfvars`, `dist/` and `tmp/`.
    #[default]
    Usual,
    NoRepository,
    NotIgnored,
}

#[derive(Default)]
pub struct Machine {
    /// By path from the project, or absolute.
    pub disk: BTreeMap<String, Vec<u8>>,
    pub links: BTreeMap<String, String>,
    pub tracking: Tracking,
    pub config: String,
    pub grants: String,
    /// Nobody is there if there is none.
    pub choice: Option<Choice>,
    pub questions: Vec<(String, Vec<&'static str>)>,
    /// Stands in for randomness, so that each id is new.
    pub counter: u8,
}

impl Machine {
    pub fn answer(&mut self, need: Need) -> Answer {
        match need {
            Need::Read(reading) => self.read(&reading.path),
            Need::Locate(path) => Answer::Path(absolute(&self.followed(&path))),
            Need::Save(saving) => self.save(saving),
            Need::Git(run) => Answer::Exit(Exit {
                status: u8::from(!self.ignores(run.arguments.last().unwrap())),
                output: vec![],
                is_cut: false,
            }),
            Need::Ask(question) => {
                self.questions.push((question.message, question.choices.iter().map(|choice| choice.label).collect()));
                self.choice.map_or(Answer::Nothing, Answer::Choice)
            }
            Need::Random(count) => {
                self.counter = self.counter.wrapping_add(1);
                Answer::Bytes(vec![self.counter; count as usize])
            }
            Need::Clock => Answer::Time(0),
            _ => Answer::Nothing,
        }
    }

    fn ignores(&self, path: &str) -> bool {
        let is_listed = ["/.env", ".tfvars", "/dist/", "/tmp/"].iter().any(|part| path.contains(part));
        self.tracking == Tracking::Usual && is_listed && !path.ends_with(".example")
    }

    /// The name that `disk` has for the file which `path` leads to.
    fn followed(&self, path: &str) -> String {
        let path = absolute(path);
        let name = path.strip_prefix(PROJECT).map_or(path.as_str(), |name| name.trim_start_matches('/'));
        self.links.get(name).map_or(name, String::as_str).to_owned()
    }

    fn read(&self, path: &str) -> Answer {
        let name = self.followed(path);
        let folder = if name.is_empty() { String::new() } else { format!("{name}/") };
        let inside = self.disk.keys().filter_map(|name| name.strip_prefix(&folder)?.split_inclusive('/').next());
        let names: Vec<String> = inside.filter(|name| *name != "/").map(String::from).collect();
        let file = self.disk.iter().find(|(stored, _)| absolute(stored) == absolute(&name));
        match (name.as_str(), file) {
            (KEY, _) => Answer::Bytes(vec![b'0'; 64]),
            (CONFIG, _) => Answer::Bytes(self.config.clone().into()),
            (GRANTS, _) => Answer::Bytes(self.grants.clone().into()),
            (".git", _) if self.tracking != Tracking::NoRepository => Answer::Names(Vec::new()),
            (".git/HEAD", _) if self.tracking != Tracking::NoRepository => Answer::Bytes(Vec::new()),
            (_, Some((_, bytes))) => Answer::Bytes(bytes.clone()),
            _ if name.is_empty() || !names.is_empty() => Answer::Names(names),
            _ => Answer::Nothing,
        }
    }

    fn save(&mut self, Saving { path, contents, .. }: Saving) -> Answer {
        match path.as_str() {
            CONFIG => self.config = String::from_utf8(contents).unwrap(),
            GRANTS => self.grants = String::from_utf8(contents).unwrap(),
            _ => drop(self.disk.insert(self.followed(&path), contents)),
        }
        Answer::Nothing
    }
}

fn absolute(path: &str) -> String {
    use context_gateway_guest::workplace::Workplace;
    Workplace { directory: PROJECT.into(), home: HOME.into(), ..Workplace::default() }.absolute(path)
}
