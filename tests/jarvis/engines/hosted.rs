//! Hosted voices, whose requests must be the ones that their makers' SDKs send.

use jarvis::audio::{raw, resample::resample};

use super::{keep_key, logged, python, serve};
use crate::rig::{Card, Rig, Watch, dictate};

/// Saves `text` as these services send speech.
pub fn write_answer(rig: &Rig, file: &str, text: &str) {
    rig.write(file, raw::encode(&resample(&dictate(text), 16_000, 24_000).unwrap()));
}

#[test]
#[ignore = "tests/system/engines runs it"]
fn openai_and_elevenlabs_are_asked_as_their_sdks_ask() {
    let (rig, text) = (Rig::new(), "Is \"this\" & that on?");
    write_answer(&rig, "answer.raw", "Good morning, everybody.");
    keep_key(&rig);
    let (_server, port) = serve(python(&rig, "recorder.py").arg(text));
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    let watch = Watch::new(&rig);
    for engine in
        [format!("http://127.0.0.1:{port}/v1"), format!("elevenlabs+http://127.0.0.1:{port}")]
    {
        rig.configure(&format!("[speaking]\nengine = '{engine}'\nengine_voice = 'someone'"));
        rig.ctl(&["reload"]).ok();
        let said = card.overhear(|| {
            rig.ctl(&["say", text]).ok();
            watch.await_state("idle");
        });
        assert!(said.starts_with("good morning"), "{said}");
    }
    let requests = logged(&rig);
    assert_eq!(requests[2..], requests[..2]);
    assert!(!rig.log().contains("test-key"));
}
