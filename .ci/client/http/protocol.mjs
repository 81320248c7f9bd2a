// Holds a vblank binary to MCP's conformance suite, the MCP Inspector and an OpenAPI validator.
//
//   npm install && node protocol.mjs /path/to/vblank
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Validator } from "@seriousme/openapi-schema-validator";
import { binary, env, scratch, serve } from "./serve.mjs";

function run(name, ...args) {
  const script = join(import.meta.dirname, "node_modules", ".bin", name);
  return new Promise((done) => execFile(process.execPath, [script, ...args], { cwd: scratch, env, timeout: 60_000 },
    (error, stdout, stderr) => done({ failed: !!error, stdout, stderr })));
}

const server = await serve(), mcp = server.url + "/mcp";

// The other scenarios ask by name for a tool, resource or prompt of the suite's own server,
// or for subscriptions, which are not advertised.
const applies = ["server-initialize", "ping", "logging-set-level", "completion-complete", "tools-list", "resources-list",
  "prompts-list", "server-sse-multiple-streams", "dns-rebinding-protection"];
const needsFixture = /test_\w+|test:\/\/|json_schema_2020_12_tool|Resource not found|method not found: "resources\/(un)?subscribe"/;
const results = join(scratch, "conformance");
await run("conformance", "server", "--url", mcp, "--suite", "all", "--output-dir", results);
const passed = [];
for (const folder of readdirSync(results)) {
  const [, scenario] = folder.match(/^server-(.*)-\d{4}-\d\d-\d\dT/);
  const checks = JSON.parse(readFileSync(join(results, folder, "checks.json")));
  const faults = checks.filter((check) => check.status === "FAILURE" || check.status === "WARNING");
  if (applies.includes(scenario)) {
    assert.deepEqual(faults, [], scenario);
    assert(checks.some((check) => check.status === "SUCCESS"), `${scenario} checked nothing`);
    passed.push(scenario);
  } else {
    for (const fault of faults) if (fault.status === "FAILURE") assert.match(fault.errorMessage, needsFixture, scenario);
  }
}
assert.deepEqual(passed.sort(), applies.sort());
console.log(`Conformance: ${passed.length} scenarios pass, and ${readdirSync(results).length - passed.length} do not apply.`);

async function inspect(target, ...args) {
  const { failed, stdout, stderr } = await run("mcp-inspector", "--cli", ...target, "--stored-auth-only", ...args);
  assert(!failed, `${target.join(" ")}: ${stderr}`);
  return JSON.parse(stdout);
}

const hello = JSON.stringify({ source: '10 PRINT "HELLO"', screenshot: true });
const { tools } = await (await fetch(server.url + "/tools")).json();
const targets = {
  "stdio": [binary, "mcp", "-e", `VBLANK_HOME=${env.VBLANK_HOME}`, "-e", "VBLANK_OFFLINE=1"],
  "HTTP, offered a session": [mcp, "--protocol-era", "auto"],
  "HTTP, sessionless": [mcp + "?client=inspector", "--protocol-era", "modern"],
};
for (const [name, target] of Object.entries(targets)) {
  const [list, result] = await Promise.all([
    inspect(target, "--method", "tools/list", "--strict"),
    inspect(target, "--method", "tools/call", "--tool-name", "run_basic", "--tool-args-json", hello)]);
  assert.deepEqual(list.tools.map((t) => t.name).sort(), tools.map((t) => t.name).sort());
  assert.equal(result.structuredContent.output, "HELLO\n");
  assert.equal(result.content[1].mimeType, "image/png");
  console.log(`The Inspector lists ${list.tools.length} tools and calls one: ${name}.`);
}
await server.stop();

for (const flags of [[], ...["jsbeeb", "c64bridge", "bizhawk", "amiberry"].map((mode) => ["--compat", mode])]) {
  const { url, stop } = await serve(flags, { VBLANK_TOKEN: "t" });
  const api = await (await fetch(url + "/openapi.json", { headers: { Authorization: "Bearer t" } })).json();
  const validator = new Validator();
  assert.deepEqual(await validator.validate(api), { valid: true });
  assert.equal(validator.version, "3.1");
  validator.resolveRefs();
  console.log(`OpenAPI 3.1 is valid, with ${Object.keys(api.paths).length} paths: ${api.info.title}.`);
  await stop();
}
