//! The catalogues are complete, and each command that a player uses speaks from them.

use std::collections::{BTreeMap, BTreeSet};

use fluent_syntax::ast::Entry;

use crate::assert_has;
#[cfg(unix)]
use crate::support::Ran;
use crate::support::{Desk, PROJECT, slashed};

const KNOWN: &str = "play greedy --mode block7 --deals fixtures/deals/known.jsonl --seed 1";
/// The code makes these ids from a name.
const COMPUTED: [&str; 7] =
    ["lesson-", "command-", "help-", "forfeit-", "phrase-", "page-did-", "page-result-"];

/// The text of each message, and of each attribute as `message.attribute`.
fn catalogue(language: &str) -> BTreeMap<String, String> {
    let source = std::fs::read_to_string(format!("{PROJECT}/src/language/{language}.ftl")).unwrap();
    let mut texts = BTreeMap::new();
    for entry in fluent_syntax::parser::parse(&*source).unwrap().body {
        let Entry::Message(message) = entry else { continue };
        let id = message.id.name;
        assert!(texts.insert(id.to_owned(), format!("{:?}", message.value.unwrap())).is_none(), "{id}");
        for attribute in message.attributes.iter().filter(|it| it.id.name != "also") {
            texts.insert(format!("{id}.{}", attribute.id.name), format!("{:?}", attribute.value));
        }
    }
    texts
}

/// The names that follow `kind` in a message's syntax tree.
fn references<'a>(text: &'a str, kind: &str) -> BTreeSet<&'a str> {
    let start = format!("{kind} {{ id: Identifier {{ name: \"");
    text.split(&start).skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

fn code_files() -> Vec<String> {
    let files = walkdir::WalkDir::new(format!("{PROJECT}/src")).into_iter().map(|it| it.unwrap().into_path());
    let code = files.filter(|path| path.extension().is_some_and(|it| it == "rs" || it == "js"));
    code.map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn every_catalogue_has_every_message_with_the_same_variables() {
    let english = catalogue("en");
    for other in ["ht", "fr"].map(catalogue) {
        assert_eq!(Vec::from_iter(other.keys()), Vec::from_iter(english.keys()));
        for (id, text) in &other {
            let [mut theirs, ours] = [text, &english[id]].map(|it| references(it, "VariableReference"));
            // A language may need a plural form where English does not.
            theirs.retain(|name| *name != "count" || ours.contains(name));
            assert!(theirs == ours || (id.starts_with("refusal-") && theirs.is_subset(&ours)), "{id}");
            assert!(references(text, "MessageReference").iter().all(|it| other.contains_key(*it)), "{id}");
            let words =
                text.split("value: \"").skip(1).flat_map(|it| it.split('"').next().unwrap().split(' '));
            assert!(
                *text != english[id] || words.filter(|word| word.len() > 2).count() < 2,
                "{id} is in English"
            );
        }
    }
}

#[test]
fn the_code_uses_every_message_gives_it_its_variables_and_names_no_other() {
    let (files, catalogues) = (code_files(), ["en", "ht", "fr"].map(catalogue));
    for (id, text) in
        catalogues.iter().flatten().filter(|(id, _)| !COMPUTED.iter().any(|it| id.starts_with(it)))
    {
        let id = id.trim_end_matches(".you");
        let short = id.trim_start_matches("page-");
        let is_user = |code: &&String| code.contains(&format!("\"{short}\""));
        let gives = |code: &String, name: &str| {
            [",", " =", ")", ":", " }"].iter().any(|it| code.contains(&format!(" {name}{it}")))
        };
        let names = references(text, "VariableReference");
        assert!(files.iter().filter(is_user).any(|code| names.iter().all(|name| gives(code, name))), "{id}");
    }
    let mut named = 0;
    for (call, prefix) in [("tr!(\"", ""), ("say(\"", "page-")] {
        // `include_str!(` and `console.say(` end in the same way.
        let is_call = |code: &str, at: usize| !code[..at].ends_with(['s', '.']);
        for (code, at) in
            files.iter().flat_map(|code| code.match_indices(call).map(move |(at, _)| (code, at)))
        {
            let id = format!("{prefix}{}", code[at + call.len()..].split('"').next().unwrap());
            assert!(!is_call(code, at) || catalogues[0].contains_key(&id), "{id}");
            named += 1;
        }
    }
    assert!(named > 200);
}

#[test]
fn a_game_in_creole_and_one_in_french() {
    let typed = [
        (
            "ht",
            "ede\nrèg\n1-0\npase\ndoub-sis\npwen\nres\nkonsey\nsis senk agoch\nistwa\nabandone\nanaliz\nnon\n",
        ),
        (
            "fr",
            "aide\nregles\n1-0\npasse\ndouble six\nscore\nrestants\nconseil\nsix cinq à gauche\nhistorique\nabandonner\nanalyse\nnon\n",
        ),
    ];
    for (language, typed) in typed {
        let desk = Desk::new();
        let screen = desk.feed(&format!("{KNOWN} --lang {language}"), typed).ok();
        let afterwards = ["replay", "review"].map(|it| desk.run(&format!("{it} --lang {language}")).ok());
        let all = [screen, afterwards.concat()].concat().replace(&*desk.path("").to_string_lossy(), "~/");
        // A long path takes a line of its own.
        insta::assert_snapshot!(format!("a_game_in_{language}"), slashed(all).replace("\n  ~/", " ~/"));
    }
}

#[test]
#[cfg(unix)]
fn the_language_comes_from_the_flag_or_else_from_the_locale_and_changes_no_record() {
    let mut records = BTreeSet::new();
    // Windows has a setting in place of these variables.
    let cases = [
        ("LANG=fr_HT.UTF-8", "Vous abandonnez."),
        ("LANG=ht", "Ou abandone."),
        ("LANG=de_DE", "You resign."),
        ("LANG=fr_FR LC_MESSAGES=ht_HT", "Ou abandone."),
        ("LANG=fr_FR LC_MESSAGES=ht_HT LC_ALL=C.UTF-8", "You resign."),
        ("LC_ALL=en_US LANGUAGE=es:ht:fr", "Ou abandone."),
    ];
    for (variables, expected) in cases {
        let desk = Desk::new();
        let command = |arguments: &str| {
            let mut command = desk.dekabes(arguments);
            command.envs(variables.split(' ').map(|it| it.split_once('=').unwrap()));
            command
        };
        // Commands are understood in every language, whichever is shown.
        assert_has!(
            Ran::fed(&mut command(&format!("{KNOWN} --log g")), "sis sis\nabandonner\n").ok(),
            expected
        );
        assert_has!(Ran::of(&mut command("replay --lang en")).ok(), "human resigns.");
        let for_authors = ["review g --json", "review g --bot greedy", "verify g", "match no-such-bot smart"];
        let printed = for_authors.map(|it| Ran::of(&mut command(it))).map(|ran| (ran.stdout, ran.stderr));
        records.insert((desk.read("g"), printed));
    }
    assert_eq!(records.len(), 1);
}

#[test]
fn errors_and_pages_are_in_the_players_language() {
    let desk = Desk::new();
    assert_has!(desk.run("play --resume --lang ht").refused(), "erè: pa gen pati pou kontinye");
    assert_has!(desk.run("replay none --lang fr").refused(), "impossible de lire none : ce fichier");
    assert_has!(desk.run("play --lang xx").refused(), "en, ht and fr");
    let page = desk.run("replay fixtures/cases/legal/two-ties.jsonl --html - --lang ht").ok();
    for part in ["<html lang=\"ht\">", "Gade manch lan", "manch lan nil."] {
        assert_has!(page, part);
    }
    assert!(!page.contains("Watch the"));
}

#[test]
fn ascii_keeps_the_letters_of_names_and_words() {
    let screen =
        Desk::new().feed("play Dédé=human Éloïse=easy --mode draw --seed 1 --ascii --lang fr", "aide\n").ok();
    assert!(screen.is_ascii() && screen.contains("Eloise") && screen.contains("regles"), "{screen}");
}
