// Strings become text nodes: nothing here is ever parsed as HTML.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

let operations = [], chosen, calling, machine = "";
const cards = new Map();

function ask(path, options = {}) {
  const headers = { ...options.headers, "Vblank-Client": $("client").value.trim() };
  if ($("token").value) headers.Authorization = "Bearer " + $("token").value.trim();
  return fetch(path, { ...options, headers });
}

async function load() {
  try {
    const reply = await ask("/openapi.json"), api = await reply.json();
    if (reply.status === 401) {
      $("token").focus();
      throw new Error($("token").value ? "That token is wrong." : "This server needs its token: enter it above.");
    }
    if (!reply.ok) throw new Error(api.error);
    document.title = $("name").textContent = api.info.title;
    $("version").textContent = api.info.version;
    $("instructions").textContent = api.info.description ?? "";
    operations = Object.entries(api.paths).flatMap(([path, methods]) => Object.entries(methods).map(([method, o]) =>
      ({ ...o, path, method: method.toUpperCase(), name: o.operationId ?? `${method.toUpperCase()} ${path}` })));
    operations.sort((a, b) => !a.operationId - !b.operationId);
    $("problem").hidden = true;
  } catch (error) {
    operations = [];
    $("problem").textContent = error.message;
    $("problem").hidden = false;
  }
  choose();
  await listMachines();
}

function listTools() {
  const words = $("filter").value.toLowerCase().split(/\s+/);
  const shown = operations.filter((o) => words.every((word) => `${o.name} ${o.description}`.toLowerCase().includes(word)));
  $("tools").replaceChildren(...shown.map((o) =>
    make("a", { href: "#" + encodeURIComponent(o.name), title: o.description ?? "", ariaCurrent: o === chosen ? "true" : null }, o.name)));
}

const typesOf = (schema) => [schema.type ?? []].flat();

function field(name, schema, required, place) {
  const types = typesOf(schema), choices = schema.enum ?? (types.join() === "boolean" ? [true, false] : null);
  const example = { object: "{}", array: "[]" }[types[0]];
  const input = choices ? make("select", {}, ...["", ...choices].map((choice) => make("option", {}, String(choice))))
    : example || /source|text|program|calls/.test(name) ? make("textarea", { rows: example ? 1 : 6, placeholder: example ?? "" })
    : make("input", { autocomplete: "off" });
  Object.assign(input, { name, required, spellcheck: false, types, place });
  if (name === "session_id" && required) input.value = machine;
  const hint = [types.join(" or "), schema.description].filter(Boolean).join(" · ");
  return make("label", {}, make("code", {}, name + (required ? " *" : "")), input, make("small", {}, hint));
}

function choose() {
  calling?.abort();
  chosen = operations.find((o) => "#" + encodeURIComponent(o.name) === location.hash);
  listTools();
  $("about").hidden = !!chosen;
  $("tool").hidden = !chosen;
  if (!chosen) return;
  $("title").textContent = chosen.name;
  $("description").textContent = chosen.description ?? "";
  const body = chosen.requestBody?.content["application/json"].schema;
  $("fields").replaceChildren(
    ...(chosen.parameters ?? []).filter((p) => p.in).map((p) => field(p.name, p.schema, !!p.required, p.in)),
    ...Object.entries(body?.properties ?? {}).map(([name, schema]) => field(name, schema, !!body.required?.includes(name), "argument")),
    ...(chosen.operationId || !body || body.properties ? [] : [field("body", body, false, "body")]));
  $("result").replaceChildren();
  $("status").textContent = "";
  showCurl();
}

// What is not JSON of the right type is sent as a string, for the server to take or to explain.
function valueOf({ value, types }) {
  if (types.join() === "string") return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

function request() {
  let path = chosen.path, body = {};
  for (const input of $("fields").querySelectorAll("[name]")) {
    if (input.value === "") continue;
    if (input.place === "path") path = path.replace(`{${input.name}}`, encodeURIComponent(input.value));
    else if (input.place === "query") path += (path.includes("?") ? "&" : "?") + new URLSearchParams({ [input.name]: input.value });
    else if (input.place === "body") body = valueOf(input);
    else body[input.name] = valueOf(input);
  }
  return { path, body: chosen.requestBody && JSON.stringify(body) };
}

function showCurl() {
  const { path, body } = request(), quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  $("curl").textContent = ["curl",
    $("token").value && '-H "Authorization: Bearer $VBLANK_TOKEN"',
    $("client").value && "-H " + quote("Vblank-Client: " + $("client").value),
    chosen.method !== (body ? "POST" : "GET") && "-X " + chosen.method,
    quote(location.origin + path), body && "-d " + quote(body)].filter(Boolean).join(" ");
}

function showFile({ mime_type, base64 }) {
  const src = `data:${mime_type};base64,${base64}`;
  return mime_type.startsWith("audio/") ? make("audio", { src, controls: true }) : make("img", { src, alt: "The result's picture" });
}

// Text of several lines is also shown as it would be printed.
function showJSON(result) {
  const attachments = result?.attachments ?? [];
  delete result?.attachments;
  const texts = Object.entries(result ?? {}).filter(([, value]) => typeof value === "string" && value.includes("\n"));
  return [...attachments.map(showFile),
    ...texts.flatMap(([name, text]) => [make("h3", {}, name), make("pre", {}, text)]),
    make("h3", {}, "JSON"), make("pre", {}, JSON.stringify(result, null, 2))];
}

async function showReply(reply) {
  const type = reply.headers.get("Content-Type") ?? "";
  if (type.startsWith("application/json")) {
    const result = await reply.json();
    machine = result?.session_id ?? machine;
    return showJSON(result);
  }
  if (!type.startsWith("image/")) return [make("pre", {}, await reply.text())];
  return [showFile({ mime_type: type, base64: await base64Of(reply) })];
}

async function call(event) {
  event.preventDefault();
  if (calling) return;
  const { path, body } = request(), began = performance.now();
  const say = (text, failed) => Object.assign($("status"), { textContent: text, className: failed ? "failed" : "" });
  const busy = (on) => { $("call").disabled = on; $("cancel").hidden = !on; };
  calling = new AbortController();
  busy(true);
  say("Running…");
  $("result").replaceChildren();
  try {
    const reply = await ask(path, { method: chosen.method, body, headers: { "Content-Type": "application/json" }, signal: calling.signal });
    $("result").replaceChildren(...await showReply(reply));
    say(`${reply.status} ${reply.statusText}, in ${Math.round(performance.now() - began)} ms`, !reply.ok);
    $("result").scrollIntoView({ block: "nearest" });
  } catch (error) {
    say(error.name === "AbortError" ? "Cancelled" : error.message, true);
  }
  calling = null;
  busy(false);
  await listMachines();
}

function addCard({ session_id, model }) {
  const img = make("img", { alt: `The picture of ${session_id}`, hidden: true }), note = make("small");
  const card = make("button", { className: "machine", title: "Use this machine" }, img, make("b", {}, model), make("code", {}, session_id), note);
  card.onclick = () => {
    machine = session_id;
    const input = $("form").elements.session_id;
    if (!input) return;
    input.value = machine;
    showCurl();
  };
  cards.set(session_id, card);
  $("machines").append(card);
  follow(img, note, () => ask(`/machines/${encodeURIComponent(session_id)}/picture.png`), () => Math.max(200, 50 * cards.size));
}

async function listMachines() {
  const { machines = [] } = operations.length ? await ask("/machines").then((reply) => reply.json()).catch(() => ({})) : {};
  for (const [id, card] of cards) {
    if (machines.some((m) => m.session_id === id)) continue;
    card.remove();
    cards.delete(id);
  }
  machines.filter((m) => !cards.has(m.session_id)).forEach(addCard);
  if (!cards.has(machine)) machine = machines.at(-1)?.session_id ?? "";
  $("none").hidden = cards.size > 0;
}

$("mcp").textContent = location.origin + "/mcp";
$("client").value = new URLSearchParams(location.search).get("client") ?? "";
$("token").onchange = $("client").onchange = load;
$("filter").oninput = listTools;
$("form").oninput = showCurl;
$("form").onsubmit = call;
$("form").onkeydown = (event) => { if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("form").requestSubmit(); };
$("cancel").onclick = () => calling?.abort();
onhashchange = choose;
setInterval(() => document.hidden || listMachines(), 2000);
load();
