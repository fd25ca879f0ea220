# Words for what a retry of a version conflict sends.
replacers: [update, save, put, replace]
versionConflicts: [conflict, stale, version, outdated, modified]
