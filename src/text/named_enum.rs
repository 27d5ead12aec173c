//! Enums that are written by name.

/// Declares an enum whose variants have one name each, used in JSON, in messages and on the command line.
macro_rules! named_enum {
    (
        $(#[$attribute:meta])*
        pub enum $Enum:ident as $kind:literal {
            $($(#[$variant_attribute:meta])* $Variant:ident = $name:literal,)+
        }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $(#[$attribute])*
        pub enum $Enum {
            $($(#[$variant_attribute])* #[serde(rename = $name)] $Variant,)+
        }

        impl $Enum {
            pub(crate) const ALL: &[Self] = &[$(Self::$Variant),+];
            pub(crate) const NAMES: &[&str] = &[$($name),+];

            pub(crate) fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl std::fmt::Display for $Enum {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $Enum {
            type Err = String;

            fn from_str(word: &str) -> std::result::Result<Self, String> {
                let word = word.trim();
                let found = Self::ALL.iter().find(|it| it.name().eq_ignore_ascii_case(word));
                found.copied().ok_or_else(|| $crate::text::unknown($kind, word, Self::NAMES))
            }
        }
    };
}
pub(crate) use named_enum;
