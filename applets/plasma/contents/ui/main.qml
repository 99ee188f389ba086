// The icon in the panel.

pragma ComponentBehavior: Bound

import QtQuick
import org.kde.kirigami as Kirigami
import org.kde.plasma.plasmoid

PlasmoidItem {
    id: root

    readonly property var overview: jarvis.overview
    readonly property string look: {
        if (!overview)
            return "stopped";
        if (overview.state !== "idle")
            return overview.state;
        if (overview.waiting.length > 0)
            return "waiting";
        return overview.muted ? "muted" : "idle";
    }
    readonly property var icons: ({
            listening: "audio-input-microphone-symbolic",
            thinking: "view-more-horizontal-symbolic",
            speaking: "audio-volume-high-symbolic",
            ringing: "alarm-symbolic",
            waiting: "question-symbolic",
            muted: "microphone-sensitivity-muted-symbolic"
        })
    readonly property var badges: ({
            listening: "#da1e28",
            ringing: "#c25700",
            waiting: "#c25700"
        })

    switchWidth: Kirigami.Units.gridUnit * 14
    switchHeight: Kirigami.Units.gridUnit * 14
    toolTipSubText: overview?.headline ?? "Not running"
    toolTipTextFormat: Text.PlainText

    compactRepresentation: MouseArea {
        property bool wasExpanded

        Accessible.role: Accessible.Button
        Accessible.name: "Jarvis: " + root.toolTipSubText
        onPressed: wasExpanded = root.expanded
        onClicked: root.expanded = !wasExpanded

        Rectangle {
            id: badge
            anchors.centerIn: parent
            width: Math.min(parent.width, parent.height)
            height: width
            radius: width / 2
            visible: root.look in root.badges
            color: root.badges[root.look] ?? "transparent"
        }
        Kirigami.Icon {
            anchors.centerIn: parent
            width: badge.width * 0.8
            height: width
            source: root.icons[root.look] ?? Qt.resolvedUrl("../icons/jarvis-symbolic.svg")
            isMask: true
            color: badge.visible ? "white" : Kirigami.Theme.textColor
            opacity: root.overview ? 1 : 0.4
        }
    }

    fullRepresentation: Popup {
        service: jarvis
        isOpen: root.expanded
    }

    Service {
        id: jarvis
    }

    Loader {
        active: root.overview?.wants_focus ?? false
        sourceComponent: Focus {
            service: jarvis
        }
    }
}
