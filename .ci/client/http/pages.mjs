// Uses /docs and a watch_url in headless Chromium, as a person would. Guest text must stay
// text, and nothing may be asked of any other server. Screenshots go in the folder, if given.
//
//   npm install && CHROMIUM=/usr/bin/chromium node pages.mjs /path/to/vblank [folder]
import assert from "node:assert/strict";
import { join } from "node:path";
import puppeteer from "puppeteer-core";
import { env, scratch, serve } from "./serve.mjs";

const token = "open-sesame", { url, stop } = await serve([], { VBLANK_TOKEN: token });
const browser = await puppeteer.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", env, pipe: true, userDataDir: join(scratch, "chromium"),
  defaultViewport: { width: 1360, height: 900 },
  // No name resolves, so Chromium's own services reach nothing. Its sandbox refuses to run as root.
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
});
const page = await browser.newPage(), faults = [];
page.on("request", (r) => r.url().startsWith(url + "/") || r.url().startsWith("data:") || faults.push(`asked for ${r.url()}`));
page.on("pageerror", (error) => faults.push(error.message));
page.on("dialog", (dialog) => { faults.push("a dialog opened"); dialog.dismiss(); });
page.on("console", (m) => m.type() === "error" && !/status of 4\d\d/.test(m.text()) && faults.push(m.text()));

const text = (selector) => page.$eval(selector, (e) => e.textContent);
const shows = (selector, phrase) => page.waitForFunction((s, p) => document.querySelector(s)?.textContent.includes(p), {}, selector, phrase);
const drawn = (selector) => page.waitForFunction((s) => document.querySelector(s)?.naturalWidth > 300, {}, selector);
const shoot = (name) => process.argv[3] && page.screenshot({ path: join(process.argv[3], name + ".png") });

async function changes(selector) {
  await drawn(selector);
  await page.waitForFunction((s, before) => document.querySelector(s).src !== before, {}, selector, await page.$eval(selector, (e) => e.src));
}

async function begin(tool, args = {}) {
  await page.click(`nav a[href="#${tool}"]`);
  await shows("#title", tool);
  for (const [name, value] of Object.entries(args)) await page.locator(`#fields [name="${name}"]`).fill(value);
  await page.click("#call");
}

async function call(tool, args, status = "200") {
  await begin(tool, args);
  await shows("#status", status);
  return JSON.parse(await text("#result pre:last-child"));
}

try {
  await page.goto(url);
  await shows("#problem", "needs its token");
  await page.type("#token", "wrong\n");
  await shows("#problem", "is wrong");
  await page.locator("#token").fill("");
  await page.type("#token", token + "\n");
  await shows("#tools", "run_basic");
  await shoot("about");

  await page.type("#filter", "breakpoint remove");
  assert.equal(await text("#tools"), "clear_breakpoint");
  await page.click("#filter", { count: 3 });
  await page.keyboard.press("Backspace");

  const { session_id, watch_url } = await call("create_machine");
  await drawn(".machine img");

  const hostile = "<IMG SRC=/X ONERROR=ALERT(1)></PRE><SCRIPT>ALERT(2)</SCRIPT><H1>&LT;";
  const ran = await call("run_basic", { session_id, source: `10 PRINT "${hostile}"\n20 PRINT 6*7`, screenshot: "true" });
  assert.equal(ran.output, hostile + "\n 42\n");
  assert.equal(await text("#result pre"), ran.output);
  await drawn("#result img");
  assert.deepEqual(await page.$$eval("#result *", (all) => all.map((e) => e.localName)), ["img", "h3", "pre", "h3", "pre"]);
  assert(!(await text("#curl")).includes(token));
  await shoot("result");

  const refused = await call("read_memory", { session_id: "<b onclick=alert(3)>", address: "$D020" }, "422");
  assert(refused.error.includes("<b onclick=alert(3)>"));
  assert.equal(await page.$("#result b"), null);

  await call("sound", { session_id, op: "start" });
  await call("run_frames", { count: "5" });
  await call("sound", { session_id, op: "stop", audio: "true" });
  await page.waitForFunction(() => document.querySelector("#result audio")?.duration > 0);

  // The picture moves during a call, and the machine is free again once that is cancelled.
  await begin("run_basic", { session_id, source: "10 POKE 53280,RND(1)*16:PRINT TI;:GOTO 10", timeout_secs: "3600" });
  await changes(".machine img");
  await changes(".machine img");
  await page.click("#cancel");
  await shows("#status", "Cancelled");
  await call("run_freely");

  await page.type("#client", "another\n");
  await page.waitForSelector(".machine", { hidden: true });

  await page.goto(watch_url);
  await changes("#picture");
  await shoot("watch");
  await fetch(url + "/tools/destroy_machine", { method: "POST", headers: { Authorization: `Bearer ${token}` }, body: JSON.stringify({ session_id }) });
  await shows("#note", "a link ends with its machine");
  assert.deepEqual(faults, []);
} catch (error) {
  await shoot("failure");
  console.error(faults);
  throw error;
} finally {
  await browser.close();
}
await stop();
console.log("/docs and a watch_url work in Chromium.");
