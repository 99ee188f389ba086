//! One fuzzer for every parser. `JARVIS_FUZZ` names the target; without it, they are listed.

#![no_main]

mod chat;
mod devices;
mod documents;
mod examples;
mod files;
mod home;
mod sentences;
mod server;
mod services;
mod times;

use std::sync::LazyLock;
use std::time::Duration;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use rustix::time::{ClockId, clock_gettime};

use self::Input::{Bytes, Sentence, Text};

/// For one input, in a build with no optimisation.
const SLOWEST: Duration = Duration::from_secs(2);

/// What a target takes.
#[derive(Clone, Copy)]
enum Input {
    /// A text whose examples are single lines.
    Sentence(fn(&str)),
    Text(fn(&str)),
    Bytes(fn(&[u8])),
}

/// Each target's name, its function, and the files that hold examples for it.
#[rustfmt::skip]
const TARGETS: &[(&str, Input, &str)] = &[
    ("commands", Sentence(home::requests), "src/commands/tests.rs src/tools/tests.rs src/tools/timer/tests.rs src/tools/routine/tests.rs src/tools/memory/tests.rs"),
    ("languages", Sentence(sentences::other_languages), "tests/jarvis/languages.rs languages/de/commands.toml languages/es/commands.toml languages/fr/commands.toml"),
    ("patterns", Text(sentences::patterns), "languages/en/grammar.toml src/language/reader.rs"),
    ("numbers", Sentence(sentences::numbers), "src/language/numbers.rs src/language/duration.rs"),
    ("sums", Sentence(home::sums), "src/tools/calculate/mod.rs src/tools/tests.rs languages/en/sums.toml"),
    ("times", Sentence(times::phrases), "src/routines/tests.rs src/memory/span.rs languages/en/times.toml"),
    ("crontab", Sentence(times::crontab), "fuzz/seeds/crontab.txt"),
    ("speech", Text(sentences::speech), "src/speaking/mod.rs src/speaking/clauses.rs src/language/passages.rs"),
    ("transcripts", Sentence(sentences::transcripts), "src/hearing/whisper/guards.rs src/desktop/keys.rs src/tasks/order.rs"),
    ("memory", Sentence(home::memory), "src/memory/facts.rs src/memory/tests.rs src/tools/memory/tests.rs"),
    ("import", Bytes(files::import), "fuzz/seeds/memories.jsonl src/memory/transfer.rs"),
    ("front-matter", Text(files::front_matter), "src/user_files.rs agents/monitor.md skills/quiz/SKILL.md"),
    ("manifests", Text(files::manifest), "skills/water/plugin.toml skills/flashcards/plugin.toml skills/template/plugin.toml fuzz/seeds/plugin.toml"),
    ("settings", Text(files::settings), "src/config/file.rs src/config/edit.rs tests/jarvis/settings.rs fuzz/seeds/settings.toml"),
    ("streams", Text(chat::streams), "fuzz/seeds/stream.txt src/llm/fault.rs"),
    ("tags", Text(chat::tags), "src/llm/tags.rs src/llm/tests/streams.rs"),
    ("research", Text(chat::research), "src/tasks/research/replies.rs src/tasks/evidence.rs"),
    ("wyoming", Bytes(devices::wyoming), "src/wyoming/frame.rs fuzz/seeds/wyoming.txt"),
    ("panel", Bytes(devices::panel), "src/hardware/panel/session.rs"),
    ("recordings", Bytes(devices::recording), ""),
    ("calendars", Text(documents::calendar), "fuzz/seeds/calendar.ics"),
    ("mail", Bytes(documents::mail), "fuzz/seeds/letter.eml tests/jarvis/connections/formats.rs"),
    ("pages", Bytes(documents::page), "src/web/markup.rs tests/jarvis/pages.rs"),
    ("tables", Bytes(documents::table), "src/web/document/table.rs"),
    ("word", Bytes(documents::word), "src/web/document/word.rs"),
    ("subtitles", Text(documents::subtitles), "src/desktop/subtitles.rs"),
    ("cards", Bytes(services::cards), "fuzz/seeds/cards.vcf"),
    ("dav", Bytes(services::dav), "fuzz/seeds/dav.xml"),
    ("feeds", Bytes(services::feed), "fuzz/seeds/rss.xml fuzz/seeds/atom.xml fuzz/seeds/feed.json"),
    ("searxng", Bytes(services::searxng), "fuzz/seeds/searxng.json"),
    ("duckduckgo", Text(services::duckduckgo), "fuzz/seeds/results.html"),
];

static TARGET: LazyLock<(Input, Vec<String>)> = LazyLock::new(|| {
    let Ok(wanted) = std::env::var("JARVIS_FUZZ") else {
        TARGETS.iter().for_each(|(name, ..)| println!("{name}"));
        std::process::exit(0);
    };
    let (name, input, files) =
        TARGETS.iter().find(|(name, ..)| *name == wanted).expect("there is no such target");
    let examples = examples::in_files(files, matches!(input, Sentence(_)));
    if let Some(folder) = std::env::var_os("JARVIS_FUZZ_FOLDER") {
        examples::sow(&examples, &std::path::Path::new(&folder).join(name));
    }
    (*input, examples)
});

/// The processor time that it takes, which a busy machine does not stretch.
fn run(input: &[u8]) -> Duration {
    let spent = || Duration::try_from(clock_gettime(ClockId::ProcessCPUTime)).unwrap();
    let before = spent();
    match TARGET.0 {
        Sentence(target) | Text(target) => target(&String::from_utf8_lossy(input)),
        Bytes(target) => target(input),
    }
    spent() - before
}

fn wait<T>(work: impl Future<Output = T>) -> T {
    static RUNTIME: LazyLock<tokio::runtime::Runtime> = LazyLock::new(|| {
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap()
    });
    RUNTIME.block_on(work)
}

fuzz_target!(init: LazyLock::force(&TARGET), |input: &[u8]| {
    // The first try may have had to load the grammar.
    assert!(run(input) < SLOWEST || run(input) < SLOWEST, "it is too slow");
});

fuzz_mutator!(|input: &mut [u8], length: usize, most: usize, seed: u32| {
    let mut chance = fastrand::Rng::with_seed(seed.into());
    if TARGET.1.is_empty() || chance.u8(..3) == 0 {
        return fuzzer_mutate(input, length, most);
    }
    let text = examples::mix(&String::from_utf8_lossy(&input[..length]), &TARGET.1, &mut chance);
    let length = text.len().min(most);
    input[..length].copy_from_slice(&text.as_bytes()[..length]);
    length
});
