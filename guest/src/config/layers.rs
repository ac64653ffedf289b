//! Merges the user's config with a project's, which can only add rules.

use context_gateway_scanner::{Author, Scanner};

use super::file::is_quotable;
use super::{Config, FirewallConfig, Layer, Problem, Rule, Source};

/// How many rules a repository may bring.
pub const MAX_PROJECT_RULES: usize = 32;

/// The settings in force.
#[derive(Debug, Default)]
pub struct Loaded {
    /// The user's settings, or the defaults.
    pub config: Config,
    /// What the project added.
    pub project_rules: Vec<Rule>,
    /// What was skipped, and why.
    pub problems: Vec<Problem>,
}

/// Reads every layer. One that is broken is skipped whole, so the built-in protection stays on.
pub fn load(layers: &[Layer]) -> Loaded {
    let mut loaded = Loaded::default();
    for layer in layers {
        match (checked(layer, &mut loaded.problems), layer.source) {
            (Err(problem), _) => loaded.problems.push(problem),
            (Ok(config), Source::User) => loaded.config = config,
            (Ok(config), Source::Project) => {
                if sets_more_than_rules(&config) {
                    let cause = "a project can only add firewall.rules, so its other settings are ignored";
                    loaded.problems.push(Problem { layer_skipped: false, ..layer.problem(1, cause.to_owned()) });
                }
                loaded.project_rules = config.firewall.rules;
            }
        }
    }
    loaded
}

impl Loaded {
    /// A scanner with the rules of every layer.
    pub fn scanner(&self) -> Scanner {
        let mut scanner = Scanner::new();
        for (rules, author) in [(&self.config.firewall.rules, Author::User), (&self.project_rules, Author::Project)] {
            for rule in rules {
                scanner.add_rule(&rule.kind, &rule.pattern, author).expect("rules are checked when they are loaded");
            }
        }
        scanner
    }
}

fn checked(layer: &Layer, problems: &mut Vec<Problem>) -> Result<Config, Problem> {
    let (config, unknown_keys) = layer.parse()?;
    let author = if layer.source == Source::Project { Author::Project } else { Author::User };
    let mut trial = Scanner::new();
    for (index, rule) in config.firewall.rules.iter().enumerate() {
        let fault = if author == Author::Project && index == MAX_PROJECT_RULES {
            Err(format!("a project can add {MAX_PROJECT_RULES} rules at most"))
        } else {
            trial.add_rule(&rule.kind, &rule.pattern, author).map_err(|error| error.to_string())
        };
        fault.map_err(|fault| {
            let name = if is_quotable(&rule.kind) { format!(" ({})", rule.kind) } else { String::new() };
            layer.problem(layer.line_of_rule(index).unwrap_or(1), format!("firewall.rules[{index}]{name}: {fault}"))
        })?;
    }
    problems.extend(unknown_keys);
    Ok(config)
}

fn sets_more_than_rules(config: &Config) -> bool {
    let firewall = FirewallConfig { rules: config.firewall.rules.clone(), ..FirewallConfig::default() };
    *config != Config { schema: config.schema.clone(), firewall, ..Config::default() }
}
