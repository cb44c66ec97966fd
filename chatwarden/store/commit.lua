#!lua
-- The first line makes a full Redis refuse the script before it has changed anything.
local prefix = ARGV[1]
local writes, listings = unpack(cmsgpack.unpack(ARGV[2]))
local clock = redis.call("TIME")
local now = clock[1] + clock[2] / 1e6

local function milliseconds(seconds)
  return string.format("%d", math.ceil(seconds * 1000))
end

-- Redis's MessagePack has no binary type, so bytes come end to end, and the writes give their sizes.
local function reader(bytes)
  local last = 0
  return function(size)
    last = last + size
    return string.sub(bytes, last - size + 1, last)
  end
end
local next_stamp, next_value = reader(ARGV[3]), reader(ARGV[4])

for _, write in ipairs(writes) do
  local key, size = prefix .. write[1], write[2]
  if size and redis.call("GETRANGE", key, 0, size - 1) ~= next_stamp(size) then
    return 0
  end
end

for _, write in ipairs(writes) do
  local key, size, lifetime = prefix .. write[1], write[3], write[4]
  if size > 0 then
    redis.call("SET", key, next_value(size), "PX", milliseconds(lifetime))
  else
    redis.call("DEL", key)
  end
end

local longest = {}
for _, listing in ipairs(listings) do
  local name, key, lifetime = prefix .. listing[1], listing[2], listing[3]
  if lifetime then
    redis.call("ZADD", name, "GT", now + lifetime, key)
    longest[name] = math.max(longest[name] or 0, lifetime)
  else
    redis.call("ZREM", name, key)
  end
end

for name, lifetime in pairs(longest) do
  redis.call("ZREMRANGEBYSCORE", name, "-inf", now)
  if redis.call("PTTL", name) < lifetime * 1000 then
    redis.call("PEXPIRE", name, milliseconds(lifetime))
  end
end
return 1
