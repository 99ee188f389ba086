//! Every model file that Jarvis can download, pinned by revision and checksum.

use super::ModelFile;
use crate::config::hearing::Size;

/// A repository on Hugging Face, at one revision.
#[derive(Clone, Copy)]
pub struct Repository {
    /// Its owner and name.
    pub name: &'static str,
    /// A commit.
    pub revision: &'static str,
}

/// The exact content of a file.
#[derive(Clone, Copy)]
pub struct Fingerprint {
    /// Its size.
    pub bytes: u64,
    /// Its SHA-256, in hexadecimal.
    pub sha256: &'static str,
}

const WHISPER: Repository = Repository {
    name: "openai/whisper-base",
    revision: "e37978b90ca9030d5170a5c07aadb050351a65bb",
};
/// Where all of Piper's voices are.
pub const PIPER: Repository = Repository {
    name: "rhasspy/piper-voices",
    revision: "787e2bde51f316fdd6727dbe37b765f37c766413",
};
const MINILM: Repository = Repository {
    name: "sentence-transformers/all-MiniLM-L6-v2",
    revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
};

/// The weights of a Whisper, which are downloaded as floats and kept as int8.
pub const fn whisper(size: Size) -> ModelFile {
    match size {
        Size::Tiny => WHISPER_TINY,
        Size::Base => WHISPER_BASE,
        Size::Small => WHISPER_SMALL,
    }
}

const WHISPER_TINY: ModelFile = ModelFile {
    path: "whisper-tiny/int8.safetensors",
    repository: Repository {
        name: "openai/whisper-tiny",
        revision: "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    },
    source: "model.safetensors",
    download: Fingerprint {
        bytes: 151_061_672,
        sha256: "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
    },
    quantised: Some(Fingerprint {
        bytes: 40_517_252,
        sha256: "aefe8b21bc35a58d4c28de9dd02127c0d83c706f5fbfa65306d8a2ed0b5492d6",
    }),
};

const WHISPER_BASE: ModelFile = ModelFile {
    path: "whisper-base/int8.safetensors",
    repository: WHISPER,
    source: "model.safetensors",
    download: Fingerprint {
        bytes: 290_403_936,
        sha256: "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
    },
    quantised: Some(Fingerprint {
        bytes: 76_383_300,
        sha256: "4019ec5a74e2ac1702c0f6997659e921664c22c95c534be479a2ec7f4a69ce61",
    }),
};

const WHISPER_SMALL: ModelFile = ModelFile {
    path: "whisper-small/int8.safetensors",
    repository: Repository {
        name: "openai/whisper-small",
        revision: "973afd24965f72e36ca33b3055d56a652f456b4d",
    },
    source: "model.safetensors",
    download: Fingerprint {
        bytes: 966_995_080,
        sha256: "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
    },
    quantised: Some(Fingerprint {
        bytes: 248_140_100,
        sha256: "40596fef0fd20e877d652ec798951310a925ea3fcae9b4e19a76a7c92ea304fc",
    }),
};

/// The vocabulary of every size of Whisper.
pub const WHISPER_MERGES: ModelFile = ModelFile {
    path: "whisper-base/merges.txt",
    repository: WHISPER,
    source: "merges.txt",
    download: Fingerprint {
        bytes: 493_869,
        sha256: "2df2990a395e35e8dfbc7511e08c12d56018d8d04691e0133e5d63b21e154dc6",
    },
    quantised: None,
};

/// The sentence embedder's network.
pub const EMBEDDER: ModelFile = ModelFile {
    path: "minilm/int8.safetensors",
    repository: MINILM,
    source: "model.safetensors",
    download: Fingerprint {
        bytes: 90_868_376,
        sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
    quantised: Some(Fingerprint {
        bytes: 23_030_616,
        sha256: "777353dcbd0d7cafc50d40df81346ffce2a48811898b3d39319addaa440d8b42",
    }),
};

/// The sentence embedder's vocabulary.
pub const EMBEDDER_WORDS: ModelFile = ModelFile {
    path: "minilm/vocab.txt",
    repository: MINILM,
    source: "vocab.txt",
    download: Fingerprint {
        bytes: 231_508,
        sha256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
    },
    quantised: None,
};

/// Two files for each voice: its network and its description.
pub static VOICES: [ModelFile; 6] = [
    ModelFile::voice(
        "voices/en_US-ljspeech-medium.onnx",
        "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
        63_531_379,
        "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
    ),
    ModelFile::voice(
        "voices/en_US-ljspeech-medium.onnx.json",
        "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx.json",
        4_972,
        "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
    ),
    ModelFile::voice(
        "voices/en_US-bryce-medium.onnx",
        "en/en_US/bryce/medium/en_US-bryce-medium.onnx",
        63_531_379,
        "dc9caa6c313199ffb5ac698b6e542fa6cba388aeaf2731e25262e33b9810aef1",
    ),
    ModelFile::voice(
        "voices/en_US-bryce-medium.onnx.json",
        "en/en_US/bryce/medium/en_US-bryce-medium.onnx.json",
        4_966,
        "7ceb1bc4af6d4e41b6d1edbb86c67e91e01eaa71f66db4cd0ae92ac704d415be",
    ),
    ModelFile::voice(
        "voices/en_US-john-medium.onnx",
        "en/en_US/john/medium/en_US-john-medium.onnx",
        63_531_379,
        "789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988",
    ),
    ModelFile::voice(
        "voices/en_US-john-medium.onnx.json",
        "en/en_US/john/medium/en_US-john-medium.onnx.json",
        4_965,
        "af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a",
    ),
];

impl ModelFile {
    const fn voice(
        path: &'static str,
        source: &'static str,
        bytes: u64,
        sha256: &'static str,
    ) -> Self {
        Self {
            path,
            repository: PIPER,
            source,
            download: Fingerprint { bytes, sha256 },
            quantised: None,
        }
    }
}
