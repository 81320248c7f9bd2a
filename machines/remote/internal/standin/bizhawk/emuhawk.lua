-- A stand-in for EmuHawk: its flags, its main loop, and its Lua API with the awkward parts kept.

local socket = require("socket")
local games = dofile((arg[0]:gsub("emuhawk.lua$", "consoles.lua")))
io.stdout:setvbuf("no")

local flags, romPath = {}, nil
for _, word in ipairs(arg) do
  local name, value = word:match("^%-%-([%a_]+)=(.*)$")
  if name == "socket_ip" or name == "socket_port" or name == "lua" or name == "userdata" then
    flags[name] = value
  else
    romPath = word -- as is anything that it does not know
  end
end
assert((flags.socket_ip == nil) == (flags.socket_port == nil), "socket_ip and socket_port go together")

-- hawk is what tests may look at and change, as a user would in the window.
hawk = { paused = false, count = 0, slots = {}, speed = 100, limited = true, down = {}, user = {}, calls = {} }
local overrides, console, domains, current, registers, rom = {}, nil, nil, nil, nil, nil

local function powerOn()
  hawk.count, domains, registers = 0, {}, {}
  for _, d in ipairs(console.domains) do domains[d[1]] = { size = d[2], readOnly = d.readOnly, bytes = {} } end
  for name in pairs(console.registers or {}) do registers[name] = 1 end
  current = domains["System Bus"] and "System Bus" or console.main
end

local function slurp(path)
  local file <close> = io.open(path, "rb")
  return file and file:read("a")
end

local function spill(path, data)
  local file <close> = io.open(path, "wb")
  if file then file:write(data) end
end

---- comm

local link, port, sent = nil, tonumber(flags.socket_port), false

local function dial()
  assert(flags.socket_ip:match("^%d+%.%d+%.%d+%.%d+$"), "the address must be an IPv4 literal")
  hawk.oldLink, link = link, socket.tcp4() -- the old one stays open, and the new one has no timeout
  assert(link:connect(flags.socket_ip, port))
end

local function dotNet(text) return utf8.len(text) and text or (text:gsub("[\128-\255]", "\u{FFFD}")) end

comm = {
  socketServerGetIp = function() return flags.socket_ip end,
  socketServerGetPort = function() return port end,
  socketServerGetInfo = function() return port and flags.socket_ip .. ":" .. port or "" end,
  socketServerSetPort = function(n) port = n; dial() end,
  socketServerSetTimeout = function(ms) link:settimeout(ms > 0 and ms / 1000 or nil) end,
  socketServerIsConnected = function() return assert(link, "no socket") ~= nil end,
  socketServerSuccessful = function() return sent end,
  socketServerSendBytes = function(bytes) return math.tointeger(link:send(string.char(table.unpack(bytes))) or -1) end,
}

function comm.socketServerSend(text)
  text = dotNet(text)
  local n = link:send(#text .. " " .. text)
  sent = n ~= nil
  return n and math.tointeger(n) or -1
end

function comm.socketServerResponse()
  if not link then return nil end
  local digits = ""
  while true do
    local c, why = link:receive(1)
    if c == " " then break end
    -- LuaSocket calls both a reset and a clean end "closed", but only a reset loses the peer.
    if why == "closed" and link:getpeername() then
      print("reading for ever at the end of the stream")
      socket.sleep(3600)
    end
    if not c then return "" end
    digits = digits .. c
  end
  return dotNet(tonumber(digits) and link:receive(tonumber(digits)) or "") -- a part is thrown away
end

---- memory

local function domain(name)
  assert(console, "the core has no memory domains")
  return domains[name] or domains[current]
end

local function readBytes(address, n, name, first)
  local d, list = domain(name), {}
  for i = 0, n - 1 do list[first + i] = d.bytes[address + i] or 0 end
  return list
end

local function writeBytes(address, list, name)
  local d = domain(name)
  for i, value in ipairs(list) do
    if not d.readOnly and address + i <= d.size then d.bytes[address + i - 1] = value end
  end
end

memory = {
  getmemorydomainsize = function(name) return domain(name).size end,
  getcurrentmemorydomain = function() return domain() and current end,
  read_u8 = function(address, name) return readBytes(address, 1, name, 1)[1] end,
  write_u8 = function(address, value, name) writeBytes(address, { value }, name) end,
  read_bytes_as_array = function(address, n, name) return readBytes(address, n, name, 1) end,
  readbyterange = function(address, n, name) return readBytes(address, n, name, 0) end,
  write_bytes_as_array = writeBytes,
}

function memory.getmemorydomainlist()
  local list = domain() and {}
  for i, d in ipairs(console.domains) do list[i - 1] = d[1] end
  return list
end

function memory.hash_region(address, n, name)
  assert(address + n <= domain(name).size, "out of range")
  return ("0"):rep(64)
end

---- joypad

local function prefix(player) return player and "P" .. player .. " " or "" end

joypad = {}

function joypad.set(buttons, player)
  for name, down in pairs(buttons) do overrides[prefix(player) .. name] = down end
end

function joypad.get(player)
  local all, chosen = {}, {}
  for _, name in ipairs(console and console.buttons or {}) do all[name] = hawk.down[name] == true end
  for _, name in ipairs(console and console.axes or {}) do all[name] = 0 end
  for name, value in pairs(all) do
    if name:sub(1, #prefix(player)) == prefix(player) then chosen[name:sub(#prefix(player) + 1)] = value end
  end
  return chosen
end

---- emu, client, gameinfo and savestate

local protected = 0
local function wait(what)
  assert(protected == 0, "attempt to yield across metamethod/C-call boundary") -- as in Lua 5.1
  coroutine.yield(what)
end

local function cpu() return assert(console and console.registers, "the core has no debugger") end

emu = {
  frameadvance = function() wait("frame") end,
  yield = function() wait("turn") end,
  framecount = function() return hawk.count end,
  lagcount = function() return 0 end,
  limitframerate = function(on) hawk.limited = on end,
  getsystemid = function() return console and console.system or "NULL" end,
  getdisplaytype = function() return console and console.display or "NTSC" end,
  getregister = function(name) return registers[name] or 0 end,
  setregister = function(name, value) registers[name] = cpu()[name] and value & (1 << cpu()[name]) - 1 end,
}

function emu.getregisters()
  local copy = {}
  for name in pairs(console and console.registers or {}) do copy[name] = registers[name] end
  return copy
end

function emu.disassemble(address, name)
  if console.registers then return { disasm = ("OP $%02X"):format(memory.read_u8(address, name)), length = 2 } end
end

client = {
  pause = function() hawk.paused = true end,
  unpause = function() hawk.paused = false end,
  ispaused = function() return hawk.paused end,
  speedmode = function(percent) hawk.speed = percent end,
  getversion = function() return "2.9.1" end,
  reboot_core = function() powerOn() end,
  closerom = function() console, rom, hawk.count = nil, nil, 0 end,
  exit = function() os.exit(0) end,
  screenshot = function(path) spill(path, games.png(memory.read_u8(0, console.main))) end,
}

function client.openrom(path)
  local name, extension = path:match("([^/\\]*)%.(%w+)$")
  local data = slurp(path)
  if not data or data:sub(1, 3) ~= "ROM" or not games.consoles[extension] then return false end
  local sum = 0
  for c in (data .. extension):gmatch(".") do sum = (sum * 31 + c:byte()) & 0xFFFFFFFF end
  console, rom, hawk.paused = games.consoles[extension], { name = name, hash = ("%08X"):format(sum) }, false
  powerOn()
  return true
end

gameinfo = {
  getromname = function() return rom and rom.name or "Null" end,
  getromhash = function() return rom and rom.hash or "" end,
}

-- A state has the frame count and main RAM, after the ROM's hash.
local function freeze()
  local parts = { string.pack("s1I4", "PK\255" .. rom.hash, hawk.count) }
  for address, value in pairs(domains[console.main].bytes) do parts[#parts + 1] = string.pack("I4B", address, value) end
  return table.concat(parts)
end

local function thaw(state)
  local head, bytes = string.pack("s1", "PK\255" .. rom.hash), {}
  if not state or state:sub(1, #head) ~= head or (#state - #head) % 5 ~= 4 then return false end
  for at = #head + 5, #state, 5 do bytes[string.unpack("I4", state, at)] = state:byte(at + 4) end
  hawk.count, domains[console.main].bytes = string.unpack("I4", state, #head + 1), bytes
  return true
end

savestate = {
  save = function(path) if not hawk.tastudio then spill(path, freeze()) end end,
  load = function(path) return thaw(slurp(path)) end,
  saveslot = function(slot) hawk.slots[slot] = freeze() end,
  loadslot = function(slot) return thaw(hawk.slots[slot]) end,
}

-- The functions are userdata. hawk.calls counts their uses, and hawk.after[name] follows one.
hawk.after = {}
for _, library in ipairs({ "comm", "memory", "joypad", "emu", "client", "gameinfo", "savestate" }) do
  for name, f in pairs(_G[library]) do
    local userdata = io.open(arg[0])
    userdata:close()
    _G[library][name] = debug.setmetatable(userdata, { __call = function(_, ...)
      hawk.calls[name] = (hawk.calls[name] or 0) + 1
      local result = f(...)
      if hawk.after[name] then hawk.after[name]() end
      return result
    end })
  end
end

---- The main loop

local scriptGlobals = setmetatable({
  pcall = function(...)
    protected = protected + 1
    local results = table.pack(pcall(...))
    protected = protected - 1
    return table.unpack(results, 1, results.n)
  end,
  -- Seconds are short, so that tests need not wait for them.
  os = setmetatable({ time = function() return math.floor(socket.gettime() * 50) end }, { __index = os }),
}, { __index = _G })

local script, waitsFor

function hawk.restartScript()
  script, waitsFor = coroutine.create(assert(loadfile(flags.lua, "t", scriptGlobals))), "turn"
end

function hawk.stopScript() script = nil end

local function resume(afterFrame)
  if not script or waitsFor == "frame" and not afterFrame then return end
  local ok, result = coroutine.resume(script)
  if not ok then print("the script failed: " .. tostring(result)) end
  waitsFor = result
  if coroutine.status(script) == "dead" then script = nil end
end

-- A test's own socket brings lines of Lua, and takes back their values.
local control = flags.userdata and assert(socket.connect("127.0.0.1", tonumber(flags.userdata:match("control:(%d+)"))))

local function obey()
  if not control or not socket.select({ control }, nil, 0)[1] then return end
  local line = control:receive() or os.exit(0)
  local _, value = pcall(load("return " .. line) or load(line))
  control:send(tostring(value) .. "\n")
end

if port then dial() end -- before any script runs, and unguarded
if romPath then client.openrom(romPath) end
if flags.lua then hawk.restartScript() end
while true do
  obey()
  resume(false)
  if not hawk.paused then
    hawk.down = setmetatable(overrides, { __index = hawk.user })
    overrides, hawk.count = {}, hawk.count + 1
    if console then games.play(console, domains[console.main].bytes, hawk.down) end
    resume(true)
  end
  if hawk.paused or hawk.limited then socket.sleep(0.001) end
end
