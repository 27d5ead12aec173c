//! What players read, in English, Haitian Creole and French. The words are in the `.ftl` files of this folder.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::sync::{LazyLock, OnceLock};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use fluent_syntax::ast::Entry;

use crate::text::{io_problem, list, named_enum};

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
        let pattern = match id.split_once('.') {
            Some((id, attribute)) => self.bundle().get_message(id)?.get_attribute(attribute)?.value(),
            None => self.bundle().get_message(id)?.value()?,
        };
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

/// "a, b and c". `conjunction` is the id of the last word but one.
pub fn listed(items: impl IntoIterator<Item: Display>, conjunction: &str) -> String {
    list(items, &tr!(conjunction))
}

pub fn decimal(number: f64, places: usize) -> String {
    format!("{number:.places$}").replace('.', &tr!("decimal-mark"))
}

/// Only a `share` of exactly 0 or 1 is shown as 0% or 100%, which read as certain.
pub fn percentage(share: f64, places: usize) -> String {
    let step = 0.1_f64.powi(places as i32);
    let is_certain = !(1e-9..=1.0 - 1e-9).contains(&share);
    let number = if is_certain { 100.0 * share } else { (100.0 * share).clamp(step, 100.0 - step) };
    tr!("percentage", number = decimal(number, places))
}

/// `text` in lower case and without accents, which are hard to type on many keyboards.
pub fn plain_letters(text: &str) -> String {
    deunicode::deunicode(text).to_lowercase()
}

/// Whether `typed` is the message `id`, or one of those listed in its `.also`, in any language.
pub fn is_word_for(id: &str, typed: &str) -> bool {
    let typed = plain_letters(typed);
    let also = format!("{id}.also");
    let lists =
        Language::ALL.iter().flat_map(|language| [language.message(id, &[]), language.message(&also, &[])]);
    lists.flatten().any(|words| words.split(", ").any(|word| plain_letters(word) == typed))
}

/// The causes that a player often meets are translated. Others are in the system's own words.
pub fn io_cause(cause: &io::Error) -> String {
    match cause.kind() {
        _ if Language::current() == Language::English => io_problem(cause),
        ErrorKind::NotFound => tr!("cause-not-found"),
        ErrorKind::PermissionDenied => tr!("cause-not-allowed"),
        ErrorKind::IsADirectory => tr!("cause-is-a-folder"),
        ErrorKind::StorageFull => tr!("cause-disk-full"),
        ErrorKind::ConnectionRefused => tr!("cause-refused"),
        ErrorKind::TimedOut => tr!("cause-timed-out"),
        ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset => tr!("cause-closed"),
        _ => io_problem(cause),
    }
}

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

    #[test]
    fn a_chance_is_never_rounded_to_a_certainty() {
        let shown = [0.0, 0.001, 0.5, 0.999, 1.0].map(|share| percentage(share, 0));
        assert_eq!(shown, ["0%", "1%", "50%", "99%", "100%"]);
        assert_eq!(Language::French.use_in(|| percentage(0.99999, 1)), "99,9 %");
    }
}
