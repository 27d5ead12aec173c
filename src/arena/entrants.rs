//! Before game 1: can each entrant start, and what is it called?

use super::names::entrant_names;
use super::pool::map_on_workers;
use crate::bots::{Batching, BotSpec, Exposure, Hosting, Identity, Setting, changed_options, end_players};
use crate::protocol::BotOptions;
use crate::sys::{Error, Result, core_count};
use crate::transcript::RunHeader;

/// An entrant that has started once.
#[derive(Clone)]
pub struct ReadyEntrant {
    pub spec: BotSpec,
    pub identity: Identity,
    /// Its options, with their defaults.
    pub declared: BotOptions,
    pub batching: Batching,
    pub exposure: Exposure,
    /// The one that it has by itself, until the run gives it one.
    pub name: String,
}

impl ReadyEntrant {
    /// Gives it its name in the run, and the options that its settings ask for.
    pub fn configure(&mut self, name: String) -> Result<()> {
        let settings = std::mem::take(&mut self.spec.settings);
        self.spec.options.extend(changed_options(&name, &self.declared, &settings)?);
        self.identity.add_options(&self.spec.options);
        self.name = name;
        Ok(())
    }

    /// The same bot as a second entrant.
    pub fn again(&self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self.clone() }
    }
}

/// An entrant that could not be parsed or started.
pub struct BrokenEntrant {
    /// Its place among those listed, from 0.
    pub index: usize,
    pub problem: String,
}

/// Starts each entrant, given with its place in the list, once, a few at a time. Only a failure of the host is an error.
pub fn start_each(
    listed: Vec<(usize, Result<BotSpec>)>,
    hosting: &Hosting,
) -> Result<(Vec<ReadyEntrant>, Vec<BrokenEntrant>)> {
    let threads = core_count().min(listed.len());
    let results = map_on_workers(threads, listed.into_iter(), |(index, spec)| {
        (index, spec.and_then(|spec| start(spec, hosting)))
    })?;
    let (mut started, mut broken) = (Vec::new(), Vec::new());
    for (index, result) in results {
        match result {
            Ok(entrant) => started.push(entrant),
            Err(Error::Input(problem)) => broken.push(BrokenEntrant { index, problem }),
            Err(error) => return Err(error),
        }
    }
    Ok((started, broken))
}

/// Starts each bot once, names it, and gives it its `settings`. Any failure is an error.
pub fn start_all(specs: Vec<BotSpec>, settings: &[Setting], hosting: &Hosting) -> Result<Vec<ReadyEntrant>> {
    let (mut ready, broken) = start_each(specs.into_iter().map(Ok).enumerate().collect(), hosting)?;
    Error::all(broken.into_iter().map(|entrant| entrant.problem).collect())?;
    let names = names_of(&ready);
    configure(&mut ready, names, settings)?;
    assign_times(&mut ready, hosting)?;
    Ok(ready)
}

/// The bots with their `settings` and own times. Checking those takes a start of each, so with none nothing is started.
pub fn with_settings(specs: Vec<BotSpec>, settings: &[Setting], hosting: &Hosting) -> Result<Vec<BotSpec>> {
    match (settings.first(), specs.is_empty()) {
        (None, _) if hosting.own_times.typed.is_empty() => Ok(specs),
        (Some(setting), true) => Err(Error::Input(format!("--set {setting}: there is no bot to set it for"))),
        _ => Ok(start_all(specs, settings, hosting)?.into_iter().map(|entrant| entrant.spec).collect()),
    }
}

pub fn names_of(entrants: &[ReadyEntrant]) -> Vec<String> {
    entrant_names(&entrants.iter().map(|entrant| (&entrant.spec, entrant.name.as_str())).collect::<Vec<_>>())
}

/// Gives each entrant its name in the run, and the options that its own settings and the command's ask for.
pub fn configure(entrants: &mut [ReadyEntrant], names: Vec<String>, settings: &[Setting]) -> Result<()> {
    for setting in settings {
        let Some(first) = entrants.first() else { break };
        let (index, setting) = setting.assign(&names, &first.declared)?;
        entrants[index].spec.settings.push(setting);
    }
    entrants.iter_mut().zip(names).try_for_each(|(entrant, name)| entrant.configure(name))
}

/// For entrants that have their names in the run.
pub fn assign_times(entrants: &mut [ReadyEntrant], hosting: &Hosting) -> Result<()> {
    hosting.own_times.assign(entrants.iter_mut().map(|it| (it.name.as_str(), Some(&mut it.spec))))
}

fn start(spec: BotSpec, hosting: &Hosting) -> Result<ReadyEntrant> {
    let spec = hosting.built(&spec).map_err(|it| it.into_error(&spec))?.into_owned();
    let mut identity = Identity::of(&spec);
    let started =
        hosting.start(&spec, &format!("{}.start", spec.name(None))).map_err(|it| it.into_error(&spec))?;
    let declared = started.player.declared_options();
    let batching = started.player.batching();
    let exposure = Exposure::of(&spec, started.player.options());
    identity.add_files_read(&spec, started.player.files_read());
    // If it does not exit in time, neither will the processes that play, and the summary tells of those.
    end_players([(started.name.as_str(), started.player)]);
    Ok(ReadyEntrant { spec, identity, declared, batching, exposure, name: started.name })
}

pub fn exposure_of<'a>(entrants: impl Iterator<Item = &'a ReadyEntrant>) -> Exposure {
    Exposure::of_all(entrants.map(|entrant| entrant.exposure))
}

/// The `run` line with each entrant's fingerprint and changed options.
pub fn with_versions<'a>(header: RunHeader, entrants: impl Iterator<Item = &'a ReadyEntrant>) -> RunHeader {
    let (bots, options): (Vec<String>, Vec<BotOptions>) =
        entrants.map(|entrant| (entrant.identity.fingerprint.clone(), entrant.spec.options.clone())).unzip();
    RunHeader {
        bots: Some(bots),
        options: options.iter().any(|changed| !changed.is_empty()).then_some(options),
        ..header
    }
}
