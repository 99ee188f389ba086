//! What `benches/services` times of the desktop.

use super::windows::install;
use super::*;
use crate::rig::{Card, SIZES, Stopwatch, write_wav};

#[test]
#[ignore = "a benchmark; run benches/services"]
fn windows_keys_and_music() {
    for size in SIZES {
        let rig = Rig::new();
        for number in 0..200 * size {
            let id = format!("Tool{number}");
            install(
                &rig,
                &id,
                &id,
                &format!("Exec=xterm -class {id}\nComment={}", "Words. ".repeat(300)),
            );
        }
        install(&rig, "Diary", "Diary", "Exec=xterm -class Diary -e sleep 600");
        for number in 0..2000 * size {
            rig.write(&format!("Music/Band {}/Track {number}.mp3", number / 12), "");
        }
        write_wav(&rig.path("Music/Yellow River.wav"), &vec![0.0; 16_000 * 600], "-b 8 -r 8000");
        rig.write(".config/mpv/mpv.conf", "ao=null\nvo=null\nytdl=no\n");
        rig.configure("[files]\nfolders = '~/Music'");
        let (card, screen) = (Card::plug_in(&rig), Screen::start(&rig));
        let show = |number| {
            let id = format!("Tool{number}");
            screen.show(&id, screen.command("xterm").args(["-class", &id, "-T", &id, "-e", "cat"]))
        };
        let _windows = Vec::from_iter((0..5 * size).map(show));
        let title = format!("{} windows, {} programs, {} songs", 5 * size, 200 * size, 2000 * size);
        Stopwatch::new(&rig, &card, &title).time(
            "Open diary.; close diary
            What apps are open?
            Maximise this window.; undo
            Copy good morning to the clipboard.
            Read my clipboard.
            Play the song yellow river.; stop the music",
        );
    }
}
