//! Who is who from one run of a league to the next, when entrants change their names or their folders.

use std::collections::{BTreeMap, BTreeSet};

/// What an entrant is known by in one run.
#[derive(Clone, Default)]
pub struct Known {
    pub name: String,
    pub folder: Option<String>,
}

/// Everyone who has ever entered, as last seen. An entrant's place here is its number.
#[derive(Default)]
pub struct Lineages(Vec<Known>);

type Key<'a> = Option<(&'a str, &'a str)>;
type KeyOf = fn(&Known) -> Key<'_>;

/// The ways to recognise an entrant, surest first: a key of it as it is now, and the same key as it was.
const LIKENESSES: [(KeyOf, KeyOf); 4] = [
    (Known::folder_and_name, Known::folder_and_name),
    (Known::folder, Known::folder),
    (Known::name, Known::name),
    // Format 1 kept no folders, but an entrant is named for its folder unless it says otherwise.
    (Known::name_of_folder, Known::name_without_folder),
];

impl Known {
    fn folder_and_name(&self) -> Key<'_> {
        Some((self.folder.as_deref()?, &self.name))
    }

    fn folder(&self) -> Key<'_> {
        Some((self.folder.as_deref()?, ""))
    }

    fn name(&self) -> Key<'_> {
        Some(("", &self.name))
    }

    fn name_of_folder(&self) -> Key<'_> {
        Some(("", self.folder.as_deref()?.rsplit('/').next()?))
    }

    fn name_without_folder(&self) -> Key<'_> {
        self.name().filter(|_| self.folder.is_none())
    }
}

impl Lineages {
    /// The name that each of one run's `entrants` last had, if it has entered before.
    pub fn last_names(&self, entrants: &[Known]) -> Vec<Option<&str>> {
        self.recognise(entrants).into_iter().map(|number| Some(&*self.0[number?].name)).collect()
    }

    /// Takes in the next run's `entrants`, and gives their numbers.
    pub fn follow(&mut self, entrants: Vec<Known>) -> Vec<usize> {
        let mut numbers = Vec::new();
        for (recognised, entrant) in self.recognise(&entrants).into_iter().zip(entrants) {
            let number = recognised.unwrap_or(self.0.len());
            if recognised.is_none() {
                self.0.push(Known::default());
            }
            let folder = entrant.folder.or(self.0[number].folder.take());
            self.0[number] = Known { name: entrant.name, folder };
            numbers.push(number);
        }
        numbers
    }

    fn recognise(&self, entrants: &[Known]) -> Vec<Option<usize>> {
        let mut numbers = vec![None; entrants.len()];
        for (key_now, key_before) in LIKENESSES {
            let taken: BTreeSet<usize> = numbers.iter().flatten().copied().collect();
            if taken.len() == entrants.len() {
                break;
            }
            let free = self.0.iter().enumerate().filter(|(number, _)| !taken.contains(number));
            let mut free: BTreeMap<_, _> =
                free.filter_map(|(number, known)| Some((key_before(known)?, number))).collect();
            for (number, entrant) in numbers.iter_mut().zip(entrants).filter(|(number, _)| number.is_none()) {
                *number = key_now(entrant).and_then(|key| free.remove(&key));
            }
        }
        numbers
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entrant_is_followed_by_its_folder_and_then_by_its_name() {
        let mut lineages = Lineages::default();
        let mut run = |entrants: &str| {
            let known = |word: &str| match word.split_once('@') {
                Some((name, folder)) => Known { name: name.to_owned(), folder: Some(folder.to_owned()) },
                None => Known { name: word.to_owned(), folder: None },
            };
            lineages.follow(entrants.split(' ').map(known).collect())
        };
        assert_eq!(run("ana jo smart"), [0, 1, 2]);
        assert_eq!(run("Anna@subs/ana jo@subs/jo smart"), [0, 1, 2]);
        assert_eq!(run("jo@subs/ana Anna@subs/jo"), [0, 1]);
        assert_eq!(run("ana@subs/new twin@subs/ana jo@subs/ana"), [3, 4, 0]);
        assert_eq!(run("Joe@subs/jo ana@moved/new smart"), [1, 3, 2]);
    }
}
