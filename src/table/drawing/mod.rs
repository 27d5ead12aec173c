//! The table that the replay page and the live page share: its tiles, layout, motion and sound.

#[cfg(feature = "online")]
mod scene;

#[cfg(feature = "online")]
pub use scene::Scene;

pub const SCRIPT: &str = concat!(
    include_str!("base.js"),
    include_str!("layout.js"),
    include_str!("tiles.js"),
    include_str!("sound.js"),
    include_str!("table.js"),
    include_str!("motion.js"),
);
pub const STYLE: &str = include_str!("table.css");
