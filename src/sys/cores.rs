//! The machine's cores, and how workers share them out.

use super::os::{allowed_cores, claim_name, pin_to};

pub fn core_count() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Keeps this thread, and all that it starts, on one of the cores that it may use: the first from the `nth` on
/// that no other worker on this machine has, or else the `nth`. The core is taken until the result is dropped.
pub fn pin_to_free_core(nth: usize) -> impl Sized {
    let (core, claim) = claim_core("dekabes-core", allowed_cores(), nth);
    pin_to(core);
    claim
}

/// Claims with the same `prefix` exclude each other, across the machine.
fn claim_core(prefix: &str, mut cores: Vec<usize>, nth: usize) -> (usize, Option<impl Sized + use<>>) {
    let first = nth.checked_rem(cores.len()).unwrap_or(0);
    cores.rotate_left(first);
    let free = cores.iter().find_map(|&core| Some((core, Some(claim_name(&format!("{prefix}-{core}"))?))));
    free.unwrap_or((cores.first().copied().unwrap_or(0), None))
}

#[cfg(all(test, any(target_os = "linux", windows)))]
mod tests {
    use super::*;

    #[test]
    fn a_claimed_core_is_passed_over_until_all_are_taken() {
        let prefix = format!("dekabes-test-{}", std::process::id());
        let claims = [1, 1, 4, 2].map(|nth| claim_core(&prefix, vec![2, 3, 7], nth));
        assert_eq!(claims.each_ref().map(|(core, _)| *core), [3, 7, 2, 7]);
    }

    #[test]
    fn a_pinned_thread_keeps_to_one_of_its_cores() {
        let pin = || {
            let _claim = pin_to_free_core(1);
            allowed_cores()
        };
        let cores = std::thread::spawn(pin).join().unwrap();
        assert!(matches!(cores[..], [core] if allowed_cores().contains(&core)), "{cores:?}");
    }
}
