profile: strict
