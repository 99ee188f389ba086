// Uses the command centre as a person would. With SCREENSHOTS set to a folder, it saves each state there.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import axe from "axe-core";
import { chromium } from "playwright-core";

const scenario = process.argv[2];
const ctl = (...words) => execFileSync(process.env.JARVISCTL, words, { encoding: "utf8" });
const link = (command) => JSON.parse(ctl("dashboard", command, "--json")).link;
const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream", "--use-file-for-fake-audio-capture=request.wav"],
});
const phone = { viewport: { width: 390, height: 780 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true, reducedMotion: "reduce" };
const page = await browser.newPage({ ignoreHTTPSErrors: true, ...(scenario === "phone" ? phone : { viewport: { width: 1440, height: 860 } }) });
const [faults, origins] = [[], new Set()];
page.setDefaultTimeout(40_000);
page.on("pageerror", (error) => faults.push(error.message));
page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
page.on("request", (request) => origins.add(new URL(request.url()).origin));
await page.addInitScript(() => {
  const real = window.requestAnimationFrame;
  window.drawn = 0;
  window.requestAnimationFrame = (draw) => (window.drawn++, real(draw));
});

const sees = (place, text) => page.locator(place).getByText(text).first().waitFor();
const click = (name) => page.getByRole("button", { name, exact: true }).click();
const shoot = (name) => process.env.SCREENSHOTS && page.screenshot({ path: `${process.env.SCREENSHOTS}/${scenario}-${name}.png` });
const framesInAWhile = () => page.evaluate(async () => {
  const before = window.drawn;
  await new Promise((resolve) => setTimeout(resolve, 400));
  return window.drawn - before;
});

async function inspect(name) {
  await shoot(name);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  assert.deepEqual(violations.map(({ id, nodes }) => `${name}: ${id} at ${nodes[0].target}`), []);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} is too wide`);
}

async function ask(text, reply) {
  await page.getByLabel("Request").fill(text);
  await page.keyboard.press("Enter");
  await sees("#turns", reply);
}

async function conversation() {
  await ask("set a pasta timer for 12 minutes", "timer.start ✓");
  await sees("#timers", "11:5");
  await ask("add milk to my shopping list", "Added milk");
  await ask("clear my shopping list", "list.clear asked");
  await inspect("confirmation");
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Enter");
  await sees("#turns", "now empty");
  await sees("#announcer", "now empty");

  await ask("find out for me what the ferry costs", "dogs are welcome");
  assert.equal(await page.locator("#article a").count(), 2);
  await inspect("search");
  await page.getByLabel("Report on The island ferry").click();
  await sees("#article", "Ferry tickets cost 9 euros");

  const toggle = page.getByRole("switch").first();
  const before = await toggle.getAttribute("aria-checked");
  await toggle.press("Space");
  await page.locator(`[role=switch]:focus:not([aria-checked=${before}])`).waitFor();
}

async function voice() {
  await click("Talk");
  await sees("#headline", "Listening");
  assert.ok((await framesInAWhile()) > 0);
  spawn("pw-play", ["--target", "room", "request.wav"]);
  if (process.env.SCREENSHOTS) await page.waitForTimeout(900);
  await shoot("listening");
  await sees("#headline", "Speaking");
  if (process.env.SCREENSHOTS) await page.waitForTimeout(700);
  await shoot("speaking");
  await sees("#turns", /synthesise \d+ ms/);
  await sees("#headline", "Ringing");
  await shoot("ringing");
  await click("Stop");
  await click("Mute");
  await sees("#headline", "Microphone off");
  await inspect("muted");
  await click("Mute");
  await sees("#headline", "Waiting for");
}

async function panels() {
  await ask("say some markup to me", "<img src=x onerror=alert(1)> <b>bold</b>");
  await ask("remember that שלום עולם", "memory.remember ✓");
  await click("Memory");
  const fact = page.locator("#memories p").first();
  assert.equal(await fact.evaluate((text) => getComputedStyle(text).direction), "rtl");
  await inspect("memory");
  await page.getByLabel("Delete שלום").click();
  await fact.waitFor({ state: "detached" });
  await page.locator(".turn").first().waitFor({ state: "detached" });

  await click("Video");
  await click("Play Harbour.webm");
  await page.locator("video").evaluate((video) => new Promise((resolve) => video.addEventListener("timeupdate", resolve)));
  assert.ok(await page.locator("video").evaluate((video) => video.muted && video.videoWidth === 160));
  await inspect("video");

  await click("Settings");
  await page.getByLabel("Speaker", { exact: false }).first().selectOption("Test Speaker");
  await click("Test scripted");
  await sees("#models", /answered in \d+ ms: ready/);
  await click("Test the speaker");
  await sees("#settings", "You should hear");
  await page.getByLabel("Accent").fill("#f0a030");
  await page.locator("html[style*='#f0a030']").waitFor();
  assert.equal(ctl("config", "get", "audio.output"), "Test Speaker\n");
  await inspect("settings");
}

async function hiding() {
  await click("Stop");
  await sees("#headline", "Waiting for");
  const stream = page.waitForEvent("requestfailed", (request) => request.url().endsWith("/events"));
  await page.evaluate(() => {
    Object.defineProperty(document, "hidden", { value: true, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  });
  await stream;
  ctl("ask", "flip a coin");
  await page.waitForTimeout(1000);
  assert.equal(await framesInAWhile(), 0);
  assert.equal(await page.getByText("flip a coin").count(), 0);
  await page.evaluate(() => delete document.hidden && document.dispatchEvent(new Event("visibilitychange")));
  await sees("#turns", "flip a coin");
}

async function desktop() {
  await page.goto(link("link"));
  await sees("#headline", "Waiting for “Jarvis”");
  await sees("#gauges", "Memory");
  await inspect("idle");
  for (const part of [conversation, voice, panels, hiding]) await part();
}

async function onAPhone() {
  await page.goto(link("pair"));
  await sees("#headline", "Cannot hear");
  assert.ok(page.url().startsWith("https://") && !page.url().includes("pair"));
  await click("Use this microphone");
  await sees("#record", "Stop and send");
  await inspect("recording");
  await page.waitForTimeout(3000);
  const spoken = page.waitForResponse("**/api/speak");
  await page.locator("#record").tap();
  await sees("#turns", "Timer set for 5 minutes.");
  assert.ok((await spoken).ok());
  await inspect("talk");
  await click("Today");
  await sees("#timers", "5 minute timer");
  await inspect("today");
  await click("Cancel 5 minute timer");
  await page.locator("#timers li").waitFor({ state: "detached" });
  await click("Settings");
  await inspect("settings");

  ctl("ask", "set a timer for one second");
  await page.locator("body[data-state=ringing]").waitFor();
  await page.locator("nav").getByText("Talk").click();
  await framesInAWhile();
  // A change of state is still drawn, once.
  assert.ok((await framesInAWhile()) <= 2, "it moves although motion is reduced");
  ctl("dashboard", "revoke", "1");
  await sees("#unpaired", "not paired");
  assert.equal(await page.locator(".turn").count(), 0);
  await inspect("unpaired");
}

try {
  await (scenario === "phone" ? onAPhone : desktop)();
  assert.deepEqual(faults, []);
  assert.deepEqual([...origins], [new URL(page.url()).origin]);
} catch (error) {
  await shoot("failure");
  console.error(faults, await page.locator("body").innerText());
  throw error;
} finally {
  await browser.close();
}
