//! The named algorithms of the `presets` folder, which the binary carries.

/// The keys of an algorithm's table, with more for a problem under `[for.KIND]`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Preset {
    /// What a study writes after `preset =`.
    pub name: &'static str,
    /// Its TOML, whose first line is a comment that describes it.
    pub text: &'static str,
}

macro_rules! presets {
    ($($name:literal),* $(,)?) => {
        &[$(Preset { name: $name, text: include_str!(concat!("../presets/", $name, ".toml")) }),*]
    };
}

pub(crate) const PRESETS: &[Preset] = presets!(
    "sudoku-lottery",
    "sudoku-ratchet",
    "futoshiki-ga",
    "futoshiki-islands",
    "queens-memetic",
    "memetic",
    "diverse",
    "eax",
);
