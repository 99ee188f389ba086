// A label that never reads its text as markup.

import QtQuick
import QtQuick.Layouts
import org.kde.plasma.components as Components

Components.Label {
    Layout.fillWidth: true
    textFormat: Text.PlainText
    wrapMode: Text.Wrap
    visible: text !== ""
}
