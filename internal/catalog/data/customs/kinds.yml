# The lists by which package guess tells what kind of loop a retry is.

# a function whose whole job is to wait
waitVerbs: [wait, await, poll, eventually, block until, ensure ready, check health, health check]

# an operation that stores or sends what it is given
storers: [save, store, put, write, upload, upsert, post, publish, register, commit, apply, import]

# a failure to read an answer, which makes no retry hopeless
decodings: [decod*, undecodable, unmarshal*]
