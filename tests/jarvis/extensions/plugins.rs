//! Plugins: their protocol, their mishaps and what they can reach.

use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{SocketAddr, UnixListener};

use serde_json::json;

use super::*;
use crate::rig::JARVIS;

const HOME: &str = ".local/share/jarvis/plugins/shed";
const SHED: &str = r#"#!/bin/sh
case $1$2 in
  describe)
    for tool in echo env refuse crash flood hang linger; do
      tools="$tools${tools:+,}{\"name\": \"$tool\", \"description\": \"Does it.\"}"
    done
    echo "{\"tools\": [$tools]}" ;;
  callecho) cat ;;
  callenv) env ;;
  callrefuse) echo 'the door is stuck' >&2; exit 1 ;;
  callcrash) kill -9 $$ ;;
  callflood) yes ;;
  callhang) sleep 600 & echo $! >pid; wait ;;
  calllinger) setsid sleep 600 2>escape; sleep 600 & echo $! ;;
esac
"#;

fn install(rig: &Rig, name: &str, script: &str) {
    let name = format!(".config/jarvis/plugins/{name}");
    rig.write(&name, script);
    fs::set_permissions(rig.path(&name), fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_plugin_answers_and_each_mishap_costs_only_its_call() {
    let rig = Rig::new();
    install(&rig, "shed.sh", SHED);
    let tools = ["echo", "env", "refuse", "crash", "flood", "hang", "linger"];
    let tools = tools.map(|tool| format!("shed.{tool}"));
    rig.configure(&allowing(&tools.each_ref().map(String::as_str)));
    let _service = rig.start();
    await_tool(&rig, "shed.echo");
    let run = |tool: &str| call(&rig, tool, json!({}));

    assert_eq!(expect(run("shed.refuse"), "failed", "didn't work"), "the door is stuck");
    assert!(expect(run("shed.crash"), "unverified", "broke off").contains("SIGKILL"));
    assert!(expect(run("shed.flood"), "unverified", "broke off").contains("printed over"));
    expect(run("shed.hang"), "unverified", "Shed took too long");
    await_death(&fs::read_to_string(rig.path(HOME).join("pid")).unwrap());
    await_death(&answer(&rig, "shed.linger", json!({})));
    assert!(fs::read_to_string(rig.path(HOME).join("escape")).unwrap().contains("not permitted"));

    let arguments = json!({"words": "$(touch x); café"});
    assert_eq!(answer(&rig, "shed.echo", arguments.clone()), arguments.to_string());
    // This one never reads its arguments.
    let environment = answer(&rig, "shed.env", json!({"words": "x".repeat(9000)}));
    assert!(environment.contains(&format!("HOME={}", rig.path(HOME).display())), "{environment}");
    assert!(!environment.contains("DBUS") && !environment.contains("XDG"), "{environment}");
}

#[test]
fn a_plugin_reaches_neither_the_bus_nor_the_users_files() {
    let rig = Rig::new();
    install(&rig, "probe", include_str!("probe.py"));
    rig.configure(&allowing(&["probe.try"]));
    let secrets =
        [".config/jarvis/keys.probe", "credentials/key", ".local/share/jarvis/x", "diary"];
    secrets.iter().for_each(|name| rig.write(name, "secret"));
    let service =
        rig.start_with(rig.command(JARVIS).env("CREDENTIALS_DIRECTORY", rig.path("credentials")));
    await_tool(&rig, "probe.try");
    let attempt = |attempt: &str, target: &str| {
        answer(&rig, "probe.try", json!({"attempt": attempt, "target": target}))
    };
    let path = |name: &str| rig.path(name).display().to_string();

    for name in secrets.into_iter().chain([".config/jarvis/config.toml"]) {
        assert_eq!(attempt("read", &path(name)), "EACCES", "{name}");
    }
    for entry in ["environ", "cmdline", "mem", &format!("root{}", path("diary"))] {
        assert_eq!(attempt("read", &format!("/proc/{}/{entry}", service.0.id())), "EACCES");
    }
    assert_eq!(attempt("list", &path("")), "EACCES");
    assert_eq!(attempt("write", &path(".config/jarvis/plugins/probe")), "EACCES");
    assert_eq!(attempt("chmod", &path("diary")), "EPERM");
    assert_eq!(attempt("truncate", &path("diary")), "EPERM");

    let name = path("abstract");
    let _listener =
        UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap();
    assert_eq!(attempt("unix", &path("bus")), "EPERM");
    assert_eq!(attempt("abstract", &name), "EPERM");
    assert_eq!(attempt("datagrams", ""), "EPERM");
    assert_eq!(attempt("ring", ""), "EPERM");

    let network = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    assert_eq!(attempt("tcp", &network.local_addr().unwrap().port().to_string()), "allowed");
    assert_eq!(attempt("pair", ""), "allowed");
    assert_eq!(attempt("read", "/etc/passwd"), "allowed");
    assert_eq!(attempt("write", "~/notes"), "allowed");
}

#[test]
fn each_bad_plugin_or_tool_is_reported_and_costs_only_itself() {
    let rig = Rig::new();
    let printing = |text: &str| format!("#!/bin/sh\necho '{text}'");
    let tool = |name: &str, schema| json!({"name": name, "description": "", "schema": schema});
    let mut tools = vec![
        tool("two words", json!({"type": "object"})),
        tool("listy", json!({"type": "array"})),
        tool("vast", json!({"type": "object", "title": "x".repeat(20_000)})),
        tool("t0", json!({"type": "object"})),
    ];
    tools.extend((0..200).map(|index| tool(&format!("t{index}"), json!({"type": "object"}))));
    install(&rig, "many", &printing(&json!({"tools": tools}).to_string()));
    install(&rig, "chatty", &printing("Hello"));
    install(&rig, "timer", SHED);
    install(&rig, "broken", "#!/bin/sh\necho 'no module named oven' >&2; exit 3");
    rig.write(".config/jarvis/plugins/plain", SHED);
    let _service = rig.start();
    for problem in [
        "\"many\": its tool \"two words\" is left out: its name must be",
        "\"listy\" is left out: its schema's type",
        "\"vast\" is left out: its schema is over",
        "\"t0\" is left out: it is listed twice",
        "\"many\": only the first 128",
        "\"chatty\": `describe` must print a JSON object",
        "\"timer\": Jarvis's own tools have that name",
        "no module named oven",
        "\"plain\": it is not executable",
    ] {
        await_problem(&rig, problem);
    }
    await_tool(&rig, "many.t100");
    assert_eq!(described(&rig, "many.t199"), None);
}

#[test]
fn no_plugin_runs_on_a_kernel_that_cannot_confine_it() {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    for (missing, problem) in [
        (libc::SYS_landlock_create_ruleset, "it cannot be confined, so it is not run"),
        (libc::SYS_landlock_restrict_self, "cannot start it in the sandbox"),
        (libc::SYS_seccomp, "cannot start it in the sandbox"),
    ] {
        let rig = Rig::new();
        install(&rig, "shed", "#!/bin/sh\ntouch ran");
        let (allow, lack) = (SeccompAction::Allow, SeccompAction::Errno(libc::ENOSYS as u32));
        let architecture = std::env::consts::ARCH.try_into().unwrap();
        let filter = SeccompFilter::new([(missing, vec![])].into(), allow, lack, architecture);
        let filter = BpfProgram::try_from(filter.unwrap()).unwrap();
        // A filter binds one thread and what it starts.
        std::thread::spawn(move || {
            seccompiler::apply_filter(&filter).unwrap();
            let _service = rig.start();
            await_problem(&rig, problem);
            assert!(!rig.path(HOME).join("ran").exists());
        })
        .join()
        .unwrap();
    }
}
