// Drives a vblank binary with the official TypeScript MCP client: every tool,
// progress, cancellation and roots. Any protocol error fails it. Acorn's machines are
// driven too if their ROMs are in VBLANK_HOME or VBLANK_ROM_DIR.
//
//   npm install && node drive.mjs /path/to/vblank
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const hello = `
start:  ldx #0
next:   lda text,x
        beq done
        jsr $ffd2
        inx
        bne next
done:   rts
text:   !text "HELLO", 13, 0`;

const echo = `
start:  jsr $ffcf
        sta $02
rest:   jsr $ffcf
        cmp #13
        bne rest
        rts`;

const scratch = mkdtempSync(join(tmpdir(), "vblank-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
const [cwd, project] = ["cwd", "my project"].map((name) => join(scratch, name));
[cwd, project].forEach((dir) => mkdirSync(dir));
writeFileSync(join(project, "hello.asm"), hello);
writeFileSync(join(scratch, "outside.asm"), hello);

let protocolErrors = [];
const called = new Set();

async function connect() {
  const client = new Client({ name: "drive", version: "1" }, { capabilities: { roots: {} } });
  client.onerror = (error) => protocolErrors.push(error);
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(project).href }] }));
  const { VBLANK_HOME: home, VBLANK_ROM_DIR: more } = process.env;
  const roms = [home && join(home, "roms"), more].filter(Boolean).join(delimiter);
  const env = { VBLANK_HOME: join(cwd, "home"), VBLANK_ROM_DIR: roms, VBLANK_OFFLINE: "1" };
  await client.connect(new StdioClientTransport({ command: resolve(process.argv[2]), args: ["mcp"], cwd, env }));
  return client;
}

async function call(name, args, { refused = false, ...options } = {}) {
  called.add(name);
  const result = await client.callTool({ name, arguments: args }, undefined, options);
  const [first, ...images] = result.content;
  assert.equal(result.isError ?? false, refused, `${name}: ${first.text}`);
  assert.deepEqual(JSON.parse(first.text), result.structuredContent);
  const magic = { "image/png": /^.PNG/, "image/gif": /^GIF89a/ };
  for (const image of images) assert.match(Buffer.from(image.data, "base64").toString("latin1", 0, 6), magic[image.mimeType]);
  return { ...result.structuredContent, images: images.length };
}

let client;
const startups = [];
for (let i = 0; i < 9; i++) {
  await client?.close();
  const began = performance.now();
  client = await connect();
  const { output } = await call("run_asm", { source: hello });
  startups.push(performance.now() - began);
  assert.equal(output, "HELLO\n");
}

const { tools } = await client.listTools();
assert.ok((await call("list_models", {})).models.some((model) => model.name === "c64"));
const { session_id } = await call("create_machine", { options: { sid: 8580, firmware: "builtin" } });
const on = (name, args, options) => call(name, { session_id, ...args }, options);

assert.equal((await call("run_program", { path: "hello.asm", screenshot: true })).images, 1);
assert.match((await call("run_program", { path: join(scratch, "outside.asm") }, { refused: true })).error, /outside/);
assert.equal((await call("run_asm", { source: " nop\n lda (" }, { refused: true })).errors[0].line, 2);

const failed = await call("run_basic", { source: "10 PRINT 1/4\n20 PRINT 1/0" });
assert.deepEqual(failed.error, { message: "DIVISION BY ZERO", line: 20 });
await on("load_basic", { source: "10 a=7" });
await on("type_input", { text: "RUN" });
await on("run_until_prompt");
assert.deepEqual((await on("inspect_basic")).variables, [{ name: "A", value: "7" }]);

const { entry } = await on("load_program", { path: join(project, "hello.asm") });
assert.match((await on("disassemble", { address: entry, count: 2 })).text, /text,x/i);
await on("write_registers", { registers: { pc: "start" } });
assert.equal((await on("run_until", { address: "done" })).output, "HELLO\n");
assert.match((await on("read_screen")).text, /HELLO/);
assert.equal((await on("screenshot")).images, 1);

await on("reset");
assert.equal((await on("run_asm", { source: echo })).stopped_reason, "input");
await on("type_input", { text: "7" });
assert.equal((await on("run_until_prompt", { watch: ["peek(2)"] })).watch["peek(2)"], 0x37);
await on("key_down", { key: "SPACE" });
assert.equal((await on("run_frames", { count: 3, watch: ["peek($CB)"] })).watch["peek($CB)"], 60);
await on("key_up", { key: "SPACE" });

await on("record_input", { op: "start" });
await on("joystick", { port: 1, hold: "up+fire" });
assert.deepEqual((await on("input", { op: "held" })).held.joysticks, { 1: "up+fire" });
await on("input", { op: "release_all" });
const script = { steps: [{ frames: 2, joy2: "left", screenshot: true }, { frames: 2 }], sample: ["peek($DC00) & 4"] };
assert.deepEqual((await on("play_input", script)).samples, [[0, 4], [1, 0], [3, 4]]);
await on("record_input", { op: "stop", path: "run.vbinput" });
assert.equal((await on("record_input", { op: "replay", path: "run.vbinput" })).matches, true);
assert.equal((await on("record_video", { op: "next", frames: 30, show: "gif" })).images, 1);
assert.equal((await on("record_video", { op: "last", frames: 20, path: "play.gif", show: "sheet" })).frames, 20);

assert.equal((await on("assemble", { source: "*=$c000\nspin: inc $d020\n jmp spin" })).hex, "ee20d04c00c0");
const { results } = await call("batch", {
  calls: [
    { tool: "write_memory", arguments: { session_id, address: "$fb", bytes: [1, 2] } },
    { tool: "read_memory", arguments: { session_id, address: 0xfb, length: 2 } },
    { tool: "write_registers", arguments: { session_id, registers: { pc: "spin" } } },
  ],
});
assert.equal(results[1].hex, "0102");
await on("write_memory", { address: "0xfb", hex: "ff" });
assert.equal((await on("read_memory", { address: "&FB", length: 1 })).hex, "ff");
assert.deepEqual((await on("search_memory", { pattern: "ee 20 d? 4c ?? c0" })).addresses, [0xc000]);
await on("memory", { op: "fill", address: "$c100", length: 4, hex: "3412" });
assert.deepEqual((await on("read_memory", { address: "$c100", length: 4, bits: 16 })).values, [0x1234, 0x1234]);
assert.equal((await on("chip_state", { chip: "vic" })).vic.screen, "$0400");
assert.equal((await on("frame_events")).images, 1);
assert.equal((await on("graphics", { op: "display" })).mode, "text");
assert.equal((await on("draw_memory", { address: "$d000", space: "rom", layout: "cells" })).images, 1);
assert.equal((await on("run_for_cycles", { cycles: 1000 })).stopped_reason, "cycles");

const { breakpoint_id } = await on("set_breakpoint", { address: "$d020", type: "write" });
assert.equal((await on("run_frames")).breakpoint.id, breakpoint_id);
assert.equal((await on("list_breakpoints")).breakpoints[0].hits, 1);
assert.deepEqual((await on("clear_breakpoint")).cleared, [breakpoint_id]);
assert.equal((await on("last_write", { address: "$d020" })).source, "spin: inc $d020");
const { state_id, path: stateFile } = await on("save_state", { path: join(project, "spin.vbstate") });
const { state_hash } = await on("read_registers");
assert.equal((await on("step", { count: 3 })).stopped_reason, "stepped");
assert.ok((await on("rewind", { cycles: 100 })).cycles_run <= -100);
assert.equal((await on("call_routine", { address: "$ffd2", registers: { a: 65 } })).stopped_reason, "returned");
assert.equal((await on("run_freely")).stopped_reason, "running");
assert.equal((await on("run_freely", { op: "pause" })).stopped_reason, "paused");
assert.equal((await on("restore_state", { path: stateFile })).state_hash, state_hash);
assert.equal((await call("states", { op: "delete", state_id })).deleted, state_id);
assert.equal((await call("read_registers", { session_id: (await on("fork_machine")).session_id })).state_hash, state_hash);

let reports = 0;
await on("run_frames", { count: 3000 }, { onprogress: () => reports++ });
assert.ok(reports > 0, "a long run reported no progress");

// The run is cancelled at its first report, and the next call waits for it to stop.
const abort = new AbortController();
const before = await on("read_registers");
let cancelled;
assert.deepEqual(protocolErrors, []);
const onprogress = () => {
  cancelled = performance.now();
  abort.abort();
};
await assert.rejects(on("run_frames", { count: 150000 }, { signal: abort.signal, onprogress }));
const after = await on("read_registers");
const stopping = performance.now() - cancelled;
// On a busy computer a report can cross the cancellation. The protocol allows that,
// but this client has forgotten the token by then.
protocolErrors = protocolErrors.filter((error) => !/unknown token/.test(error.message));
assert.ok(after.frame_count - before.frame_count < 150000, "the cancelled run went on to its end");

writeFileSync(join(project, "spin.vs"), "al C:c003 .again\n");
assert.equal((await on("load_program", { symbols: "spin.vs" })).symbols, 1);
assert.match((await call("search_docs", { query: "sprite collision", model: "c64" })).hits[0].uri, /^vblank:\/\/c64\//);
assert.ok((await call("server", { op: "latency" })).latency.some((row) => row.tool === "search_docs"));
await on("assemble", { source: "*=$c000\nspin: inc $d020\n jmp spin" });
await on("write_registers", { registers: { pc: "spin" } });
await on("coverage", { op: "start" });
await on("profile", { op: "start" });
await on("run_frames");
assert.match((await on("trace", { count: 200 })).text, /jmp spin/);
assert.equal((await on("coverage", { op: "stop" })).files[0].run, 2);
assert.equal((await on("profile", { op: "stop" })).routines[0].name, "spin");
assert.equal((await on("sound", { op: "start" })).capturing, true);

await on("reset");
await on("media", { op: "insert", blank: "d64" });
await on("run_basic", { source: '10 SAVE "GAME",8' });
assert.ok((await on("media", { op: "export", path: "c64.d64" })).drives[0].changed);
assert.match(JSON.stringify(await call("library", { op: "search", path: ".", name: "game" })), /c64\.d64/);
assert.equal((await call("run_tests", { list: "[{name: sum, source: 10 PRINT 6*7, expect: {output: 42}}]" })).passed, 1);
const verdict = await call("compare", { source: "10 PRINT PEEK(678)", models: ["c64", "c64-ntsc"] });
assert.deepEqual([verdict.same, verdict.differences[0].rows[0].text], [false, [" 1", " 0"]]);
const paper = await on("printer", { text: "Hello", page: 1 });
assert.deepEqual([paper.text, paper.images], ["Hello\n", 1]);
await on("sound", { op: "start" });
await on("music", { op: "arpeggio", pitch: "C4 E4 G4", rate: 4 });
assert.match(JSON.stringify(await on("sound", { op: "analyse", notes: "C4 E4 G4" })), /matches/);
await on("destroy_machine");

const { models } = await call("list_models", {});
for (const model of ["bbc-b", "bbc-master", "atom"]) {
  if (models.find(({ name }) => name === model).missing_roms) {
    console.log(`skipped ${model}: its ROMs are not installed`);
    continue;
  }
  const { session_id } = await call("create_machine", { model });
  const on = (name, args) => call(name, { session_id, ...args });
  const command = async (text) => (await on("type_input", { text }), (await on("run_until_prompt")).output);
  const blank = model === "atom" ? "uef" : "ssd";

  const { state_hash, frame_count } = await on("read_registers");
  await on("run_frames");
  await on("media", { op: "insert", blank });
  assert.match((await on("run_basic", { source: "10 PRINT 6*7\n20 END", screenshot: true })).output, /42/);
  await command(model === "atom" ? 'SAVE "P"\n\n' : 'SAVE "P"');
  assert.ok((await on("media", { op: "export", path: `${model}.${blank}` })).drives.some((drive) => drive.changed));
  await on("reset", { hard: false });
  await command("OLD");
  assert.match(await command("RUN"), /42/);
  assert.match((await on("read_screen", { printed: true })).printed, /42/);
  assert.equal((await on("key_down", { key: "a" })).key, "A");
  assert.equal((await on("frame_events")).images, 1);
  await on("rewind", { frames: (await on("read_registers")).frame_count - frame_count });
  assert.equal((await on("read_registers")).state_hash, state_hash);
  await on("destroy_machine");
}
for (const firmware of ["builtin", "aros"]) {
  if (firmware === "aros" && models.find(({ name }) => name === "a500").missing_roms) {
    console.log("skipped AROS: its ROM is not installed");
    continue;
  }
  const { session_id } = await call("create_machine", { model: "a500", options: { firmware } });
  const on = (name, args) => call(name, { session_id, ...args });
  assert.equal((await on("inspect_system", { op: "libraries", name: "dos" })).libraries[0].name, "dos.library");
  await on("set_breakpoint", { type: "entry" });
  assert.equal((await on("run_asm", { source: " moveq #5,d0\n rts" })).breakpoint.type, "entry");
  assert.equal((await on("run_until_prompt")).exit_code, 5);
  await on("destroy_machine");
}
{
  const { session_id } = await call("create_machine", { model: "a500" });
  const on = (name, args) => call(name, { session_id, ...args });
  const follower = " move.w #$7fff,$dff096\n move.w #$8000,$dff144\nfollow move.w $dff00a,$dff140\n bra follow";
  await on("run_asm", { source: follower, timeout_secs: 0.1 });
  const click = { op: "click", x: 203, y: 150, screenshot_id: (await on("screenshot")).screenshot_id, request_id: "1" };
  const { x, y } = await on("point", click);
  assert.deepEqual([x, y, (await on("point", click)).repeated], [203, 150, true]);
  await on("destroy_machine");
}
assert.ok((await call("device", { model: "libretro", op: "help" })).ops.length > 0);
await client.close();

assert.deepEqual(protocolErrors, []);
assert.deepEqual(tools.map((tool) => tool.name).filter((name) => !called.has(name)), [], "tools that were not called");
startups.sort((a, b) => a - b);
console.log(`ok: ${tools.length} tools (${JSON.stringify(tools).length} bytes), no protocol error`);
console.log(`process start to the first run_asm result: ${startups[4].toFixed(1)} ms (median of 9)`);
console.log(`cancellation to the next result: ${stopping.toFixed(1)} ms`);
