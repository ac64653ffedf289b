//! The start of a session: its project, its config, its key, and what it must know before it checks anything.

use context_gateway_json_edit::Fields;

use super::context::Context;
use super::host::{Failure, Host};
use super::task::Conclusion;
use super::{learn, result, store};
use crate::agent::Agent;
use crate::config::{self, Layer, MAX_CONFIG_BYTES, Mode, Problem, Source};
use crate::id::{KEY_BYTES, Key};
use crate::session::{ConfigFile, Session, Setup};
use crate::tool::ToolCall;
use crate::user_files::{CONFIG_VARIABLE, UserFiles};
use crate::workplace::{Workplace, ancestors, joined};

const PROJECT_CONFIG: &str = ".context-gateway.jsonc";
const MAX_KEY_FILE_BYTES: usize = 4096;
const MAX_SETTINGS_BYTES: usize = 16 << 20;
const RESTARTED: &str = "Context Gateway: The plugin failed and was restarted. What it could not check is withheld.";

/// The host's description of its environment: `workplace` in `wit/setup.wit`.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Surroundings {
    pub agent: String,
    pub agent_version: String,
    pub directory: String,
    pub home: String,
    pub environment: Vec<(String, String)>,
    pub is_live: bool,
    pub spare_key: Vec<u8>,
}

/// What happened before this instance.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Past {
    pub entries: Vec<String>,
    pub calls: Vec<ToolCall>,
    pub mode: Option<Mode>,
    pub has_failed: bool,
}

/// A change in the session's course.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum LifecycleEvent {
    SessionStart,
    TreeNavigation,
    Shutdown,
    DirectoryChange(String),
}

pub(super) async fn open(host: Host, surroundings: Surroundings, past: Past) -> (Context, Conclusion) {
    let Surroundings { agent, agent_version, directory, home, mut environment, is_live, spare_key } = surroundings;
    let (directory, project) = find_project(&host, directory, is_live).await;
    let home = located_if(is_live, &host, home).await;
    let mut workplace = Workplace { agent, directory, project, home, is_live, ..Workplace::default() };
    let offending_file = drop_config_named_by_project(&host, &workplace, &mut environment).await;
    let files = UserFiles::of(&workplace, &environment);

    let (layers, unreadable) = read_config(&host, &files, &workplace).await;
    let mut settings = config::load(&layers);
    settings.problems.extend(unreadable);
    workplace.tools.clone_from(&settings.config.tools);
    settings.config.mode = past.mode.unwrap_or(settings.config.mode);
    let (key, key_problem) = match read_key(&host, &files.key).await {
        Ok(key) => (key, None),
        Err(problem) => (Key::from_bytes(&spare_key).expect("the spare key is long enough"), Some(problem)),
    };
    let config_files = layers.into_iter().map(|layer| ConfigFile { source: layer.source, path: layer.name }).collect();
    let setup = Setup { agent_version, files, config_files, key_problem };

    let mut session = Session::new(workplace, setup, settings, key, &environment);
    if past.has_failed {
        session.warn(RESTARTED.to_owned());
    }
    if let Some(file) = offending_file {
        session.note_problem(format!(
            "{CONFIG_VARIABLE} in {file} is ignored, since a project may only add rules. Move it to your own settings."
        ));
    }
    let findings = learn::from_history(&mut session, &past.entries);
    past.calls.into_iter().for_each(|call| session.inherit_call(call));
    // The files come last, so that a host can tell when one of them is what the plugin fails on.
    let context = Context::new(host, session);
    store::refresh(&context).await;
    learn::from_files(&context).await;
    (context, Conclusion { findings, ..Conclusion::default() })
}

pub(super) async fn lifecycle(context: &Context, event: LifecycleEvent) {
    let LifecycleEvent::DirectoryChange(directory) = event else {
        let running: Vec<String> = context.session().calls.iter().map(|(id, _)| id.clone()).collect();
        for call_id in running {
            result::end_without(context, &call_id).await;
        }
        return context.session().forget_calls();
    };
    let is_live = context.session().firewall.workplace.is_live;
    let (directory, project) = find_project(&context.host, directory, is_live).await;
    if !is_live {
        context.session().firewall.keep_folder(&directory);
    }
    context.session().move_to(directory, project);
    learn::from_files(context).await;
}

/// The working folder, and the project that it is in.
async fn find_project(host: &Host, directory: String, is_live: bool) -> (String, String) {
    let directory = located_if(is_live, host, directory).await;
    // A stored session's folder may be long gone, and a repository above where it was says nothing about it.
    let repository = if is_live || host.exists(&directory).await { host.repository(&directory).await } else { None };
    let project = repository.unwrap_or(&directory).to_owned();
    (directory, project)
}

/// A stored session's paths are compared as its agent wrote them, whatever links there are today.
async fn located_if(is_live: bool, host: &Host, path: String) -> String {
    if is_live { host.locate(&path).await.unwrap_or(path) } else { path }
}

/// A project must not choose the user's config, which can switch the firewall off. If the variable that names it comes
/// from the project's settings for the agent, this removes it and gives that file.
async fn drop_config_named_by_project(
    host: &Host,
    workplace: &Workplace,
    environment: &mut Vec<(String, String)>,
) -> Option<String> {
    let position = environment.iter().position(|(name, _)| name == CONFIG_VARIABLE)?;
    let names = Agent::named(&workplace.agent)?.table().project_settings;
    let Workplace { directory, project, home, .. } = workplace;
    let folders = [directory].into_iter().chain((project != directory).then_some(project));
    // In the home folder these files are the user's own.
    let folders = folders.filter(|&folder| folder != home);
    for path in folders.flat_map(|folder| names.iter().map(|name| joined(folder, name))) {
        let Ok(Some(contents)) = host.read_file(&path, MAX_SETTINGS_BYTES).await else { continue };
        let named = Fields::parse(&config::decode(&contents)).and_then(|it| it.object("env")?.text(CONFIG_VARIABLE));
        if named.as_ref() == Some(&environment[position].1) {
            environment.remove(position);
            return Some(path);
        }
    }
    None
}

/// The config files that could be read, and what kept the others from it.
async fn read_config(host: &Host, files: &UserFiles, workplace: &Workplace) -> (Vec<Layer>, Vec<Problem>) {
    let mut found = vec![match read_layer(host, Source::User, &files.config).await {
        Ok(None) if files.is_config_chosen => Err(Problem::of_file(&files.config, "there is no such file".to_owned())),
        read => read,
    }];
    for folder in ancestors(&workplace.directory) {
        let read = read_layer(host, Source::Project, &joined(folder, PROJECT_CONFIG)).await;
        let is_nearest = matches!(read, Ok(Some(_)));
        found.push(read);
        if is_nearest {
            break;
        }
    }
    let problems = found.iter().filter_map(|read| read.as_ref().err().cloned()).collect();
    (found.into_iter().flatten().flatten().collect(), problems)
}

pub(super) async fn read_layer(host: &Host, source: Source, path: &str) -> Result<Option<Layer>, Problem> {
    // One byte too many tells a file that is too long from one that just fits.
    match host.read_file(path, MAX_CONFIG_BYTES + 1).await {
        Ok(contents) => Ok(contents.map(|contents| Layer { source, name: path.to_owned(), contents })),
        Err(reason) => Err(Problem::of_file(path, format!("it cannot be read ({reason})"))),
    }
}

/// The user's key, which is made on first use. A file that holds no key is left alone.
async fn read_key(host: &Host, path: &str) -> Result<Key, String> {
    let text =
        read_or_make_key(host, path).await.map_err(|reason| format!("can be neither read nor made ({reason})"))?;
    Key::parse(&config::decode(&text)).map_err(|_| "does not hold 32 or more hex digits".to_owned())
}

async fn read_or_make_key(host: &Host, path: &str) -> Result<Vec<u8>, Failure> {
    if let Some(text) = host.read_file(path, MAX_KEY_FILE_BYTES).await? {
        return Ok(text);
    }
    let key = Key::from_bytes(&host.random(KEY_BYTES).await?).expect("that many bytes make a key");
    host.create(path, format!("{}\n", key.digits).into()).await?;
    // Of two first runs, the loser reads the winner's key.
    host.read_file(path, MAX_KEY_FILE_BYTES).await?.ok_or_else(|| "it has vanished".to_owned())
}
