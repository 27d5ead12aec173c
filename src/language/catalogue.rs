//! The Fluent catalogues, and the language that is in use.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::{LazyLock, OnceLock};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use fluent_syntax::ast::Entry;

use crate::text::named_enum;

named_enum! {
    /// A language that there is a catalogue for.
    #[derive(Default)]
    pub enum Language as "language" {
        #[default]
        English = "en",
        Creole = "ht",
        French = "fr",
    }
}

/// The values of a message's variables. `count` picks a plural form, and all others are text.
pub type Variables<'a> = &'a [(&'a str, &'a dyn Display)];

const SOURCES: [&str; 3] = [include_str!("en.ftl"), include_str!("ht.ftl"), include_str!("fr.ftl")];

static RESOURCES: LazyLock<[FluentResource; 3]> = LazyLock::new(|| {
    SOURCES.map(|source| FluentResource::try_new(source.to_owned()).expect("the catalogue is valid"))
});
static BUNDLES: [OnceLock<FluentBundle<&FluentResource>>; 3] = [const { OnceLock::new() }; 3];
static OF_PROCESS: OnceLock<Language> = OnceLock::new();

thread_local! {
    static OF_THREAD: Cell<Option<Language>> = const { Cell::new(None) };
}

impl Language {
    /// The first of the user's locales that has a catalogue, or else English.
    pub fn of_system() -> Self {
        sys_locale::get_locales().find_map(|locale| Self::of_locale(&locale)).unwrap_or_default()
    }

    /// `locale` is like `fr-HT`.
    fn of_locale(locale: &str) -> Option<Self> {
        match locale.split('-').next()? {
            "C" | "POSIX" => Some(Self::English),
            code => code.parse().ok(),
        }
    }

    /// Commands for bot authors never call this, and so stay in English.
    pub fn use_in_process(self) {
        OF_PROCESS.get_or_init(|| self);
    }

    /// Does `work` in this language, whatever that of the process.
    pub fn use_in<T>(self, work: impl FnOnce() -> T) -> T {
        let outer = OF_THREAD.replace(Some(self));
        let result = work();
        OF_THREAD.set(outer);
        result
    }

    pub fn current() -> Self {
        OF_THREAD.get().or(OF_PROCESS.get().copied()).unwrap_or_default()
    }

    /// `id` is a message's, or `message.attribute`. A variable that has no value is left as `{$name}`.
    pub fn message(self, id: &str, variables: Variables) -> Option<String> {
        let (id, attribute) = id.split_once('.').map_or((id, None), |(id, name)| (id, Some(name)));
        let message = self.bundle().get_message(id)?;
        let pattern = attribute.map_or(message.value(), |name| Some(message.get_attribute(name)?.value()))?;
        let value = |name: &str, text: String| match text.parse::<u64>() {
            Ok(number) if name == "count" => FluentValue::from(number),
            _ => FluentValue::from(text),
        };
        let values: FluentArgs =
            variables.iter().map(|&(name, shown)| (name, value(name, shown.to_string()))).collect();
        Some(self.bundle().format_pattern(pattern, Some(&values), &mut Vec::new()).into_owned())
    }

    /// Each message whose id has this `prefix`, by the rest of its id. A page's script fills in the variables.
    pub fn templates(self, prefix: &str) -> BTreeMap<&'static str, String> {
        let template = |entry: &'static Entry<&str>| {
            let Entry::Message(message) = entry else { return None };
            Some((message.id.name.strip_prefix(prefix)?, self.message(message.id.name, &[])?))
        };
        RESOURCES[self as usize].entries().filter_map(template).collect()
    }

    fn bundle(self) -> &'static FluentBundle<&'static FluentResource> {
        BUNDLES[self as usize].get_or_init(|| {
            let mut bundle =
                FluentBundle::new_concurrent(vec![self.name().parse().expect("it is a language code")]);
            // Terminals would show the direction marks that Fluent puts around each value.
            bundle.set_use_isolating(false);
            bundle.add_resource(&RESOURCES[self as usize]).expect("no id is used twice");
            bundle
        })
    }
}

/// The message in the current language. `tests/cli/languages.rs` checks that every id in the code has one.
pub fn translate(id: &str, variables: Variables) -> String {
    Language::current().message(id, variables).unwrap_or_else(|| id.to_owned())
}

/// [`translate`], with each variable written as `name = value`, or as `name` alone.
macro_rules! tr {
    ($id:expr $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::language::translate($id, &[$((stringify!($name), &tr!(@value $name $($value)?))),*])
    };
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}
pub(crate) use tr;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_locale_picks_its_language_if_there_is_a_catalogue() {
        let found = ["fr-HT", "ht", "HT-ht", "C", "POSIX"].map(|it| Language::of_locale(it).unwrap().name());
        assert_eq!(found, ["fr", "ht", "ht", "en", "en"]);
        assert_eq!(["de-DE", "", "fry"].map(Language::of_locale), [None; 3]);
    }

    #[test]
    fn each_language_has_its_own_plurals_and_a_name_stays_text() {
        let tiles = |language: Language| [0, 1, 2].map(|count| language.use_in(|| tr!("tile-count", count)));
        assert_eq!(tiles(Language::English), ["0 tiles", "1 tile", "2 tiles"]);
        assert_eq!(tiles(Language::French), ["0 domino", "1 domino", "2 dominos"]);
        assert_eq!(tr!("is-back", name = "007"), "007 is back.");
        assert_eq!(tr!("is-back", name = "{ $name }"), "{ $name } is back.");
    }
}
