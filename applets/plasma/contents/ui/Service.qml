// Jarvis on the session bus. It may stop and start at any time.

import QtQuick
import org.kde.plasma.workspace.dbus as DBus

QtObject {
    id: service

    // As applets/overview.d.ts describes it, or null while Jarvis is not running.
    property var overview: null
    // Why the last request failed.
    property string problem
    property int generation

    readonly property DBus.DBusServiceWatcher watcher: DBus.DBusServiceWatcher {
        busType: DBus.BusType.Session
        watchedService: "org.jarvis.Assistant"
        onRegisteredChanged: service.begin()
    }
    // Any call would start a service that has just been stopped, so a failed one is not repeated at once.
    readonly property Timer retry: Timer {
        interval: 2000
        onTriggered: service.begin()
    }

    function begin(): void {
        generation += 1;
        overview = null;
        if (watcher.registered)
            follow(0, generation);
    }

    function follow(revision: int, own: int): void {
        call("Assistant1", "Follow", "(u)", [new DBus.uint32(revision)], reply => {
            if (own !== generation)
                return;
            if (reply.isError)
                return retry.restart();
            overview = JSON.parse(String(reply.value));
            follow(overview.revision, own);
        });
    }

    function start(): void {
        request("Follow", "(u)", [new DBus.uint32(0)]);
    }

    function ask(text: string): void {
        request("Ask", "(s)", [new DBus.string(text)]);
    }

    function press(button: string, id: int): void {
        request("Press", "(sx)", [new DBus.string(button), new DBus.int64(id)]);
    }

    function reportFocus(application: string, title: string): void {
        call("Memory1", "ReportFocus", "(ss)", [new DBus.string(application), new DBus.string(title)], () => {});
    }

    function request(member: string, signature: string, values: var): void {
        problem = "";
        call("Assistant1", member, signature, values, reply => {
            // A model may think for longer than the bus waits. Its answer still comes in the overview.
            if (reply.isError && reply.error.name !== "org.freedesktop.DBus.Error.NoReply")
                problem = reply.error.message;
        });
    }

    function call(face: string, member: string, signature: string, values: var, then: var): void {
        const reply = DBus.SessionBus.asyncCall({
            service: watcher.watchedService,
            path: "/org/jarvis/Assistant",
            iface: "org.jarvis." + face,
            member: member,
            signature: signature,
            arguments: values
        });
        reply.finished.connect(() => {
            then(reply);
            reply.destroy();
        });
    }

    Component.onCompleted: begin()
}
