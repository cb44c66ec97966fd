#!lua
local stream, oldest_milliseconds = ARGV[1], ARGV[2]
local answers, entries = unpack(cmsgpack.unpack(ARGV[3]))

-- A redelivered verdict must not undo a moderator's decision, nor an old revision a new one.
local function replaces(new, old)
  if not old then
    return true
  end
  new, old = cjson.decode(new), cjson.decode(old)
  if new.event == old.event then
    return new.decided
  end
  return not new.decided and new.revision >= old.revision
end

-- A list of one, since a client can wait on a list without taking from it.
for _, answer in ipairs(answers) do
  local key, value, seconds = answer[1], answer[2], answer[3]
  local old = redis.call("LINDEX", key, 0)
  if replaces(value, old) then
    if old then
      redis.call("LSET", key, 0, value)
    else
      redis.call("RPUSH", key, value)
    end
    redis.call("EXPIRE", key, seconds)
  end
end

for _, entry in ipairs(entries) do
  local marker, value, seconds = entry[1], entry[2], entry[3]
  if redis.call("SET", marker, "", "NX", "EX", seconds) then
    redis.call("XADD", stream, "MINID", "~", oldest_milliseconds, "*", "entry", value)
  end
end
return 1
