// Starts the vblank binary that the script was given, in a folder and a home of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const binary = resolve(process.argv[2]);
export const scratch = mkdtempSync(join(tmpdir(), "vblank-"));
export const env = { PATH: process.env.PATH, HOME: scratch, VBLANK_HOME: join(scratch, "home"), VBLANK_OFFLINE: "1" };
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

// serve returns the server's URL, and a function that stops it and checks that it went quietly.
export async function serve(flags = [], more = {}) {
  const child = spawn(binary, ["mcp", "--http", "0", ...flags], { cwd: scratch, env: { ...env, ...more }, stdio: ["ignore", "inherit", "pipe"] });
  process.on("exit", () => child.kill());
  const log = [], lines = createInterface(child.stderr).on("line", (line) => log.push(line));
  const ended = once(child, "close");
  await Promise.race([once(lines, "line"), ended]);
  const [url] = log[0]?.match(/http:\/\/127\.0\.0\.1:\d+/) ?? [];
  if (!url) throw new Error(`vblank did not start: ${log.join("\n")}`);
  async function stop() {
    child.kill();
    const [status] = await ended;
    if (status !== 0 || log.length !== 2) throw new Error(`vblank ended with ${status}: ${log.join("\n")}`);
  }
  return { url, stop };
}
