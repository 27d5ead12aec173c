//! The command line as it was typed, sorted into arguments by the parser, so that it can be given again with changes.

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command, Id};

use crate::sys::shell;

#[derive(Clone)]
pub struct CommandLine {
    program: String,
    subcommand: String,
    /// In the order typed.
    arguments: Vec<Argument>,
}

#[derive(Clone)]
struct Argument {
    /// The structs of flags that it belongs to.
    groups: Vec<Id>,
    /// `None` for a positional argument.
    flag: Option<String>,
    value: Option<String>,
}

impl CommandLine {
    pub fn new(program: String, subcommand: &Command, matches: &ArgMatches) -> Self {
        let is_typed =
            |arg: &&Arg| matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
        let mut arguments = Vec::new();
        for arg in subcommand.get_arguments().filter(is_typed) {
            let id = arg.get_id();
            let groups = subcommand.get_groups().filter(|group| group.get_args().any(|member| member == id));
            let groups: Vec<Id> = groups.map(|group| group.get_id().clone()).collect();
            let places = matches.indices_of(id.as_str()).into_iter().flatten();
            for (place, value) in places.zip(matches.get_raw(id.as_str()).into_iter().flatten()) {
                let flag = arg.get_long().map(|name| format!("--{name}"));
                let value = arg.get_action().takes_values().then(|| value.to_string_lossy().into_owned());
                arguments.push((place, Argument { groups: groups.clone(), flag, value }));
            }
        }
        arguments.sort_by_key(|&(place, _)| place);
        Self {
            program,
            subcommand: subcommand.get_name().to_owned(),
            arguments: arguments.into_iter().map(|(_, argument)| argument).collect(),
        }
    }

    /// How `dekabes` was called.
    pub fn program(&self) -> &str {
        &self.program
    }

    /// Drops every flag that the struct `Flags` declares.
    pub fn without<Flags: clap::Args>(mut self) -> Self {
        self.arguments
            .retain(|argument| Flags::group_id().is_none_or(|group| !argument.groups.contains(&group)));
        self
    }

    /// Drops each `flag NAME=VALUE`.
    pub fn without_named(mut self, flag: &str) -> Self {
        let is_named = |argument: &Argument| argument.value.as_ref().is_some_and(|value| value.contains('='));
        self.arguments.retain(|argument| argument.flag.as_deref() != Some(flag) || !is_named(argument));
        self
    }

    pub fn with(mut self, flag: &str, value: impl ToString) -> Self {
        self.arguments.push(Argument {
            groups: Vec::new(),
            flag: Some(flag.to_owned()),
            value: Some(value.to_string()),
        });
        self
    }

    /// The same flags for another subcommand, after its `positional` arguments.
    pub fn for_command(mut self, name: &str, positional: impl IntoIterator<Item = String>) -> Self {
        let argument = |value| Argument { groups: Vec::new(), flag: None, value: Some(value) };
        self.arguments.splice(..0, positional.into_iter().map(argument));
        self.subcommand = name.to_owned();
        self
    }

    /// As a line for a shell.
    pub fn text(&self) -> String {
        let looks_like_a_flag =
            |it: &Argument| it.value.as_ref().is_some_and(|value| value.len() > 1 && value.starts_with('-'));
        let needs_separator = self.arguments.iter().any(|it| it.flag.is_none() && looks_like_a_flag(it));
        let mut words = vec![self.program.clone(), self.subcommand.clone()];
        let mut after_separator = Vec::new();
        for argument in &self.arguments {
            match (argument.flag.clone(), argument.value.clone()) {
                (None, value) if needs_separator => after_separator.extend(value),
                (Some(flag), Some(value)) if looks_like_a_flag(argument) => {
                    words.push(format!("{flag}={value}"))
                }
                (flag, value) => words.extend(flag.into_iter().chain(value)),
            }
        }
        if needs_separator {
            words.push("--".to_owned());
            words.append(&mut after_separator);
        }
        shell::line(&words)
    }
}
