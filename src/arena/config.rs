//! A tournament's TOML file of entrants.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::bots::{BotSpec, GivenValue, Setting};
use crate::protocol::BotOptions;
use crate::sys::shell::PATH_SEPARATOR;
use crate::sys::{Error, Result, expand_home, parse_toml, read_text, shown_path};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Config {
    #[serde(alias = "bots", alias = "entrant", alias = "entrants")]
    bot: Vec<Listing>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Listing {
    name: Option<String>,
    command: String,
    folder: Option<PathBuf>,
    #[serde(default, alias = "env")]
    environment: BTreeMap<String, toml::Value>,
    #[serde(default)]
    options: BotOptions,
}

/// Each entrant in the file or why it cannot be used, with a name to go by in that case.
pub fn read_entrants(path: &Path) -> Result<Vec<(String, Result<BotSpec>)>> {
    let refuse = |problem| Error::Input(format!("{}: {problem}", shown_path(path)));
    let config: Config = parse_toml(&read_text(path)?).map_err(refuse)?;
    let is_shared = |command: &str| config.bot.iter().filter(|it| it.command == command).count() > 1;
    let base = path.parent().unwrap_or(Path::new(""));
    Ok(config
        .bot
        .iter()
        .map(|listing| (listing.plain_name(), listing.spec(base, is_shared(&listing.command))))
        .collect())
}

impl Listing {
    fn plain_name(&self) -> String {
        let by_folder = || Some(self.folder.as_ref()?.file_name()?.to_string_lossy().into_owned());
        self.name.clone().or_else(by_folder).unwrap_or_else(|| BotSpec::name_in(&self.command))
    }

    /// Bots that share a command would share a name too, so each is named for its folder.
    fn spec(&self, base: &Path, shares_command: bool) -> Result<BotSpec> {
        let folder =
            self.folder.as_ref().map_or(base.to_owned(), |folder| base.join(expand_home(folder, base)));
        if self.folder.is_some() && !folder.is_dir() {
            return Err(Error::Input(format!(
                "cannot start `{}`: there is no folder {}",
                self.name.as_ref().unwrap_or(&self.command),
                shown_path(&folder)
            )));
        }
        let with_home = |path: &str| expand_home(path.as_ref(), &folder).to_string_lossy().into_owned();
        let text = |value: &toml::Value| match value.as_str() {
            Some(paths) => {
                paths.split(PATH_SEPARATOR).map(with_home).collect::<Vec<_>>().join(PATH_SEPARATOR)
            }
            None => value.to_string(),
        };
        let environment = self.environment.iter().map(|(name, value)| (name.clone(), text(value))).collect();
        let own_folder =
            self.folder.as_deref().filter(|_| shares_command).and_then(|it| it.file_name()?.to_str());
        let name = self.name.as_deref().filter(|name| !name.trim().is_empty()).or(own_folder);
        let spec = BotSpec::new(name, &self.command, folder)?.with_variables(environment);
        let setting = |(key, value)| Setting { key, value: GivenValue::Typed(value) };
        let settings = self.options.clone().into_iter().map(setting).collect();
        Ok(BotSpec { owns_folder: spec.owns_folder || self.folder.is_some(), settings, ..spec })
    }
}
