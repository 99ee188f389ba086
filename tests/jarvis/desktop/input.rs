//! Keys, the pointer, the clipboard, and seeing.

use base64::Engine;

use super::*;
use crate::rig::{Card, Model, Watch, calls, says};

const SENT: &str = "Sent. I can't see what it did.";

fn terminal(screen: &Screen) -> Process {
    screen.show(
        "typing",
        screen.command("xterm").args([
            "-T",
            "typing",
            "-e",
            "sh",
            "-c",
            "stty -icanon; exec cat > typed",
        ]),
    )
}

#[test]
fn the_users_keys_go_at_once_and_a_models_wait_for_a_person() {
    let (rig, model) = (Rig::without_models(), Model::start());
    rig.configure(&model.settings());
    let screen = Screen::start(&rig);
    let _terminal = terminal(&screen);
    let has = |text: &str| {
        eventually(text, || read(&rig, "typed").ends_with(&text[text.len() - 1..]));
        assert_eq!(read(&rig, "typed"), text);
    };
    assert_eq!(rig.ask("type Café & $HOME — ça va 日本"), SENT);
    assert_eq!([rig.ask("press tab twice"), rig.ask("press shift a")], [SENT; 2]);
    has("Café & $HOME — ça va 日本\t\tA");

    model.will([calls(&[("input.type", json!({"text": "ls\n"}))])]);
    let question = "That needs your confirmation: type \"ls\\n\", in XTerm. Shall I go ahead?";
    assert_eq!(rig.ask("I leave it to you"), question);
    assert!(rig.ask("press enter").contains("while a confirmation is waiting"));
    has("Café & $HOME — ça va 日本\t\tA");
    rig.ctl(&["confirm"]).ok();
    has("Café & $HOME — ça va 日本\t\tAls\n");
}

#[test]
fn dictation_types_even_commands_until_it_is_ended() {
    let rig = Rig::new();
    let (card, screen) = (Card::plug_in(&rig), Screen::start(&rig));
    let (_terminal, watch) = (terminal(&screen), Watch::new(&rig));
    for words in
        ["Hey Jarvis, start dictation.", "That is enough | for one day.", "What time is it?"]
    {
        card.speak(words);
        watch.reply();
        watch.await_state("listening");
    }
    card.speak("Stop dictation.");
    assert_eq!(watch.reply(), "Stopped.");
    let typed = read(&rig, "typed").to_lowercase();
    assert!(
        typed.starts_with("that is enough") && typed.ends_with("one day. what time is it? "),
        "{typed}"
    );
}

#[test]
fn a_window_is_read_pressed_and_pointed_at() {
    let rig = Rig::without_models();
    let screen = Screen::start(&rig);
    let quietly = |program: &str| {
        Process::spawn(screen.command(program).stdout(Stdio::null()).stderr(Stdio::null()))
    };
    let _launcher = quietly("/usr/libexec/at-spi-bus-launcher");
    eventually("AT-SPI is up", || screen.shell("busctl --user list").contains("org.a11y.Bus"));
    let mut form = screen.command("/usr/bin/python3");
    form.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/jarvis/desktop/form.py"));
    let _form = screen.show("Order", form.stdout(std::fs::File::create(rig.path("done")).unwrap()));
    eventually("it can be read", || {
        rig.ask("read this window") == "Order. Your parcel weighs 3 kg."
    });
    play(
        &rig,
        "type Lisbon -> Typed.
        press the cancel button -> I see nothing called cancel to press.
        press the send button -> Pressed send.
        read this window -> Order. The order is on its way. Lisbon.",
    );
    assert!(
        call(&rig, "input.drag", json!({"from": [25, 50], "to": [75, 75]}))
            .contains("needs your confirmation")
    );
    rig.ctl(&["confirm"]).ok();
    assert_eq!([rig.ask("scroll down 1 times"), rig.ask("right click")], [SENT; 2]);
    let expected = "submitted Lisbon\nbutton-press 320 512\nbutton-release 959 767\nscroll 959 767\n\
                    button-press 959 767\nbutton-release 959 767\n";
    eventually("the window had it all", || read(&rig, "done").len() >= expected.len());
    assert_eq!(read(&rig, "done"), expected);

    let mut bare = screen.command("/usr/bin/python3");
    bare.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/jarvis/desktop/bare.py"));
    let _bare = Process::spawn(&mut bare);
    eventually("a program that names no roles is read", || {
        rig.ask("read this window") == "Kettle. The water is hot."
    });
}

#[test]
fn the_clipboard_is_read_written_put_back_and_worked_on() {
    let (rig, model) = (Rig::without_models(), Model::start());
    rig.configure(&model.settings());
    let screen = Screen::start(&rig);
    let paste = || screen.shell("xclip -selection clipboard -o");
    play(&rig, "read my clipboard -> There's no text on the clipboard.");
    screen.shell("printf 'Teh cat sät.' | xclip -selection clipboard >/dev/null 2>&1");
    play(&rig, "copy salt and -n pepper to the clipboard -> Copied.");
    assert_eq!(paste(), "salt and -n pepper");
    rig.ask("undo");
    play(&rig, "what did I copy -> The clipboard says: Teh cat sät.");
    model.will([says("Le chat s'assit."), says("The cat sat.")]);
    play(&rig, "translate what I copied into French -> Le chat s'assit.");
    assert!(model.last_prompt().contains("Teh cat"));
    play(&rig, "fix my clipboard -> The corrected text is on the clipboard.");
    assert_eq!(paste(), "The cat sat.");
}

#[test]
fn it_looks_only_when_asked_and_each_time_says_so() {
    let (rig, model) = (Rig::without_models(), Model::start());
    rig.configure(&format!(
        "{}sees = true\n[desktop]\ncamera = 'av://lavfi:color=blue'",
        model.settings()
    ));
    let screen = Screen::start(&rig);
    let _red = screen.show(
        "red",
        screen.command("xterm").args([
            "-T",
            "red",
            "-bg",
            "red",
            "-maximized",
            "-e",
            "sleep",
            "60",
        ]),
    );
    let colour_sent = || {
        let requests = model.requests();
        let address = requests
            .iter()
            .find_map(|request| request["messages"][1]["content"][0]["image_url"]["url"].as_str());
        let jpeg = base64::prelude::BASE64_STANDARD
            .decode(address?.strip_prefix("data:image/jpeg;base64,")?)
            .unwrap();
        let image = image::load_from_memory(&jpeg).unwrap().into_rgb8();
        Some(image.get_pixel(image.width() / 2, image.height() / 2).0.map(|part| part > 128))
    };
    let look = || calls(&[("screen.look", json!({"question": "Which colour?"}))]);
    model.will([look(), says("Red."), says("It is red.")]);
    assert_eq!(rig.ask("which colour is my screen"), "It is red.");
    assert_eq!(colour_sent(), Some([true, false, false]));
    model.will([says("Blue.")]);
    assert_eq!(rig.ask("look through the camera"), "Blue.");
    assert_eq!(colour_sent(), Some([false, false, true]));
    let shown = screen.desktop.history();
    assert!(shown.contains("took a picture of the screen") && shown.contains("with the camera"));

    model.will([look()]);
    assert!(rig.ask("I leave it to you").contains("confirmation: look at the screen"));
    assert_eq!(colour_sent(), None);
}
