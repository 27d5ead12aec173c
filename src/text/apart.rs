//! Shortens several names so that they can still be told apart.

use std::collections::{BTreeMap, BTreeSet};

use super::{printable, shortened};

/// Each name in at most `limit` printable characters. Names that differ still do, and show where if they can.
pub fn shortened_apart(names: &[impl AsRef<str>], limit: usize) -> Vec<String> {
    let mut by_short_form: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for name in names.iter().map(AsRef::as_ref) {
        by_short_form.entry(shortened(name, limit)).or_default().insert(name);
    }
    let mut taken: BTreeSet<String> = by_short_form.keys().cloned().collect();
    let mut chosen = BTreeMap::new();
    for (short, alike) in &by_short_form {
        if alike.len() == 1 {
            chosen.extend(alike.iter().map(|&name| (name, short.clone())));
            continue;
        }
        let alike: Vec<(&str, Vec<char>)> =
            alike.iter().map(|&it| (it, printable(it).chars().collect())).collect();
        let [(_, first), .., (_, last)] = &alike[..] else { unreachable!("there are at least two") };
        let shared = first.iter().zip(last).take_while(|(a, b)| a == b).count();
        for (name, letters) in &alike {
            let cut = without_middle(letters, shared, limit);
            let numbered = (2..)
                .map(|n| format!("#{n}"))
                .map(|mark| shortened(&cut, limit - mark.len()) + mark.as_str());
            let free = std::iter::once(cut.clone()).chain(numbered).find(|it| !taken.contains(it));
            let free = if letters.len() <= limit { cut } else { free.expect("the numbers do not run out") };
            taken.insert(free.clone());
            chosen.insert(name, free);
        }
    }
    names.iter().map(|name| chosen[name.as_ref()].clone()).collect()
}

/// The start of the name, `...`, and as much as fits from just before the `shared` part ends.
fn without_middle(letters: &[char], shared: usize, limit: usize) -> String {
    if letters.len() <= limit {
        return letters.iter().collect();
    }
    let start = limit / 3;
    let room = limit - start - "...".len();
    let rest = shared.saturating_sub(2).min(letters.len() - room);
    letters[..start].iter().chain(&['.'; 3]).chain(&letters[rest..rest + room]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_differ_late_show_the_difference() {
        let names = ["cs101_assignment3_dominoes_ana", "cs101_assignment3_dominoes_joseph", "smart", "smart"];
        assert_eq!(
            shortened_apart(&names, 20),
            ["cs101_...ominoes_ana", "cs101_...noes_joseph", "smart", "smart"]
        );
        assert_eq!(shortened_apart(&names[..1], 20), ["cs101_assignment3..."]);
    }

    #[test]
    fn names_that_differ_in_two_far_places_stay_distinct_and_short() {
        let pad = "x".repeat(40);
        let names = ["aa", "ab", "ba", "bb"].map(|it| format!("{pad}{}{pad}{}", &it[..1], &it[1..]));
        let short = shortened_apart(&names, 16);
        assert_eq!(BTreeSet::from_iter(&short).len(), 4, "{short:?}");
        assert!(short.iter().all(|name| name.len() <= 16), "{short:?}");
    }
}
