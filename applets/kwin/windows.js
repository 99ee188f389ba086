// Run by KWin 6 for each request. src/desktop/windows.rs describes the request and the answer.
/* exported windows */

/** @param {{act: string, id: string, area?: number[]}} request */
function windows({ act, id, area = [] }) {
  const all = workspace.stackingOrder.filter((window) => window.normalWindow && !window.skipTaskbar && !window.deleted);
  const answer = JSON.stringify(all.map(describe));
  const window = all.find(({ internalId }) => String(internalId) === id);
  if (!window) return answer;
  if (act === "close") window.closeWindow();
  else window.minimized = act === "minimise";
  if (act === "focus") workspace.activeWindow = window;
  if (["maximise", "restore", "place"].includes(act)) window.setMaximize(act === "maximise", act === "maximise");
  if (act === "place") window.frameGeometry = { x: area[0], y: area[1], width: area[2], height: area[3] };
  return answer;
}

/** @param {KWinWindow} window */
function describe(window) {
  const [area, room] = [window.frameGeometry, workspace.clientArea(KWin.MaximizeArea, window)].map((box) =>
    [box.x, box.y, box.width, box.height].map(Math.round),
  );
  return {
    id: String(window.internalId),
    title: window.caption,
    application: window.desktopFileName || window.resourceClass,
    focused: window.active,
    minimised: window.minimized,
    maximised: String(area) === String(room),
    area,
    room,
  };
}
