// Reports the focused window. It exists only while the activity timeline is on.

import QtQuick
import org.kde.taskmanager as Tasks

Timer {
    required property Service service
    property string last
    property double reported

    readonly property Tasks.TasksModel tasks: Tasks.TasksModel {
        groupMode: Tasks.TasksModel.GroupDisabled
    }

    interval: 2000
    running: true
    repeat: true
    onTriggered: {
        const read = role => String(tasks.data(tasks.activeTask, role) ?? "").slice(0, 1000);
        const application = read(Tasks.AbstractTasksModel.AppName);
        const title = read(Qt.DisplayRole);
        if (last !== application + title || Date.now() - reported >= 60000) {
            last = application + title;
            reported = Date.now();
            service.reportFocus(application, title);
        }
    }
}
