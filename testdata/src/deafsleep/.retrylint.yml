rules:
  deafsleep: true
