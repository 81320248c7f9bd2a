-- The stand-in's consoles, by a ROM's extension. Every ROM holds the same game: see play.

local function pads(players, names, list)
  for player = 1, players do
    for _, name in ipairs(names) do list[#list + 1] = "P" .. player .. " " .. name end
  end
  return list
end

local consoles = {
  nes = {
    system = "NES", main = "RAM", buttons = pads(2, { "A", "B", "Up", "Down", "Left", "Right", "Start", "Select" }, { "Reset", "Power" }),
    domains = { { "WRAM", 0x2000 }, { "RAM", 0x800 }, { "PRG ROM", 0x8000, readOnly = true }, { "System Bus", 0x10000 } },
    registers = { A = 8, X = 8, S = 8, PC = 16, ["Flag C"] = 1 },
  },
  gb = {
    system = "GB", main = "WRAM", buttons = { "A", "B", "Up", "Down", "Left", "Right", "Start", "Power" },
    domains = { { "WRAM", 0x2000 }, { "VRAM", 0x2000 } }, registers = { A = 8, PCl = 8, PCh = 8 },
  },
  gen = {
    system = "GEN", main = "68K RAM", display = "PAL", buttons = pads(1, { "A", "B", "C", "Up", "Reset" }, { "Reset" }),
    domains = { { "Z80 RAM", 0x2000 }, { "68K RAM", 0x10000 } }, registers = { ["M68K D0"] = 32, ["M68K PC"] = 24, ["Z80 PC"] = 16 },
  },
  n64 = {
    system = "N64", main = "RDRAM", buttons = pads(4, { "A", "B", "DPad U", "C Up" }, {}), axes = { "P1 X Axis" },
    domains = { { "RDRAM", 0x800000 }, { "System Bus", 0x100000000 } },
  },
}

-- play is one frame. Byte 0 counts frames, and byte 1 those with the first player's A down.
-- From byte 16, each button has a byte that counts its frames, in the order of its console's list.
local function play(console, ram, down)
  local function count(address) ram[address] = ((ram[address] or 0) + 1) % 256 end
  count(0)
  for i, name in ipairs(console.buttons) do
    if down[name] then count(15 + i) end
    if down[name] and (name == "P1 A" or name == "A") then count(1) end
  end
end

-- png is a picture of 2 by 1 in one grey.
local function png(grey)
  local function chunk(body)
    local crc = 0xFFFFFFFF
    for i = 1, #body do
      crc = crc ~ body:byte(i)
      for _ = 1, 8 do crc = crc >> 1 ~ 0xEDB88320 * (crc & 1) end
    end
    return string.pack(">I4", #body - 4) .. body .. string.pack(">I4", crc ~ 0xFFFFFFFF)
  end
  local stored = "\x78\x01\x01" .. string.pack("<I2I2BBB", 3, 0xFFFC, 0, grey, grey) .. string.pack(">I2I2", 3 + 3 * grey, 1 + 2 * grey)
  return "\x89PNG\r\n\26\n" .. chunk("IHDR" .. string.pack(">I4I4BBBBB", 2, 1, 8, 0, 0, 0, 0)) .. chunk("IDAT" .. stored) .. chunk("IEND")
end

return { consoles = consoles, play = play, png = png }
