//! A league's entrants: those that can play, and why the others cannot.

use std::path::PathBuf;

use crate::arena::{BrokenEntrant, ReadyEntrant, distinct_names, entrant_names, start_each};
use crate::bots::{BotSpec, Hosting, Setting};
use crate::protocol::BotOptions;
use crate::sys::Result;

pub struct Listed {
    /// What to call it if its spec is of no use.
    pub name: String,
    /// Its own folder, if it has one.
    pub folder: Option<PathBuf>,
    pub spec: Result<BotSpec>,
}

pub struct Entry {
    pub name: String,
    pub folder: Option<PathBuf>,
    pub build_output: Option<String>,
    /// The error is the whole message, with any stderr.
    pub started: Result<ReadyEntrant, String>,
}

/// Builds and starts each bot once, and gives it its name and options.
pub fn start_field(listed: Vec<Listed>, settings: &[Setting], hosting: &Hosting) -> Result<Vec<Entry>> {
    let specs: Vec<Option<BotSpec>> = listed.iter().map(|it| it.spec.as_ref().ok().cloned()).collect();
    let folders: Vec<Option<PathBuf>> = listed.iter().map(|it| it.folder.clone()).collect();
    let (mut names, parsed): (Vec<_>, Vec<_>) = listed.into_iter().map(|it| (it.name, it.spec)).unzip();
    let (ready, broken) = start_each(parsed.into_iter().enumerate().collect(), hosting)?;
    let mut started: Vec<Result<ReadyEntrant, String>> = ready.into_iter().map(Ok).collect();
    for BrokenEntrant { index, problem } in broken {
        started.insert(index, Err(problem));
    }
    name_all(&mut names, &specs, &started);

    let first_options = match started.first() {
        Some(Ok(first)) => first.declared.clone(),
        _ => BotOptions::new(),
    };
    for setting in settings {
        let (index, setting) = setting.assign(&names, &first_options)?;
        if let Ok(entrant) = &mut started[index] {
            entrant.spec.settings.push(setting);
        }
    }
    let started_specs = started.iter_mut().map(|it| it.as_mut().ok().map(|entrant| &mut entrant.spec));
    hosting.own_times.assign(names.iter().map(String::as_str).zip(started_specs))?;
    let mut field = Vec::new();
    for (((name, started), spec), folder) in names.into_iter().zip(started).zip(specs).zip(folders) {
        let started = started.and_then(|mut entrant| {
            entrant.configure(name.clone()).map_err(|error| error.to_string())?;
            Ok(entrant)
        });
        let build_output = spec.and_then(|spec| hosting.build_output(&spec));
        field.push(Entry { name, folder, build_output, started });
    }
    Ok(field)
}

/// The broken are named too, so that no bot's name depends on whether another works. One with no spec keeps its name.
fn name_all(names: &mut Vec<String>, specs: &[Option<BotSpec>], started: &[Result<ReadyEntrant, String>]) {
    let mut usable = Vec::new();
    for (index, spec) in specs.iter().enumerate() {
        let Some(spec) = spec else { continue };
        let own_name = started[index].as_ref().map_or_else(|_| spec.name(None), |it| it.name.clone());
        usable.push((index, spec, own_name));
    }
    let own_names: Vec<_> = usable.iter().map(|(_, spec, name)| (*spec, name.as_str())).collect();
    for ((index, ..), name) in usable.iter().zip(entrant_names(&own_names)) {
        names[*index] = name;
    }
    *names = distinct_names(names);
}
