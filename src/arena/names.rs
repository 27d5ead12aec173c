//! What a run calls its entrants.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Component;

use crate::bots::BotSpec;
use crate::protocol::MAX_NAME_CHARS;
use crate::text::shortened_apart;

/// A different name for each entrant, given the one that it has by itself.
pub fn entrant_names(entrants: &[(&BotSpec, &str)]) -> Vec<String> {
    let mut names: Vec<String> =
        entrants.iter().map(|&(spec, name)| spec.label.as_deref().unwrap_or(name).to_owned()).collect();
    let mut namesakes: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, &(_, name)) in entrants.iter().enumerate().filter(|(_, (spec, _))| spec.label.is_none()) {
        namesakes.entry(name).or_default().push(index);
    }
    for group in namesakes.values() {
        let by_folder = folder_names(group.iter().map(|&index| folders_of(entrants[index].0)).collect());
        for (&index, name) in group.iter().zip(by_folder).filter(|(_, name)| !name.is_empty()) {
            names[index] = name;
        }
    }
    // Labels go first, so that another bot's name cannot turn one into a `#2`.
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by_key(|&index| entrants[index].0.label.is_none());
    let distinct = distinct_names(&order.iter().map(|&index| &names[index]).collect::<Vec<_>>());
    order.into_iter().zip(distinct).for_each(|(index, name)| names[index] = name);
    names
}

/// The names within the length limit, with `#2`, `#3` on the repeats.
pub fn distinct_names(names: &[impl AsRef<str>]) -> Vec<String> {
    let mut taken = BTreeSet::new();
    let mut last_numbers = BTreeMap::new();
    let free = |name: String| {
        let number = last_numbers.entry(name.clone()).or_insert(1);
        let mut candidate = name.clone();
        while !taken.insert(candidate.clone()) {
            *number += 1;
            candidate = format!("{name}#{number}");
        }
        candidate
    };
    shortened_apart(names, MAX_NAME_CHARS).into_iter().map(free).collect()
}

/// The folders on the way to the bot's file, as they were typed.
fn folders_of(spec: &BotSpec) -> Vec<String> {
    let files = spec.files();
    let folder = spec.source.as_ref().map(|source| &*source.folder.given).or_else(|| files.first()?.parent());
    let parts = folder.into_iter().flat_map(|folder| folder.components());
    let named = parts.filter(|part| matches!(part, Component::Normal(_)));
    named.map(|part| part.as_os_str().to_string_lossy().into_owned()).collect()
}

/// As little of each path as tells them apart: `ana` and `jo` for `subs/ana/src` and `subs/jo/src`. If they are
/// all the same, each is empty.
fn folder_names(mut paths: Vec<Vec<String>>) -> Vec<String> {
    while paths[0].last().is_some_and(|last| paths.iter().all(|path| path.last() == Some(last))) {
        paths.iter_mut().for_each(|path| _ = path.pop());
    }
    let endings =
        |parts: usize| paths.iter().map(move |path| path[path.len().saturating_sub(parts)..].join("/"));
    let different = BTreeSet::from_iter(&paths).len();
    let parts = (1..).find(|&parts| BTreeSet::from_iter(endings(parts)).len() == different).unwrap_or(1);
    endings(parts).collect()
}
