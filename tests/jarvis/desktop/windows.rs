//! Applications and their windows.

use super::*;

pub fn install(rig: &Rig, id: &str, name: &str, more: &str) {
    let entry =
        format!("[Desktop Entry]\nType=Application\nName={name}\nStartupWMClass={id}\n{more}\n");
    rig.write(&format!(".local/share/applications/{id}.desktop"), entry);
}

#[test]
fn an_application_is_opened_raised_arranged_and_closed() {
    let rig = Rig::without_models();
    install(&rig, "Pad", "Note Pad", "Exec=xterm -class Pad -T \"my pad; $x\" -e sleep 60 %U");
    install(&rig, "Book", "Note Book", "Exec=xterm -class Book -T book -e sleep 60");
    install(&rig, "Gone", "Ghost", "Exec=no-such-program");
    let screen = Screen::start(&rig);
    let (active, state) = (
        || screen.shell("xdotool getactivewindow getwindowname"),
        || screen.shell("xprop -name book _NET_WM_STATE"),
    );
    play(
        &rig,
        "open note -> Which one: Note Book or Note Pad?
        the pad one -> Opened Note Pad.
        open note book -> Opened Note Book.
        open ghost -> I couldn't start Ghost: no-such-program is not installed.
        open the app --help; $(x) -> I can't find an application called --help; $(x).
        open note pad -> Here's Note Pad.
        what apps are open -> Note Book and Note Pad are open.",
    );
    assert_eq!(
        (active(), screen.shell("xdotool search --class pad | wc -l")),
        ("my pad; $x".into(), "1".into())
    );

    play(&rig, "maximise note book -> Maximised Note Book.");
    assert!(state().contains("MAXIMIZED_HORZ"));
    play(&rig, "tile note book to the right -> Moved Note Book.");
    let left = screen.shell("xwininfo -name book | sed -n 's/.*Absolute upper-left X: *//p'");
    assert!((640..650).contains(&left.parse().unwrap()), "{left}");
    rig.ask("undo");
    assert!(state().contains("MAXIMIZED_HORZ"));
    play(&rig, "minimise note book -> Minimised Note Book.");
    assert!(state().contains("HIDDEN"));
    play(&rig, "focus note book -> Here's Note Book.");
    assert_eq!(active(), "book");

    play(
        &rig,
        "close np -> I see no window of np.
        close jarvis -> I see no window of jarvis.
        close openbox -> I see no window of openbox.
        close this window -> Closed Note Book.
        close note pad -> Closed Note Pad.",
    );
    assert_eq!(screen.shell("xdotool search --class 'pad|book'"), "");
}

#[test]
fn an_application_starts_in_its_folder_with_its_field_codes_filled_in() {
    let rig = Rig::without_models();
    rig.write("Games/maze", "printf '%s|' \"$@\" > ~/given; exec xterm -class Maze -e sleep 2");
    let exec = r#"Exec=sh maze %i --title=%c 100%% 'a b' "" --url=%u %F %m"#;
    let folder = rig.path("Games");
    install(&rig, "Maze", "Maze", &format!("{exec}\nIcon=hedge\nPath={}", folder.display()));
    install(&rig, "Lost", "Lost", "Exec=sh maze\nPath=/no/such/folder");
    let _screen = Screen::start(&rig);
    play(
        &rig,
        "open maze -> Opened Maze.
        open lost -> I couldn't start Lost: there is no folder /no/such/folder.",
    );
    assert_eq!(read(&rig, "given"), "--icon|hedge|--title=Maze|100%|a b||--url=|");
}

#[test]
fn a_file_or_a_site_goes_to_its_own_program_and_a_script_to_none() {
    let rig = Rig::without_models();
    rig.configure("[files]\nfolders = '~/Documents'");
    rig.write("viewer", "printf '%s\\n' \"$1\" >> opened; exec xterm -e sleep 2");
    install(&rig, "Viewer", "Viewer", "Exec=sh viewer %u");
    rig.write(".config/mimeapps.list", "[Default Applications]\nx-scheme-handler/https=Viewer.desktop\ntext/plain=Viewer.desktop\n");
    rig.write("Documents/-n $(x).txt", "Words.");
    rig.write("Documents/run.desktop", "[Desktop Entry]");
    let _screen = Screen::start(&rig);
    play(
        &rig,
        "open example.org/a?b=c -> Opened example.org.
        open the file run.desktop -> I won't open run.desktop, since it may be a program.",
    );
    assert_eq!(call(&rig, "app.show", json!({"file": "-n $(x).txt"})), "Opened -n $(x).txt.");
    assert_eq!(
        read(&rig, "opened"),
        format!("https://example.org/a?b=c\n{}\n", rig.path("Documents/-n $(x).txt").display())
    );
}
