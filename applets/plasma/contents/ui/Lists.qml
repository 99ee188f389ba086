// What waits for a person, and the timers, tasks and routines.

pragma ComponentBehavior: Bound

import QtQuick
import QtQuick.Layouts
import org.kde.kirigami as Kirigami
import org.kde.plasma.components as Components

ColumnLayout {
    id: lists

    required property Service service
    required property bool ticking
    readonly property var overview: service.overview
    property double now: Date.now()

    component Cancel: Components.ToolButton {
        icon.name: "window-close-symbolic"
        display: Components.AbstractButton.IconOnly
        text: "Cancel"
    }

    component Detail: Plain {
        font: Kirigami.Theme.smallFont
        opacity: 0.75
    }

    function clock(timer: var): string {
        const passed = timer.paused ? 0 : Math.max(0, now - (overview?.now ?? now));
        const seconds = Math.max(0, Math.ceil(((timer.left ?? 0) - passed) / 1000));
        const hours = Math.floor(seconds / 3600);
        return (hours ? hours + ":" : "") + new Date(seconds * 1000).toISOString().slice(14, 19);
    }

    Timer {
        interval: 500
        repeat: true
        triggeredOnStart: true
        running: lists.ticking && timers.items.length > 0
        onTriggered: lists.now = Date.now()
    }

    Section {
        id: waiting
        items: lists.overview?.waiting ?? []
        delegate: Components.Control {
            id: question

            required property int index
            readonly property var call: waiting.items[index] ?? {}

            Layout.fillWidth: true
            padding: Kirigami.Units.largeSpacing
            background: Rectangle {
                radius: Kirigami.Units.cornerRadius
                color: Qt.alpha(border.color, 0.12)
                border.color: Kirigami.Theme.neutralTextColor
            }
            contentItem: ColumnLayout {
                Plain {
                    text: "Needs your confirmation"
                    font.bold: true
                }
                Plain {
                    text: question.call.description ?? ""
                }
                RowLayout {
                    Layout.alignment: Qt.AlignRight

                    Components.Button {
                        text: "Confirm"
                        icon.name: "dialog-ok-apply-symbolic"
                        onClicked: lists.service.press("confirm", question.call.id)
                    }
                    Components.Button {
                        text: "Deny"
                        icon.name: "dialog-cancel-symbolic"
                        onClicked: lists.service.press("deny", question.call.id)
                    }
                }
            }
        }
    }

    Section {
        id: timers
        title: "Timers"
        items: lists.overview?.timers ?? []
        delegate: RowLayout {
            id: timerRow

            required property int index
            readonly property var timer: timers.items[index] ?? {}

            Plain {
                text: timerRow.timer.label + (timerRow.timer.paused ? " (paused)" : "")
            }
            Components.Label {
                text: lists.clock(timerRow.timer)
                font.bold: true
            }
            Cancel {
                Accessible.name: "Cancel " + timerRow.timer.label
                onClicked: lists.service.press("cancel-timer", timerRow.timer.id)
            }
        }
    }

    Section {
        id: tasks
        title: "Tasks"
        items: lists.overview?.tasks.filter(task => task.open) ?? []
        delegate: RowLayout {
            id: taskRow

            required property int index
            readonly property var task: tasks.items[index] ?? {}

            ColumnLayout {
                spacing: 0

                Plain {
                    text: taskRow.task.title ?? ""
                }
                Components.ProgressBar {
                    Layout.fillWidth: true
                    value: taskRow.task.progress ?? 0
                }
                Detail {
                    text: taskRow.task.activity ?? ""
                }
            }
            Cancel {
                Accessible.name: "Cancel " + taskRow.task.title
                onClicked: lists.service.press("cancel-task", taskRow.task.id)
            }
        }
    }

    Section {
        id: routines
        title: "Routines"
        items: lists.overview?.routines ?? []
        delegate: RowLayout {
            id: routineRow

            required property int index
            readonly property var routine: routines.items[index] ?? {}

            ColumnLayout {
                spacing: 0

                Plain {
                    text: routineRow.routine.title ?? ""
                }
                Detail {
                    text: routineRow.routine.when ?? ""
                }
            }
            Components.Switch {
                Accessible.name: routineRow.routine.title ?? ""
                checked: routineRow.routine.enabled ?? false
                onToggled: {
                    lists.service.press(checked ? "enable-routine" : "disable-routine", routineRow.routine.id);
                    // It moves when the service says that it has.
                    checked = Qt.binding(() => routineRow.routine.enabled ?? false);
                }
            }
        }
    }
}
