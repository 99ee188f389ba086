//! The languages that Jarvis can tell apart, which are Whisper's.

use std::fmt;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// In the order of Whisper's tokens for them.
const CODES: &str = "en zh de es ru ko fr ja pt tr pl ca nl ar sv it id hi fi vi he uk el ms cs \
    ro da hu ta no th ur hr bg lt la mi ml cy sk te fa lv bn sr az sl kn et mk br eu is hy ne mn \
    bs kk sq sw gl mr pa si km sn yo so af oc ka be tg sd gu am yi lo uz fo ht ps tk nn mt sa lb \
    my bo tl mg as tt haw ln ha ba jw su";

/// A language. The default is English.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Language(u8);

impl Language {
    /// The language of the prompts, and of any reply that another lacks.
    pub const ENGLISH: Self = Self(0);

    /// Every one, in Whisper's order.
    pub fn all() -> impl Iterator<Item = Self> {
        CODES.split(' ').zip(0..).map(|(_, index)| Self(index))
    }

    /// The language of a tag such as "fr" or "de-CH", or of a voice such as "es_ES-davefx-medium".
    pub fn of(tag: &str) -> Option<Self> {
        let code = tag.split(['-', '_']).next()?;
        CODES.split(' ').position(|own| own.eq_ignore_ascii_case(code)).map(|at| Self(at as u8))
    }

    /// Such as "fr".
    pub fn code(self) -> &'static str {
        CODES.split(' ').nth(self.index()).expect("it was made from a code")
    }

    /// Its place in [`Self::all`].
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl fmt::Display for Language {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.code())
    }
}

impl Serialize for Language {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.code())
    }
}

/// One or more, as a list or as "en, fr".
pub(super) fn several<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Language>, D::Error> {
    let texts = super::checks::one_or_more(input).unwrap_or_default();
    let tags = texts.iter().flat_map(|text| text.split([',', ' '])).filter(|tag| !tag.is_empty());
    let languages: Option<Vec<_>> = tags.map(Language::of).collect();
    languages.filter(|all| !all.is_empty()).ok_or_else(|| {
        D::Error::custom("expected the codes of one or more languages, such as [\"en\", \"fr\"]")
    })
}

impl<'de> Deserialize<'de> for Language {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        several(input).map(|all| all[0])
    }
}
