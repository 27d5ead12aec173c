//! Groups of entrants that games link, and so can be compared.

/// For each entrant, the first of those that it is linked to by some chain of `tables`.
pub fn groups<T: IntoIterator<Item = usize>>(
    entrants: usize,
    tables: impl IntoIterator<Item = T>,
) -> Vec<usize> {
    let mut firsts: Vec<usize> = (0..entrants).collect();
    for table in tables {
        table.into_iter().reduce(|a, b| {
            let (kept, merged) = (firsts[a].min(firsts[b]), firsts[a].max(firsts[b]));
            if kept != merged {
                firsts.iter_mut().filter(|first| **first == merged).for_each(|first| *first = kept);
            }
            a
        });
    }
    firsts
}

pub fn group_count(groups: &[usize]) -> usize {
    groups.iter().enumerate().filter(|&(entrant, &first)| entrant == first).count()
}
