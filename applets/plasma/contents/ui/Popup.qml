// What the icon opens.

import QtQuick
import QtQuick.Layouts
import org.kde.kirigami as Kirigami
import org.kde.plasma.components as Components
import org.kde.plasma.extras as Extras
import org.kde.plasma.plasma5support as Support

Extras.Representation {
    id: popup

    required property Service service
    required property bool isOpen
    readonly property var overview: service.overview
    readonly property bool isBusy: (overview?.state ?? "idle") !== "idle"
    readonly property bool isListening: overview?.state === "listening"
    readonly property var turn: isListening ? null : overview?.turns[overview.turns.length - 1]

    component Tool: Components.ToolButton {
        display: Components.AbstractButton.IconOnly
        Components.ToolTip.text: text
        Components.ToolTip.visible: hovered
    }

    Layout.minimumWidth: Kirigami.Units.gridUnit * 20
    Layout.minimumHeight: Kirigami.Units.gridUnit * 24
    collapseMarginsHint: true
    onIsOpenChanged: entry.forceActiveFocus()

    header: Extras.PlasmoidHeading {
        visible: popup.overview !== null
        contentItem: ColumnLayout {
            RowLayout {
                Plain {
                    Layout.leftMargin: Kirigami.Units.smallSpacing
                    text: popup.overview?.headline ?? ""
                    font.bold: true
                    color: popup.isListening ? Kirigami.Theme.negativeTextColor : Kirigami.Theme.textColor
                }
                Components.ToolButton {
                    text: popup.isBusy ? "Stop" : "Talk"
                    icon.name: popup.isBusy ? "media-playback-stop-symbolic" : "audio-input-microphone-symbolic"
                    onClicked: popup.service.press(popup.isBusy ? "stop" : "talk", 0)
                }
                Tool {
                    text: checked ? "Unmute" : "Mute"
                    icon.name: "microphone-sensitivity-muted-symbolic"
                    checked: popup.overview?.muted ?? false
                    onClicked: popup.service.press(checked ? "unmute" : "mute", 0)
                }
                Tool {
                    text: "Open the command centre"
                    icon.name: "view-fullscreen-symbolic"
                    onClicked: launcher.connectSource("kstart --application org.jarvis.Assistant")
                }
            }
            Components.TextField {
                id: entry
                Layout.fillWidth: true
                focus: true
                placeholderText: "Ask Jarvis"
                Accessible.name: "Request"
                onAccepted: {
                    if (text.trim() !== "")
                        popup.service.ask(text);
                    clear();
                }
            }
        }
    }

    contentItem: Components.ScrollView {
        id: scroll
        Components.ScrollBar.horizontal.policy: Components.ScrollBar.AlwaysOff
        contentWidth: availableWidth
        contentHeight: body.implicitHeight + 2 * body.y

        ColumnLayout {
            id: body
            x: Kirigami.Units.largeSpacing
            y: Kirigami.Units.largeSpacing
            width: scroll.availableWidth - 2 * x

            Plain {
                text: popup.overview?.draft || (popup.turn?.text ?? "")
                opacity: 0.75
            }
            Plain {
                text: popup.turn?.outcome === "ask" && popup.overview?.waiting.length ? "" : (popup.turn?.reply ?? "")
            }
            Plain {
                text: popup.service.problem
                color: Kirigami.Theme.negativeTextColor
            }
            Lists {
                service: popup.service
                ticking: popup.isOpen
            }
        }
    }

    Extras.PlaceholderMessage {
        parent: popup
        anchors.centerIn: parent
        visible: popup.overview === null
        iconName: "org.jarvis.Assistant"
        text: "Jarvis is not running"
        helpfulAction: Kirigami.Action {
            text: "Start Jarvis"
            icon.name: "media-playback-start-symbolic"
            onTriggered: popup.service.start()
        }
    }

    Support.DataSource {
        id: launcher
        engine: "executable"
        onNewData: source => disconnectSource(source)
    }
}
