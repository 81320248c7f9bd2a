-- vblank's bridge for BizHawk 2.6.2 and later. Start vblank's bizhawk machine, and then:
--
--   EmuHawk --socket_ip=127.0.0.1 --socket_port=8766 --lua=THIS_FILE [ROM]
--
-- On each turn of EmuHawk's main loop the script sends one JSON message, and reads one
-- answer: "idle", "stop", or a request, which is a verb and its fields with tabs between.
-- A request only selects a function below. Nothing that arrives is evaluated.
--
-- It waits only with emu.yield, because emu.frameadvance never returns while EmuHawk is
-- paused, and never inside pcall, which the Lua 5.1 of BizHawk before 2.9 forbids.

local PROTOCOL = 1
local RECEIVE_MS = 2000 -- without a timeout, a receive freezes EmuHawk for ever
local REQUESTS_PER_TURN = 256
local PIECE = 262144 -- of a file that is handed over

if comm.socketServerGetPort() == nil then
  print("vblank: start EmuHawk with --socket_ip=127.0.0.1 --socket_port=8766 (or your BIZHAWK_PORT)")
  return
end

---- Encodings. Text passes through .NET strings, so bytes travel as hexadecimal.

local byteHex, charHex, hexChar = {}, {}, {}
for n = 0, 255 do
  local hex, char = string.format("%02x", n), string.char(n)
  byteHex[n], charHex[char], hexChar[hex] = hex, hex, char
end

local function escape(char) return "\\u00" .. charHex[char] end

local function json(value)
  if type(value) == "string" then
    return '"' .. value:gsub('["\\]', "\\%0"):gsub("[^ -\255]", escape) .. '"'
  elseif type(value) == "number" then
    return string.format("%.0f", value)
  elseif type(value) ~= "table" then
    return tostring(value == true)
  elseif next(value) == nil then
    return "null"
  end
  local parts = {}
  if value[1] ~= nil then
    for i, item in ipairs(value) do parts[i] = json(item) end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key, item in pairs(value) do parts[#parts + 1] = json(key) .. ":" .. json(item) end
  return "{" .. table.concat(parts, ",") .. "}"
end

local function split(line)
  local fields = {}
  for field in (line .. "\t"):gmatch("([^\t]*)\t") do fields[#fields + 1] = field end
  return fields
end

local unpack = table.unpack or unpack
local function fail(format, ...) error(string.format(format, ...), 0) end
local function whole(text) return tostring(text):match("^%d+$") and tonumber(text) or fail("%s is not a whole number", tostring(text)) end

-- try gives nil for a function that this version lacks, or that this core refuses.
local function try(f, ...)
  local ok, value = pcall(f, ...)
  if ok then return value end
end

---- Memory. BizHawk takes an unknown domain for the current one, and ignores what is out of range.

local function domains()
  local list, names = {}, try(memory.getmemorydomainlist) or {}
  local i = names[0] ~= nil and 0 or 1
  while names[i] ~= nil do
    list[#list + 1] = { name = names[i], size = memory.getmemorydomainsize(names[i]) }
    i = i + 1
  end
  return list
end

local function checkRange(name, address, length)
  for _, domain in ipairs(domains()) do
    if domain.name == name then
      if address + length > domain.size then fail("that is past the end of %s", name) end
      return
    end
  end
  fail("this core has no domain %s", name)
end

local function readHex(domain, address, length)
  local hex = {}
  if memory.read_bytes_as_array ~= nil then
    local bytes = memory.read_bytes_as_array(address, length, domain)
    for i = 1, length do hex[i] = byteHex[bytes[i]] end
  else
    local bytes = memory.readbyterange(address, length, domain)
    for i = 1, length do hex[i] = byteHex[bytes[i - 1]] end
  end
  return table.concat(hex)
end

---- Files. They cross the socket, so that no request names one to be written or read back.

local inbox, outbox = {}, {}
local token = os.time() .. tostring(inbox):gsub("%W", "")

local function takeInbox()
  local data = table.concat(inbox)
  inbox = {}
  return data
end

local function withFile(extension, use)
  local folder = package.config:sub(1, 1) == "\\" and os.getenv("TEMP")
  local stem = folder and folder .. "\\vblank" .. token or os.tmpname()
  local ok, result = pcall(use, stem .. extension)
  os.remove(stem .. extension)
  os.remove(stem)
  if not ok then error(result, 0) end
  return result
end

-- capture has BizHawk write a file, of which it reports nothing, and keeps that in the outbox.
local function capture(extension, write, complaint)
  outbox[#outbox + 1] = withFile(extension, function(path)
    write(path)
    local file = io.open(path, "rb") or fail(complaint)
    local data = file:read("*a")
    file:close()
    return data
  end)
  return #outbox[#outbox]
end

local function screenshot()
  return capture(".png", function(path) client.screenshot(path) end, "it wrote no screenshot: check that its temporary folder has room")
end

---- Time and input.

local frames, lastCount = 0, emu.framecount() -- frames never goes back, unlike BizHawk's count
local held, forced = {}, {}
local job -- the run that is under way

local function setPaused(paused)
  if paused then client.pause() else client.unpause() end
end

-- press is for the coming frame. What an earlier call forced for that frame is taken back.
local function press(names, others)
  local buttons = {}
  for name in pairs(others) do buttons[name] = false end
  for name in pairs(forced) do buttons[name] = false end
  for _, name in ipairs(names) do buttons[name], forced[name] = true, true end
  if next(buttons) ~= nil then joypad.set(buttons) end
end

local function buttonSet()
  local set = {}
  for name, value in pairs(try(joypad.get) or {}) do
    if type(value) == "boolean" then set[name] = true end -- the others are axes
  end
  return set
end

-- leap does something that moves BizHawk's frame count, and may unpause it.
local function leap(f, ...)
  local paused = client.ispaused()
  local ok, result = pcall(f, ...)
  setPaused(paused)
  lastCount = emu.framecount()
  if not ok then error(result, 0) end
  return result
end

local function finish(ended)
  local done = job
  job = nil
  if done.paused then client.pause() end
  return { ended = ended, played = done.played, samples = done.samples, count = emu.framecount() }
end

local function sample()
  local values = {}
  for i, place in ipairs(job.places) do values[i] = readHex(unpack(place)) end
  job.samples[#job.samples + 1] = { frame = job.played, values = values, picture = job.pictures and screenshot() or nil }
end

-- advance takes the run past a frame, and gives its result if that was the last.
local function advance()
  job.played = job.played + 1
  local changed = job.watch and readHex(unpack(job.watch)) ~= job.watched
  local step = job.steps[job.step]
  step.frames = step.frames - 1
  if step.frames == 0 then job.step = job.step + 1 end
  local last = changed or job.steps[job.step] == nil
  if (job.pictures or job.places[1]) and (last or job.every > 0 and job.played % job.every == 0) then sample() end
  if last then return finish(changed and "memory_changed" or "frames") end
end

-- follow counts the frame that has just run, if one has.
local function follow()
  local count = emu.framecount()
  local moved = count - lastCount
  lastCount = count
  if moved == 1 then frames, forced = frames + 1, {} end
  if not job then
    return
  elseif moved == 1 then
    return advance()
  elseif moved ~= 0 then
    return finish("jumped")
  elseif client.ispaused() then
    return finish("paused")
  end
end

local function begin(run)
  run.paused, run.played, run.step, run.samples = client.ispaused(), 0, 1, {}
  job, outbox = run, {}
  client.unpause()
end

---- Requests.

local verbs = {}
local exiting = false

function verbs.ping() end
function verbs.pause() client.pause() end
function verbs.unpause() client.unpause() end
function verbs.exit() exiting = true end
function verbs.hold(...) held = { ... } end
function verbs.reset() leap(client.reboot_core) end
function verbs.closerom() leap(client.closerom) end
function verbs.openrom(path) return leap(client.openrom, path) ~= false end
function verbs.saveslot(slot) savestate.saveslot(whole(slot)) end
function verbs.loadslot(slot) return leap(savestate.loadslot, whole(slot)) ~= false end
function verbs.speed(percent) client.speedmode(whole(percent)) end
function verbs.throttle(on) emu.limitframerate(on == "true") end

local function registers()
  local values = {}
  for name, value in pairs(try(emu.getregisters) or {}) do
    if type(value) == "number" then values[name] = value % 4294967296 end
  end
  return values
end
verbs.registers = registers

function verbs.describe()
  local buttons, missing = {}, {}
  for name in pairs(buttonSet()) do buttons[#buttons + 1] = name end
  for name in ([[client.screenshot client.openrom client.closerom client.reboot_core client.speedmode
      emu.limitframerate emu.getregisters emu.setregister emu.disassemble joypad.set savestate.save savestate.load
      savestate.saveslot savestate.loadslot memory.read_bytes_as_array memory.write_bytes_as_array]]):gmatch("%S+") do
    local library, member = name:match("(.*)%.(.*)")
    if _G[library][member] == nil then missing[#missing + 1] = name end -- one that is there may be userdata
  end
  return {
    version = try(client.getversion), system = emu.getsystemid(), display = try(emu.getdisplaytype),
    rom = try(gameinfo.getromname), hash = try(gameinfo.getromhash), count = emu.framecount(), lag = try(emu.lagcount),
    domains = domains(), current = try(memory.getcurrentmemorydomain),
    buttons = buttons, registers = registers(), missing = missing,
  }
end

function verbs.put(offset, hex)
  if offset == "0" then inbox = {} end
  inbox[#inbox + 1] = hex:gsub("..", hexChar)
end

function verbs.get(index, offset)
  local data, first = outbox[whole(index)] or fail("that file is gone"), whole(offset) + 1
  if first + PIECE > #data then outbox[whole(index)] = "" end
  return (data:sub(first, first + PIECE - 1):gsub(".", charHex))
end

function verbs.read(domain, address, length)
  checkRange(domain, whole(address), whole(length))
  return readHex(domain, whole(address), whole(length))
end

-- write gives false if other bytes were there and still are: BizHawk drops a write to ROM.
function verbs.write(domain, address)
  local data, bytes = takeInbox(), {}
  address = whole(address)
  checkRange(domain, address, #data)
  local before = readHex(domain, address, #data)
  for i = 1, #data do bytes[i] = data:byte(i) end
  if memory.write_bytes_as_array ~= nil then
    memory.write_bytes_as_array(address, bytes, domain)
  else
    for i, byte in ipairs(bytes) do memory.write_u8(address + i - 1, byte, domain) end
  end
  return readHex(domain, address, #data) ~= before or before == data:gsub(".", charHex)
end

-- setregisters gives the name of one that did not take its value, and has then changed none.
function verbs.setregisters(...)
  local fields, before = { ... }, registers()
  local function set(name, value) try(emu.setregister, name, value < 2147483648 and value or value - 4294967296) end
  for i = 1, #fields, 2 do
    set(fields[i], whole(fields[i + 1]))
    if registers()[fields[i]] ~= whole(fields[i + 1]) then
      for j = i, 1, -2 do set(fields[j], before[fields[j]]) end
      return fields[i]
    end
  end
end

function verbs.disassemble(domain, address, count)
  local lines = {}
  address = whole(address)
  checkRange(domain, address, 1)
  for i = 1, whole(count) do
    local line = try(emu.disassemble, address, domain)
    if not line or not pcall(checkRange, domain, address, line.length) then break end
    lines[i] = { address = address, bytes = readHex(domain, address, line.length), text = line.disasm }
    address = address + math.max(line.length, 1)
  end
  return lines
end

function verbs.screenshot()
  outbox = {}
  return screenshot()
end

function verbs.save()
  outbox = {}
  return capture(".State", function(path) savestate.save(path, true) end, "it wrote no state: close TAStudio if that is open")
end

function verbs.load()
  return withFile(".State", function(path)
    local file = assert(io.open(path, "wb"))
    local written, why = file:write(takeInbox())
    file:close()
    assert(written, why)
    return leap(savestate.load, path, true) ~= false
  end)
end

function verbs.run(count)
  begin({ steps = { { frames = whole(count), buttons = held } }, others = {}, places = {} })
end

-- play takes a script from the inbox: lines of "step", "sample" or "watch", and their fields.
function verbs.play(every, pictures)
  local run = { steps = {}, places = {}, others = buttonSet(), every = whole(every), pictures = pictures == "true" }
  for line in takeInbox():gmatch("[^\n]+") do
    local fields = split(line)
    if fields[1] == "step" then
      run.steps[#run.steps + 1] = { frames = whole(fields[2]), buttons = { unpack(fields, 3) } }
    else
      local place = { fields[2], whole(fields[3]), whole(fields[4]) }
      checkRange(unpack(place))
      if fields[1] == "watch" then
        run.watch, run.watched = place, readHex(unpack(place))
      else
        run.places[#run.places + 1] = place
      end
    end
  end
  if run.steps[1] == nil then fail("the script has no steps") end
  begin(run)
end

---- The connection.

local connected, greeted, redialAt = true, false, 0

local function outcome(ok, result)
  if ok then return { kind = "reply", result = result } end
  if job then finish() end
  return { kind = "reply", error = tostring(result) }
end

local function perform(request)
  if request == "stop" then return job and outcome(true, finish("stopped")) end
  local fields = split(request)
  if job or not verbs[fields[1]] then return outcome(false, "the bridge cannot take that request") end
  local reply = outcome(pcall(verbs[fields[1]], unpack(fields, 2)))
  if not job then return reply end -- a run replies when it ends
end

-- exchange gives nil if the connection is no more. After a timeout the framing is lost too.
local function exchange(message)
  message.frames, message.paused = frames, client.ispaused()
  message.game = tostring(try(emu.getsystemid)) .. " " .. tostring(try(gameinfo.getromhash))
  if (try(comm.socketServerSend, json(message)) or -1) < 0 then return end
  local answer = try(comm.socketServerResponse)
  if answer ~= "" then return answer end
end

local function converse(message)
  if not greeted then
    comm.socketServerSetTimeout(RECEIVE_MS) -- each new socket has none
    message, greeted = { kind = "hello", protocol = PROTOCOL, token = token }, true
  end
  message = message or { kind = "poll" }
  for served = 1, math.huge do
    message.last = served > REQUESTS_PER_TURN -- asks for "idle", so that EmuHawk gets its turn
    local answer = exchange(message)
    if answer == nil then
      if job then finish() end
      connected, held, inbox, outbox, redialAt = false, {}, {}, {}, os.time() + 1
    end
    message = answer and answer ~= "idle" and perform(answer)
    if not message then return end
  end
end

local function redial()
  local began = os.time()
  connected, greeted = pcall(comm.socketServerSetPort, comm.socketServerGetPort()), false
  -- Windows takes seconds to refuse, and EmuHawk stands still meanwhile.
  redialAt = os.time() + 1 + math.min(2 * (os.time() - began), 3)
end

print("vblank: the bridge is running")
while true do
  local ok, result = pcall(follow)
  if not connected and os.time() >= redialAt then redial() end
  if connected then converse((result or not ok) and outcome(ok, result)) end
  if exiting then
    exiting = false
    client.exit()
  elseif not client.ispaused() then
    try(press, job and job.steps[job.step].buttons or held, job and job.others or {})
  end
  emu.yield()
end
