//! mpv, and yt-dlp.

use super::*;
use crate::rig::{Server, python, write_wav};

#[test]
fn mpv_plays_a_search_a_file_and_an_address_and_seeks() {
    let rig = Rig::without_models();
    rig.write(".config/mpv/mpv.conf", "ao=null\nvo=null\nytdl=no\n");
    rig.write("Music/The Quiet/.keep", "");
    let track = rig.path("Music/The Quiet/-01 Long_Night.wav");
    write_wav(&track, &vec![0.0; 16_000 * 120], "-b 8 -r 8000");
    std::fs::copy(&track, rig.path("Music/other.wav")).unwrap();
    let server = Server::start(move |_| (200, std::fs::read(&track).unwrap()));
    let host = server.address.trim_start_matches("http://");
    rig.configure(&format!("[files]\nfolders = '~/Music'\n[web]\nprivate_hosts = '{host}'"));
    let _service = rig.start();
    let ask_mpv = |command: Value| {
        let mut mpv = std::os::unix::net::UnixStream::connect(rig.path("jarvis-mpv")).unwrap();
        std::io::Write::write_all(
            &mut mpv,
            format!("{}\n", json!({"command": command})).as_bytes(),
        )
        .unwrap();
        let lines = serde_json::Deserializer::from_reader(mpv).into_iter::<Value>();
        lines.map_while(Result::ok).find(|line| line["event"].is_null()).unwrap_or_default()
    };
    play(&rig, "play the song long night -> Playing -01 Long_Night.wav.");
    eventually("MPRIS has it", || rig.ask("what is playing").contains("Long_Night"));
    play(
        &rig,
        "pause the music -> Paused.
        skip to one minute -> Now at 1 minute.
        rewind 20 seconds -> Now at 40 seconds.",
    );
    assert_eq!(
        ask_mpv(json!(["get_property", "time-pos"]))["data"].as_f64().unwrap().round(),
        40.0
    );
    play(
        &rig,
        &format!(
            "play the file other.wav -> Playing other.wav.\nplay {}/radio.wav -> Playing radio.wav.",
            server.address
        ),
    );
    assert_eq!(server.asked()[0], "/radio.wav");
    let latin_1 = format!("play {}/caf%E9.wav", server.address);
    assert_eq!(rig.ask(&latin_1), "Playing caf\u{fffd}.wav.");
    ask_mpv(json!(["quit"]));
}

#[test]
fn a_video_is_summed_up_from_its_subtitles() {
    let cue = |line| format!("00:00:01.000 --> 00:00:02.000\n{line}\n\n");
    let cues = [
        "<c>Bees dance</c> to show the hive where the flowers are.",
        "Bees dance to show the hive where the flowers are.",
    ]
    .map(cue);
    let server = Server::raw(move |path, client| match path {
        "/talk" | "/long" => {
            // The first language fails, as YouTube's translations often do.
            let page = format!(
                "<title>Bees</title><video src=v.mp4><track kind=subtitles srclang=en src=gone.vtt>\
                 <track kind=subtitles srclang=en-GB src={path}.vtt></video>"
            );
            Server::send(client, "200 OK\r\nContent-Type: text/html", page.as_bytes())
        }
        "/long.vtt" => Server::send(client, "200 OK", &vec![b'\n'; 10_000_001]),
        "/talk.vtt" => {
            Server::send(client, "200 OK", format!("WEBVTT\n\n{}", cues.concat()).as_bytes())
        }
        _ => Server::send(client, "404 No", b""),
    });
    let rig = Rig::without_models();
    let path = format!("{}:/usr/bin", python().parent().unwrap().display());
    let _service = rig.start_with(rig.command(JARVIS).env("PATH", path));
    let summary = |path| rig.ask(&format!("summarise the video at {}/{path}", server.address));
    assert!(summary("talk").contains("private_hosts") && server.asked().is_empty());
    rig.configure(&format!(
        "[web]\nprivate_hosts = '{}'",
        server.address.trim_start_matches("http://")
    ));
    rig.ctl(&["reload"]).ok();
    assert_eq!(
        summary("talk"),
        "From its subtitles: Bees dance to show the hive where the flowers are."
    );
    assert_eq!(summary("none"), "I couldn't get English subtitles for that video.");
    assert_eq!(summary("long"), "I can't do that here: its subtitles are over 10 megabytes.");
}
