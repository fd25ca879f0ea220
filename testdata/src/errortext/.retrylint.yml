profile: strict
rules: {weakbackoff: false}
