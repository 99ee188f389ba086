// A titled list, which hides while it is empty. Its rows stay while their values change.

import QtQuick
import QtQuick.Layouts
import org.kde.plasma.extras as Extras

ColumnLayout {
    id: section

    property string title
    required property var items
    property alias delegate: rows.delegate

    Layout.fillWidth: true
    visible: items.length > 0

    Extras.ListSectionHeader {
        Layout.fillWidth: true
        text: section.title
        visible: text !== ""
    }

    Repeater {
        id: rows
        model: section.items.length
    }
}
