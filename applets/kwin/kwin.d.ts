// The part of KWin's scripting API that windows.js uses.

interface KWinBox { x: number; y: number; width: number; height: number }

interface KWinWindow {
  internalId: object;
  caption: string;
  desktopFileName: string;
  resourceClass: string;
  normalWindow: boolean;
  skipTaskbar: boolean;
  deleted: boolean;
  active: boolean;
  minimized: boolean;
  frameGeometry: KWinBox;
  closeWindow(): void;
  setMaximize(vertically: boolean, horizontally: boolean): void;
}

declare const KWin: { MaximizeArea: number };
declare const workspace: {
  stackingOrder: KWinWindow[];
  activeWindow: KWinWindow;
  clientArea(kind: number, window: KWinWindow): KWinBox;
};
