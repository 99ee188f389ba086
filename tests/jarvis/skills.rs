//! Scripts and skills in the real sandbox: what they reach, and how a skill comes to be installed.

use std::net::TcpListener;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};

use serde_json::{Value, json};

use crate::extensions::{await_tool, call, described, expect};
use crate::rig::{JARVIS, JARVISCTL, Model, Ran, Rig, Server, calls, eventually};

const PROBE: &str = r#"
import json, os, socket, sys
given = json.load(sys.stdin)
def attempt(how, target):
    if how == "read": return open(target).read()
    if how == "write": return open(target, "w").write("x")
    if how == "unix": return socket.socket(socket.AF_UNIX).connect(target.replace("@", "\0"))
    if how == "tcp": return socket.create_connection(("127.0.0.1", int(target)), 2)
    if "fetched" in given: return given["fetched"][target]
    print(target)
    sys.exit(10)
try:
    print("reached", attempt(given["how"], given["target"]))
except OSError as error:
    print("refused", type(error).__name__)
"#;

fn quick_rig() -> Rig {
    let rig = Rig::new();
    std::fs::remove_dir_all(rig.path("models")).unwrap();
    rig
}

fn write_probe(rig: &Rig, name: &str, access: &str) {
    let tool = "[[tools]]\nname = 'try'\ndescription = 'Tries.'";
    let example = "[[examples]]\ntool = 'try'\narguments = { how = 'write', target = 'own' }\nexpect = 'reached'";
    rig.write(
        &format!("{name}/SKILL.md"),
        format!("---\nname: {name}\ndescription: Tries.\n---\nTry."),
    );
    rig.write(&format!("{name}/plugin.toml"), format!("[access]\n{access}\n{tool}\n{example}"));
    rig.write(&format!("{name}/main.py"), PROBE);
}

fn install(rig: &Rig, arguments: &[&str], answer: &str) -> Ran {
    Ran::of(rig.command(JARVISCTL).args(["skill", "install"]).args(arguments), answer.as_bytes())
}

#[test]
fn a_skill_reaches_no_file_bus_or_server_but_those_it_was_granted() {
    let (rig, server) = (quick_rig(), Server::start(|_| (200, b"sunny".into())));
    rig.configure("[web]\nprivate_hosts = '127.0.0.1'\n[tools]\nwide = 'allow'");
    let _service = rig.start();
    ["diary", ".ssh/key", "Recipes/soup"].iter().for_each(|name| rig.write(name, "leeks"));
    write_probe(&rig, "probe", "");
    write_probe(&rig, "wide", "keeps = true\nreads = ['~/Recipes']\nhosts = ['127.0.0.1']");
    install(&rig, &["probe"], "y").ok();
    assert!(
        install(&rig, &["wide"], "y")
            .ok()
            .contains("read \"~/Recipes\" and exchange data with 127.0.0.1")
    );
    await_tool(&rig, "wide.try");

    let path = |name: &str| rig.path(name).display().to_string();
    let (port, hidden) = (TcpListener::bind("127.0.0.1:0").unwrap(), path("abstract"));
    let _listener =
        UnixListener::bind_addr(&SocketAddr::from_abstract_name(&hidden).unwrap()).unwrap();
    let attempt = |skill: &str, how: &str, target: &str| {
        let (_, text) = call(&rig, &format!("{skill}.try"), json!({"how": how, "target": target}));
        text.split_once("\n\n").expect(&text).1.to_owned()
    };
    for (how, target, error) in [
        ("read", path("diary"), "FileNotFoundError"),
        ("read", path(".ssh/key"), "FileNotFoundError"),
        ("read", format!("/proc/1/root{}", path("diary")), "Error"),
        ("write", "/code/main.py".into(), "OSError"),
        ("unix", path("bus"), "FileNotFoundError"),
        ("unix", format!("@{hidden}"), "ConnectionRefusedError"),
        ("tcp", port.local_addr().unwrap().port().to_string(), "ConnectionRefusedError"),
    ] {
        for found in ["probe", "wide"].map(|skill| attempt(skill, how, &target)) {
            assert!(
                found.starts_with("refused") && found.ends_with(error),
                "{how} {target}: {found}"
            );
        }
    }
    assert_eq!(attempt("wide", "read", "/read/Recipes/soup"), "reached leeks");
    assert_eq!(attempt("wide", "write", "/read/Recipes/soup"), "refused OSError");
    assert!(attempt("probe", "fetch", &server.address).contains("not among its hosts"));
    assert_eq!(attempt("wide", "fetch", &server.address), "reached sunny");
    assert_eq!(server.asked(), ["/"]);
    let kept = ["probe", "wide"]
        .map(|skill| (attempt(skill, "write", "note"), attempt(skill, "read", "note")).1);
    assert_eq!(kept, ["refused FileNotFoundError", "reached x"]);
}

#[test]
fn a_skill_that_keeps_too_much_is_not_run_and_loses_nothing() {
    let rig = quick_rig();
    let _service = rig.start();
    write_probe(&rig, "hoard", "keeps = true");
    install(&rig, &["hoard"], "y").ok();
    await_tool(&rig, "hoard.try");
    let write = |name| call(&rig, "hoard.try", json!({"how": "write", "target": name}));
    let folder = rig.path(".local/share/jarvis/skills/hoard");
    write("first");
    let heap = std::fs::File::create(folder.join("heap")).unwrap();
    heap.set_len(256 << 20).unwrap();

    let refusal = format!(
        "I didn't run hoard, since it keeps over 256 MiB or 20000 files. Nothing is deleted. \
         To use it again, move some out of {}.",
        folder.display()
    );
    assert_eq!(write("second"), ("failed".into(), refusal));
    let kept = || ["first", "heap", "second"].map(|name| folder.join(name).exists());
    assert_eq!(kept(), [true, true, false]);
    heap.set_len(255 << 20).unwrap();
    write("second");
    assert_eq!(kept(), [true; 3]);
}

#[test]
fn a_script_has_limits_and_a_host_command_waits_for_a_person() {
    let rig = quick_rig();
    let service = rig.start_with(rig.command(JARVIS).env("HOME_ASSISTANT_TOKEN", "swordfish"));
    let run = |language: &str, code: &str| {
        call(&rig, "code.run", json!({"language": language, "code": code}))
    };
    std::thread::scope(|scope| {
        scope.spawn(|| expect(run("shell", "sleep 600"), "failed", "stopped after 15 seconds"));
        assert_eq!(
            expect(run("python", "print(2 ** 70)"), "done", "ran to its end"),
            "1180591620717411303424"
        );
        assert!(
            expect(run("python", "bytearray(1 << 30)"), "failed", "exit status: 1")
                .contains("MemoryError")
        );
        expect(run("shell", "yes"), "failed", "printed over");
        expect(run("shell", "truncate -s 60M a b c d e"), "failed", "too large to keep");
        let mut kept = rig.path(".local/share/jarvis/scripts").read_dir().unwrap().flatten();
        assert!(!kept.any(|folder| folder.path().join("e").exists()));
        let environment = expect(
            run("shell", "env; cat /proc/1/environ; echo 1 >a.csv"),
            "done",
            "Its files are in",
        );
        assert!(
            !environment.contains("DBUS") && environment.contains("HOME=/work"),
            "{environment}"
        );

        let touch = || call(&rig, "code.host", json!({"command": "touch 'a b' $HOME;"}));
        expect(touch(), "failed", "code.host_commands");
        rig.configure("[code]\nhost_commands = true\n[tools]\ncode = 'allow'");
        await_tool(&rig, "code.host");
        eventually("the setting is read", || touch().0 == "ask");
        assert!(!rig.path("a b").exists());
        assert!(rig.ctl(&["confirm"]).ok().contains(r#"["touch", "a b", "$HOME;"]"#));
        assert!(rig.path("a b").exists() && rig.path("$HOME;").exists() && touch().0 == "ask");

        rig.ctl(&["deny"]).ok();
        call(&rig, "code.host", json!({"command": "cp /proc/self/environ inherited"}));
        rig.ctl(&["confirm"]).ok();
        let inherited = std::fs::read_to_string(rig.path("inherited")).unwrap();
        assert!(inherited.contains("XDG_RUNTIME_DIR") && !inherited.contains("swordfish"));
    });
    service.terminate();
    let _service = rig.start_with(rig.command(JARVIS).env("PATH", "/nowhere"));
    expect(run("shell", "true"), "failed", "the sandbox is unavailable");
}

#[test]
fn jarvis_writes_a_skill_mends_it_and_installs_it_only_on_confirmation() {
    let (rig, model) = (quick_rig(), Model::start());
    rig.configure(&model.settings());
    let _service = rig.start();
    let written = |factor: u32| -> Value {
        let skill = json!({
            "name": "recipes", "description": "Converts: cups to millilitres.", "instructions": "Call recipes.convert.",
            "code": format!("import json, sys\nprint(json.load(sys.stdin)['cups'] * {factor}, 'ml')"),
            "tools": [{"name": "convert", "description": "Converts cups.", "schema": {"type": "object"}}],
            "examples": [{"tool": "convert", "arguments": {"cups": 2}, "expect": "480 ml"}],
        });
        calls(&[("skill_write", skill)])
    };
    model.will([written(24), written(240)]);
    rig.ask("Make a skill that converts recipe quantities");
    let report = crate::tasks::report(&rig, 1);
    assert!(
        report.contains("['cups'] * 240") && report.contains("wants no other access"),
        "{report}"
    );
    assert!(model.last_prompt().contains("and gave \\\"48 ml"));
    eventually("a person is asked", || rig.status()["waiting"][0].is_object());
    assert_eq!(described(&rig, "recipes.convert"), None);

    // A yes is for the files that were shown.
    let draft = ".local/share/jarvis/drafts/recipes/main.py";
    rig.write(draft, std::fs::read_to_string(rig.path(draft)).unwrap() + "\n# changed");
    assert!(rig.ctl(&["confirm"]).out.contains("needs your confirmation"));
    assert!(rig.ctl(&["confirm"]).ok().contains("The skill recipes is installed."));
    await_tool(&rig, "recipes.convert");
    assert_eq!(call(&rig, "recipes.convert", json!({"cups": 3})).1.lines().last(), Some("720 ml"));

    rig.ask("uninstall the recipes skill");
    assert!(rig.ask("yes").contains("is uninstalled"));
    eventually("its tool is gone", || described(&rig, "recipes.convert").is_none());
}

#[test]
fn the_command_line_makes_tests_installs_and_removes_skills() {
    let rig = quick_rig();
    let state = |name: &str| {
        let listed = rig.ctl(&["skill", "list", "--json"]).json();
        listed.into_iter().find(|skill| skill["name"] == name).unwrap_or_default()["state"].clone()
    };
    for name in ["quiz", "document-review", "flashcards", "water"] {
        assert_eq!(state(name), "available");
        install(&rig, &[name], "y").ok();
        assert_eq!(state(name), "installed");
    }
    rig.ctl(&["skill", "new", "timer"]).fails(2, "Jarvis's own tools have that name");
    rig.ctl(&["skill", "new", "../up"]).fails(2, "its name must be");
    rig.ctl(&["skill", "new", "words"]).ok();
    rig.ctl(&["skill", "new", "words"]).fails(2, "cannot make words");
    assert!(rig.ctl(&["skill", "test", "words"]).ok().contains("Examples passed: 1 of 1."));
    let declined = install(&rig, &["words"], "");
    assert!(
        declined.code == 1
            && declined.out.contains("len(text.split())")
            && state("words").is_null()
    );

    let git = |words: &str| {
        Ran::of(rig.command("git").args(["-C", "words"]).args(words.split(' ')), b"").ok()
    };
    let commit = || git("-c user.name=Test -c user.email=test@example.org commit -am Work");
    let _ = (git("init"), git("add ."), commit());
    let (pinned, address) =
        (git("rev-parse HEAD"), format!("file://{}", rig.path("words").display()));
    rig.write("words/main.py", "print('no idea')");
    commit();
    install(&rig, &["words"], "y").fails(1, "an example failed");
    install(&rig, &[&address], "y").fails(2, "needs --commit");
    install(&rig, &[&address, "--commit", "main"], "y").fails(2, "whole hash");
    install(&rig, &[&address, "--commit", pinned.trim()], "y").ok();
    rig.ctl(&["skill", "test", "words"]).ok();
    rig.ctl(&["skill", "remove", "words"]).ok();
    rig.ctl(&["skill", "remove", ".."]).fails(2, "no skill of that name");
    assert!(state("words").is_null());

    write_probe(&rig, "nosy", "reads = ['~/.ssh']");
    install(&rig, &["nosy"], "y").fails(2, "not hidden");
    std::os::unix::fs::symlink(rig.path(".asoundrc"), rig.path("words/notes")).unwrap();
    install(&rig, &["words"], "y").fails(2, "not a plain file");
}
