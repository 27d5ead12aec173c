//! A script's random numbers.

use std::cell::RefCell;
use std::rc::Rc;

use crate::game::Random;

/// Reseeded by each turn, so that seeded games repeat. The generator is built only if the script uses it.
#[derive(Clone, Default)]
pub struct ScriptRng(Rc<RefCell<(u32, Option<Random>)>>);

impl ScriptRng {
    pub fn seed(&self, seed: u32) {
        *self.0.borrow_mut() = (seed, None);
    }

    pub fn with<T>(&self, draw: impl FnOnce(&mut Random) -> T) -> T {
        let (seed, stream) = &mut *self.0.borrow_mut();
        draw(stream.get_or_insert_with(|| Random::for_strategy(*seed)))
    }
}
