//! Groups of entrants that games link, and so can be compared.

/// For each entrant, the first of those that it is linked to by some chain of `tables`.
pub fn groups<T: IntoIterator<Item = usize>>(
    entrants: usize,
    tables: impl IntoIterator<Item = T>,
) -> Vec<usize> {
    // Union-find: each entrant points to an earlier one of its group, and the first to itself.
    let mut links: Vec<usize> = (0..entrants).collect();
    for table in tables {
        table.into_iter().reduce(|a, b| {
            let [a, b] = [a, b].map(|entrant| first_of(&mut links, entrant));
            links[a.max(b)] = a.min(b);
            a
        });
    }
    (0..entrants).map(|entrant| first_of(&mut links, entrant)).collect()
}

/// It halves the path on its way, which keeps later searches short.
fn first_of(links: &mut [usize], mut entrant: usize) -> usize {
    while links[entrant] != entrant {
        links[entrant] = links[links[entrant]];
        entrant = links[entrant];
    }
    entrant
}

pub fn group_count(groups: &[usize]) -> usize {
    groups.iter().enumerate().filter(|&(entrant, &first)| entrant == first).count()
}
