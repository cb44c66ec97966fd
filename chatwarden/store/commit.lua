#!lua
-- The first line makes a full Redis refuse the script before it has changed anything.
local prefix = ARGV[1]
local writes, listings = cmsgpack.unpack(ARGV[2])
local clock = redis.call("TIME")
local now = clock[1] + clock[2] / 1e6

local function milliseconds(seconds)
  return string.format("%d", math.ceil(seconds * 1000))
end

for _, write in ipairs(writes) do
  local key, expected = write[1], write[2]
  if expected and redis.call("GETRANGE", prefix .. key, 0, 11) ~= expected then
    return 0
  end
end

for _, write in ipairs(writes) do
  local key, value, lifetime = prefix .. write[1], write[3], write[4]
  if value then
    redis.call("SET", key, value, "PX", milliseconds(lifetime))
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
