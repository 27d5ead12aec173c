//! A league's entrants: those that can play, and why the others cannot.

use std::path::PathBuf;

use crate::arena::entrants::{BrokenEntrant, ReadyEntrant, start_each};
use crate::arena::names::{distinct_names, entrant_names};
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
    pub build_output: Option<String>,
    /// The error is the whole message, with any stderr.
    pub started: Result<ReadyEntrant, String>,
}

/// Builds and starts each bot once, and gives it its name and options.
pub fn start_field(listed: Vec<Listed>, settings: &[Setting], hosting: &Hosting) -> Result<Vec<Entry>> {
    let specs: Vec<Option<BotSpec>> = listed.iter().map(|it| it.spec.as_ref().ok().cloned()).collect();
    let (mut names, parsed): (Vec<_>, Vec<_>) = listed.into_iter().map(|it| (it.name, it.spec)).unzip();
    let (ready, broken) = start_each(parsed.into_iter().enumerate().collect(), hosting)?;
    let mut started: Vec<Result<ReadyEntrant, String>> = ready.into_iter().map(Ok).collect();
    for BrokenEntrant { index, problem } in broken {
        // A script's process tells of a syntax error only on stderr, which is never published. The script is
        // quoted only if the hosting would run it, since a folder may link to any file.
        let syntax_error =
            specs[index].as_ref().and_then(|spec| hosting.built(spec).ok()?.check_syntax().err());
        started.insert(index, Err(syntax_error.map_or(problem, |error| error.to_string())));
    }

    // The broken are named too, so that no bot's name depends on whether another works.
    let own_name = |index: usize, spec: &BotSpec| {
        started[index].as_ref().map_or_else(|_| spec.name(None), |it| it.name.clone())
    };
    let usable: Vec<(usize, &BotSpec, String)> = specs
        .iter()
        .enumerate()
        .filter_map(|(index, spec)| spec.as_ref().map(|spec| (index, spec, own_name(index, spec))))
        .collect();
    let named =
        entrant_names(&usable.iter().map(|(_, spec, name)| (*spec, name.as_str())).collect::<Vec<_>>());
    usable.iter().zip(named).for_each(|((index, ..), name)| names[*index] = name);
    let names = distinct_names(&names);

    let first_options = started
        .first()
        .and_then(|it| it.as_ref().ok())
        .map_or_else(BotOptions::new, |it| it.declared.clone());
    for setting in settings {
        let (index, setting) = setting.assign(&names, &first_options)?;
        started[index].iter_mut().for_each(|entrant| entrant.spec.settings.push(setting.clone()));
    }
    let entry = |((name, started), spec): ((String, Result<ReadyEntrant, String>), Option<BotSpec>)| Entry {
        started: started
            .and_then(|mut it| it.configure(name.clone()).map(|()| it).map_err(|error| error.to_string())),
        build_output: spec.as_ref().and_then(|spec| hosting.build_output(spec)),
        name,
    };
    Ok(names.into_iter().zip(started).zip(specs).map(entry).collect())
}
