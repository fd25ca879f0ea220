profile: strict
rules: {weakbackoff: false, deafsleep: false}
